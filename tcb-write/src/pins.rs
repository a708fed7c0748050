//! The places in a block where an encoding is chosen, and what may be chosen at each.

use tcb_core::format::EncodingSet;

use crate::{ColumnType, Element, Encoding, Error};

/// A place in a column's block where the writer chooses an encoding. See [`Column::pin`](crate::Column::pin).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Level {
    /// The bitmap of present rows.
    Presence,
    /// The bitmap of present elements.
    ElementPresence,
    /// An array column as a whole: RAW or ARRAY.
    Array,
    /// The lengths under ARRAY.
    Lengths,
    /// A scalar column's values, or the elements under ARRAY.
    Values,
    /// The integers under WHOLE.
    Whole,
    /// The bytes under BITPACK.
    Packed,
}

impl Level {
    /// Every level, from the outside in.
    pub const ALL: &[Self] = &[
        Self::Presence,
        Self::ElementPresence,
        Self::Array,
        Self::Lengths,
        Self::Values,
        Self::Whole,
        Self::Packed,
    ];

    /// The encodings that are legal here, lowest number first; none if such a column lacks this level.
    pub fn choices(self, column: ColumnType) -> impl Iterator<Item = Encoding> {
        let exists = match self {
            Self::Presence => column.nullable,
            Self::ElementPresence => column.element_nullable,
            Self::Array | Self::Lengths => column.array,
            Self::Values => true,
            Self::Whole => column.element.allows(Encoding::Whole),
            Self::Packed => column.element.allows(Encoding::Bitpack),
        };
        Encoding::ALL.iter().copied().filter(move |&encoding| exists && self.allows(column.element, encoding))
    }

    fn allows(self, element: Element, encoding: Encoding) -> bool {
        match self {
            Self::Presence | Self::ElementPresence | Self::Packed => EncodingSet::BYTES.has(encoding),
            Self::Array => EncodingSet::ARRAYS.has(encoding),
            Self::Lengths => EncodingSet::LENGTHS.has(encoding),
            Self::Values => element.allows(encoding),
            Self::Whole => encoding.is_counters(),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Pins([Option<Encoding>; Level::ALL.len()]);

impl Pins {
    pub fn get(&self, level: Level) -> Option<Encoding> {
        self.0[level as usize]
    }

    pub fn set(&mut self, level: Level, encoding: Encoding) {
        self.0[level as usize] = Some(encoding);
    }

    pub fn check(&self, tag: u32, column: ColumnType) -> Result<(), Error> {
        Level::ALL.iter().try_for_each(|&level| match self.get(level) {
            Some(encoding) if !level.choices(column).any(|legal| legal == encoding) => {
                Err(Error::IllegalPin { tag, level, encoding })
            }
            _ => Ok(()),
        })
    }
}

impl crate::Column {
    /// What the writer tries at `level`: the pinned encoding, or all legal ones.
    pub(crate) fn tried(&self, level: Level) -> impl Iterator<Item = Encoding> + use<> {
        let pin = self.pins.get(level);
        level.choices(self.column_type()).filter(move |&encoding| pin.is_none_or(|pin| pin == encoding))
    }
}
