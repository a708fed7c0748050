//! Loads and stores of one member of many structs, with one check of the bounds for all of them.
#![allow(unsafe_code)]

use bytemuck::Pod;

/// The bytes from the start of the first cell to the end of the last.
#[inline(always)]
fn reach(count: usize, step: usize, size: usize) -> Option<usize> {
    match count.checked_sub(1) {
        Some(last) => last.checked_mul(step)?.checked_add(size),
        None => Some(0),
    }
}

/// Writes what `make` gives for each item, `step` bytes apart from `at` on. Fails unless all fit.
#[inline(always)]
#[must_use]
pub fn store_strided<T: Copy, const SIZE: usize>(
    memory: &mut [u8],
    at: usize,
    step: usize,
    items: &[T],
    mut make: impl FnMut(T) -> [u8; SIZE],
) -> Option<()> {
    let mut cell = memory.get_mut(at..)?.get_mut(..reach(items.len(), step, SIZE)?)?.as_mut_ptr();
    for &item in items {
        // SAFETY: the memory reaches to the end of the last item's cell, and an array of bytes needs no alignment.
        unsafe { cell.cast::<[u8; SIZE]>().write(make(item)) };
        cell = cell.wrapping_add(step);
    }
    Some(())
}

/// Fills `out` from cells that lie `step` bytes apart from `at` on. Fails unless all are there.
#[inline(always)]
#[must_use]
pub fn load_strided<T: Pod, O>(
    memory: &[u8],
    at: usize,
    step: usize,
    out: &mut [O],
    convert: impl Fn(T) -> O,
) -> Option<()> {
    let mut cell = memory.get(at..)?.get(..reach(out.len(), step, size_of::<T>())?)?.as_ptr();
    for value in out {
        // SAFETY: the memory reaches to the end of the last cell, and any bytes are a `T`.
        *value = convert(unsafe { cell.cast::<T>().read_unaligned() });
        cell = cell.wrapping_add(step);
    }
    Some(())
}
