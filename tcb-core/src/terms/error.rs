//! What can go wrong, as a small value.

use super::key_value::KeyValue;

/// Declares each kind with its number and its sentence.
macro_rules! kinds {
    ($($name:ident = $number:literal, $sentence:literal;)*) => {
        /// The cause of an [`Error`]. The numbers never change.
        ///
        /// Each kind is described by its message, where `{f}` is [`Error::found`] and `{e}` is
        /// [`Error::expected`]. In capitals they are column types as `wire` bytes; `{N}` is an encoding.
        /// `{r}` and `{q}` are those two figures as rows, which messages count from 1, and `{K}` is a key's value.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
        #[non_exhaustive]
        #[repr(u8)]
        pub enum ErrorKind {
            $(#[doc = concat!("`", $sentence, "`")] $name = $number,)*
        }

        impl ErrorKind {
            /// Every kind, in the order of their numbers.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// One string rather than a table of them: it needs no relocations, and less flash.
            pub(crate) const SENTENCES: &str = concat!($($sentence, "\n"),*);
        }
    };
}

kinds! {
    Truncated = 1, "the file has {f} bytes and needs at least {e}";
    Signature = 2, "this is not a TCB file";
    Version = 3, "version {f} is not one of 105 to 107";
    Flags = 4, "the flags {f} are unknown";
    Cipher = 5, "cipher {f} does not match the flags";
    KeyCheck = 6, "the key check of a plain file is wrong";
    MissingKey = 7, "the file is encrypted; unseal it with its key";
    WrongKey = 8, "the file was encrypted with another key";
    BadMac = 9, "the file was changed, or signed with another MAC key";
    Unsigned = 10, "a MAC key was given and the file is not signed";
    NegativeCount = 11, "a count is {f}";
    BadTag = 12, "tag {f} is below 1";
    DuplicateTag = 13, "two columns have this tag";
    TrailingBytes = 14, "the file has {f} bytes and its blocks end at {e}";
    RawTooShort = 15, "{f} RAW bytes cannot hold {e} rows";
    UnknownElement = 16, "element {f} is unknown";
    UnknownKind = 17, "kind {f} is unknown";
    UnknownEncoding = 18, "encoding {f} is unknown";
    IllegalEncoding = 19, "{N} is not legal here";
    IllegalAbsence = 20, "this column cannot have absent elements";
    BlockOverrun = 21, "the data runs past its block";
    BlockLeftover = 22, "{f} bytes are left after the data";
    BadRun = 23, "a run of {f} where 1 to {e} values fit";
    BadIndex = 24, "index {f} is outside a list of {e}";
    BadSharedLength = 25, "an entry shares {f} bytes with one of {e}";
    BadWidth = 26, "width {f} is not 1 to 64";
    BadByte = 27, "a byte is {f}";
    BadCounter = 28, "a counter is too long";
    ElementTotal = 29, "{f} elements are declared and the lengths give {e}";
    Utf8 = 30, "string {f} is not UTF-8";
    RowLimit = 31, "{f} rows are over the limit of {e}; raise the row limit";
    ColumnLimit = 32, "{f} columns are over the limit of {e}; raise the column limit";
    ElementLimit = 33, "{f} or more elements are over the limit of {e}; raise the element limit";
    TextLimit = 34, "{f} or more bytes of text are over the limit of {e}; raise the text limit";
    KeyLimit = 35, "a key of {f} bytes is over the limit of {e}; raise the key limit";
    BufferTooSmall = 36, "the buffer holds {f}; give it {e}";
    ScratchTooSmall = 37, "the scratch has {f} bytes; give it {e}";
    ArenaTooSmall = 38, "the arena has {f} bytes free and this needs at least {e}; see `tcb budget`";
    OutOfMemory = 39, "{e} bytes cannot be allocated";
    TypeMismatch = 40, "the file has {F}, the field is {E}";
    CodeTooNarrow = 41, "{f} strings do not fit {e} codes; use a wider code";
    MissingField = 42, "the file lacks this required field";
    ArrayLength = 43, "row {r} does not have {e} elements";
    DuplicateKey = 44, "rows {q} and {r} have the same key {K}";
    DanglingReference = 45, "row {r} refers to {K}, which the other table lacks";
    BadSchema = 46, "the schema is invalid, or does not fit its row type";
    Misuse = 47, "the call does not fit the state or the arguments";
    Internal = 48, "tcb reached a state that it should not; please report this, with the file";
    OutOfRange = 49, "row {r} has {e}, which does not fit the field; use a wider type";
    UnequalLengths = 50, "row {r} has another length than in tag {e}, which is in the same list";
    DuplicateElement = 51, "row {r} has {K} twice";
    ShapesNotLinked = 52, "lists, sets and defaults need TCB_SCHEMA_WITH, or Shapes::ALL in Rust";
    Unchecked = 53, "the file is signed; give its MAC key, or set skip_mac";
    MissingList = 54, "a MAC key needs the folder's signed list; see `tcb sign`";
    BadList = 55, "the signed list was changed, or made with another MAC key";
    NotListed = 56, "the signed list lacks this table";
    NotAsListed = 57, "the signed list has another file under this name";
}

impl ErrorKind {
    /// Whether the file itself is broken, rather than the call, a key, a limit or the schema being wrong.
    pub const fn is_damage(self) -> bool {
        matches!(self as u8, 1 | 5 | 6 | 11..=30)
    }
}

/// Why a file, a column or a call was refused. It prints as a sentence; see also [`Error::message`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(C)]
pub struct Error {
    pub(crate) kind: ErrorKind,
    pub(crate) tag: u32,
    pub(crate) offset: usize,
    pub(crate) found: i64,
    pub(crate) expected: i64,
    pub(crate) key: KeyValue,
}

impl Error {
    /// An error that belongs to no column and no byte.
    pub const fn new(kind: ErrorKind, found: i64, expected: i64) -> Self {
        Self { kind, tag: 0, offset: 0, found, expected, key: KeyValue::NONE }
    }

    /// The bytes that [`key`](Self::key) takes.
    pub const KEY_SIZE: usize = KeyValue::SIZE;

    /// The value of the key that the error is about, in a form that only [`with_key`](Self::with_key) reads.
    /// It lets another language's error keep all that [`message`](Self::message) says.
    pub const fn key(&self) -> &[u8; Self::KEY_SIZE] {
        &self.key.0
    }

    /// The same error about this [`key`](Self::key).
    pub const fn with_key(self, key: [u8; Self::KEY_SIZE]) -> Self {
        Self { key: KeyValue(key), ..self }
    }

    /// The same error in the column with this tag.
    pub const fn with_tag(self, tag: u32) -> Self {
        Self { tag, ..self }
    }

    /// The same error at this byte of the file.
    pub const fn with_offset(self, offset: usize) -> Self {
        Self { offset, ..self }
    }

    /// The cause.
    pub const fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The column's tag, if the error belongs to one.
    pub const fn tag(&self) -> Option<u32> {
        if self.tag == 0 { None } else { Some(self.tag) }
    }

    /// Where in the file the reader stood; 0 if the error is not about a place.
    pub const fn offset(&self) -> usize {
        self.offset
    }

    /// The offending figure; each [`ErrorKind`] says what it is. Here a row counts from 0.
    pub const fn found(&self) -> i64 {
        self.found
    }

    /// The figure that was allowed or is needed, such as the size for a buffer that is too small.
    pub const fn expected(&self) -> i64 {
        self.expected
    }

    pub(crate) const fn of(kind: ErrorKind) -> Self {
        Self::new(kind, 0, 0)
    }

    pub(crate) const fn sized(kind: ErrorKind, found: usize, expected: usize) -> Self {
        Self::new(kind, found as i64, expected as i64)
    }
}

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = core::result::Result<T, E>;
