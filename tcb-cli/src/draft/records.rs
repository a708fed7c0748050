//! Names the records that a sheet's lists hold.

use heck::ToPascalCase;
use indexmap::IndexMap;

use crate::schema::{Field, Group, GroupKind, Member, Record, Schema, Table, within};

/// Gives each list of an inferred table a record in `schema`. Lists with the same members share one.
pub(super) fn declare_lists(table: &mut Table, schema: &mut Schema) -> Result<(), String> {
    for fields in std::mem::take(&mut table.fields).chunk_by(|a, b| a.list == b.list) {
        let Some(list) = &fields[0].list else {
            table.fields.extend_from_slice(fields);
            continue;
        };
        let record = declare(list, &fields.iter().collect::<Vec<_>>(), schema);
        let columns = schema.expand(&group(list, GroupKind::List(record)))?;
        let tag = |name: &str| fields.iter().find(|field| field.name == name).map_or(0, |field| field.tag);
        table.fields.extend(columns.fields.into_iter().map(|field| Field { tag: tag(&field.name), ..field }));
        table.groups.extend(columns.groups);
    }
    Ok(())
}

/// The members that `fields` are of the record at `path`. Those with further dots get records of their own.
pub(super) fn members(path: &str, fields: &[&Field], schema: &mut Schema) -> Vec<Member> {
    let mut by_member = IndexMap::<_, Vec<_>>::new();
    for &field in fields {
        by_member
            .entry(within(&field.name, path).and_then(|rest| rest.split('.').next()))
            .or_default()
            .push(field);
    }
    let member = |(name, fields): (Option<&str>, Vec<&Field>)| {
        let (name, first) = (name.unwrap_or_default(), fields[0]);
        let inner = format!("{path}.{name}");
        if first.name == inner {
            return Member::Column(Field::new(0, name, first.member_type()).into());
        }
        let kind = if first.list.as_ref() == Some(&inner) { GroupKind::List } else { GroupKind::Record };
        group(name, kind(declare(&inner, &fields, schema)))
    };
    by_member.into_iter().map(member).collect()
}

/// The name of a record with these members, which is added unless the schema has one.
fn declare(path: &str, fields: &[&Field], schema: &mut Schema) -> String {
    let record = Record { members: members(path, fields, schema), ..Record::default() };
    if let Some((name, _)) = schema.records.iter().find(|(_, other)| **other == record) {
        return name.clone();
    }
    let stem = path.rsplit('.').next().unwrap_or(path).to_pascal_case();
    let stem = if fields[0].list.as_deref() == Some(path) || stem.is_empty() { stem + "Entry" } else { stem };
    let is_free = |name: &String| {
        schema.scalar(name).is_none() && !schema.records.contains_key(name) && schema.table(name).is_none()
    };
    let numbered = (2u64..).map(|number| format!("{stem}{number}"));
    let name = [stem.clone()].into_iter().chain(numbered).find(is_free).unwrap_or_default();
    schema.records.insert(name.clone(), record);
    name
}

fn group(name: &str, kind: GroupKind) -> Member {
    Member::Group(Group { name: name.into(), heading: None, required: false, kind })
}
