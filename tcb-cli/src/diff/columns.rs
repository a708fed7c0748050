//! Two generations of one table, tag by tag.

use std::collections::HashSet;

use super::generation::Source;
use super::meaning::{Misreading, Pair};
use super::{Diff, Entry, Generation, Outcome, Verdict, values};
use crate::schema::{Field, FieldType, Scalar, Shape, Table};

/// A table and the generation that it belongs to.
pub(super) type Side<'a> = (&'a Generation, &'a Table);

pub(super) fn compare(old: Side<'_>, new: Side<'_>, diff: &mut Diff) {
    let removed = old.1.fields.iter().filter(|field| new.1.field_by_tag(field.tag).is_none());
    let (moved, pair) = (moved(old, new), Pair::new(old, new));
    for field in new.1.fields.iter().chain(removed) {
        let tag = field.tag;
        let named = [new, old].into_iter().find_map(|side| name_of(side, tag));
        let mut entry = Entry {
            table: new.1.name.clone(),
            tag: Some(tag),
            name: named.map(Into::into),
            changes: changes(old, new, tag, moved.contains(&tag)),
            old_reads_new: load(old, new, tag),
            new_reads_old: load(new, old, tag),
        };
        entry.name.get_or_insert_with(|| field.name.clone());
        let loads = entry.old_reads_new.outcome.min(entry.new_reads_old.outcome) < Outcome::Refuses;
        if let Some(Misreading { change, cause }) =
            pair.other_field(tag).or_else(|| pair.other_meaning(tag).filter(|_| loads))
        {
            entry.changes.push(change.into());
            entry.old_reads_new = Verdict::because(Outcome::WrongValues, cause);
            entry.new_reads_old = entry.old_reads_new.clone();
        } else if let Some(warning) = column_warning(old, new, &pair, tag) {
            diff.warnings.push(format!("{}: {warning}", entry.place()));
        }
        diff.entries.push(entry);
    }
    diff.warnings.extend(table_warnings(old, new).map(|text| format!("{}: {text}", new.1.name)));
}

pub(super) fn name_of((_, table): Side<'_>, tag: u32) -> Option<&str> {
    table.field_by_tag(tag).map(|field| field.name.as_str()).filter(|&name| name != Field::name_for(tag))
}

/// The field's type, with the absence of `other` where a baseline does not know its own.
fn type_of(side: Side<'_>, field: &Field, other: &Field) -> FieldType {
    let (own, theirs) = (field.field_type.clone(), &other.field_type);
    match side.0.source {
        Source::Baseline => {
            FieldType { optional: theirs.optional, holes: theirs.holes && own.shape != Shape::Single, ..own }
        }
        _ => own,
    }
}

/// What the game of one side makes of a column of the other side's data.
fn load(game: Side<'_>, data: Side<'_>, tag: u32) -> Verdict {
    let refusal = |cause| Verdict::because(Outcome::Refuses, cause);
    let Some(field) = game.1.field_by_tag(tag) else { return Verdict::of(Outcome::Skips) };
    let Some(column) = data.1.field_by_tag(tag) else {
        let outcome = if field.default.is_some() { Outcome::Defaults } else { Outcome::Zeroes };
        return missing(game.1, data.1, field).map_or_else(refusal, |()| Verdict::of(outcome));
    };
    let (wanted, stored) = (type_of(game, field, column), type_of(data, column, field));
    if !wanted.reads(stored.column_type()) {
        return refusal(format!("the data has {stored}, the field is {wanted}"));
    }
    if let Shape::Fixed(length) = wanted.shape {
        let fits = match data.0.lengths(data.1, tag) {
            Some(found) => found.iter().all(|&found| found == length as usize),
            None => stored.shape == wanted.shape,
        };
        if !fits {
            return refusal(format!("the field takes only arrays of {length}, and the data has {stored}"));
        }
    }
    // Tables are loaded, so what they really hold decides.
    if let Some(cause) =
        values::refusal((game.1, field), (data.1, column)).filter(|_| data.0.source == Source::Schema)
    {
        return refusal(cause);
    }
    let (own, theirs) = (values::range(field), values::range(column));
    let is_wider = own != theirs && own.contains(theirs.start()) && own.contains(theirs.end());
    let same = wanted.scalar.element() == stored.scalar.element() && !is_wider;
    Verdict::of(if same { Outcome::Reads } else { Outcome::Widens })
}

fn missing(table: &Table, data: &Table, field: &Field) -> Result<(), String> {
    field.check_type(None)?;
    let mut members = table.fields.iter().filter(|other| other.list.is_some() && other.list == field.list);
    if field.distinct && members.any(|member| data.field_by_tag(member.tag).is_some()) {
        return Err("the data lacks this map's keys, so every entry would have the same one".into());
    }
    if table.identifiers().any(|key| key == field.name) {
        return Err("the data lacks this unique key, so every row would have the same one".into());
    }
    Ok(())
}

/// The tags whose place differs, among those that both have, so that adding a column does not move the rest.
fn moved(old: Side<'_>, new: Side<'_>) -> HashSet<u32> {
    if [old, new].iter().any(|side| side.0.source == Source::Baseline) {
        return HashSet::new();
    }
    let [before, after] = [(old.1, new.1), (new.1, old.1)].map(|(own, other)| {
        own.fields.iter().map(|field| field.tag).filter(move |&tag| other.field_by_tag(tag).is_some())
    });
    before.zip(after).filter_map(|(was, is)| (was != is).then_some(is)).collect()
}

fn changes(old: Side<'_>, new: Side<'_>, tag: u32, moved: bool) -> Vec<String> {
    let (before, after) = match (old.1.field_by_tag(tag), new.1.field_by_tag(tag)) {
        (Some(before), Some(after)) => (before, after),
        (None, added) => return Vec::from_iter(added.map(|field| format!("added as {}", field.field_type))),
        (Some(_), None) => return vec!["removed".into()],
    };
    let mut changes = Vec::new();
    if let Some((was, _)) = name_of(old, tag).zip(name_of(new, tag)).filter(|(was, is)| was != is) {
        changes.push(format!("renamed from {was}"));
    }
    if moved {
        changes.push("moved".into());
    }
    let (was, is) = (type_of(old, before, after), type_of(new, after, before));
    // Only schemas know more of a type than the wire does.
    if was.column_type() != is.column_type() || (was != is && both_schemas(old, new)) {
        changes.push(format!("{was} to {is}"));
    }
    if both_schemas(old, new) {
        let default = |side: Side<'_>, field: &Field| {
            let spelled =
                field.default.as_ref().map(|value| side.0.schema.literal(value, &field.field_type.scalar));
            spelled.unwrap_or_else(|| "none".into())
        };
        let (was, is) = (default(old, before), default(new, after));
        changes.extend((was != is).then(|| format!("default {was} to {is}")));
        changes.extend(
            (before.distinct != after.distinct)
                .then(|| format!("repeats {}", if after.distinct { "refused" } else { "allowed" })),
        );
    }
    changes
}

fn both_schemas(old: Side<'_>, new: Side<'_>) -> bool {
    old.0.source == Source::Schema && new.0.source == Source::Schema
}

fn column_warning(old: Side<'_>, new: Side<'_>, pair: &Pair<'_>, tag: u32) -> Option<String> {
    let Some(after) = new.1.field_by_tag(tag) else {
        let forgotten = new.0.source == Source::Schema && !new.1.retired.contains(&tag);
        return forgotten.then(|| format!("add {tag} to `retired`, so that no later field takes the tag"));
    };
    if let Some(other) = pair.came_from(tag).filter(|_| old.1.field_by_tag(tag).is_some()) {
        return Some(format!("a name passes between this tag and tag {other}: check that this is a rename"));
    }
    let before = old.1.field_by_tag(tag).filter(|_| both_schemas(old, new))?;
    let (was, is) = (&before.field_type.scalar, &after.field_type.scalar);
    let are_numbers = [was, is].iter().all(|scalar| matches!(scalar, Scalar::Plain(_) | Scalar::Narrow(_)));
    if was.element() == is.element()
        && std::mem::discriminant(was) != std::mem::discriminant(is)
        && !are_numbers
    {
        return Some(format!("the stored numbers meant {} and now mean {}", was.name(), is.name()));
    }
    let target = |field: &Field| field.references.as_ref().map(|target| target.table.clone());
    let added = target(after).filter(|table| target(before).as_ref() != Some(table))?;
    Some(format!("the old data was not checked against {added}, so its references may dangle"))
}

fn table_warnings<'a>(old: Side<'a>, new: Side<'a>) -> impl Iterator<Item = String> {
    let forgotten = old.1.retired.iter().filter(move |&&tag| {
        new.0.source == Source::Schema && !new.1.retired.contains(&tag) && new.1.field_by_tag(tag).is_none()
    });
    let forgotten = forgotten.map(|tag| format!("tag {tag} is no longer in `retired`: put it back"));
    let unique_tags = |table: &Table| -> Vec<Vec<u32>> {
        table.keys.iter().zip(table.key_tags()).filter_map(|(key, tags)| key.unique.then_some(tags)).collect()
    };
    let directions =
        [(new, old, "old"), (old, new, "new")].into_iter().filter(move |_| both_schemas(old, new));
    let unproven = directions.flat_map(move |(game, data, age)| {
        let proven = unique_tags(data.1);
        let keys = unique_tags(game.1).into_iter();
        keys.filter(move |key| !proven.iter().any(|known| known.iter().all(|tag| key.contains(tag)))).map(
            move |key| {
                let names: Vec<_> = key.iter().filter_map(|&tag| name_of(game, tag)).collect();
                format!(
                    "({}) need not be unique in the {age} data, and a duplicate is refused",
                    names.join(", ")
                )
            },
        )
    });
    forgotten.chain(unproven)
}
