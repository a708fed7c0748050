//! A schema's table as the loader sees it, so that generated code and memory budgets agree to the byte.

use indexmap::IndexMap;
use tcb_core::{FieldType, Key, PointerWidth, ValueType};

use crate::schema::{Field, Scalar, Shape, Table};

/// A struct: a table's row, or the fields whose names share a part before a dot.
#[derive(Debug, Default)]
pub struct Record<'s> {
    /// By the part of the name at this depth, in order of first appearance.
    pub members: IndexMap<&'s str, Member<'s>>,
}

/// One member of a [`Record`].
#[derive(Debug)]
pub enum Member<'s> {
    /// A column.
    Field(&'s Field),
    /// A nested struct.
    Record(Record<'s>),
}

impl Member<'_> {
    /// The field's tag, or the least in the nested struct.
    pub fn least_tag(&self) -> u32 {
        match self {
            Self::Field(field) => field.tag,
            Self::Record(inner) => inner.members.values().map(Self::least_tag).min().unwrap_or(u32::MAX),
        }
    }
}

/// A struct as C lays it out.
#[derive(Debug)]
pub struct Placed<'s> {
    /// Every field, those of nested structs too, in the order of memory.
    pub fields: Vec<tcb_core::Field<'s>>,
    /// The struct's bytes.
    pub size: usize,
    align: usize,
}

impl<'s> Record<'s> {
    /// The row of `table`.
    pub fn of(table: &'s Table) -> Self {
        let mut row = Self::default();
        table.fields.iter().for_each(|field| row.add(&field.name, field));
        row
    }

    fn add(&mut self, name: &'s str, field: &'s Field) {
        let Some((first, rest)) = name.split_once('.') else {
            self.members.insert(name, Member::Field(field));
            return;
        };
        // The schema has checked that no name is both a field and a record.
        if let Member::Record(inner) = self.members.entry(first).or_insert(Member::Record(Self::default())) {
            inner.add(rest, field);
        }
    }

    /// Its offsets and size on a target that aligns eight bytes to eight.
    pub fn place(&self, pointer: PointerWidth) -> Placed<'s> {
        let mut all = Placed { fields: Vec::new(), size: 0, align: 1 };
        for member in self.members.values() {
            let part = match member {
                Member::Record(inner) => inner.place(pointer),
                Member::Field(field) => {
                    let of = field.in_memory();
                    let mut alone = tcb_core::Field::new(field.tag, &field.name, of, 0);
                    alone.required = field.required;
                    Placed { fields: vec![alone], size: of.size(pointer), align: of.align(pointer) }
                }
            };
            let offset = all.size.next_multiple_of(part.align);
            all.fields.extend(part.fields.into_iter().map(|mut field| {
                field.offset += offset;
                field
            }));
            (all.size, all.align) = (offset + part.size, all.align.max(part.align));
        }
        Placed { size: all.size.next_multiple_of(all.align), ..all }
    }
}

impl Field {
    /// Its type in a loaded table.
    pub fn in_memory(&self) -> FieldType {
        let mut of = FieldType::of(self.field_type.column_type());
        if let Shape::Fixed(length) = self.field_type.shape {
            of.length = length;
        }
        match self.field_type.scalar {
            Scalar::Date | Scalar::Duration => of.with_value(ValueType::Ticks),
            // The widest code, so that no patch can outgrow the game's.
            _ if self.code => of.with_value(ValueType::Code32),
            _ => of,
        }
    }
}

impl Table {
    /// The tags of each key's fields.
    pub fn key_tags(&self) -> Vec<Vec<u32>> {
        let tag = |name: &String| Some(self.field(name)?.tag);
        self.keys.iter().map(|key| key.fields.iter().filter_map(tag).collect()).collect()
    }

    /// Its keys for the loader, given their [tags](Self::key_tags).
    pub fn keys_in_memory<'t>(&self, tags: &'t [Vec<u32>]) -> Vec<Key<'t>> {
        let keys = self.keys.iter().zip(tags).map(|(key, tags)| {
            let plain = if key.unique { Key::unique(tags) } else { Key::many(tags) };
            match (key.ordered, key.hashed) {
                (true, _) => plain.ordered(),
                (false, true) => plain.hashed(),
                (false, false) => plain,
            }
        });
        keys.collect()
    }
}
