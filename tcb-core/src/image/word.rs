//! The two widths of integer that lanes hold.

use bytemuck::Pod;

use crate::kernels::{Kernels, Packing};

/// A slope has this many bits after the point.
pub const FRACTION: u32 = 8;

/// All arithmetic wraps, so any values survive any line.
pub trait Word: Pod + Default {
    type Signed: Copy + Ord + Into<i64>;

    fn of(bits: u64) -> Self;
    fn bits(self) -> u64;
    fn signed(self) -> Self::Signed;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    /// How far a line with this slope has risen after `index` values.
    fn rise(self, index: u32) -> Self;
    fn unpack(kernels: Kernels, source: &[u8], packing: Packing, out: &mut [Self]);

    /// [`rise`](Self::rise) in one wide product where that fits, which is quicker outside a vector.
    #[inline(always)]
    fn rise_of_one(self, index: u32) -> Self {
        if size_of::<Self>() == 8 {
            return self.rise(index);
        }
        Self::of(((self.signed().into() * i64::from(index)) >> FRACTION) as u64)
    }
}

macro_rules! words {
    ($($word:ty, $signed:ty, $unpack:ident;)*) => {$(
        impl Word for $word {
            type Signed = $signed;

            #[inline(always)]
            fn of(bits: u64) -> Self {
                bits as Self
            }

            #[inline(always)]
            fn bits(self) -> u64 {
                self.into()
            }

            #[inline(always)]
            fn signed(self) -> $signed {
                self as $signed
            }

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }

            #[inline(always)]
            fn rise(self, index: u32) -> Self {
                let (whole, fraction) = ((self.signed() >> FRACTION) as Self, u32::from(self as u8));
                whole.wrapping_mul(index.into()).wrapping_add((fraction.wrapping_mul(index) >> FRACTION).into())
            }

            #[inline(always)]
            fn unpack(kernels: Kernels, source: &[u8], packing: Packing, out: &mut [Self]) {
                kernels.$unpack(source, packing, out);
            }
        }
    )*};
}

words! {
    u32, i32, unpack32;
    u64, i64, unpack64;
}
