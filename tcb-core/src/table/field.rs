//! One field of a loaded table, whatever its type and layout.

use bytemuck::{Pod, must_cast, try_pod_read_unaligned};

use super::directory::{FieldRecord, Layout, Meaning, TableRecord};
use super::reader::Reader;
use crate::compact::{Lane, LaneRecord, Part};
use crate::kernels::SMALL;
use crate::schema::{FieldType, PointerWidth};
use crate::store::{Member, Slot, Str};
use crate::streams::Span;
use crate::value::ValueType;

/// One field of a [`Table`](super::Table). Every call takes constant time, in every layout.
///
/// A scalar is element 0 of its row. A row or element that is out of range is absent and empty.
#[derive(Clone, Copy, Debug)]
pub struct FieldView<'a> {
    pub(super) bytes: &'a [u8],
    pub(crate) record: &'a FieldRecord,
    pub(super) compact: bool,
    lanes: &'a [LaneRecord],
    /// A copy of the first lane's record, which nearly every read needs.
    values: LaneRecord,
    pub(super) rows: u32,
    /// From one row's slot to the next: bytes, or 1 in the compact layout.
    pub(crate) stride: u32,
    first: u32,
    pub(super) portable: bool,
}

impl<'a> FieldView<'a> {
    pub(super) fn new(bytes: &'a [u8], table: &TableRecord, record: &'a FieldRecord) -> Self {
        let (first, stride, lanes) = match table.layout {
            Layout::Rows => (record.cells, table.row_size, &[][..]),
            Layout::Columns => (record.cells, record.of.cell(PointerWidth::NATIVE).size, &[][..]),
            Layout::Compact => (0, 1, Part::records(bytes, record.cells)),
        };
        let compact = table.layout == Layout::Compact;
        let values = Lane::new(bytes, lanes, Part::Values).record;
        Self {
            bytes,
            record,
            compact,
            lanes,
            values,
            rows: table.rows,
            stride,
            first,
            portable: table.portable,
        }
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn lane(&self, part: Part) -> Lane<'a> {
        let lanes = if part == Part::Values { core::slice::from_ref(&self.values) } else { self.lanes };
        Lane::new(self.bytes, lanes, part)
    }

    /// The field's tag.
    pub fn tag(&self) -> u32 {
        self.record.tag
    }

    /// The field's type.
    pub fn field_type(&self) -> FieldType {
        self.record.of
    }

    /// Whether the file had the column. If not, every row is zero, empty or absent.
    pub fn in_file(&self) -> bool {
        self.record.in_file
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows as usize
    }

    /// Typed access, if the field is a `T`.
    pub fn typed<T: Member<'a>>(&self) -> Option<Reader<'a, T>> {
        Reader::new(*self)
    }

    /// The bytes from the first row's cell to the table's end, and those from one cell to the next, for callers
    /// that know the type by other means. The compact layout has no cells.
    pub fn cells(&self) -> Option<(&'a [u8], usize)> {
        Some((self.bytes.get(self.first as usize..).filter(|_| !self.compact)?, self.stride as usize))
    }

    /// The bytes that a compact field's values or codes take, without the description of their groups.
    pub fn packed_bytes(&self) -> Option<usize> {
        let lane = self.compact.then(|| self.lane(Part::Values).record)?;
        Some((lane.headers - lane.data) as usize)
    }

    /// Whether the row has a value.
    pub fn is_present(&self, row: usize) -> bool {
        self.row(row).is_some_and(|slot| !self.record.of.nullable || self.flag(slot))
    }

    /// The elements in the row's array: 0 if it is absent, and 1 for a scalar.
    pub fn len(&self, row: usize) -> usize {
        self.slots(row).1
    }

    /// Whether the element has a value.
    pub fn is_element_present(&self, row: usize, element: usize) -> bool {
        self.element(row, element).is_some_and(|slot| !self.record.of.element_nullable || self.flag(slot))
    }

    /// A present value's bytes, as [`ValueType`] lays them out, followed by zeroes.
    pub fn value_bytes(&self, row: usize, element: usize) -> Option<[u8; 16]> {
        let slot =
            self.element(row, element).filter(|&slot| !self.record.of.element_nullable || self.flag(slot))?;
        Some(self.any_value(slot.at))
    }

    /// The number of strings that a code field's codes stand for.
    pub fn codes(&self) -> usize {
        let coded = matches!(self.record.of.value, ValueType::Code8 | ValueType::Code16 | ValueType::Code32);
        if coded { self.record.entries as usize } else { 0 }
    }

    /// The string that a code field's code stands for.
    pub fn string(&self, code: u32) -> Option<&'a str> {
        ((code as usize) < self.codes()).then(|| Str::of_checked(self.entry(code)).as_str())
    }

    #[inline(always)]
    pub(crate) fn row(&self, row: usize) -> Option<Slot> {
        let at =
            || if !SMALL && self.compact { row } else { self.first as usize + row * self.stride as usize };
        (row < self.rows as usize).then(|| Slot { at: at(), is_element: false })
    }

    /// The first slot of a present row's values, and their number.
    pub(crate) fn slots(&self, row: usize) -> (usize, usize) {
        match self.row(row) {
            Some(slot) if self.record.of.nullable && !self.flag(slot) => (0, 0),
            Some(slot) if self.record.of.array => self.elements(slot.at),
            Some(slot) => (slot.at, 1),
            None => (0, 0),
        }
    }

    pub(crate) fn element(&self, row: usize, element: usize) -> Option<Slot> {
        let (first, count) = self.slots(row);
        (element < count).then(|| Slot { at: first + element * self.step(), is_element: true })
    }

    /// From one element's slot to the next.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline)]
    pub(super) fn step(&self) -> usize {
        if self.compact { 1 } else { self.record.of.cell(PointerWidth::NATIVE).element as usize }
    }

    /// The first slot and the length of the array in a row's slot.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn elements(&self, at: usize) -> (usize, usize) {
        if self.compact {
            let (start, end) = self.lane(Part::ArrayEnds).bounds(at);
            (start as usize, end.wrapping_sub(start) as usize)
        } else if self.record.of.is_slice() {
            let [address, length]: [usize; 2] = self.read(at);
            (address.wrapping_sub(self.bytes.as_ptr().addr()), length)
        } else {
            (at, if self.record.in_file { self.record.of.length as usize } else { 0 })
        }
    }

    /// The flag of a row or element that has one.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn flag(&self, slot: Slot) -> bool {
        if self.compact {
            let part = if slot.is_element { Part::ElementPresence } else { Part::Presence };
            return self.lane(part).get::<u32>(slot.at) != 0;
        }
        let cell = self.record.of.cell(PointerWidth::NATIVE);
        self.read::<u8>(slot.at + if slot.is_element { cell.value } else { cell.flag } as usize) != 0
    }

    #[inline(never)]
    pub(crate) fn any_value(&self, at: usize) -> [u8; 16] {
        self.value(self.record.of.value, at)
    }

    /// `of` is the field's own type, as a constant where the caller has one.
    #[inline(always)]
    pub(crate) fn value(&self, of: ValueType, at: usize) -> [u8; 16] {
        if !self.compact {
            return match of.size() {
                size if SMALL => {
                    let bytes = self.bytes.get(at..).unwrap_or_default();
                    core::array::from_fn(|index| {
                        bytes.get(index).filter(|_| index < size).map_or(0, |byte| *byte)
                    })
                }
                1 => widen(self.read::<u8>(at)),
                2 => widen(self.read::<u16>(at)),
                4 => widen(self.read::<u32>(at)),
                8 => widen(self.read::<u64>(at)),
                _ => self.read(at),
            };
        }
        match of {
            ValueType::Uuid => {
                must_cast([2 * at, 2 * at + 1].map(|half| self.lane(Part::Values).get::<u64>(half).to_le()))
            }
            ValueType::I64 | ValueType::Ticks | ValueType::F64 if self.record.meaning == Meaning::Plain => {
                widen(self.lane(Part::Values).get::<u64>(at))
            }
            _ => self.interpret(of, self.lane(Part::Values).get::<u32>(at)),
        }
    }

    /// What a word of a compact field's narrow lane stands for.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn interpret(&self, of: ValueType, word: u32) -> [u8; 16] {
        let entry = |size: usize| self.record.entries_at as usize + word as usize * size;
        match (of, self.record.meaning) {
            (ValueType::Bool, _) => widen(u8::from(word != 0)),
            (ValueType::Code8, _) => widen(word as u8),
            (ValueType::Code16, _) => widen(word as u16),
            (ValueType::Str, _) => widen(self.entry(word)),
            (ValueType::F32, Meaning::Whole) => widen(word as i32 as f32),
            (ValueType::F32, Meaning::Indexes) => widen(u32::from_le(self.read(entry(4)))),
            (ValueType::F64, Meaning::Whole) => widen(f64::from(word as i32)),
            (ValueType::I64 | ValueType::Ticks | ValueType::F64, _) => {
                widen(u64::from_le(self.read(entry(8))))
            }
            _ => widen(word),
        }
    }

    /// The address and length of a string of the dictionary.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn entry(&self, code: u32) -> [usize; 2] {
        let span = match self.compact {
            true => {
                let (start, end) = self.lane(Part::TextEnds).bounds(code as usize);
                Span { start, length: end.saturating_sub(start.wrapping_add(1)) }
            }
            false => self.read(self.record.entries_at as usize + code as usize * size_of::<Span>()),
        };
        [self.record.text() + span.start as usize, span.length as usize]
    }

    #[inline(always)]
    fn read<T: Pod>(&self, at: usize) -> T {
        let bytes = self.bytes.get(at..at.wrapping_add(size_of::<T>()));
        bytes.and_then(|bytes| try_pod_read_unaligned(bytes).ok()).unwrap_or(T::zeroed())
    }
}

#[inline(always)]
fn widen<T: Pod>(value: T) -> [u8; 16] {
    let mut bytes = [0; 16];
    bytes[..size_of::<T>()].copy_from_slice(bytemuck::must_cast_slice(&[value]));
    bytes
}
