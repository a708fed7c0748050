//! What the passes of an index have in common.

use bytemuck::Pod;

use crate::build::entries::Entries;
use crate::build::window::Memo;
use crate::terms::ErrorKind;
use crate::view::{Index, KeyPart};
use crate::wire::{Context, OrInternal, Outcome};

/// What a pass works with during one step.
pub struct Bench<'b> {
    /// The key as far as it is built, and its fields.
    pub index: &'b Index<'b>,
    /// The memory that the pass took, which lies behind all that `index` reads.
    pub memory: &'b mut [u8],
    pub entries: &'b mut Entries,
    pub memo: &'b mut Option<Memo>,
    pub key_limit: u32,
}

/// How a step of a pass ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Working,
    Done,
    /// This form of index does not suit the keys, and the next one is to be tried.
    Unsuited,
    /// The key is unique, and another row has the key of the value with this number.
    Duplicate(u32),
}

impl Verdict {
    pub fn done_if(is_done: bool) -> Self {
        if is_done { Self::Done } else { Self::Working }
    }
}

/// A pass's memory as what it holds.
#[inline(always)]
pub fn items<'m, T: Pod>(context: &mut Context, memory: &'m mut [u8]) -> Outcome<&'m mut [T]> {
    bytemuck::try_cast_slice_mut(memory).ok().or_internal(context)
}

/// The limit on a key's strings is what bounds one comparison.
#[inline(always)]
pub fn check_size(context: &mut Context, parts: &[KeyPart], limit: u32) -> Outcome {
    for part in parts {
        if let KeyPart::Bytes(text) = part
            && text.len() > limit as usize
        {
            return Err(context.fail(ErrorKind::KeyLimit, text.len() as u64, limit.into()));
        }
    }
    Ok(())
}
