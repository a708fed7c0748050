use crate::{Encoding, Level};

/// Why a table could not be written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its variant and fields")]
pub enum Error {
    #[error("tag {tag} is out of range: tags go from 1 to 2147483647")]
    TagOutOfRange { tag: u32 },
    #[error("two columns have tag {tag}: give each its own")]
    DuplicateTag { tag: u32 },
    #[error("there is no column with tag {tag}")]
    NoSuchColumn { tag: u32 },
    #[error("column {tag} has {found} {what} where {expected} are needed")]
    WrongCount { tag: u32, what: &'static str, found: u64, expected: u64 },
    #[error("column {tag} has absent elements but is not an array")]
    HolesInScalar { tag: u32 },
    #[error("column {tag} cannot hold that value: its type differs")]
    WrongType { tag: u32 },
    #[error("column {tag} cannot have {} pinned at level {level:?}", encoding.name())]
    IllegalPin { tag: u32, level: Level, encoding: Encoding },
    #[error("column {tag} is pinned to WHOLE but has a value that is not a 32-bit integer")]
    NotWhole { tag: u32 },
    #[error("{found} {what} are more than the format can count: split the table")]
    TooLarge { what: &'static str, found: u64 },
    #[error("only a plain, unsigned table can be sealed")]
    NotPlain,
    #[error("the encryption key and the MAC key are the same: use two different keys")]
    SameKey,
    #[error("the file is not signed")]
    NotSigned,
    #[error("a table's name has a line break: rename its file")]
    LineBreakInName,
}

/// Refuses a count that a `counter32` cannot hold.
pub(crate) fn check_count(what: &'static str, count: usize) -> Result<(), Error> {
    i32::try_from(count).map(drop).map_err(|_| Error::TooLarge { what, found: count as u64 })
}
