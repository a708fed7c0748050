//! Reads a loaded table's fields, in any layout.

use core::ffi::c_void;
use core::mem::offset_of;
use core::ptr;

use tcb_core::{FieldView, Table};

use crate::arguments::{Argument, call, output, query};
use crate::error::{OrReport, tcb_error};
use crate::schema::Checked;
use crate::span::Span;
use crate::state::{Kind, State};
use crate::status::{TCB_ABSENT, TCB_ERROR_INVALID_ARGUMENT, TCB_OK, tcb_status};
use crate::value::tcb_str;

/// A loaded table. It points into its arena, can be copied, and can be read from any thread.
#[repr(C)]
pub struct tcb_table {
    opaque: [u64; 16],
    /// The array of your structs in the layout of rows, and null in the others.
    pub rows: *const c_void,
    /// The number of rows.
    pub row_count: usize,
    /// The table's first byte, for the inline reads of tcb.hpp.
    pub image: *const c_void,
}

impl State for tcb_table {
    const KIND: Kind = Kind::Table;
    const ROOM: usize = offset_of!(Self, rows);
    type Value = (Table<'static>, Checked);
}

impl tcb_table {
    /// `out` is a checked output. `file` is what the table's strings borrow, if they do.
    #[inline(never)]
    pub(crate) unsafe fn write(out: *mut Self, table: Table<'static>, schema: Checked, file: Span) {
        // SAFETY: by the caller's promise.
        unsafe {
            State::fill(out, [Span::bytes(table.bytes()), file], (table, schema));
            (*out).rows = table.row_bytes().map_or(ptr::null(), |rows| rows.as_ptr().cast());
            ((*out).row_count, (*out).image) = (table.rows(), table.bytes().as_ptr().cast());
        }
    }
}

/// One field of a loaded table. It points into the arena, and not into the `tcb_table`.
/// Reading takes constant time in every layout. A scalar is element 0 of its row, and a row or an element
/// that is out of range is absent and empty.
#[repr(C)]
pub struct tcb_reader {
    opaque: [u64; 20],
    /// The first row's cell, laid out as `tcb_field` or `tcb_list` says; null in the compact layout.
    pub cells: *const c_void,
    /// The bytes from one cell to the next. In the layout of columns, the cells are a plain array.
    pub stride: usize,
    /// For a field of codes, the number of strings that they stand for.
    pub codes: usize,
    /// Whether the file had the column. If not, every value is the default, or else zero, empty or absent.
    pub in_file: bool,
}

impl State for tcb_reader {
    const KIND: Kind = Kind::Reader;
    const ROOM: usize = offset_of!(Self, cells);
    type Value = FieldView<'static>;
}

/// Gives a reader for the field at this place in the schema. Keep it rather than asking for each row.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tcb_table_reader(
    table: *const tcb_table,
    field: usize,
    reader: *mut tcb_reader,
) -> tcb_status {
    // SAFETY: `query` checks both pointers.
    unsafe {
        query(table, reader, 1, |(loaded, _)| {
            let Some(view) = &loaded.field_at(field) else { return TCB_ERROR_INVALID_ARGUMENT };
            State::fill(reader, State::borrowed(table), *view);
            ((*reader).cells, (*reader).stride) =
                view.cells().map_or((ptr::null(), 0), |(cells, stride)| (cells.as_ptr().cast(), stride));
            ((*reader).codes, (*reader).in_file) = (view.codes(), view.in_file());
            TCB_OK
        })
    }
}

/// Gives the number of elements in the row's array, or 1 for a scalar. Returns `TCB_ABSENT` if the row is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tcb_reader_length(
    reader: *const tcb_reader,
    row: usize,
    length: *mut usize,
) -> tcb_status {
    // SAFETY: `query` checks both pointers.
    unsafe { query(reader, length, 1, |view| give(view.is_present(row).then(|| view.len(row)), length)) }
}

/// Gives one value, of the field's `value_type`. Returns `TCB_ABSENT` if the row or the element is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tcb_reader_get(
    reader: *const tcb_reader,
    row: usize,
    element: usize,
    value: *mut c_void,
) -> tcb_status {
    // SAFETY: `query` checks both pointers, and the value has the size of its type. It needs no alignment.
    unsafe {
        let size = State::checked(reader).map_or(1, |view| view.field_type().value.size());
        query(reader, value.cast::<u8>(), size, |view| {
            view.with_value(row, element, move |bytes| {
                let Some(bytes) = bytes else { return TCB_ABSENT };
                ptr::copy_nonoverlapping(bytes.as_ptr(), value.cast(), bytes.len());
                TCB_OK
            })
        })
    }
}

/// Gives the string that a code stands for. Returns `TCB_ABSENT` unless `code` is below the reader's `codes`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tcb_reader_string(
    reader: *const tcb_reader,
    code: u32,
    string: *mut tcb_str,
) -> tcb_status {
    // SAFETY: `query` checks both pointers.
    unsafe { query(reader, string, 1, |view| give(view.string(code).map(tcb_str::from), string)) }
}

/// Copies up to `capacity` values without their flags, and gives their `count`: a scalar field's from `row`
/// on, or the elements of that row's array. The compact layout unpacks them on the SIMD kernels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tcb_reader_unpack(
    reader: *const tcb_reader,
    row: usize,
    out: *mut c_void,
    capacity: usize,
    count: *mut usize,
    error: *mut tcb_error,
) -> tcb_status {
    // SAFETY: `call` checks every pointer that the body uses.
    unsafe {
        let of = State::checked(reader).ok().map(|view| view.field_type().value);
        let values = Argument::values(3, out.cast(), capacity, of);
        call(&[Argument::state(1, reader), values, Argument::output(5, count, 1)], error, |report| {
            count.write(
                *State::get(reader).unpack_bytes(row, output(out.cast(), values.size())).or_report(report)?,
            );
            Ok(())
        })
    }
}

/// `out` is a checked output.
#[inline(always)]
unsafe fn give<T>(value: Option<T>, out: *mut T) -> tcb_status {
    let Some(value) = value else { return TCB_ABSENT };
    // SAFETY: by the caller's promise.
    unsafe { out.write(value) };
    TCB_OK
}
