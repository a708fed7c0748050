//! Writes a field's values into rows or into its column.

use bytemuck::{CheckedBitPattern, NoUninit, must_cast_slice, must_cast_slice_mut};

use super::directory::put_bytes;
use super::opening::Opening;
use super::space::Space;
use crate::column::Parts;
use crate::error::ErrorKind;
use crate::file::File;
use crate::kernels::{Kernels, SMALL, WINDOW};
use crate::schema::PointerWidth;
use crate::store::store_strided;
use crate::streams::{Block, CHUNK, Outcome, Values, head, slice_mut};
use crate::table::{FieldRecord, TableRecord};
use crate::value::ValueType;

/// Values wait here between being decoded and being spread over rows.
pub type Window = [u64; WINDOW_WORDS];
pub const WINDOW_WORDS: usize = if SMALL { WINDOW } else { 2 * WINDOW };

/// Slots in memory: groups of them `stride` apart, and `step` apart within a group.
#[derive(Clone, Copy, Debug, NoUninit, CheckedBitPattern)]
#[repr(C)]
struct Plane {
    first: u32,
    stride: u32,
    group: u32,
    step: u32,
}

impl Plane {
    fn evenly(first: u32, step: u32) -> Self {
        Self { first, stride: 0, group: u32::MAX, step }
    }

    fn shifted(self, bytes: u32) -> Self {
        Self { first: self.first + bytes, ..self }
    }

    /// Stores what `make` gives for each item, from `slot` on.
    #[inline(always)]
    fn store<T: Copy, const SIZE: usize>(
        self,
        memory: &mut [u8],
        slot: u32,
        mut items: &[T],
        mut make: impl FnMut(T) -> [u8; SIZE],
    ) {
        if SMALL {
            return (slot..).zip(items).for_each(|(slot, &item)| self.put(memory, slot, &make(item)));
        }
        let (group, step) = (self.group.max(1), self.step as usize);
        let (mut start, mut within) =
            (self.first as usize + (slot / group * self.stride) as usize, (slot % group) as usize);
        while !items.is_empty() {
            let (now, later) = items.split_at(items.len().min(group as usize - within));
            store_strided(memory, start + within * step, step, now, &mut make);
            (items, start, within) = (later, start + self.stride as usize, 0);
        }
    }

    /// One slot at a time serves every size in less code.
    #[inline(never)]
    fn put(&self, memory: &mut [u8], slot: u32, value: &[u8]) {
        let group = self.group.max(1);
        put_bytes(memory, self.first + slot / group * self.stride + slot % group * self.step, value);
    }

    fn store_views(
        self,
        kernels: Kernels,
        memory: &mut [u8],
        slot: u32,
        codes: &[u32],
        spans: &[[u32; 2]],
        text: usize,
    ) {
        // With the zero hidden, widening a span and adding the address is one vector operation.
        let base = core::hint::black_box([text, 0]);
        kernels.vectorized(
            #[inline(always)]
            move || {
                self.store(
                    memory,
                    slot,
                    codes,
                    #[inline(always)]
                    |code| {
                        let Some(span) = spans.get(code as usize) else {
                            core::hint::cold_path();
                            return view(0, 0);
                        };
                        bytemuck::must_cast([
                            base[0].wrapping_add(span[0] as usize),
                            base[1].wrapping_add(span[1] as usize),
                        ])
                    },
                );
            },
        );
    }

    #[inline(never)]
    fn scatter(self, memory: &mut [u8], slot: u32, size: usize, values: &[u8]) {
        match size {
            _ if SMALL => (slot..)
                .zip(values.chunks(size.max(1)))
                .for_each(|(slot, value)| self.put(memory, slot, value)),
            1 => self.store(memory, slot, values, |byte| [byte]),
            2 => self.store::<_, 2>(memory, slot, values.as_chunks().0, |value| value),
            4 => self.store::<_, 4>(memory, slot, values.as_chunks().0, |value| value),
            8 => self.store::<_, 8>(memory, slot, values.as_chunks().0, |value| value),
            _ => self.store::<_, 16>(memory, slot, values.as_chunks().0, |value| value),
        }
    }
}

/// Where a field's cells and values go.
#[derive(Clone, Copy, Debug, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub struct Places {
    stride: u32,
    slots: Plane,
}

impl Places {
    /// Takes the memory that an open field still needs.
    pub fn take(
        block: &mut Block,
        space: &mut Space,
        record: &mut FieldRecord,
        table: &TableRecord,
    ) -> Outcome<Self> {
        let (rows, row_size) = (table.rows, table.placed_row_size());
        let (of, cell) = (record.of, record.of.cell(space.pointer));
        if row_size.is_none() {
            record.cells = space.resident(block, u64::from(rows) * u64::from(cell.size), 16)?;
        }
        let stride = row_size.unwrap_or(cell.size);
        let slots = if of.is_slice() {
            Plane::evenly(
                space.resident(block, u64::from(record.values) * u64::from(cell.element), 16)?,
                cell.element,
            )
        } else if !of.array {
            Plane::evenly(record.cells, stride)
        } else if stride == cell.flag {
            Plane::evenly(record.cells, cell.element)
        } else {
            Plane { first: record.cells, stride, group: of.length, step: cell.element }
        };
        Ok(Self { stride, slots })
    }
}

/// A field between being opened and being full. It waits in scratch.
#[derive(Clone, Copy, Debug, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub struct Filling {
    parts: Parts,
    record: FieldRecord,
    origin: [u32; 2],
    block_length: u32,
    places: Places,
    /// The next value's slot, and how many values are known to belong there and after it.
    slot: u32,
    pending: u32,
    /// The rows of an array whose lengths have been read.
    row: u32,
}

impl Filling {
    #[inline(always)]
    pub fn new(opening: &Opening, places: Places) -> Self {
        let (origin, block_length) =
            opening.column.as_ref().map_or((0, 0), |column| (column.offset, column.block.len()));
        let (origin, block_length) = (bytemuck::must_cast(origin as u64), block_length as u32);
        Self {
            parts: opening.scan.parts,
            record: opening.record,
            origin,
            block_length,
            places,
            slot: 0,
            pending: 0,
            row: 0,
        }
    }

    /// The bytes of a column that filling would leave as they were, and that would then be no valid value.
    pub fn unfilled(&self, rows: u32) -> core::ops::Range<u32> {
        let FieldRecord { of, cells, in_file, .. } = self.record;
        let gaps = of.length > 0 && (of.nullable || !in_file);
        cells..cells + if gaps { rows * self.places.stride } else { 0 }
    }

    /// Works toward row `end`, and returns whether it is reached. `table` lies before the scratch, which starts at its end.
    pub fn step<'f>(
        &mut self,
        block: &mut Block<'f>,
        file: &File<'f>,
        (table, scratch): (&mut [u8], &[u8]),
        end: u32,
        window: &mut Window,
    ) -> Outcome<bool> {
        let origin = bytemuck::must_cast::<_, u64>(self.origin) as usize;
        let bytes = file.bytes().get(origin..).and_then(|rest| rest.get(..self.block_length as usize));
        block.aim(bytes.unwrap_or_default(), origin, self.record.tag);
        if !self.record.of.array {
            (self.pending, self.row) = (end - self.slot, end);
        }
        if self.pending > 0 {
            self.step_values(block, table, scratch, window)?;
        } else if self.row < end {
            self.step_arrays(block, table, end, window)?;
        }
        Ok(self.pending == 0 && self.row == end)
    }

    fn step_values(
        &mut self,
        block: &mut Block,
        table: &mut [u8],
        scratch: &[u8],
        window: &mut Window,
    ) -> Outcome {
        let (of, slots, values) = (self.record.of, self.places.slots, &mut self.parts.values);
        let (size, wanted) = (of.value.size(), (self.pending as usize).min(CHUNK));
        let count = if of.value == ValueType::Str {
            let codes: &mut [u32] = head(must_cast_slice_mut(window), wanted);
            let count = values.step(block, ValueType::Code32, must_cast_slice_mut(codes))?;
            let spans = scratch
                .get((self.record.entries_at as usize).wrapping_sub(table.len())..)
                .unwrap_or_default();
            block.spend(count);
            slots.store_views(
                block.kernels,
                table,
                self.slot,
                head(codes, count),
                bytemuck::try_cast_slice(spans.as_chunks::<8>().0).unwrap_or_default(),
                self.record.text(),
            );
            count
        } else if slots.step as usize == size && slots.stride == 0 {
            values.step(
                block,
                of.value,
                slice_mut(table, slots.first as usize + self.slot as usize * size, wanted * size),
            )?
        } else {
            let bytes = head(must_cast_slice_mut(window), wanted * size);
            let count = values.step(block, of.value, bytes)?;
            slots.scatter(table, self.slot, size, head(bytes, count * size));
            block.spend(count);
            count
        };
        if of.has_flagged_values() {
            let flags = if of.array { &mut self.parts.element_presence } else { &mut self.parts.presence };
            store_flags(block, flags, table, slots.shifted(size as u32), self.slot, count, window)?;
        }
        self.slot += count as u32;
        self.pending -= count as u32;
        Ok(())
    }

    /// Reads some rows' lengths and flags, which makes their elements pending.
    fn step_arrays(&mut self, block: &mut Block, table: &mut [u8], end: u32, window: &mut Window) -> Outcome {
        let FieldRecord { of, cells, in_file, .. } = self.record;
        let (cells, flag) = (Plane::evenly(cells, self.places.stride), of.cell(PointerWidth::NATIVE).flag);
        // An absent inline array has no elements, and its slots are skipped, so such rows go one at a time.
        let wanted = if of.length > 0 && of.nullable { 1 } else { (end - self.row) as usize };
        let (lengths, window) = window.split_at_mut(WINDOW_WORDS / 2);
        let lengths: &mut [u32] = head(must_cast_slice_mut(lengths), wanted);
        let count = self.parts.lengths.step(block, ValueType::I32, must_cast_slice_mut(lengths))?;
        let lengths = &*head(lengths, count);
        if of.nullable {
            store_flags(
                block,
                &mut self.parts.presence,
                table,
                cells.shifted(flag),
                self.row,
                count,
                window,
            )?;
        }
        if of.is_slice() {
            let (step, first) =
                (self.places.slots.step as usize, table.as_ptr().addr() + self.places.slots.first as usize);
            let mut next = self.slot;
            cells.store(table, self.row, lengths, |length| {
                next += length;
                view(first + (next - length) as usize * step, length)
            });
            self.pending = next - self.slot;
        } else {
            let absent = !in_file || of.nullable && must_cast_slice::<_, u8>(window).first() == Some(&0);
            match lengths.iter().position(|&length| length != of.length) {
                None => self.pending = count as u32 * of.length,
                Some(_) if absent && lengths.first() == Some(&0) => self.slot += count as u32 * of.length,
                Some(at) => {
                    return Err(block.refuse(
                        ErrorKind::ArrayLength,
                        u64::from(self.row) + at as u64,
                        of.length.into(),
                    ));
                }
            }
        }
        self.row += count as u32;
        Ok(())
    }
}

/// The bytes of a string's or an array's view.
#[inline(always)]
fn view(address: usize, length: u32) -> [u8; 2 * size_of::<usize>()] {
    bytemuck::must_cast([address, length as usize])
}

/// Leaves the flags in the window too; it holds a byte for as many as one step gives.
fn store_flags(
    block: &mut Block,
    flags: &mut Values,
    table: &mut [u8],
    to: Plane,
    slot: u32,
    count: usize,
    window: &mut [u64],
) -> Outcome {
    let bytes = head(must_cast_slice_mut(window), count);
    flags.read(block, ValueType::Bool, bytes)?;
    to.scatter(table, slot, 1, bytes);
    Ok(())
}
