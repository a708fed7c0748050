//! One field of a loaded table, whatever its type and layout.
#![allow(unsafe_code)]

use core::ops::Range;

use bytemuck::{Pod, must_cast};

use super::key_part::KeyPart;
use super::values::Str;
use crate::image::{Details, FieldRecord, Image, Lane, LaneRecord, Meaning, Part};
use crate::kernels::{SMALL, part, read};
use crate::terms::{FieldType, Impossible, Layout, PointerWidth, Uuid, ValueType};
use crate::wire::Span;

/// A row's or an element's place in a field: a byte of the image, or in the compact layout an index into its lanes.
/// Only this crate can make one.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub(super) at: usize,
    pub(super) is_element: bool,
}

/// One field of a [`Table`](crate::Table). Reading a value takes constant time, in every layout.
///
/// A scalar is element 0 of its row. A row or element that is out of range is absent and empty.
#[derive(Clone, Copy, Debug)]
pub struct FieldView<'a> {
    pub(super) bytes: &'a [u8],
    pub(crate) record: &'a FieldRecord,
    pub(super) compact: bool,
    pub(crate) portable: bool,
    /// From the start of an element to its value: a member's offset in a list's records, and otherwise 0.
    member: u16,
    rows: u32,
    /// The first row's slot.
    first: u32,
    /// From one row's slot to the next.
    pub(super) stride: u32,
    /// From one element's slot to the next.
    pub(super) step: u32,
    /// From a row's cell to its flag.
    flag: u32,
    /// A copy of the record of the one lane that nearly every read needs.
    values: LaneRecord,
}

impl<'a> FieldView<'a> {
    #[cfg_attr(not(target_os = "none"), inline)]
    pub(crate) fn new(image: Image<'a>, number: usize) -> Option<Self> {
        let (bytes, table, record) = (image.bytes(), image.table()?, image.field(number)?);
        let (cell, compact) = (record.of.cell(PointerWidth::NATIVE), table.layout == Layout::Compact);
        let (first, stride, mut step) = match table.layout {
            Layout::Rows => (record.cells, table.row_size, cell.element),
            Layout::Columns => (record.cells, cell.size, cell.element),
            Layout::Compact => (0, 1, 1),
        };
        let mut member = 0;
        if let Some(&Details { record_size: size @ 1.., member_offset, .. }) = Details::of(bytes, record) {
            (step, member) = (size.into(), member_offset);
        }
        let values =
            if compact { read(bytes, Part::Values.at(record.cells))? } else { LaneRecord::default() };
        let (rows, portable) = (table.rows, table.portable);
        Some(Self {
            bytes,
            record,
            compact,
            portable,
            member,
            rows,
            first,
            stride,
            step,
            flag: cell.flag,
            values,
        })
    }

    #[inline(always)]
    pub(super) fn lane(&self, part: Part) -> Lane<'a> {
        match part {
            Part::Values if !SMALL => Lane { image: self.bytes, record: self.values },
            _ => Lane::new(self.bytes, self.record.cells, part),
        }
    }

    /// The field's tag.
    pub fn tag(&self) -> u32 {
        self.record.tag
    }

    /// The field's type.
    pub fn field_type(&self) -> FieldType {
        self.record.of
    }

    /// Whether the file had the column. If not, every value is the default, or else zero, empty or absent.
    pub fn in_file(&self) -> bool {
        self.record.in_file
    }

    pub(crate) fn details(&self) -> Option<&'a Details> {
        Details::of(self.bytes, self.record)
    }

    /// Whether the file or a default gave its values. Mere zeroes refer to nothing.
    #[inline]
    pub(crate) fn can_refer(&self) -> bool {
        self.record.in_file || self.details().is_some_and(|details| details.has_default)
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows as usize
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
        self.present_slot(row, element).is_some()
    }

    /// A present value's bytes, as [`ValueType`] lays them out, followed by zeroes.
    pub fn value_bytes(&self, row: usize, element: usize) -> Option<[u8; 16]> {
        Some(self.any_value(self.present_slot(row, element)?))
    }

    /// Hands `take` what [`value_bytes`](Self::value_bytes) gives, without the zeroes. It is compiled once for each
    /// common type, which makes it the quick way for a caller that knows the type only at run time.
    #[inline(always)]
    pub fn with_value<R>(&self, row: usize, element: usize, take: impl FnOnce(Option<&[u8]>) -> R) -> R {
        let Some(at) = self.present_slot(row, element) else { return take(None) };
        match self.record.of.value {
            ValueType::I32 | ValueType::Enum if !SMALL => take(self.value(ValueType::I32, at).get(..4)),
            ValueType::F32 if !SMALL => take(self.value(ValueType::F32, at).get(..4)),
            ValueType::I64 | ValueType::Ticks if !SMALL => take(self.value(ValueType::I64, at).get(..8)),
            ValueType::Str if !SMALL => take(self.value(ValueType::Str, at).get(..size_of::<Str>())),
            other => take(self.any_value(at).get(..other.size())),
        }
    }

    /// A value as a part of a key, which is how a reference is followed: give it to [`Index::find`](crate::Index::find).
    /// There is none if the value is absent or the file lacked a field with no default, as those refer to nothing.
    #[inline]
    pub fn key(&self, row: usize, element: usize) -> Option<KeyPart<'a>> {
        Some(self.part_in(self.present_slot(row, element).filter(|_| self.can_refer())?))
    }

    /// The first element of the row's array that equals `key`. It looks through the array, in any layout.
    /// For a map, ask its key, and read the other members at the same element.
    pub fn position<'k>(&self, row: usize, key: impl Into<KeyPart<'k>>) -> Option<usize> {
        let ((first, count), key) = (self.slots(row), key.into());
        let mut slots = (0..count).map(|element| first + element * self.step as usize);
        slots.position(|at| !self.is_hole(at) && self.part_in(at).compare(&key).is_eq())
    }

    /// The number of strings that a code field's codes stand for.
    pub fn codes(&self) -> usize {
        let coded = matches!(self.record.of.value, ValueType::Code8 | ValueType::Code16 | ValueType::Code32);
        if coded { self.record.entries as usize } else { 0 }
    }

    /// The string that a code field's code stands for.
    pub fn string(&self, code: u32) -> Option<&'a str> {
        // SAFETY: the dictionary has this code, and its text was checked and lives for `'a`.
        ((code as usize) < self.codes()).then(|| unsafe { Str::from_raw(self.entry(code)) }.as_str())
    }

    #[inline(always)]
    pub(super) fn row(&self, row: usize) -> Option<Slot> {
        let at =
            || if !SMALL && self.compact { row } else { self.first as usize + row * self.stride as usize };
        (row < self.rows as usize).then(|| Slot { at: at(), is_element: false })
    }

    /// The first slot of a present row's values, and their number.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn slots(&self, row: usize) -> (usize, usize) {
        match self.row(row) {
            Some(slot) if self.record.of.nullable && !self.flag(slot) => (0, 0),
            Some(slot) if self.record.of.array => self.elements(slot.at),
            Some(slot) => (slot.at, 1),
            None => (0, 0),
        }
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn present_slot(&self, row: usize, element: usize) -> Option<usize> {
        let (first, count) = self.slots(row);
        (element < count).then(|| first + element * self.step as usize).filter(|&at| !self.is_hole(at))
    }

    /// The first slot and the length of the array in a row's slot.
    #[inline(always)]
    pub(super) fn elements(&self, at: usize) -> (usize, usize) {
        if self.compact {
            let (start, end) = self.lane(Part::ArrayEnds).bounds(at);
            (start as usize, end.wrapping_sub(start) as usize)
        } else if self.record.of.is_slice() {
            let [address, length]: [usize; 2] = self.read(at);
            (address.wrapping_sub(self.bytes.as_ptr().addr()) + usize::from(self.member), length)
        } else {
            (at, if self.record.in_file { self.record.of.length as usize } else { 0 })
        }
    }

    /// The numbers of a present row's values. A scalar's number is its row, and elements count on from row to row.
    #[cfg_attr(not(target_os = "none"), inline)]
    pub(crate) fn values_of(&self, row: u32) -> Range<u32> {
        let ((slot, count), of) = (self.slots(row as usize), self.record.of);
        let first = match (of.array, of.length) {
            (false, _) => row,
            _ if self.compact || count == 0 => slot as u32,
            (true, 0) => (slot as u32 - self.record.elements).checked_div(self.step).certain(),
            (true, length) => row * length,
        };
        first..first + count as u32
    }

    /// The slot of the value with this number.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn slot_of(&self, value: u32) -> usize {
        let of = self.record.of;
        (match of.length {
            _ if self.compact || !of.array => self.first + value * self.stride,
            0 => self.record.elements + u32::from(self.member) + value * self.step,
            length => self.first + value / length * self.stride + value % length * self.step,
        }) as usize
    }

    /// Whether a slot is that of an absent element.
    #[inline(always)]
    pub(crate) fn is_hole(&self, at: usize) -> bool {
        self.record.of.element_nullable && !self.flag(Slot { at, is_element: true })
    }

    /// The flag of a row or element that has one.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn flag(&self, slot: Slot) -> bool {
        if self.compact {
            let part = if slot.is_element { Part::ElementPresence } else { Part::Presence };
            return self.lane(part).get::<u32>(slot.at) != 0;
        }
        self.read::<u8>(
            slot.at + if slot.is_element { self.record.of.value.size() } else { self.flag as usize },
        ) != 0
    }

    #[inline(never)]
    pub(super) fn any_value(&self, at: usize) -> [u8; 16] {
        self.value(self.record.of.value, at)
    }

    /// `of` is the field's own type, as a constant where the caller has one.
    #[inline(always)]
    pub(super) fn value(&self, of: ValueType, at: usize) -> [u8; 16] {
        if !self.compact {
            return match of.size() {
                size if SMALL => {
                    let mut value = [0; 16];
                    value
                        .iter_mut()
                        .zip(part(self.bytes, at, size).certain())
                        .for_each(|(to, from)| *to = *from);
                    value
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
                let lane = self.lane(Part::Values);
                must_cast([lane.get::<u64>(2 * at).to_le(), lane.get::<u64>(2 * at + 1).to_le()])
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
            (ValueType::Code8 | ValueType::I8 | ValueType::U8, _) => widen(word as u8),
            (ValueType::Code16 | ValueType::I16 | ValueType::U16, _) => widen(word as u16),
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

    /// The value with this number, as part of a key. A number that the field lacks never leads to an address.
    #[inline(always)]
    pub(crate) fn part(&self, value: u32) -> KeyPart<'a> {
        if !SMALL && self.record.of.value == ValueType::I32 {
            return self.part_of(ValueType::I32, self.slot_of(value));
        }
        self.checked_part(value)
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn checked_part(&self, value: u32) -> KeyPart<'a> {
        if self.has(value) { self.part_in(self.slot_of(value)) } else { KeyPart::Int(None.certain()) }
    }

    /// Whether there is a value with this number. Absent inline arrays have numbers too.
    #[inline(always)]
    fn has(&self, value: u32) -> bool {
        value < self.record.values || !self.compact && value < self.rows.wrapping_mul(self.record.of.length)
    }

    /// `at` is the slot of one of this field's values.
    #[inline(always)]
    fn part_in(&self, at: usize) -> KeyPart<'a> {
        match self.record.of.value {
            ValueType::I32 if !SMALL => self.part_of(ValueType::I32, at),
            ValueType::Str if !SMALL => self.part_of(ValueType::Str, at),
            _ => self.any_part_in(at),
        }
    }

    /// The value with this number, in a field of strings. `word` is its [`word`](Self::word), if that has been read.
    #[inline(always)]
    pub(super) fn text(&self, value: u32, word: Option<i64>) -> &'a [u8] {
        let part = match word {
            _ if self.record.of.value != ValueType::Str => None,
            Some(code) if self.compact => self.string_part(code as u32),
            _ if self.has(value) => Some(self.part_of(ValueType::Str, self.slot_of(value))),
            _ => None,
        };
        if let Some(KeyPart::Bytes(text)) = part { text } else { None.certain() }
    }

    /// The string of the dictionary with this code.
    #[inline(always)]
    fn string_part(&self, code: u32) -> Option<KeyPart<'a>> {
        if code >= self.record.entries {
            return None;
        }
        // SAFETY: the dictionary has this code, and its text was checked and lives for `'a`.
        Some(unsafe { Str::from_raw(self.entry(code)) }.into())
    }

    #[inline(never)]
    fn any_part_in(&self, at: usize) -> KeyPart<'a> {
        self.part_of(self.record.of.value, at)
    }

    /// `of` is the field's own type, as a constant where the caller has one.
    #[inline(always)]
    fn part_of(&self, of: ValueType, at: usize) -> KeyPart<'a> {
        let bytes = self.value(of, at);
        let ([word, ..], [long, _]): ([i32; 4], [i64; 2]) = (must_cast(bytes), must_cast(bytes));
        let [address, length, ..]: [usize; 16 / size_of::<usize>()] = must_cast(bytes);
        let half = u16::from_ne_bytes([bytes[0], bytes[1]]);
        let view = match of {
            ValueType::Bool | ValueType::U8 => return KeyPart::Int(bytes[0].into()),
            ValueType::I8 => return KeyPart::Int((bytes[0] as i8).into()),
            ValueType::I16 => return KeyPart::Int((half as i16).into()),
            ValueType::U16 => return KeyPart::Int(half.into()),
            ValueType::U32 => return KeyPart::Int((word as u32).into()),
            ValueType::Enum | ValueType::I32 => return word.into(),
            ValueType::I64 | ValueType::Ticks => return long.into(),
            ValueType::F32 => return f32::from_bits(word as u32).into(),
            ValueType::F64 => return f64::from_bits(long as u64).into(),
            ValueType::Uuid => return Uuid(bytes).into(),
            ValueType::Str => [address, length],
            ValueType::Code8 => self.entry(bytes[0].into()),
            ValueType::Code16 => self.entry(half.into()),
            ValueType::Code32 => self.entry(word as u32),
        };
        // SAFETY: a view that came from this field's cells or dictionary is checked text that lives for `'a`.
        unsafe { Str::from_raw(view) }.into()
    }

    /// The address and length of a string of the dictionary.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn entry(&self, code: u32) -> [usize; 2] {
        let span = if self.compact {
            let (start, end) = self.lane(Part::TextEnds).bounds(code as usize);
            Span { start, length: end.saturating_sub(start.wrapping_add(1)) }
        } else {
            self.read(self.record.entries_at as usize + code as usize * size_of::<Span>())
        };
        [self.record.text_address(self.bytes) + span.start as usize, span.length as usize]
    }

    #[inline(always)]
    pub(super) fn read<T: Pod + Default>(&self, at: usize) -> T {
        read(self.bytes, at as u32).certain()
    }
}

#[inline(always)]
fn widen<T: Pod>(value: T) -> [u8; 16] {
    let mut bytes = [0; 16];
    bytes[..size_of::<T>()].copy_from_slice(bytemuck::must_cast_slice(&[value]));
    bytes
}
