//! Keeps text from tables as text in terminals, JSON and spreadsheets, and lines it up in columns.

use std::borrow::Cow;
use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

/// Controls, line separators, and the marks that reorder what follows them.
fn steers_display(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn replace_steering(text: &str, escape: impl Fn(char) -> String) -> Cow<'_, str> {
    if !text.contains(steers_display) {
        return text.into();
    }
    text.chars().map(|c| if steers_display(c) { escape(c) } else { c.into() }).collect()
}

/// `text` on one line, with whatever a terminal would act on written as an escape.
pub fn for_terminal(text: &str) -> Cow<'_, str> {
    replace_steering(text, |c| c.escape_default().to_string())
}

/// `text` as a string literal of JSON, which TOML reads too, that is safe to show in a terminal.
pub fn quoted(text: &str) -> String {
    escape_in_json(&serde_json::Value::from(text).to_string())
}

/// `value` as indented JSON that is safe to show in a terminal.
pub fn json(value: &impl serde::Serialize) -> serde_json::Result<String> {
    Ok(serde_json::to_string_pretty(value)?.lines().map(|line| escape_in_json(line) + "\n").collect())
}

fn escape_in_json(line: &str) -> String {
    replace_steering(line, |c| format!("\\u{:04x}", u32::from(c))).into_owned()
}

/// `text` with an apostrophe before it if a spreadsheet would run it as a formula.
pub fn for_spreadsheet(text: &str) -> Cow<'_, str> {
    let harmless = |rest: &str| rest.chars().all(|c| c.is_ascii_digit() || c == '.');
    match text.trim_start().strip_prefix(['=', '+', '-', '@']) {
        Some(rest) if text.starts_with('=') || !harmless(rest) => format!("'{text}").into(),
        _ => text.into(),
    }
}

/// The start of `text` in backticks, for a message.
pub fn excerpt(text: &str) -> String {
    format!("`{}`", shortened(text, 60))
}

/// At most `length` characters of `text`, and an ellipsis for any others.
pub fn shortened(text: &str, length: usize) -> String {
    text.char_indices().nth(length).map_or(text.into(), |(end, _)| format!("{}…", &text[..end]))
}

/// `1,234,567`.
pub fn grouped(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// `1 row`, `2,000 rows`.
pub fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number as u64), if number == 1 { "" } else { "s" })
}

/// Which side of its column a cell keeps to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    /// For text.
    Left,
    /// For numbers.
    Right,
}

/// Rows lined up in columns for a terminal. Every cell passes through [`for_terminal`].
pub struct Grid {
    columns: Vec<(Align, usize)>,
    rows: Vec<Vec<String>>,
    /// The bytes of text in `rows`.
    held: usize,
}

impl Grid {
    /// A longer cell is printed whole, but does not widen its column for the other rows.
    const WIDEST_COLUMN: usize = 60;

    /// A grid whose first row is these headings.
    pub fn new<S: AsRef<str>>(headings: impl IntoIterator<Item = (S, Align)>) -> Self {
        let (headings, columns): (Vec<_>, _) =
            headings.into_iter().map(|(heading, align)| (heading, (align, 0))).unzip();
        let mut grid = Self { columns, rows: Vec::new(), held: 0 };
        grid.row(headings);
        grid
    }

    /// Adds a row.
    pub fn row<S: AsRef<str>>(&mut self, cells: impl IntoIterator<Item = S>) {
        let cells: Vec<_> = cells.into_iter().map(|cell| for_terminal(cell.as_ref()).into_owned()).collect();
        for ((_, width), cell) in self.columns.iter_mut().zip(&cells) {
            *width = cell.width().min(Self::WIDEST_COLUMN).max(*width);
        }
        self.held += cells.iter().map(String::len).sum::<usize>();
        self.rows.push(cells);
    }

    /// Whether it holds so much text that it should be printed before more is added.
    pub fn is_full(&self) -> bool {
        self.held > 16 << 20
    }

    /// Prints the rows added since the last call. Later rows keep at least the same widths.
    pub fn print(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.held = 0;
        for row in self.rows.drain(..) {
            let padded = row.iter().zip(&self.columns).map(|(cell, &(align, width))| {
                let padding = " ".repeat(width.saturating_sub(cell.width()));
                if align == Align::Left { format!("{cell}{padding}") } else { padding + cell }
            });
            writeln!(out, "{}", padded.collect::<Vec<_>>().join("  ").trim_end_matches(' '))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terminals_get_no_control_characters() {
        assert_eq!(for_terminal("검\x1b[2J\n\u{9b}\u{202e}"), r"검\u{1b}[2J\n\u{9b}\u{202e}");
        assert_eq!(quoted("검\"\x1b\x7f\u{202e}"), r#""검\"\u001b\u007f\u202e""#);
    }

    #[test]
    fn spreadsheets_get_no_formulas() {
        for formula in ["=1+1", "=1", "+cmd|x", "-2+3", "@SUM(A1)", "\t=A1", " =A1"] {
            assert_eq!(for_spreadsheet(formula), format!("'{formula}"));
        }
        for plain in ["", "-", "-1.5", "a=b"] {
            assert_eq!(for_spreadsheet(plain), plain);
        }
    }

    #[test]
    fn wide_characters_line_up() {
        let mut grid = Grid::new([("name", Align::Left), ("n", Align::Right)]);
        grid.row(["불꽃검", "10"]);
        let mut out = Vec::new();
        grid.print(&mut out).unwrap();
        assert_eq!(String::from_utf8(out).unwrap(), "name     n\n불꽃검  10\n");
    }
}
