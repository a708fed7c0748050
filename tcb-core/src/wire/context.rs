//! What travels with every piece of work: the kernels, the count of work, and the error with its place.

use bytemuck::Pod;

use crate::kernels::Kernels;
use crate::terms::format::ColumnType;
use crate::terms::{Error, ErrorKind, KeyValue, Result};

/// Says that the [`Context`] holds an error. It keeps results in registers, and the code small.
#[derive(Debug)]
pub struct Failed;

pub type Outcome<T = ()> = Result<T, Failed>;

#[derive(Debug)]
pub struct Context {
    /// Its tag is that of the column in hand, also before anything has failed.
    pub error: Error,
    pub kernels: Kernels,
    /// Grows by about one for each value, counter or sixteen bytes of text.
    pub work: usize,
    /// Where in the file the block in hand starts.
    origin: usize,
}

impl Context {
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn new(kernels: Kernels) -> Self {
        // Written out, because `Error::of` would be built aside and then copied.
        let (kind, key) = (ErrorKind::Internal, KeyValue::NONE);
        Self {
            kernels,
            work: 0,
            error: Error { kind, tag: 0, offset: 0, found: 0, expected: 0, key },
            origin: 0,
        }
    }

    /// Makes later errors name this column, whose block starts at byte `origin` of the file.
    pub fn turn_to(&mut self, tag: u32, origin: usize) {
        (self.error.tag, self.origin) = (tag, origin);
    }

    #[cfg_attr(target_os = "none", inline(never))]
    pub fn spend(&mut self, work: usize) {
        self.work = self.work.saturating_add(work);
    }

    /// Records an error that is about no particular byte.
    #[cold]
    #[inline(never)]
    pub fn fail(&mut self, kind: ErrorKind, found: u64, expected: u64) -> Failed {
        let error = &mut self.error;
        (error.kind, error.offset, error.found, error.expected) = (kind, 0, found as i64, expected as i64);
        Failed
    }

    /// [`fail`](Self::fail) for figures that fit a register.
    #[cold]
    #[inline(never)]
    pub fn fail_sized(&mut self, kind: ErrorKind, found: usize, expected: usize) -> Failed {
        self.fail(kind, found as u64, expected as u64)
    }

    /// Records an error about the byte `at` of the block in hand.
    #[cold]
    #[inline(never)]
    pub fn fail_at(&mut self, kind: ErrorKind, at: u32, found: i32) -> Failed {
        let error = &mut self.error;
        (error.kind, error.found, error.expected) = (kind, found.into(), 0);
        error.offset = self.origin.wrapping_add(at as usize);
        Failed
    }

    /// [`fail_at`](Self::fail_at), with the figure that was allowed.
    #[cold]
    #[inline(never)]
    pub fn fail_expecting(&mut self, kind: ErrorKind, at: u32, found: i32, expected: u32) -> Failed {
        self.fail_at(kind, at, found);
        self.error.expected = expected.into();
        Failed
    }

    /// Records an error that has no figures.
    #[cold]
    #[inline(never)]
    pub fn fail_without_figures(&mut self, kind: ErrorKind) -> Failed {
        self.fail_sized(kind, 0, 0)
    }

    pub fn fail_on_type(&mut self, found: ColumnType, wanted: ColumnType) -> Failed {
        self.fail_sized(ErrorKind::TypeMismatch, found.to_wire().into(), wanted.to_wire().into())
    }

    /// Records that something impossible has happened. Tests and fuzzers crash on it.
    #[cold]
    #[inline(never)]
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn fail_internally(&mut self) -> Failed {
        debug_assert!(false, "an impossible state");
        self.fail_without_figures(ErrorKind::Internal)
    }

    /// The outcome as callers get it.
    #[inline(always)]
    pub fn result<T>(&self, outcome: Outcome<T>) -> Result<T> {
        outcome.map_err(|_| self.error)
    }

    /// Bytes as lanes; the caller has misused the call if there are any and they are misaligned.
    pub fn lanes<'o, T: Pod>(&mut self, bytes: &'o mut [u8]) -> Outcome<&'o mut [T]> {
        if bytes.is_empty() {
            return Ok(&mut []);
        }
        bytemuck::try_cast_slice_mut(bytes).map_err(|_| self.fail_without_figures(ErrorKind::Misuse))
    }
}

/// For what can only be missing through a mistake in this crate.
pub trait OrInternal<T> {
    fn or_internal(self, context: &mut Context) -> Outcome<T>;
}

impl<T> OrInternal<T> for Option<T> {
    #[inline(always)]
    #[cfg_attr(debug_assertions, track_caller)]
    fn or_internal(self, context: &mut Context) -> Outcome<T> {
        match self {
            Some(value) => Ok(value),
            None => Err(context.fail_internally()),
        }
    }
}
