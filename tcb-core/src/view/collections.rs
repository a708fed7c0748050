//! Sets and maps in rows. They keep the file's order, so a lookup goes through their elements.
#![allow(unsafe_code)]

use core::mem::offset_of;
use core::ops::Deref;

use super::field::{FieldView, Slot};
use super::key_part::KeyPart;
use super::leaves::{Group, Leaves};
use super::member::{Elements, Member};
use super::values::{Scalar, Slice};
use crate::terms::FieldType;

/// An array that has no value twice, or its file is refused. It derefs to `[T]`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(transparent)]
pub struct Set<'a, T>(Slice<'a, T>);

impl<'a, T: Copy + Into<KeyPart<'a>>> Set<'a, T> {
    /// Whether it has this value.
    pub fn contains<'k>(&self, value: impl Into<KeyPart<'k>>) -> bool {
        let wanted = value.into();
        self.iter().any(|&own| own.into().compare(&wanted).is_eq())
    }
}

impl<'a, T> Set<'a, T> {
    /// The elements, for as long as the table lives.
    pub fn as_slice(&self) -> &'a [T] {
        self.0.as_slice()
    }
}

impl<T> Deref for Set<'_, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.as_slice()
    }
}

// SAFETY: it is a `Slice`.
unsafe impl<'a, T: Scalar<'a>> Member<'a> for Set<'a, T> {
    const TYPE: FieldType = <Slice<'a, T> as Member>::TYPE;
    type View = Elements<'a, T>;
    const DISTINCT: bool = true;

    #[inline(always)]
    fn view(field: &FieldView<'a>, slot: Slot) -> Elements<'a, T> {
        Elements::new(field, slot.at)
    }
}

/// One record of a [`Map`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Entry<K, V> {
    /// No other entry of the map has it.
    pub key: K,
    /// A scalar, an optional or a [`table!`](crate::table) struct.
    pub value: V,
}

/// A list of entries that has no key twice, or its file is refused. It derefs to `[Entry<K, V>]`.
///
/// Its tags are the key's and then those of the value's leaves: `drops: Map<'a, i32, f32> = [7, 8]`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(transparent)]
pub struct Map<'a, K, V>(Slice<'a, Entry<K, V>>);

impl<'a, K: Copy + Into<KeyPart<'a>>, V> Map<'a, K, V> {
    /// The value of this key.
    pub fn find<'k>(&self, key: impl Into<KeyPart<'k>>) -> Option<&'a V> {
        let wanted = key.into();
        Some(&self.as_slice().iter().find(|entry| entry.key.into().compare(&wanted).is_eq())?.value)
    }

    /// Whether it has this key.
    pub fn contains<'k>(&self, key: impl Into<KeyPart<'k>>) -> bool {
        self.find(key).is_some()
    }
}

impl<'a, K, V> Map<'a, K, V> {
    /// The entries, for as long as the table lives.
    pub fn as_slice(&self) -> &'a [Entry<K, V>] {
        self.0.as_slice()
    }
}

impl<K, V> Deref for Map<'_, K, V> {
    type Target = [Entry<K, V>];

    fn deref(&self) -> &[Entry<K, V>] {
        self.as_slice()
    }
}

// SAFETY: it is a `Slice` of entries, whose key comes first.
unsafe impl<'a, K: Scalar<'a>, V: Leaves<'a>> Leaves<'a> for Map<'a, K, V> {
    const GROUP: Group =
        V::GROUP.behind_key(K::TYPE, offset_of!(Entry<K, V>, value)).listed(size_of::<Entry<K, V>>());
}
