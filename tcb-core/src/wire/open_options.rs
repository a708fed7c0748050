//! Which file a table is loaded from, and how it is opened.

#[cfg(feature = "envelope")]
use super::envelope::{Keys, Opening};
use super::file::File;
use crate::terms::{Options, Result};

/// What generated loaders take: limits, the row sets to prefer, and keys. `&Options` converts into it.
#[derive(Default)]
pub struct OpenOptions<'o> {
    options: Options,
    preferred: &'o [&'o str],
    buffer: &'o mut [u8],
    /// Behind a pointer, so that a game which gives no keys does not link the ciphers.
    keys: Option<&'o dyn OpenSealed>,
}

trait OpenSealed: Sync {
    fn open<'f>(
        &self,
        name: &str,
        file: &'f [u8],
        buffer: &'f mut [u8],
        options: &Options,
    ) -> Result<File<'f>>;
}

#[cfg(feature = "envelope")]
impl OpenSealed for Keys<'_> {
    fn open<'f>(
        &self,
        name: &str,
        file: &'f [u8],
        buffer: &'f mut [u8],
        options: &Options,
    ) -> Result<File<'f>> {
        Opening::new(name, file, self, buffer, options).finish()
    }
}

impl From<&Options> for OpenOptions<'_> {
    fn from(options: &Options) -> Self {
        Self { options: *options, ..Self::default() }
    }
}

impl<'o> OpenOptions<'o> {
    /// A table is loaded from the first of these row sets that it has, such as `"de"`, or else from its plain file.
    pub fn preferring(self, row_sets: &'o [&'o str]) -> Self {
        Self { preferred: row_sets, ..self }
    }

    /// Checks and decrypts each file. `buffer` must hold the largest encrypted one, and may be empty if there is none.
    #[cfg(feature = "envelope")]
    pub fn with_keys(self, keys: &'o Keys<'o>, buffer: &'o mut [u8]) -> Self {
        Self { keys: Some(keys), buffer, ..self }
    }

    /// The name of the file to load: one of the table's `row_sets`, which are named like `Text_de`, or else `table`.
    pub fn choose<'n>(&self, table: &'n str, row_sets: &[&'n str]) -> &'n str {
        let suffix = |file: &'n str| file.strip_prefix(table)?.strip_prefix('_');
        let file_of = |&wanted: &&str| row_sets.iter().copied().find(|file| suffix(file) == Some(wanted));
        self.preferred.iter().find_map(file_of).unwrap_or(table)
    }

    /// Opens the file of this name.
    pub fn open<'f>(&'f mut self, name: &str, file: &'f [u8]) -> Result<File<'f>> {
        match self.keys {
            Some(keys) => keys.open(name, file, self.buffer, &self.options),
            None => File::open_with(file, &self.options),
        }
    }

    /// [`open`](Self::open) for a file that is not encrypted, which outlives these options.
    pub fn open_unencrypted<'f>(&self, name: &str, file: &'f [u8]) -> Result<File<'f>> {
        match self.keys {
            Some(keys) => keys.open(name, file, &mut [], &self.options),
            None => File::open_with(file, &self.options),
        }
    }
}
