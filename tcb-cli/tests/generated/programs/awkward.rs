//! Reads tables whose names are awkward, and whose fields have every type and shape.

mod tables;

use tables::{Class, Option_, Tables};
use tcb_core::Arena;

fn main() {
    let mut memory = vec![0; 1 << 20];
    let read = |name| std::fs::read(format!("tables/{name}.tcb"));
    let tables = Tables::load(&mut Arena::new(&mut memory), read).unwrap();
    let item = tables.aitem.find_by_class(7).unwrap();
    assert!(item.type_ == Option_::BUL && item.n2nd == Class::ON_FIRE_2 && item.say_hi);
    assert_eq!(Option_(4).label(), Some("${notice} ## {% raw %}\n% end"));
    assert_eq!(
        tables.every.get(0).map(|every| format!("{:?}", every.f90)).unwrap(),
        "Some([Some(NULL), Some(NULL)])"
    );
    println!(
        "{} {} {} {} {}",
        item.ireum,
        item.max_hp,
        item.max_hp_2,
        item.part.deep.int,
        item.type_.label().unwrap()
    );
}
