//! The header and the descriptors: a borrowed view, checked once.

use crate::error::{Error, ErrorKind, Result};
use crate::format::{ColumnType, Element, Encoding, EncodingSet, OLDEST_VERSION, VERSION, header, wire};
use crate::kernels::SMALL;
use crate::options::Options;
use crate::streams::{Block, Failed, Outcome};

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
        let block = &mut Block::of_file(bytes);
        let fixed = check_header(block).map_err(|_| block.error)?;
        let signed = fixed[header::MAC].iter().any(|&byte| byte != 0);
        Ok(Self { version: word(fixed, header::VERSION.start), encrypted: fixed[header::FLAGS] != 0, signed })
    }

    /// The checks that come before the MAC: length, signature and version.
    #[cfg(feature = "envelope")]
    pub(crate) fn identify(bytes: &[u8]) -> Result<&[u8; header::LEN]> {
        let block = &mut Block::of_file(bytes);
        identify(block).map_err(|_| block.error)
    }
}

fn identify<'f>(block: &mut Block<'f>) -> Outcome<&'f [u8; header::LEN]> {
    let bytes = block.bytes;
    if bytes.iter().zip(&header::MAGIC).any(|(byte, magic)| byte != magic) {
        return Err(block.fault(ErrorKind::Signature, 0, 0));
    }
    let too_short = || block.fail(ErrorKind::Truncated, 0, bytes.len() as i32, header::LEN as u32);
    let fixed = bytes.first_chunk().ok_or_else(too_short)?;
    let version = word(fixed, header::VERSION.start);
    if (OLDEST_VERSION..=VERSION).contains(&version) {
        return Ok(fixed);
    }
    block.fail(ErrorKind::Version, header::VERSION.start as u32, 0, VERSION);
    block.error.found = version.into();
    Err(Failed)
}

fn check_header<'f>(block: &mut Block<'f>) -> Outcome<&'f [u8; header::LEN]> {
    let fixed = identify(block)?;
    let (flags, cipher) = (fixed[header::FLAGS], fixed[header::CIPHER]);
    if flags & !header::FLAG_ENCRYPTED != 0 {
        return Err(block.fault(ErrorKind::Flags, header::FLAGS as u32, flags.into()));
    }
    if cipher != if flags != 0 { header::CIPHER_CHACHA20 } else { 0 } {
        return Err(block.fault(ErrorKind::Cipher, header::CIPHER as u32, cipher.into()));
    }
    Ok(fixed)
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
#[derive(Clone, Copy, Debug)]
pub(crate) struct Position {
    descriptor: u32,
    block: usize,
    left: u32,
}

impl Position {
    /// With no columns left, a search starts at the first.
    pub const START: Self = Self { descriptor: 0, block: 0, left: 0 };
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
        let options = Options { limits: options.limits.clamped(), ..*options };
        let mut file = Self { bytes, options, version: 0, rows: 0, first: Position::START };
        let block = &mut Block::of_file(bytes);
        if file.check(block).is_ok() {
            return Ok(file);
        }
        if block.error.kind == ErrorKind::BlockOverrun {
            block.refuse(ErrorKind::Truncated, bytes.len() as u64, bytes.len() as u64 + 1);
        }
        Err(block.error)
    }

    #[cfg_attr(target_os = "none", inline(never))]
    fn check(&mut self, block: &mut Block) -> Outcome {
        let fixed = check_header(block)?;
        if fixed[header::FLAGS] != 0 {
            return Err(block.fault(ErrorKind::MissingKey, 0, 0));
        }
        if word(fixed, header::KEY_CHECK.start).to_le_bytes() != header::MAGIC {
            return Err(block.fault(ErrorKind::KeyCheck, header::KEY_CHECK.start as u32, 0));
        }
        let (at, limits) = (&mut self.first.descriptor, &self.options.limits);
        (self.version, *at) = (word(fixed, header::VERSION.start), header::LEN as u32);
        self.rows = count_within(block, at, limits.rows, ErrorKind::RowLimit)?;
        self.first.left = count_within(block, at, limits.columns, ErrorKind::ColumnLimit)?;
        self.check_descriptors(block)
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
        self.column_from(&mut { self.first }, tag, &mut 0)
    }

    /// Searches from `next` and wraps around, so that asking in file order finds each column at once.
    #[cfg_attr(target_os = "none", inline(never))]
    pub(crate) fn column_from(&self, next: &mut Position, tag: u32, work: &mut usize) -> Option<Column<'f>> {
        for _ in 0..self.first.left {
            *work = work.saturating_add(1);
            if next.left == 0 {
                *next = self.first;
            }
            let column = self.next_column(next);
            if column.as_ref().is_some_and(|column| column.tag == tag) {
                return column;
            }
        }
        None
    }

    fn next_column(&self, next: &mut Position) -> Option<Column<'f>> {
        next.left = next.left.checked_sub(1)?;
        let Descriptor { tag, wire, encoding, count, length } =
            self.descriptor(&mut Block::of_file(self.bytes), &mut next.descriptor).ok()?;
        let offset = next.block;
        let block = self.bytes.get(offset..)?.get(..length as usize)?;
        next.block += block.len();
        let (options, rows, version) = (self.options, self.rows, self.version as u8);
        Some(Column { block, offset, options, tag, rows, count, wire, encoding, version })
    }

    fn descriptor(&self, block: &mut Block, at: &mut u32) -> Outcome<Descriptor> {
        let (start, tag) = (*at, block.counter(at)?);
        if tag < 1 {
            return Err(block.fail(ErrorKind::BadTag, start, tag, 1));
        }
        let (wire, encoding) = (block.byte(at)?, block.byte(at)?);
        let count = if self.version < 107 { block.count(at)? } else { 0 };
        Ok(Descriptor { tag: tag as u32, wire, encoding, count, length: word(block.take(at, 4)?, 0) })
    }

    fn check_descriptors(&mut self, block: &mut Block) -> Outcome {
        let mut at = self.first.descriptor;
        let (mut blocks, mut last_tag, mut ascending) = (0u64, 0, true);
        for _ in 0..self.first.left {
            let start = at;
            let Descriptor { tag, wire, encoding, count, length } = self.descriptor(block, &mut at)?;
            // Fixed arrays of no elements are the one kind of RAW row that takes no bytes.
            let weightless = is_fixed_array(self.version as u8, wire) && count == 0;
            if encoding == Encoding::Raw as u8 && length < self.rows && !weightless {
                block.error.tag = tag;
                return Err(block.fail(ErrorKind::RawTooShort, start, length as i32, self.rows));
            }
            blocks += u64::from(length);
            ascending &= tag > last_tag;
            last_tag = tag;
        }
        self.first.block = at as usize;
        let (end, size) = (u64::from(at) + blocks, self.bytes.len() as u64);
        if end != size {
            return Err(block.refuse(
                if end > size { ErrorKind::Truncated } else { ErrorKind::TrailingBytes },
                size,
                end,
            ));
        }
        if ascending { Ok(()) } else { self.check_tags_differ(block) }
    }

    /// With no memory to sort in, holds a few tags at a time and compares all later ones with them.
    fn check_tags_differ(&self, block: &mut Block) -> Outcome {
        const HELD: usize = if SMALL { 16 } else { 128 };
        let (mut resume, mut left) = (self.first.descriptor, self.first.left as usize);
        while left > 0 {
            let (mut held, mut at) = ([0; HELD], resume);
            for index in 0..left {
                let (start, tag) = (at, self.descriptor(block, &mut at)?.tag);
                if held[..index.min(HELD)].iter().copied().any(|earlier| earlier == tag) {
                    block.error.tag = tag;
                    return Err(block.fault(ErrorKind::DuplicateTag, start, 0));
                }
                if let Some(slot) = held.get_mut(index) {
                    (*slot, resume) = (tag, at);
                }
            }
            left = left.saturating_sub(HELD);
        }
        Ok(())
    }
}

fn count_within(block: &mut Block, at: &mut u32, limit: u32, over: ErrorKind) -> Outcome<u32> {
    let (start, count) = (*at, block.count(at)?);
    if count <= limit { Ok(count) } else { Err(block.fail(over, start, count as i32, limit)) }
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
        self.checked_type().map_err(|fault| self.error(fault))
    }

    /// The outermost encoding, or an error if the descriptor names an unknown one.
    pub fn encoding(&self) -> Result<Encoding> {
        self.checked_encoding().map_err(|fault| self.error(fault))
    }

    /// The encoding, if it fits the column's type.
    pub(crate) fn encoding_for(&self, of: ColumnType) -> Result<Encoding, Fault> {
        let encoding = self.checked_encoding()?;
        let legal = if of.array { EncodingSet::ARRAYS } else { of.element.encodings() };
        if legal.has(encoding) { Ok(encoding) } else { Err((ErrorKind::IllegalEncoding, self.encoding)) }
    }

    pub(crate) fn checked_type(&self) -> Result<ColumnType, Fault> {
        let (number, kind) = (self.wire & wire::ELEMENT, kind(self.wire));
        let element = Element::from_wire(number).ok_or((ErrorKind::UnknownElement, number))?;
        if kind > if self.version < 107 { 2 } else { 1 } {
            return Err((ErrorKind::UnknownKind, kind));
        }
        let holes = self.wire & wire::ELEMENT_NULLABLE != 0;
        if holes && (kind == 0 || self.version < 106) {
            return Err((ErrorKind::IllegalAbsence, self.wire));
        }
        let nullable = self.wire & wire::NULLABLE != 0;
        Ok(ColumnType { element, array: kind != 0, nullable, element_nullable: holes })
    }

    fn checked_encoding(&self) -> Result<Encoding, Fault> {
        Encoding::from_wire(self.encoding).ok_or((ErrorKind::UnknownEncoding, self.encoding))
    }

    fn error(&self, (kind, found): Fault) -> Error {
        Error::new(kind, found.into(), 0).with_tag(self.tag)
    }
}

/// What is wrong with a descriptor, and the byte that says so.
pub(crate) type Fault = (ErrorKind, u8);

#[cfg(feature = "defmt")]
impl defmt::Format for Column<'_> {
    fn format(&self, out: defmt::Formatter<'_>) {
        let (of, encoding) = (self.column_type().ok(), self.encoding().ok());
        defmt::write!(out, "tag {}: {}, {}, {} bytes", self.tag, of, encoding, self.block.len());
    }
}
