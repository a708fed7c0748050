//! What a caller can choose about reading.

use crate::kernels::Kernels;

/// How large a file may claim to be. A few bytes of runs can stand for gigabytes, so these bound time and memory.
///
/// ```
/// let mut options = tcb_core::Options::default();
/// options.limits.rows = 10_000;
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Limits {
    /// Rows in a file; checked when it is opened.
    pub rows: u32,
    /// Columns in a file; checked when it is opened.
    pub columns: u32,
    /// Array elements in a column.
    pub elements: u32,
    /// Bytes in a column's front-coded and joined strings, used or not, once they are put together.
    pub text_bytes: u32,
    /// Bytes in a string that is part of a key. It bounds what one comparison costs.
    pub key_bytes: u32,
}

impl Limits {
    /// The limits that apply unless the caller sets others.
    pub const DEFAULT: Self =
        Self { rows: 1 << 24, columns: 1 << 12, elements: 1 << 27, text_bytes: 1 << 28, key_bytes: 1 << 10 };

    /// No limit on rows, elements or text counts as higher than this, so that sizes of up to 8 bytes a value fit 32 bits.
    pub const CEILING: u32 = (1 << 29) - 1;

    pub(crate) fn clamped(self) -> Self {
        Self {
            rows: self.rows.min(Self::CEILING),
            elements: self.elements.min(Self::CEILING),
            text_bytes: self.text_bytes.min(Self::CEILING),
            ..self
        }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// The settings that a [`File`](crate::File) is opened with. They apply to everything read from it.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// How large the file may claim to be.
    pub limits: Limits,
    /// The instructions that decode it.
    pub kernels: Kernels,
    /// Reads a signed file although no MAC key is given. Otherwise it is refused.
    pub skip_mac: bool,
}
