//! Makes up schemas that nearly fit a file, and works out what loading must say to them.

use tcb_core::format::{ColumnType, Element};
use tcb_core::{ErrorKind, Field, FieldType, Key, Layout, PointerWidth, ValueType};

use super::choices::Choices;
use super::lookups::{self, Part};
use super::{Opened, plain, shapes};

const POINTER: PointerWidth = PointerWidth::NATIVE;

fn readings(element: Element) -> &'static [ValueType] {
    use ValueType::*;
    match element {
        Element::Varint => &[Enum, I32, I64],
        Element::Bool => &[Bool],
        Element::I32 => &[I32, I32, I64, F64],
        Element::I64 => &[I64, Ticks],
        Element::F32 => &[F32, F64],
        Element::F64 => &[F64],
        Element::Uuid => &[Uuid],
        _ => &[Str, Str, Code8, Code16, Code32],
    }
}

/// A type that the element can be read as.
pub fn reading(element: Element, choices: &mut Choices) -> ValueType {
    choices.pick(readings(element))
}

pub fn codes(of: ValueType) -> usize {
    if matches!(of, ValueType::Code8 | ValueType::Code16) { 1 << (8 * of.size()) } else { usize::MAX }
}

pub fn any_column_type(choices: &mut Choices) -> ColumnType {
    let of = ColumnType::scalar(choices.pick(Element::ALL)).with_nullable(choices.one_in(4));
    if choices.one_in(3) { of.with_array(true).with_element_nullable(choices.one_in(2)) } else { of }
}

/// Whether a key can have a field of this type.
pub fn fits_key(of: FieldType, key: &Key, field_count: usize) -> bool {
    (!of.array || field_count == 1) && (key.ordered || !matches!(of.value, ValueType::F32 | ValueType::F64))
}

/// Reasons to refuse a load. Where there are several, any one may be given.
#[derive(Debug, Default)]
pub struct Faults {
    pub certain: Vec<ErrorKind>,
    pub possible: Vec<ErrorKind>,
    pub damaged: bool,
}

#[derive(Debug)]
pub struct Draft {
    pub fields: Vec<Field<'static>>,
    /// The tags, and a key without them.
    keys: Vec<(Vec<u32>, Key<'static>)>,
    pub row_size: usize,
}

impl Draft {
    pub fn any(opened: &Opened, choices: &mut Choices) -> Self {
        let mut tags: Vec<_> = opened.columns.iter().map(|(tag, _)| *tag).collect();
        let turn = choices.below(tags.len());
        tags.rotate_left(turn);
        tags.truncate(if choices.one_in(8) { choices.below(3) } else { 40 });
        for _ in 0..choices.pick(&[0, 0, 0, 0, 1, 1, 2, 3]) {
            let repeated = tags.get(choices.below(2 * tags.len())).copied();
            tags.insert(choices.below(tags.len() + 1), repeated.unwrap_or(1000 + choices.below(3) as u32));
        }
        let mut fields: Vec<_> = tags.iter().map(|&tag| any_field(opened, tag, choices)).collect();
        if choices.one_in(2) {
            shapes::add_to(&mut fields, opened, choices);
        }
        let mut row_size = Field::lay_out(&mut fields, POINTER) + choices.pick(&[0, 0, 0, 8, 200]);
        if choices.one_in(2) {
            fields =
                fields.chunk_by(|_, next| shapes::continues_list(next)).rev().flatten().copied().collect();
        }
        let mut keys: Vec<(Vec<u32>, Key)> = Vec::new();
        for _ in 0..choices.below(4) {
            let count = if choices.one_in(3) { choices.pick(&[2, 2, 2, 2, 3, 3, 3, 4, 4, 0, 5]) } else { 1 };
            let mut key = Key::many(&[]);
            (key.unique, key.hashed, key.ordered) =
                (choices.one_in(if count > 1 { 2 } else { 4 }), choices.one_in(5), choices.one_in(5));
            let fits = |&tag: &u32| {
                fields
                    .iter()
                    .find(|field| field.tag == tag)
                    .is_some_and(|field| fits_key(field.of, &key, count))
            };
            let usable: Vec<_> =
                if choices.one_in(32) { tags.clone() } else { tags.iter().copied().filter(fits).collect() };
            if usable.is_empty() {
                continue;
            }
            let chosen: Vec<_> = (0..count).map(|_| choices.pick(&usable)).collect();
            // A key on the first field alone is what a key of several fields can share.
            let lead = chosen.first().filter(|_| count > 1 && !key.ordered && choices.one_in(2));
            keys.extend(lead.map(|&tag| (vec![tag], Key::many(&[]))));
            keys.push((chosen, key));
        }
        let victim = choices.below(fields.len());
        if let Some(field) = fields.get_mut(victim).filter(|_| choices.one_in(16)) {
            let odd =
                choices.pick(&[0, 1, 4, 8, 16, 1 << 20, i32::MAX as u32, 1 << 31, u32::MAX - 7, u32::MAX]);
            match choices.below(8) {
                0 => field.tag = odd,
                1 => field.offset = odd as usize,
                2 => field.of.length = odd,
                3 => field.of.element_nullable = true,
                4 => row_size = odd as usize,
                _ => shapes::spoil(field, odd as usize, choices),
            }
        }
        Self { fields, keys, row_size }
    }

    pub fn keys(&self) -> Vec<Key<'_>> {
        fn with_tags<'k>(tags: &'k [u32], mut key: Key<'k>) -> Key<'k> {
            key.tags = tags;
            key
        }
        self.keys.iter().map(|(tags, key)| with_tags(tags, *key)).collect()
    }

    /// A key's fields by number: the first with each tag.
    pub fn numbers(&self, key: &Key) -> Option<Vec<usize>> {
        key.tags.iter().map(|&tag| self.fields.iter().position(|field| field.tag == tag)).collect()
    }

    fn is_valid(&self, layout: Layout) -> bool {
        let span = |field: &Field| field.offset as u64..field.offset as u64 + field.of.size(POINTER) as u64;
        let placed = |(index, field): (usize, &Field)| {
            let (own, align) = (span(field), field.of.align(POINTER));
            own.end <= self.row_size as u64
                && field.offset.is_multiple_of(align)
                && self.row_size.is_multiple_of(align)
                && (shapes::continues_list(field)
                    || self.fields[..index]
                        .iter()
                        .map(span)
                        .all(|other| other.end <= own.start || own.end <= other.start))
        };
        let legal = |Field { tag, of, .. }: &Field| {
            (1..1 << 31).contains(tag)
                && of.size(POINTER) < 1 << 31
                && (of.array || of.length == 0 && !of.element_nullable)
        };
        let usable = |key: &Key| {
            (1..=4).contains(&key.tags.len())
                && self
                    .numbers(key)
                    .is_some_and(|all| all.iter().all(|&at| fits_key(self.fields[at].of, key, all.len())))
        };
        self.fields.iter().all(legal)
            && (0..self.fields.len())
                .all(|index| shapes::is_valid(&self.fields, index, layout == Layout::Rows))
            && self.keys().iter().all(usable)
            && (layout != Layout::Rows
                || self.row_size < 1 << 31 && self.fields.iter().enumerate().all(placed))
    }

    /// What each field must hold, and what stands against loading them.
    pub fn expect(&self, opened: &Opened) -> (Vec<plain::Column>, Faults) {
        let (mut columns, mut faults) = (Vec::new(), Faults::default());
        for (index, Field { tag, of, required, distinct, .. }) in self.fields.iter().enumerate() {
            let found =
                opened.columns.iter().find(|(other, _)| other == tag).map(|(_, column)| column.as_ref());
            let mut fault = |kind, found: bool| faults.certain.extend(found.then_some(kind));
            match found {
                None => fault(ErrorKind::MissingField, *required),
                Some(None) => faults.damaged = true,
                Some(Some(column)) => {
                    let same_shape =
                        FieldType::of(column.of).with_value(of.value).column_type() == of.column_type();
                    let all_readings =
                        [readings, shapes::narrow_readings].map(|list| list(column.of.element)).concat();
                    fault(ErrorKind::TypeMismatch, !same_shape || !all_readings.contains(&of.value));
                    fault(ErrorKind::CodeTooNarrow, column.entries.len() > codes(of.value));
                    let fits = |row: usize| match column.rows[row].len() {
                        0 => !column.is_present(row),
                        length => length == of.length as usize,
                    };
                    fault(ErrorKind::ArrayLength, of.length > 0 && !(0..opened.rows).all(fits));
                }
            }
            let usable = found.flatten().filter(|column| of.accepts(column.of)).cloned();
            let column = usable.unwrap_or_else(|| shapes::missing(opened, &self.fields, index));
            faults.certain.extend(shapes::faults(opened, &self.fields, index, &column));
            let long = |value: &_| matches!(value, plain::Value::Text(text) if text.len() > opened.limits.key_bytes as usize);
            faults
                .possible
                .extend((*distinct && column.values.iter().any(long)).then_some(ErrorKind::KeyLimit));
            columns.push(column);
        }
        for key in self.keys() {
            let Some(numbers) = self.numbers(&key) else { continue };
            let groups = lookups::groups(&columns, &self.fields, &numbers, opened.rows);
            faults.certain.extend(
                (key.unique && groups.values().any(|rows| rows.len() > 1)).then_some(ErrorKind::DuplicateKey),
            );
            // The limit is on the parts that are read, which need not be all.
            let long = |part: &Part| matches!(part, Part::Bytes(text) if text.len() > opened.limits.key_bytes as usize);
            faults.possible.extend(groups.keys().flatten().any(long).then_some(ErrorKind::KeyLimit));
        }
        if faults.damaged {
            use ErrorKind::*;
            faults.possible.extend([TypeMismatch, CodeTooNarrow, ArrayLength, KeyLimit, DuplicateKey]);
            faults.possible.extend([OutOfRange, UnequalLengths, DuplicateElement]);
        }
        if self.row_size >= 1 << 20 || self.fields.iter().any(|field| field.of.length >= 1 << 16) {
            faults.possible.push(ErrorKind::OutOfMemory);
        }
        (columns, faults)
    }

    pub fn fault_in(&self, layout: Layout) -> Option<ErrorKind> {
        (!self.is_valid(layout)).then_some(ErrorKind::BadSchema)
    }
}

fn any_field(opened: &Opened, tag: u32, choices: &mut Choices) -> Field<'static> {
    let declared = opened.files[0].column(tag).and_then(|column| column.column_type().ok());
    let column_type = declared.filter(|_| !choices.one_in(64)).unwrap_or_else(|| any_column_type(choices));
    let mut of = FieldType::of(column_type).with_value(reading(column_type.element, choices));
    if of.array && choices.one_in(2) {
        let plain =
            opened.columns.iter().find(|(other, _)| *other == tag).and_then(|(_, column)| column.as_ref());
        let mut lengths =
            plain.iter().flat_map(|column| &column.rows).map(|row| row.len()).filter(|&length| length > 0);
        let length = lengths.next().unwrap_or(1 + choices.below(4));
        if lengths.all(|other| other == length) || choices.one_in(8) {
            of.length = length as u32;
        }
    }
    let field = Field::new(tag, "field", of, 0);
    if choices.one_in(16) { field.required() } else { field }
}
