//! Whether ten times the rows cost ten times as much.

use std::time::Duration;

use anyhow::Result;

use crate::contenders::{self, Name};
use crate::generate;
use crate::report::{Report, count, milliseconds, ratio};

pub fn run(names: &[Name], budget: Duration) -> Result<Report> {
    let sets = [generate::set(1)?, generate::set(10)?];
    let pairs = names.iter().flat_map(|name| sets.iter().map(|set| name.prepare(&set.sources)));
    let seconds = contenders::race(&mut pairs.collect::<Result<Vec<_>>>()?, budget)?;
    let [few, many] = sets.map(|set| format!("{} rows, ms", count(set.rows())));
    let mut report =
        Report::new("Ten times the rows, in generated tables", &["contender", &few, &many, "growth"]);
    for (name, &[few, many]) in names.iter().zip(seconds.as_chunks().0) {
        report.row(name, [milliseconds(few), milliseconds(many), ratio(many, few)]);
    }
    Ok(report)
}
