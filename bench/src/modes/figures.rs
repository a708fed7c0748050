//! Every measurement, written to one page of the manual with its chart.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use super::compare::Comparison;
use super::game::Standings;
use super::{encodings, envelope, lookup, random, scale, steps, threads};
use crate::chart;
use crate::contenders::Name;
use crate::game::{Game, answers};
use crate::report::Report;
use crate::system::{self, ROOT};

pub fn write(games: &[Game], step_budget: usize, budget: Duration) -> Result<()> {
    let mut page = format!(
        "# Speed figures\n\n\
         The benchmark's `--mode figures` writes this page. [speed.md](speed.md) has the method.\n\n\
         Measured on {}.\n\n\
         The first tables are a game's whole load: every table, with its keys ready and its references checked.\n\
         FlatBuffers and SQLite are read in place and have their keys in their files, so they only check when loading,\n\
         and decode and search at each read.\n\n\
         ![The time and memory of a game's whole load](speed.svg)\n",
        system::hardware()?
    );
    let mut add = |report: Report| {
        println!("{report}");
        write!(page, "\n{report}")
    };
    answers::check_refusals(Name::KEYED)?;
    let mut standings = Vec::new();
    for game in games {
        let run = Standings::run(game, Name::KEYED, 2 * budget)?;
        add(run.report())?;
        standings.push(run);
    }
    add(lookup::run(budget)?)?;
    add(random::from_cpp(budget)?)?;
    let sets: Vec<_> = games.iter().map(Game::set).collect();
    add(random::run(&sets, budget)?)?;
    add(steps::run(games, step_budget, budget)?)?;
    add(scale::run(Name::TCB, budget / 2)?)?;
    add(envelope::run(&sets, budget / 2)?)?;
    add(threads::run(&sets, budget)?)?;
    for set in &sets {
        add(Comparison::run(set, Name::KEYLESS, budget / 2)?.costs(budget / 4)?)?;
    }
    add(encodings::run("", 2 * budget)?)?;
    for (name, content) in [("speed-figures.md", page), ("speed.svg", chart::draw(&standings)?)] {
        let path = Path::new(ROOT).join("docs").join(name);
        fs::write(&path, content).with_context(|| path.display().to_string())?;
    }
    Ok(())
}
