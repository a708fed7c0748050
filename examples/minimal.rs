//! Loads one table into an array of structs, and finds a row by its key: `cargo run -p tcb --example minimal`.

use tcb_core::{Arena, Key, Rows, Str};

tcb_core::table! {
    struct Item<'a> {
        id: i32 = 1,
        name: Str<'a> = 3,
        weight: f32 = 8,
    }
    keys = [Key::unique(&[1])];
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut memory = Arena::aligned::<4096>();
    let mut arena = Arena::new(&mut memory);

    let items = Rows::<Item>::load(include_bytes!("data/tables/Item.tcb"), &mut arena)?;
    let sword = items.find(1001).ok_or("there is no item 1001")?;
    println!("{} weighs {}", sword.name, sword.weight);
    Ok(())
}

#[test]
fn it_finds_the_sword() {
    main().unwrap();
}
