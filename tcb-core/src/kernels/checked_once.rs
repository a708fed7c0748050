//! Reads whose bounds are checked once for a whole batch.
#![allow(unsafe_code)]

use super::portable;

/// Fills `out` from each index's entry. Writes nothing if an index is outside `entries`.
#[inline(always)]
pub fn gather<E: Copy, O>(entries: &[E], indexes: &[u32], out: &mut [O], convert: impl Fn(E) -> O) {
    if (portable::max(indexes) as usize) < entries.len() {
        for (value, &index) in out.iter_mut().zip(indexes) {
            // SAFETY: no index is above the maximum.
            *value = convert(unsafe { *entries.get_unchecked(index as usize) });
        }
    }
}

/// The same, over the indexes themselves.
#[inline(always)]
pub fn gather_in_place<E: Copy>(entries: &[E], indexes: &mut [u32], convert: impl Fn(E) -> u32) {
    if (portable::max(indexes) as usize) < entries.len() {
        for index in indexes {
            // SAFETY: no index is above the maximum, and each is read before it is replaced.
            *index = convert(unsafe { *entries.get_unchecked(*index as usize) });
        }
    }
}

/// Fills `out` from windows of `SPAN` bytes that start `step` apart, as far as both last. Returns how many.
#[inline(always)]
pub fn map_windows<O, const SPAN: usize>(
    source: &[u8],
    step: usize,
    out: &mut [O],
    convert: impl Fn(&[u8; SPAN]) -> O,
) -> usize {
    let Some(spare) = source.len().checked_sub(SPAN) else { return 0 };
    let count = match out.len().checked_mul(step) {
        Some(needed) if needed <= spare => out.len(),
        _ => out.len().min(spare.checked_div(step).unwrap_or(0) + 1),
    };
    for (index, value) in out.iter_mut().take(count).enumerate() {
        // SAFETY: `index * step` is at most `spare`, so the window lies within `source`.
        *value = convert(unsafe { &*source.as_ptr().add(index * step).cast() });
    }
    count
}
