//! Compares lookups and checks of references with a map of the plain decoder's values.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::rc::Rc;

use tcb_core::{ErrorKind, Field, FieldView, Index, KeyPart, ReferenceCheck, Table, ValueType};

use super::choices::Choices;
use super::plain::{self, Value};
use super::schemas::Draft;

/// One field's value in a key, as the field holds it.
#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub enum Part {
    Int(i64),
    /// Never NaN.
    Float(f64),
    Bytes(Rc<[u8]>),
}

impl Eq for Part {}

#[allow(clippy::derive_ord_xor_partial_ord, reason = "without NaN the derived order is total")]
impl Ord for Part {
    fn cmp(&self, other: &Self) -> Ordering {
        self.partial_cmp(other).unwrap()
    }
}

impl Part {
    pub fn of(value: &Value, of: ValueType) -> Option<Self> {
        let float = match *value {
            Value::Int(value) if of != ValueType::F64 => return Some(Self::Int(value)),
            Value::Text(ref text) => return Some(Self::Bytes(text.clone())),
            Value::Uuid(bytes) => return Some(Self::Bytes(bytes.into())),
            Value::Int(value) => value as f64,
            Value::F32(bits) => f32::from_bits(bits).into(),
            Value::F64(bits) => f64::from_bits(bits),
        };
        (!float.is_nan()).then_some(Self::Float(float))
    }

    pub fn for_lookup(&self) -> KeyPart<'_> {
        match self {
            Self::Int(value) => KeyPart::Int(*value),
            Self::Float(value) => (*value).into(),
            Self::Bytes(bytes) => KeyPart::Bytes(bytes),
        }
    }

    /// A value of the same sort, near this one or far off.
    fn stranger(&self, choices: &mut Choices) -> Self {
        match self {
            Self::Int(_) if choices.one_in(4) => Self::Int(choices.pick(&[i64::MIN, i64::MAX, 0, -1])),
            Self::Int(value) => Self::Int(value.wrapping_add(choices.pick(&[1, -1, 1 << 32, i64::MIN]))),
            Self::Float(value) => {
                Self::Float(choices.pick(&[value.next_up(), value.next_down(), -value, -0.0]))
            }
            Self::Bytes(text) if choices.one_in(2) => Self::Bytes(text[..text.len() / 2].into()),
            Self::Bytes(_) => Self::Bytes(b"~".as_slice().into()),
        }
    }
}

/// The rows that have each key.
pub type Groups = BTreeMap<Vec<Part>, Vec<usize>>;

pub fn groups(columns: &[plain::Column], fields: &[Field], numbers: &[usize], rows: usize) -> Groups {
    let mut groups = Groups::new();
    for row in 0..rows {
        let parts_of = |number: usize| {
            columns[number].row(row).map(move |value| Part::of(value?, fields[number].of.value))
        };
        let keys: Vec<Vec<Part>> = match *numbers {
            [number] => parts_of(number).flatten().map(|part| vec![part]).collect(),
            _ => numbers
                .iter()
                .map(|&number| parts_of(number).next()?)
                .collect::<Option<_>>()
                .into_iter()
                .collect(),
        };
        for key in keys {
            let rows = groups.entry(key).or_default();
            rows.extend((rows.last() != Some(&row)).then_some(row));
        }
    }
    groups
}

fn parts(key: &[Part]) -> Vec<KeyPart<'_>> {
    key.iter().map(Part::for_lookup).collect()
}

pub fn check(table: &Table, draft: &Draft, expected: &[plain::Column], choices: &mut Choices) {
    let (keys, choices) = (draft.keys(), &mut choices.fork());
    assert!(table.index(keys.len()).is_none());
    for (number, key) in keys.iter().enumerate() {
        let index = table.index(number).unwrap();
        let groups = groups(expected, &draft.fields, &draft.numbers(key).unwrap(), table.rows());
        let look_up = |key: &[Part]| {
            let (parts, rows) = (parts(key), groups.get(key).map_or(&[][..], Vec::as_slice));
            let found: Vec<_> = index.find_all(&*parts).collect();
            assert_eq!((index.find(&*parts), &*found), (rows.first().copied(), rows), "{key:?}\n{draft:?}");
        };
        for count in [0, key.tags.len(), 5] {
            look_up(&vec![Part::Int(0); count]);
            look_up(&vec![Part::Bytes([].into()); count]);
        }
        for known in groups.keys() {
            look_up(known);
            if choices.below(groups.len()) < 8 {
                let (mut other, at) = (known.clone(), choices.below(known.len()));
                other[at] = known[at].stranger(choices);
                look_up(&other);
                check_ordered(&index, key.ordered.then_some(&groups), known, &other);
                check_ordered(&index, key.ordered.then_some(&groups), &other, known);
            }
        }
        let source = choices.below(expected.len());
        let field = table.field_at(source).unwrap();
        if key.tags.len() > 1 {
            assert_eq!(
                ReferenceCheck::new(&field, &index).finish().unwrap_err().kind(),
                ErrorKind::BadSchema
            );
        } else {
            let refers = field.in_file() || draft.fields[source].default.is_some();
            check_references(&field, refers, &expected[source], &index, &groups, choices);
        }
    }
}

/// A key that is not ordered has no `groups` to find.
fn check_ordered(index: &Index, groups: Option<&Groups>, low: &[Part], high: &[Part]) {
    let rows = |wanted: &dyn Fn(&[Part]) -> bool| -> Vec<usize> {
        groups
            .into_iter()
            .flatten()
            .filter(|(key, _)| wanted(key))
            .flat_map(|(_, rows)| rows.clone())
            .collect()
    };
    let equal = &low[..low.len() - 1];
    let at_most = rows(&|key| key.starts_with(equal) && key <= low).last().copied();
    let at_least = rows(&|key| key.starts_with(equal) && key >= low).first().copied();
    assert_eq!((index.at_most(&*parts(low)), index.at_least(&*parts(low))), (at_most, at_least), "{low:?}");
    let between: Vec<_> = index.between(&*parts(low), &*parts(high)).collect();
    assert_eq!(between, rows(&|key| (low..=high).contains(&key)), "{low:?} to {high:?}");
}

/// The first row and element of a field that refer to a key which `groups` lacks.
pub fn first_dangling(
    source: &plain::Column,
    of: ValueType,
    groups: &Groups,
    allows_none: bool,
) -> Option<(usize, usize)> {
    let dangles = |value: Option<&Value>| {
        let Some(part) = value.and_then(|value| Part::of(value, of)) else { return false };
        let is_none = match &part {
            Part::Bytes(bytes) if of == ValueType::Uuid => **bytes == [0; 16],
            Part::Bytes(text) => text.is_empty(),
            other => [Part::Int(0), Part::Float(0.0)].contains(other),
        };
        !(groups.contains_key(&vec![part]) || allows_none && is_none)
    };
    (0..source.rows.len()).find_map(|row| Some((row, source.row(row).position(dangles)?)))
}

fn check_references(
    field: &FieldView,
    refers: bool,
    source: &plain::Column,
    index: &Index,
    groups: &Groups,
    choices: &mut Choices,
) {
    let (of, allows_none, budget) = (field.field_type().value, choices.one_in(2), choices.budget());
    let mut check = ReferenceCheck::new(field, index).allowing_none(allows_none);
    while check.step(budget) == Ok(false) {}
    let found = check.finish().err().map(|error| {
        assert!(error.kind() == ErrorKind::DanglingReference && !error.message().is_empty());
        (error.found() as usize, error.expected() as usize)
    });
    assert_eq!(found, first_dangling(source, of, groups, allows_none).filter(|_| refers));
    for row in 0..field.rows() {
        for (element, value) in source.row(row).enumerate() {
            let part = value.filter(|_| refers).and_then(|value| Part::of(value, of));
            let target = part.and_then(|part| groups.get(&vec![part])).map(|rows| rows[0]);
            assert_eq!(field.key(row, element).and_then(|key| index.find(key)), target);
        }
    }
}
