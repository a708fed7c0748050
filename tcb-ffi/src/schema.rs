//! A schema as C writes it.

use core::ffi::{c_char, c_void};
use core::ptr;

use tcb_core::{Constant, Describe, Field, FieldType, Key, ListMember, Shapes, ValueType};

use crate::arguments::{Argument, input, peek};
use crate::error::tcb_error;
use crate::span::Span;
use crate::value::{TCB_ARRAY, TCB_HOLES, TCB_OPTIONAL, tcb_type};

/// A flag of a field: a file that lacks the column is refused, rather than read as zero, empty or absent.
pub const TCB_FIELD_REQUIRED: u16 = 1;
/// A flag of an array: a row that has a value twice is refused. That makes it a set, or the key of a map.
/// Its elements are neither floats nor optional. Its schema is made with `TCB_SCHEMA_WITH`.
pub const TCB_FIELD_DISTINCT: u16 = 2;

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
    /// Where it lies in a row, or for a member of a `tcb_list` in a record. The other layouts ignore it.
    pub offset: usize,
    /// What each value is.
    pub value_type: tcb_type,
    /// Any of `TCB_ARRAY`, `TCB_OPTIONAL` and `TCB_HOLES`. The column must have the same.
    pub shape: u8,
    /// Any of `TCB_FIELD_REQUIRED` and `TCB_FIELD_DISTINCT`.
    pub flags: u16,
    /// Above 0, the array is inline, and a present row with another number of elements is refused.
    pub length: u32,
}

/// A list of records: consecutive fields that are arrays, and in each row equally long. Their shape is
/// `TCB_ARRAY`, with `TCB_HOLES` for a member that is optional. One that the file lacks has the length of the others.
///
/// In the layout of rows the list is one `struct { const Record *data; size_t size; }`. In the other layouts each
/// field stays an array of its own. Either way, readers, keys and references take each as an array.
#[repr(C)]
pub struct tcb_list {
    /// The place of its first member among the schema's fields.
    pub first_field: usize,
    /// The number of its members.
    pub field_count: usize,
    /// Where it lies in a row. The other layouts ignore it.
    pub offset: usize,
    /// The `sizeof` of one record, at most 65,535. The other layouts ignore it.
    pub record_size: usize,
}

/// What each value of a field is if the file lacks its column; an optional is then present. The only arrays that
/// can have one are the members of a list. The field's type says which of the three values counts.
#[repr(C)]
pub struct tcb_default {
    /// The field's place in the schema.
    pub field: usize,
    /// For an integer, enum, bool, date or duration. It must fit the type.
    pub integer: i64,
    /// For a `float` or a `double`.
    pub real: f64,
    /// For a string or a code, its UTF-8; for a uuid, its sixteen bytes.
    pub bytes: *const c_void,
    /// The number of `bytes`.
    pub size: usize,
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
    /// The lists of records, in the order of their fields.
    pub lists: *const tcb_list,
    /// The number of lists.
    pub list_count: usize,
    /// The defaults, in the order of their fields.
    pub defaults: *const tcb_default,
    /// The number of defaults.
    pub default_count: usize,
    /// `tcb_shapes` if there are lists, defaults or distinct fields, as `TCB_SCHEMA_WITH` sets it. Otherwise it may be
    /// null, as in `TCB_SCHEMA`, so that a program which has none does not link the code for them.
    pub shapes: Option<extern "C" fn() -> *const c_void>,
}

/// The value for `tcb_schema.shapes`. Only the library calls it.
#[unsafe(no_mangle)]
pub extern "C" fn tcb_shapes() -> *const c_void {
    ptr::from_ref(Shapes::ALL).cast()
}

impl tcb_schema {
    /// The arrays that it points to, as arguments beside the struct itself.
    #[inline(always)]
    pub(crate) unsafe fn arrays(position: u8, schema: *const Self) -> [Argument; 4] {
        // SAFETY: the caller vouches for the memory of the arguments.
        match unsafe { peek(schema) } {
            Some(schema) => [
                Argument::input(position, schema.fields, schema.field_count),
                Argument::input(position, schema.keys, schema.key_count),
                Argument::input(position, schema.lists, schema.list_count),
                Argument::input(position, schema.defaults, schema.default_count),
            ],
            None => [Argument::optional(position, ptr::null::<u8>()); 4],
        }
    }
}

/// A schema whose arrays have been checked as arguments.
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

    pub(crate) fn shapes(self) -> Option<&'static Shapes> {
        // SAFETY: the function is `tcb_shapes`, by the caller's promise.
        self.0.shapes.and_then(|shapes| unsafe { shapes().cast::<Shapes>().as_ref() })
    }

    fn lists(self) -> &'static [tcb_list] {
        // SAFETY: see `new`.
        unsafe { input(self.0.lists, self.0.list_count) }
    }

    fn defaults(self) -> &'static [tcb_default] {
        // SAFETY: see `new`.
        unsafe { input(self.0.defaults, self.0.default_count) }
    }

    /// Whether the lists and defaults name fields that exist, in order, and no default lies in the `written` bytes.
    pub(crate) fn is_sound(self, written: Span) -> bool {
        let mut next = 0;
        for &tcb_list { first_field, field_count, .. } in self.lists() {
            let end = first_field.wrapping_add(field_count);
            if first_field < next || end <= first_field || end > self.0.field_count {
                return false;
            }
            next = end;
        }
        next = 0;
        for &tcb_default { field, bytes, size, .. } in self.defaults() {
            let is_usable = size == 0 || !bytes.is_null() && size <= isize::MAX as usize;
            let is_apart = !Span::of(bytes.cast::<u8>(), size).overlaps(written);
            if !(next..self.0.field_count).contains(&field) || !is_usable || !is_apart {
                return false;
            }
            next = field + 1;
        }
        true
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
        (field.required, field.distinct) = (flags & TCB_FIELD_REQUIRED != 0, flags & TCB_FIELD_DISTINCT != 0);
        if let Some(list) =
            self.lists().iter().find(|list| index.wrapping_sub(list.first_field) < list.field_count)
        {
            field.member = Some(ListMember::new(index == list.first_field, offset, list.record_size));
            field.offset = list.offset;
        }
        field.default =
            self.defaults().iter().find(|default| default.field == index).map(|default| match of.value {
                value if value.is_integer() => Constant::Int(default.integer),
                value if value.is_float() => Constant::Float(default.real),
                // SAFETY: `is_sound` has checked the pointer and the size.
                _ => Constant::Bytes(unsafe { input(default.bytes.cast(), default.size) }),
            });
        (shape <= TCB_ARRAY | TCB_OPTIONAL | TCB_HOLES && flags <= TCB_FIELD_REQUIRED | TCB_FIELD_DISTINCT)
            .then_some(field)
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
