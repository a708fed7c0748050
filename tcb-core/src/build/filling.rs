//! Writes one open field's values into their cells, in rows or in its column.

use bytemuck::{
    CheckedBitPattern, NoUninit, must_cast, must_cast_slice, must_cast_slice_mut, try_cast_slice,
};

use super::narrow;
use super::plane::{Plane, view};
use super::site::OpenField;
use super::window::{WINDOW_WORDS, Words};
use crate::decode::Streams;
use crate::image::{Details, FieldRecord, TableRecord};
use crate::kernels::{CHUNK, head, part, part_mut, partition_point, read};
use crate::terms::{ErrorKind, Impossible, PointerWidth, ValueType};
use crate::wire::{Block, Context, File, OrInternal, Outcome, Values};

/// A field between being opened and being full. It waits in scratch, and has one size on every target.
#[derive(Clone, Copy, Debug, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub struct Filling {
    streams: Streams,
    pub record: FieldRecord,
    /// A `u64`: where its block starts in the file.
    origin: [u32; 2],
    block_length: u32,
    /// From one row's cell to the next.
    stride: u32,
    slots: Plane,
    /// The next value's slot.
    slot: u32,
    /// How many values are known to belong there and after it.
    pending: u32,
    /// How many slots there belong to inline arrays that are absent or missing.
    blank: u32,
    /// The rows of an array whose lengths have been read.
    row: u32,
}

// Scratch that is held while keys are indexed must not change how their size is rounded.
const _: () = assert!(size_of::<Filling>().is_multiple_of(16));

/// The memory that filling works on.
pub struct Canvas<'m> {
    pub image: &'m mut [u8],
    /// The scratch that holds spans, and where it starts.
    pub spans: &'m [u8],
    pub spans_at: u32,
    pub window: &'m mut Words,
}

impl Filling {
    #[inline(always)]
    pub fn new(field: &OpenField, table: &TableRecord) -> Self {
        let (origin, block_length) =
            field.column.as_ref().map_or((0, 0), |column| (column.offset, column.block.bytes.len()));
        let (record, of) = (field.record, field.record.of);
        let cell = of.cell(PointerWidth::NATIVE);
        let stride = table.placed_row_size().unwrap_or(cell.size);
        let Details { record_size, member_offset, .. } = field.details;
        let slots = if record_size != 0 {
            Plane::evenly(record.elements + u32::from(member_offset), record_size.into())
        } else if of.is_slice() {
            Plane::evenly(record.elements, cell.element)
        } else if !of.array {
            Plane::evenly(record.cells, stride)
        } else if stride == cell.flag {
            Plane::evenly(record.cells, cell.element)
        } else {
            Plane { first: record.cells, stride, group: of.length, step: cell.element }
        };
        Self {
            streams: field.opener.streams,
            record,
            origin: must_cast(origin as u64),
            block_length: block_length as u32,
            stride,
            slots,
            slot: 0,
            pending: 0,
            blank: 0,
            row: 0,
        }
    }

    /// Makes errors name this field, and returns its block.
    #[inline(always)]
    fn turn_to<'f>(&self, context: &mut Context, file: &File<'f>) -> Outcome<Block<'f>> {
        let origin = must_cast::<_, u64>(self.origin) as usize;
        context.turn_to(self.record.tag, origin);
        Ok(Block { bytes: part(file.bytes(), origin, self.block_length as usize).or_internal(context)? })
    }

    /// Works toward row `end`, and returns whether it is reached.
    pub fn step(
        &mut self,
        context: &mut Context,
        file: &File,
        canvas: &mut Canvas,
        end: u32,
    ) -> Outcome<bool> {
        let block = &self.turn_to(context, file)?;
        if !self.record.of.array {
            (self.pending, self.row) = (end - self.slot, end);
        }
        if self.pending > 0 {
            self.step_values(block, context, canvas)?;
        } else if self.blank > 0 {
            self.step_blanks(context, canvas.image)?;
        } else if self.row < end {
            self.step_arrays(block, context, canvas, end)?;
        }
        Ok(self.pending == 0 && self.blank == 0 && self.row == end)
    }

    /// The first row's cell, if the field is a plain 32-bit member that can be stored abreast of others.
    pub fn word_cell(&self) -> Option<u32> {
        let of = self.record.of;
        let is_word = matches!(of.value, ValueType::I32 | ValueType::Enum | ValueType::F32);
        (is_word && !of.array && !of.nullable).then_some(self.record.cells)
    }

    /// Decodes the next rows of such a field, for the caller to store.
    pub fn read_words(&mut self, context: &mut Context, file: &File, out: &mut [u32]) -> Outcome {
        let block = &self.turn_to(context, file)?;
        let count =
            self.streams.values.read(block, context, self.record.of.value, must_cast_slice_mut(out))?;
        (count == out.len()).then_some(()).or_internal(context)
    }

    fn step_values(&mut self, block: &Block, context: &mut Context, canvas: &mut Canvas) -> Outcome {
        let (of, slots, values) = (self.record.of, self.slots, &mut self.streams.values);
        let (size, wanted) = (of.value.size(), (self.pending as usize).min(CHUNK));
        let count;
        if of.value == ValueType::Str {
            let codes: &mut [u32] = canvas.window.lend(wanted);
            count = values.step(block, context, ValueType::Code32, must_cast_slice_mut(codes))?;
            let at = self.record.entries_at.wrapping_sub(canvas.spans_at) as usize;
            let spans = part(canvas.spans, at, 8 * self.record.entries as usize)
                .and_then(|spans| try_cast_slice(spans).ok());
            let (spans, text) = (spans.or_internal(context)?, self.record.text_address(canvas.image));
            slots
                .store_views(context.kernels, canvas.image, self.slot, head(codes, count), spans, text)
                .or_internal(context)?;
            context.spend(count);
        } else if of.value.is_narrow() {
            count = self.step_narrow(block, context, canvas, wanted)?;
        } else if slots.is_packed_with(size) {
            let at = slots.first as usize + self.slot as usize * size;
            let out = part_mut(canvas.image, at, wanted * size).or_internal(context)?;
            count = values.step(block, context, of.value, out)?;
        } else {
            let bytes = canvas.window.lend(wanted * size);
            count = values.step(block, context, of.value, bytes)?;
            slots.scatter(canvas.image, self.slot, size, head(bytes, count * size)).or_internal(context)?;
            context.spend(count);
        }
        if of.has_flagged_values() {
            let flags =
                if of.array { &mut self.streams.element_presence } else { &mut self.streams.presence };
            let room = canvas.window.lend(count);
            store_flags(block, context, flags, room, canvas.image, slots.shifted(size as u32), self.slot)?;
        }
        self.slot += count as u32;
        self.pending -= count as u32;
        Ok(())
    }

    #[cfg_attr(not(target_os = "none"), inline(never))]
    fn step_narrow(
        &mut self,
        block: &Block,
        context: &mut Context,
        canvas: &mut Canvas,
        wanted: usize,
    ) -> Outcome<usize> {
        let of = self.record.of.value;
        let (words, misfit) =
            narrow::step(&mut self.streams.values, block, context, of, canvas.window, wanted)?;
        if let Some(misfit) = misfit {
            return Err(misfit.fail(context, self.row_of(canvas.image, self.slot + misfit.index)));
        }
        self.slots.store_low_bytes(canvas.image, self.slot, of.size(), words).or_internal(context)?;
        context.spend(words.len());
        Ok(words.len())
    }

    /// The row of a pending slot.
    fn row_of(&self, image: &[u8], slot: u32) -> u32 {
        let FieldRecord { of, cells, elements, .. } = self.record;
        if !of.is_slice() {
            return slot / of.length.max(1);
        }
        let address = image.as_ptr().addr() + (elements + slot * self.slots.step) as usize;
        partition_point(1..self.row, |row| {
            read::<usize>(image, cells + row * self.stride).certain() <= address
        }) - 1
    }

    /// Callers read these slots as their own types, so each gets zero, or a string that is empty but has an address.
    #[inline(never)]
    fn step_blanks(&mut self, context: &mut Context, image: &mut [u8]) -> Outcome {
        // The largest element is a string's view with its flag.
        let mut element = [0usize; 6];
        if self.record.of.value == ValueType::Str {
            element[0] = image.as_ptr().addr() + TableRecord::EMPTY_TEXT as usize;
        }
        let element = must_cast_slice(&element).get(..self.slots.step as usize).or_internal(context)?;
        let count = self.blank.min(CHUNK as u32);
        (self.slot..self.slot + count)
            .try_for_each(|slot| self.slots.put(image, slot, element))
            .or_internal(context)?;
        context.spend(count as usize);
        (self.slot, self.blank) = (self.slot + count, self.blank - count);
        Ok(())
    }

    /// Reads some rows' lengths and flags, which makes their elements pending.
    fn step_arrays(
        &mut self,
        block: &Block,
        context: &mut Context,
        canvas: &mut Canvas,
        end: u32,
    ) -> Outcome {
        let FieldRecord { of, cells, in_file, .. } = self.record;
        let cells = Plane::evenly(cells, self.stride);
        // An absent inline array has no elements, and its slots are left blank, so such rows go one at a time.
        let wanted = if of.length > 0 && of.nullable { 1 } else { (end - self.row) as usize };
        let wanted = wanted.min(WINDOW_WORDS);
        let (lengths, flags) = canvas.window.lend::<u32>(2 * wanted).split_at_mut(wanted);
        let count =
            self.streams.lengths.step(block, context, ValueType::I32, must_cast_slice_mut(lengths))?;
        let (lengths, flags) = (&*head(lengths, count), head(must_cast_slice_mut(flags), count));
        if of.nullable {
            let plane = cells.shifted(of.cell(PointerWidth::NATIVE).flag);
            store_flags(block, context, &mut self.streams.presence, flags, canvas.image, plane, self.row)?;
        }
        if of.is_slice() {
            let (step, first) =
                (self.slots.step as usize, canvas.image.as_ptr().addr() + self.record.elements as usize);
            let mut next = self.slot;
            let stored = cells.store(canvas.image, self.row, lengths, |length| {
                next += length;
                view(first + (next - length) as usize * step, length)
            });
            stored.or_internal(context)?;
            self.pending = next - self.slot;
        } else {
            let is_absent = !in_file || of.nullable && flags.first() == Some(&0);
            match lengths.iter().position(|&length| length != of.length) {
                None => self.pending = count as u32 * of.length,
                Some(_) if is_absent && lengths.first() == Some(&0) => self.blank = count as u32 * of.length,
                Some(at) => {
                    return Err(context.fail(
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

/// Reads as many flags as `room` holds into it, and stores them from `slot` on.
#[cfg_attr(target_os = "none", inline(always))]
fn store_flags(
    block: &Block,
    context: &mut Context,
    flags: &mut Values,
    room: &mut [u8],
    image: &mut [u8],
    to: Plane,
    slot: u32,
) -> Outcome {
    let mut done = 0;
    while let Some(rest @ [_, ..]) = room.get_mut(done..) {
        let count = flags.step(block, context, ValueType::Bool, rest)?;
        done += (flags.stream.left > 0 || count == rest.len()).then_some(count).or_internal(context)?;
    }
    to.scatter(image, slot, 1, room).or_internal(context)
}
