//! What the passes of an index have in common.

use bytemuck::Pod;

use crate::build::entries::{Batch, Entries};
use crate::build::groups::find_groups;
use crate::build::window::{Memo, Window};
use crate::kernels::CHUNK;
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
    /// Hands `work` batches of entries until the step is long enough, and says whether they were the last.
    #[inline(always)]
    pub fn with_batches(
        &mut self,
        context: &mut Context,
        mut work: impl FnMut(&mut Context, &mut Batch, Tools) -> Outcome<Verdict>,
    ) -> Outcome<Verdict> {
        let stop = context.work.saturating_add(CHUNK);
        loop {
            let batch = &mut self.entries.read(context, &self.index.fields, &mut self.window.words);
            let tools = Tools {
                index: self.index,
                memory: self.memory,
                entries: self.entries,
                memo: &mut self.window.memo,
            };
            match work(context, batch, tools)? {
                Verdict::Working if self.entries.is_done(&self.index.fields) => return Ok(Verdict::Done),
                Verdict::Working if context.work < stop => {}
                verdict => return Ok(verdict),
            }
        }
    }
}

/// The rest of a [`Bench`], while its window holds a batch.
pub struct Tools<'t> {
    pub index: &'t Index<'t>,
    pub memory: &'t mut [u8],
    pub entries: &'t mut Entries,
    pub memo: &'t mut Option<Memo>,
}

impl Tools<'_> {
    /// Turns the batch's words into their groups in the key's own finder.
    #[inline(always)]
    pub fn find_groups(&mut self, context: &mut Context, batch: &mut Batch) -> Outcome {
        find_groups(context, self.entries, batch, (&self.index.fields, self.index), self.memo)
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
