//! Strings that were checked once and are not checked again.

use crate::kernels::Kernels;
use crate::streams::Span;

/// A column's strings, each held once. A string's code is its place here.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dictionary<'a> {
    spans: &'a [Span],
    text: &'a [u8],
}

impl<'a> Dictionary<'a> {
    /// Only for what a finished walk wrote: it has checked that every span is UTF-8.
    pub(crate) fn of_checked(spans: &'a [u8], text: &'a [u8]) -> Self {
        Self { spans: bytemuck::try_cast_slice(spans).unwrap_or_default(), text }
    }

    /// The number of strings.
    pub fn len(&self) -> usize {
        self.spans.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    /// The string with this code.
    #[inline]
    pub fn get(&self, code: u32) -> Option<&'a str> {
        let bytes = self.spans.get(code as usize)?.of(self.text)?;
        debug_assert!(bytes.len() > 256 || core::str::from_utf8(bytes).is_ok());
        // SAFETY: see `of_checked`; the spans and the text have been borrowed since.
        Some(unsafe { core::str::from_utf8_unchecked(bytes) })
    }

    /// The strings in the order of their codes.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &'a str> + use<'a> {
        let dictionary = *self;
        (0..self.len() as u32).map(move |code| dictionary.get(code).unwrap_or_default())
    }
}

/// The bytes as text, if they are UTF-8.
pub(crate) fn as_text(bytes: &[u8]) -> Option<&str> {
    // SAFETY: they are checked first.
    Kernels::PORTABLE.is_utf8(bytes).then(|| unsafe { core::str::from_utf8_unchecked(bytes) })
}
