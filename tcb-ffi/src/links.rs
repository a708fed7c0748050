//! Resolves a field that refers to another table's key.

use tcb_core::{Linker, Links};

use crate::arena::{Loan, tcb_arena};
use crate::arguments::{Argument, Span, call};
use crate::error::{OrReport, tcb_error};
use crate::keys::{TCB_NO_ROW, tcb_index};
use crate::schema::Checked;
use crate::state::{Kind, State};
use crate::status::{TCB_OK, TCB_PENDING, tcb_status};
use crate::table::tcb_table;

const _: () = assert!(TCB_NO_ROW == Links::NONE);

/// Links being resolved. It holds the arena as a `tcb_loader` does, and is cancelled in the same way.
#[repr(C)]
pub struct tcb_linker {
    opaque: [u64; 64],
}

pub(crate) struct Linking {
    linker: Linker<'static, 'static>,
    loan: Loan,
    schema: Checked,
}

impl State for tcb_linker {
    const KIND: Kind = Kind::Linker;
    type Value = Linking;
}

/// For each value of a field, the row of another table that it refers to. It points into its arena, where it
/// takes 4 bytes a value, and for an array 4 more a row and 4 at the end, rounded up to `TCB_ARENA_ALIGN`.
#[repr(C)]
pub struct tcb_links {
    opaque: [u64; 16],
}

impl State for tcb_links {
    const KIND: Kind = Kind::Links;
    type Value = Links<'static>;
}

/// The rows that one row's values refer to.
#[repr(C)]
pub struct tcb_targets {
    /// A row's number for each value, or `TCB_NO_ROW` for an absent one.
    pub rows: *const u32,
    /// 1 for a scalar, the length of an array, and 0 for a row that is out of range.
    pub count: usize,
}

/// Begins to look up every value of the `field` at this place in the table's schema in `target`, a key of one
/// field. Absent values, and all of a field that the file lacked, refer to nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tcb_link_begin(
    table: *const tcb_table,
    field: usize,
    target: *const tcb_index,
    arena: *mut tcb_arena,
    linker: *mut tcb_linker,
    error: *mut tcb_error,
) -> tcb_status {
    // SAFETY: `call` checks every pointer that the body uses.
    unsafe {
        let arguments = [
            Argument::state(1, table),
            Argument::state(3, target),
            Argument::output(4, arena, 1),
            tcb_arena::free_bytes(4, arena),
            Argument::output(5, linker, 1),
        ];
        call(&arguments, error, |report| {
            let &(table, schema) = State::get(table);
            let field = table.field_at(field).ok_or_else(|| report.invalid(2))?;
            let borrowed = [Span::bytes(table.bytes()), (*State::filled(target)).preamble.borrowed[0]];
            let begun = Linker::new(&field, State::get(target), (*arena).lend());
            State::fill(linker, borrowed, Linking { linker: begun, loan: (*arena).loan(), schema });
            Ok(())
        })
    }
}

/// Like `tcb_load_step`; a `budget` of `SIZE_MAX` does it all. A value that the target lacks is
/// `TCB_ERROR_DANGLING_REFERENCE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tcb_link_step(
    linker: *mut tcb_linker,
    arena: *mut tcb_arena,
    budget: usize,
    links: *mut tcb_links,
    error: *mut tcb_error,
) -> tcb_status {
    // SAFETY: `call` checks every pointer that the body uses.
    unsafe {
        call(&tcb_arena::step_arguments(linker, arena, links), error, |report| {
            let Linking { linker, loan, schema } = State::get_mut(linker);
            let mut work = |report: &mut tcb_error| {
                (*arena).renew(loan, report)?;
                if budget == usize::MAX || *linker.step(budget).or_report(report)? {
                    State::copy(links, Span::default(), linker.finish().or_report(report)?);
                    (*arena).keep(&linker.take_arena());
                } else {
                    report.status = TCB_PENDING;
                }
                Ok(())
            };
            work(report).inspect_err(|_| schema.explain(report))
        })
    }
}

/// Gives the rows that a row refers to.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tcb_links_get(
    links: *const tcb_links,
    row: usize,
    targets: *mut tcb_targets,
) -> tcb_status {
    // SAFETY: `query` checks both pointers.
    unsafe {
        State::query(links, targets, |links| {
            let rows = links.all(row);
            targets.write(tcb_targets { rows: rows.as_ptr(), count: rows.len() });
            TCB_OK
        })
    }
}
