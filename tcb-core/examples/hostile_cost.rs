//! Times files that are built to be expensive, at one size and at ten times that, and prints a Markdown table.
//!
//! `cargo run --release -p tcb-core --example hostile_cost`

use std::hint::black_box;
use std::time::Instant;

use tcb_core::{Arena, File, Layout, LoadOptions, load, measure};

#[path = "../tests/hammer/hostile.rs"]
mod hostile;
#[path = "../tests/decoder/support/wire.rs"]
#[allow(dead_code, reason = "the decoder's tests use the rest")]
mod wire;

fn best_milliseconds<T>(mut work: impl FnMut() -> T) -> f64 {
    let pass = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed().as_secs_f64() * 1e3
    };
    (0..7).map(pass).fold(f64::MAX, f64::min)
}

/// The milliseconds of opening, measuring and loading, and the peak bytes.
fn cost(shape: &hostile::Shape, bytes: &[u8], layout: Layout, memory: &mut [u8]) -> (f64, usize) {
    shape.with_schema(&File::open(bytes).unwrap(), |schema| {
        let mut peak = 0;
        let time = best_milliseconds(|| {
            let file = File::open(bytes).unwrap();
            peak = measure(&file, schema, memory, &LoadOptions::new(layout)).unwrap().peak();
            load(&file, schema, &mut Arena::new(memory), &LoadOptions::new(layout)).unwrap().rows()
        });
        (time, peak)
    })
}

fn main() {
    let mut memory = vec![1; 400 << 20];
    println!(
        "| file | count at 10× | its bytes | rows: ms | growth | peak bytes | growth | compact: ms | growth |"
    );
    println!("| --- |{}", " ---: |".repeat(8));
    for shape in &hostile::SHAPES {
        let files = [shape.size, 10 * shape.size].map(shape.build);
        let [[small, large], [small_compact, compact]] = [Layout::Rows, Layout::Compact]
            .map(|layout| files.each_ref().map(|bytes| cost(shape, bytes, layout, &mut memory)));
        print!("| {} | {} | {} ", shape.name, 10 * shape.size, files[1].len());
        print!(
            "| {:.0} | {:.1} | {} | {:.1} ",
            large.0,
            large.0 / small.0,
            large.1,
            large.1 as f64 / small.1 as f64
        );
        println!("| {:.0} | {:.1} |", compact.0, compact.0 / small_compact.0);
    }
    let widest = (hostile::COLUMNS.build)(tcb_core::Limits::DEFAULT.columns as usize);
    println!("\nOpening at the column limit: {:.1} ms", best_milliseconds(|| File::open(&widest).unwrap()));
}
