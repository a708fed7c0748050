//! The rows that a lookup found.

use core::ops::Range;

/// The numbers of some rows: ascending where they share a key, and otherwise in the order of their keys.
#[derive(Clone, Debug, Default)]
pub struct Matches<'a> {
    pub(super) places: Range<usize>,
    /// Without a list, a place is its own row.
    pub(super) listed: Option<&'a [u32]>,
}

impl<'a> Matches<'a> {
    /// The remaining rows as a list, if the index holds one. Otherwise they follow each other.
    pub fn listed(&self) -> Option<&'a [u32]> {
        self.listed?.get(self.places.clone())
    }

    #[inline]
    fn row(&self, place: usize) -> Option<usize> {
        self.listed.map_or(Some(place), |listed| listed.get(place).map(|&row| row as usize))
    }
}

impl Iterator for Matches<'_> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        self.places.next().and_then(|place| self.row(place))
    }

    fn nth(&mut self, skipped: usize) -> Option<usize> {
        self.places.nth(skipped).and_then(|place| self.row(place))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.places.size_hint()
    }
}

impl DoubleEndedIterator for Matches<'_> {
    fn next_back(&mut self) -> Option<usize> {
        self.places.next_back().and_then(|place| self.row(place))
    }
}

impl ExactSizeIterator for Matches<'_> {}
