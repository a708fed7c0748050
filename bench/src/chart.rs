//! The load times as an SVG bar chart, a panel for each set.

use std::fmt::{self, Write};

use crate::contenders::Name;
use crate::modes::compare::Comparison;
use crate::report::{milliseconds, text};

const LABELS: usize = 130;
const PANEL: usize = 260;
const LONGEST_BAR: f64 = 190.0;
const LINE: usize = 24;
const TOP: usize = 62;

pub fn draw(comparisons: &[Comparison]) -> Result<String, fmt::Error> {
    let names = comparisons.first().map_or(&[][..], |comparison| &comparison.entries);
    let (width, height) = (LABELS + PANEL * comparisons.len(), TOP + LINE * names.len() + 12);
    let mut svg = String::new();
    writeln!(
        svg,
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif" font-size="13" fill="#222">
<rect width="100%" height="100%" fill="#fff"/>
<text x="12" y="22" font-size="15" font-weight="bold">Milliseconds to load a set (each has its own scale)</text>"##
    )?;
    for (line, entry) in names.iter().enumerate() {
        let (x, y) = (LABELS - 8, TOP + LINE * line + 14);
        writeln!(svg, r#"<text x="{x}" y="{y}" text-anchor="end">{}</text>"#, entry.name)?;
    }
    for (panel, Comparison { title, entries }) in comparisons.iter().enumerate() {
        let x = LABELS + PANEL * panel;
        let slowest = entries.iter().map(|entry| entry.seconds).fold(0.0, f64::max);
        writeln!(svg, r#"<text x="{x}" y="{}" font-style="italic">{}</text>"#, TOP - 10, text(title))?;
        for (line, entry) in entries.iter().enumerate() {
            let (y, bar) = (TOP + LINE * line, (LONGEST_BAR * entry.seconds / slowest).max(1.0));
            let colour = if Name::TCB.contains(&entry.name) { "#1f6feb" } else { "#9aa4af" };
            writeln!(svg, r#"<rect x="{x}" y="{y}" width="{bar:.1}" height="18" fill="{colour}"/>"#)?;
            let (x, y) = (x as f64 + bar + 5.0, y + 14);
            writeln!(svg, r#"<text x="{x:.1}" y="{y}">{}</text>"#, milliseconds(entry.seconds))?;
        }
    }
    Ok(svg + "</svg>\n")
}
