//! The caller's memory, and lending it to a load.

use core::ffi::c_void;
use core::ptr;

use tcb_core::Arena;

use crate::arguments::{Argument, output, peek};
use crate::error::{Outcome, tcb_error};
use crate::status::TCB_ERROR_MISUSE;

/// Tables start at multiples of this, and all measured sizes are multiples of it.
pub const TCB_ARENA_ALIGN: usize = 16;
const _: () = assert!(TCB_ARENA_ALIGN == Arena::ALIGN);

/// Memory that tables are loaded into, one after another. Start from `{memory, size, 0, 0}`, and keep to
/// that one struct: a load in steps notices only calls that go through it. Empty it with `used = 0`.
/// Bytes outside the first and last multiple of `TCB_ARENA_ALIGN` are not used.
#[repr(C)]
pub struct tcb_arena {
    /// The first byte.
    pub memory: *mut c_void,
    /// The number of bytes.
    pub size: usize,
    /// The bytes that are taken. Only success raises it. It is also the mark: to rewind, set it back to an
    /// earlier value, which ends the tables that were made since.
    pub used: usize,
    /// Counts the calls that wrote to the free bytes, so that a load in steps notices being overwritten.
    pub turn: usize,
}

/// The free part of an arena, as a load in steps last left it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Loan {
    start: *mut u8,
    size: usize,
    turn: usize,
}

impl tcb_arena {
    /// More used than there is gives a size that no argument may have.
    #[cfg_attr(target_os = "none", inline(never))]
    pub(crate) fn loan(&self) -> Loan {
        let size = self.size.checked_sub(self.used).unwrap_or(usize::MAX);
        let start = self.memory.cast::<u8>();
        Loan {
            start: if start.is_null() { start } else { start.wrapping_add(self.used) },
            size,
            turn: self.turn,
        }
    }

    /// The free bytes, as an argument beside the struct itself.
    #[inline(never)]
    pub(crate) unsafe fn free_bytes(position: u8, arena: *mut Self) -> Argument {
        // SAFETY: the caller vouches for the memory of the arguments.
        let loan = unsafe { peek(arena) }.map(Self::loan);
        let (start, size) = loan.map_or((ptr::null_mut(), 0), |loan| (loan.start, loan.size));
        Argument::output(position, start, size)
    }

    /// The free bytes have been checked as an argument.
    #[inline(never)]
    pub(crate) unsafe fn lend(&mut self) -> Arena<'static> {
        self.turn = self.turn.wrapping_add(1);
        let Loan { start, size, .. } = self.loan();
        // SAFETY: by the caller's promise. Whoever held them before finds the turn changed.
        Arena::new(unsafe { output(start, size) })
    }

    /// Refuses a loan that anything else has touched, a copy of the same state included.
    pub(crate) fn renew(&mut self, loan: &mut Loan, report: &mut tcb_error) -> Outcome {
        if *loan != self.loan() {
            return Err(report.set(TCB_ERROR_MISUSE, 0, 0));
        }
        self.turn = self.turn.wrapping_add(1);
        loan.turn = self.turn;
        Ok(())
    }

    /// Takes what has been used of the arena that `lend` gave.
    #[inline(never)]
    pub(crate) fn keep(&mut self, lent: &Arena) {
        if lent.used() > 0 {
            self.used += self.loan().start.addr().wrapping_neg() % Arena::ALIGN + lent.used();
        }
    }
}
