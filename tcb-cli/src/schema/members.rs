//! From one entry of a list of `fields` to the member that it declares.

use std::cmp::Ordering;

use indexmap::IndexMap;
use tcb_write::Element;

use super::check::require;
use super::entries::{FieldEntry, ReferenceEntry};
use super::records::{Expansion, MAP_KEY, MAP_VALUE, within};
use super::types::Spelling;
use super::{
    Allowed, Field, FieldType, Group, GroupKind, Literal, Member, Reference, Rules, Scalar, Schema, Shape,
    Tables, rules,
};

/// What an entry can name.
#[derive(Clone, Copy)]
pub(super) struct Known<'a> {
    /// For its types.
    pub schema: &'a Schema,
    /// Every table, with its keys. Without them references are left out.
    pub tables: Option<&'a Tables>,
}

impl Known<'_> {
    pub fn member(&self, entry: &FieldEntry) -> Result<Member, String> {
        require(!entry.r#type.is_empty(), "the field needs a `type`")?;
        self.member_as(&entry.name, &entry.r#type, entry)
    }

    fn member_as(&self, name: &str, spelling: &str, entry: &FieldEntry) -> Result<Member, String> {
        let Spelling { name: type_name, shape, optional, holes } = Spelling::parse(spelling)?;
        let is_bare = shape == Shape::Single && !optional;
        // An enum may be called anything, so the schema's own names come first.
        let arguments = |generic: &str| {
            let inner = type_name.strip_prefix(generic)?.trim_start().strip_prefix('<')?.strip_suffix('>');
            inner.filter(|_| self.schema.scalar(type_name).is_none())
        };
        let (set, map) = (arguments("set"), arguments("map"));
        require(is_bare || set.or(map).is_none(), "a set or a map takes no `?` or `[]`: it can be empty")?;
        require(
            map.is_some() || entry.key.is_none() && entry.value.is_none(),
            "only a map has `key` and `value`",
        )?;
        let kind = match (set, map) {
            (Some(element), _) => {
                let field = self.column(name, self.key_type(element)?.array_of(), entry)?;
                return Ok(Member::Column(Field { distinct: true, ..field }.into()));
            }
            (_, Some(arguments)) => self.map(arguments, entry)?,
            _ if !self.schema.records.contains_key(type_name) => {
                return Ok(Member::Column(
                    self.column(name, FieldType::parse(spelling, self.schema)?, entry)?.into(),
                ));
            }
            _ if optional || holes => {
                return Err(
                    "a record cannot be optional: make its members optional, or give them defaults".into()
                );
            }
            _ => match shape {
                Shape::Single => GroupKind::Record(type_name.into()),
                Shape::Array => GroupKind::List(type_name.into()),
                Shape::Fixed(_) => {
                    return Err(format!("a list of records has no fixed length: write `{type_name}[]`"));
                }
            },
        };
        let place =
            if map.is_some() { "`key = { … }` or `value = { … }`" } else { "the record's own fields" };
        if let Some(setting) = entry.setting_of_a_column() {
            return Err(format!("`{setting}` is for one column: put it in {place}"));
        }
        Ok(Member::Group(Group {
            name: name.into(),
            heading: entry.heading.clone(),
            required: entry.required,
            kind,
        }))
    }

    fn map(&self, arguments: &str, entry: &FieldEntry) -> Result<GroupKind, String> {
        let (key, value) = arguments.split_once(',').ok_or("a map has two types, as in `map<i32, f32>`")?;
        let unset = FieldEntry::default();
        let [of_key, of_value] = [&entry.key, &entry.value].map(|part| part.as_deref().unwrap_or(&unset));
        for part in [of_key, of_value] {
            let is_settings = part.name.is_empty() && part.r#type.is_empty() && part.tag.is_none();
            require(
                is_settings && part.tags.is_none() && part.side.is_none(),
                "a map's `key` and `value` take no name, type, tag or side",
            )?;
        }
        require(of_key.default.is_none(), "a map's keys all differ, so they have no `default`")?;
        require(
            !value.contains(['<', '[']),
            "a map's value cannot be a list: give the entries a table of their own",
        )?;
        let key = Field { distinct: true, ..self.column(MAP_KEY, self.key_type(key)?, of_key)? };
        Ok(GroupKind::Map([Member::Column(key.into()), self.member_as(MAP_VALUE, value, of_value)?].into()))
    }

    /// The type of a set's elements or a map's keys.
    fn key_type(&self, spelling: &str) -> Result<FieldType, String> {
        let scalar = self.schema.scalar(spelling.trim()).filter(|scalar| !scalar.is_float());
        let cure = "use an integer, an enum, a bool, a string, a uuid, a date or a duration";
        scalar.map(FieldType::single).ok_or_else(|| format!("`{}` cannot be a key: {cure}", spelling.trim()))
    }

    fn column(&self, name: &str, mut field_type: FieldType, entry: &FieldEntry) -> Result<Field, String> {
        match (entry.stored.as_deref(), &mut field_type.scalar) {
            (None, _) | (Some("varint"), Scalar::Enum(_)) => {}
            (Some("i32"), Scalar::Enum(of)) => of.stored = Element::I32,
            _ => return Err(r#"`stored` is for an enum, and is "varint" or "i32""#.into()),
        }
        let scalar = &field_type.scalar;
        require(
            !entry.code || *scalar == Scalar::Plain(Element::String),
            "only a string can be loaded as a code",
        )?;
        let references = entry.references.as_ref().zip(self.tables);
        let field = Field {
            heading: entry.heading.clone(),
            required: entry.required,
            code: entry.code,
            references: references.map(|(target, tables)| resolve(tables, scalar, target)).transpose()?,
            default: self.literal("default", entry.default.as_ref(), scalar)?,
            rules: self.rules(entry, scalar)?,
            ..Field::new(0, name, field_type)
        };
        if let Some(default) = &field.default {
            let of = &field.field_type;
            require(of.shape == Shape::Single, "an array has no `default`: it is empty")?;
            require(
                !of.optional,
                "an empty cell cannot be both absent and the default: remove `?` or `default`",
            )?;
            let checked = field.check_value(default.value(), self.schema.labels(&of.scalar));
            checked.map_err(|cause| format!("the default {cause}"))?;
        }
        Ok(field)
    }

    fn literal(
        &self,
        setting: &str,
        toml: Option<&toml::Value>,
        of: &Scalar,
    ) -> Result<Option<Literal>, String> {
        let parsed = toml.map(|toml| Literal::parse(toml, of, self.schema.labels(of))).transpose();
        parsed.map_err(|cause| format!("in `{setting}`, {cause}"))
    }

    fn rules(&self, entry: &FieldEntry, scalar: &Scalar) -> Result<Rules, String> {
        let is_unordered = matches!(scalar.element(), Element::Bool | Element::String | Element::Uuid)
            || matches!(scalar, Scalar::Bitset(_));
        let is_bounded = entry.min.is_some() || entry.max.is_some();
        require(
            !(is_bounded && is_unordered),
            "`min` and `max` are for numbers, enums, dates and durations",
        )?;
        let min = self.literal("min", entry.min.as_ref(), scalar)?;
        let max = self.literal("max", entry.max.as_ref(), scalar)?;
        if let Some((least, most)) = min.as_ref().or(max.as_ref()).zip(max.as_ref().or(min.as_ref())) {
            let order = rules::compare(least.value(), most.value());
            require(order.is_some_and(Ordering::is_le), "no value is within `min` and `max`")?;
        }
        let has_labels = self.schema.labels(scalar).is_some();
        let allowed = match &entry.allowed {
            None => Allowed::Any,
            Some(toml::Value::String(word)) if word == "labels" && has_labels => Allowed::Labels,
            Some(toml::Value::Array(all)) if !all.is_empty() => {
                let all = all.iter().filter_map(|one| self.literal("allowed", Some(one), scalar).transpose());
                Allowed::Only(all.collect::<Result<_, _>>()?)
            }
            Some(_) => {
                return Err(r#"`allowed` is a list of values, or for an enum or a bitset "labels""#.into());
            }
        };
        Ok(Rules { min, max, allowed })
    }

    /// The columns of a table's entry, with their tags.
    pub fn columns(&self, entry: &FieldEntry) -> Result<Expansion, String> {
        let member = self.member(entry)?;
        let mut all = self.schema.expand(&member)?;
        all.fields.iter_mut().for_each(|field| field.side = entry.side);
        if let Member::Column(_) = member {
            require(entry.tags.is_none(), "one column has a `tag`, not `tags`")?;
            all.fields[0].tag = entry.tag.ok_or("the field needs a `tag`")?;
            return Ok(all);
        }
        require(
            entry.tag.is_none(),
            "each of its columns has a tag of its own: write `tags = { member = 1, … }`",
        )?;
        let (mut tags, mut untagged) = (IndexMap::new(), Vec::new());
        entry.tags.iter().try_for_each(|table| flatten_tags("", table, &mut tags))?;
        for field in &mut all.fields {
            let member = within(&field.name, &entry.name).unwrap_or_default();
            match tags.swap_remove(member) {
                Some(tag) => field.tag = tag,
                None => untagged.push(member.to_owned()),
            }
        }
        if let Some((member, tag)) = tags.first() {
            return Err(format!(
                "`tags` names `{member}`, which is not one of its columns: correct it, or retire tag {tag}"
            ));
        }
        require(untagged.is_empty(), format!("`tags` needs a tag for each of {}", untagged.join(", ")))?;
        Ok(all)
    }
}

impl FieldEntry {
    /// The first setting that makes no sense for a group.
    fn setting_of_a_column(&self) -> Option<&'static str> {
        let settings = [
            ("code", self.code),
            ("references", self.references.is_some()),
            ("stored", self.stored.is_some()),
            ("default", self.default.is_some()),
            ("min", self.min.is_some()),
            ("max", self.max.is_some()),
            ("allowed", self.allowed.is_some()),
        ];
        settings.into_iter().find_map(|(setting, is_set)| is_set.then_some(setting))
    }
}

/// TOML reads `at.x = 1` as a table in a table.
fn flatten_tags(prefix: &str, table: &toml::Table, tags: &mut IndexMap<String, u32>) -> Result<(), String> {
    table.iter().try_for_each(|(key, value)| {
        let member = format!("{prefix}{key}");
        if let toml::Value::Table(inner) = value {
            return flatten_tags(&format!("{member}."), inner, tags);
        }
        let tag = value.as_integer().and_then(|tag| tag.try_into().ok());
        let tag = tag.ok_or_else(|| format!("the tag of `{member}` must be a number from 1"))?;
        require(tags.insert(member.clone(), tag).is_none(), format!("`tags` names `{member}` twice"))
    })
}

fn resolve(tables: &Tables, own: &Scalar, entry: &ReferenceEntry) -> Result<Reference, String> {
    let (table, wanted, none) = match entry {
        ReferenceEntry::Table(table) => (table, None, false),
        ReferenceEntry::Full { table, field, none } => (table, field.as_deref(), *none == Some(true)),
    };
    let target =
        tables.exact(table).ok_or_else(|| format!("it refers to `{table}`, which is not a table"))?;
    let key = wanted.or_else(|| target.identifiers().next()).ok_or_else(|| {
        format!(
            "`{table}` needs a unique key of one field to be referred to: add `keys = [\"id\"]`, \
             or name a key with many rows in `{{ table = \"{table}\", field = \"…\" }}`"
        )
    })?;
    let is_key = target.keys.iter().any(|each| each.fields == [key]);
    require(is_key, format!("`{key}` is not a key of `{table}` on its own: add `keys = [\"{key}\"]`"))?;
    // A key whose field could not be built is reported with its own table.
    if let Some(theirs) = target.field(key).map(|field| &field.field_type.scalar) {
        let are_enums = matches!((own, theirs), (Scalar::Enum(a), Scalar::Enum(b)) if a.name == b.name);
        let cause = format!("it is {}, but {table}.{key} is {}", own.name(), theirs.name());
        require(are_enums || own.element() == theirs.element(), cause)?;
    }
    Ok(Reference { table: table.clone(), field: key.into(), none })
}
