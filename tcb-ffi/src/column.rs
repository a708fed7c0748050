//! Decodes one column in batches, runs or codes.

use core::ffi::c_void;

use tcb_core::{Cursor, Dictionary, Plan, Shape, Strings, ValueType};

use crate::arguments::{Argument, Call, call, output};
use crate::error::{OrReport, tcb_error};
use crate::file::tcb_file;
use crate::span::Span;
use crate::state::{Kind, State, build};
use crate::status::{TCB_ERROR_MISSING_FIELD, tcb_status};
use crate::value::{tcb_str, tcb_type};

/// Where text lives: one of `TCB_STRINGS_*`. Front-coded and joined strings are always copied.
pub type tcb_strings = u32;

/// Every string is copied once, with a NUL after it, and its view outlives the file's bytes.
pub const TCB_STRINGS_COPIED: tcb_strings = 0;
/// RAW and DICT strings stay in the file, with no NUL.
pub const TCB_STRINGS_BORROWED: tcb_strings = 1;
/// For `tcb_column_open` only: borrowed, and a RAW column gets no dictionary, so that it takes no memory.
pub const TCB_STRINGS_STREAMED: tcb_strings = 2;

/// A stream that lies beside a column's values, and moves apart from them: one of `TCB_STREAM_*`.
pub type tcb_stream = u32;

/// A `bool` a row, true if it is present. Empty unless the shape has `TCB_OPTIONAL`.
pub const TCB_STREAM_PRESENCE: tcb_stream = 0;
/// A `uint32_t` a row: the length of its array. Empty unless the shape has `TCB_ARRAY`.
pub const TCB_STREAM_LENGTHS: tcb_stream = 1;
/// A `bool` an element, true if it is present. Empty unless the shape has `TCB_HOLES`.
pub const TCB_STREAM_ELEMENT_PRESENCE: tcb_stream = 2;

/// A measured column, and a place in each of its streams. It borrows the file's bytes, but not the `tcb_file`.
/// A copy reads on from the same place.
#[repr(C)]
pub struct tcb_column {
    opaque: [u64; 128],
}

pub(crate) struct Reader {
    plan: Plan<'static>,
    cursor: Cursor<'static>,
    strings: Strings,
    dictionary: Option<Dictionary<'static>>,
}

impl State for tcb_column {
    const KIND: Kind = Kind::Column;
    type Value = Reader;
}

/// The exact sizes of a column. One that no buffer can have is `SIZE_MAX`.
#[repr(C)]
pub struct tcb_column_needs {
    /// Values: one a row, or one an element of the arrays. An absent row or element has a value too.
    pub values: usize,
    /// Strings in the dictionary, so that the narrowest code can be chosen.
    pub entries: usize,
    /// Bytes of `memory` for `tcb_column_expand`.
    pub text: usize,
    /// Bytes of `scratch` for `tcb_column_expand`.
    pub scratch: usize,
}

/// Measures the column with this tag, and stands before its first row. Only DICT_SEG strings use `scratch`,
/// and the error says how much if there is too little; it is free again afterwards. `needs` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tcb_column_open(
    file: *const tcb_file,
    tag: u32,
    strings: tcb_strings,
    scratch: *mut c_void,
    scratch_size: usize,
    column: *mut tcb_column,
    needs: *mut tcb_column_needs,
    error: *mut tcb_error,
) -> tcb_status {
    let scratch = scratch.cast::<u8>();
    let arguments = [
        Argument::state(1, file),
        Argument::output(4, scratch, scratch_size),
        Argument::output(6, column, 1),
        Argument::optional(7, needs).written(),
    ];
    // SAFETY: `call` checks every pointer that the body uses.
    unsafe {
        call(&arguments, error, |report| {
            let strings = match strings {
                TCB_STRINGS_COPIED => Strings::Copied,
                TCB_STRINGS_BORROWED => Strings::Borrowed,
                TCB_STRINGS_STREAMED => Strings::Streamed,
                _ => return Err(report.invalid(3)),
            };
            let file = State::get(file);
            let missing = || {
                report.tag = tag;
                report.set(TCB_ERROR_MISSING_FIELD, 0, 0)
            };
            let measured =
                file.column(tag).as_ref().ok_or_else(missing)?.measure(output(scratch, scratch_size));
            let plan = measured.or_report(report)?;
            if !needs.is_null() {
                let tcb_core::Needs { values, entries, text, scratch, .. } = plan.needs(strings);
                needs.write(tcb_column_needs { values, entries, text, scratch });
            }
            let reader = State::claim(column, [Span::bytes(file.bytes()), Span::default()]);
            (&raw mut (*reader).plan).copy_from_nonoverlapping(plan, 1);
            build(&raw mut (*reader).cursor, || plan.cursor());
            ((*reader).strings, (*reader).dictionary) = (strings, None);
            Ok(())
        })
    }
}

/// Makes a string column's dictionary in `memory`, and checks its text. Views need it; codes do not.
/// Both buffers may have any alignment. The column borrows `memory`, and `scratch` is free again afterwards.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tcb_column_expand(
    column: *mut tcb_column,
    memory: *mut c_void,
    memory_size: usize,
    scratch: *mut c_void,
    scratch_size: usize,
    error: *mut tcb_error,
) -> tcb_status {
    let (memory, scratch) = (memory.cast::<u8>(), scratch.cast::<u8>());
    let arguments = [
        Argument::state(1, column).written(),
        Argument::output(2, memory, memory_size),
        Argument::output(4, scratch, scratch_size),
    ];
    // SAFETY: `call` checks every pointer that the body uses.
    unsafe {
        call(&arguments, error, |report| {
            let filled = &mut *State::filled(column);
            let Reader { plan, strings, dictionary, .. } = &mut filled.value;
            let made = plan.dictionary(*strings, output(memory, memory_size), output(scratch, scratch_size));
            *dictionary = Some(*made.or_report(report)?);
            filled.preamble.borrowed[1] = Span::of(memory, plan.needs(*strings).text);
            Ok(())
        })
    }
}

/// Gives the string with this code, after `tcb_column_expand`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tcb_column_string(
    column: *const tcb_column,
    code: u32,
    string: *mut tcb_str,
    error: *mut tcb_error,
) -> tcb_status {
    // SAFETY: `call` checks every pointer that the body uses.
    unsafe {
        call(&[Argument::state(1, column), Argument::output(3, string, 1)], error, |report| {
            let found = State::get(column).dictionary.and_then(|dictionary| dictionary.get(code));
            string.write(found.ok_or_else(|| report.invalid(2))?.into());
            Ok(())
        })
    }
}

/// Decodes the next values as `value_type`, and gives their `count`. That is `capacity`, which counts
/// values, unless the column ends first. After a failure, reading on gives the same error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tcb_column_read(
    column: *mut tcb_column,
    value_type: tcb_type,
    out: *mut c_void,
    capacity: usize,
    count: *mut usize,
    error: *mut tcb_error,
) -> tcb_status {
    let to = ValueType::from_number(value_type);
    // SAFETY: the caller's promises are passed on.
    unsafe { Reading { to, out: out.cast(), capacity, count, count_at: 5 }.batch(column, None, error) }
}

/// Decodes the rest of a run at once: one `value`, and the `length` of the run, which is 0 at the end of the
/// column. Encodings without runs give runs of one. Strings are read as codes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tcb_column_read_run(
    column: *mut tcb_column,
    value_type: tcb_type,
    value: *mut c_void,
    length: *mut usize,
    error: *mut tcb_error,
) -> tcb_status {
    let to = ValueType::from_number(value_type);
    let reading = Reading { to, out: value.cast(), capacity: 1, count: length, count_at: 4 };
    // SAFETY: `run` checks every pointer.
    unsafe { reading.run(column, error, |reader, to, bytes| reader.cursor.read_run_bytes(to, bytes)) }
}

/// Like `tcb_column_read`, for the streams that give the values their shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tcb_column_read_shape(
    column: *mut tcb_column,
    stream: tcb_stream,
    out: *mut c_void,
    capacity: usize,
    count: *mut usize,
    error: *mut tcb_error,
) -> tcb_status {
    let shape = match stream {
        TCB_STREAM_PRESENCE => Shape::Presence,
        TCB_STREAM_LENGTHS => Shape::Lengths,
        _ => Shape::ElementPresence,
    };
    let to = (stream <= TCB_STREAM_ELEMENT_PRESENCE).then_some(shape.value_type());
    // SAFETY: the caller's promises are passed on.
    unsafe { Reading { to, out: out.cast(), capacity, count, count_at: 5 }.batch(column, Some(shape), error) }
}

/// The outputs of a read.
struct Reading {
    /// None if the second argument names no type.
    to: Option<ValueType>,
    out: *mut u8,
    capacity: usize,
    count: *mut usize,
    /// The position of `count` among the arguments.
    count_at: u8,
}

impl Reading {
    /// Returns the bytes of `out`, which are usable if the call is admitted.
    #[inline(never)]
    unsafe fn admit(&self, column: *mut tcb_column, call: &mut Call) -> usize {
        let values = Argument::values(3, self.out, self.capacity, self.to);
        let arguments =
            [Argument::state(1, column).written(), values, Argument::output(self.count_at, self.count, 1)];
        // SAFETY: the caller vouches for the memory of the arguments.
        if unsafe { call.admit(&arguments) } && self.to.is_none() {
            call.report.invalid(2);
        }
        values.size()
    }

    /// Reads values, unless there is a `shape`.
    #[inline(never)]
    unsafe fn batch(
        &self,
        column: *mut tcb_column,
        shape: Option<Shape>,
        error: *mut tcb_error,
    ) -> tcb_status {
        // SAFETY: `run` checks every pointer, and `out` for values of the type.
        unsafe {
            self.run(column, error, |Reader { cursor, dictionary, .. }, to, bytes| {
                match (shape, dictionary) {
                    (Some(shape), _) => cursor.read_shape_bytes(shape, bytes),
                    (None, Some(dictionary)) if to == ValueType::Str => cursor
                        .read_strs(dictionary, output(bytes.as_mut_ptr().cast::<tcb_str>(), self.capacity)),
                    // This refuses views.
                    (None, _) => cursor.read_bytes(to, bytes),
                }
            })
        }
    }

    #[inline(always)]
    unsafe fn run(
        &self,
        column: *mut tcb_column,
        error: *mut tcb_error,
        read: impl FnOnce(&mut Reader, ValueType, &mut [u8]) -> tcb_core::Result<usize>,
    ) -> tcb_status {
        let mut call = Call::new(error);
        // SAFETY: `admit` checks every pointer.
        unsafe {
            let size = self.admit(column, &mut call);
            if let Some(to) = self.to.filter(|_| call.is_admitted())
                && let Ok(&count) =
                    read(State::get_mut(column), to, output(self.out, size)).or_report(&mut call.report)
            {
                self.count.write(count);
            }
            call.conclude()
        }
    }
}
