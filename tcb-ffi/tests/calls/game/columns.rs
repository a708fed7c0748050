//! Opens, expands and reads one column at a time, with its calls in any order.

use tcb_core::ValueType;
use tcb_core::format::Element;
use tcb_ffi::*;

use super::caller::{Caller, call, copy, text, value, zeroed};
use crate::oracle::memory::Buffer;
use crate::oracle::plain::{self, Value};
use crate::oracle::{Opened, schemas};

struct Reading<'p> {
    column: tcb_column,
    needs: tcb_column_needs,
    /// `None` for a damaged column, which may give any values before its error.
    plain: Option<&'p plain::Column>,
    dictionary: Option<Buffer>,
    read_as_codes: bool,
    /// What has been read of each stream of the shape, and of the values.
    places: [usize; 4],
}

pub fn play(file: &mut tcb_file, opened: &Opened, caller: &mut Caller) {
    let Some((tag, plain)) = opened.columns.get(caller.choices.below(opened.columns.len())) else { return };
    let (mut column, mut needs) = (zeroed(), zeroed());
    let mut scratch = Buffer::new(caller.choices.pick(&[0, 7, 1 << 14, 1 << 14]));
    let (start, strings) =
        (scratch.as_mut_ptr().cast(), caller.choices.pick(&[0, 0, 0, 1, 1, 1, 2, 2, 2, 3]));
    let status = call!(
        caller,
        tcb_column_open([*file], *tag, strings, start, scratch.len(), [column], &mut needs, error)
    );
    assert_eq!(status == TCB_ERROR_INVALID_ARGUMENT, strings > TCB_STRINGS_STREAMED);
    if status != TCB_OK {
        return assert!(
            plain.is_none() || matches!(status, TCB_ERROR_SCRATCH_TOO_SMALL | TCB_ERROR_INVALID_ARGUMENT)
        );
    }
    drop(scratch);
    let mut reading = Reading {
        column,
        needs,
        plain: plain.as_ref(),
        dictionary: None,
        read_as_codes: false,
        places: [0; 4],
    };
    for _ in 0..caller.choices.below(24) {
        match caller.choices.below(8) {
            0 | 1 => reading.expand(caller),
            2 => reading.look_up(caller),
            3 => reading.read_shape(caller),
            _ => reading.read_values(caller),
        }
        reading.column = copy(&reading.column);
    }
}

impl Reading<'_> {
    fn expand(&mut self, caller: &mut Caller) {
        let wanted = [self.needs.text, self.needs.scratch];
        let sizes = wanted.map(|size| size.saturating_sub(caller.choices.one_in(8).into()));
        let mut buffers = sizes.map(Buffer::new);
        let [memory, scratch] = buffers.each_mut().map(|buffer| buffer.as_mut_ptr().cast());
        let status =
            call!(caller, tcb_column_expand([self.column], memory, sizes[0], scratch, sizes[1], error));
        assert!(if status == TCB_OK { sizes == wanted } else { sizes != wanted || self.plain.is_none() });
        if status == TCB_OK {
            self.dictionary = buffers.into_iter().next();
        }
    }

    fn look_up(&mut self, caller: &mut Caller) {
        let (code, mut string) = (caller.choices.below(self.needs.entries + 1), zeroed());
        let status = call!(caller, tcb_column_string([self.column], code as u32, [string], error));
        assert_eq!(status == TCB_OK, self.dictionary.is_some() && code < self.needs.entries);
        let found = text(string);
        assert!(status != TCB_OK || self.plain.is_none_or(|plain| plain.entries[code] == found));
    }

    fn read_shape(&mut self, caller: &mut Caller) {
        let (stream, capacity, mut count) = (caller.choices.below(4) as u32, caller.choices.size(300), 0);
        let of = if stream == TCB_STREAM_LENGTHS { ValueType::I32 } else { ValueType::Bool };
        let mut out = Buffer::new(capacity * of.size());
        let start = out.as_mut_ptr().cast();
        let status =
            call!(caller, tcb_column_read_shape([self.column], stream, start, capacity, [count], error));
        let Some(plain) = self.plain else { return };
        let all: Vec<i64> = match stream {
            TCB_STREAM_PRESENCE => plain.presence.iter().map(|&flag| flag.into()).collect(),
            TCB_STREAM_LENGTHS => {
                plain.rows.iter().filter(|_| plain.of.array).map(|row| row.len() as i64).collect()
            }
            TCB_STREAM_ELEMENT_PRESENCE => plain.element_presence.iter().map(|&flag| flag.into()).collect(),
            _ => return assert_eq!(status, TCB_ERROR_INVALID_ARGUMENT),
        };
        let expected = all.into_iter().skip(self.places[stream as usize]).take(capacity).map(Value::Int);
        assert!(
            status == TCB_OK && expected.eq(out.chunks(of.size()).take(count).map(|bytes| value(of, bytes)))
        );
        self.places[stream as usize] += count;
    }

    fn read_values(&mut self, caller: &mut Caller) {
        let element = self.plain.map(|plain| plain.of.element).filter(|_| !caller.choices.one_in(8));
        let element = element.unwrap_or_else(|| caller.choices.pick(Element::ALL));
        let (to, run) = (schemas::reading(element, &mut caller.choices), caller.choices.one_in(3));
        let (capacity, mut count) = (if run { 1 } else { caller.choices.size(300) }, 0);
        let mut out = Buffer::new(capacity * to.size());
        let start = out.as_mut_ptr().cast();
        let status = match run {
            true => call!(caller, tcb_column_read_run([self.column], to as u8, start, [count], error)),
            false => call!(caller, tcb_column_read([self.column], to as u8, start, capacity, [count], error)),
        };
        let found: Vec<_> = out.chunks(to.size()).take(count).map(|bytes| value(to, bytes)).collect();
        let Some(plain) = self.plain else { return };
        // A column without its dictionary can only be read as views.
        if status == TCB_ERROR_MISUSE && self.read_as_codes && self.needs.entries < plain.entries.len() {
            return;
        }
        self.read_as_codes |= to != ValueType::Str;
        let possible = to.accepts(plain.of.element)
            && plain.entries.len() <= schemas::codes(to)
            && (to != ValueType::Str || self.dictionary.is_some() && !run);
        assert_eq!(status == TCB_OK, possible, "{status} for {to:?}");
        let left = &plain.values[self.places[3]..];
        assert!(
            !possible
                || if run { (count == 0) == left.is_empty() } else { count == left.len().min(capacity) }
        );
        for (expected, found) in left[..count].iter().zip(found.iter().cycle()) {
            match found {
                Value::Int(code) if element == Element::String => {
                    assert_eq!(*expected, plain.entries[*code as usize])
                }
                _ => assert!(expected.reads_as(found)),
            }
        }
        self.places[3] += count;
    }
}
