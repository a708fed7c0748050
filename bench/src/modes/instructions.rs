//! Counts the instructions of loads under callgrind, and holds them to a committed baseline.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::{env, fs, slice};

use anyhow::{Context, Result, ensure};
use tcb_core::Kernels;

use super::encodings;
use crate::contenders::Name;
use crate::cost::MEASURED;
use crate::game::contenders;
use crate::game::live::{self, Ids};
use crate::report::{Report, count};
use crate::{generate, system};

const BASELINE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/instructions.json");
/// Counts repeat exactly on one build. This leaves room for another C library's `memcpy`.
const TOLERANCE: f64 = 0.03;

type Counts = BTreeMap<String, usize>;

/// The part that runs under callgrind: every measured load, each followed by its name.
pub fn workload() -> Result<()> {
    let load = |name: Name, what: &str, sources| -> Result<()> {
        // Preparing loads once too, for the check of the values.
        name.prepare(sources)?.load()?;
        println!("{what} ({name})");
        Ok(())
    };
    let (set, cases) = (generate::set()?, encodings::cases(4096)?);
    Name::TCB.iter().try_for_each(|&name| load(name, "generated tables", &set.sources))?;
    for case in &cases {
        for name in [Name::TcbColumns, Name::TcbPortable] {
            load(name, &case.source.name, slice::from_ref(&case.source))?;
        }
    }
    for ids in [Ids::Counting].into_iter().chain(Ids::LIVE) {
        let game = live::game(&[ids], 1000)?;
        for &name in Name::TCB {
            contenders::load(&mut *contenders::prepare(name, &game)?)?;
            println!("whole game, ids: {} ({name})", ids.name());
        }
    }
    Ok(())
}

fn measure() -> Result<Counts> {
    ensure!(Kernels::best().name() == "avx2", "the instruction baseline is for x86-64 with AVX2");
    let folder = tempfile::tempdir()?;
    let names = system::run(
        Command::new("valgrind")
            .args(["--tool=callgrind", "--quiet", "--callgrind-out-file=dump"])
            .args(["--toggle-collect", "--dump-after"].map(|option| format!("{option}={MEASURED}")))
            .arg(env::current_exe()?)
            .args(["--mode", "guard-workload"])
            .current_dir(&folder),
    )?;
    // Each case has two dumps, the check's and its own, and there is a last one at exit.
    let dumps = fs::read_dir(&folder)?.count();
    ensure!(dumps == 2 * names.lines().count() + 1, "callgrind's {dumps} dumps do not match the cases");
    let counts = names.lines().zip(1..).map(|(name, case): (_, usize)| {
        Ok((name.to_owned(), total(&folder.path().join(format!("dump.{}", 2 * case)))?))
    });
    counts.collect()
}

fn total(dump: &Path) -> Result<usize> {
    let text = fs::read_to_string(dump)?;
    let total = text.lines().find_map(|line| line.strip_prefix("totals: ")?.parse().ok());
    total.filter(|&total| total > 0).context("callgrind counted nothing")
}

pub fn write_baseline() -> Result<()> {
    fs::write(BASELINE, serde_json::to_string_pretty(&measure()?)? + "\n").context(BASELINE)
}

pub fn guard() -> Result<()> {
    let baseline: Counts =
        serde_json::from_slice(&fs::read(BASELINE).context(BASELINE)?).context(BASELINE)?;
    let counts = measure()?;
    const CURE: &str = "if that is meant, write a new baseline with --mode baseline";
    ensure!(counts.keys().eq(baseline.keys()), "the cases differ from those of the baseline; {CURE}");
    let mut report = Report::new("Instructions that moved", &["case", "baseline", "now", "change"]);
    let (mut moved, mut worse) = (0, 0);
    for ((name, &now), &before) in counts.iter().zip(baseline.values()) {
        let change = now as f64 / before as f64 - 1.0;
        if change.abs() > TOLERANCE {
            report.row(name, [count(before), count(now), format!("{:+.1}%", change * 100.0)]);
            (moved, worse) = (moved + 1, worse + usize::from(change > 0.0));
        }
    }
    if moved > 0 {
        println!("{report}");
    }
    let (cases, percent) = (counts.len(), TOLERANCE * 100.0);
    ensure!(worse == 0, "{worse} of {cases} cases take over {percent}% more instructions; {CURE}");
    println!("None of {cases} cases takes over {percent}% more instructions than its baseline.");
    Ok(())
}
