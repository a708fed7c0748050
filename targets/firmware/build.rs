//! Encodes the large table, and names the linker scripts.

use std::path::PathBuf;
use std::{env, fs};

use tcb_write::{Column, Table, Values};

#[path = "src/curve.rs"]
mod curve;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let steps = || (0..curve::ROWS).map(curve::step);
    let table = Table::new(
        curve::ROWS,
        vec![
            Column::new(curve::LEVEL, Values::I32(steps().map(|step| step.level).collect())),
            Column::new(curve::EXPERIENCE, Values::I64(steps().map(|step| step.experience).collect())),
            Column::new(curve::SPEED, Values::F32(steps().map(|step| step.speed).collect())),
            Column::new(curve::RANK, Values::strings(steps().map(|step| step.rank))),
        ],
    );
    fs::write(PathBuf::from(env::var("OUT_DIR")?).join("curve.tcb"), table.encode()?)?;

    println!("cargo::rustc-link-search={}", env::var("CARGO_MANIFEST_DIR")?);
    println!("cargo::rustc-link-arg=-Tlink.x");
    println!("cargo::rustc-link-arg=-Tdefmt.x");
    println!("cargo::rerun-if-changed=memory.x");
    Ok(())
}
