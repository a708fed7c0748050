//! Typed reading that is the same in every layout.

use core::marker::PhantomData;

use super::field::FieldView;
use super::member::Member;
use crate::terms::{Impossible, Value, ValueType};

/// One field as its type, from [`Table::reader`](crate::Table::reader).
#[derive(Clone, Copy, Debug)]
pub struct Reader<'a, T> {
    field: FieldView<'a>,
    of: PhantomData<T>,
}

impl<'a> FieldView<'a> {
    /// Typed access, if the field is a `T`.
    pub fn typed<T: Member<'a>>(&self) -> Option<Reader<'a, T>> {
        (self.field_type() == T::TYPE).then_some(Reader { field: *self, of: PhantomData })
    }
}

impl<'a, T: Member<'a>> Reader<'a, T> {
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
    /// It does not compile unless `V` is what the field holds; enums come as `i32`, ticks as `i64`, and unsigned
    /// numbers as `u8`, `u16` or `u32`. For `i8` and `i16` there is [`FieldView::unpack_bytes`].
    pub fn unpack<V: Value>(&self, row: usize, out: &mut [V]) -> usize {
        const {
            let held = match T::TYPE.value {
                ValueType::Enum => ValueType::I32,
                ValueType::Ticks => ValueType::I64,
                ValueType::U8 => ValueType::Code8,
                ValueType::U16 => ValueType::Code16,
                ValueType::U32 => ValueType::Code32,
                other => other,
            };
            assert!(held as u8 == V::TYPE as u8, "the field holds another type");
        }
        if let Some(bytes) = V::as_bytes(out) {
            return self.field.unpack_bytes(row, bytes).ok().certain();
        }
        let (first, count, step) = self.field.stretch_from(row);
        let read = |index| {
            bytemuck::pod_read_unaligned(
                &self.field.value(V::TYPE, first + index * step)[..size_of::<V::Bits>()],
            )
        };
        out.iter_mut().zip(0..count).map(|(value, index)| *value = V::from_bits(read(index))).count()
    }
}
