//! Checks the pointers of a call, all in one place, before any of them is used.

use core::{ptr, slice};

use tcb_core::ValueType;

use crate::error::{Outcome, tcb_error};
use crate::span::Span;
use crate::state::{Preamble, State};
use crate::status::*;

/// Memory that a call uses, and how.
#[derive(Clone, Copy)]
pub(crate) struct Argument {
    span: Span,
    /// Four small numbers, in few enough bits that one instruction loads them.
    usage: u32,
}

/// Where each number lies in `usage`. The position is counted from 1, for the error.
const POSITION: u32 = 0;
/// The low bits that its address must lack.
const ALIGN: u32 = 4;
/// Which state it must hold, or 0.
const KIND: u32 = 8;
const WRITTEN: u32 = 12;

impl Argument {
    #[inline(always)]
    fn get(&self, number: u32) -> u32 {
        self.usage >> number & 0xF
    }

    #[inline(always)]
    fn with(self, number: u32, value: usize) -> Self {
        Self { usage: self.usage | (value as u32) << number, ..self }
    }

    #[inline(always)]
    pub(crate) fn input<T>(position: u8, start: *const T, count: usize) -> Self {
        Self { span: Span::of(start, count), usage: position.into() }.with(ALIGN, align_of::<T>() - 1)
    }

    #[inline(always)]
    pub(crate) fn optional<T>(position: u8, start: *const T) -> Self {
        Self::input(position, start, usize::from(!start.is_null()))
    }

    #[inline(always)]
    pub(crate) fn output<T>(position: u8, start: *mut T, count: usize) -> Self {
        Self::input(position, start, count).written()
    }

    #[inline(always)]
    pub(crate) fn state<S: State>(position: u8, state: *const S) -> Self {
        Self::input(position, state, 1).with(KIND, S::KIND as usize)
    }

    #[inline(always)]
    pub(crate) fn written(self) -> Self {
        self.with(WRITTEN, 1)
    }

    /// An output of values whose type is chosen at run time. It is empty if there is no such type.
    #[inline]
    pub(crate) fn values(position: u8, start: *mut u8, count: usize, of: Option<ValueType>) -> Self {
        let size = of.map_or(0, ValueType::size);
        let align = match of {
            None | Some(ValueType::Uuid) => 1,
            Some(ValueType::Str) => align_of::<usize>(),
            Some(_) => size.min(align_of::<u64>()),
        };
        Self::output(position, start, count.saturating_mul(size)).with(ALIGN, align - 1)
    }

    pub(crate) fn span(&self) -> Span {
        self.span
    }

    pub(crate) fn size(&self) -> usize {
        self.span.size
    }

    /// Checks a state, and one output that must lie apart from it and from all that it borrows.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) unsafe fn beside(&self, out: Self) -> tcb_status {
        let check = || {
            self.placed()?;
            // SAFETY: it has just been found aligned and not null.
            let [table, file] = unsafe { self.borrowed() }?;
            out.placed()?;
            let apart =
                !out.span.overlaps(self.span) && !out.span.overlaps(table) && !out.span.overlaps(file);
            if apart { Ok(()) } else { Err(TCB_ERROR_OVERLAPPING_ARGUMENT) }
        };
        check().err().unwrap_or(TCB_OK)
    }

    /// Whether it can start where it does.
    #[inline(always)]
    fn placed(&self) -> Result<(), tcb_status> {
        match self.span {
            Span { size: 0, .. } => Ok(()),
            Span { start: 0, .. } => Err(TCB_ERROR_NULL_ARGUMENT),
            Span { start, .. } if start & self.get(ALIGN) as usize != 0 => Err(TCB_ERROR_MISALIGNED_ARGUMENT),
            _ => Ok(()),
        }
    }

    /// Only for a state that is `placed`.
    #[inline(always)]
    unsafe fn borrowed(&self) -> Result<[Span; 2], tcb_status> {
        // SAFETY: the storage of a state is aligned and not null, and begins with room for a preamble.
        let preamble = unsafe { &*ptr::with_exposed_provenance::<Preamble>(self.span.start) };
        preamble.borrowed_by(self.get(KIND) as u8).ok_or(TCB_ERROR_INVALID_ARGUMENT)
    }

    /// Its own memory, and what it borrows if it is a state.
    unsafe fn spans(&self) -> Result<[Span; 3], tcb_status> {
        let Span { start, size } = self.span;
        self.placed()?;
        if size > isize::MAX as usize || size > usize::MAX - start {
            return Err(TCB_ERROR_INVALID_ARGUMENT);
        }
        // SAFETY: it has just been found aligned and not null.
        let borrowed = if self.get(KIND) == 0 { Default::default() } else { unsafe { self.borrowed() }? };
        Ok([self.span, borrowed[0], borrowed[1]])
    }
}

/// A lighter `call`, for what a game does with every row: one state, one output and no `tcb_error`.
#[inline(always)]
pub(crate) unsafe fn query<S: State, T>(
    state: *const S,
    out: *mut T,
    count: usize,
    body: impl FnOnce(&S::Value) -> tcb_status,
) -> tcb_status {
    // SAFETY: the caller vouches for the memory of the arguments.
    unsafe {
        match Argument::state(1, state).beside(Argument::output(2, out, count)) {
            TCB_OK => body(State::get(state)),
            status => status,
        }
    }
}

/// Runs `body` if the arguments are usable, and hands its error to the caller's `error`.
#[inline(always)]
pub(crate) unsafe fn call(
    arguments: &[Argument],
    error: *mut tcb_error,
    body: impl FnOnce(&mut tcb_error) -> Outcome,
) -> tcb_status {
    let mut call = Call::new(error);
    // SAFETY: the caller vouches for the memory of the arguments.
    unsafe {
        if call.admit(arguments) {
            let _ = body(&mut call.report);
        }
        call.conclude()
    }
}

/// A call's error so far, and where the caller wants it.
pub(crate) struct Call {
    pub(crate) report: tcb_error,
    error: *mut tcb_error,
}

impl Call {
    #[cfg_attr(target_os = "none", inline(never))]
    pub(crate) fn new(error: *mut tcb_error) -> Self {
        Self { report: tcb_error::NONE, error }
    }

    /// Returns whether the arguments are usable. If not, the report has the first mistake.
    #[inline(never)]
    pub(crate) unsafe fn admit(&mut self, arguments: &[Argument]) -> bool {
        // SAFETY: the caller vouches for the memory of the arguments.
        if let Err(status) = unsafe { inspect(arguments, self.error, &mut self.report) } {
            (self.report.status, self.error) = (status, ptr::null_mut());
        }
        self.is_admitted()
    }

    pub(crate) fn is_admitted(&self) -> bool {
        self.report.status == TCB_OK
    }

    /// Only after `admit`.
    #[inline(never)]
    pub(crate) unsafe fn conclude(&self) -> tcb_status {
        if self.report.status > TCB_OK && !self.error.is_null() {
            // SAFETY: `admit` found it aligned, and apart from the other arguments.
            unsafe { self.error.write(self.report) };
        }
        self.report.status
    }
}

/// Fails if the mistake is in `error` itself.
unsafe fn inspect(
    arguments: &[Argument],
    error: *mut tcb_error,
    report: &mut tcb_error,
) -> Result<(), tcb_status> {
    if !error.is_aligned() {
        return Err(TCB_ERROR_MISALIGNED_ARGUMENT);
    }
    let error = Argument::optional(0, error).span;
    // Backwards, so that the mistake which stays in the report is the first.
    for argument in arguments.iter().rev() {
        // SAFETY: as for `call`.
        let spans = match unsafe { argument.spans() } {
            Ok(spans) => spans,
            Err(status) => {
                report.set(status, argument.get(POSITION), 0);
                // Its size cannot be believed.
                continue;
            }
        };
        for span in spans {
            if span.overlaps(error) {
                return Err(TCB_ERROR_OVERLAPPING_ARGUMENT);
            }
            let clash = |other: &Argument| {
                other.get(WRITTEN) != 0 && !ptr::eq(other, argument) && span.overlaps(other.span)
            };
            if let Some(other) =
                arguments.iter().find(|other| clash(other)).filter(|_| report.status == TCB_OK)
            {
                report.set(TCB_ERROR_OVERLAPPING_ARGUMENT, other.get(POSITION), 0);
            }
        }
    }
    Ok(())
}

/// Looks into an argument before it is checked, to find the memory that it points to.
pub(crate) unsafe fn peek<'a, T>(argument: *const T) -> Option<&'a T> {
    // SAFETY: it is aligned and not null, and the caller vouches for its memory.
    Span::usable(argument).ok().map(|_| unsafe { &*argument })
}

/// A checked argument as a slice. C passes null for an empty one, which Rust does not allow.
pub(crate) unsafe fn input<'a, T>(start: *const T, count: usize) -> &'a [T] {
    // SAFETY: `inspect` has passed the pointer and the count.
    if count == 0 { &[] } else { unsafe { slice::from_raw_parts(start, count) } }
}

/// The same for an argument that is written.
pub(crate) unsafe fn output<'a, T>(start: *mut T, count: usize) -> &'a mut [T] {
    // SAFETY: `inspect` has passed the pointer and the count, and nothing else in the call overlaps them.
    if count == 0 { &mut [] } else { unsafe { slice::from_raw_parts_mut(start, count) } }
}

/// Refuses a struct whose `size` is not that of a known version. Zero stands for the first version.
pub(crate) fn sized<T>(size: u32, position: u32, report: &mut tcb_error) -> Outcome {
    if size == 0 || size as usize == size_of::<T>() { Ok(()) } else { Err(report.invalid(position)) }
}
