//! Lookup by key against `std::unordered_map`: writes the tables, then builds and runs `lookup.cpp`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use anyhow::{Result, bail};
use tcb_write::{Element, Values};

use crate::generate::{self, Dice, plain, sums};
use crate::report::{Report, count, figure, ratio};
use crate::system::{self, ROOT};

const SIZES: [usize; 2] = [1000, 100_000];

pub fn run(budget: Duration) -> Result<Report> {
    let folder = tempfile::tempdir()?;
    let (program, file) = (build(folder.path())?, folder.path().join("keys.tcb"));
    let headings =
        ["keys", "rows", "tcb", "tcb, hashed", "unordered_map", "tcb to the map", "hashed to the map"];
    let mut report = Report::new("Nanoseconds to find a row by its key, from C++", &headings);
    let cases: Vec<_> = SIZES.into_iter().flat_map(keys).collect();
    let seconds = budget.as_secs_f64() / cases.len() as f64;
    for (name, keys) in cases {
        let (rows, kind) = (keys.len(), if keys.element() == Element::String { "string" } else { "integer" });
        let table = generate::table(name, rows, |dice| vec![plain(keys), plain(Values::I32(dice.bits(24)))])?;
        fs::write(&file, table.file)?;
        let output = system::run(Command::new(&program).arg(kind).arg(&file).arg(seconds.to_string()))?;
        let times = output.lines().map(str::parse).collect::<Result<Vec<f64>, _>>()?;
        let [ours, hashed, map] = times[..] else { bail!("lookup.cpp printed {output:?}") };
        report.row(
            name,
            [count(rows), figure(ours), figure(hashed), figure(map), ratio(ours, map), ratio(hashed, map)],
        );
    }
    Ok(report)
}

fn keys(rows: usize) -> [(&'static str, Values); 6] {
    let dice = &mut Dice::new(rows);
    let gaps = sums(dice.each(|rng| rng.i32(1..20)));
    // As designers number things: 1001, 1002, 1003, then 2001.
    let clusters = sums(dice.each(|rng| if rng.u32(..50) == 0 { 1000 } else { 1 }));
    let names: BTreeSet<_> =
        dice.paths().into_iter().zip(1..).map(|(path, id)| format!("{path}_{id}")).collect();
    let names = Vec::from_iter(names);
    [
        ("counting up", Values::I32(dice.ids())),
        ("sorted, with gaps", Values::I32(gaps.clone())),
        ("sorted, in clusters", Values::I32(clusters)),
        ("shuffled", Values::I32(generate::shuffled(gaps))),
        ("sorted strings", Values::strings(names.clone())),
        ("shuffled strings", Values::strings(generate::shuffled(names))),
    ]
}

/// Links the library as it is shipped.
fn build(folder: &Path) -> Result<PathBuf> {
    let (root, program) = (Path::new(ROOT), folder.join("lookup"));
    let target = root.join("target");
    system::run(
        Command::new(env!("CARGO"))
            .args(["build", "-p", "tcb", "--release", "--target-dir"])
            .arg(&target)
            .current_dir(root),
    )?;
    system::run(Command::new(root.join("cmake/pack.sh")).arg(target.join("release/libtcb.a")).arg(folder))?;
    system::run(
        Command::new(env::var_os("CXX").unwrap_or("c++".into()))
            .args(["-std=c++17", "-O2", "-Wall", "-Wextra", "-Werror", "-Iinclude"])
            .arg(root.join("bench/lookup.cpp"))
            .args(["lib/libtcb.a", "-o"])
            .arg(&program)
            .current_dir(folder),
    )?;
    Ok(program)
}
