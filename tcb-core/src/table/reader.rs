//! Typed reading that is the same in every layout.

use core::fmt;
use core::marker::PhantomData;

use super::field::FieldView;
use crate::store::{Member, Slot};
use crate::value::ValueType;

/// One field as its type, from [`Table::reader`](super::Table::reader).
#[derive(Clone, Copy, Debug)]
pub struct Reader<'a, T> {
    field: FieldView<'a>,
    of: PhantomData<T>,
}

impl<'a, T: Member<'a>> Reader<'a, T> {
    pub(super) fn new(field: FieldView<'a>) -> Option<Self> {
        (field.field_type() == T::TYPE).then_some(Self { field, of: PhantomData })
    }

    /// The row's value, in constant time; `None` past the last row.
    #[inline(always)]
    pub fn get(&self, row: usize) -> Option<T::View> {
        Some(T::view(&self.field, self.field.row(row)?))
    }

    /// The values of all rows.
    pub fn iter(&self) -> impl Iterator<Item = T::View> + use<'a, T> {
        let reader = *self;
        (0..self.field.rows()).map_while(move |row| reader.get(row))
    }

    /// The same field without its type.
    pub fn field(&self) -> &FieldView<'a> {
        &self.field
    }

    /// Copies numbers or codes without their flags, and returns how many: a scalar field's from `row` on,
    /// or the elements of that row's array. The compact layout unpacks them on the SIMD kernels.
    ///
    /// It does not compile unless `V` is what the field holds; enums come as `i32`, and ticks as `i64`.
    pub fn unpack<V: crate::Value>(&self, row: usize, out: &mut [V]) -> usize {
        const {
            let held = match T::TYPE.value {
                ValueType::Enum => ValueType::I32,
                ValueType::Ticks => ValueType::I64,
                other => other,
            };
            assert!(held as u8 == V::TYPE as u8, "the field holds another type");
        }
        if let Some(bytes) = V::as_bytes(out) {
            return self.field.unpack_bytes(row, bytes).unwrap_or(0);
        }
        let (first, count) = match self.field.row(row) {
            Some(_) if T::TYPE.array => self.field.slots(row),
            Some(slot) => (slot.at, self.field.rows() - row),
            None => (0, 0),
        };
        let step = if T::TYPE.array { self.field.step() } else { self.field.stride as usize };
        let read = |index| {
            bytemuck::pod_read_unaligned(
                &self.field.value(V::TYPE, first + index * step)[..size_of::<V::Bits>()],
            )
        };
        out.iter_mut().zip(0..count).map(|(value, index)| *value = V::from_bits(read(index))).count()
    }
}

/// One row's array, in any layout.
#[derive(Clone, Copy)]
pub struct Elements<'a, T> {
    field: FieldView<'a>,
    first: usize,
    length: usize,
    of: PhantomData<T>,
}

impl<'a, T: Member<'a>> Elements<'a, T> {
    #[inline(always)]
    pub(crate) fn new(field: &FieldView<'a>, row_slot: usize) -> Self {
        let (first, length) = field.elements(row_slot);
        Self { field: *field, first, length, of: PhantomData }
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.length
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// One element, in constant time.
    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<T::View> {
        if index >= self.length {
            return None;
        }
        let step = if self.field.compact { 1 } else { size_of::<T>() };
        Some(T::view(&self.field, Slot { at: self.first + index * step, is_element: true }))
    }

    /// All elements.
    pub fn iter(&self) -> impl Iterator<Item = T::View> + use<'a, T> {
        let elements = *self;
        (0..self.length).map_while(move |index| elements.get(index))
    }
}

impl<'a, T: Member<'a, View: fmt::Debug>> fmt::Debug for Elements<'a, T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_list().entries(self.iter()).finish()
    }
}
