//! The optional `alloc` API, on a fixed heap.

use defmt::{assert_eq, info, unwrap, warn};
use embedded_alloc::LlffHeap;
use tcb_core::{ErrorKind, File, Layout, OwnedTable, Result, Row};

use crate::tables::{CURVE, CurveStep, ITEMS, Item};

const SIZE: usize = 16 << 10;

#[global_allocator]
static HEAP: LlffHeap = LlffHeap::empty();

#[inline(never)]
pub fn load_until_it_is_full() -> Result<()> {
    // SAFETY: this runs once, and nothing has allocated before it.
    unsafe {
        embedded_alloc::init!(HEAP, SIZE);
    }

    let items = OwnedTable::load(&File::open(ITEMS)?, &Item::SCHEMA, Layout::Rows)?;
    info!("heap: the items take {} of {} bytes", HEAP.used(), SIZE);

    let error = unwrap!(OwnedTable::load(&File::open(CURVE)?, &CurveStep::SCHEMA, Layout::Rows).err());
    warn!("heap: the curve is refused: {=str}", error.message().as_str());
    assert_eq!(error.kind(), ErrorKind::OutOfMemory);

    assert_eq!(unwrap!(unwrap!(items.rows::<Item>()).find(1008)).name.as_str(), "Lamp Oil");
    drop(items);
    assert_eq!(HEAP.used(), 0);
    Ok(())
}
