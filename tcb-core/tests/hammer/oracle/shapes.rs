//! Adds narrow types, defaults, lists of records and sets to made-up schemas, and says what each must lead to.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use tcb_core::format::Element;
use tcb_core::{Constant, ErrorKind, Field, FieldType, ListMember, PointerWidth, ValueType};

use super::Opened;
use super::choices::Choices;
use super::plain::{Column, Value};

pub fn narrow_readings(element: Element) -> &'static [ValueType] {
    use ValueType::*;
    match element {
        Element::Varint | Element::I32 => &[I8, U8, I16, U16, U32],
        Element::I64 => &[U32],
        _ => &[],
    }
}

fn range(of: ValueType) -> RangeInclusive<i64> {
    match of {
        ValueType::Bool => 0..=1,
        ValueType::I8 => -128..=127,
        ValueType::U8 => 0..=255,
        ValueType::I16 => -32768..=32767,
        ValueType::U16 => 0..=65535,
        ValueType::U32 => 0..=u32::MAX.into(),
        ValueType::I32 | ValueType::Enum => i32::MIN.into()..=i32::MAX.into(),
        _ => i64::MIN..=i64::MAX,
    }
}

fn all_fit(column: &Column, of: ValueType) -> bool {
    let fits = |value: &Value| !matches!(value, Value::Int(value) if !range(of).contains(value));
    column.values.iter().all(fits)
}

fn has_duplicates(column: &Column) -> bool {
    (0..column.rows.len()).any(|row| column.row(row).collect::<BTreeSet<_>>().len() < column.row(row).len())
}

fn lengths(column: &Column) -> impl Iterator<Item = usize> {
    column.rows.iter().map(|row| row.len())
}

fn can_be_member(of: FieldType) -> bool {
    of.array && of.length == 0 && !of.nullable
}

fn can_be_distinct(of: FieldType) -> bool {
    of.array && !of.element_nullable && !of.value.is_float()
}

pub fn continues_list(field: &Field) -> bool {
    field.member.is_some_and(|member| !member.first)
}

/// The column that a field is read from, if the file has a sound one that suits it.
fn column_of<'o>(opened: &'o Opened, field: &Field) -> Option<&'o Column> {
    let (_, column) = opened.columns.iter().find(|(tag, _)| *tag == field.tag)?;
    column.as_ref().filter(|column| field.of.accepts(column.of))
}

/// Most of what it adds is such that the file still loads.
pub fn add_to(fields: &mut [Field<'static>], opened: &Opened, choices: &mut Choices) {
    let (mut is_in_list, mut lead) = (false, None);
    for field in fields {
        let (column, is_reckless) = (column_of(opened, field), choices.one_in(12));
        let narrow = narrow_readings(column.map_or(field.of.value.element(), |column| column.of.element));
        if !narrow.is_empty() && choices.one_in(2) {
            let of = choices.pick(narrow);
            if is_reckless || column.is_none_or(|column| all_fit(column, of)) {
                field.of.value = of;
            }
        }
        if is_in_list && opened.files[0].column(field.tag).is_none() {
            (field.of.array, field.of.length, field.of.nullable) = (true, 0, false);
        }
        if can_be_member(field.of) && !choices.one_in(4) {
            let agrees = column.zip(lead).is_none_or(|(column, lead)| lengths(column).eq(lengths(lead)));
            let first = !is_in_list || !(agrees || is_reckless) || choices.one_in(8);
            (field.member, lead) = (Some(ListMember::new(first, 0, 0)), lead.filter(|_| !first).or(column));
        }
        is_in_list = field.member.is_some();
        field.distinct = can_be_distinct(field.of)
            && choices.one_in(2)
            && (is_reckless || column.is_some_and(|column| !has_duplicates(column)));
        if (!field.of.array || is_in_list) && choices.one_in(2) {
            field.default = Some(any_default(field.of.value, choices));
        }
    }
}

fn any_default(of: ValueType, choices: &mut Choices) -> Constant<'static> {
    match of.element() {
        Element::F32 | Element::F64 => Constant::Float(choices.pick(&[1.0, -0.0, 0.1, 1e300, f64::NAN])),
        Element::String => Constant::Bytes(choices.pick(&["", "a", "größe\0"]).as_bytes()),
        Element::Uuid => Constant::Bytes(choices.pick(&[b"0123456789abcdef", &[0; 16]])),
        _ => Constant::Int(choices.pick(&[*range(of).start(), *range(of).end(), 0, 1])),
    }
}

/// Changes one thing, which mostly makes the schema invalid.
pub fn spoil(field: &mut Field<'static>, odd: usize, choices: &mut Choices) {
    match (choices.below(6), &mut field.member) {
        (0, Some(member)) => member.offset = odd,
        (1, Some(member)) => member.record_size = odd,
        (2, Some(member)) => member.first = !member.first,
        (0..=2, None) => field.member = Some(ListMember::new(choices.one_in(2), 0, odd)),
        (3, _) => field.distinct = true,
        _ if field.of.value.is_integer() => field.default = Some(Constant::Int(odd as i64)),
        _ if field.of.value.is_float() => field.default = Some(Constant::Float(odd as f64)),
        _ => field.default = Some(Constant::Bytes(b"\xFF")),
    }
}

/// Whether the field at `index` is valid in all that this module adds. Offsets matter only if it `is_placed`.
pub fn is_valid(fields: &[Field], index: usize, is_placed: bool) -> bool {
    let field = &fields[index];
    let fits = |default| match default {
        Constant::Int(value) => range(field.of.value).contains(&value),
        Constant::Bytes(bytes) if field.of.value == ValueType::Uuid => bytes.len() == 16,
        Constant::Bytes(bytes) => str::from_utf8(bytes).is_ok(),
        _ => true,
    };
    (!field.distinct || can_be_distinct(field.of))
        && field.default.is_none_or(|default| fits(default) && (!field.of.array || field.member.is_some()))
        && field.member.is_none_or(|member| {
            can_be_member(field.of)
                && (member.first || index > 0 && fields[index - 1].member.is_some())
                && (!is_placed
                    || is_placed_in_record(field, &list_of(fields, index)[..place_in_list(fields, index)]))
        })
}

pub fn element_of(of: FieldType) -> FieldType {
    let mut element = FieldType::scalar(of.value);
    element.nullable = of.element_nullable;
    element
}

fn is_placed_in_record(field: &Field, earlier: &[Field]) -> bool {
    let span = |field: &Field| {
        let start = field.member.map_or(0, |member| member.offset as u64);
        start..start + element_of(field.of).size(PointerWidth::NATIVE) as u64
    };
    let size = |field: &Field| field.member.map_or(0, |member| member.record_size as u64);
    let (own, align) = (span(field), element_of(field.of).align(PointerWidth::NATIVE) as u64);
    let is_beside = |other: &Field| {
        (other.offset, size(other)) == (field.offset, size(field))
            && (span(other).end <= own.start || own.end <= span(other).start)
    };
    (own.end..1 << 16).contains(&size(field))
        && own.start.is_multiple_of(align)
        && size(field).is_multiple_of(align)
        && earlier.iter().all(is_beside)
}

fn place_in_list(fields: &[Field], index: usize) -> usize {
    fields[1..=index].iter().rev().take_while(|field| continues_list(field)).count()
}

/// The members of the list that a field is in, or else that field alone.
fn list_of<'f, 's>(fields: &'f [Field<'s>], index: usize) -> &'f [Field<'s>] {
    let later = fields[index + 1..].iter().take_while(|field| continues_list(field)).count();
    &fields[index - place_in_list(fields, index)..=index + later]
}

fn lead_of<'o>(opened: &'o Opened, fields: &[Field], index: usize) -> Option<&'o Column> {
    list_of(fields, index).iter().find_map(|member| column_of(opened, member))
}

/// What the field at `index` holds if the file lacks its column.
pub fn missing(opened: &Opened, fields: &[Field], index: usize) -> Column {
    let field = &fields[index];
    let mut column = Column::missing(field.of.column_type(), opened.rows);
    if let Some(default) = field.default {
        column.values[0] = match (default, field.of.value) {
            (Constant::Int(value), _) => Value::Int(value),
            (Constant::Float(value), ValueType::F32) => Value::F32((value as f32).to_bits()),
            (Constant::Float(value), _) => Value::F64(value.to_bits()),
            (Constant::Bytes(bytes), ValueType::Uuid) => Value::Uuid(bytes.try_into().unwrap_or_default()),
            (Constant::Bytes(bytes), _) => Value::Text(bytes.into()),
            _ => unreachable!(),
        };
        column.entries = column.values.clone();
        column.presence.fill(true);
    }
    if let Some(lead) = lead_of(opened, fields, index).filter(|_| field.member.is_some()) {
        (column.rows, column.values) = (lead.rows.clone(), vec![column.values[0].clone(); lead.values.len()]);
        if field.of.element_nullable {
            column.element_presence = vec![field.default.is_some(); lead.values.len()];
        }
    }
    column
}

/// Why the field at `index` must be refused, if it holds `column`.
pub fn faults(
    opened: &Opened,
    fields: &[Field],
    index: usize,
    column: &Column,
) -> impl Iterator<Item = ErrorKind> {
    let (field, lead) = (&fields[index], lead_of(opened, fields, index));
    let faults = [
        (ErrorKind::OutOfRange, field.of.value.is_narrow() && !all_fit(column, field.of.value)),
        (ErrorKind::UnequalLengths, lead.is_some_and(|lead| !lengths(lead).eq(lengths(column)))),
        (ErrorKind::DuplicateElement, field.distinct && has_duplicates(column)),
    ];
    faults.into_iter().filter_map(|(kind, is_found)| is_found.then_some(kind))
}
