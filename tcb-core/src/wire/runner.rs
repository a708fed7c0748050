//! The one way in which work is spread over several calls.

use super::context::{Context, Outcome};
use crate::terms::{Error, Result};

/// What a job says after a step, which is a bounded piece of its work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Working,
    Done,
}

impl Progress {
    pub fn done_if(is_done: bool) -> Self {
        if is_done { Self::Done } else { Self::Working }
    }
}

/// Steps a job within a budget, and remembers how it ended.
#[derive(Clone, Debug)]
pub enum Runner {
    Running,
    Done,
    Failed(Error),
}

impl Runner {
    /// Takes at least one step, and more until `budget` is spent. Returns whether the job is done.
    /// A job that has ended is not stepped again, and gives the same answer.
    #[inline(always)]
    pub fn run(
        &mut self,
        context: &mut Context,
        budget: usize,
        mut step: impl FnMut(&mut Context) -> Outcome<Progress>,
    ) -> Result<bool> {
        context.work = 0;
        loop {
            match self {
                Self::Done => return Ok(true),
                Self::Failed(error) => return Err(*error),
                Self::Running if context.work > budget => return Ok(false),
                Self::Running => match step(context) {
                    Ok(Progress::Working) => {}
                    Ok(Progress::Done) => *self = Self::Done,
                    Err(_) => *self = Self::Failed(context.error),
                },
            }
        }
    }
}
