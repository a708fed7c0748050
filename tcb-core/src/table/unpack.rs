//! Reads many values of a field at once.

use super::directory::Meaning;
use super::field::FieldView;
use crate::compact::Part;
use crate::error::{Error, ErrorKind, Result};
use crate::kernels::{Kernels, SMALL, WINDOW};
use crate::streams::head;
use crate::value::ValueType;

impl FieldView<'_> {
    /// Copies values without their flags, as [`ValueType`] lays them out, and returns how many: a scalar field's
    /// from `row` on, or the elements of that row's array. `out` is aligned for the type.
    ///
    /// The compact layout unpacks them on the SIMD kernels.
    pub fn unpack_bytes(&self, row: usize, out: &mut [u8]) -> Result<usize> {
        let (of, misuse) = (self.record.of, Error::of(ErrorKind::Misuse).with_tag(self.record.tag));
        let ((first, available), step) = match self.row(row) {
            Some(_) if of.array => (self.slots(row), self.step()),
            Some(slot) => ((slot.at, self.rows() - row), self.stride as usize),
            None => return Ok(0),
        };
        let (size, scale) = (of.value.size(), of.value.size().trailing_zeros());
        let count = available.min(out.len() >> scale);
        let out = head(out, count << scale);
        let kernels = if self.portable { Kernels::PORTABLE } else { Kernels::best() };
        let bits = self.record.meaning == Meaning::Plain && of.value != ValueType::Str;
        // An empty buffer may have any address.
        if SMALL || !self.compact || of.value == ValueType::Uuid || count == 0 {
            for (index, slot) in out.chunks_mut(size).enumerate() {
                put(slot, self.any_value(first + index * step));
            }
        } else if bits && size == 4 {
            self.lane(Part::Values).unpack::<u32>(
                kernels,
                first,
                bytemuck::try_cast_slice_mut(out).map_err(|_| misuse)?,
            );
        } else if bits && size == 8 {
            self.lane(Part::Values).unpack::<u64>(
                kernels,
                first,
                bytemuck::try_cast_slice_mut(out).map_err(|_| misuse)?,
            );
        } else {
            let mut window = [0u32; WINDOW];
            for (index, part) in out.chunks_mut(WINDOW * size).enumerate() {
                let words = head(&mut window, part.len() >> scale);
                self.lane(Part::Values).unpack(kernels, first + index * WINDOW, words);
                part.chunks_mut(size)
                    .zip(words)
                    .for_each(|(slot, word)| put(slot, self.interpret(of.value, *word)));
            }
        }
        Ok(count)
    }
}

#[inline(always)]
fn put(slot: &mut [u8], value: [u8; 16]) {
    slot.iter_mut().zip(value).for_each(|(to, byte)| *to = byte);
}
