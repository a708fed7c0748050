//! Whether ten times the rows cost ten times as much.

use std::time::Duration;

use anyhow::Result;

use crate::contenders::Name;
use crate::game::live::{self, ITEMS, Ids};
use crate::game::{Table, contenders};
use crate::report::{Report, count, milliseconds, ratio};

pub fn run(names: &[Name], budget: Duration) -> Result<Report> {
    let games = [live::game(&Ids::LIVE, ITEMS / 10)?, live::game(&Ids::LIVE, ITEMS)?];
    let pairs = names.iter().flat_map(|&name| games.iter().map(move |game| contenders::prepare(name, game)));
    let seconds = contenders::race(&mut pairs.collect::<Result<Vec<_>>>()?, budget)?;
    let [few, many] =
        games.map(|game| format!("{} rows, ms", count(game.tables.iter().map(Table::rows).sum())));
    let mut report =
        Report::new("Ten times the rows: the whole load of live", &["contender", &few, &many, "growth"]);
    for (name, &[few, many]) in names.iter().zip(seconds.as_chunks().0) {
        report.row(name, [milliseconds(few), milliseconds(many), ratio(many, few)]);
    }
    Ok(report)
}
