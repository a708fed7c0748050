//! A schema's table as the loader sees it, so that generated code and memory budgets agree to the byte.

use indexmap::IndexMap;
use tcb_core::{Constant, FieldType, Key, PointerWidth, ValueType};
use tcb_write::Value;

use crate::schema::{Field, Group, Literal, Narrow, Scalar, Shape, Table};

/// A struct: a table's row, or the fields whose names share a part before a dot.
#[derive(Debug, Default)]
pub struct Record<'s> {
    /// By the part of the name at this depth, in order of first appearance.
    pub members: IndexMap<&'s str, Member<'s>>,
    /// What the schema says that it is. Of a list or a map, this struct is one entry.
    pub group: Option<&'s Group>,
}

/// One member of a [`Record`].
#[derive(Debug)]
pub enum Member<'s> {
    /// A column.
    Field(&'s Field),
    /// A nested struct, or a list of them.
    Record(Record<'s>),
}

impl<'s> Member<'s> {
    /// Its columns, in the order of memory.
    pub fn fields(&self) -> Vec<&'s Field> {
        match self {
            Self::Field(field) => vec![field],
            Self::Record(inner) => inner.members.values().flat_map(Self::fields).collect(),
        }
    }

    /// The member alone, at offset 0.
    fn place(&self, pointer: PointerWidth) -> Placed<'s> {
        match self {
            Self::Field(field) => {
                let of = in_memory(field, &field.member_type());
                let mut alone = tcb_core::Field::new(field.tag, &field.name, of, 0);
                (alone.required, alone.distinct) = (field.required, field.distinct);
                alone.default = field.default_in_memory().map(constant);
                Placed {
                    fields: vec![alone],
                    offsets: Vec::new(),
                    size: of.size(pointer),
                    align: of.align(pointer),
                }
            }
            Self::Record(entry) if entry.is_list() => {
                let Placed { mut fields, size, .. } = entry.place(pointer);
                tcb_core::Field::make_list(&mut fields, 0, size);
                let list = FieldType::scalar(ValueType::Bool).array_of(0);
                Placed { fields, offsets: Vec::new(), size: list.size(pointer), align: list.align(pointer) }
            }
            Self::Record(inner) => inner.place(pointer),
        }
    }
}

/// A struct as C lays it out.
#[derive(Debug)]
pub struct Placed<'s> {
    /// Every field, those of nested structs too, in the order of memory.
    pub fields: Vec<tcb_core::Field<'s>>,
    /// Where each of its own members starts.
    pub offsets: Vec<usize>,
    /// The struct's bytes.
    pub size: usize,
    /// What it is aligned to.
    pub align: usize,
}

impl<'s> Record<'s> {
    /// The row of `table`.
    pub fn of(table: &'s Table) -> Self {
        let mut row = Self::default();
        table.fields.iter().for_each(|field| row.add(&field.name, field, table));
        row
    }

    /// `name` is what is left of the field's at this depth.
    fn add(&mut self, name: &'s str, field: &'s Field, table: &'s Table) {
        let Some((first, rest)) = name.split_once('.') else {
            self.members.insert(name, Member::Field(field));
            return;
        };
        let whole = &field.name[..field.name.len() - rest.len() - 1];
        let empty = || Member::Record(Self { group: table.group(whole), ..Self::default() });
        // The schema has checked that no name is both a field and a record.
        if let Member::Record(inner) = self.members.entry(first).or_insert_with(empty) {
            inner.add(rest, field, table);
        }
    }

    /// Whether it is the entry of a list or a map.
    pub fn is_list(&self) -> bool {
        self.group.is_some_and(Group::is_list)
    }

    /// Its offsets and size on a target that aligns eight bytes to eight.
    pub fn place(&self, pointer: PointerWidth) -> Placed<'s> {
        let mut all = Placed { fields: Vec::new(), offsets: Vec::new(), size: 0, align: 1 };
        for part in self.members.values().map(|member| member.place(pointer)) {
            let offset = all.size.next_multiple_of(part.align);
            all.offsets.push(offset);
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
    /// Its column's type in a loaded table.
    pub fn in_memory(&self) -> FieldType {
        in_memory(self, &self.field_type)
    }

    /// Its value where a file lacks the column, unless such a file is refused.
    pub fn default_in_memory(&self) -> Option<&Literal> {
        self.default.as_ref().filter(|_| !self.required)
    }
}

/// `stated` is the type of the field's column, or of its member.
fn in_memory(field: &Field, stated: &crate::schema::FieldType) -> FieldType {
    let mut of = FieldType::of(stated.column_type());
    if let Shape::Fixed(length) = stated.shape {
        of.length = length;
    }
    of.with_value(match (&stated.scalar, stated.scalar.width()) {
        (_, Some(Narrow::I8)) => ValueType::I8,
        (_, Some(Narrow::U8)) => ValueType::U8,
        (_, Some(Narrow::I16)) => ValueType::I16,
        (_, Some(Narrow::U16)) => ValueType::U16,
        (_, Some(Narrow::U32)) => ValueType::U32,
        (Scalar::Date | Scalar::Duration, None) => ValueType::Ticks,
        // The widest code, so that no patch can outgrow the game's.
        _ if field.code => ValueType::Code32,
        _ => of.value,
    })
}

fn constant(literal: &Literal) -> Constant<'_> {
    match literal.value() {
        Value::Bool(value) => Constant::Int(value.into()),
        Value::I32(value) => Constant::Int(value.into()),
        Value::I64(value) => Constant::Int(value),
        Value::F32(value) => Constant::Float(value.into()),
        Value::F64(value) => Constant::Float(value),
        Value::String(text) => Constant::Bytes(text.as_bytes()),
        Value::Uuid(_) => Constant::Bytes(literal.uuid_bytes()),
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
