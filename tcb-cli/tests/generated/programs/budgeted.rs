//! Loads any tables in exactly their budget.

mod budget;
mod tables;

use tables::Tables;
use tcb_core::Arena;

fn main() {
    let read = |name| std::fs::read(format!("tables/{name}.tcb"));
    let mut memory = Arena::aligned::<{ budget::TABLES_BUDGET }>();
    assert!(Tables::load(&mut Arena::new(&mut memory[..budget::TABLES_BUDGET - 1]), read).is_err());
    let mut arena = Arena::new(&mut memory);
    let tables = Tables::load(&mut arena, read).unwrap();
    assert_eq!(arena.used(), budget::TABLES_RESIDENT_BYTES);
    println!("{} rows", tables.every.iter().count());
}
