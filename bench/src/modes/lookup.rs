//! Lookup by key against `std::unordered_map`, from C++.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::Result;
use tcb_write::{Element, Values};

use crate::cpp::Program;
use crate::generate::{self, Dice, plain, sums};
use crate::report::{Report, count, figure, ratio};

const SIZES: [usize; 2] = [1000, 100_000];

pub fn run(budget: Duration) -> Result<Report> {
    let program = Program::build("lookup")?;
    let headings =
        ["keys", "rows", "tcb", "tcb, hashed", "unordered_map", "tcb to the map", "hashed to the map"];
    let mut report = Report::new("Nanoseconds to find a row by its key, from C++", &headings);
    let cases: Vec<_> = SIZES.into_iter().flat_map(keys).collect();
    let budget = budget / cases.len() as u32;
    for (name, keys) in cases {
        let (rows, kind) = (keys.len(), if keys.element() == Element::String { "string" } else { "integer" });
        let table = generate::table(name, rows, |dice| vec![plain(keys), plain(Values::I32(dice.bits(24)))])?;
        let [ours, hashed, map] = program.race(kind, &table.file, budget)?;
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
