//! The longest step of a game's load that is spread over frames.

use std::time::{Duration, Instant};

use anyhow::Result;
use tcb_core::{Arena, File, Layout, LoadOptions, Loader};

use crate::contenders::tcb::{Described, arena_memory};
use crate::game::Game;
use crate::game::contenders::tcb::{References, describe};
use crate::report::{Report, count, figure, milliseconds};

const LAYOUTS: [(&str, Layout); 3] =
    [("columns", Layout::Columns), ("rows", Layout::Rows), ("compact", Layout::Compact)];

pub fn run(games: &[Game], work: usize, budget: Duration) -> Result<Report> {
    let title = format!("The whole load in steps, with a budget of {}", count(work));
    let mut report = Report::new(title, &["set and layout", "steps", "longest, µs", "median, µs", "all, ms"]);
    for game in games {
        let (files, references) = (describe(game), References::of(game));
        for (name, layout) in LAYOUTS {
            let memory = &mut arena_memory(&files, layout)?;
            let mut best = pass(&files, &references, memory, layout, work)?;
            let (start, mut passes) = (Instant::now(), 0);
            // A step does the same work in every pass, so its least time is the one that nothing interrupted.
            while passes < 10 || start.elapsed() < budget / (games.len() * LAYOUTS.len()) as u32 {
                best.iter_mut()
                    .zip(pass(&files, &references, memory, layout, work)?)
                    .for_each(|(best, time)| *best = best.min(time));
                passes += 1;
            }
            best.sort_by(f64::total_cmp);
            let [longest, median] = [best.len() - 1, best.len() / 2].map(|step| figure(best[step] * 1e6));
            let figures = [count(best.len()), longest, median, milliseconds(best.iter().sum())];
            report.row(format_args!("{}, {name}", game.name), figures);
        }
    }
    Ok(report)
}

/// The seconds of every step. Opening a table counts into its first, and finishing into its last.
fn pass(
    files: &[Described],
    references: &References,
    memory: &mut [u8],
    layout: Layout,
    work: usize,
) -> Result<Vec<f64>> {
    let (mut arena, mut tables) = (Arena::new(memory), Vec::with_capacity(files.len()));
    let (mut steps, mut start) = (Vec::new(), Instant::now());
    let mut end_step = || {
        steps.push(start.elapsed().as_secs_f64());
        start = Instant::now();
    };
    for file in files {
        let mut loader =
            Loader::new(&File::open(&file.bytes)?, &file.schema(), arena, &LoadOptions::new(layout));
        while !loader.step(work)? {
            end_step();
        }
        tables.push(loader.finish()?);
        arena = loader.take_arena();
        end_step();
    }
    for check in references.checks(&tables) {
        let mut check = check?;
        while !check.step(work)? {
            end_step();
        }
        end_step();
    }
    Ok(steps)
}
