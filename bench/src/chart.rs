//! A game's whole load as an SVG bar chart: a panel for each set, with times above and memory below.

use std::fmt::{self, Write};

use crate::contenders::Name;
use crate::modes::game::{Entry, Standings};
use crate::report::{figure, text};

const LABELS: usize = 110;
const PANEL: usize = 200;
const LONGEST_BAR: f64 = 145.0;
const LINE: usize = 22;
const HEADING: usize = 58;
const FOOTER: usize = 34;

type Measure = fn(&Entry) -> f64;

const CHARTS: [(&str, Measure); 2] = [
    ("Milliseconds to load every table, with keys ready and references checked", |entry| entry.seconds * 1e3),
    ("Megabytes that stay in memory", |entry| entry.resident as f64 / 1e6),
];

pub fn draw(sets: &[Standings]) -> Result<String, fmt::Error> {
    let contenders = sets.first().map_or(&[][..], |set| &set.entries);
    let chart_height = HEADING + LINE * contenders.len();
    // A lone panel still needs room for the headings.
    let (width, height) = (LABELS + PANEL * sets.len().max(3), CHARTS.len() * chart_height + FOOTER);
    let mut svg = String::new();
    writeln!(
        svg,
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif" font-size="13" fill="#222">
<rect width="100%" height="100%" fill="#fff"/>"##
    )?;
    for (chart, (heading, measure)) in CHARTS.into_iter().enumerate() {
        let top = chart * chart_height + HEADING;
        writeln!(svg, r#"<text x="12" y="{}" font-size="15" font-weight="bold">{heading}</text>"#, top - 32)?;
        for (line, entry) in contenders.iter().enumerate() {
            let (x, y) = (LABELS - 8, top + LINE * line + 13);
            writeln!(svg, r#"<text x="{x}" y="{y}" text-anchor="end">{}</text>"#, entry.name)?;
        }
        for (panel, set) in sets.iter().enumerate() {
            draw_panel(&mut svg, [LABELS + PANEL * panel, top], set, measure)?;
        }
    }
    let note = "Each panel has its own scale. Unverified and unchecked, FlatBuffers takes no time.";
    writeln!(svg, r#"<text x="12" y="{}" font-style="italic">{note}</text>"#, height - 12)?;
    Ok(svg + "</svg>\n")
}

fn draw_panel(svg: &mut String, [x, top]: [usize; 2], set: &Standings, measure: Measure) -> fmt::Result {
    let most = set.entries.iter().map(measure).fold(0.0, f64::max);
    writeln!(svg, r#"<text x="{x}" y="{}" font-style="italic">{}</text>"#, top - 8, text(&set.name))?;
    for (line, entry) in set.entries.iter().enumerate() {
        let (y, bar) = (top + LINE * line, (LONGEST_BAR * measure(entry) / most).max(1.0));
        let colour = if Name::TCB.contains(&entry.name) { "#1f6feb" } else { "#9aa4af" };
        writeln!(svg, r#"<rect x="{x}" y="{y}" width="{bar:.1}" height="17" fill="{colour}"/>"#)?;
        writeln!(
            svg,
            r#"<text x="{:.1}" y="{}">{}</text>"#,
            x as f64 + bar + 5.0,
            y + 13,
            figure(measure(entry))
        )?;
    }
    Ok(())
}
