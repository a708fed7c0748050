//! Times encoding the tables of a folder, and the same tables with ten times the rows.
//!
//! `cargo run --release -p tcb-write --example encode_speed -- examples/data/tables`

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use tcb_write::{Column, Table, Values};

/// Ten copies of each row. Each copy's strings differ, so that dictionaries grow tenfold too.
fn tenfold(column: &Column) -> Column {
    let values = match &column.values {
        Values::Varint(values) => Values::Varint(values.repeat(10)),
        Values::Bool(values) => Values::Bool(values.repeat(10)),
        Values::I32(values) => Values::I32(values.repeat(10)),
        Values::I64(values) => Values::I64(values.repeat(10)),
        Values::F32(values) => Values::F32(values.repeat(10)),
        Values::F64(values) => Values::F64(values.repeat(10)),
        Values::Uuid(values) => Values::Uuid(values.repeat(10)),
        Values::String(values) => Values::strings(
            ('a'..='j').flat_map(|copy| values.iter().map(move |text| format!("{text}{copy}"))),
        ),
    };
    let mut larger = Column::new(column.tag, values);
    larger.lengths = column.lengths.as_ref().map(|lengths| lengths.repeat(10));
    larger.presence = column.presence.as_ref().map(|bits| bits.repeat(10));
    larger.element_presence = column.element_presence.as_ref().map(|bits| bits.repeat(10));
    larger
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = std::env::args_os().nth(1).ok_or("usage: encode_speed FOLDER")?;
    let mut tables = Vec::new();
    for entry in std::fs::read_dir(folder)? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "tcb") {
            tables.push(Table::decode(&tcb_core::File::open(&std::fs::read(path)?)?)?);
        }
    }
    let larger =
        tables.iter().map(|table| Table::new(table.rows * 10, table.columns.iter().map(tenfold).collect()));
    let sets = [larger.collect(), tables];
    let mut best = [f64::INFINITY; 2];
    for _ in 0..5 {
        for (set, best) in sets.iter().zip(&mut best) {
            let start = Instant::now();
            set.iter().try_for_each(|table| black_box(table.encode()).map(drop))?;
            *best = best.min(start.elapsed().as_secs_f64());
        }
    }
    let ([larger, plain], rows) = (best, sets[1].iter().map(|table| table.rows).sum::<usize>());
    println!(
        "{rows} rows: {plain:.3} s; ten times the rows: {larger:.3} s, {:.1} times as long",
        larger / plain
    );
    Ok(())
}
