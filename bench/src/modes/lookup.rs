//! Lookup by key against `std::unordered_map` and `absl::flat_hash_map`, from C++.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::Result;
use tcb_write::Values;

use crate::cpp::Program;
use crate::generate::{self, Dice, plain, sums};
use crate::report::{Report, count, figure, ratio};

const SIZES: [usize; 2] = [1000, 100_000];

pub fn run(budget: Duration) -> Result<Report> {
    let program = Program::build_with("lookup", &["-labsl_hash", "-labsl_raw_hash_set"])?;
    let headings = [
        "keys",
        "rows",
        "tcb",
        "unordered_map",
        "Abseil",
        "tcb to the map",
        "to Abseil",
        "bytes to Abseil's",
    ];
    let mut report = Report::new("Nanoseconds to find a row by its key, from C++", &headings);
    let cases: Vec<_> = SIZES.into_iter().flat_map(keys).collect();
    let budget = budget / cases.len() as u32;
    for (name, kind, keys) in cases {
        let rows = keys.len();
        let table = generate::table(name, rows, |dice| {
            let seconds = sums(dice.each(|rng| rng.i32(1..20)));
            vec![plain(keys), plain(Values::I32(dice.bits(24))), plain(Values::I32(seconds))]
        })?;
        let [ours, map, abseil, our_bytes, _, abseil_bytes] = program.race(kind, &table.file, budget)?;
        let times = [figure(ours), figure(map), figure(abseil)];
        let ratios = [ratio(ours, map), ratio(ours, abseil), ratio(our_bytes, abseil_bytes)];
        report.row(name, [count(rows)].into_iter().chain(times).chain(ratios));
    }
    Ok(report)
}

/// Each case's name, its kind for the C++ program, and the values of its first field.
fn keys(rows: usize) -> [(&'static str, &'static str, Values); 9] {
    let dice = &mut Dice::new(rows);
    let gaps = sums(dice.each(|rng| rng.i32(1..20)));
    // As designers number things: 1001, 1002, 1003, then 2001.
    let clusters = sums(dice.each(|rng| if rng.u32(..50) == 0 { 1000 } else { 1 }));
    let names: BTreeSet<_> =
        dice.paths().into_iter().zip(1..).map(|(path, id)| format!("{path}_{id}")).collect();
    let names = Vec::from_iter(names);
    let groups = sums(dice.each(|rng| i32::from(rng.u32(..8) == 0)));
    let scattered = sums(dice.each(|rng| rng.i32(1..20_000)));
    [
        ("counting up", "integer", Values::I32(dice.ids())),
        ("sorted, with gaps", "integer", Values::I32(gaps.clone())),
        ("sorted, in clusters", "integer", Values::I32(clusters)),
        ("shuffled", "integer", Values::I32(generate::shuffled(gaps))),
        ("shuffled, far apart", "integer", Values::I32(generate::shuffled(scattered))),
        ("sorted strings", "string", Values::strings(names.clone())),
        ("shuffled strings", "string", Values::strings(generate::shuffled(names))),
        ("two fields", "pair", Values::I32(groups.clone())),
        ("two fields, the first a key too", "grouped", Values::I32(groups)),
    ]
}
