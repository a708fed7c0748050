//! Reads many values of a field at once.

use bytemuck::{Pod, must_cast_slice_mut, try_cast_slice_mut};

use super::field::FieldView;
use super::key_part::KeyPart;
use crate::image::{Meaning, Part};
use crate::kernels::{Kernels, SMALL, WINDOW, head, load_strided};
use crate::terms::format::Element;
use crate::terms::{Error, ErrorKind, Impossible, Result, ValueType};

impl FieldView<'_> {
    /// Copies values without their flags, as [`ValueType`] lays them out, and returns how many: a scalar field's
    /// from `row` on, or the elements of that row's array. `out` is aligned for the type.
    ///
    /// The compact layout unpacks them on the SIMD kernels.
    pub fn unpack_bytes(&self, row: usize, out: &mut [u8]) -> Result<usize> {
        let (of, misuse) = (self.record.of.value, |_| Error::of(ErrorKind::Misuse).with_tag(self.record.tag));
        let (first, available, step) = self.stretch_from(row);
        let (size, scale) = (of.size(), of.size().trailing_zeros());
        let count = available.min(out.len() >> scale);
        let out = head(out, count << scale);
        let kernels = if self.portable { Kernels::PORTABLE } else { Kernels::best() };
        let are_bits = self.record.meaning == Meaning::Plain && of != ValueType::Str;
        // An empty buffer may have any address.
        if SMALL || !self.compact || of == ValueType::Uuid || count == 0 {
            for (index, slot) in out.chunks_mut(size).enumerate() {
                put(slot, self.any_value(first + index * step));
            }
        } else if are_bits && size == 4 {
            self.lane(Part::Values).unpack::<u32>(kernels, first, try_cast_slice_mut(out).map_err(misuse)?);
        } else if are_bits && size == 8 {
            self.lane(Part::Values).unpack::<u64>(kernels, first, try_cast_slice_mut(out).map_err(misuse)?);
        } else {
            let mut window = [0u32; WINDOW];
            for (index, part) in out.chunks_mut(WINDOW * size).enumerate() {
                let words = head(&mut window, part.len() >> scale);
                self.lane(Part::Values).unpack(kernels, first + index * WINDOW, words);
                part.chunks_mut(size)
                    .zip(words)
                    .for_each(|(slot, word)| put(slot, self.interpret(of, *word)));
            }
        }
        Ok(count)
    }

    /// What unpacking from `row` covers: the first slot, the number of values, and the distance between them.
    pub(super) fn stretch_from(&self, row: usize) -> (usize, usize, usize) {
        match self.row(row) {
            Some(_) if self.record.of.array => (self.slots(row).0, self.len(row), self.step as usize),
            Some(slot) => (slot.at, self.rows() - row, self.stride as usize),
            None => (0, 0, 0),
        }
    }

    /// The *word* of the value with this number: an integer itself, or what tells a string from the others of its
    /// field. Values with the same word are equal, if the field [`has_words`](Self::has_words).
    #[inline(always)]
    pub(crate) fn word(&self, value: u32) -> i64 {
        let at = self.slot_of(value);
        match self.record.of.value {
            ValueType::I32 | ValueType::Enum if !SMALL && !self.compact => self.read::<i32>(at).into(),
            ValueType::I32 | ValueType::Enum | ValueType::Str if !SMALL && self.compact => {
                (self.lane(Part::Values).get::<u32>(at) as i32).into()
            }
            ValueType::Str if !SMALL => self.read::<usize>(at) as i64,
            _ => self.any_word(value),
        }
    }

    #[inline(never)]
    fn any_word(&self, value: u32) -> i64 {
        match self.part(value) {
            KeyPart::Int(word) => word,
            // Each string of a dictionary has an address of its own.
            KeyPart::Bytes(text) => text.as_ptr().addr() as i64,
            _ => 0,
        }
    }

    pub(crate) fn has_words(&self) -> bool {
        self.record.of.value.is_integer() || self.record.of.value.element() == Element::String
    }

    /// Fills `out` with the [`word`](Self::word)s from value number `first` on. `spare` is at least as long.
    pub(crate) fn words(&self, kernels: Kernels, first: u32, out: &mut [i64], spare: &mut [u32]) {
        let (of, at) = (self.record.of, self.slot_of(first));
        let step = if of.array { self.step } else { self.stride } as usize;
        // Inline arrays leave gaps between their rows.
        let is_even = !SMALL && (self.compact || of.length == 0);
        match (of.value, self.compact) {
            (
                ValueType::I32
                | ValueType::Enum
                | ValueType::Str
                | ValueType::I8
                | ValueType::U8
                | ValueType::I16
                | ValueType::U16,
                true,
            ) if is_even => {
                let narrow = head(spare, out.len());
                self.lane(Part::Values).unpack(kernels, at, narrow);
                kernels.vectorized(
                    #[inline(always)]
                    || out.iter_mut().zip(narrow).for_each(|(word, narrow)| *word = (*narrow as i32).into()),
                );
            }
            (ValueType::I64 | ValueType::Ticks, true) if is_even && self.record.meaning == Meaning::Plain => {
                self.lane(Part::Values).unpack::<u64>(kernels, at, must_cast_slice_mut(out));
            }
            (ValueType::I32 | ValueType::Enum, false) if is_even => {
                self.gather(kernels, at, step, out, |cell: i32| cell.into())
            }
            (ValueType::I64 | ValueType::Ticks, false) if is_even => {
                self.gather(kernels, at, step, out, |cell| cell)
            }
            (ValueType::I8, false) if is_even => self.gather(kernels, at, step, out, |cell: i8| cell.into()),
            (ValueType::U8, false) if is_even => self.gather(kernels, at, step, out, |cell: u8| cell.into()),
            (ValueType::I16, false) if is_even => {
                self.gather(kernels, at, step, out, |cell: i16| cell.into())
            }
            (ValueType::U16, false) if is_even => {
                self.gather(kernels, at, step, out, |cell: u16| cell.into())
            }
            (ValueType::U32, false) if is_even => {
                self.gather(kernels, at, step, out, |cell: u32| cell.into())
            }
            (ValueType::Str, false) if is_even => {
                self.gather(kernels, at, step, out, |address: usize| address as i64)
            }
            _ => (first..).zip(out).for_each(|(value, word)| *word = self.word(value)),
        }
    }

    /// Fills `out` with a scalar field's [`word`](Self::word)s in these rows.
    #[inline(never)]
    pub(crate) fn words_in(&self, rows: &[u32], out: &mut [i64]) {
        let each = rows.iter().zip(out);
        match (self.record.of.value, self.compact) {
            (ValueType::I32 | ValueType::Enum, false) => {
                let (first, stride) = (self.slot_of(0), self.stride as usize);
                each.for_each(|(&row, word)| *word = self.read::<i32>(first + row as usize * stride).into());
            }
            (ValueType::I32 | ValueType::Enum, true) => {
                let lane = self.lane(Part::Values);
                each.for_each(|(&row, word)| *word = (lane.get::<u32>(row as usize) as i32).into());
            }
            _ => each.for_each(|(&row, word)| *word = self.word(row)),
        }
    }

    #[inline(always)]
    fn gather<T: Pod>(
        &self,
        kernels: Kernels,
        at: usize,
        step: usize,
        out: &mut [i64],
        word: impl Fn(T) -> i64,
    ) {
        // With a constant step, the compiler loads whole vectors.
        let gathered = if step == size_of::<T>() {
            kernels.vectorized(
                #[inline(always)]
                || load_strided(self.bytes, at, size_of::<T>(), out, word),
            )
        } else {
            load_strided(self.bytes, at, step, out, word)
        };
        gathered.certain();
    }
}

#[inline(always)]
fn put(slot: &mut [u8], value: [u8; 16]) {
    slot.iter_mut().zip(value).for_each(|(to, byte)| *to = byte);
}
