//! Reads and searches loaded tables, and checks their references.

use std::ptr;

use tcb_core::format::Element;
use tcb_ffi::*;

use super::caller::{Caller, call, copy, text, value, zeroed};
use super::schema::Described;
use crate::oracle::lookups::{self, Groups, Part};
use crate::oracle::memory::Buffer;
use crate::oracle::plain::Value;

pub struct Loaded<'g> {
    pub table: tcb_table,
    pub schema: &'g Described,
}

fn status_if(present: bool) -> tcb_status {
    if present { TCB_OK } else { TCB_ABSENT }
}

fn parts(key: &[Part]) -> Vec<tcb_key_part> {
    let part = |part: &Part| {
        let bytes = match part {
            Part::Int(integer) => return tcb_key_part { integer: *integer, bytes: ptr::null(), size: 0 },
            Part::Float(float) => bytemuck::bytes_of(float),
            Part::Bytes(bytes) => bytes,
        };
        tcb_key_part { integer: 0, bytes: bytes.as_ptr().cast(), size: bytes.len() }
    };
    key.iter().map(part).collect()
}

fn rows(matches: &tcb_matches) -> Vec<usize> {
    let row = |at| {
        if matches.rows.is_null() { matches.first + at } else { unsafe { *matches.rows.add(at as usize) } }
    };
    (0..matches.count).map(|at| row(at) as usize).collect()
}

impl Loaded<'_> {
    pub fn check(&mut self, caller: &mut Caller) {
        for number in 0..=self.schema.expected.len() {
            let mut reader = zeroed();
            let status = call!(caller, tcb_table_reader([self.table], number, [reader]));
            assert_eq!(status == TCB_OK, number < self.schema.expected.len());
            (0..if status == TCB_OK { 4 } else { 0 })
                .for_each(|_| self.check_row(&mut reader, number, caller));
        }
        if let Some(mut lookups) = self.any_index(caller) {
            lookups.check(caller);
        }
    }

    fn check_row(&self, reader: &mut tcb_reader, number: usize, caller: &mut Caller) {
        let (plain, of) = (&self.schema.expected[number], self.schema.draft.fields[number].of);
        let (rows, mut length) = (self.table.row_count, 0);
        let row = if caller.choices.one_in(8) {
            caller.choices.pick(&[rows, usize::MAX])
        } else {
            caller.choices.below(rows)
        };
        let values: Vec<_> = if row < rows { plain.row(row).collect() } else { Vec::new() };
        let status = call!(caller, tcb_reader_length([*reader], row, [length]));
        assert_eq!((status, length), (status_if(row < rows && plain.is_present(row)), values.len()));

        let (element, mut out) = (caller.choices.below(length + 1), Buffer::new(of.value.size()));
        let (start, expected) = (out.as_mut_ptr().cast(), values.get(element).copied().flatten());
        assert_eq!(
            call!(caller, tcb_reader_get([*reader], row, element, start)),
            status_if(expected.is_some())
        );
        // Only the last byte of this value would fall on the reader.
        let before = (&raw mut *reader).wrapping_byte_sub(of.value.size() - 1).cast();
        assert_eq!(unsafe { tcb_reader_get(reader, row, element, before) }, TCB_ERROR_OVERLAPPING_ARGUMENT);
        let found = expected.map(|_| value(of.value, &out));
        if let Some(Value::Int(code)) = found.clone().filter(|_| of.value.element() == Element::String) {
            let (mut string, past) = (zeroed(), reader.codes as u32);
            assert_eq!(call!(caller, tcb_reader_string([*reader], past, [string])), TCB_ABSENT);
            assert_eq!(call!(caller, tcb_reader_string([*reader], code as u32, [string])), TCB_OK);
            assert_eq!(Some(&text(string)), expected);
        } else {
            assert!(expected.zip(found.as_ref()).is_none_or(|(expected, found)| expected.reads_as(found)));
        }

        let part = |value: Option<&Value>| Part::of(value?, of.value);
        let key = [part(expected).unwrap_or(Part::Int(-77))];
        let first = values.iter().position(|&value| part(value).as_ref() == Some(&key[0]));
        let at = unsafe { tcb_find_element(reader, row, parts(&key).as_ptr()) };
        assert_eq!(at, first.map_or(TCB_NO_ROW, |first| first as u32));

        let (capacity, mut count) = (caller.choices.size(100), 0);
        let mut out = Buffer::new(capacity * of.value.size());
        let start = out.as_mut_ptr().cast();
        assert_eq!(call!(caller, tcb_reader_unpack([*reader], row, start, capacity, [count], error)), TCB_OK);
        assert_eq!(count, capacity.min(if of.array { length } else { rows.saturating_sub(row) }));
        let unpacked: Vec<_> =
            out.chunks(of.value.size()).take(count).map(|bytes| value(of.value, bytes)).collect();
        assert!(found.as_ref().zip(unpacked.get(element)).is_none_or(|(one, other)| one == other));
    }

    fn any_index(&self, caller: &mut Caller) -> Option<Lookups> {
        let (keys, mut table, mut index) = (self.schema.draft.keys(), copy(&self.table), zeroed());
        let number = caller.choices.below(keys.len() + 1);
        assert_eq!(call!(caller, tcb_table_index([table], number, [index])) == TCB_OK, number < keys.len());
        if number == keys.len() {
            assert_eq!(
                unsafe { [tcb_find_integer(&index, 0), tcb_find_bytes(&index, ptr::null(), 0)] },
                [TCB_NO_ROW; 2]
            );
        }
        let numbers = self.schema.draft.numbers(keys.get(number)?)?;
        let groups =
            lookups::groups(&self.schema.expected, &self.schema.draft.fields, &numbers, table.row_count);
        Some(Lookups { index, groups, field_count: numbers.len(), ordered: keys[number].ordered })
    }
}

/// One of a table's keys, and what it must find.
struct Lookups {
    index: tcb_index,
    groups: Groups,
    field_count: usize,
    ordered: bool,
}

impl Lookups {
    fn check(&mut self, caller: &mut Caller) {
        let (index, groups) = (&mut self.index, &self.groups);
        let stranger = vec![Part::Int(-77); caller.choices.below(6)];
        let key = groups.keys().nth(caller.choices.below(groups.len() + 1)).unwrap_or(&stranger);
        let expected = groups.get(key).cloned().unwrap_or_default();
        let (parts, mut matches): (_, tcb_matches) = (parts(key), zeroed());
        let start = if parts.is_empty() { ptr::null() } else { parts.as_ptr() };
        let status = call!(caller, tcb_find_all([*index], start, parts.len(), [matches]));
        assert_eq!((status, matches.first), (TCB_OK, expected.first().map_or(TCB_NO_ROW, |&row| row as u32)));
        assert_eq!(rows(&matches), expected);
        match &key[..] {
            [Part::Int(integer)] => assert_eq!(unsafe { tcb_find_integer(index, *integer) }, matches.first),
            [Part::Bytes(bytes)] => {
                assert_eq!(
                    unsafe { tcb_find_bytes(index, bytes.as_ptr().cast(), bytes.len()) },
                    matches.first
                )
            }
            _ => {}
        }
        if expected.is_empty() {
            return;
        }
        let near = if self.ordered { expected } else { Vec::new() };
        let found = unsafe {
            [tcb_find_at_least(index, start, parts.len()), tcb_find_at_most(index, start, parts.len())]
        };
        assert_eq!(found, [near.first(), near.last()].map(|row| row.map_or(TCB_NO_ROW, |&row| row as u32)));
        let status = call!(caller, tcb_find_between([*index], start, start, parts.len(), [matches]));
        assert_eq!((status, rows(&matches)), (TCB_OK, near));
    }
}

/// Checks any field of `source` against any key of `target`, at once and in steps, and follows one value.
pub fn check_reference(source: &Loaded, target: &Loaded, caller: &mut Caller) {
    let Some(Lookups { mut index, groups, field_count, .. }) = target.any_index(caller) else { return };
    let (field, flags) =
        (caller.choices.below(source.schema.expected.len() + 1), caller.choices.pick(&[0, 0, 1, 1, 2]));
    let (mut table, mut reader, mut check): (_, tcb_reader, tcb_check) =
        (copy(&source.table), zeroed(), zeroed());
    let at_once = call!(caller, tcb_check_references([table], field, [index], flags, error));
    let (begun, budget) = (
        call!(caller, tcb_check_begin([table], field, [index], flags, [check], error)),
        caller.choices.budget(),
    );
    if call!(caller, tcb_table_reader([table], field, [reader])) != TCB_OK || flags > TCB_REFERENCE_NONE {
        return assert_eq!([at_once, begun], [TCB_ERROR_INVALID_ARGUMENT; 2]);
    }
    let mut in_steps = TCB_PENDING;
    while in_steps == TCB_PENDING {
        in_steps = call!(caller, tcb_check_step([check], budget, error));
    }
    let (plain, of) = (&source.schema.expected[field], source.schema.draft.fields[field].of.value);
    let refers = reader.in_file || source.schema.draft.fields[field].default.is_some();
    let expected = match lookups::first_dangling(plain, of, &groups, flags != 0) {
        _ if field_count > 1 => TCB_ERROR_BAD_SCHEMA,
        Some(_) if refers => TCB_ERROR_DANGLING_REFERENCE,
        _ => TCB_OK,
    };
    assert_eq!([at_once, begun, in_steps], [expected, TCB_OK, expected]);

    let (row, element, mut matches) =
        (caller.choices.below(table.row_count + 1), caller.choices.below(2), zeroed());
    assert_eq!(call!(caller, tcb_follow([reader], row, element, [index], [matches])), TCB_OK);
    let value = (row < table.row_count && refers).then(|| plain.row(row).nth(element)).flatten().flatten();
    let expected = value.and_then(|value| groups.get(&vec![Part::of(value, of)?]));
    assert_eq!(rows(&matches), expected.cloned().unwrap_or_default());
}
