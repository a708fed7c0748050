//! The three ways to hold a table.

use bytemuck::{CheckedBitPattern, NoUninit};

/// How a table lies in memory. The numbers never change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, NoUninit, CheckedBitPattern)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[repr(u8)]
pub enum Layout {
    /// One array of the caller's structs.
    #[default]
    Rows = 0,
    /// One array a field.
    Columns = 1,
    /// Bit-packed, with any value still at hand in constant time. Strings are always copied.
    Compact = 2,
}
