//! Opens a file and describes its columns.

use core::ffi::c_void;

use tcb_core::{File, Kernels, Options, ValueType};

use crate::arguments::{Argument, call, input, sized};
use crate::error::{OrReport, tcb_error};
use crate::span::Span;
use crate::state::{Kind, State};
use crate::status::tcb_status;
use crate::value::{shape, tcb_type};
use crate::version::handshake;

/// The settings that a file is opened with. They apply to everything read from it. A few bytes of runs can
/// stand for gigabytes, so the limits are what bounds time and memory.
#[repr(C)]
pub struct tcb_options {
    /// `sizeof(tcb_options)`.
    pub size: u32,
    /// Rows in a file. The default is 16,777,216.
    pub row_limit: u32,
    /// Columns in a file. The default is 4,096.
    pub column_limit: u32,
    /// Array elements in a column. The default is 134,217,728.
    pub element_limit: u32,
    /// Bytes in a column's front-coded and joined strings, put together. The default is 256 MiB.
    pub text_limit: u32,
    /// Bytes in a string that is part of a key. The default is 1,024.
    pub key_limit: u32,
    /// Not 0: decode without AVX2 or NEON.
    pub portable: u32,
    /// Not 0: read a signed file although no MAC key is given. Otherwise it is refused.
    pub skip_mac: u32,
}

impl tcb_options {
    #[inline(always)]
    pub(crate) fn apply(&self, options: &mut Options) {
        let limits = &mut options.limits;
        let set = |limit: &mut u32, given| *limit = if given == 0 { *limit } else { given };
        set(&mut limits.rows, self.row_limit);
        set(&mut limits.columns, self.column_limit);
        set(&mut limits.elements, self.element_limit);
        set(&mut limits.text_bytes, self.text_limit);
        set(&mut limits.key_bytes, self.key_limit);
        options.skip_mac = self.skip_mac != 0;
        if self.portable != 0 {
            options.kernels = Kernels::PORTABLE;
        }
    }
}

/// An open table. It borrows the file's bytes, and can be copied.
#[repr(C)]
pub struct tcb_file {
    opaque: [u64; 20],
}

impl State for tcb_file {
    const KIND: Kind = Kind::File;
    type Value = File<'static>;
}

/// What a file's header says.
#[repr(C)]
pub struct tcb_file_info {
    /// The format version, 105 to 107.
    pub version: u32,
    /// The number of rows.
    pub rows: u32,
    /// The number of columns.
    pub columns: u32,
}

/// What a column's descriptor says.
#[repr(C)]
pub struct tcb_column_info {
    /// The number that identifies the column.
    pub tag: u32,
    /// The bytes that it takes in the file.
    pub block_size: u32,
    /// The type that holds its values without widening them.
    pub value_type: tcb_type,
    /// Any of `TCB_ARRAY`, `TCB_OPTIONAL` and `TCB_HOLES`.
    pub shape: u8,
    /// The number of its outermost encoding on the wire.
    pub encoding: u8,
}

/// Checks a file's header and descriptors, and none of its blocks. The bytes may have any alignment and be
/// read-only. `options` may be null. A file that is signed or encrypted needs `tcb_open_begin`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tcb_file_open(
    abi: u32,
    bytes: *const c_void,
    size: usize,
    options: *const tcb_options,
    file: *mut tcb_file,
    error: *mut tcb_error,
) -> tcb_status {
    let bytes = bytes.cast::<u8>();
    let arguments =
        [Argument::input(2, bytes, size), Argument::optional(4, options), Argument::output(5, file, 1)];
    // SAFETY: `call` checks every pointer that the body uses.
    unsafe {
        call(&arguments, error, |report| {
            handshake(abi, report)?;
            let mut settings = Options::default();
            if let Some(options) = options.as_ref() {
                sized::<tcb_options>(options.size, 4, report)?;
                options.apply(&mut settings);
            }
            let opened = File::open_with(input(bytes, size), &settings);
            State::fill(file, [Span::of(bytes, size), Span::default()], *opened.or_report(report)?);
            Ok(())
        })
    }
}

/// Gives the version and the numbers of rows and columns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tcb_file_describe(
    file: *const tcb_file,
    info: *mut tcb_file_info,
    error: *mut tcb_error,
) -> tcb_status {
    // SAFETY: `call` checks every pointer that the body uses.
    unsafe {
        call(&[Argument::state(1, file), Argument::output(2, info, 1)], error, |_| {
            let file = State::get(file);
            let (rows, columns) = (file.rows() as u32, file.columns().len() as u32);
            info.write(tcb_file_info { version: file.version(), rows, columns });
            Ok(())
        })
    }
}

/// Describes the column at `index` in file order, after stepping over the descriptors before it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tcb_file_describe_column(
    file: *const tcb_file,
    index: u32,
    info: *mut tcb_column_info,
    error: *mut tcb_error,
) -> tcb_status {
    // SAFETY: `call` checks every pointer that the body uses.
    unsafe {
        call(&[Argument::state(1, file), Argument::output(3, info, 1)], error, |report| {
            let column = State::get(file).columns().nth(index as usize).ok_or_else(|| report.invalid(2))?;
            let of = *column.column_type().or_report(report)?;
            info.write(tcb_column_info {
                tag: column.tag(),
                block_size: column.block().len() as u32,
                value_type: ValueType::of(of.element) as tcb_type,
                shape: shape(of),
                encoding: *column.encoding().or_report(report)? as u8,
            });
            Ok(())
        })
    }
}
