//! Lookups of the rows near a value, by an [ordered](field@crate::Key::ordered) key.

use core::ops::Range;

use super::field::FieldView;
use super::index::Index;
use super::key_part::{KeyPart, Lookup};
use super::matches::Matches;
use crate::kernels::partition_point;

/// These find nothing by a key that is not ordered, for NaN, or for parts of another number or sort than the key's.
impl<'a> Index<'a> {
    /// The row with the greatest key that is at most this one, and of several such rows the last.
    /// In a key of several fields, all but the last must be equal.
    pub fn at_most<'k>(&self, key: impl Lookup<'k>) -> Option<usize> {
        let key = key.parts();
        let (_, equal) = key.as_ref().split_last().filter(|_| self.orders(key.as_ref()))?;
        Some(self.row_at(self.places_between(equal, key.as_ref()).next_back()?) as usize)
    }

    /// The row with the least key that is at least this one, and of several such rows the first.
    /// In a key of several fields, all but the last must be equal.
    pub fn at_least<'k>(&self, key: impl Lookup<'k>) -> Option<usize> {
        let key = key.parts();
        let (_, equal) = key.as_ref().split_last().filter(|_| self.orders(key.as_ref()))?;
        Some(self.row_at(self.places_between(key.as_ref(), equal).next()?) as usize)
    }

    /// All rows with keys from `low` to `high`, both included, in the order of their keys.
    pub fn between<'k>(&self, low: impl Lookup<'k>, high: impl Lookup<'k>) -> Matches<'a> {
        let (low, high) = (low.parts(), high.parts());
        let is_usable = self.orders(low.as_ref()) && self.orders(high.as_ref());
        self.rows_at(if is_usable { self.places_between(low.as_ref(), high.as_ref()) } else { 0..0 })
    }

    fn orders(&self, parts: &[KeyPart]) -> bool {
        let fits = |(field, part): (&FieldView, &KeyPart)| {
            let of = field.field_type().value;
            (of.is_integer(), of.is_float())
                == (matches!(part, KeyPart::Int(_)), matches!(part, KeyPart::Float(_)))
                && !part.is_nan()
        };
        self.key.ordered && parts.len() == self.fields().len() && self.fields().iter().zip(parts).all(fits)
    }

    /// A bound with fewer parts than the key has takes in every key that starts with them.
    fn places_between(&self, low: &[KeyPart], high: &[KeyPart]) -> Range<u32> {
        let first = self.lower_bound(low);
        let end = partition_point(first..self.key.span, |group| {
            self.fields.compare(self.witness(group), high).is_le()
        });
        self.start_of(first)..self.start_of(end)
    }
}
