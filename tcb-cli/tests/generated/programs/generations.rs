//! Reads each generation's data with the other's code.

mod after;
mod before;

use tcb_core::{Arena, TableError};

fn show(outcome: Result<impl std::fmt::Display, TableError>) {
    println!("{}", outcome.map_or_else(|error| error.to_string(), |amount| amount.to_string()));
}

fn main() {
    let file = |name| std::fs::read(format!("{name}.tcb")).unwrap();
    let mut memory = vec![0; 1 << 16];
    let arena = &mut Arena::new(&mut memory);

    let item = before::ItemTable::load(&file("after/Item"), arena).unwrap().find_by_id(1).unwrap();
    println!("{} {} {}", item.name, item.price, item.removed);
    show(before::WidenedTable::load(&file("after/Widened"), arena).map(|table| table.get(0).unwrap().amount));
    show(
        before::NarrowedTable::load(&file("after/Narrowed"), arena).map(|table| table.get(0).unwrap().amount),
    );

    let item = after::ItemTable::load(&file("before/Item"), arena).unwrap().find_by_id(1).unwrap();
    println!("{} {} {}", item.title, item.price, item.added);
    show(after::WidenedTable::load(&file("before/Widened"), arena).map(|table| table.get(0).unwrap().amount));
    show(
        after::NarrowedTable::load(&file("before/Narrowed"), arena).map(|table| table.get(0).unwrap().amount),
    );
}
