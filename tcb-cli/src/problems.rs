//! What goes wrong, and how it reaches the user.

use std::fmt::{self, Display};
use std::io::{self, Write};

use crate::text;

/// A mistake in the command line rather than in a file. It makes the exit status 2.
#[derive(Debug)]
pub struct Usage(pub String);

impl Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Usage {}

/// Everything that is wrong with the input, so that one run reports it all.
#[derive(Debug, Default)]
pub struct Problems(Vec<String>);

impl Problems {
    /// Records `cause` at `place`.
    pub fn add(&mut self, place: impl Display, cause: impl Display) {
        self.0.push(format!("{place}: {cause}"));
    }

    /// Records a message that has its place already.
    pub fn push(&mut self, message: String) {
        self.0.push(message);
    }

    /// Records all of `others`.
    pub fn append(&mut self, others: Self) {
        self.0.extend(others.0);
    }

    /// The value of `result`, or `None` with its error or errors recorded.
    pub fn keep<T>(&mut self, result: Result<T, impl Into<anyhow::Error>>) -> Option<T> {
        result.map_err(|error| self.0.extend(messages(&error.into()))).ok()
    }

    /// One message a problem.
    pub fn messages(&self) -> &[String] {
        &self.0
    }

    /// `value` if nothing was recorded.
    pub fn or<T>(self, value: T) -> Result<T, Self> {
        if self.0.is_empty() { Ok(value) } else { Err(self) }
    }
}

impl Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.join("\n"))
    }
}

impl std::error::Error for Problems {}

fn messages(error: &anyhow::Error) -> Vec<String> {
    error.downcast_ref::<Problems>().map_or_else(|| vec![format!("{error:#}")], |all| all.0.clone())
}

/// Prints an error, or each of many [`Problems`], to standard error.
pub fn report(error: &anyhow::Error) {
    let messages = messages(error);
    messages.iter().for_each(|message| say("error", message));
    if messages.len() > 1 {
        say("error", format_args!("{} problems in all", messages.len()));
    }
}

/// Tells the user of something that does not stop the run.
pub fn note(message: impl Display) {
    say("note", message);
}

fn say(level: &str, message: impl Display) {
    let line = format!("{level}: {}\n", text::for_terminal(&message.to_string()));
    // With standard error closed there is nobody left to tell.
    crate::progress::suspend(|| _ = io::stderr().write_all(line.as_bytes()));
}
