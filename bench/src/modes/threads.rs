//! A set shared out between two threads, each with its own arena.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;
use std::{panic, slice, thread};

use anyhow::Result;

use crate::contenders::{self, Contender, Name};
use crate::cost::{self, Cost};
use crate::report::{Report, milliseconds, ratio};
use crate::set::{Set, Source};

pub fn run(sets: &[Set], budget: Duration) -> Result<Report> {
    let mut report = Report::new(
        "Two threads: milliseconds to load, without keys",
        &["set", "one thread", "two threads", "gain"],
    );
    for set in sets {
        let mut whole = Name::TcbColumns.prepare(&set.sources)?;
        let [first, second] = halves(set)?.map(|half| Name::TcbColumns.prepare(&half));
        let (mut first, mut second) = (first?, second?);
        let seconds = cost::race(2, budget / sets.len() as u32, |runner| match runner {
            0 => Ok(whole.load()?.0.seconds()),
            _ => together(&mut *first, &mut *second),
        })?;
        report.row(
            &set.name,
            [milliseconds(seconds[0]), milliseconds(seconds[1]), ratio(seconds[0], seconds[1])],
        );
    }
    Ok(report)
}

/// Gives each table, slowest first, to the half that has less to do.
fn halves(set: &Set) -> Result<[Vec<Source>; 2]> {
    let alone = set.sources.iter().map(|source| Name::TcbColumns.prepare(slice::from_ref(source)));
    let seconds = contenders::race(&mut alone.collect::<Result<Vec<_>>>()?, Duration::ZERO)?;
    let mut tables: Vec<_> = seconds.into_iter().zip(&set.sources).collect();
    tables.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut halves, mut work) = ([Vec::new(), Vec::new()], [0.0; 2]);
    for (seconds, source) in tables {
        let half = usize::from(work[1] < work[0]);
        halves[half].push(source.clone());
        work[half] += seconds;
    }
    Ok(halves)
}

/// From the earlier start to the later end, on threads that are already running.
fn together(first: &mut dyn Contender, second: &mut dyn Contender) -> Result<f64> {
    let ready = AtomicUsize::new(0);
    let load = |half: &mut dyn Contender| -> Result<Cost> {
        let warm = half.load();
        ready.fetch_add(1, Ordering::Relaxed);
        while ready.load(Ordering::Relaxed) < 2 {
            thread::yield_now();
        }
        warm.and_then(|_| Ok(half.load()?.0))
    };
    thread::scope(|scope| {
        let other = scope.spawn(|| load(second));
        let (a, b) = (load(first)?, other.join().unwrap_or_else(|payload| panic::resume_unwind(payload))?);
        let both =
            Cost { start: a.start.min(b.start), end: a.end.max(b.end), faulted: a.faulted || b.faulted, ..a };
        Ok(both.seconds())
    })
}
