//! A sort that needs no memory, takes n log n for any input, and can stop and go on.

/// A heapsort in progress.
#[derive(Clone, Copy, Debug)]
pub struct HeapSort {
    /// The items before this one have yet to be sifted into the heap.
    unsifted: u32,
    /// The items in the heap. Those behind it are in their final places.
    size: u32,
}

impl HeapSort {
    pub fn new(count: u32) -> Self {
        Self { unsifted: count / 2, size: count }
    }

    pub fn is_done(&self) -> bool {
        self.size < 2
    }

    /// Moves one item, with at most two comparisons for each level of the heap.
    pub fn step<T: Copy>(&mut self, items: &mut [T], mut is_less: impl FnMut(T, T) -> bool) {
        let Some(heap @ [_, _, ..]) = items.get_mut(..self.size as usize) else {
            self.size = 0;
            return;
        };
        if self.unsifted == 0 {
            if let [largest, .., last] = heap {
                core::mem::swap(largest, last);
            }
            // The item that came to the top is the only one out of place.
            *self = Self { unsifted: 1, size: self.size - 1 };
            return;
        }
        self.unsifted -= 1;
        let mut parent = self.unsifted as usize;
        while let Some((above, children)) = heap.split_at_mut_checked(2 * parent + 1)
            && let Some(item) = above.get_mut(parent)
        {
            let larger = usize::from(matches!(*children, [left, right, ..] if is_less(left, right)));
            match children.get_mut(larger) {
                Some(child) if is_less(*item, *child) => core::mem::swap(item, child),
                _ => break,
            }
            parent = 2 * parent + 1 + larger;
        }
    }
}
