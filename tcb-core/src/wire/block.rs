//! Reads the format's primitives from one column's bytes.

use super::context::{Context, Failed, Outcome};
use crate::kernels::{self, SMALL};
use crate::terms::ErrorKind;
use crate::terms::format::{Encoding, EncodingSet};

/// It only reads: each caller keeps its own place, and errors go to the [`Context`].
#[derive(Clone, Copy, Debug)]
pub struct Block<'f> {
    pub bytes: &'f [u8],
}

impl<'f> Block<'f> {
    /// For the header and the descriptors. Places in a block are 32 bits, so it ends at 4 GiB.
    pub fn of_file(bytes: &'f [u8]) -> Self {
        Self { bytes: bytes.get(..u32::MAX as usize).unwrap_or(bytes) }
    }

    /// The bytes from `at` on. A stream that claims to start past the end has none, and overruns when it reads.
    #[cfg_attr(not(target_os = "none"), inline)]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn rest(&self, at: u32) -> &'f [u8] {
        // Otherwise the optimizer passes every `&Block` as two words, and Thumb has four registers for arguments.
        let block = if SMALL { core::hint::black_box(self) } else { self };
        block.bytes.get(at as usize..).unwrap_or_default()
    }

    pub fn take(&self, context: &mut Context, at: &mut u32, length: u32) -> Outcome<&'f [u8]> {
        let bytes = self.rest(*at).get(..length as usize).ok_or_else(|| overrun(context, *at))?;
        *at += length;
        Ok(bytes)
    }

    #[cfg_attr(target_os = "none", inline(never))]
    pub fn byte(&self, context: &mut Context, at: &mut u32) -> Outcome<u8> {
        let byte = *self.bytes.get(*at as usize).ok_or_else(|| overrun(context, *at))?;
        *at += 1;
        Ok(byte)
    }

    /// An encoding that is one of `legal`.
    pub fn encoding(&self, context: &mut Context, at: &mut u32, legal: EncodingSet) -> Outcome<Encoding> {
        let (start, number) = (*at, self.byte(context, at)?);
        let kind = match Encoding::from_wire(number) {
            Some(encoding) if legal.has(encoding) => return Ok(encoding),
            Some(_) => ErrorKind::IllegalEncoding,
            None => ErrorKind::UnknownEncoding,
        };
        Err(context.fail_at(kind, start, number.into()))
    }

    pub fn counter(&self, context: &mut Context, at: &mut u32) -> Outcome<i32> {
        let rest = self.rest(*at);
        match kernels::counter(rest) {
            Some((value, length)) => {
                *at += length as u32;
                Ok(value)
            }
            None if rest.len() < kernels::LONGEST_COUNTER => Err(overrun(context, *at)),
            None => Err(context.fail_at(ErrorKind::BadCounter, *at, 0)),
        }
    }

    pub fn counter64(&self, context: &mut Context, at: &mut u32) -> Outcome<u64> {
        let (start, mut folded) = (*at, 0u64);
        let mut weight = 1u64;
        loop {
            let byte = self.byte(context, at)?;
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
        Err(context.fail_at(ErrorKind::BadCounter, start, 0))
    }

    /// A counter that may not be negative.
    pub fn count(&self, context: &mut Context, at: &mut u32) -> Outcome<u32> {
        let (start, count) = (*at, self.counter(context, at)?);
        u32::try_from(count).map_err(|_| context.fail_at(ErrorKind::NegativeCount, start, count))
    }

    /// Believes in `count` things of at least `each` bytes only if the rest of the block can hold them.
    pub fn backs(&self, context: &mut Context, at: u32, count: u32, each: u32) -> Outcome {
        let held = u64::from(count) * u64::from(each) <= self.rest(at).len() as u64;
        if held { Ok(()) } else { Err(overrun(context, at)) }
    }

    pub fn ends_at(&self, context: &mut Context, at: u32) -> Outcome {
        match self.rest(at).len() {
            0 => Ok(()),
            left => Err(context.fail_at(ErrorKind::BlockLeftover, at, left.min(i32::MAX as usize) as i32)),
        }
    }
}

#[cold]
#[inline(never)]
pub fn overrun(context: &mut Context, at: u32) -> Failed {
    context.fail_at(ErrorKind::BlockOverrun, at, 0)
}
