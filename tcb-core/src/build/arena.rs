//! The caller's memory.

/// Memory that tables are loaded into, one after another. Nothing in it is ever freed or dropped.
///
/// To reload while a table is in use, load into a second arena and then swap the two.
///
/// ```
/// use tcb_core::Arena;
///
/// let mut memory = Arena::aligned::<4096>();
/// let mut arena = Arena::new(&mut memory);
/// {
///     let level = arena.mark(); // load one level's tables into this
///     assert_eq!(level.free(), 4096);
/// } // they end here, and the arena is rewound
/// assert_eq!(arena.used(), 0);
/// ```
#[derive(Debug, Default)]
pub struct Arena<'a> {
    free: &'a mut [u8],
    used: usize,
}

/// Bytes at [`Arena::ALIGN`], from [`Arena::aligned`]. They deref to `[u8]`.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(16))]
pub struct Aligned<const SIZE: usize>([u8; SIZE]);

impl<const SIZE: usize> core::ops::Deref for Aligned<SIZE> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl<const SIZE: usize> core::ops::DerefMut for Aligned<SIZE> {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }
}

impl<'a> Arena<'a> {
    /// Tables start at multiples of this, and all measured sizes are multiples of it.
    pub const ALIGN: usize = 16;

    /// Zeroed memory of which an arena loses nothing to alignment.
    pub const fn aligned<const SIZE: usize>() -> Aligned<SIZE> {
        Aligned([0; SIZE])
    }

    /// An arena in the part of `memory` that starts and ends at multiples of [`ALIGN`](Self::ALIGN).
    pub fn new(memory: &'a mut [u8]) -> Self {
        let skipped = (memory.as_ptr().addr().wrapping_neg() % Self::ALIGN).min(memory.len());
        let free = &mut memory[skipped..];
        Self { free: free.as_chunks_mut::<{ Arena::ALIGN }>().0.as_flattened_mut(), used: 0 }
    }

    /// The bytes that tables hold.
    pub fn used(&self) -> usize {
        self.used
    }

    /// The bytes left.
    pub fn free(&self) -> usize {
        self.free.len()
    }

    /// The memory left, to use as scratch until the next load.
    pub fn free_bytes(&mut self) -> &mut [u8] {
        self.free
    }

    /// Marks this point: what is loaded into the returned arena lives until this one is used again, which rewinds it.
    pub fn mark(&mut self) -> Arena<'_> {
        Arena { free: self.free, used: self.used }
    }

    /// Keeps the first `size` bytes for good; `size` is aligned.
    pub(crate) fn keep(&mut self, size: usize) -> &'a [u8] {
        let size = size.min(self.free.len());
        let (kept, free) = core::mem::take(&mut self.free).split_at_mut(size);
        (self.free, self.used) = (free, self.used + size);
        kept
    }
}
