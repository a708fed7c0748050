//! Loads tables from flash into a static arena, and looks rows up.

use defmt::{assert_eq, info, unwrap};
use tcb_core::{Aligned, Arena, File, Layout, LoadOptions, Result, Row, Rows, load};

use crate::tables::{ITEMS, Item, LEVELS, Level};

const SIZE: usize = 8 << 10;

#[inline(never)]
pub fn load_and_look_up() -> Result<()> {
    let memory = unwrap!(cortex_m::singleton!(: Aligned<SIZE> = const { Arena::aligned() }));
    let mut arena = Arena::new(memory);
    let items = Rows::<Item>::load(ITEMS, &mut arena).map_err(|named| named.error)?;
    let levels = load(&File::open(LEVELS)?, &Level::SCHEMA, &mut arena, &LoadOptions::new(Layout::Compact))?;
    info!("arena: {} items and {} levels in {} of {} bytes", items.len(), levels.rows(), arena.used(), SIZE);

    let lantern = unwrap!(items.find(1005));
    info!("item 1005 is {=str}, and costs {}", lantern.name.as_str(), lantern.price.get());
    assert_eq!((lantern.name.as_str(), lantern.price.get()), ("月の提灯", Some(900)));

    let by_code = unwrap!(items.table().index(1));
    let sword = &items[unwrap!(by_code.find("sword_ember"))];
    assert_eq!((sword.id, sword.price.get(), sword.tags[2].as_str()), (1003, None, "fire"));

    let last = unwrap!(unwrap!(levels.index(0)).find(60));
    assert_eq!(unwrap!(levels.reader::<i64>(2)).get(last), Some(5_138_900));
    Ok(())
}
