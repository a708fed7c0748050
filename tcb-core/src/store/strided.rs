//! Stores into one member of many structs, with one check of the bounds for all of them.

/// Writes what `make` gives for each item, `step` bytes apart from `at` on. Writes nothing unless all fit.
#[inline(always)]
pub fn store_strided<T: Copy, const SIZE: usize>(
    memory: &mut [u8],
    at: usize,
    step: usize,
    items: &[T],
    mut make: impl FnMut(T) -> [u8; SIZE],
) {
    let reach = items.len().checked_sub(1).and_then(|last| last.checked_mul(step)?.checked_add(SIZE));
    let Some(cells) = reach.and_then(|reach| memory.get_mut(at..)?.get_mut(..reach)) else { return };
    let mut cell = cells.as_mut_ptr();
    for &item in items {
        // SAFETY: `cells` reaches to the end of the last item's cell, and an array of bytes needs no alignment.
        unsafe { cell.cast::<[u8; SIZE]>().write(make(item)) };
        cell = cell.wrapping_add(step);
    }
}
