//! Evenly spaced slots in an image, such as one member of every row.

use bytemuck::{CheckedBitPattern, NoUninit, must_cast};

use super::site::put_bytes;
use crate::kernels::{Kernels, SMALL, part, store_strided};

/// Groups of slots `stride` apart, and `step` apart within a group. Only inline arrays have more than one group.
///
/// ```text
/// first
/// | slot 0 | slot 1 | other members | slot 2 | slot 3 | other members |
/// |- step -|
/// |------------ stride -------------|
/// ```
#[derive(Clone, Copy, Debug, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub struct Plane {
    pub first: u32,
    pub stride: u32,
    pub group: u32,
    pub step: u32,
}

/// Each store fails if a slot lies outside the image.
impl Plane {
    pub fn evenly(first: u32, step: u32) -> Self {
        Self { first, stride: 0, group: u32::MAX, step }
    }

    pub fn shifted(self, bytes: u32) -> Self {
        Self { first: self.first + bytes, ..self }
    }

    /// Whether values of this size follow each other without a gap.
    pub fn is_packed_with(&self, size: usize) -> bool {
        self.step as usize == size && self.stride == 0
    }

    /// Stores what `make` gives for each item, from `slot` on.
    #[inline(always)]
    #[must_use]
    pub fn store<T: Copy, const SIZE: usize>(
        self,
        image: &mut [u8],
        slot: u32,
        mut items: &[T],
        mut make: impl FnMut(T) -> [u8; SIZE],
    ) -> Option<()> {
        if SMALL {
            return (slot..).zip(items).try_for_each(|(slot, &item)| self.put(image, slot, &make(item)));
        }
        let (group, step) = (self.group.max(1), self.step as usize);
        let (groups, within) = if self.stride == 0 { (0, slot) } else { (slot / group, slot % group) };
        let (mut start, mut within) =
            (self.first as usize + (groups * self.stride) as usize, within as usize);
        while !items.is_empty() {
            let (now, later) = items.split_at(items.len().min(group as usize - within));
            store_strided(image, start + within * step, step, now, &mut make)?;
            (items, start, within) = (later, start + self.stride as usize, 0);
        }
        Some(())
    }

    /// One slot at a time serves every size in less code.
    #[inline(never)]
    #[must_use]
    pub fn put(&self, image: &mut [u8], slot: u32, value: &[u8]) -> Option<()> {
        let group = self.group.max(1);
        put_bytes(image, self.first + slot / group * self.stride + slot % group * self.step, value)
    }

    /// Stores a view of each code's string. `spans` count from the address `text`.
    #[must_use]
    pub fn store_views(
        self,
        kernels: Kernels,
        image: &mut [u8],
        slot: u32,
        codes: &[u32],
        spans: &[[u32; 2]],
        text: usize,
    ) -> Option<()> {
        // With the zero hidden, widening a span and adding the address is one vector operation.
        let base = core::hint::black_box([text, 0]);
        let mut are_known = true;
        let stored = kernels.vectorized(
            #[inline(always)]
            || {
                self.store(
                    image,
                    slot,
                    codes,
                    #[inline(always)]
                    |code| {
                        let Some(span) = spans.get(code as usize) else {
                            core::hint::cold_path();
                            are_known = false;
                            return view(text, 0);
                        };
                        must_cast([
                            base[0].wrapping_add(span[0] as usize),
                            base[1].wrapping_add(span[1] as usize),
                        ])
                    },
                )
            },
        );
        stored.filter(|()| are_known)
    }

    /// Stores each word as an integer of `size` bytes: one, two or four.
    #[must_use]
    pub fn store_low_bytes(self, image: &mut [u8], slot: u32, size: usize, words: &[u32]) -> Option<()> {
        match size {
            _ if SMALL => (slot..).zip(words).try_for_each(|(slot, word)| {
                let start = if cfg!(target_endian = "big") { 4 - size } else { 0 };
                self.put(image, slot, part(&word.to_ne_bytes(), start, size)?)
            }),
            1 => self.store(image, slot, words, |word| [word as u8]),
            2 => self.store(image, slot, words, |word| (word as u16).to_ne_bytes()),
            _ => self.store(image, slot, words, u32::to_ne_bytes),
        }
    }

    /// Stores values of `size` bytes each.
    #[inline(never)]
    #[must_use]
    pub fn scatter(self, image: &mut [u8], slot: u32, size: usize, values: &[u8]) -> Option<()> {
        match size {
            _ if SMALL => (slot..)
                .zip(values.chunks(size.max(1)))
                .try_for_each(|(slot, value)| self.put(image, slot, value)),
            1 => self.store(image, slot, values, |byte| [byte]),
            2 => self.store::<_, 2>(image, slot, values.as_chunks().0, |value| value),
            4 => self.store::<_, 4>(image, slot, values.as_chunks().0, |value| value),
            8 => self.store::<_, 8>(image, slot, values.as_chunks().0, |value| value),
            _ => self.store::<_, 16>(image, slot, values.as_chunks().0, |value| value),
        }
    }
}

/// The bytes of a string's or an array's view.
#[inline(always)]
pub fn view(address: usize, length: u32) -> [u8; 2 * size_of::<usize>()] {
    must_cast([address, length as usize])
}
