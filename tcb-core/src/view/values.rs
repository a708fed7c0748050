//! The types that a row's members can have.
#![allow(unsafe_code)]

use core::fmt;
use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ops::Deref;
use core::ptr::with_exposed_provenance;

use super::unsigned::{U8, U16, U32};
use crate::terms::{Date, Duration, Uuid, ValueType};

/// One value in a table that lives for `'a`.
///
/// # Safety
///
/// The type must have the layout of [`VALUE`](Self::VALUE), and be valid for all its values. Only this
/// crate and [`open_enum!`](crate::open_enum) implement it.
pub unsafe trait Scalar<'a>: Copy {
    /// Its name at run time.
    const VALUE: ValueType;
}

macro_rules! scalars {
    ($($type:ty => $value:ident),*) => {$(
        // SAFETY: `ValueType` describes exactly these types.
        unsafe impl<'a> Scalar<'a> for $type {
            const VALUE: ValueType = ValueType::$value;
        }
    )*};
}

scalars!(bool => Bool, i32 => I32, i64 => I64, f32 => F32, f64 => F64, Uuid => Uuid, Str<'a> => Str);
scalars!(i8 => I8, i16 => I16, U8 => U8, U16 => U16, U32 => U32);
scalars!(Date => Ticks, Duration => Ticks, u8 => Code8, u16 => Code16, u32 => Code32);

/// A string in a loaded table. It derefs to `str`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Str<'a>(Slice<'a, u8>);

impl<'a> Str<'a> {
    /// The text, for as long as the table lives.
    #[inline]
    pub fn as_str(&self) -> &'a str {
        // SAFETY: the loader points only at checked dictionary entries.
        unsafe { core::str::from_utf8_unchecked(self.0.as_slice()) }
    }

    /// # Safety
    ///
    /// That many bytes of UTF-8 must lie at the address for `'a`, in memory whose provenance is exposed.
    #[inline(always)]
    pub(super) unsafe fn from_raw([address, length]: [usize; 2]) -> Self {
        Self(Slice { address, length, elements: PhantomData })
    }
}

impl Deref for Str<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl<T: AsRef<str> + ?Sized> PartialEq<T> for Str<'_> {
    fn eq(&self, other: &T) -> bool {
        self.as_str() == other.as_ref()
    }
}

impl Eq for Str<'_> {}

impl AsRef<str> for Str<'_> {
    fn as_ref(&self) -> &str {
        self
    }
}

impl fmt::Display for Str<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(out)
    }
}

impl fmt::Debug for Str<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(out)
    }
}

/// An array in a loaded table. It derefs to `[T]`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Slice<'a, T> {
    address: usize,
    length: usize,
    elements: PhantomData<&'a [T]>,
}

impl<'a, T> Slice<'a, T> {
    /// The elements, for as long as the table lives.
    #[inline]
    pub fn as_slice(&self) -> &'a [T] {
        if self.address == 0 {
            return &[];
        }
        // SAFETY: the loader wrote the address of `length` aligned elements, in memory whose provenance it
        // exposed and that stays borrowed for `'a`.
        unsafe { core::slice::from_raw_parts(with_exposed_provenance(self.address), self.length) }
    }
}

impl<T> Deref for Slice<'_, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.as_slice()
    }
}

impl<T: PartialEq> PartialEq for Slice<'_, T> {
    fn eq(&self, other: &Self) -> bool {
        self.as_slice() == other.as_slice()
    }
}

impl<T: fmt::Debug> fmt::Debug for Slice<'_, T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_slice().fmt(out)
    }
}

/// A value that may be absent. Unlike `Option`, its layout is fixed.
#[repr(C)]
pub struct Optional<T> {
    value: MaybeUninit<T>,
    present: bool,
}

impl<T> Optional<T> {
    /// The value, if it is present.
    #[inline]
    pub fn get(self) -> Option<T> {
        // SAFETY: a present value was loaded, or came from an `Option`.
        self.present.then(|| unsafe { self.value.assume_init() })
    }

    /// A reference to the value, if it is present.
    #[inline]
    pub fn as_ref(&self) -> Option<&T> {
        // SAFETY: as for `get`.
        self.present.then(|| unsafe { self.value.assume_init_ref() })
    }
}

impl<T: Copy> Clone for Optional<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Copy> Copy for Optional<T> {}

impl<T: Copy> From<Option<T>> for Optional<T> {
    #[inline]
    fn from(value: Option<T>) -> Self {
        Self { present: value.is_some(), value: value.map_or(MaybeUninit::zeroed(), MaybeUninit::new) }
    }
}

impl<T: PartialEq> PartialEq for Optional<T> {
    fn eq(&self, other: &Self) -> bool {
        self.as_ref() == other.as_ref()
    }
}

impl<T: fmt::Debug> fmt::Debug for Optional<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_ref().fmt(out)
    }
}
