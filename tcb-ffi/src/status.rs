//! The numbers of the statuses. Those below 100 are tcb-core's error kinds, as a test shows.

/// One of `TCB_ERROR_*` if it is above 0. The numbers never change, and later versions may add errors.
pub type tcb_status = i32;

/// Success.
pub const TCB_OK: tcb_status = 0;
/// No error: the work needs more steps.
pub const TCB_PENDING: tcb_status = -1;
/// No error: there is no such value.
pub const TCB_ABSENT: tcb_status = -2;
/// The file is shorter than its contents.
pub const TCB_ERROR_TRUNCATED: tcb_status = 1;
/// The bytes are not a TCB file.
pub const TCB_ERROR_SIGNATURE: tcb_status = 2;
/// The format version is not 105 to 107.
pub const TCB_ERROR_VERSION: tcb_status = 3;
/// The header has unknown flags.
pub const TCB_ERROR_FLAGS: tcb_status = 4;
/// The cipher does not match the flags.
pub const TCB_ERROR_CIPHER: tcb_status = 5;
/// The key check of a plain file is wrong.
pub const TCB_ERROR_KEY_CHECK: tcb_status = 6;
/// The file is encrypted, and has not been unsealed with a key.
pub const TCB_ERROR_MISSING_KEY: tcb_status = 7;
/// The file was encrypted with another key.
pub const TCB_ERROR_WRONG_KEY: tcb_status = 8;
/// The file was changed, or signed with another MAC key.
pub const TCB_ERROR_BAD_MAC: tcb_status = 9;
/// A MAC key was given, and the file is not signed.
pub const TCB_ERROR_UNSIGNED: tcb_status = 10;
/// A count is negative.
pub const TCB_ERROR_NEGATIVE_COUNT: tcb_status = 11;
/// A tag is below 1.
pub const TCB_ERROR_BAD_TAG: tcb_status = 12;
/// Two columns have one tag.
pub const TCB_ERROR_DUPLICATE_TAG: tcb_status = 13;
/// Bytes follow the last block.
pub const TCB_ERROR_TRAILING_BYTES: tcb_status = 14;
/// A RAW block is too short for its rows.
pub const TCB_ERROR_RAW_TOO_SHORT: tcb_status = 15;
/// A column has an unknown element.
pub const TCB_ERROR_UNKNOWN_ELEMENT: tcb_status = 16;
/// A column has an unknown kind.
pub const TCB_ERROR_UNKNOWN_KIND: tcb_status = 17;
/// A column has an unknown encoding.
pub const TCB_ERROR_UNKNOWN_ENCODING: tcb_status = 18;
/// An encoding stands where it is not legal.
pub const TCB_ERROR_ILLEGAL_ENCODING: tcb_status = 19;
/// A column that cannot have absent elements declares them.
pub const TCB_ERROR_ILLEGAL_ABSENCE: tcb_status = 20;
/// The data runs past its block.
pub const TCB_ERROR_BLOCK_OVERRUN: tcb_status = 21;
/// The data ends before its block does.
pub const TCB_ERROR_BLOCK_LEFTOVER: tcb_status = 22;
/// A run is empty or too long.
pub const TCB_ERROR_BAD_RUN: tcb_status = 23;
/// An index is outside its dictionary.
pub const TCB_ERROR_BAD_INDEX: tcb_status = 24;
/// An entry shares more bytes than the one before it has.
pub const TCB_ERROR_BAD_SHARED_LENGTH: tcb_status = 25;
/// A bit width is not 1 to 64.
pub const TCB_ERROR_BAD_WIDTH: tcb_status = 26;
/// A value in a byte stream is not a byte.
pub const TCB_ERROR_BAD_BYTE: tcb_status = 27;
/// A counter is too long.
pub const TCB_ERROR_BAD_COUNTER: tcb_status = 28;
/// The declared number of elements is not the sum of the lengths.
pub const TCB_ERROR_ELEMENT_TOTAL: tcb_status = 29;
/// A string is not UTF-8.
pub const TCB_ERROR_UTF8: tcb_status = 30;
/// The file is over `tcb_options.row_limit`.
pub const TCB_ERROR_ROW_LIMIT: tcb_status = 31;
/// The file is over `tcb_options.column_limit`.
pub const TCB_ERROR_COLUMN_LIMIT: tcb_status = 32;
/// A column is over `tcb_options.element_limit`.
pub const TCB_ERROR_ELEMENT_LIMIT: tcb_status = 33;
/// A column is over `tcb_options.text_limit`.
pub const TCB_ERROR_TEXT_LIMIT: tcb_status = 34;
/// A key is over `tcb_options.key_limit`.
pub const TCB_ERROR_KEY_LIMIT: tcb_status = 35;
/// A buffer is too small; `expected` is the size that it needs.
pub const TCB_ERROR_BUFFER_TOO_SMALL: tcb_status = 36;
/// The scratch is too small; `expected` is the size that it needs.
pub const TCB_ERROR_SCRATCH_TOO_SMALL: tcb_status = 37;
/// The arena is too small; it needs at least `expected` free bytes.
pub const TCB_ERROR_ARENA_TOO_SMALL: tcb_status = 38;
/// An allocation failed; only the Rust API allocates.
pub const TCB_ERROR_OUT_OF_MEMORY: tcb_status = 39;
/// The column cannot be read as the type that was asked for.
pub const TCB_ERROR_TYPE_MISMATCH: tcb_status = 40;
/// The dictionary has more strings than the code type can number.
pub const TCB_ERROR_CODE_TOO_NARROW: tcb_status = 41;
/// The file lacks a required field or the column that was asked for.
pub const TCB_ERROR_MISSING_FIELD: tcb_status = 42;
/// Row `found`, counted from 0, does not have the `expected` elements of an inline array.
pub const TCB_ERROR_ARRAY_LENGTH: tcb_status = 43;
/// Rows `expected` and `found`, counted from 0, have the same unique key.
pub const TCB_ERROR_DUPLICATE_KEY: tcb_status = 44;
/// Row `found`, counted from 0, refers to a key that the other table lacks. In an array it is element `expected`.
pub const TCB_ERROR_DANGLING_REFERENCE: tcb_status = 45;
/// The schema contradicts itself or its row type.
pub const TCB_ERROR_BAD_SCHEMA: tcb_status = 46;
/// The call does not fit the state or the arguments.
pub const TCB_ERROR_MISUSE: tcb_status = 47;
/// The library reached a state that it should not. Please report it, with the file.
pub const TCB_ERROR_INTERNAL: tcb_status = 48;
/// Row `found`, counted from 0, has the value `expected`, which does not fit its narrow field.
pub const TCB_ERROR_OUT_OF_RANGE: tcb_status = 49;
/// In row `found`, counted from 0, a member of a list has another length than the member with the tag `expected`.
pub const TCB_ERROR_UNEQUAL_LENGTHS: tcb_status = 50;
/// In row `found` of a set or a map, element `expected` repeats an earlier one. Both count from 0.
pub const TCB_ERROR_DUPLICATE_ELEMENT: tcb_status = 51;
/// The schema has lists, sets or defaults, and its `shapes` is null.
pub const TCB_ERROR_SHAPES_NOT_LINKED: tcb_status = 52;
/// The file is signed, and neither a MAC key nor `tcb_options.skip_mac` was given.
pub const TCB_ERROR_UNCHECKED: tcb_status = 53;
/// A MAC key was given, and no signed list.
pub const TCB_ERROR_MISSING_LIST: tcb_status = 54;
/// The signed list was changed, or made with another MAC key.
pub const TCB_ERROR_BAD_LIST: tcb_status = 55;
/// The signed list has no table of this name.
pub const TCB_ERROR_NOT_LISTED: tcb_status = 56;
/// The signed list has another file under this name: this one is another table, or of another pack.
pub const TCB_ERROR_NOT_AS_LISTED: tcb_status = 57;
/// Argument number `found`, counted from 1, is null.
pub const TCB_ERROR_NULL_ARGUMENT: tcb_status = 100;
/// Argument number `found` is not aligned for its type.
pub const TCB_ERROR_MISALIGNED_ARGUMENT: tcb_status = 101;
/// Argument number `found` overlaps other memory that the call uses, and one of them is written.
pub const TCB_ERROR_OVERLAPPING_ARGUMENT: tcb_status = 102;
/// Argument number `found` is out of range, or is state that no call has filled.
pub const TCB_ERROR_INVALID_ARGUMENT: tcb_status = 103;
/// The header has ABI version `found`, and the library has `expected`.
pub const TCB_ERROR_ABI_MISMATCH: tcb_status = 104;
