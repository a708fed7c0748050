//! How [`table!`](crate::table) turns a struct's members into one flat list of fields, at compile time.
#![allow(unsafe_code)]

use super::member::Member;
use super::values::{Optional, Scalar, Slice};
use crate::terms::{Constant, Date, Duration, Field, FieldType, Uuid, ValueType};

/// A member that is a column for each of its leaves: a [`table!`](crate::table) struct, a [`Slice`] of them, or a
/// [`Map`](crate::Map). A scalar or an optional is one leaf, so that it can be a map's value.
///
/// # Safety
///
/// The group must list every leaf with its true offset and type. Only this crate and its macro implement it.
pub unsafe trait Leaves<'a>: Copy {
    #[doc(hidden)]
    const GROUP: Group;
}

// SAFETY: `Scalar` promises the same.
unsafe impl<'a, T: Scalar<'a>> Leaves<'a> for T {
    const GROUP: Group = Group::record(&[Field::new(0, "", T::TYPE, 0)]);
}

// SAFETY: `Member` promises the same.
unsafe impl<'a, T: Scalar<'a>> Leaves<'a> for Optional<T> {
    const GROUP: Group = Group::record(&[Field::new(0, "", Self::TYPE, 0)]);
}

// SAFETY: the address and number of records, as `ListMember` describes.
unsafe impl<'a, T: Leaves<'a>> Leaves<'a> for Slice<'a, T> {
    const GROUP: Group = T::GROUP.listed(size_of::<T>());
}

/// The fields of one member.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Group {
    /// A member of one column, or a map's key.
    first: Option<Field<'static>>,
    others: &'static [Field<'static>],
    /// Where the others start: behind a map's key.
    others_at: usize,
    /// The size of the records, if they are those of a list.
    record_size: Option<usize>,
    offset: usize,
    /// For the leaves that have none.
    name: &'static str,
    tags: Option<&'static [u32]>,
    required: bool,
    /// That of the last leaf, which in a map is its value.
    default: Option<Constant<'static>>,
}

impl Group {
    pub const fn record(others: &'static [Field<'static>]) -> Self {
        Self {
            first: None,
            others,
            others_at: 0,
            record_size: None,
            offset: 0,
            name: "",
            tags: None,
            required: false,
            default: None,
        }
    }

    pub const fn field(field: Field<'static>) -> Self {
        Self { first: Some(field), ..Self::record(&[]) }
    }

    /// This record as a map's value, behind a key at offset 0.
    pub(super) const fn behind_key(self, key: FieldType, others_at: usize) -> Self {
        Self { first: Some(Field::new(0, "", key, 0).distinct()), others_at, ..self }
    }

    pub(super) const fn listed(self, record_size: usize) -> Self {
        let (mut is_flat, mut rest) = (self.record_size.is_none(), self.others);
        while let [leaf, after @ ..] = rest {
            (is_flat, rest) = (is_flat && !leaf.of.array, after);
        }
        assert!(is_flat, "a list's records cannot hold arrays; put them in a second table");
        Self { record_size: Some(record_size), ..self }
    }

    pub const fn placed(self, name: &'static str, offset: usize) -> Self {
        Self { name, offset, ..self }
    }

    pub const fn tagged(self, tags: &'static [u32]) -> Self {
        assert!(tags.len() == Self::count(&[self]), "a member needs one tag for each of its leaves");
        Self { tags: Some(tags), ..self }
    }

    pub const fn required(self) -> Self {
        Self { required: true, ..self }
    }

    pub const fn with_default(self, default: Constant<'static>) -> Self {
        assert!(self.first.is_some() && self.others.len() == 1, "only a map of plain values takes a default");
        Self { default: Some(default), ..self }
    }

    pub const fn count(groups: &[Self]) -> usize {
        let (mut count, mut rest) = (0, groups);
        while let [group, after @ ..] = rest {
            (count, rest) = (count + group.first.is_some() as usize + group.others.len(), after);
        }
        count
    }

    /// `out` has room for exactly its fields.
    const fn write(&self, out: &mut [Field<'static>]) {
        let mut index = 0;
        while index < out.len() {
            let mut field = match self.first {
                Some(first) if index == 0 => first,
                _ => {
                    let other = self.others[index - self.first.is_some() as usize];
                    Field { offset: other.offset + self.others_at, ..other }
                }
            };
            if let Some(tags) = self.tags {
                field.tag = tags[index];
            }
            if field.name.is_empty() {
                field.name = self.name;
            }
            if self.record_size.is_none() {
                field.offset += self.offset;
            }
            if self.default.is_some() && index + 1 == out.len() {
                field.default = self.default;
            }
            if let Some(default) = &field.default {
                let is_one_value = !field.of.array || field.member.is_some();
                assert!(is_one_value && default.fits(field.of.value), "a default does not suit its member");
            }
            assert!(field.tag != 0, "a member lacks its tag");
            field.required |= self.required;
            (out[index], index) = (field, index + 1);
        }
        if let Some(record_size) = self.record_size {
            Field::make_list(out, self.offset, record_size);
        }
    }
}

#[doc(hidden)]
pub const fn flatten<const COUNT: usize>(mut groups: &[Group]) -> [Field<'static>; COUNT] {
    let mut flat = [Field::new(0, "", FieldType::scalar(ValueType::Bool), 0); COUNT];
    let mut rest: &mut [Field] = &mut flat;
    while let [group, after @ ..] = groups {
        let (own, later) = rest.split_at_mut(Group::count(&[*group]));
        group.write(own);
        (rest, groups) = (later, after);
    }
    flat
}

/// A default as it is written. A constant cannot call a trait, so each type has a method of its own.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Literal<T: 'static>(pub &'static T);

macro_rules! literals {
    ($($type:ty: $value:ident => $constant:expr;)*) => {$(
        impl Literal<$type> {
            pub const fn constant(self) -> Constant<'static> {
                let $value = self.0;
                $constant
            }
        }
    )*};
}

literals! {
    bool: value => Constant::Int(*value as i64);
    i64: value => Constant::Int(*value);
    f64: value => Constant::Float(*value);
    Date: value => Constant::Int(value.0);
    Duration: value => Constant::Int(value.0);
    &'static str: value => Constant::Bytes(value.as_bytes());
    Uuid: value => Constant::Bytes(&value.0);
}
