//! Reads, searches and links loaded tables.

use std::{ptr, slice};

use tcb_core::ValueType;
use tcb_core::format::Element;
use tcb_ffi::*;

use super::caller::{Caller, call, copy, text, value, zeroed};
use super::schema::Described;
use crate::oracle::lookups::{self, Groups};
use crate::oracle::memory::Buffer;
use crate::oracle::plain::Value;

pub struct Loaded<'g> {
    pub table: tcb_table,
    pub schema: &'g Described,
}

fn status_if(present: bool) -> tcb_status {
    if present { TCB_OK } else { TCB_ABSENT }
}

fn part(value: &&Value) -> tcb_key_part {
    let bytes = match value {
        Value::Int(integer) => return tcb_key_part { integer: *integer, bytes: ptr::null(), size: 0 },
        Value::Text(text) => &text[..],
        Value::Uuid(uuid) => uuid,
        Value::F32(_) | Value::F64(_) => unreachable!("floats are no keys"),
    };
    tcb_key_part { integer: 0, bytes: bytes.as_ptr().cast(), size: bytes.len() }
}

fn list<'l>(rows: *const u32, count: usize) -> &'l [u32] {
    if count == 0 { &[] } else { unsafe { slice::from_raw_parts(rows, count) } }
}

impl<'g> Loaded<'g> {
    pub fn check(&mut self, caller: &mut Caller) {
        for number in 0..=self.schema.expected.len() {
            let mut reader = zeroed();
            let status = call!(caller, tcb_table_reader([self.table], number, [reader]));
            assert_eq!(status == TCB_OK, number < self.schema.expected.len());
            (0..if status == TCB_OK { 4 } else { 0 })
                .for_each(|_| self.check_row(&mut reader, number, caller));
        }
        if let Some((mut index, groups)) = self.any_index(caller) {
            check_lookup(&mut index, &groups, caller);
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
        let found = expected.map(|_| value(of.value, &out));
        if let Some(Value::Int(code)) = found.clone().filter(|_| of.value.element() == Element::String) {
            let (mut string, past) = (zeroed(), reader.codes as u32);
            assert_eq!(call!(caller, tcb_reader_string([*reader], past, [string])), TCB_ABSENT);
            assert_eq!(call!(caller, tcb_reader_string([*reader], code as u32, [string])), TCB_OK);
            assert_eq!(Some(&text(string)), expected);
        } else {
            assert!(expected.zip(found.as_ref()).is_none_or(|(expected, found)| expected.reads_as(found)));
        }

        let (capacity, mut count) = (caller.choices.size(100), 0);
        let mut out = Buffer::new(capacity * of.value.size());
        let start = out.as_mut_ptr().cast();
        assert_eq!(call!(caller, tcb_reader_unpack([*reader], row, start, capacity, [count], error)), TCB_OK);
        assert_eq!(count, capacity.min(if of.array { length } else { rows.saturating_sub(row) }));
        let unpacked: Vec<_> =
            out.chunks(of.value.size()).take(count).map(|bytes| value(of.value, bytes)).collect();
        assert!(found.as_ref().zip(unpacked.get(element)).is_none_or(|(one, other)| one == other));
    }

    fn any_index(&self, caller: &mut Caller) -> Option<(tcb_index, Groups<'g>)> {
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
        Some((index, lookups::groups(&self.schema.expected, &numbers, table.row_count)))
    }
}

fn check_lookup(index: &mut tcb_index, groups: &Groups, caller: &mut Caller) {
    let stranger = vec![&Value::Int(-77); caller.choices.below(6)];
    let key = groups.keys().nth(caller.choices.below(groups.len() + 1)).unwrap_or(&stranger);
    let expected: Vec<_> = groups.get(key).into_iter().flatten().map(|&row| row as u32).collect();
    let (parts, mut matches): (Vec<_>, tcb_matches) = (key.iter().map(part).collect(), zeroed());
    let start = if parts.is_empty() { ptr::null() } else { parts.as_ptr() };
    let status = call!(caller, tcb_find_all([*index], start, parts.len(), [matches]));
    assert_eq!((status, matches.first), (TCB_OK, expected.first().copied().unwrap_or(TCB_NO_ROW)));
    let counted: Vec<_> = (0..matches.count).map(|at| matches.first + at).collect();
    assert_eq!(if matches.rows.is_null() { &counted } else { list(matches.rows, counted.len()) }, expected);
    match parts[..] {
        [tcb_key_part { integer, bytes, .. }] if bytes.is_null() => {
            assert_eq!(unsafe { tcb_find_integer(index, integer) }, matches.first);
        }
        [tcb_key_part { bytes, size, .. }] => {
            assert_eq!(unsafe { tcb_find_bytes(index, bytes, size) }, matches.first)
        }
        _ => {}
    }
}

pub struct Linking<'g> {
    linker: tcb_linker,
    schema: &'g Described,
    field: usize,
    groups: Groups<'g>,
}

impl<'g> Linking<'g> {
    pub fn begin(
        source: &Loaded<'g>,
        target: &Loaded<'g>,
        arena: &mut tcb_arena,
        caller: &mut Caller,
    ) -> Option<Self> {
        let ((mut index, groups), fields) = (target.any_index(caller)?, source.schema.expected.len());
        let (field, mut table, mut linker) =
            (caller.choices.below(fields + 1), copy(&source.table), zeroed());
        let status = call!(caller, tcb_link_begin([table], field, [index], [*arena], [linker], error));
        assert_eq!(status, if field < fields { TCB_OK } else { TCB_ERROR_INVALID_ARGUMENT });
        (field < fields).then_some(Self { linker, schema: source.schema, field, groups })
    }

    /// Every link that is made leads to the first row with its value.
    pub fn finish(mut self, arena: &mut tcb_arena, caller: &mut Caller) {
        let (budget, used, mut links, mut status) =
            (caller.choices.budget(), arena.used, zeroed(), TCB_PENDING);
        while status == TCB_PENDING {
            status = call!(caller, tcb_link_step([self.linker], [*arena], budget, [links], error));
        }
        assert!(call!(caller, tcb_link_step([self.linker], [*arena], budget, [links], error)) > TCB_OK);
        if status != TCB_OK {
            assert!(matches!(
                status,
                TCB_ERROR_DANGLING_REFERENCE | TCB_ERROR_ARENA_TOO_SMALL | TCB_ERROR_BAD_SCHEMA
            ));
            return assert_eq!(arena.used, used);
        }
        let (plain, of) = (&self.schema.expected[self.field], self.schema.draft.fields[self.field].of);
        for row in (0..plain.rows.len()).filter(|_| !matches!(of.value, ValueType::F32 | ValueType::F64)) {
            let mut targets: tcb_targets = zeroed();
            assert_eq!(call!(caller, tcb_links_get([links], row, [targets])), TCB_OK);
            assert_eq!(targets.count, if of.array { plain.row(row).len() } else { 1 });
            for (&target, value) in list(targets.rows, targets.count).iter().zip(plain.row(row)) {
                let rows = value.and_then(|value| self.groups.get(&vec![value]));
                assert!(target == TCB_NO_ROW || rows.is_none_or(|rows| rows[0] == target as usize));
            }
        }
    }
}
