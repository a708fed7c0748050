//! The kinds of file that commands write, and how each is known again.

use tcb_core::format::header;

/// What a command writes.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// A table, sealed or not.
    Table,
    /// A schema, even one that an edit has broken.
    Schema,
    /// A report in any of its formats.
    Report,
    /// A file that always holds this text, such as the notice in generated code.
    Marked(&'static str),
}

impl Kind {
    /// Whether a file that begins with `start` is of this kind.
    pub(super) fn recognizes(self, start: &[u8]) -> bool {
        let text = || encoding_rs::UTF_8.decode(start).0;
        match self {
            Self::Table => start.starts_with(&header::MAGIC),
            Self::Schema => text().lines().any(is_line_of_a_schema),
            Self::Report => crate::report::is_report(&text()),
            Self::Marked(mark) => text().contains(mark),
        }
    }

    /// What is said of a file of another kind.
    pub(super) fn denial(self) -> &'static str {
        match self {
            Self::Table => "is not a table",
            Self::Schema => "is not a schema",
            Self::Report => "is not a report",
            Self::Marked(_) => "was not written by this command",
        }
    }
}

fn is_line_of_a_schema(line: &str) -> bool {
    let line: String = line.chars().take_while(|&c| c != '#').filter(|c| !c.is_whitespace()).collect();
    line == format!("version={}", crate::schema::VERSION)
        || (line.starts_with("[tables.") && line.ends_with(']'))
}
