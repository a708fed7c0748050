//! Loads a table in bounded steps.

use super::arena::Arena;
use super::fill::{Filling, WINDOW_WORDS, Window};
use super::opening::Opening;
use super::space::{Mark, Space};
use super::{LoadOptions, Settings};
use crate::compact::Packer;
use crate::error::{Error, ErrorKind, Result};
use crate::file::File;
use crate::kernels::Kernels;
use crate::keys::Indexing;
use crate::schema::{self, Describe, PointerWidth};
use crate::streams::{Block, CHUNK, Outcome, slice_mut};
use crate::table::{FieldRecord, Layout, Table, TableRecord, plain, plain_mut};

/// Rows are filled a batch at a time across all fields, so that they stay in cache in between.
const BATCH_BYTES: u32 = 24 << 10;
/// Fewer rows than this would not repay turning to a field, and more would not fit the window.
const BATCH_ROWS: (u32, u32) = (128, 512);

#[derive(Clone, Debug)]
enum Phase {
    NextField,
    Opening,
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
    space: Space,
    table: TableRecord,
    phase: Phase,
    /// The field or key in hand.
    index: usize,
    opening: Opening<'f>,
    /// Where the fields wait, and the scratch that is out with them.
    fillings: u32,
    between_fields: Mark,
    batch_end: u32,
}

/// Takes what a table needs before any field is opened. Returns its record, and where its fields wait.
pub(super) fn take_first_memory(
    block: &mut Block,
    space: &mut Space,
    file: &File,
    counts: [usize; 3],
    layout: Layout,
) -> Outcome<(TableRecord, u32)> {
    let [fields, keys, row_size] = counts;
    let (rows, portable) = (file.rows, file.options.kernels == Kernels::PORTABLE);
    let mut table = TableRecord {
        rows,
        fields: fields as u16,
        keys: keys as u16,
        layout,
        portable,
        ..Default::default()
    };
    space.resident(block, table.key_at(keys).into(), 1)?;
    if layout == Layout::Rows {
        table.row_size = row_size as u32;
        table.cells = space.resident(block, u64::from(rows) * row_size as u64, 16)?;
    }
    let waiting = match layout {
        Layout::Rows => fields,
        Layout::Columns => fields.min(1),
        Layout::Compact => 0,
    };
    Ok((table, space.temporary(block, (waiting * size_of::<Filling>()) as u64, 0)?))
}

impl<'f, 'a> Loader<'f, 'a> {
    /// Checks and copies the schema, and reads no block yet. An error is kept for the first step.
    pub fn new(
        file: &File<'f>,
        schema: &impl Describe,
        arena: Arena<'a>,
        options: &LoadOptions<'f, 'a>,
    ) -> Self {
        let mut loader = Self::idle(file, arena, options.settings);
        loader.begin(schema);
        loader
    }

    #[inline(always)]
    pub(super) fn idle(file: &File<'f>, arena: Arena<'a>, settings: Settings) -> Self {
        let space = Space::new(arena.free(), PointerWidth::NATIVE, false);
        let (table, phase, opening) = (TableRecord::default(), Phase::NextField, Opening::new());
        Self {
            file: *file,
            arena,
            settings,
            space,
            table,
            phase,
            index: 0,
            opening,
            fillings: 0,
            between_fields: Mark::default(),
            batch_end: 0,
        }
    }

    pub(super) fn begin(&mut self, schema: &impl Describe) {
        if let Err(error) = self.write_directory(schema) {
            self.phase = Phase::Failed(error);
        }
    }

    fn write_directory(&mut self, schema: &impl Describe) -> Result<()> {
        let Settings { layout, pointer, measured, .. } = self.settings;
        let bad = Error::of(ErrorKind::BadSchema);
        if pointer != PointerWidth::NATIVE {
            return Err(Error::of(ErrorKind::Misuse));
        }
        let (block, counts) =
            (&mut self.block(), [schema.field_count(), schema.key_count(), schema.row_size()]);
        schema::check_counts(counts, layout)?;
        self.space.need(block, measured.peak() as u64).map_err(|_| block.error)?;
        (self.table, self.fillings) =
            take_first_memory(block, &mut self.space, &self.file, counts, layout).map_err(|_| block.error)?;
        self.between_fields = self.space.scratch;
        let memory = self.arena.free_bytes();
        put(memory, 0, &self.table);
        for index in 0..counts[0] {
            let field = schema.field(index).ok_or(bad)?;
            let offset =
                if layout == Layout::Rows { u32::try_from(field.offset).unwrap_or(u32::MAX) } else { 0 };
            let record = FieldRecord::new(
                field.tag,
                field.of,
                field.required,
                self.table.cells.saturating_add(offset),
            );
            put(memory, TableRecord::field_at(index), &record);
        }
        // The copy is what gets checked, so that nothing depends on the schema answering the same twice.
        let (table, copy) = (&self.table, &*memory);
        let field = |index| {
            plain::<FieldRecord>(copy, TableRecord::field_at(index))
                .map(|record| (record.tag, record.of, record.cells - table.cells))
        };
        schema::check_fields(counts[0], &field, (layout == Layout::Rows).then_some(table.row_size), pointer)?;
        for index in 0..counts[1] {
            let copy = &*memory;
            let field = |index| {
                plain::<FieldRecord>(copy, TableRecord::field_at(index)).map(|record| (record.tag, record.of))
            };
            let mut key = schema::check_key(schema.key(index), counts[0], field)?;
            if measured.is_hashed(index) {
                key.order = crate::table::Order::Hashed;
            }
            put(memory, self.table.key_at(index), &key);
        }
        Ok(())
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
        if COMPACT != (self.settings.layout == Layout::Compact) {
            return Err(Error::of(ErrorKind::Misuse));
        }
        let (mut block, mut window) = (self.block(), [0; WINDOW_WORDS]);
        self.opening.aim(&mut block);
        loop {
            let outcome = match &self.phase {
                Phase::Done => return Ok(true),
                Phase::Failed(error) => return Err(*error),
                _ if block.work > budget => return Ok(false),
                Phase::NextField | Phase::Opening => match self.open(&mut block) {
                    Ok(true) if COMPACT => self.start_packing(&mut block),
                    Ok(true) => self.start_filling(&mut block),
                    other => other.map(drop),
                },
                Phase::Packing(_) if COMPACT => self.pack(&mut block),
                Phase::Filling { .. } if !COMPACT => self.fill(&mut block, &mut window),
                _ => self.index_keys(&mut block),
            };
            if outcome.is_err() {
                self.phase = Phase::Failed(block.error);
            }
        }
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
        self.step_as::<COMPACT>(usize::MAX)?;
        self.phase = Phase::Failed(Error::of(ErrorKind::Misuse));
        Ok(Table::of_loaded(self.arena.keep(self.space.table_size() as usize)))
    }

    /// Gives the arena back, and ends the load.
    pub fn take_arena(&mut self) -> Arena<'a> {
        self.phase = Phase::Failed(Error::of(ErrorKind::Misuse));
        core::mem::take(&mut self.arena)
    }

    /// Loads a table with one key, up to where it shows whether the rows are sorted by it.
    pub(super) fn finds_disorder<const COMPACT: bool>(&mut self) -> Result<bool> {
        while !self.step_as::<COMPACT>(0)? {
            if matches!(&self.phase, Phase::Indexing(indexing) if indexing.found_disorder()) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn block(&self) -> Block<'f> {
        Block::new(&[], 0, 0, self.file.options.kernels)
    }

    /// Returns whether a field has just become open.
    fn open(&mut self, block: &mut Block<'f>) -> Outcome<bool> {
        let memory = self.arena.free_bytes();
        if let Phase::Opening = self.phase {
            return self.opening.step(block, &mut self.space, memory, &self.settings);
        }
        if self.index < self.table.fields.into() {
            let record = plain(memory, TableRecord::field_at(self.index)).ok_or_else(|| block.misuse())?;
            self.opening.start(block, &self.file, record)?;
            self.phase = Phase::Opening;
        } else if self.table.layout == Layout::Rows {
            self.next_batch();
        } else {
            self.start_keys();
        }
        Ok(false)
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
        let TableRecord { rows, row_size, layout, .. } = self.table;
        let filling = Filling::new(
            block,
            &mut self.space,
            &mut self.opening,
            rows,
            (layout == Layout::Rows).then_some(row_size),
        )?;
        let at = self.filling_at();
        put(self.arena.free_bytes(), at, &filling);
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

    fn start_packing(&mut self, block: &mut Block<'f>) -> Outcome {
        let meaning = self.settings.measured.meaning(self.index);
        self.phase = Phase::Packing(Packer::new(block, &mut self.space, &mut self.opening, meaning)?);
        Ok(())
    }

    fn pack(&mut self, block: &mut Block<'f>) -> Outcome {
        if let Phase::Packing(packer) = &mut self.phase
            && packer.step(block, &mut self.space, self.arena.free_bytes(), &mut self.opening)?
        {
            self.save_field(block);
            self.next_field();
        }
        Ok(())
    }

    fn start_keys(&mut self) {
        (self.index, self.phase, self.space.scratch) = (0, Phase::NextKey, Mark::default());
    }

    fn index_keys(&mut self, block: &mut Block<'f>) -> Outcome {
        let (memory, key_limit) = (self.arena.free_bytes(), self.file.options.limits.key_bytes);
        match &mut self.phase {
            Phase::Indexing(indexing) => {
                if indexing.step(block, &mut self.space, memory, key_limit)? {
                    (self.index, self.phase) = (self.index + 1, Phase::NextKey);
                }
            }
            _ if self.index < self.table.keys.into() => {
                self.phase = Phase::Indexing(Indexing::new(self.table.key_at(self.index)))
            }
            _ => self.phase = Phase::Done,
        }
        Ok(())
    }
}

/// Writes a record into memory that was taken for it.
fn put<T: bytemuck::NoUninit>(memory: &mut [u8], at: u32, record: &T) {
    if let Some(place) = memory.get_mut(at as usize..).and_then(|rest| rest.get_mut(..size_of::<T>())) {
        place.copy_from_slice(bytemuck::must_cast_slice(core::slice::from_ref(record)));
    }
}
