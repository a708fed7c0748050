//! The rules that each part of a schema must keep, given the parts before it.

use tcb_write::Element;

use super::{Field, Key, Labels, Scalar, Schema, Shape, Table};

type Outcome = Result<(), String>;

fn require(condition: bool, cause: impl Into<String>) -> Outcome {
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
    let twin = schema.tables.iter().any(|table| table.name.to_lowercase() == name.to_lowercase());
    require(!twin, "another table's name differs only in case, so their files would collide")
}

pub(super) fn field(table: &Table, field: &Field) -> Outcome {
    let Field { tag, name, .. } = field;
    require(*tag >= 1 && i32::try_from(*tag).is_ok(), "tags go from 1 to 2147483647")?;
    require(!table.retired.contains(tag), format!("tag {tag} is retired: give the field a new one"))?;
    require(name.split('.').all(|part| !part.is_empty()), "a name and each dotted part of it need text")?;
    let is_string = field.field_type.scalar == Scalar::Plain(Element::String);
    require(is_string || !field.code, "only a string can be loaded as a code")?;
    let is_member =
        |member: &str, of: &str| member.strip_prefix(of).is_some_and(|rest| rest.starts_with('.'));
    for other in &table.fields {
        let clash = if other.tag == *tag {
            format!("`{}` has tag {tag} too", other.name)
        } else if other.name == *name {
            "another field has this name".into()
        } else if is_member(name, &other.name) || is_member(&other.name, name) {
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
    require(table.keys.iter().all(|other| other.fields != key.fields), "this key is listed twice")?;
    key.fields.iter().enumerate().try_for_each(|(index, name)| {
        require(!key.fields[..index].contains(name), format!("the key names `{name}` twice"))?;
        let field = table.fields.iter().find(|field| &field.name == name);
        let field = field.ok_or_else(|| format!("the key names `{name}`, which is not a field"))?;
        let cure = "a key takes integers, enums, strings and uuids that are neither optional nor arrays";
        require(field.can_be_key(), format!("`{name}` is {}, but {cure}", field.field_type))
    })
}

impl Field {
    /// Whether rows can be looked up by this field.
    pub fn can_be_key(&self) -> bool {
        let comparable =
            !matches!(self.field_type.scalar.element(), Element::Bool | Element::F32 | Element::F64);
        comparable && self.field_type.shape == Shape::Single && !self.field_type.optional
    }
}
