//! The jobs for lists of records, sets and defaults.
//!
//! The rest of a load reaches them only through [`Shapes`], so a program without such fields does not link them.
//! The bound on the stack counts on two things: each pointer is called only by the method of its name, and no job
//! calls through a pointer itself.

mod distinct;
mod lengths;
mod notes;

pub use distinct::Distinct;
pub use lengths::Lengths;

use super::site::Site;
use super::stored::Stored;
use super::window::Window;
use crate::terms::{Field, PointerWidth};
use crate::wire::{Context, Outcome, Progress};

/// The code that loads lists of records, sets and defaults; see [`LoadOptions::linking`](crate::LoadOptions::linking).
#[derive(Debug)]
pub struct Shapes {
    add_field: fn(&mut Site, &mut Context, u16, &Field) -> Outcome<u16>,
    add_key: fn(&mut Site, &mut Context, u16) -> Outcome,
    lie_side_by_side: fn(&Field, &Field, PointerWidth) -> bool,
    start_field: fn(&mut Lengths, &mut Site, &mut Context, &mut Window) -> Outcome<Progress>,
    check_sets: fn(&mut Distinct, &mut Stored, &mut Context) -> Outcome<Progress>,
}

impl Shapes {
    /// The only value.
    pub const ALL: &'static Self = &Self {
        add_field: notes::add_field,
        add_key: notes::add_key,
        lie_side_by_side: notes::lie_side_by_side,
        start_field: Lengths::start_field,
        check_sets: Distinct::check_sets,
    };

    #[inline(never)]
    pub(crate) fn add_field(
        &self,
        site: &mut Site,
        context: &mut Context,
        number: u16,
        field: &Field,
    ) -> Outcome<u16> {
        (self.add_field)(site, context, number, field)
    }

    #[inline(never)]
    pub(crate) fn add_key(&self, site: &mut Site, context: &mut Context, first_field: u16) -> Outcome {
        (self.add_key)(site, context, first_field)
    }

    #[inline(never)]
    pub(crate) fn lie_side_by_side(&self, field: &Field, earlier: &Field, pointer: PointerWidth) -> bool {
        (self.lie_side_by_side)(field, earlier, pointer)
    }

    #[inline(never)]
    pub(crate) fn start_field(
        &self,
        job: &mut Lengths,
        site: &mut Site,
        context: &mut Context,
        window: &mut Window,
    ) -> Outcome<Progress> {
        (self.start_field)(job, site, context, window)
    }

    #[inline(never)]
    pub(crate) fn check_sets(
        &self,
        job: &mut Distinct,
        stored: &mut Stored,
        context: &mut Context,
    ) -> Outcome<Progress> {
        (self.check_sets)(job, stored, context)
    }
}
