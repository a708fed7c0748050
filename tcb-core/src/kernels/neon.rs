//! The vector operations in NEON, on pairs of registers.
#![allow(unsafe_code)]

use core::arch::aarch64::*;

use bytemuck::must_cast as cast;

use super::abreast::Square;
use super::vector::{SET_BITS, SET_PAIRS, Vector, intrinsics};

/// This file is compiled only for targets that always have NEON.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Neon(());

type Wide = [uint32x4_t; 2];

/// Applies one expression to the low halves and to the high halves.
macro_rules! each_half {
    ($($name:ident),* => $body:expr) => {
        [{ $(let $name = $name[0];)* cast($body) }, { $(let $name = $name[1];)* cast($body) }]
    };
}

impl Vector for Neon {
    type Wide = Wide;

    const NAME: &str = "neon";

    #[inline]
    fn detect() -> Option<Self> {
        Some(Self(()))
    }

    #[inline(always)]
    fn enable<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    intrinsics! {
        fn top_bits(bytes: [u8; 16]) -> u32 {
            let weights: uint8x16_t = cast([0x8040_2010_0804_0201u64; 2]);
            let bits = vandq_u8(vcltzq_s8(cast(bytes)), weights);
            let interleaved = vzip1q_u8(bits, vextq_u8::<8>(bits, bits));
            u32::from(vaddvq_u16(cast(interleaved)))
        }

        fn after_three(before: [u8; 16], bytes: [u8; 16]) -> [u8; 16] {
            cast(vextq_u8::<13>(cast(before), cast(bytes)))
        }

        fn halves(low: [u8; 16], high: [u8; 16]) -> Wide {
            [vreinterpretq_u32_u8(cast(low)), vreinterpretq_u32_u8(cast(high))]
        }

        fn shuffle(bytes: Wide, picks: Wide) -> Wide {
            each_half!(bytes, picks => vqtbl1q_u8(cast(bytes), cast(picks)))
        }

        fn permute(lanes: Wide, picks: Wide) -> Wide {
            let table = uint8x16x2_t(cast(lanes[0]), cast(lanes[1]));
            each_half!(picks => vqtbl2q_u8(table, cast(vmlaq_n_u32(vdupq_n_u32(0x0302_0100), picks, 0x0404_0404))))
        }

        fn compress(lanes: Wide, keep: u8) -> Wide {
            let picks = vmovl_u8(cast(SET_BITS[usize::from(keep)]));
            Self(()).permute(lanes, [vmovl_u16(vget_low_u16(picks)), vmovl_high_u16(picks)])
        }

        fn one_byte_counters(bytes: [u8; 16]) -> [Wide; 2] {
            let values = cast(veorq_u8(vshrq_n_u8::<1>(cast(bytes)), vtstq_u8(cast(bytes), vdupq_n_u8(1))));
            [vmovl_s8(vget_low_s8(values)), vmovl_high_s8(values)]
                .map(|half| [cast(vmovl_s16(vget_low_s16(half))), cast(vmovl_high_s16(half))])
        }

        fn two_byte_counters(before: [u8; 16], bytes: [u8; 16], keep: [u8; 2]) -> [Wide; 2] {
            let (last, first): (uint8x16_t, _) = (cast(bytes), vextq_s8::<15>(cast(before), cast(bytes)));
            let low = (vmovl_u8(vget_low_u8(last)), vmovl_s8(vget_low_s8(first)), keep[0]);
            [low, (vmovl_high_u8(last), vmovl_high_s8(first), keep[1])].map(|(last, first, keep)| {
                let folded = vbslq_u16(vcltzq_s16(first), vsliq_n_u16::<7>(cast(first), last), last);
                let values = veorq_u16(vshrq_n_u16::<1>(folded), vtstq_u16(folded, vdupq_n_u16(1)));
                let kept = cast(vqtbl1q_u8(cast(values), cast(SET_PAIRS[usize::from(keep)])));
                [cast(vmovl_s16(vget_low_s16(kept))), cast(vmovl_high_s16(kept))]
            })
        }

        fn counter_ending_each_lane(lanes: Wide) -> Wide {
            each_half!(lanes => {
                let groups: uint16x8_t = cast(vandq_u32(lanes, vdupq_n_u32(0x7F7F_7F7F)));
                let pairs: uint32x4_t = cast(vsliq_n_u16::<7>(groups, vshrq_n_u16::<8>(groups)));
                let merged = vsliq_n_u32::<14>(pairs, vshrq_n_u32::<16>(pairs));
                // 8, 16, 24 or 32 zeroes stand before the last earlier end: the counter has 1 to 4 bytes.
                let zeroes = vclzq_u32(vbicq_u32(vdupq_n_u32(0x0080_8080), lanes));
                let shift = vmlaq_n_u32(vdupq_n_u32(28u32.wrapping_neg()), vshrq_n_u32::<3>(zeroes), 7);
                let folded = vshlq_u32(merged, cast(shift));
                veorq_u32(vshrq_n_u32::<1>(folded), vtstq_u32(folded, vdupq_n_u32(1)))
            })
        }

        fn running_sum(lanes: Wide) -> Wide {
            let [low, high]: Wide = each_half!(lanes => {
                let twos = vaddq_u32(lanes, vextq_u32::<3>(vdupq_n_u32(0), lanes));
                vaddq_u32(twos, vextq_u32::<2>(vdupq_n_u32(0), twos))
            });
            [low, vaddq_u32(high, vdupq_laneq_u32::<3>(low))]
        }

        fn transpose(square: Square) -> Square {
            let [a, b, c, d]: [uint32x4_t; 4] = cast(square);
            let [ab_low, ab_high, cd_low, cd_high]: [uint64x2_t; 4] =
                cast([vzip1q_u32(a, b), vzip2q_u32(a, b), vzip1q_u32(c, d), vzip2q_u32(c, d)]);
            cast([
                vzip1q_u64(ab_low, cd_low),
                vzip2q_u64(ab_low, cd_low),
                vzip1q_u64(ab_high, cd_high),
                vzip2q_u64(ab_high, cd_high),
            ])
        }

        fn and(a: Wide, b: Wide) -> Wide {
            each_half!(a, b => vandq_u32(a, b))
        }

        fn or(a: Wide, b: Wide) -> Wide {
            each_half!(a, b => vorrq_u32(a, b))
        }

        fn add<BITS>(a: Wide, b: Wide) -> Wide {
            if BITS == 32 { each_half!(a, b => vaddq_u32(a, b)) } else { each_half!(a, b => vaddq_u64(cast(a), cast(b))) }
        }

        fn shift_left<BITS>(lanes: Wide, by: Wide) -> Wide {
            if BITS == 32 {
                each_half!(lanes, by => vshlq_u32(lanes, cast(by)))
            } else {
                each_half!(lanes, by => vshlq_u64(cast(lanes), cast(by)))
            }
        }

        fn shift_right<BITS>(lanes: Wide, by: Wide) -> Wide {
            // A shift reads only the low byte of each lane, so one negation serves both widths.
            Self(()).shift_left::<BITS>(lanes, each_half!(by => vnegq_s8(cast(by))))
        }

        fn is_utf8(text: &[u8]) -> bool {
            simdutf8::basic::imp::aarch64::neon::validate_utf8(text).is_ok()
        }
    }
}
