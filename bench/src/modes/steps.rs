//! The longest step of a load that is spread over frames.

use std::time::{Duration, Instant};

use anyhow::Result;
use tcb_core::{Arena, File, Key, Layout, LoadOptions, Loader, Schema, ValueType};

use crate::contenders::tcb::{Described, arena_memory};
use crate::report::{Report, count, figure, milliseconds};
use crate::set::Set;

const LAYOUTS: [(&str, Layout); 3] =
    [("columns", Layout::Columns), ("rows", Layout::Rows), ("compact", Layout::Compact)];

pub fn run(sets: &[Set], work: usize, budget: Duration) -> Result<Report> {
    let title = format!("Loading in steps, with a budget of {} and a hashed key in each table", count(work));
    let mut report = Report::new(title, &["set and layout", "steps", "longest, µs", "median, µs", "all, ms"]);
    for set in sets {
        let files: Vec<_> = set.sources.iter().map(Described::new).collect();
        let tags: Vec<_> = files.iter().map(|file| key_tag(&file.schema())).collect();
        let keys: Vec<_> = tags.iter().map(|tag| tag.map(|_| Key::many(tag.as_slice()).hashed())).collect();
        let keyed = files
            .iter()
            .zip(&keys)
            .map(|(file, key)| (&*file.bytes, file.schema().with_keys(key.as_slice())));
        let tables: Vec<_> = keyed.collect();
        for (name, layout) in LAYOUTS {
            let memory = &mut arena_memory(tables.iter().copied(), layout)?;
            let mut best = pass(&tables, memory, layout, work)?;
            let (start, mut passes) = (Instant::now(), 0);
            // A step does the same work in every pass, so its least time is the one that nothing interrupted.
            while passes < 10 || start.elapsed() < budget / (sets.len() * LAYOUTS.len()) as u32 {
                best.iter_mut()
                    .zip(pass(&tables, memory, layout, work)?)
                    .for_each(|(best, time)| *best = best.min(time));
                passes += 1;
            }
            best.sort_by(f64::total_cmp);
            let [longest, median] = [best.len() - 1, best.len() / 2].map(|step| figure(best[step] * 1e6));
            let figures = [count(best.len()), longest, median, milliseconds(best.iter().sum())];
            report.row(format_args!("{}, {name}", set.name), figures);
        }
    }
    Ok(report)
}

/// The first field that games commonly look rows up by.
fn key_tag(schema: &Schema) -> Option<u32> {
    let mut plain = schema.fields.iter().filter(|field| !field.of.array && !field.of.nullable);
    plain.find(|field| matches!(field.of.value, ValueType::I32 | ValueType::I64)).map(|field| field.tag)
}

/// The seconds of every step. Opening a table counts into its first, and finishing into its last.
fn pass(tables: &[(&[u8], Schema)], memory: &mut [u8], layout: Layout, work: usize) -> Result<Vec<f64>> {
    let (mut arena, mut steps) = (Arena::new(memory), Vec::new());
    for (bytes, schema) in tables {
        let mut start = Instant::now();
        let mut loader = Loader::new(&File::open(bytes)?, schema, arena, &LoadOptions::new(layout));
        while !loader.step(work)? {
            steps.push(start.elapsed().as_secs_f64());
            start = Instant::now();
        }
        loader.finish()?;
        arena = loader.take_arena();
        steps.push(start.elapsed().as_secs_f64());
    }
    Ok(steps)
}
