//! A compact table's `get` against a read of expanded rows, with the rows in shuffled order.

use std::hint::black_box;
use std::time::Duration;

use anyhow::{Result, ensure};
use tcb_core::{FieldType, FieldView, Kernels, Layout, Table, ValueType};
use tcb_write::{Column, Values};

use crate::contenders::tcb::{Tcb, read_field};
use crate::cost;
use crate::cpp::Program;
use crate::generate::{self, Dice, floats, plain, shuffled};
use crate::report::{Report, count, figure, ratio};
use crate::set::Set;
use crate::sink::Sum;

type Wanted = fn(FieldType) -> bool;

const KINDS: [(&str, Wanted); 4] = [
    ("all fields", |_| true),
    ("numbers", |of| !of.array && of.value != ValueType::Str),
    ("strings", |of| !of.array && of.value == ValueType::Str),
    ("arrays, every element", |of| of.array),
];

pub fn run(sets: &[Set], budget: Duration) -> Result<Report> {
    let headings = ["set and fields", "cells", "tcb_rows", "tcb_compact", "ratio"];
    let mut report = Report::new("Nanoseconds to read a cell of a random row", &headings);
    for set in sets {
        let mut rows = Tcb::new(&set.sources, Layout::Rows, Kernels::best())?;
        let mut compact = Tcb::new(&set.sources, Layout::Compact, Kernels::best())?;
        let layouts = [rows.tables()?, compact.tables()?];
        let orders: Vec<_> =
            set.sources.iter().map(|source| shuffled((0..source.table.rows as u32).collect())).collect();
        for (kind, wanted) in KINDS {
            let fields = layouts.each_ref().map(|tables| choose(tables, &orders, wanted));
            let cells: usize = fields[0].iter().map(|(_, order)| order.len()).sum();
            if cells == 0 {
                continue;
            }
            ensure!(
                read(&fields[0]) == read(&fields[1]),
                "the layouts of {} give different {kind}",
                set.name
            );
            let seconds = cost::race(fields.len(), budget / (sets.len() * KINDS.len()) as u32, |runner| {
                cost::seconds(|| {
                    black_box(read(&fields[runner]));
                    Ok(())
                })
            })?;
            let each = |runner: usize| figure(seconds[runner] * 1e9 / cells as f64);
            let figures = [count(cells), each(0), each(1), ratio(seconds[1], seconds[0])];
            report.row(format_args!("{}, {kind}", set.name), figures);
        }
    }
    Ok(report)
}

/// The same through `tcb.hpp`, on generated tables.
pub fn from_cpp(budget: Duration) -> Result<Report> {
    type Make = fn(&mut Dice) -> Column;
    const COLUMNS: [(&str, Make); 4] = [
        ("integer", |dice| plain(Values::I32(dice.bits(11)))),
        ("optional", |dice| plain(Values::I32(dice.bits(11))).with_presence(dice.chance(0.8))),
        ("float", |dice| plain(floats(dice.bits(5), 0.25))),
        ("string", |dice| plain(Values::strings(dice.picks(&Dice::new(200).paths(), 1)))),
    ];
    let program = Program::build("get")?;
    let headings = ["field", "rows", "tcb_rows", "tcb_compact", "ratio"];
    let mut report = Report::new("Nanoseconds to read a cell of a random row, from C++", &headings);
    for rows in [1000, 200_000] {
        for (kind, make) in COLUMNS {
            let table = generate::table(kind, rows, |dice| {
                vec![make(dice), plain(Values::I32(dice.ids())), plain(Values::strings(dice.paths()))]
            })?;
            let [expanded, compact] = program.race(kind, &table.file, budget / 8)?;
            report.row(kind, [count(rows), figure(expanded), figure(compact), ratio(compact, expanded)]);
        }
    }
    Ok(report)
}

fn choose<'a>(
    tables: &[Table<'a>],
    orders: &'a [Vec<u32>],
    wanted: Wanted,
) -> Vec<(FieldView<'a>, &'a [u32])> {
    let all =
        tables.iter().zip(orders).flat_map(|(table, order)| table.fields().map(|field| (field, &order[..])));
    all.filter(|(field, _)| wanted(field.field_type())).collect()
}

fn read(fields: &[(FieldView, &[u32])]) -> Sum {
    let mut sum = Sum::default();
    for (field, order) in fields {
        read_field(field, order.iter().map(|&row| row as usize), &mut sum);
    }
    sum
}
