//! Looks rows up by key.

use core::ffi::c_void;
use core::ptr;

use tcb_core::{Index, KeyPart};

use crate::arguments::{Span, input};
use crate::schema::TCB_KEY_FIELDS;
use crate::state::{Kind, State};
use crate::status::{TCB_ERROR_INVALID_ARGUMENT, TCB_OK, tcb_status};
use crate::table::tcb_table;

/// Stands where a row's number would, if there is no such row.
pub const TCB_NO_ROW: u32 = 0xFFFF_FFFF;

/// Lookups by one key, in any layout. It points into the arena, and not into the `tcb_table`.
#[repr(C)]
pub struct tcb_index {
    opaque: [u64; 36],
    /// If the keys count up by one, the first row's key. A row's number is then its key minus this.
    pub first_key: i64,
    /// The number of rows if the keys count up by one, and otherwise 0.
    pub counted_rows: u64,
}

impl State for tcb_index {
    const KIND: Kind = Kind::Index;
    const ROOM: usize = core::mem::offset_of!(Self, first_key);
    type Value = Index<'static>;
}

/// One field's value in a key. A field of codes is looked up by its string.
#[repr(C)]
pub struct tcb_key_part {
    /// An integer, enum, bool, date or duration, if `bytes` is null.
    pub integer: i64,
    /// A string's UTF-8, or a uuid's sixteen bytes. For the empty string it must not be null.
    pub bytes: *const c_void,
    /// The number of `bytes`.
    pub size: usize,
}

/// The numbers of the rows that share a key, in ascending order.
#[repr(C)]
pub struct tcb_matches {
    /// The numbers, or null if they simply count up from `first`.
    pub rows: *const u32,
    /// The first number, or `TCB_NO_ROW`.
    pub first: u32,
    /// How many there are.
    pub count: u32,
}

/// Gives the index of the key at this place in the schema. Keep it rather than asking for each lookup.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tcb_table_index(
    table: *const tcb_table,
    key: usize,
    index: *mut tcb_index,
) -> tcb_status {
    // SAFETY: `query` checks both pointers.
    unsafe {
        State::query(table, index, |(table, _)| {
            let Some(found) = &table.index(key) else { return TCB_ERROR_INVALID_ARGUMENT };
            State::copy(index, Span::bytes(table.bytes()), found);
            ((*index).first_key, (*index).counted_rows) =
                found.counts_up_from().map_or((0, 0), |first| (first, table.rows() as u64));
            TCB_OK
        })
    }
}

/// The first row with this value in a key of one integer, enum, bool, date or duration.
/// `TCB_NO_ROW` if there is none, or if `index` is unusable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tcb_find_integer(index: *const tcb_index, key: i64) -> u32 {
    // SAFETY: the caller vouches for the memory of the argument.
    row(unsafe { State::checked(index) }.ok().and_then(|index| index.find(key)))
}

/// The same for a key of one string or uuid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tcb_find_bytes(index: *const tcb_index, key: *const c_void, size: usize) -> u32 {
    if key.is_null() && size != 0 || size > isize::MAX as usize {
        return TCB_NO_ROW;
    }
    // SAFETY: the caller vouches for the memory of the arguments, and the key was just checked.
    row(unsafe {
        State::checked(index).ok().and_then(|index| index.find(KeyPart::Bytes(input(key.cast(), size))))
    })
}

/// Finds all rows with a key of any fields. Parts of another number or sort than the key's match none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tcb_find_all(
    index: *const tcb_index,
    parts: *const tcb_key_part,
    count: usize,
    matches: *mut tcb_matches,
) -> tcb_status {
    let mut key = [KeyPart::Int(0); TCB_KEY_FIELDS];
    // Too many parts match what none do.
    let key = key.get_mut(..count).unwrap_or_default();
    let count = key.len();
    if let (1.., Err(status)) = (count, Span::usable(parts)) {
        return status;
    }
    // SAFETY: the parts were just checked, and `query` checks the other pointers.
    unsafe {
        for (part, &tcb_key_part { integer, bytes, size }) in key.iter_mut().zip(input(parts, count)) {
            if size > isize::MAX as usize {
                return TCB_ERROR_INVALID_ARGUMENT;
            }
            *part = if bytes.is_null() {
                KeyPart::Int(integer)
            } else {
                KeyPart::Bytes(input(bytes.cast(), size))
            };
        }
        State::query(index, matches, |index| {
            let mut found = index.find_all(&*key);
            let (rows, count) = (found.listed().map_or(ptr::null(), <[u32]>::as_ptr), found.len() as u32);
            matches.write(tcb_matches { rows, count, first: row(found.next()) });
            TCB_OK
        })
    }
}

#[inline(always)]
fn row(found: Option<usize>) -> u32 {
    found.map_or(TCB_NO_ROW, |row| row as u32)
}
