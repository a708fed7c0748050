//! What the passes of an index have in common.

use bytemuck::Pod;

use crate::build::entries::{Batch, Entries};
use crate::build::window::{Memo, Window};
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
    pub window: &'b mut Window,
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

impl Bench<'_> {
    /// Hands `work` the next batch of entries, and says whether they were the last.
    #[inline(always)]
    pub fn with_batch(
        &mut self,
        context: &mut Context,
        work: impl FnOnce(&mut Context, &Batch, Tools) -> Outcome<Verdict>,
    ) -> Outcome<Verdict> {
        let batch = self.entries.read(context, &self.index.fields, &mut self.window.words);
        let tools = Tools {
            index: self.index,
            memory: self.memory,
            entries: self.entries,
            memo: &mut self.window.memo,
        };
        Ok(match work(context, &batch, tools)? {
            Verdict::Working => Verdict::done_if(self.entries.is_done(&self.index.fields)),
            other => other,
        })
    }
}

/// The rest of a [`Bench`], while its window holds a batch.
pub struct Tools<'t> {
    pub index: &'t Index<'t>,
    pub memory: &'t mut [u8],
    pub entries: &'t mut Entries,
    pub memo: &'t mut Option<Memo>,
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
