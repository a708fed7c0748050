//! Keeps Rust values in opaque storage that C owns.

use core::mem::MaybeUninit;

use crate::span::Span;
use crate::status::{TCB_ERROR_INVALID_ARGUMENT, tcb_status};

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    File = 1,
    Column,
    Measurement,
    Loader,
    Table,
    Reader,
    Index,
    Check,
    #[cfg(feature = "envelope")]
    Keys,
    #[cfg(feature = "envelope")]
    Opening,
}

/// Tells filled storage from zeroed storage and from that of another kind.
const MARK: usize = 0x7CB5_7A00;

/// The start of every state.
#[repr(C)]
pub(crate) struct Preamble {
    mark: usize,
    /// Memory that the state reads, so that no call may be given it as an output.
    pub(crate) borrowed: [Span; 2],
}

impl Preamble {
    pub(crate) fn borrowed_by(&self, kind: u8) -> Option<[Span; 2]> {
        (self.mark == MARK + usize::from(kind)).then_some(self.borrowed)
    }
}

#[repr(C)]
pub(crate) struct Filled<T> {
    pub(crate) preamble: Preamble,
    pub(crate) value: T,
}

/// Makes a value right in `place`, which is part of a claimed state.
#[inline(always)]
pub(crate) unsafe fn build<T>(place: *mut T, make: impl FnOnce() -> T) {
    // As an argument, the reference tells the optimizer that `make` cannot see the place.
    #[inline(never)]
    fn write<T>(place: &mut MaybeUninit<T>, make: impl FnOnce() -> T) {
        place.write(make());
    }
    // SAFETY: by the caller's promise.
    write(unsafe { &mut *place.cast() }, make);
}

/// A C struct that begins with storage for a `Value`.
pub(crate) trait State: Sized {
    const KIND: Kind;
    /// The bytes of that storage.
    const ROOM: usize = size_of::<Self>();
    type Value;

    /// The storage as what it holds. It may not be filled yet.
    fn filled(storage: *const Self) -> *mut Filled<Self::Value> {
        const {
            assert!(size_of::<Filled<Self::Value>>() <= Self::ROOM);
            assert!(align_of::<Filled<Self::Value>>() <= align_of::<Self>());
        }
        storage.cast_mut().cast()
    }

    /// `storage` is a checked output.
    #[inline(always)]
    unsafe fn fill(storage: *mut Self, borrowed: [Span; 2], value: Self::Value) {
        // SAFETY: by the caller's promise.
        unsafe { Self::claim(storage, borrowed).write(value) }
    }

    /// What a checked state borrows.
    #[inline(always)]
    unsafe fn borrowed(storage: *const Self) -> [Span; 2] {
        // SAFETY: its mark shows that `claim` wrote the preamble.
        unsafe { (*Self::filled(storage)).preamble.borrowed }
    }

    /// Marks a checked output as filled, and returns the place of its value. A large value is written
    /// there part by part, with `build`, so that no copy of it lies on the stack.
    #[inline(always)]
    unsafe fn claim(storage: *mut Self, borrowed: [Span; 2]) -> *mut Self::Value {
        let filled = Self::filled(storage);
        // SAFETY: the storage is large enough and aligned, as `filled` asserts.
        unsafe {
            (&raw mut (*filled).preamble).write(Preamble { mark: MARK + Self::KIND as usize, borrowed });
            &raw mut (*filled).value
        }
    }

    /// Checks a state on its own.
    #[inline(always)]
    unsafe fn checked<'a>(storage: *const Self) -> Result<&'a Self::Value, tcb_status> {
        Span::usable(storage)?;
        // SAFETY: it is aligned and not null, and the value is read only if the mark is there.
        unsafe {
            (*Self::filled(storage))
                .preamble
                .borrowed_by(Self::KIND as u8)
                .ok_or(TCB_ERROR_INVALID_ARGUMENT)?;
            Ok(Self::get(storage))
        }
    }

    /// `storage` is a checked state.
    unsafe fn get<'a>(storage: *const Self) -> &'a Self::Value {
        // SAFETY: its mark shows that `fill` wrote it.
        unsafe { &(*Self::filled(storage)).value }
    }

    /// `storage` is a checked state that the call may write.
    unsafe fn get_mut<'a>(storage: *mut Self) -> &'a mut Self::Value {
        // SAFETY: as for `get`, and no other argument overlaps it.
        unsafe { &mut (*Self::filled(storage)).value }
    }
}
