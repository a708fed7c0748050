//! What there is to say about a project's header rows and declarations.

use std::fmt::Display;

use indexmap::IndexMap;

use crate::problems::Problems;

#[derive(Default)]
pub(super) struct Report {
    problems: Problems,
    /// What a schema cannot say, each with its first place and the number of others.
    unmatched: IndexMap<String, (String, usize)>,
}

impl Report {
    pub fn problem(&mut self, place: impl Display, cause: impl Display) {
        self.problems.add(place, cause);
    }

    /// The value of `outcome`, or `None` with its cause recorded at `place`.
    pub fn check<T>(&mut self, place: impl Display, outcome: Result<T, String>) -> Option<T> {
        outcome.map_err(|cause| self.problem(place, cause)).ok()
    }

    /// The same for a cause that has its place already.
    pub fn keep<T>(&mut self, outcome: Result<T, String>) -> Option<T> {
        outcome.map_err(|message| self.problems.push(message)).ok()
    }

    /// Records something that is read and has no counterpart.
    pub fn unmatched(&mut self, place: impl Display, what: impl Into<String>) {
        let entry = self.unmatched.entry(what.into());
        entry.and_modify(|(_, others)| *others += 1).or_insert_with(|| (place.to_string(), 0));
    }

    pub fn stop_at_problems(&mut self) -> Result<(), Problems> {
        std::mem::take(&mut self.problems).or(())
    }

    pub fn notes(&self) -> impl Iterator<Item = String> {
        self.unmatched.iter().map(|(what, (place, others))| {
            let others = if *others > 0 { format!(", and {others} more") } else { String::new() };
            format!("{place}{others}: {what} has no counterpart in a schema, and is neither kept nor checked")
        })
    }
}
