//! Reads one value quickly for a caller that knows its type only at run time, as the C API does.

use super::field::FieldView;
use crate::kernels::SMALL;
use crate::store::{Member, Slot, Str};
use crate::value::ValueType;

impl<'a> FieldView<'a> {
    /// Hands `take` what [`value_bytes`](Self::value_bytes) gives, without the zeroes. It is compiled into
    /// a short function for each common type of a compact field, which is about three times as quick.
    #[inline(always)]
    pub fn with_value<R>(&self, row: usize, element: usize, take: impl FnOnce(Option<&[u8]>) -> R) -> R {
        match self.record.of.value {
            _ if SMALL || !self.compact => self.with_any(row, element, take),
            ValueType::Bool => self.with_packed::<bool, R>(row, element, take),
            ValueType::I32 | ValueType::Enum => self.with_packed::<i32, R>(row, element, take),
            ValueType::I64 | ValueType::Ticks => self.with_packed::<i64, R>(row, element, take),
            ValueType::F32 => self.with_packed::<f32, R>(row, element, take),
            ValueType::F64 => self.with_packed::<f64, R>(row, element, take),
            ValueType::Str => self.with_packed::<Str, R>(row, element, take),
            _ => self.with_any(row, element, take),
        }
    }

    #[cfg_attr(not(target_os = "none"), inline(never))]
    fn with_any<R>(&self, row: usize, element: usize, take: impl FnOnce(Option<&[u8]>) -> R) -> R {
        let size = self.record.of.value.size();
        take(self.value_bytes(row, element).as_ref().and_then(|bytes| bytes.get(..size)))
    }

    #[inline(always)]
    fn with_packed<T: Member<'a>, R>(
        &self,
        row: usize,
        element: usize,
        take: impl FnOnce(Option<&[u8]>) -> R,
    ) -> R {
        let of = self.record.of;
        if of.array || of.nullable {
            self.with_shaped::<T, R>(row, element, take)
        } else if row < self.rows() && element == 0 {
            self.with_slot::<T, R>(row, take)
        } else {
            take(None)
        }
    }

    #[inline(never)]
    fn with_shaped<T: Member<'a>, R>(
        &self,
        row: usize,
        element: usize,
        take: impl FnOnce(Option<&[u8]>) -> R,
    ) -> R {
        let (of, flag) = (self.record.of, |at, is_element| self.flag(Slot { at, is_element }));
        if !self.compact || row >= self.rows() || of.nullable && !flag(row, false) {
            return take(None);
        }
        let (first, count) = if of.array { self.elements(row) } else { (row, 1) };
        if element >= count || of.element_nullable && !flag(first + element, true) {
            return take(None);
        }
        self.with_slot::<T, R>(first + element, take)
    }

    #[inline(never)]
    fn with_slot<T: Member<'a>, R>(&self, at: usize, take: impl FnOnce(Option<&[u8]>) -> R) -> R {
        take(self.value(T::TYPE.value, at).get(..size_of::<T>()))
    }
}
