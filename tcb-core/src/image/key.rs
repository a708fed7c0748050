//! The index of a key. A lookup goes from a value to its *group*, to the group's *places*, to their rows.
//!
//! ```text
//!            finder                  starts                   rows
//! value  ----------->  group  ---> | 0 | 2 | 3 | ... ---> | 4 | 9 | 1 | ...
//!                                  places 0..2, 2..3      group 0 has rows 4 and 9
//! ```
//!
//! Either list is left out where it would only count up. Without `starts` a group is its own one place, and without
//! `rows` a place is its own row. So ids that count up take no memory at all.
//!
//! Finders that compare keys hold a *witness* of each: the number of a value that has it. For a scalar field that
//! is a row, and for an array it counts the elements of all rows.

use bytemuck::{CheckedBitPattern, NoUninit};

use super::buckets::Buckets;
use super::pages;
use crate::terms::Key;

/// How a value finds its group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(u8)]
pub enum Finder {
    /// The group is the value minus `first`. It has no memory.
    Counting,
    /// The group is the number of smaller values, from a [`bitmap`](super::bitmap) that starts at `first`.
    Bitmap,
    /// The same, with [`pages`](super::pages) in front of the bitmap.
    Paged,
    /// [`buckets`](super::buckets) of witnesses. The group is the slot, or without `starts` the witness itself.
    Hashed,
    /// `u32` witnesses in the order of their keys. The group is the place in that list.
    Sorted,
}

/// How a key of several fields searches a group, if it borrows the index of a key on its first field.
/// The *tail* is its other one or two fields, as [`Tail::append`] joins them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(u8)]
pub enum Tail {
    /// The finder covers all fields.
    None,
    /// Tails ascend within each group.
    Ascending,
    /// They do not, but no group is longer than [`Tail::LONGEST_SCAN`].
    Scanned,
}

impl Tail {
    pub const LONGEST_SCAN: u32 = 32;

    /// Adds a field to a tail, which starts at 0. Tails compare as their fields do.
    #[inline(always)]
    pub fn append(tail: u64, value: i32) -> u64 {
        tail << 32 | u64::from(value.wrapping_sub(i32::MIN) as u32)
    }
}

#[derive(Clone, Copy, Debug, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub struct KeyRecord {
    /// The least value, for finders of integers.
    pub first: i64,
    /// What the finder covers: integers from `first` on, pages, buckets, or witnesses.
    pub span: u32,
    pub finder_at: u32,
    /// A `u32` for each group, and one for the end; or 0.
    pub starts: u32,
    /// [`numbers`](super::numbers) of `row_width` bytes; or 0. With `starts` or a sorted finder they are `u32`.
    pub rows: u32,
    pub places: u32,
    pub fields: [u16; Key::MAX_FIELDS],
    pub field_count: u8,
    pub finder: Finder,
    pub tail: Tail,
    /// The bytes of a witness in a bucket.
    pub witness_width: u8,
    pub row_width: u8,
    /// A page holds two to this power of integers.
    pub page_shift: u8,
    pub unique: bool,
    pub hashed: bool,
    pub ordered: bool,
    /// Some group has more rows than [`Tail::LONGEST_SCAN`].
    pub has_long_groups: bool,
    /// The key is a string that no two entries of its dictionary share, so that its words tell the groups apart.
    pub has_distinct_entries: bool,
    unused: u8,
}

impl KeyRecord {
    /// A key that finds nothing yet.
    pub fn new(key: &Key, fields: [u16; Key::MAX_FIELDS]) -> Self {
        Self {
            first: 0,
            span: 0,
            finder_at: 0,
            starts: 0,
            rows: 0,
            places: 0,
            fields,
            field_count: key.tags.len() as u8,
            finder: Finder::Counting,
            tail: Tail::None,
            witness_width: 0,
            row_width: 4,
            page_shift: 0,
            unique: key.unique,
            hashed: key.hashed,
            ordered: key.ordered,
            has_long_groups: false,
            has_distinct_entries: false,
            unused: 0,
        }
    }

    /// Makes this key use another's finder and lists.
    pub fn borrow_index_of(&mut self, lender: &Self) {
        let Self { fields, field_count, unique, hashed, ordered, .. } = *self;
        *self = Self { fields, field_count, unique, hashed, ordered, ..*lender };
    }

    /// Whether the index may be chosen by the values, which must then be integers of one field.
    pub fn is_free_to_count(&self) -> bool {
        self.field_count == 1 && !self.hashed && !self.ordered
    }

    /// The table of a hashed finder.
    #[inline(always)]
    pub fn buckets(&self) -> Buckets {
        Buckets { at: self.finder_at, count: self.span, width: self.witness_width }
    }

    /// How far an integer lies past `first`. One below it lies past all that a finder covers.
    #[inline(always)]
    pub fn offset(&self, value: i64) -> u64 {
        value.wrapping_sub(self.first) as u64
    }

    /// Where the bitmap starts, in a finder that has one.
    #[inline(always)]
    pub fn bitmap_at(&self) -> u32 {
        self.finder_at + if self.finder == Finder::Paged { pages::size(self.span) } else { 0 }
    }
}
