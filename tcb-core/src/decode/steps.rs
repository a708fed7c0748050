//! Measuring a column and making its dictionary, spread over several calls.

use super::dictionary::Dictionary;
use super::expand::{Buffers, Expand, Strings};
use super::plan::{Plan, divide};
use crate::terms::{ErrorKind, Result};
use crate::wire::{Block, Column, Context, OrInternal, Progress, Runner};

impl<'f> Column<'f> {
    /// Starts [`measure`](Self::measure), to go on in steps.
    pub fn measuring(&self) -> Result<Measuring<'f>> {
        let (mut plan, context) = (Plan::idle(self), &mut self.context());
        plan.opener.start(context, self).map_err(|_| context.error)?;
        Ok(Measuring { plan, runner: Runner::Running })
    }
}

/// A column being measured. Every call needs the same scratch, unchanged, except that one which was too
/// small can be replaced.
#[derive(Clone, Debug)]
pub struct Measuring<'f> {
    plan: Plan<'f>,
    runner: Runner,
}

impl<'f> Measuring<'f> {
    /// Does about `budget` units of work: one is a value or a few bytes of text. Returns whether all is done.
    pub fn step(&mut self, scratch: &mut [u8], budget: usize) -> Result<bool> {
        let context = &mut self.plan.column.context();
        let outcome = self.runner.run(context, budget, |context| self.plan.step(context, scratch));
        if outcome.is_err_and(|error| error.kind == ErrorKind::ScratchTooSmall) {
            self.runner = Runner::Running;
        }
        outcome
    }

    /// Does the rest of the work.
    pub fn finish(&mut self, scratch: &mut [u8]) -> Result<Plan<'f>> {
        self.step(scratch, usize::MAX).map(|_| self.plan.clone())
    }
}

impl<'f> Plan<'f> {
    /// Starts [`dictionary`](Self::dictionary), to go on in steps.
    pub fn expansion<'a, 's>(
        &self,
        strings: Strings,
        memory: &'a mut [u8],
        scratch: &'s mut [u8],
    ) -> Result<Expansion<'a, 's>>
    where
        'f: 'a,
    {
        let (mut context, needs) = (self.column.context(), self.needs(strings));
        let buffers = divide(&mut context, &needs, memory, scratch).map_err(|_| context.error)?;
        let expand = self.expand(strings, &needs);
        Ok(Expansion { block: self.column.block, context, expand, buffers, runner: Runner::Running })
    }
}

/// A dictionary in the making, from [`Plan::expansion`].
#[derive(Debug)]
pub struct Expansion<'a, 's> {
    block: Block<'a>,
    context: Context,
    expand: Expand,
    buffers: Buffers<'a, 's>,
    runner: Runner,
}

impl<'a> Expansion<'a, '_> {
    /// Does about `budget` units of work: one is a value or a few bytes of text. Returns whether all is done.
    pub fn step(&mut self, budget: usize) -> Result<bool> {
        self.runner.run(&mut self.context, budget, |context| {
            self.expand.step(&self.block, context, &mut self.buffers)?;
            Ok(Progress::done_if(self.expand.is_done()))
        })
    }

    /// Does the rest of the work. The scratch is free again afterwards.
    pub fn finish(mut self) -> Result<Dictionary<'a>> {
        self.step(usize::MAX)?;
        let dictionary =
            self.expand.dictionary(&self.block, &mut self.buffers).or_internal(&mut self.context);
        self.context.result(dictionary)
    }
}
