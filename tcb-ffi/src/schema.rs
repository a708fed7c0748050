//! A schema as C writes it.

use core::ffi::c_char;
use core::ptr;

use tcb_core::{Describe, Field, FieldType, Key, ValueType};

use crate::arguments::{Argument, input, peek};
use crate::error::tcb_error;
use crate::value::{TCB_ARRAY, TCB_HOLES, TCB_OPTIONAL, tcb_type};

/// A flag of a field: a file that lacks the column is refused, rather than read as zero, empty or absent.
pub const TCB_FIELD_REQUIRED: u16 = 1;

/// One column, and where it goes. In memory, as C lays them out:
/// - an optional is `struct { T value; bool present; }`;
/// - an array is `struct { const T *data; size_t size; }`, or `T[length]` if it is inline;
/// - with `TCB_HOLES` each element is an optional.
#[repr(C)]
pub struct tcb_field {
    /// The column's tag.
    pub tag: u32,
    /// Used only in errors. It may be null.
    pub name: *const c_char,
    /// Where it lies in a row. The other layouts ignore it.
    pub offset: usize,
    /// What each value is.
    pub value_type: tcb_type,
    /// Any of `TCB_ARRAY`, `TCB_OPTIONAL` and `TCB_HOLES`. The column must have the same.
    pub shape: u8,
    /// 0 or `TCB_FIELD_REQUIRED`.
    pub flags: u16,
    /// Above 0, the array is inline, and a present row with another number of elements is refused.
    pub length: u32,
}

/// The most fields in one key.
pub const TCB_KEY_FIELDS: usize = 4;
const _: () = assert!(TCB_KEY_FIELDS <= Key::MAX_FIELDS);

/// A flag of a key: any number of rows may share it. Otherwise two that do are an error.
pub const TCB_KEY_MANY: u32 = 1;
/// A flag of a key: it gets a hash index of its own, even where a smaller index would serve.
pub const TCB_KEY_HASHED: u32 = 2;
/// A flag of a key: it also finds the rows at most, at least and between values. It is then never hashed.
pub const TCB_KEY_ORDERED: u32 = 4;

/// Fields that rows are looked up by. A row in which one is absent is left out. An array can be a key on its
/// own, and a float can be in an ordered key.
#[repr(C)]
pub struct tcb_key {
    /// The tags of its fields, and then zeroes.
    pub tags: [u32; TCB_KEY_FIELDS],
    /// Any of `TCB_KEY_MANY`, `TCB_KEY_HASHED` and `TCB_KEY_ORDERED`.
    pub flags: u32,
}

/// A table's fields and keys, which later calls know by their places in these lists. Loaders, tables and
/// errors point into it, so make it a constant.
#[repr(C)]
pub struct tcb_schema {
    /// `sizeof(tcb_schema)`.
    pub size: u32,
    /// Used only in errors. It may be null.
    pub name: *const c_char,
    /// The `sizeof` of one row. The other layouts ignore it.
    pub row_size: usize,
    /// The columns to load; the file's others are skipped.
    pub fields: *const tcb_field,
    /// The number of fields.
    pub field_count: usize,
    /// The keys to index.
    pub keys: *const tcb_key,
    /// The number of keys.
    pub key_count: usize,
}

impl tcb_schema {
    /// The lists of fields and keys, as arguments beside the struct itself.
    #[inline(always)]
    pub(crate) unsafe fn lists(position: u8, schema: *const Self) -> [Argument; 2] {
        // SAFETY: the caller vouches for the memory of the arguments.
        match unsafe { peek(schema) } {
            Some(schema) => [
                Argument::input(position, schema.fields, schema.field_count),
                Argument::input(position, schema.keys, schema.key_count),
            ],
            None => [Argument::optional(position, ptr::null::<u8>()); 2],
        }
    }
}

/// A schema whose lists have been checked as arguments.
#[derive(Clone, Copy)]
pub(crate) struct Checked(&'static tcb_schema);

impl Checked {
    pub(crate) unsafe fn new(schema: *const tcb_schema) -> Self {
        // SAFETY: by the caller's promise, and schemas outlive what is made from them.
        Self(unsafe { &*schema })
    }

    fn fields(self) -> &'static [tcb_field] {
        // SAFETY: see `new`.
        unsafe { input(self.0.fields, self.0.field_count) }
    }

    /// Adds the names of the table and of the field that the error is about.
    #[cold]
    #[inline(never)]
    pub(crate) fn explain(self, report: &mut tcb_error) {
        let field = self.fields().iter().find(|field| field.tag == report.tag && field.tag != 0);
        (report.table, report.field) = (self.0.name, field.map_or(ptr::null(), |field| field.name));
    }
}

impl Describe for Checked {
    fn field_count(&self) -> usize {
        self.0.field_count
    }

    #[inline(never)]
    fn field(&self, index: usize) -> Option<Field<'_>> {
        let &tcb_field { tag, offset, value_type, shape, flags, length, .. } = self.fields().get(index)?;
        let mut of = FieldType::scalar(ValueType::from_number(value_type)?);
        (of.array, of.length) = (shape & TCB_ARRAY != 0, length);
        (of.nullable, of.element_nullable) = (shape & TCB_OPTIONAL != 0, shape & TCB_HOLES != 0);
        let mut field = Field::new(tag, "", of, offset);
        field.required = flags != 0;
        (shape <= TCB_ARRAY | TCB_OPTIONAL | TCB_HOLES && flags <= TCB_FIELD_REQUIRED).then_some(field)
    }

    fn key_count(&self) -> usize {
        self.0.key_count
    }

    fn key(&self, index: usize) -> Option<Key<'_>> {
        // SAFETY: see `new`.
        let tcb_key { tags, flags } = unsafe { input(self.0.keys, self.0.key_count) }.get(index)?;
        let mut key = Key::unique(tags.get(..=tags.iter().rposition(|&tag| tag != 0)?)?);
        (key.unique, key.hashed) = (flags & TCB_KEY_MANY == 0, flags & TCB_KEY_HASHED != 0);
        key.ordered = flags & TCB_KEY_ORDERED != 0;
        (*flags <= TCB_KEY_MANY | TCB_KEY_HASHED | TCB_KEY_ORDERED).then_some(key)
    }

    fn row_size(&self) -> usize {
        self.0.row_size
    }
}
