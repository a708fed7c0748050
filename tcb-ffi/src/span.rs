//! Stretches of the caller's memory, to compare with each other.

use crate::status::{TCB_ERROR_MISALIGNED_ARGUMENT, TCB_ERROR_NULL_ARGUMENT, tcb_status};

/// Addresses from `start` on.
#[derive(Clone, Copy, Default)]
pub(crate) struct Span {
    pub(crate) start: usize,
    pub(crate) size: usize,
}

impl Span {
    pub(crate) fn of<T>(start: *const T, count: usize) -> Self {
        Self { start: start.expose_provenance(), size: count.saturating_mul(size_of::<T>()) }
    }

    pub(crate) fn bytes(bytes: &[u8]) -> Self {
        Self::of(bytes.as_ptr(), bytes.len())
    }

    /// The span of one `T`, if it can be there.
    #[inline(always)]
    pub(crate) fn usable<T>(start: *const T) -> Result<Self, tcb_status> {
        match start {
            _ if start.is_null() => Err(TCB_ERROR_NULL_ARGUMENT),
            _ if !start.is_aligned() => Err(TCB_ERROR_MISALIGNED_ARGUMENT),
            _ => Ok(Self::of(start, 1)),
        }
    }

    #[cfg_attr(not(target_os = "none"), inline)]
    #[cfg_attr(target_os = "none", inline(never))]
    pub(crate) fn overlaps(self, other: Self) -> bool {
        let reaches = |a: Self, b: Self| b.start.wrapping_sub(a.start) < a.size && b.size != 0;
        reaches(self, other) || reaches(other, self)
    }
}
