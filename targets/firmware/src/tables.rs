//! The files in flash, and the rows that they load into.

use tcb_core::{Key, Optional, Slice, Str};

pub static ITEMS: &[u8] = include_bytes!("../../../examples/data/tables/Item.tcb");
pub static LEVELS: &[u8] = include_bytes!("../../../examples/data/tables/Level.tcb");
pub static CURVE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/curve.tcb"));

tcb_core::table! {
    pub struct Item<'a> {
        pub id: i32 = 1 [required],
        pub code: Str<'a> = 2 [required],
        pub name: Str<'a> = 3,
        pub price: Optional<i32> = 7,
        pub tags: Slice<'a, Str<'a>> = 10,
    }
    keys = [Key::unique(&[1]), Key::unique(&[2])];
}

tcb_core::table! {
    pub struct Level {
        pub level: i32 = 1 [required],
        pub experience: i64 = 2,
    }
    keys = [Key::unique(&[1])];
}

tcb_core::table! {
    pub struct CurveStep {
        pub experience: i64 = 2,
    }
}
