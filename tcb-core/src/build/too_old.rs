//! Turns code that was generated for 0.1 into one error that says what to do, in place of many that do not.

use core::convert::Infallible;
use core::marker::PhantomData;

use crate::terms::Result;

/// Nothing implements it.
#[diagnostic::on_unimplemented(
    message = "this code is too old for tcb-core, so run `tcb gen` again",
    label = "written by hand, it needs `ReferenceCheck` in place of `Links`"
)]
pub trait Current {
    fn never(&self) -> &Infallible;
}

/// Cannot be made.
#[derive(Clone, Copy, Debug)]
pub struct Links<'a>(Infallible, PhantomData<&'a ()>);

#[allow(missing_docs, reason = "no call of these compiles")]
impl<'a> Links<'a> {
    pub fn resolve<F: Current, T, A>(field: &F, _target: &T, _arena: &mut A) -> Result<Self> {
        match *field.never() {}
    }

    pub fn get(&self, _row: usize) -> Option<usize> {
        match self.0 {}
    }

    pub fn all(&self, _row: usize) -> &'a [u32] {
        match self.0 {}
    }
}
