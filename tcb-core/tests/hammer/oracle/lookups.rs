//! Compares lookups and links with a map of the plain decoder's values.

use std::collections::BTreeMap;

use tcb_core::{Arena, ErrorKind, FieldView, Index, KeyPart, Linker, Links, Table, Uuid};

use super::choices::Choices;
use super::memory::Buffer;
use super::plain::{self, Value};
use super::schemas::Draft;

/// The rows that have each key.
pub type Groups<'v> = BTreeMap<Vec<&'v Value>, Vec<usize>>;

pub fn groups<'v>(columns: &'v [plain::Column], numbers: &[usize], rows: usize) -> Groups<'v> {
    let mut groups = Groups::new();
    for row in 0..rows {
        let key = numbers.iter().flat_map(|&number| columns[number].row(row).next().flatten());
        groups.entry(key.collect()).or_default().push(row);
    }
    groups
}

fn part<'v>(value: &&'v Value) -> KeyPart<'v> {
    match value {
        Value::Int(value) => KeyPart::Int(*value),
        Value::Text(text) => KeyPart::Bytes(text),
        Value::Uuid(bytes) => KeyPart::Uuid(Uuid(*bytes)),
        Value::F32(_) | Value::F64(_) => unreachable!("floats are no keys"),
    }
}

/// A value near this one, or far off, or of another sort.
fn stranger(value: &Value, choices: &mut Choices) -> Value {
    match value {
        _ if choices.one_in(4) => choices.pick(&[i64::MIN, i64::MAX, 0, -1].map(Value::Int)),
        Value::Int(value) => Value::Int(value.wrapping_add(choices.pick(&[1, -1, 1 << 32, i64::MIN]))),
        Value::Text(text) if choices.one_in(2) => Value::Text(text[..text.len() / 2].into()),
        _ => Value::Text(b"~".as_slice().into()),
    }
}

pub fn check(table: &Table, draft: &Draft, expected: &[plain::Column], choices: &mut Choices) {
    let (keys, choices) = (draft.keys(), &mut choices.fork());
    assert!(table.index(keys.len()).is_none());
    for (number, key) in keys.iter().enumerate() {
        let (index, groups) =
            (table.index(number).unwrap(), groups(expected, &draft.numbers(key).unwrap(), table.rows()));
        let look_up = |key: &[&Value], rows: &[usize]| {
            let parts: Vec<_> = key.iter().map(part).collect();
            let found: Vec<_> = index.find_all(&*parts).collect();
            assert_eq!((index.find(&*parts), &*found), (rows.first().copied(), rows), "{key:?}\n{draft:?}");
        };
        look_up(&[], &[]);
        look_up(&[&Value::Int(0); 5], &[]);
        if groups.is_empty() {
            look_up(&vec![&Value::Int(0); key.tags.len()], &[]);
        }
        for (key, rows) in &groups {
            look_up(key, rows);
            if choices.below(groups.len()) < 8 {
                let (mut other, at) = (key.clone(), choices.below(key.len()));
                let changed = stranger(key[at], choices);
                other[at] = &changed;
                look_up(&other, groups.get(&other).map_or(&[], Vec::as_slice));
            }
        }
        let source = choices.below(expected.len());
        let field = table.field_at(source).unwrap();
        if key.tags.len() > 1 {
            let error = Links::resolve(&field, &index, &mut Arena::default()).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::BadSchema);
        } else {
            check_links(&field, &expected[source], &index, &groups, choices);
        }
    }
}

fn check_links(
    field: &FieldView,
    source: &plain::Column,
    index: &Index,
    groups: &Groups,
    choices: &mut Choices,
) {
    let (of, rows) = (field.field_type(), field.rows());
    let elements = of.array.then(|| source.rows.last().map_or(0, |last| last.end));
    let mut memory = Buffer::new(Links::size(rows, elements));
    let (mut linker, budget) = (Linker::new(field, index, Arena::new(&mut memory)), choices.budget());
    while linker.step(budget) == Ok(false) {}
    let links = linker.finish();
    // What a float refers to is not promised, nor is whether a string can match a uuid.
    let sixteen_bytes = |value: &Value| matches!(value, Value::Text(text) if text.len() == 16);
    if matches!(of.value, tcb_core::ValueType::F32 | tcb_core::ValueType::F64)
        || source.entries.iter().chain(groups.keys().flatten().copied()).any(sixteen_bytes)
    {
        return;
    }
    for row in 0..rows {
        let target = |value: Option<&Value>| match value.filter(|_| field.in_file()) {
            Some(value) => groups.get(&vec![value]).map(|rows| rows[0] as u32),
            None => Some(Links::NONE),
        };
        let Some(mut targets) = source.row(row).map(target).collect::<Option<Vec<_>>>() else {
            let error = links.expect_err("a dangling reference is accepted");
            return assert_eq!((error.kind(), error.found()), (ErrorKind::DanglingReference, row as i64));
        };
        targets.resize(if of.array { targets.len() } else { 1 }, Links::NONE);
        links.iter().for_each(|links| assert_eq!(links.all(row), targets));
    }
    assert_eq!(links.unwrap().all(rows), [0; 0]);
    assert_eq!(linker.take_arena().free(), 0);
}
