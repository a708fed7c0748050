//! Keeps Rust values in opaque storage that C owns.

use crate::arguments::Span;

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    File = 1,
    Column,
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

/// A C struct that is only storage for a `Value`.
pub(crate) trait State: Sized {
    const KIND: Kind;
    type Value;

    /// The storage as what it holds. It may not be filled yet.
    fn filled(storage: *const Self) -> *mut Filled<Self::Value> {
        const {
            assert!(size_of::<Filled<Self::Value>>() <= size_of::<Self>());
            assert!(align_of::<Filled<Self::Value>>() <= align_of::<Self>());
        }
        storage.cast_mut().cast()
    }

    /// `storage` is a checked output.
    #[inline(always)]
    unsafe fn fill(storage: *mut Self, borrowed: [Span; 2], value: Self::Value) {
        let preamble = Preamble { mark: MARK + Self::KIND as usize, borrowed };
        // SAFETY: the storage is large enough and aligned, as `filled` asserts.
        unsafe { Self::filled(storage).write(Filled { preamble, value }) }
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
