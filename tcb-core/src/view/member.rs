//! The types that a field can have, and what reading each of them gives in any layout.
#![allow(unsafe_code)]

use core::fmt;
use core::marker::PhantomData;

use super::field::{FieldView, Slot};
use super::values::{Optional, Scalar, Slice};
use crate::terms::FieldType;

/// A field's type: a [`Scalar`], an [`Optional`], a [`Slice`], a [`Set`](crate::Set) or an inline array.
///
/// # Safety
///
/// The type must have the layout of [`TYPE`](Self::TYPE). Only this crate implements it.
pub unsafe trait Member<'a>: Copy {
    /// Its description at run time.
    const TYPE: FieldType;
    /// What a [`Reader`](crate::Reader) gives for it, in any layout.
    type View;
    /// Whether its elements must be distinct.
    #[doc(hidden)]
    const DISTINCT: bool = false;

    #[doc(hidden)]
    fn view(field: &FieldView<'a>, slot: Slot) -> Self::View;
}

// SAFETY: `Scalar` promises the same.
unsafe impl<'a, T: Scalar<'a>> Member<'a> for T {
    const TYPE: FieldType = FieldType::scalar(T::VALUE);
    type View = T;

    #[inline(always)]
    fn view(field: &FieldView<'a>, slot: Slot) -> T {
        let bytes = field.value(T::VALUE, slot.at);
        // SAFETY: the slot's field has this type, whose values fit the sixteen bytes.
        unsafe { bytes.as_ptr().cast::<T>().read_unaligned() }
    }
}

// SAFETY: an address and a length, as `FieldType` describes.
unsafe impl<'a, T: Member<'a>> Member<'a> for Slice<'a, T> {
    const TYPE: FieldType = {
        assert!(!T::TYPE.array, "arrays do not nest");
        T::TYPE.array_of(0)
    };
    type View = Elements<'a, T>;

    #[inline(always)]
    fn view(field: &FieldView<'a>, slot: Slot) -> Elements<'a, T> {
        Elements::new(field, slot.at)
    }
}

// SAFETY: `N` elements, as `FieldType` describes.
unsafe impl<'a, T: Member<'a>, const N: usize> Member<'a> for [T; N] {
    const TYPE: FieldType = {
        assert!(
            !T::TYPE.array && N > 0 && N <= i32::MAX as usize,
            "arrays do not nest, and inline ones are not empty"
        );
        T::TYPE.array_of(N as u32)
    };
    type View = Elements<'a, T>;

    #[inline(always)]
    fn view(field: &FieldView<'a>, slot: Slot) -> Elements<'a, T> {
        Elements::new(field, slot.at)
    }
}

// SAFETY: the value and then its flag, as `FieldType` describes.
unsafe impl<'a, T: Member<'a>> Member<'a> for Optional<T> {
    const TYPE: FieldType = {
        assert!(!T::TYPE.nullable, "optionals do not nest");
        T::TYPE.optional()
    };
    type View = Option<T::View>;
    const DISTINCT: bool = T::DISTINCT;

    #[inline(always)]
    fn view(field: &FieldView<'a>, slot: Slot) -> Self::View {
        if field.flag(slot) { Some(T::view(field, slot)) } else { None }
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
        Some(T::view(
            &self.field,
            Slot { at: self.first + index * self.field.step as usize, is_element: true },
        ))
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
