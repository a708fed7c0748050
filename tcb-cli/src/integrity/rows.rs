//! Every row that breaks a rule, once the loader has said that one does.

use tcb_core::{FieldView, Index, KeyPart};
use tcb_write::{Cell, Element, Value};

use super::{Cause, Fault, Loaded};
use crate::cells::Shower;
use crate::schema::{Field, Key, Reference};
use crate::text::excerpt;

/// A wrong key can be wrong in every row, and a million messages would say no more than these.
const MOST_ROWS: usize = 1000;

/// A value's row, and its place in that row's array.
type Place = (usize, usize);

/// The rows that repeat a unique key.
pub(super) fn duplicates<'s>(loaded: &Loaded<'s>) -> Vec<Fault<'s>> {
    let mut faults = Vec::new();
    for (fields, index) in
        loaded.table.keys.iter().filter(|key| key.unique).filter_map(|key| indexed(loaded, key))
    {
        let views = index.fields();
        let repeats = places(&views[0]).filter_map(|(row, element)| {
            let parts: Vec<_> = views.iter().map(|view| view.key(row, element)).collect::<Option<_>>()?;
            index.find(&parts[..]).filter(|&first| first != row).map(|first| ((row, element), first))
        });
        faults.extend(listed(loaded, fields[0], repeats, |(place, first)| {
            let parts: Vec<_> =
                fields.iter().zip(views).map(|(field, view)| show(loaded, field, view, place)).collect();
            Cause::Duplicate { row: place.0, first, key: parts.join(", ") }
        }));
    }
    faults
}

/// The rows in which a key's string has more than `most` bytes.
pub(super) fn long_keys<'s>(loaded: &Loaded<'s>, most: usize) -> Vec<Fault<'s>> {
    let is_in_key = |field: &&Field| loaded.table.keys.iter().any(|key| key.fields.contains(&field.name));
    let mut faults = Vec::new();
    for field in loaded.table.fields.iter().filter(is_in_key) {
        let Some(view) = loaded.image.as_ref().and_then(|image| image.table().field(field.tag)) else {
            continue;
        };
        let long = places(&view)
            .filter(|&(row, element)| matches!(view.key(row, element), Some(KeyPart::Bytes(text)) if text.len() > most));
        faults.extend(listed(loaded, field, long, |(row, _)| Cause::LongKey { row, most }));
    }
    faults
}

/// The values that `target` lacks.
pub(super) fn dangling<'s>(
    loaded: &Loaded<'s>,
    field: &'s Field,
    (reference, target_name): (&Reference, &str),
    values: &FieldView<'_>,
    target: &Index<'_>,
) -> Vec<Fault<'s>> {
    let is_none = |key: KeyPart<'_>| match (key, field.field_type.scalar.element()) {
        (KeyPart::Bytes(bytes), Element::Uuid) => bytes == [0; 16],
        _ => [0.into(), 0.0.into(), "".into(), KeyPart::Uuid(Default::default())].contains(&key),
    };
    let is_dangling = |key: KeyPart<'_>| target.find(key).is_none() && !(reference.none && is_none(key));
    let lacked = places(values).filter(|&(row, element)| values.key(row, element).is_some_and(is_dangling));
    listed(loaded, field, lacked, |place| Cause::Dangling {
        row: place.0,
        element: place.1,
        table: target_name.into(),
        key: format!("{} {}", reference.field, show(loaded, field, values, place)),
    })
}

/// The key's fields and its index, unless one of the fields did not load.
fn indexed<'a, 's>(loaded: &'a Loaded<'s>, key: &Key) -> Option<(Vec<&'s Field>, Index<'a>)> {
    let number = loaded.accepted.keys.iter().position(|accepted| accepted.fields == key.fields)?;
    let fields = key.fields.iter().map(|name| loaded.table.field(name)).collect::<Option<_>>()?;
    Some((fields, loaded.image.as_ref()?.table().index(number)?))
}

fn places(view: &FieldView<'_>) -> impl Iterator<Item = Place> {
    (0..view.rows()).flat_map(|row| (0..view.len(row)).map(move |element| (row, element)))
}

/// A fault for each of the first of `found`, and one that counts the rest.
fn listed<'s, T>(
    loaded: &Loaded<'s>,
    field: &'s Field,
    mut found: impl Iterator<Item = T>,
    cause: impl Fn(T) -> Cause,
) -> Vec<Fault<'s>> {
    let mut causes: Vec<_> = found.by_ref().take(MOST_ROWS).map(cause).collect();
    causes.extend(Some(found.count()).filter(|&rest| rest > 0).map(Cause::More));
    causes
        .into_iter()
        .map(|cause| Fault { table: loaded.table, suffix: loaded.suffix.clone(), field: Some(field), cause })
        .collect()
}

/// A value as it stands in a sheet, with its label or as a date.
fn show(loaded: &Loaded<'_>, field: &Field, view: &FieldView<'_>, (row, element): Place) -> String {
    let bytes = view.value_bytes(row, element).unwrap_or_default();
    let value = match (view.key(row, element), field.field_type.scalar.element()) {
        (Some(KeyPart::Int(number)), Element::Bool) => Value::Bool(number != 0),
        (Some(KeyPart::Int(number)), Element::I32 | Element::Varint) => {
            i32::try_from(number).map_or(Value::I64(number), Value::I32)
        }
        (Some(KeyPart::Int(number)), _) => Value::I64(number),
        (Some(KeyPart::Bytes(text)), Element::String) => return excerpt(&String::from_utf8_lossy(text)),
        (_, Element::F32) => Value::F32(f32::from_ne_bytes(std::array::from_fn(|index| bytes[index]))),
        (_, Element::F64) => Value::F64(f64::from_ne_bytes(std::array::from_fn(|index| bytes[index]))),
        _ => Value::Uuid(bytes),
    };
    excerpt(&Shower::of(field, loaded.schema).text(&Cell::One(value)))
}
