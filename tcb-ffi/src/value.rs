//! The types that values are decoded to.

use core::ffi::c_char;

use tcb_core::format::ColumnType;

/// What a value is in memory: one of `TCB_TYPE_*`.
pub type tcb_type = u8;

/// An `int32_t` from a varint column. Any value can occur.
pub const TCB_TYPE_ENUM: tcb_type = 0;
/// A `bool`.
pub const TCB_TYPE_BOOL: tcb_type = 1;
/// An `int32_t`, from an i32 or varint column.
pub const TCB_TYPE_I32: tcb_type = 2;
/// An `int64_t`, from an i64, i32 or varint column.
pub const TCB_TYPE_I64: tcb_type = 3;
/// A `float`.
pub const TCB_TYPE_F32: tcb_type = 4;
/// A `double`, from an f64, f32 or i32 column.
pub const TCB_TYPE_F64: tcb_type = 5;
/// A `tcb_str`.
pub const TCB_TYPE_STR: tcb_type = 6;
/// A `tcb_uuid`.
pub const TCB_TYPE_UUID: tcb_type = 7;
/// A date or a duration: an `int64_t` of 100 ns ticks, from an i64 column only. Dates count from 0001-01-01.
pub const TCB_TYPE_TICKS: tcb_type = 8;
/// A string's number in its column's dictionary, as a `uint8_t`.
pub const TCB_TYPE_CODE8: tcb_type = 9;
/// The same as a `uint16_t`.
pub const TCB_TYPE_CODE16: tcb_type = 10;
/// The same as a `uint32_t`.
pub const TCB_TYPE_CODE32: tcb_type = 11;
/// An `int8_t`, from an i32 or varint column, so also a narrow enum. Loading refuses a value that does not fit.
/// This and the four after it are for the fields of tables; `tcb_column_read` refuses them.
pub const TCB_TYPE_I8: tcb_type = 12;
/// The same as a `uint8_t`.
pub const TCB_TYPE_U8: tcb_type = 13;
/// The same as an `int16_t`.
pub const TCB_TYPE_I16: tcb_type = 14;
/// The same as a `uint16_t`.
pub const TCB_TYPE_U16: tcb_type = 15;
/// The same as a `uint32_t`, also from an i64 column.
pub const TCB_TYPE_U32: tcb_type = 16;

/// A shape: each row holds any number of values.
pub const TCB_ARRAY: u8 = 1;
/// A shape: rows may be absent.
pub const TCB_OPTIONAL: u8 = 2;
/// A shape: elements of the arrays may be absent.
pub const TCB_HOLES: u8 = 4;

/// UTF-8 text, which may contain NUL. Copied strings also have a NUL after them.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct tcb_str {
    /// The first byte.
    pub data: *const c_char,
    /// The number of bytes.
    pub size: usize,
}

impl From<&str> for tcb_str {
    #[inline]
    fn from(text: &str) -> Self {
        Self { data: text.as_ptr().cast(), size: text.len() }
    }
}

/// Sixteen bytes in the order of a .NET `Guid`: the first three groups are little endian.
#[repr(C)]
pub struct tcb_uuid {
    /// The bytes as the file has them.
    pub bytes: [u8; 16],
}

pub(crate) fn shape(of: ColumnType) -> u8 {
    (u8::from(of.array) * TCB_ARRAY)
        | (u8::from(of.nullable) * TCB_OPTIONAL)
        | (u8::from(of.element_nullable) * TCB_HOLES)
}
