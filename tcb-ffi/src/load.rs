//! Measures and loads a whole table, at once or in steps.

use core::ptr;

use tcb_core::{Error, Layout, LoadOptions, Loader, Measurement, load_as, measure_as};

use crate::arena::{Loan, tcb_arena};
use crate::arguments::{Argument, Call, call, peek, sized};
use crate::column::{TCB_STRINGS_BORROWED, TCB_STRINGS_COPIED, tcb_strings};
use crate::error::{OrReport, Outcome, tcb_error};
use crate::file::tcb_file;
use crate::schema::{Checked, tcb_schema};
use crate::span::Span;
use crate::state::{Kind, State};
use crate::status::{TCB_OK, TCB_PENDING, tcb_status};
use crate::table::tcb_table;

/// How a table lies in memory: one of `TCB_LAYOUT_*`.
pub type tcb_layout = u32;

/// One array of your structs.
pub const TCB_LAYOUT_ROWS: tcb_layout = 0;
/// One array a field.
pub const TCB_LAYOUT_COLUMNS: tcb_layout = 1;
/// Bit-packed, with any value still at hand in constant time. Strings are always copied. This layout takes
/// the functions that end in `_compact`, and only it does, so that a game links just the ones it uses.
pub const TCB_LAYOUT_COMPACT: tcb_layout = 2;

/// What loading one table takes. The figures depend on the pointer width, and on nothing else about the target.
#[repr(C)]
pub struct tcb_measurement {
    opaque: [u64; 12],
    /// The bytes that the loaded table holds.
    pub resident: usize,
    /// The free bytes that loading needs, scratch included. With one fewer it fails.
    pub peak: usize,
}

impl State for tcb_measurement {
    const KIND: Kind = Kind::Measurement;
    const ROOM: usize = core::mem::offset_of!(Self, resident);
    type Value = Measurement;
}

/// How to load.
#[repr(C)]
pub struct tcb_load_options {
    /// `sizeof(tcb_load_options)`.
    pub size: u32,
    /// The default is rows.
    pub layout: tcb_layout,
    /// Copied by default. If they are borrowed, the file's bytes must outlive the table.
    pub strings: tcb_strings,
    /// Null, or what measuring found for the same file, schema and options. A small arena is then refused
    /// before any work, and the compact layout does not weigh a dictionary of numbers again.
    pub measured: *const tcb_measurement,
}

/// A load in steps. It borrows the file's bytes. To cancel it, stop stepping: the arena is as it was.
#[repr(C)]
pub struct tcb_loader {
    opaque: [u64; 192],
}

pub(crate) struct Loading {
    loader: Loader<'static, 'static>,
    loan: Loan,
    schema: Checked,
    lent_text: Span,
}

impl State for tcb_loader {
    const KIND: Kind = Kind::Loader;
    type Value = Loading;
}

type Options = LoadOptions<'static, 'static>;

/// The arguments that measuring, loading and beginning share.
#[derive(Clone, Copy)]
struct Request {
    file: *const tcb_file,
    schema: *const tcb_schema,
    options: *const tcb_load_options,
    arena: *mut tcb_arena,
    error: *mut tcb_error,
}

impl Request {
    unsafe fn admit(&self, out: Argument, call: &mut Call) -> bool {
        // SAFETY: the caller vouches for the memory of the arguments.
        unsafe {
            let [fields, keys, lists, defaults] = tcb_schema::arrays(2, self.schema);
            let measured = peek(self.options).map_or(ptr::null(), |options| options.measured);
            let arguments = [
                Argument::state(1, self.file),
                Argument::input(2, self.schema, 1),
                fields,
                keys,
                lists,
                defaults,
                Argument::optional(3, self.options),
                if measured.is_null() {
                    Argument::optional(3, measured)
                } else {
                    Argument::state(3, measured)
                },
                Argument::output(4, self.arena, 1),
                tcb_arena::free_bytes(4, self.arena),
                out,
            ];
            call.admit(&arguments)
        }
    }

    /// `compact` is whether the function is for the compact layout, if it is for only some.
    unsafe fn options(&self, compact: Option<bool>, report: &mut tcb_error) -> Outcome<Options> {
        const DEFAULT: tcb_load_options =
            tcb_load_options { size: 0, layout: 0, strings: 0, measured: ptr::null() };
        // SAFETY: the arguments have been checked.
        let (schema, given) = unsafe { (&*self.schema, self.options.as_ref().unwrap_or(&DEFAULT)) };
        sized::<tcb_schema>(schema.size, 2, report)?;
        // SAFETY: as above.
        if !unsafe { Checked::new(schema).is_sound(tcb_arena::free_bytes(4, self.arena).span()) } {
            return Err(report.invalid(2));
        }
        sized::<tcb_load_options>(given.size, 3, report)?;
        let layout = match (given.layout, compact) {
            (TCB_LAYOUT_ROWS, None | Some(false)) => Layout::Rows,
            (TCB_LAYOUT_COLUMNS, None | Some(false)) => Layout::Columns,
            (TCB_LAYOUT_COMPACT, None | Some(true)) => Layout::Compact,
            _ => return Err(report.invalid(3)),
        };
        // SAFETY: as above.
        let options = Options::linking(layout, unsafe { Checked::new(schema) }.shapes());
        let options = match given.strings {
            TCB_STRINGS_COPIED => options,
            TCB_STRINGS_BORROWED => options.borrowing(),
            _ => return Err(report.invalid(3)),
        };
        if given.measured.is_null() {
            return Ok(options);
        }
        // SAFETY: as above.
        Ok(options.reusing(unsafe { State::get(given.measured) }))
    }

    /// The file's bytes, if the table's strings are to stay in them.
    unsafe fn lent_text(&self) -> Span {
        // SAFETY: the arguments have been checked.
        unsafe {
            let borrows =
                self.options.as_ref().is_some_and(|options| options.strings == TCB_STRINGS_BORROWED);
            if borrows { State::borrowed(self.file)[0] } else { Span::default() }
        }
    }

    /// Checks all arguments. Not inlined, so that its report is off the stack before the work begins.
    #[inline(never)]
    unsafe fn accept(&self, compact: Option<bool>, out: Argument) -> Result<Options, tcb_status> {
        let mut call = Call::new(self.error);
        // SAFETY: `admit` checks every pointer that `options` uses.
        unsafe {
            if self.admit(out, &mut call)
                && let Ok(options) = self.options(compact, &mut call.report)
            {
                return Ok(options);
            }
            Err(call.conclude())
        }
    }

    /// Ends an accepted call with this error.
    #[cold]
    #[inline(never)]
    unsafe fn fail(&self, error: &Error) -> tcb_status {
        let mut call = Call::new(self.error);
        call.report.copy_from(error);
        // SAFETY: `accept` has checked the schema and the place for the error.
        unsafe {
            Checked::new(self.schema).explain(&mut call.report);
            call.conclude()
        }
    }

    #[inline(always)]
    unsafe fn run<Out>(
        &self,
        compact: Option<bool>,
        out: *mut Out,
        body: impl FnOnce(Checked, &Options) -> tcb_status,
    ) -> tcb_status {
        // SAFETY: `accept` checks every pointer that the body uses.
        unsafe {
            match &self.accept(compact, Argument::output(5, out, 1)) {
                Ok(options) => body(Checked::new(self.schema), options),
                Err(status) => *status,
            }
        }
    }

    #[inline(always)]
    unsafe fn measure<const COMPACT: bool>(&self, out: *mut tcb_measurement) -> tcb_status {
        // SAFETY: `run` checks every pointer that the body uses.
        unsafe {
            self.run(Some(COMPACT), out, |schema, options| {
                let mut scratch = (*self.arena).lend();
                match &measure_as::<COMPACT>(State::get(self.file), &schema, scratch.free_bytes(), options) {
                    Ok(found) => {
                        State::fill(out, Default::default(), *found);
                        ((*out).resident, (*out).peak) = (found.resident(), found.peak());
                        TCB_OK
                    }
                    Err(error) => self.fail(error),
                }
            })
        }
    }

    #[inline(always)]
    unsafe fn load<const COMPACT: bool>(&self, out: *mut tcb_table) -> tcb_status {
        // SAFETY: `run` checks every pointer that the body uses.
        unsafe {
            self.run(Some(COMPACT), out, |schema, options| {
                let mut lent = (*self.arena).lend();
                match &load_as::<COMPACT>(State::get(self.file), &schema, &mut lent, options) {
                    Ok(table) => {
                        (*self.arena).keep(&lent);
                        tcb_table::write(out, *table, schema, self.lent_text());
                        TCB_OK
                    }
                    Err(error) => self.fail(error),
                }
            })
        }
    }
}

/// Finds the exact bytes that `tcb_load` will take. `options` may be null.
///
/// The free part of `scratch` is used for DICT_SEG strings and for keys that do not simply count up, and an
/// arena that can load the table is always enough. Not every value is checked, so loading can still fail.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tcb_measure(
    file: *const tcb_file,
    schema: *const tcb_schema,
    options: *const tcb_load_options,
    scratch: *mut tcb_arena,
    measurement: *mut tcb_measurement,
    error: *mut tcb_error,
) -> tcb_status {
    // SAFETY: the caller's promises are passed on.
    unsafe { Request { file, schema, options, arena: scratch, error }.measure::<false>(measurement) }
}

/// `tcb_measure` for `TCB_LAYOUT_COMPACT`. It takes a pass over the values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tcb_measure_compact(
    file: *const tcb_file,
    schema: *const tcb_schema,
    options: *const tcb_load_options,
    scratch: *mut tcb_arena,
    measurement: *mut tcb_measurement,
    error: *mut tcb_error,
) -> tcb_status {
    // SAFETY: the caller's promises are passed on.
    unsafe { Request { file, schema, options, arena: scratch, error }.measure::<true>(measurement) }
}

/// Loads a table as rows or as columns, and indexes its keys. `options` may be null.
///
/// `TCB_ERROR_ARENA_TOO_SMALL` gives the exact peak, unless the arena is too small even to measure in.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tcb_load(
    file: *const tcb_file,
    schema: *const tcb_schema,
    options: *const tcb_load_options,
    arena: *mut tcb_arena,
    table: *mut tcb_table,
    error: *mut tcb_error,
) -> tcb_status {
    // SAFETY: the caller's promises are passed on.
    unsafe { Request { file, schema, options, arena, error }.load::<false>(table) }
}

/// `tcb_load` for `TCB_LAYOUT_COMPACT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tcb_load_compact(
    file: *const tcb_file,
    schema: *const tcb_schema,
    options: *const tcb_load_options,
    arena: *mut tcb_arena,
    table: *mut tcb_table,
    error: *mut tcb_error,
) -> tcb_status {
    // SAFETY: the caller's promises are passed on.
    unsafe { Request { file, schema, options, arena, error }.load::<true>(table) }
}

/// Begins a load in any layout, and reads no block yet. `options` may be null. A mistake in the schema is
/// reported by the first step. Any other use of the arena before the last step cancels the load.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tcb_load_begin(
    file: *const tcb_file,
    schema: *const tcb_schema,
    options: *const tcb_load_options,
    arena: *mut tcb_arena,
    loader: *mut tcb_loader,
    error: *mut tcb_error,
) -> tcb_status {
    // SAFETY: `run` checks every pointer that the body uses.
    unsafe {
        let request = Request { file, schema, options, arena, error };
        request.run(None, loader, |schema, options| {
            let (file, lent) = (State::get(file), (*arena).lend());
            let loading = State::claim(loader, [Span::bytes(file.bytes()), Span::default()]);
            Loader::new_in(&mut *(&raw mut (*loading).loader).cast(), file, &schema, lent, options);
            ((*loading).loan, (*loading).schema, (*loading).lent_text) =
                ((*arena).loan(), schema, request.lent_text());
            TCB_OK
        })
    }
}

/// Does about `budget` units of work, where a unit is a value or a few bytes of text. Returns `TCB_PENDING`
/// while there is more, and `TCB_OK` when it has filled `table`. After that, or once the load has been
/// cancelled, it returns `TCB_ERROR_MISUSE`. `TCB_ERROR_ARENA_TOO_SMALL` says what was needed so far.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tcb_load_step(
    loader: *mut tcb_loader,
    arena: *mut tcb_arena,
    budget: usize,
    table: *mut tcb_table,
    error: *mut tcb_error,
) -> tcb_status {
    // SAFETY: the caller's promises are passed on.
    unsafe { step::<false>(loader, arena, budget, table, error) }
}

/// `tcb_load_step` for `TCB_LAYOUT_COMPACT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tcb_load_step_compact(
    loader: *mut tcb_loader,
    arena: *mut tcb_arena,
    budget: usize,
    table: *mut tcb_table,
    error: *mut tcb_error,
) -> tcb_status {
    // SAFETY: the caller's promises are passed on.
    unsafe { step::<true>(loader, arena, budget, table, error) }
}

#[inline(never)]
unsafe fn step<const COMPACT: bool>(
    loader: *mut tcb_loader,
    arena: *mut tcb_arena,
    budget: usize,
    table: *mut tcb_table,
    error: *mut tcb_error,
) -> tcb_status {
    // SAFETY: `call` checks every pointer that the body uses.
    unsafe {
        let arguments = [
            Argument::state(1, loader).written(),
            Argument::output(2, arena, 1),
            tcb_arena::free_bytes(2, arena),
            Argument::output(4, table, 1),
        ];
        call(&arguments, error, |report| {
            let Loading { loader, loan, schema, lent_text } = State::get_mut(loader);
            let mut work = |report: &mut tcb_error| {
                (*arena).renew(loan, report)?;
                if *loader.step_as::<COMPACT>(budget).or_report(report)? {
                    tcb_table::write(
                        table,
                        *loader.finish_as::<COMPACT>().or_report(report)?,
                        *schema,
                        *lent_text,
                    );
                    (*arena).keep(&loader.take_arena());
                } else {
                    report.status = TCB_PENDING;
                }
                Ok(())
            };
            work(report).inspect_err(|_| schema.explain(report))
        })
    }
}
