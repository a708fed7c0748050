//! Loads every table through generated code, and follows a reference to list what a boss drops.
//!
//! ```sh
//!   tcb gen examples/data/schema.toml --lang rust -o examples/loot/tables.rs
//!   cargo run -p tcb --example loot
//! ```

#[rustfmt::skip]
mod tables;

use std::error::Error;

use tables::Tables;
use tcb_core::Arena;

const BELLWARDEN: i32 = 6;

fn loot(monster: i32) -> Result<Vec<String>, Box<dyn Error>> {
    let mut memory = Arena::aligned::<{ 16 << 10 }>();
    let read = |table| std::fs::read(format!("examples/data/tables/{table}.tcb"));
    let tables = Tables::load(&mut Arena::new(&mut memory), read)?;

    let lines = tables.drop.all_by_monster(monster).filter_map(|drop| {
        let item = tables.drop_item(drop)?;
        Some(format!("{} x {} ({:?})", drop.count, item.name, item.rarity))
    });
    Ok(lines.collect())
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("{}", loot(BELLWARDEN)?.join("\n"));
    Ok(())
}

#[test]
fn the_boss_drops_a_cloak_and_pearls() {
    assert_eq!(loot(BELLWARDEN).unwrap(), ["1 x Warden's Cloak, Mended (Rare)", "2 x Black Pearl (Rare)"]);
}
