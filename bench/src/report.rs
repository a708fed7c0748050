//! Figures as a Markdown table, which reads as well in a terminal.

use std::fmt;

pub struct Report {
    title: String,
    /// The headings come first.
    rows: Vec<Vec<String>>,
    note: Option<String>,
}

impl Report {
    pub fn new(title: impl Into<String>, headings: &[&str]) -> Self {
        Self {
            title: title.into(),
            rows: vec![headings.iter().map(|&heading| heading.into()).collect()],
            note: None,
        }
    }

    /// Adds a sentence under the table.
    pub fn note(&mut self, note: String) {
        self.note = Some(note);
    }

    pub fn row(&mut self, name: impl fmt::Display, figures: impl IntoIterator<Item = String>) {
        self.rows.push([text(&name.to_string())].into_iter().chain(figures).collect());
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width =
            |column: usize| self.rows.iter().map(|row| row[column].chars().count()).fold(3, usize::max);
        let widths: Vec<_> = (0..self.rows[0].len()).map(width).collect();
        let rule = widths.iter().enumerate().map(|(column, &width)| match column {
            0 => "-".repeat(width),
            _ => "-".repeat(width - 1) + ":",
        });
        writeln!(out, "## {}\n", text(&self.title))?;
        for row in [&self.rows[0], &rule.collect()].into_iter().chain(&self.rows[1..]) {
            write!(out, "| {:1$} |", row[0], widths[0])?;
            row.iter().zip(&widths).skip(1).try_for_each(|(cell, width)| write!(out, " {cell:>width$} |"))?;
            writeln!(out)?;
        }
        self.note.iter().try_for_each(|note| writeln!(out, "\n{note}"))
    }
}

/// Keeps a folder's name from being read as markup, in Markdown and in SVG.
pub fn text(name: &str) -> String {
    let escape = |letter: char| match letter {
        '&' | '<' | '>' | '|' | '*' | '[' | '`' | '\\' => format!("&#{};", u32::from(letter)),
        _ if letter.is_control() => " ".into(),
        _ => letter.into(),
    };
    name.chars().map(escape).collect()
}

/// Three significant digits, or the whole number if it has more.
pub fn figure(value: f64) -> String {
    let decimals = (2.0 - value.log10().floor()).clamp(0.0, 4.0) as usize;
    format!("{value:.decimals$}")
}

pub fn milliseconds(seconds: f64) -> String {
    figure(seconds * 1e3)
}

pub fn ratio(a: f64, b: f64) -> String {
    format!("{:.2}×", a / b)
}

/// With a comma every three digits.
pub fn count(value: usize) -> String {
    if value < 1000 { value.to_string() } else { format!("{},{:03}", count(value / 1000), value % 1000) }
}
