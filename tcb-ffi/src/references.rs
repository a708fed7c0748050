//! Checks and follows a field that refers to another table's key. A reference is a lookup, and stores nothing.

use tcb_core::ReferenceCheck;

use crate::arguments::{Argument, Call, call, query};
use crate::error::{OrReport, Outcome, tcb_error};
use crate::keys::{tcb_index, tcb_matches};
use crate::schema::Checked;
use crate::state::{Kind, State};
use crate::status::{TCB_OK, TCB_PENDING, tcb_status};
use crate::table::{tcb_reader, tcb_table};

/// A flag of a reference: 0, the empty string or the nil uuid means no row, where the target lacks that key.
pub const TCB_REFERENCE_NONE: u32 = 1;

/// A check of references in steps. It borrows both tables, and takes no memory of an arena.
#[repr(C)]
pub struct tcb_check {
    opaque: [u64; 128],
}

impl State for tcb_check {
    const KIND: Kind = Kind::Check;
    type Value = (ReferenceCheck<'static>, Checked);
}

/// The arguments that checking at once and in steps share.
struct Reference {
    table: *const tcb_table,
    field: usize,
    target: *const tcb_index,
    flags: u32,
}

impl Reference {
    /// Not inlined, so that the list is off the stack before the work begins.
    #[inline(never)]
    unsafe fn admit(&self, out: Argument, call: &mut Call) -> bool {
        // SAFETY: the caller vouches for the memory of the arguments.
        unsafe { call.admit(&[Argument::state(1, self.table), Argument::state(3, self.target), out]) }
    }

    /// Only once it is admitted.
    #[inline(never)]
    unsafe fn check(&self, report: &mut tcb_error) -> Outcome<ReferenceCheck<'static>> {
        // SAFETY: both states have been checked.
        let ((table, _), target) = unsafe { (State::get(self.table), State::get(self.target)) };
        let field = table.field_at(self.field).ok_or_else(|| report.invalid(2))?;
        if self.flags > TCB_REFERENCE_NONE {
            return Err(report.invalid(4));
        }
        Ok(ReferenceCheck::new(&field, target).allowing_none(self.flags != 0))
    }
}

/// Checks that every value of the `field` at this place in the table's schema is in `target`, a key of one field.
/// Absent values, and all of a field that the file lacked and that has no default, refer to nothing.
/// `flags` is 0 or `TCB_REFERENCE_NONE`.
/// A value that the target lacks is `TCB_ERROR_DANGLING_REFERENCE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tcb_check_references(
    table: *const tcb_table,
    field: usize,
    target: *const tcb_index,
    flags: u32,
    error: *mut tcb_error,
) -> tcb_status {
    let (reference, mut call) = (Reference { table, field, target, flags }, Call::new(error));
    // SAFETY: `admit` checks every pointer.
    unsafe {
        if reference.admit(Argument::optional(5, core::ptr::null::<u8>()), &mut call)
            && let Ok(check) = &mut reference.check(&mut call.report)
            && check.step(usize::MAX).or_report(&mut call.report).is_err()
        {
            State::get(table).1.explain(&mut call.report);
        }
        call.conclude()
    }
}

/// Begins `tcb_check_references`, to go on in steps.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tcb_check_begin(
    table: *const tcb_table,
    field: usize,
    target: *const tcb_index,
    flags: u32,
    check: *mut tcb_check,
    error: *mut tcb_error,
) -> tcb_status {
    let (reference, mut call) = (Reference { table, field, target, flags }, Call::new(error));
    // SAFETY: `admit` checks every pointer.
    unsafe {
        if reference.admit(Argument::output(5, check, 1), &mut call)
            && let Ok(begun) = reference.check(&mut call.report)
        {
            let tables = [State::borrowed(table)[0], State::borrowed(target)[0]];
            State::fill(check, tables, (begun, State::get(table).1));
        }
        call.conclude()
    }
}

/// Does about `budget` units of work. Returns `TCB_PENDING` while there is more, and `TCB_OK` once all is checked.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tcb_check_step(
    check: *mut tcb_check,
    budget: usize,
    error: *mut tcb_error,
) -> tcb_status {
    // SAFETY: `call` checks every pointer that the body uses.
    unsafe {
        call(&[Argument::state(1, check).written()], error, |report| {
            let (check, schema) = State::get_mut(check);
            if !*check.step(budget).or_report(report).inspect_err(|_| schema.explain(report))? {
                report.status = TCB_PENDING;
            }
            Ok(())
        })
    }
}

/// Gives the rows of `target` that one value of a field refers to. A scalar is element 0 of its row.
/// There are none if the value is absent, if the file lacked a field with no default, or if the target
/// lacks the key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tcb_follow(
    field: *const tcb_reader,
    row: usize,
    element: usize,
    target: *const tcb_index,
    matches: *mut tcb_matches,
) -> tcb_status {
    // SAFETY: each `query` checks one state, and the output against it.
    unsafe {
        query(field, matches, 1, |field| {
            query(target, matches, 1, |target| {
                matches.write(
                    field.key(row, element).map(|key| target.find_all(key)).unwrap_or_default().into(),
                );
                TCB_OK
            })
        })
    }
}
