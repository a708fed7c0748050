//! Stands in for an instruction set on targets that have none.

use super::abreast::Square;
use super::vector::Vector;

/// Has no values, so every SIMD branch is dead code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoSimd {}

macro_rules! unreachable_methods {
    ($($name:ident$(<$bits:ident>)?($($type:ty),*) -> $result:ty;)*) => {$(
        fn $name$(<const $bits: u32>)?(self, $(_: $type),*) -> $result {
            match self {}
        }
    )*};
}

type Wide = [u8; 32];

impl Vector for NoSimd {
    type Wide = Wide;

    const NAME: &str = "";

    fn detect() -> Option<Self> {
        None
    }

    fn enable<R>(self, _: impl FnOnce() -> R) -> R {
        match self {}
    }

    unreachable_methods! {
        top_bits([u8; 16]) -> u32;
        after_three([u8; 16], [u8; 16]) -> [u8; 16];
        halves([u8; 16], [u8; 16]) -> Wide;
        shuffle(Wide, Wide) -> Wide;
        permute(Wide, Wide) -> Wide;
        compress(Wide, u8) -> Wide;
        counter_ending_each_lane(Wide) -> Wide;
        one_byte_counters([u8; 16]) -> [Wide; 2];
        two_byte_counters([u8; 16], [u8; 16], [u8; 2]) -> [Wide; 2];
        running_sum(Wide) -> Wide;
        transpose(Square) -> Square;
        and(Wide, Wide) -> Wide;
        or(Wide, Wide) -> Wide;
        add<BITS>(Wide, Wide) -> Wide;
        shift_left<BITS>(Wide, Wide) -> Wide;
        shift_right<BITS>(Wide, Wide) -> Wide;
        is_utf8(&[u8]) -> bool;
    }
}
