//! Every measurement, written to one page of the manual with its chart.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use super::compare::Comparison;
use super::{encodings, envelope, lookup, random, scale, steps, threads};
use crate::chart;
use crate::contenders::Name;
use crate::report::{Report, ratio};
use crate::set::Set;
use crate::system::{self, ROOT};

pub fn write(sets: &[Set], names: &[Name], step_budget: usize, budget: Duration) -> Result<()> {
    let mut page = format!(
        "# Speed figures\n\n\
         The benchmark's `--mode figures` writes this page. [speed.md](speed.md) has the method.\n\n\
         Measured on {}.\n\n\
         ![Load times of all contenders](speed.svg)\n",
        system::hardware()?
    );
    let mut add = |report: Report| {
        println!("{report}");
        write!(page, "\n{report}")
    };
    let mut comparisons =
        sets.iter().map(|set| Comparison::run(set, names, budget)).collect::<Result<Vec<_>>>()?;
    add(headline(sets, &comparisons))?;
    for comparison in &mut comparisons {
        add(comparison.costs(budget / 2)?)?;
    }
    add(encodings::run("", 2 * budget)?)?;
    add(envelope::run(sets, budget / 2)?)?;
    add(threads::run(sets, budget)?)?;
    add(scale::run(Name::TCB, budget / 2)?)?;
    add(steps::run(sets, step_budget, budget)?)?;
    add(random::run(sets, budget)?)?;
    add(random::from_cpp(budget)?)?;
    add(lookup::run(budget)?)?;
    for (name, content) in [("speed-figures.md", page), ("speed.svg", chart::draw(&comparisons)?)] {
        let path = Path::new(ROOT).join("docs").join(name);
        fs::write(&path, content).with_context(|| path.display().to_string())?;
    }
    Ok(())
}

fn headline(sets: &[Set], comparisons: &[Comparison]) -> Report {
    use Name::*;
    let names: Vec<_> = sets.iter().map(|set| crate::report::text(&set.name)).collect();
    let headings: Vec<_> = ["time of"].into_iter().chain(names.iter().map(String::as_str)).collect();
    let mut report = Report::new("Load times as ratios within one run", &headings);
    let pairs = [
        (Parquet, TcbColumns),
        (Parquet, TcbRows),
        (ParquetDefault, TcbColumns),
        (ParquetDefault, TcbRows),
        (TcbColumns, Memset),
        (TcbRows, TcbColumns),
        (TcbCompact, TcbColumns),
    ];
    for (a, b) in pairs {
        let figure = |comparison: &Comparison| Some(ratio(comparison.seconds(a)?, comparison.seconds(b)?));
        if let Some(figures) = comparisons.iter().map(figure).collect::<Option<Vec<_>>>() {
            report.row(format_args!("{a} to {b}"), figures);
        }
    }
    report
}
