//! A file and its descriptors: a borrowed view, checked once.

use super::block::Block;
use super::context::{Context, OrInternal, Outcome};
use super::header::{check_header, is_signed, word};
use crate::kernels::{Kernels, SMALL};
use crate::terms::format::{ColumnType, Element, Encoding, EncodingSet, header, wire};
use crate::terms::{ErrorKind, Impossible, Limits, Options, Result};

/// An open table. It borrows the file's bytes, which may sit at any alignment and in read-only memory.
#[derive(Clone, Copy, Debug)]
pub struct File<'f> {
    bytes: &'f [u8],
    pub(crate) options: KeptOptions,
    version: u32,
    pub(crate) rows: u32,
    pub(crate) first: Position,
}

/// The options that still matter once a file is open.
#[derive(Clone, Copy, Debug)]
pub(crate) struct KeptOptions {
    pub limits: Limits,
    pub kernels: Kernels,
}

/// Where the next descriptor and its block are.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Position {
    pub descriptor: u32,
    pub block: usize,
    /// The columns from this one on.
    pub left: u32,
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
    /// Opens a file under the default limits. One that is signed or encrypted is refused: see
    /// [`OpenOptions`](crate::OpenOptions).
    pub fn open(bytes: &'f [u8]) -> Result<Self> {
        Self::open_with(bytes, &Options::default())
    }

    /// Opens a file: checks its header and descriptors, and none of its blocks.
    #[cfg_attr(target_os = "none", inline(always))]
    pub fn open_with(bytes: &'f [u8], options: &Options) -> Result<Self> {
        let skip_mac = options.skip_mac;
        let options = KeptOptions { limits: options.limits.clamped(), kernels: options.kernels };
        let mut file = Self { bytes, options, version: 0, rows: 0, first: Position::START };
        let (block, context) = (&Block::of_file(bytes), &mut Context::new(Kernels::PORTABLE));
        if file.check(block, context, skip_mac).is_ok() {
            return Ok(file);
        }
        if context.error.kind == ErrorKind::BlockOverrun {
            context.fail_sized(ErrorKind::Truncated, bytes.len(), bytes.len() + 1);
        }
        Err(context.error)
    }

    #[cfg_attr(target_os = "none", inline(never))]
    fn check(&mut self, block: &Block, context: &mut Context, skip_mac: bool) -> Outcome {
        let fixed = check_header(block.bytes, context)?;
        let is_encrypted = fixed[header::FLAGS] != 0;
        if is_encrypted || (!skip_mac && is_signed(fixed)) {
            let kind = if is_encrypted { ErrorKind::MissingKey } else { ErrorKind::Unchecked };
            return Err(context.fail_at(kind, 0, 0));
        }
        if word::<{ header::KEY_CHECK.start }>(fixed).to_le_bytes() != header::MAGIC {
            return Err(context.fail_at(ErrorKind::KeyCheck, header::KEY_CHECK.start as u32, 0));
        }
        let (at, limits) = (&mut self.first.descriptor, &self.options.limits);
        (self.version, *at) = (word::<{ header::VERSION.start }>(fixed), header::LEN as u32);
        self.rows = count_within(block, context, at, limits.rows, ErrorKind::RowLimit)?;
        self.first.left = count_within(block, context, at, limits.columns, ErrorKind::ColumnLimit)?;
        self.check_descriptors(block, context)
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
        self.column_from(&mut Context::new(Kernels::PORTABLE), &mut { self.first }, tag)
    }

    /// Searches from `next` and wraps around, so that asking in file order finds each column at once.
    pub(crate) fn column_from(
        &self,
        context: &mut Context,
        next: &mut Position,
        tag: u32,
    ) -> Option<Column<'f>> {
        for _ in 0..self.first.left {
            context.spend(1);
            if next.left == 0 {
                *next = self.first;
            }
            let column = self.next_column(context, next);
            if column.as_ref().is_some_and(|column| column.tag == tag) {
                return column;
            }
        }
        None
    }

    /// The column at `next`, which moves on.
    pub(crate) fn next_column(&self, context: &mut Context, next: &mut Position) -> Option<Column<'f>> {
        next.left = next.left.checked_sub(1)?;
        // Opening has checked every descriptor and the place of every block.
        self.read_column(context, next).map(Some).certain()
    }

    #[inline(always)]
    fn read_column(&self, context: &mut Context, next: &mut Position) -> Option<Column<'f>> {
        let Descriptor { tag, wire, encoding, count, length } =
            self.descriptor(&Block::of_file(self.bytes), context, &mut next.descriptor).ok()?;
        let offset = next.block;
        let block = Block { bytes: self.bytes.get(offset..)?.get(..length as usize)? };
        next.block += block.bytes.len();
        let (options, rows, version) = (self.options, self.rows, self.version as u8);
        Some(Column { block, offset, options, tag, rows, count, wire, encoding, version })
    }

    fn descriptor(&self, block: &Block, context: &mut Context, at: &mut u32) -> Outcome<Descriptor> {
        let (start, tag) = (*at, block.counter(context, at)?);
        if tag < 1 {
            return Err(context.fail_expecting(ErrorKind::BadTag, start, tag, 1));
        }
        let (wire, encoding) = (block.byte(context, at)?, block.byte(context, at)?);
        let count = if self.version < 107 { block.count(context, at)? } else { 0 };
        let length = u32::from_le_bytes(*block.take(context, at, 4)?.first_chunk().or_internal(context)?);
        Ok(Descriptor { tag: tag as u32, wire, encoding, count, length })
    }

    fn check_descriptors(&mut self, block: &Block, context: &mut Context) -> Outcome {
        let mut at = self.first.descriptor;
        let (mut blocks, mut last_tag, mut ascending) = (0u64, 0, true);
        for _ in 0..self.first.left {
            let start = at;
            let Descriptor { tag, wire, encoding, count, length } =
                self.descriptor(block, context, &mut at)?;
            // Fixed arrays of no elements are the one kind of RAW row that takes no bytes.
            let weightless = is_fixed_array(self.version as u8, wire) && count == 0;
            if encoding == Encoding::Raw as u8 && length < self.rows && !weightless {
                context.error.tag = tag;
                return Err(context.fail_expecting(ErrorKind::RawTooShort, start, length as i32, self.rows));
            }
            blocks += u64::from(length);
            ascending &= tag > last_tag;
            last_tag = tag;
        }
        self.first.block = at as usize;
        let (end, size) = (u64::from(at) + blocks, self.bytes.len() as u64);
        if end != size {
            return Err(context.fail(
                if end > size { ErrorKind::Truncated } else { ErrorKind::TrailingBytes },
                size,
                end,
            ));
        }
        if ascending { Ok(()) } else { self.check_tags_differ(block, context) }
    }

    /// With no memory to sort all tags in, holds some at a time and looks for each later one among them.
    fn check_tags_differ(&self, block: &Block, context: &mut Context) -> Outcome {
        const HELD: usize = if SMALL { 16 } else { 1024 };
        let (mut resume, mut left) = (self.first.descriptor, self.first.left as usize);
        while left > 0 {
            let (mut held, mut at) = (HeldTags::<HELD>::NONE, resume);
            for index in 0..left {
                let (start, tag) = (at, self.descriptor(block, context, &mut at)?.tag);
                if !held.add(tag) {
                    context.error.tag = tag;
                    return Err(context.fail_at(ErrorKind::DuplicateTag, start, 0));
                }
                if index < HELD {
                    resume = at;
                }
            }
            left = left.saturating_sub(HELD);
        }
        Ok(())
    }
}

/// The first `SIZE` tags that were added.
struct HeldTags<const SIZE: usize> {
    /// Ascending, except in the small build, where a scan of so few takes less code.
    tags: [u32; SIZE],
    count: usize,
}

impl<const SIZE: usize> HeldTags<SIZE> {
    const NONE: Self = Self { tags: [0; SIZE], count: 0 };

    /// Returns whether the tag differs from all that are held.
    fn add(&mut self, tag: u32) -> bool {
        let held = &self.tags[..self.count.min(SIZE)];
        let found = if SMALL {
            held.iter().position(|&earlier| earlier == tag).ok_or(self.count)
        } else {
            held.binary_search(&tag)
        };
        let Err(place) = found else { return false };
        if let Some(later) = self.tags.get_mut(place..=self.count) {
            later.iter_mut().fold(tag, |moved, slot| core::mem::replace(slot, moved));
            self.count += 1;
        }
        true
    }
}

fn count_within(
    block: &Block,
    context: &mut Context,
    at: &mut u32,
    limit: u32,
    over: ErrorKind,
) -> Outcome<u32> {
    let (start, count) = (*at, block.count(context, at)?);
    if count <= limit { Ok(count) } else { Err(context.fail_expecting(over, start, count as i32, limit)) }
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
        self.file.next_column(&mut Context::new(Kernels::PORTABLE), &mut self.next)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.next.left as usize, Some(self.next.left as usize))
    }
}

impl ExactSizeIterator for Columns<'_> {}

/// One column's descriptor and its block, which has not been looked at yet.
#[derive(Clone, Copy, Debug)]
pub struct Column<'f> {
    pub(crate) block: Block<'f>,
    pub(crate) offset: usize,
    pub(crate) options: KeptOptions,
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
        self.block.bytes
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
        let context = &mut self.context();
        self.checked_type(context).map_err(|_| context.error)
    }

    /// The outermost encoding, or an error if the descriptor names an unknown one.
    pub fn encoding(&self) -> Result<Encoding> {
        let context = &mut self.context();
        self.checked_encoding(context).map_err(|_| context.error)
    }

    /// A context whose errors are about this column.
    #[cfg_attr(target_os = "none", inline(never))]
    pub(crate) fn context(&self) -> Context {
        let mut context = Context::new(self.options.kernels);
        context.turn_to(self.tag, self.offset);
        context
    }

    /// The encoding, if it fits the column's type.
    pub(crate) fn encoding_for(&self, context: &mut Context, of: ColumnType) -> Outcome<Encoding> {
        let encoding = self.checked_encoding(context)?;
        let legal = if of.array { EncodingSet::ARRAYS } else { of.element.encodings() };
        if legal.has(encoding) {
            Ok(encoding)
        } else {
            fail_on_descriptor(context, ErrorKind::IllegalEncoding, self.encoding)
        }
    }

    pub(crate) fn checked_type(&self, context: &mut Context) -> Outcome<ColumnType> {
        let (number, kind) = (self.wire & wire::ELEMENT, kind(self.wire));
        let Some(element) = Element::from_wire(number) else {
            return fail_on_descriptor(context, ErrorKind::UnknownElement, number);
        };
        if kind > if self.version < 107 { 2 } else { 1 } {
            return fail_on_descriptor(context, ErrorKind::UnknownKind, kind);
        }
        let holes = self.wire & wire::ELEMENT_NULLABLE != 0;
        if holes && (kind == 0 || self.version < 106) {
            return fail_on_descriptor(context, ErrorKind::IllegalAbsence, self.wire);
        }
        let nullable = self.wire & wire::NULLABLE != 0;
        Ok(ColumnType { element, array: kind != 0, nullable, element_nullable: holes })
    }

    fn checked_encoding(&self, context: &mut Context) -> Outcome<Encoding> {
        Encoding::from_wire(self.encoding)
            .map_or_else(|| fail_on_descriptor(context, ErrorKind::UnknownEncoding, self.encoding), Ok)
    }
}

/// Fails because of this byte of a descriptor.
#[inline(always)]
fn fail_on_descriptor<T>(context: &mut Context, kind: ErrorKind, byte: u8) -> Outcome<T> {
    Err(context.fail_sized(kind, byte.into(), 0))
}

#[cfg(feature = "defmt")]
impl defmt::Format for Column<'_> {
    fn format(&self, out: defmt::Formatter<'_>) {
        let (of, encoding) = (self.column_type().ok(), self.encoding().ok());
        defmt::write!(out, "tag {}: {}, {}, {} bytes", self.tag, of, encoding, self.block.bytes.len());
    }
}
