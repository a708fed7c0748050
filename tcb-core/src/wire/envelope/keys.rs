//! A game's keys, and the list that its files are held against.

use super::signed_list::SignedList;

/// The keys that a game ships with. Either may be missing.
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct Keys<'k> {
    /// Decrypts. A file that is not encrypted is read without it.
    pub cipher: Option<&'k [u8; 32]>,
    /// Authenticates. With it, a file that is not signed is refused.
    pub mac: Option<&'k [u8; 32]>,
    pub(super) listing: Listing<'k>,
}

/// What a signed file is held against.
#[derive(Clone, Copy, Default)]
pub(super) enum Listing<'k> {
    #[default]
    Required,
    Given(SignedList<'k>),
    Waived,
}

impl<'k> Keys<'k> {
    /// The key for the cipher and the key for the MAC.
    pub const fn new(cipher: Option<&'k [u8; 32]>, mac: Option<&'k [u8; 32]>) -> Self {
        Self { cipher, mac, listing: Listing::Required }
    }

    /// Opens only the files that the list has, each under its own name. A MAC key requires a list.
    pub const fn with_list(self, list: SignedList<'k>) -> Self {
        Self { listing: Listing::Given(list), ..self }
    }

    /// Opens signed files with no list, so that a swapped or an older table passes.
    pub const fn without_list(self) -> Self {
        Self { listing: Listing::Waived, ..self }
    }
}
