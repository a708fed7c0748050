//! The rules that each part of a schema must keep, given the parts before it.

use std::collections::HashSet;

use super::records::{Expansion, within};
use super::{Binding, Field, Group, GroupKind, Key, Labels, Member, Scalar, Schema, Shape, Table};

type Outcome = Result<(), String>;

pub(super) fn require(condition: bool, cause: impl Into<String>) -> Outcome {
    if condition { Ok(()) } else { Err(cause.into()) }
}

pub(super) fn labels(schema: &Schema, name: &str, labels: &Labels, are_bits: bool) -> Outcome {
    let taken = Scalar::built_in().any(|scalar| scalar.name() == name) || schema.enums.contains_key(name);
    require(!taken, "another type has this name")?;
    let spellable = !name.is_empty() && name == name.trim() && !name.contains(['?', '[', ']']);
    require(spellable, "a type's name cannot be empty, hold `?`, `[` or `]`, or start or end with a space")?;
    labels.iter().try_for_each(|(label, value)| {
        let typeable = !label.is_empty() && label == label.trim() && !label.contains([';', '|']);
        require(typeable, format!("label `{label}` cannot be empty, hold `;` or `|`, or have outer spaces"))?;
        // A cell may hold a label or a number, so they must not look alike.
        require(label.parse::<i64>().is_err(), format!("label `{label}` reads as a number: add a letter"))?;
        require(!are_bits || (0..64).contains(value), format!("`{label}` must be a bit number from 0 to 63"))
    })
}

pub(super) fn record_name(schema: &Schema, name: &str) -> Outcome {
    require(
        schema.scalar(name).is_none() && !schema.records.contains_key(name),
        "another type has this name",
    )?;
    let spellable = !name.is_empty() && name == name.trim() && !name.contains(['?', '[', ']', '<', '>', ',']);
    require(spellable, "a record's name cannot be empty, hold any of `?[]<>,`, or start or end with a space")
}

pub(super) fn member_name(before: &[Member], name: &str) -> Outcome {
    require(!name.is_empty(), "the field needs a `name`")?;
    require(
        !name.contains(['.', '[', ']']),
        "a member's name cannot hold `.`, `[` or `]`: it can be a record",
    )?;
    require(before.iter().all(|other| other.name() != name), "another field has this name")
}

pub(super) fn cases(cases: &Labels) -> Outcome {
    require(!cases.is_empty(), "a variant needs at least one case")?;
    let mut numbers = HashSet::new();
    cases.iter().try_for_each(|(case, &number)| {
        require(number > 0, format!("`{case}` needs a number from 1, as 0 stands for no case"))?;
        require(case.parse::<i64>().is_err(), format!("the case `{case}` reads as a number: add a letter"))?;
        require(numbers.insert(number), format!("`{case}` has the number of another case"))
    })
}

/// These go into generated code as they are, so they must be nothing but names.
pub(super) fn binding(binding: &Binding) -> Outcome {
    let is_made_of = |text: &str, marks: &str| {
        !text.trim().is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
    };
    for name in [&binding.cpp, &binding.c, &binding.rust].into_iter().flatten() {
        require(is_made_of(name, "_:<>, "), format!("`{name}` is not the name of a type"))?;
    }
    let is_path = binding.include.as_ref().is_none_or(|path| is_made_of(path, "_-+./ "));
    require(is_path, "`include` is a header's path, such as \"glm/vec3.hpp\"")
}

/// A record must be one that a table could hold, or else an empty case.
pub(super) fn record(schema: &Schema, name: &str) -> Outcome {
    let record = &schema.records[name];
    if record.members.is_empty() && !record.is_variant() {
        return Ok(());
    }
    let group =
        Group { name: name.into(), heading: None, required: false, kind: GroupKind::Record(name.into()) };
    schema.expand(&Member::Group(group)).map(drop)
}

/// A group has only the columns that its type gives it.
pub(super) fn apart(table: &Table, name: &str, columns: &Expansion) -> Outcome {
    if let Some(group) = table.group(name).or(table.outermost_group(name)) {
        return Err(format!(
            "`{}` is {}, and has no other members: rename one",
            group.name,
            group.spelling()
        ));
    }
    let inside = |_| table.fields.iter().find(|field| within(&field.name, name).is_some());
    match columns.groups.first().and_then(inside) {
        Some(field) => Err(format!("`{}` would be one of its members: rename one", field.name)),
        None => Ok(()),
    }
}

impl Table {
    /// Refuses a name that cannot be a file's on every platform, or would lead out of the output folder.
    pub fn check_name(name: &str) -> Outcome {
        let forbidden = |c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c);
        require(
            !name.is_empty() && !name.starts_with('.') && !name.contains(forbidden),
            r#"a table's name is its file's, so it cannot be empty, start with a dot or hold any of /\:*?"<>|"#,
        )
    }
}

pub(super) fn table_name(schema: &Schema, name: &str) -> Outcome {
    Table::check_name(name)?;
    let twin = schema.tables.alike(name).any(|table| table.name.to_lowercase() == name.to_lowercase());
    require(!twin, "another table's name differs only in case, so their files would collide")
}

pub(super) fn field(table: &Table, field: &Field) -> Outcome {
    let Field { tag, name, .. } = field;
    require(*tag >= 1 && i32::try_from(*tag).is_ok(), "tags go from 1 to 2147483647")?;
    require(!table.retired.contains(tag), format!("tag {tag} is retired: give the field a new one"))?;
    require(name.split('.').all(|part| !part.is_empty()), "a name and each dotted part of it need text")?;
    let most = Field::MAX_DEPTH;
    require(name.split('.').count() <= most, format!("a name can have at most {most} dotted parts"))?;
    for other in &table.fields {
        let clash = if other.tag == *tag {
            format!("`{}` has tag {tag} too", other.name)
        } else if other.name == *name {
            "another field has this name".into()
        } else if within(name, &other.name).or(within(&other.name, name)).is_some() {
            format!("with `{}`, one name is both a field and a record", other.name)
        } else {
            continue;
        };
        return Err(clash);
    }
    Ok(())
}

pub(super) fn key(table: &Table, key: &Key) -> Outcome {
    require(!key.fields.is_empty(), "a key needs at least one field")?;
    let most = tcb_core::Key::MAX_FIELDS;
    require(key.fields.len() <= most, format!("a key can have at most {most} fields"))?;
    require(
        table.keys.iter().all(|other| other.fields != key.fields),
        "this key is listed twice: give one entry all its settings",
    )?;
    require(!(key.ordered && key.hashed), "a hash index keeps no order: remove `hashed` or `ordered`")?;
    key.fields.iter().enumerate().try_for_each(|(index, name)| {
        require(!key.fields[..index].contains(name), format!("the key names `{name}` twice"))?;
        let field = table.fields.iter().find(|field| &field.name == name);
        let of = &field.ok_or_else(|| format!("the key names `{name}`, which is not a field"))?.field_type;
        require(
            !of.scalar.is_float() || key.ordered,
            format!("`{name}` is {of}, so its key needs `ordered = true`"),
        )?;
        let is_alone = key.fields.len() == 1;
        require(
            of.shape == Shape::Single || is_alone,
            format!("`{name}` is {of}, and an array is only a key alone"),
        )
    })
}

impl Field {
    /// The most dotted parts in a name. Records are laid out and generated by recursion.
    pub const MAX_DEPTH: usize = 32;

    /// Whether this field could be the id of its rows.
    pub fn can_identify(&self) -> bool {
        let scalar = &self.field_type.scalar;
        let comparable = !scalar.is_float() && scalar.element() != tcb_write::Element::Bool;
        comparable && self.field_type.shape == Shape::Single && !self.field_type.optional
    }
}
