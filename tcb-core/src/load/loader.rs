//! Loads a table in bounded steps.

use super::arena::Arena;
use super::directory::{self, put};
use super::fill::{Filling, Places, WINDOW_WORDS, Window};
use super::measure::{self, MeasureField};
use super::opening::Opening;
use super::space::{Mark, Space};
use super::{LoadOptions, Settings};
use crate::column::Expand;
use crate::compact::Packer;
use crate::error::{Error, ErrorKind, Result};
use crate::file::File;
use crate::keys::Indexing;
use crate::schema::{Describe, PointerWidth};
use crate::streams::{Block, CHUNK, Failed, Outcome, slice_mut};
use crate::table::{Layout, Table, TableRecord, plain, plain_mut};

/// Rows are filled a batch at a time across all fields, so that they stay in cache in between.
const BATCH_BYTES: u32 = 24 << 10;
/// Fewer rows than this would not repay turning to a field, and more would not fit the window.
const BATCH_ROWS: (u32, u32) = (128, 512);

#[derive(Clone, Debug)]
// A narrower tag leaves padding, and each new phase would be copied in from the stack.
#[repr(u32)]
pub(super) enum Phase {
    NextField,
    Opening(Expand),
    Open,
    /// Bytes from `at` up to `end` are zeroed before the batch is filled.
    Filling {
        at: u32,
        end: u32,
    },
    Packing(Packer),
    NextKey,
    Indexing(Indexing),
    Done,
    Failed(Error),
}

/// A load that is spread over frames: call [`step`](Self::step) until it is done, then [`finish`](Self::finish).
///
/// It holds the arena meanwhile. [`take_arena`](Self::take_arena) gives that back at any time, which cancels
/// an unfinished load and leaves the arena with as much room as before.
#[derive(Debug)]
pub struct Loader<'f, 'a> {
    file: File<'f>,
    arena: Arena<'a>,
    settings: Settings,
    pub(super) space: Space,
    pub(super) table: TableRecord,
    pub(super) phase: Phase,
    /// The field or key in hand.
    index: usize,
    pub(super) opening: Opening<'f>,
    /// Where the fields wait, and the scratch that is out with them.
    fillings: u32,
    between_fields: Mark,
    batch_end: u32,
}

/// How open fields are stored. A program links only the method that it names.
#[derive(Debug)]
pub struct Method {
    pub(super) compact: bool,
    /// Starts on an open field, or goes on with it.
    store: for<'f> fn(&mut Loader<'f, '_>, &mut Block<'f>, &mut Window) -> Outcome,
    pub(super) measure: MeasureField,
}

impl Method {
    /// That of the compact layout, or that of the other two.
    pub const fn of<const COMPACT: bool>() -> &'static Self {
        if COMPACT {
            &Self { compact: true, store: |loader, block, _| loader.pack(block), measure: measure::packed }
        } else {
            &Self {
                compact: false,
                store: |loader, block, window| loader.fill(block, window),
                measure: measure::filled,
            }
        }
    }

    /// Whether it stores the compact layout.
    pub fn is_compact(&self) -> bool {
        self.compact
    }

    pub(super) fn check(&self, block: &mut Block, layout: Layout) -> Outcome {
        if self.compact == (layout == Layout::Compact) { Ok(()) } else { Err(block.misuse()) }
    }
}

impl<'f, 'a> Loader<'f, 'a> {
    /// Checks and copies the schema, and reads no block yet. An error is kept for the first step.
    pub fn new(
        file: &File<'f>,
        schema: &impl Describe,
        arena: Arena<'a>,
        options: &LoadOptions<'f, 'a>,
    ) -> Self {
        let mut loader = Self::idle(file, arena, &options.settings);
        loader.begin_or_fail(schema);
        loader
    }

    /// [`new`](Self::new) right in `place`, so that no copy of the loader lies on a small stack.
    #[doc(hidden)]
    #[inline(never)]
    pub fn new_in(
        place: &mut core::mem::MaybeUninit<Self>,
        file: &File<'f>,
        schema: &impl Describe,
        arena: Arena<'a>,
        options: &LoadOptions<'f, 'a>,
    ) {
        place.write(Self::idle(file, arena, &options.settings)).begin_or_fail(schema);
    }

    fn begin_or_fail(&mut self, schema: &impl Describe) {
        let block = &mut Block::between_columns(&self.file);
        if self.begin(block, schema).is_err() {
            self.fail(&block.error);
        }
    }

    #[cfg_attr(target_os = "none", inline(never))]
    pub(super) fn idle(file: &File<'f>, arena: Arena<'a>, settings: &Settings) -> Self {
        Self {
            file: *file,
            space: Space::new(arena.free(), PointerWidth::NATIVE, false),
            arena,
            settings: *settings,
            table: TableRecord::default(),
            phase: Phase::NextField,
            index: 0,
            opening: Opening::idle(),
            fillings: 0,
            between_fields: Mark::NONE,
            batch_end: 0,
        }
    }

    /// Forgets what it has done, and starts over in the same arena.
    #[cfg_attr(target_os = "none", inline(never))]
    pub(super) fn restart(&mut self, settings: Settings, dry: bool) {
        (self.space, self.settings) = (Space::new(self.arena.free(), settings.pointer, dry), settings);
        (self.phase, self.index, self.batch_end) = (Phase::NextField, 0, 0);
    }

    pub(super) fn free(&self) -> usize {
        self.arena.free()
    }

    pub(super) fn begin(&mut self, block: &mut Block, schema: &dyn Describe) -> Outcome {
        if self.settings.pointer != PointerWidth::NATIVE {
            return Err(block.misuse());
        }
        let Settings { layout, measured, .. } = &self.settings;
        directory::describe(block, &self.file, schema, *layout, &mut self.table)?;
        self.space.need(block, measured.peak() as u64)?;
        self.fillings = directory::take_memory(block, &mut self.space, &mut self.table)?;
        self.between_fields = self.space.scratch;
        directory::write(block, self.arena.free_bytes(), &self.table, schema, measured)
    }

    /// Does about `budget` units of work, and returns whether the table is ready to [`finish`](Self::finish).
    ///
    /// A unit is a value or a few bytes of text. A step always makes progress, and passes its budget by no more
    /// than a few thousand units. [`ErrorKind::ArenaTooSmall`] says what was needed so far, not the peak.
    pub fn step(&mut self, budget: usize) -> Result<bool> {
        if self.settings.layout == Layout::Compact {
            self.step_as::<true>(budget)
        } else {
            self.step_as::<false>(budget)
        }
    }

    /// [`step`](Self::step) for the compact layout alone, or for the other two alone, so that the linker can drop the rest.
    pub fn step_as<const COMPACT: bool>(&mut self, budget: usize) -> Result<bool> {
        self.step_by(Method::of::<COMPACT>(), budget)
    }

    #[doc(hidden)]
    pub fn step_by(&mut self, method: &Method, budget: usize) -> Result<bool> {
        let block = &mut Block::between_columns(&self.file);
        method
            .check(block, self.settings.layout)
            .and_then(|()| self.advance(block, method, budget))
            .map_err(|_| block.error)
    }

    #[inline(never)]
    pub(super) fn advance(&mut self, block: &mut Block<'f>, method: &Method, budget: usize) -> Outcome<bool> {
        block.work = 0;
        self.opening.aim(block);
        loop {
            let outcome = match &self.phase {
                Phase::Done => return Ok(true),
                Phase::Failed(error) => {
                    block.error = *error;
                    return Err(Failed);
                }
                _ if block.work > budget => return Ok(false),
                Phase::NextKey | Phase::Indexing(_) => self.index_keys(block),
                _ => self.store_fields(block, method, budget),
            };
            if outcome.is_err() {
                self.fail(&block.error);
            }
        }
    }

    /// Not inlined, so that the window is off the stack while keys are indexed.
    #[inline(never)]
    fn store_fields(&mut self, block: &mut Block<'f>, method: &Method, budget: usize) -> Outcome {
        let mut window = [0; WINDOW_WORDS];
        while block.work <= budget {
            match self.phase {
                Phase::NextField | Phase::Opening(_) => self.open(block)?,
                Phase::Open | Phase::Filling { .. } | Phase::Packing(_) => {
                    (method.store)(self, block, &mut window)?
                }
                _ => break,
            }
        }
        Ok(())
    }

    /// Does the rest of the work, and keeps the table in the arena. It can be called once.
    pub fn finish(&mut self) -> Result<Table<'a>> {
        if self.settings.layout == Layout::Compact {
            self.finish_as::<true>()
        } else {
            self.finish_as::<false>()
        }
    }

    /// [`finish`](Self::finish) for the compact layout alone, or for the other two alone.
    pub fn finish_as<const COMPACT: bool>(&mut self) -> Result<Table<'a>> {
        self.finish_by(Method::of::<COMPACT>())
    }

    #[cfg_attr(target_os = "none", inline(never))]
    #[doc(hidden)]
    pub fn finish_by(&mut self, method: &Method) -> Result<Table<'a>> {
        self.step_by(method, usize::MAX).map(|_| self.keep())
    }

    /// Only once the table is ready.
    pub(super) fn keep(&mut self) -> Table<'a> {
        self.end();
        Table::of_loaded(self.arena.keep(self.space.table_size() as usize))
    }

    #[cfg_attr(target_os = "none", inline(never))]
    fn fail(&mut self, error: &Error) {
        self.phase = Phase::Failed(*error);
    }

    fn end(&mut self) {
        self.fail(const { &Error::of(ErrorKind::Misuse) });
    }

    /// Gives the arena back, and ends the load.
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn take_arena(&mut self) -> Arena<'a> {
        self.end();
        core::mem::take(&mut self.arena)
    }

    /// Whether a key has just shown that the rows are not sorted by it.
    pub(super) fn found_disorder(&self) -> bool {
        matches!(&self.phase, Phase::Indexing(indexing) if indexing.found_disorder())
    }

    #[cfg_attr(target_os = "none", inline(never))]
    pub(super) fn open(&mut self, block: &mut Block<'f>) -> Outcome {
        let memory = self.arena.free_bytes();
        if let Phase::Opening(expand) = &mut self.phase {
            if self.opening.step(block, &mut self.space, memory, &self.settings, expand)? {
                self.phase = Phase::Open;
            }
        } else if self.index < self.table.fields.into() {
            let record = plain(memory, TableRecord::field_at(self.index)).ok_or_else(|| block.misuse())?;
            self.opening.start(block, &self.file, record)?;
            self.phase = Phase::Opening(Expand::IDLE);
        } else if self.table.layout == Layout::Rows {
            self.next_batch();
        } else {
            self.start_keys();
        }
        Ok(())
    }

    fn save_field(&mut self, block: &mut Block) {
        self.opening.record.counts_up = self.table.keys > 0 && self.opening.counts_up(block);
        put(self.arena.free_bytes(), TableRecord::field_at(self.index), &self.opening.record);
    }

    fn next_field(&mut self) {
        if self.table.layout != Layout::Rows {
            self.space.scratch = self.between_fields;
        }
        (self.index, self.phase) = (self.index + 1, Phase::NextField);
    }

    fn filling_at(&self) -> u32 {
        self.fillings
            + if self.table.layout == Layout::Rows { (self.index * size_of::<Filling>()) as u32 } else { 0 }
    }

    #[inline(never)]
    fn start_filling(&mut self, block: &mut Block<'f>) -> Outcome {
        let TableRecord { rows, layout, .. } = self.table;
        let places = Places::take(block, &mut self.space, &mut self.opening.record, &self.table)?;
        let (filling, at) = (&Filling::new(&self.opening, places), self.filling_at());
        put(self.arena.free_bytes(), at, filling);
        self.save_field(block);
        if layout == Layout::Rows {
            self.next_field();
        } else {
            let unfilled = filling.unfilled(rows);
            (self.batch_end, self.phase) = (rows, Phase::Filling { at: unfilled.start, end: unfilled.end });
        }
        Ok(())
    }

    fn next_batch(&mut self) {
        let TableRecord { rows, row_size, cells, .. } = self.table;
        if self.batch_end == rows {
            return self.start_keys();
        }
        let size = (BATCH_BYTES / row_size.max(1)).clamp(BATCH_ROWS.0, BATCH_ROWS.1) & !63;
        let (start, end) = (self.batch_end, rows.min(self.batch_end + size));
        (self.index, self.batch_end) = (0, end);
        self.phase = Phase::Filling { at: cells + start * row_size, end: cells + end * row_size };
    }

    fn fill(&mut self, block: &mut Block<'f>, window: &mut Window) -> Outcome {
        if let Phase::Open = self.phase {
            return self.start_filling(block);
        }
        let filling_at = self.filling_at();
        let memory = self.arena.free_bytes();
        if let Phase::Filling { at, end } = &mut self.phase
            && at < end
        {
            let count = (*end - *at).min(16 * CHUNK as u32);
            slice_mut(memory, *at as usize, count as usize).fill(0);
            block.spend(count as usize / 16);
            *at += count;
            return Ok(());
        }
        if self.index == self.table.fields.into() {
            block.spend(16);
            self.next_batch();
            return Ok(());
        }
        let (below, waiting) = memory.split_at_mut_checked(filling_at as usize).unwrap_or_default();
        let (table, scratch) =
            below.split_at_mut_checked(self.space.scratch_at() as usize).unwrap_or_default();
        let filling: &mut Filling = plain_mut(waiting, 0).ok_or_else(|| block.misuse())?;
        if filling.step(block, &self.file, (table, scratch), self.batch_end, window)? {
            if self.table.layout == Layout::Rows { self.index += 1 } else { self.next_field() }
        }
        Ok(())
    }

    /// Returns whether the open field is packed.
    pub(super) fn step_packing(&mut self, block: &mut Block<'f>) -> Outcome<bool> {
        if let Phase::Packing(packer) = &mut self.phase {
            return packer.step(block, &mut self.space, self.arena.free_bytes(), &mut self.opening);
        }
        self.phase = Phase::Packing(Packer::idle());
        if let Phase::Packing(packer) = &mut self.phase {
            packer.start(
                block,
                &mut self.space,
                &mut self.opening,
                self.settings.measured.meaning(self.index),
            )?;
        }
        Ok(false)
    }

    fn pack(&mut self, block: &mut Block<'f>) -> Outcome {
        if self.step_packing(block)? {
            self.save_field(block);
            self.next_field();
        }
        Ok(())
    }

    fn start_keys(&mut self) {
        (self.index, self.phase, self.space.scratch) = (0, Phase::NextKey, Mark::NONE);
    }

    #[cfg_attr(target_os = "none", inline(never))]
    fn index_keys(&mut self, block: &mut Block<'f>) -> Outcome {
        let (memory, key_limit) = (self.arena.free_bytes(), self.file.options.limits.key_bytes);
        match &mut self.phase {
            Phase::Indexing(indexing) => {
                if indexing.step(block, &mut self.space, memory, key_limit)? {
                    (self.index, self.phase) = (self.index + 1, Phase::NextKey);
                }
            }
            _ if self.index < self.table.keys.into() => {
                self.phase = Phase::Indexing(Indexing::new(block, memory, self.table.key_at(self.index))?)
            }
            _ => self.phase = Phase::Done,
        }
        Ok(())
    }
}
