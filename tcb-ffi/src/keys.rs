//! Looks rows up by key.

use core::ffi::c_void;
use core::{ptr, slice};

use tcb_core::{FieldView, Index, KeyPart, Matches};

use crate::arguments::{input, query};
use crate::schema::TCB_KEY_FIELDS;
use crate::span::Span;
use crate::state::{Kind, State};
use crate::status::{TCB_ERROR_INVALID_ARGUMENT, TCB_ERROR_OVERLAPPING_ARGUMENT, TCB_OK, tcb_status};
use crate::table::{tcb_reader, tcb_table};

/// Stands where a row's number would, if there is no such row.
pub const TCB_NO_ROW: u32 = 0xFFFF_FFFF;

/// Lookups by one key, in any layout. It points into the arena, and not into the `tcb_table`.
#[repr(C)]
pub struct tcb_index {
    opaque: [u64; 56],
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
    /// A string's UTF-8, a uuid's sixteen bytes, or a `double` for a float. For the empty string it must not be null.
    pub bytes: *const c_void,
    /// The number of `bytes`.
    pub size: usize,
}

/// The numbers of some rows: ascending where they share a key, and otherwise in the order of their keys.
#[repr(C)]
pub struct tcb_matches {
    /// The numbers, or null if they simply count up from `first`.
    pub rows: *const u32,
    /// The first number, or `TCB_NO_ROW`.
    pub first: u32,
    /// How many there are.
    pub count: u32,
}

impl From<Matches<'_>> for tcb_matches {
    #[inline]
    fn from(mut found: Matches) -> Self {
        let (rows, count) = (found.listed().map_or(ptr::null(), <[u32]>::as_ptr), found.len() as u32);
        Self { rows, count, first: row(found.next()) }
    }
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
        query(table, index, 1, |(loaded, _)| {
            let Some(found) = &loaded.index(key) else { return TCB_ERROR_INVALID_ARGUMENT };
            State::fill(index, State::borrowed(table), *found);
            ((*index).first_key, (*index).counted_rows) =
                found.counts_up_from().map_or((0, 0), |first| (first, loaded.rows() as u64));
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
    // SAFETY: `query` and `read_key` check every pointer.
    unsafe {
        query(index, matches, 1, |index| {
            let mut room = NO_PARTS;
            let key = read_key(index.fields(), parts, count, Span::of(matches, 1), &mut room);
            key.map(|key| matches.write(index.find_all(key).into())).err().unwrap_or(TCB_OK)
        })
    }
}

/// By an ordered key, the row with the greatest key that is at most this one, and of several such rows the last.
/// In a key of several fields, all but the last must be equal. `TCB_NO_ROW` if there is none, or an argument is unusable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tcb_find_at_most(
    index: *const tcb_index,
    parts: *const tcb_key_part,
    count: usize,
) -> u32 {
    // SAFETY: the caller's promises are passed on.
    unsafe { find_near(index, parts, count, |index, key| index.at_most(key)) }
}

/// The same for the least key that is at least this one, and of several such rows the first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tcb_find_at_least(
    index: *const tcb_index,
    parts: *const tcb_key_part,
    count: usize,
) -> u32 {
    // SAFETY: the caller's promises are passed on.
    unsafe { find_near(index, parts, count, |index, key| index.at_least(key)) }
}

/// By an ordered key, finds all rows with keys from `low` to `high`, both included. Each has `count` parts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tcb_find_between(
    index: *const tcb_index,
    low: *const tcb_key_part,
    high: *const tcb_key_part,
    count: usize,
    matches: *mut tcb_matches,
) -> tcb_status {
    // SAFETY: `query` and `read_key` check every pointer.
    unsafe {
        query(index, matches, 1, |index| {
            let (mut low_room, mut high_room, out) = (NO_PARTS, NO_PARTS, Span::of(matches, 1));
            match (
                read_key(index.fields(), low, count, out, &mut low_room),
                read_key(index.fields(), high, count, out, &mut high_room),
            ) {
                (Ok(low), Ok(high)) => matches.write(index.between(low, high).into()),
                (Err(status), _) | (_, Err(status)) => return status,
            }
            TCB_OK
        })
    }
}

/// The first element of a row's array that equals `key`, found by going through it. For a map, ask its key, and
/// read the other members at the same element. `TCB_NO_ROW` if there is none, or an argument is unusable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tcb_find_element(
    reader: *const tcb_reader,
    row: usize,
    key: *const tcb_key_part,
) -> u32 {
    let mut room = NO_PARTS;
    // SAFETY: `checked` and `read_key` check every pointer.
    self::row(unsafe {
        State::checked(reader).ok().and_then(|field| {
            let key = read_key(slice::from_ref(field), key, 1, Span::default(), &mut room).ok()?;
            field.position(row, *key.first()?)
        })
    })
}

#[inline(always)]
unsafe fn find_near(
    index: *const tcb_index,
    parts: *const tcb_key_part,
    count: usize,
    find: impl FnOnce(&Index, &[KeyPart]) -> Option<usize>,
) -> u32 {
    let mut room = NO_PARTS;
    // SAFETY: `checked` and `read_key` check every pointer.
    row(unsafe {
        State::checked(index).ok().and_then(|index| {
            find(index, read_key(index.fields(), parts, count, Span::default(), &mut room).ok()?)
        })
    })
}

const NO_PARTS: [KeyPart<'static>; TCB_KEY_FIELDS] = [KeyPart::Int(0); TCB_KEY_FIELDS];

/// Checks a caller's parts, which must lie apart from `out`, and converts them into `room`.
#[inline]
unsafe fn read_key<'r>(
    fields: &[FieldView],
    parts: *const tcb_key_part,
    count: usize,
    out: Span,
    room: &'r mut [KeyPart<'static>; TCB_KEY_FIELDS],
) -> Result<&'r [KeyPart<'static>], tcb_status> {
    // Too many parts match what none do.
    let Some(key @ [_, ..]) = room.get_mut(..count) else { return Ok(&[]) };
    Span::usable(parts)?;
    let is_apart = |span: Span| if span.overlaps(out) { Err(TCB_ERROR_OVERLAPPING_ARGUMENT) } else { Ok(()) };
    is_apart(Span::of(parts, count))?;
    // SAFETY: the pointer was just checked, and the caller vouches for its memory.
    let given = unsafe { input(parts, count) };
    for (place, (part, &tcb_key_part { integer, bytes, size })) in key.iter_mut().zip(given).enumerate() {
        if size > isize::MAX as usize {
            return Err(TCB_ERROR_INVALID_ARGUMENT);
        }
        *part = KeyPart::Int(integer);
        if !bytes.is_null() {
            // SAFETY: it is not null, and the caller vouches for its size.
            let bytes: &[u8] = unsafe { input(bytes.cast(), size) };
            is_apart(Span::bytes(bytes))?;
            let is_float = fields.get(place).is_some_and(|field| field.field_type().value.is_float());
            *part = match bytes.try_into() {
                Ok(double) if is_float => f64::from_ne_bytes(double).into(),
                _ => KeyPart::Bytes(bytes),
            };
        }
    }
    Ok(key)
}

#[inline(always)]
fn row(found: Option<usize>) -> u32 {
    found.map_or(TCB_NO_ROW, |row| row as u32)
}
