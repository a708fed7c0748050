//! One column's bytes, and the error and the work of whatever is reading them.

use bytemuck::Pod;

use crate::error::{Error, ErrorKind};
use crate::file::{Column, File};
use crate::format::{ColumnType, Encoding, EncodingSet};
use crate::kernels::{self, Kernels};

/// Says that the [`Block`] holds an error. It keeps results in registers, and the code small.
#[derive(Debug)]
pub struct Failed;

pub type Outcome<T = ()> = Result<T, Failed>;

#[derive(Debug)]
pub struct Block<'f> {
    pub bytes: &'f [u8],
    pub kernels: Kernels,
    /// Grows by about one for each value, counter or sixteen bytes of text.
    pub work: usize,
    pub error: Error,
    origin: usize,
}

impl<'f> Block<'f> {
    pub fn new(bytes: &'f [u8], origin: usize, tag: u32, kernels: Kernels) -> Self {
        Self { bytes, kernels, work: 0, error: Error::of(ErrorKind::Misuse).with_tag(tag), origin }
    }

    #[cfg_attr(target_os = "none", inline(never))]
    pub fn of(column: &Column<'f>) -> Self {
        Self::new(column.block, column.offset, column.tag, column.options.kernels)
    }

    /// For work that turns from column to column.
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn between_columns(file: &File) -> Self {
        Self::new(&[], 0, 0, file.options.kernels)
    }

    /// For the header and the descriptors. Places in a block are 32 bits, so it ends at 4 GiB.
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn of_file(bytes: &'f [u8]) -> Self {
        Self::new(bytes.get(..u32::MAX as usize).unwrap_or(bytes), 0, 0, Kernels::PORTABLE)
    }

    /// Turns to another column, and keeps the count of work.
    pub fn aim(&mut self, bytes: &'f [u8], origin: usize, tag: u32) {
        (self.bytes, self.origin, self.error.tag) = (bytes, origin, tag);
    }

    /// Records an error about the byte `at` of the block.
    #[cold]
    #[inline(never)]
    pub fn fail(&mut self, kind: ErrorKind, at: u32, found: i32, expected: u32) -> Failed {
        let offset = self.origin.wrapping_add(at as usize);
        self.error = Error { kind, offset, found: found.into(), expected: expected.into(), ..self.error };
        Failed
    }

    /// [`fail`](Self::fail) where no figure is expected.
    #[cold]
    #[inline(never)]
    pub fn fault(&mut self, kind: ErrorKind, at: u32, found: i32) -> Failed {
        self.fail(kind, at, found, 0)
    }

    /// Records an error that is about no particular byte.
    #[cold]
    #[inline(never)]
    pub fn refuse(&mut self, kind: ErrorKind, found: u64, expected: u64) -> Failed {
        self.error = Error::new(kind, found as i64, expected as i64).with_tag(self.error.tag);
        Failed
    }

    #[cold]
    #[inline(never)]
    pub fn misuse(&mut self) -> Failed {
        self.refuse(ErrorKind::Misuse, 0, 0)
    }

    pub fn mismatch(&mut self, found: ColumnType, wanted: ColumnType) -> Failed {
        self.refuse(ErrorKind::TypeMismatch, found.to_wire().into(), wanted.to_wire().into())
    }

    /// A count of values, or the error.
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn counted(&self, outcome: Outcome<usize>) -> Result<usize, Error> {
        outcome.map_err(|_| self.error)
    }

    #[cfg_attr(target_os = "none", inline(never))]
    pub fn spend(&mut self, work: usize) {
        self.work = self.work.saturating_add(work);
    }

    #[inline]
    pub fn rest(&self, at: u32) -> &'f [u8] {
        self.bytes.get(at as usize..).unwrap_or_default()
    }

    #[cold]
    #[inline(never)]
    pub fn overrun(&mut self, at: u32) -> Failed {
        self.fault(ErrorKind::BlockOverrun, at, 0)
    }

    #[cfg_attr(target_os = "none", inline(never))]
    pub fn take(&mut self, at: &mut u32, length: u32) -> Outcome<&'f [u8]> {
        let bytes = self.rest(*at).get(..length as usize).ok_or_else(|| self.overrun(*at))?;
        *at += length;
        Ok(bytes)
    }

    #[cfg_attr(target_os = "none", inline(never))]
    pub fn byte(&mut self, at: &mut u32) -> Outcome<u8> {
        Ok(self.take(at, 1)?.first().copied().unwrap_or(0))
    }

    /// An encoding that is one of `legal`.
    pub fn encoding(&mut self, at: &mut u32, legal: EncodingSet) -> Outcome<Encoding> {
        let (start, number) = (*at, self.byte(at)?);
        let kind = match Encoding::from_wire(number) {
            Some(encoding) if legal.has(encoding) => return Ok(encoding),
            Some(_) => ErrorKind::IllegalEncoding,
            None => ErrorKind::UnknownEncoding,
        };
        Err(self.fault(kind, start, number.into()))
    }

    pub fn counter(&mut self, at: &mut u32) -> Outcome<i32> {
        let rest = self.rest(*at);
        match kernels::counter(rest) {
            Some((value, length)) => {
                *at += length as u32;
                Ok(value)
            }
            None if rest.len() < kernels::LONGEST_COUNTER => Err(self.overrun(*at)),
            None => Err(self.fault(ErrorKind::BadCounter, *at, 0)),
        }
    }

    pub fn counter64(&mut self, at: &mut u32) -> Outcome<u64> {
        let (start, mut folded) = (*at, 0u64);
        let mut weight = 1u64;
        loop {
            let byte = self.byte(at)?;
            // The tenth byte has room for one bit.
            if weight >> 63 != 0 && byte > 1 {
                break;
            }
            folded |= u64::from(byte & 0x7F) * weight;
            weight <<= 7;
            if byte < 0x80 {
                return Ok(folded >> 1 ^ (folded & 1).wrapping_neg());
            }
        }
        Err(self.fault(ErrorKind::BadCounter, start, 0))
    }

    /// A counter that may not be negative.
    pub fn count(&mut self, at: &mut u32) -> Outcome<u32> {
        let (start, count) = (*at, self.counter(at)?);
        u32::try_from(count).map_err(|_| self.fault(ErrorKind::NegativeCount, start, count))
    }

    /// Believes in `count` things of at least `each` bytes only if the rest of the block can hold them.
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn backs(&mut self, at: u32, count: u32, each: u32) -> Outcome {
        let held = u64::from(count) * u64::from(each) <= self.rest(at).len() as u64;
        if held { Ok(()) } else { Err(self.overrun(at)) }
    }

    #[cfg_attr(target_os = "none", inline(never))]
    pub fn ends_at(&mut self, at: u32) -> Outcome {
        match self.rest(at).len() {
            0 => Ok(()),
            left => Err(self.fault(ErrorKind::BlockLeftover, at, left.min(i32::MAX as usize) as i32)),
        }
    }

    /// Bytes as lanes; the caller is at fault if there are any and they are misaligned.
    pub fn lanes<'o, T: Pod>(&mut self, bytes: &'o mut [u8]) -> Outcome<&'o mut [T]> {
        if bytes.is_empty() {
            return Ok(&mut []);
        }
        bytemuck::try_cast_slice_mut(bytes).map_err(|_| self.misuse())
    }
}

/// At most the first `count` items.
#[inline(always)]
pub fn head<T>(items: &mut [T], count: usize) -> &mut [T] {
    let count = count.min(items.len());
    &mut items[..count]
}

/// At most `count` items from `start` on.
#[inline(always)]
pub fn slice_mut<T>(items: &mut [T], start: usize, count: usize) -> &mut [T] {
    head(items.get_mut(start..).unwrap_or_default(), count)
}
