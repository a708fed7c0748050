//! The header and the descriptors: a borrowed view, checked once.

use crate::error::{Error, ErrorKind, Result};
use crate::format::{ColumnType, Element, Encoding, OLDEST_VERSION, VERSION, header, wire};
use crate::kernels::{self, SMALL};
use crate::options::Options;

/// The fixed part of a file, which can be read without its keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Header {
    /// The format version, 105 to 107.
    pub version: u32,
    /// The file must be unsealed before it can be opened.
    pub encrypted: bool,
    /// The file carries a MAC.
    pub signed: bool,
}

impl Header {
    /// Checks the signature, the version, the flags and the cipher.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let fixed = Self::identify(bytes)?;
        let (flags, cipher) = (fixed[header::FLAGS], fixed[header::CIPHER]);
        if flags & !header::FLAG_ENCRYPTED != 0 {
            return Err(Error::new(ErrorKind::Flags, flags.into(), 0).with_offset(header::FLAGS));
        }
        let encrypted = flags != 0;
        if cipher != if encrypted { header::CIPHER_CHACHA20 } else { 0 } {
            return Err(Error::new(ErrorKind::Cipher, cipher.into(), 0).with_offset(header::CIPHER));
        }
        let signed = fixed[header::MAC].iter().any(|&byte| byte != 0);
        Ok(Self { version: word(fixed, header::VERSION.start), encrypted, signed })
    }

    /// The checks that come before the MAC: length, signature and version.
    pub(crate) fn identify(bytes: &[u8]) -> Result<&[u8; header::LEN]> {
        if bytes.iter().zip(header::MAGIC).any(|(&byte, magic)| byte != magic) {
            return Err(Error::of(ErrorKind::Signature));
        }
        let fixed =
            bytes.first_chunk().ok_or(Error::sized(ErrorKind::Truncated, bytes.len(), header::LEN))?;
        match word(fixed, header::VERSION.start) {
            OLDEST_VERSION..=VERSION => Ok(fixed),
            other => Err(Error::new(ErrorKind::Version, other.into(), VERSION.into())
                .with_offset(header::VERSION.start)),
        }
    }
}

fn word(bytes: &[u8], at: usize) -> u32 {
    bytes.get(at..).and_then(|rest| rest.first_chunk()).map_or(0, |bytes| u32::from_le_bytes(*bytes))
}

/// An open table. It borrows the file's bytes, which may sit at any alignment and in read-only memory.
#[derive(Clone, Copy, Debug)]
pub struct File<'f> {
    bytes: &'f [u8],
    pub(crate) options: Options,
    version: u32,
    pub(crate) rows: u32,
    first: Position,
}

/// Where the next descriptor and its block are.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Position {
    descriptor: usize,
    block: usize,
    left: u32,
}

struct Descriptor {
    tag: u32,
    wire: u8,
    encoding: u8,
    count: u32,
    length: u32,
}

impl<'f> File<'f> {
    /// Opens a file under the default limits. An encrypted one must be unsealed first.
    pub fn open(bytes: &'f [u8]) -> Result<Self> {
        Self::open_with(bytes, &Options::default())
    }

    /// Opens a file: checks its header and descriptors, and none of its blocks.
    pub fn open_with(bytes: &'f [u8], options: &Options) -> Result<Self> {
        let Header { version, encrypted, .. } = Header::read(bytes)?;
        if encrypted {
            return Err(Error::of(ErrorKind::MissingKey));
        }
        if word(bytes, header::KEY_CHECK.start).to_le_bytes() != header::MAGIC {
            return Err(Error::of(ErrorKind::KeyCheck).with_offset(header::KEY_CHECK.start));
        }
        let limits = options.limits.clamped();
        let options = Options { limits, ..*options };
        let mut file = Self { bytes, options, version, rows: 0, first: Position::default() };
        let mut at = header::LEN;
        file.rows = file.count(&mut at, limits.rows, ErrorKind::RowLimit)?;
        file.first.left = file.count(&mut at, limits.columns, ErrorKind::ColumnLimit)?;
        file.first.descriptor = at;
        file.check_descriptors()?;
        Ok(file)
    }

    /// The format version, 105 to 107.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows as usize
    }

    /// The whole file.
    pub fn bytes(&self) -> &'f [u8] {
        self.bytes
    }

    /// The columns, in file order.
    pub fn columns(&self) -> Columns<'f> {
        Columns { file: *self, next: self.first }
    }

    /// The column with this tag.
    pub fn column(&self, tag: u32) -> Option<Column<'f>> {
        self.column_from(&mut Position::default(), tag)
    }

    /// Searches from `next` and wraps around, so that asking in file order finds each column at once.
    pub(crate) fn column_from(&self, next: &mut Position, tag: u32) -> Option<Column<'f>> {
        (0..self.first.left).find_map(|_| {
            if next.left == 0 {
                *next = self.first;
            }
            self.next_column(next).filter(|column| column.tag == tag)
        })
    }

    fn next_column(&self, next: &mut Position) -> Option<Column<'f>> {
        next.left = next.left.checked_sub(1)?;
        let Descriptor { tag, wire, encoding, count, length } = self.descriptor(&mut next.descriptor).ok()?;
        let offset = next.block;
        let block = self.bytes.get(offset..)?.get(..length as usize)?;
        next.block += block.len();
        let (options, rows, version) = (self.options, self.rows, self.version as u8);
        Some(Column { block, offset, options, tag, rows, count, wire, encoding, version })
    }

    fn truncated(&self, needed: u64) -> Error {
        Error::new(ErrorKind::Truncated, self.bytes.len() as i64, needed as i64)
    }

    fn counter(&self, at: &mut usize) -> Result<i32> {
        let rest = self.bytes.get(*at..).unwrap_or_default();
        match kernels::counter(rest) {
            Some((value, length)) => {
                *at += length;
                Ok(value)
            }
            None if rest.len() < kernels::LONGEST_COUNTER => Err(self.truncated(self.bytes.len() as u64 + 1)),
            None => Err(Error::of(ErrorKind::BadCounter).with_offset(*at)),
        }
    }

    fn count(&self, at: &mut usize, limit: u32, over: ErrorKind) -> Result<u32> {
        let start = *at;
        let count = self.counter(at)?;
        let kind = match u32::try_from(count) {
            Ok(count) if count <= limit => return Ok(count),
            Ok(_) => over,
            Err(_) => ErrorKind::NegativeCount,
        };
        Err(Error::new(kind, count.into(), limit.into()).with_offset(start))
    }

    fn descriptor(&self, at: &mut usize) -> Result<Descriptor> {
        let start = *at;
        let tag = self.counter(at)?;
        if tag < 1 {
            return Err(Error::new(ErrorKind::BadTag, tag.into(), 1).with_offset(start));
        }
        let [wire, encoding] = self.take(at)?;
        let count = if self.version < 107 { self.count(at, u32::MAX, ErrorKind::NegativeCount)? } else { 0 };
        Ok(Descriptor { tag: tag as u32, wire, encoding, count, length: u32::from_le_bytes(self.take(at)?) })
    }

    fn take<const N: usize>(&self, at: &mut usize) -> Result<[u8; N]> {
        let bytes = self.bytes.get(*at..).and_then(|rest| rest.first_chunk());
        *at += N;
        bytes.copied().ok_or_else(|| self.truncated(*at as u64))
    }

    fn check_descriptors(&mut self) -> Result<()> {
        let mut at = self.first.descriptor;
        let (mut blocks, mut last_tag, mut ascending) = (0u64, 0, true);
        for _ in 0..self.first.left {
            let start = at;
            let Descriptor { tag, wire, encoding, count, length } = self.descriptor(&mut at)?;
            // Fixed arrays of no elements are the one kind of RAW row that takes no bytes.
            let weightless = is_fixed_array(self.version as u8, wire) && count == 0;
            if encoding == Encoding::Raw as u8 && length < self.rows && !weightless {
                let error = Error::new(ErrorKind::RawTooShort, length.into(), self.rows.into());
                return Err(error.with_tag(tag).with_offset(start));
            }
            blocks += u64::from(length);
            ascending &= tag > last_tag;
            last_tag = tag;
        }
        self.first.block = at;
        let (end, size) = (at as u64 + blocks, self.bytes.len() as u64);
        if end > size {
            return Err(self.truncated(end));
        }
        if end < size {
            return Err(Error::new(ErrorKind::TrailingBytes, size as i64, end as i64));
        }
        if ascending { Ok(()) } else { self.check_tags_differ() }
    }

    /// With no memory to sort in, holds a few tags at a time and compares all later ones with them.
    fn check_tags_differ(&self) -> Result<()> {
        const HELD: usize = if SMALL { 16 } else { 128 };
        let mut resume = self.first.descriptor;
        for first in (0..self.first.left).step_by(HELD) {
            let mut held = [0; HELD];
            let mut at = resume;
            for index in 0..(self.first.left - first) as usize {
                let start = at;
                let tag = self.descriptor(&mut at)?.tag;
                if held.contains(&tag) {
                    return Err(Error::of(ErrorKind::DuplicateTag).with_tag(tag).with_offset(start));
                }
                if let Some(slot) = held.get_mut(index) {
                    (*slot, resume) = (tag, at);
                }
            }
        }
        Ok(())
    }
}

fn kind(wire: u8) -> u8 {
    (wire & wire::KIND) >> wire::KIND_SHIFT
}

fn is_fixed_array(version: u8, wire: u8) -> bool {
    version < 107 && kind(wire) == 1
}

/// The columns of a [`File`], in file order.
#[derive(Clone, Debug)]
pub struct Columns<'f> {
    file: File<'f>,
    next: Position,
}

impl<'f> Iterator for Columns<'f> {
    type Item = Column<'f>;

    fn next(&mut self) -> Option<Column<'f>> {
        self.file.next_column(&mut self.next)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.next.left as usize, Some(self.next.left as usize))
    }
}

impl ExactSizeIterator for Columns<'_> {}

/// One column's descriptor and its block, which has not been looked at yet.
#[derive(Clone, Copy, Debug)]
pub struct Column<'f> {
    pub(crate) block: &'f [u8],
    pub(crate) offset: usize,
    pub(crate) options: Options,
    pub(crate) tag: u32,
    pub(crate) rows: u32,
    count: u32,
    wire: u8,
    encoding: u8,
    version: u8,
}

impl<'f> Column<'f> {
    /// The number that identifies the column.
    pub fn tag(&self) -> u32 {
        self.tag
    }

    /// The number of rows, which is the file's.
    pub fn rows(&self) -> usize {
        self.rows as usize
    }

    /// The column's encoded bytes.
    pub fn block(&self) -> &'f [u8] {
        self.block
    }

    /// Where the block starts in the file.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// The elements in every row, for a fixed array of versions 105 and 106.
    pub fn fixed_length(&self) -> Option<u32> {
        is_fixed_array(self.version, self.wire).then_some(self.count)
    }

    /// The element and shape, or an error if the descriptor names none that is legal.
    pub fn column_type(&self) -> Result<ColumnType> {
        let (number, kind) = (self.wire & wire::ELEMENT, kind(self.wire));
        let element = Element::from_wire(number).ok_or(self.error(ErrorKind::UnknownElement, number))?;
        if kind > if self.version < 107 { 2 } else { 1 } {
            return Err(self.error(ErrorKind::UnknownKind, kind));
        }
        let holes = self.wire & wire::ELEMENT_NULLABLE != 0;
        if holes && (kind == 0 || self.version < 106) {
            return Err(self.error(ErrorKind::IllegalAbsence, self.wire));
        }
        let nullable = self.wire & wire::NULLABLE != 0;
        Ok(ColumnType { element, array: kind != 0, nullable, element_nullable: holes })
    }

    /// The outermost encoding, or an error if the descriptor names an unknown one.
    pub fn encoding(&self) -> Result<Encoding> {
        Encoding::from_wire(self.encoding).ok_or(self.error(ErrorKind::UnknownEncoding, self.encoding))
    }

    pub(crate) fn error(&self, kind: ErrorKind, found: u8) -> Error {
        Error::new(kind, found.into(), 0).with_tag(self.tag)
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Column<'_> {
    fn format(&self, out: defmt::Formatter<'_>) {
        let (of, encoding) = (self.column_type().ok(), self.encoding().ok());
        defmt::write!(out, "tag {}: {}, {}, {} bytes", self.tag, of, encoding, self.block.len());
    }
}
