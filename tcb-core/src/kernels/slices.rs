//! Parts of slices, taken without a way to panic.

use core::ops::Range;

use bytemuck::Pod;

/// At most the first `count` items.
#[inline(always)]
pub fn head<T>(items: &mut [T], count: usize) -> &mut [T] {
    let count = count.min(items.len());
    &mut items[..count]
}

/// Exactly `count` items from `start` on.
#[inline(always)]
pub fn part<T>(items: &[T], start: usize, count: usize) -> Option<&[T]> {
    items.get(start..start.wrapping_add(count))
}

#[inline(always)]
pub fn part_mut<T>(items: &mut [T], start: usize, count: usize) -> Option<&mut [T]> {
    items.get_mut(start..start.wrapping_add(count))
}

/// The `T` that starts at byte `at`, at any alignment.
#[inline(always)]
pub fn read<T: Pod>(bytes: &[u8], at: u32) -> Option<T> {
    bytemuck::try_pod_read_unaligned(part(bytes, at as usize, size_of::<T>())?).ok()
}

/// The first place that is not `before`, found without a branch that depends on the data.
#[inline(always)]
pub fn partition_point(places: Range<u32>, before: impl Fn(u32) -> bool) -> u32 {
    let (mut base, mut size) = (places.start, places.end.saturating_sub(places.start));
    while size > 1 {
        let half = size / 2;
        base = core::hint::select_unpredictable(before(base + half), base + half, base);
        size -= half;
    }
    base + u32::from(size == 1 && before(base))
}
