//! The vector operations in AVX2. No PEXT, PDEP or gathers: they are slow on Zen 2.
#![allow(unsafe_code)]

use core::arch::x86_64::*;

use bytemuck::must_cast as cast;

use super::abreast::Square;
use super::vector::{SET_BITS, SET_PAIRS, Vector, intrinsics};

cpufeatures::new!(detected, "avx2", "bmi1", "bmi2", "popcnt");

/// Only [`Vector::detect`] makes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx2(());

impl Vector for Avx2 {
    type Wide = __m256i;

    const NAME: &str = "avx2";

    #[inline]
    fn detect() -> Option<Self> {
        detected::get().then_some(Self(()))
    }

    #[inline(always)]
    fn enable<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn enabled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` exists, so `detect` found these features.
        unsafe { enabled(work) }
    }

    intrinsics! {
        fn top_bits(bytes: [u8; 16]) -> u32 {
            _mm_movemask_epi8(cast(bytes)) as u32
        }

        fn after_three(before: [u8; 16], bytes: [u8; 16]) -> [u8; 16] {
            cast(_mm_alignr_epi8::<13>(cast(bytes), cast(before)))
        }

        fn halves(low: [u8; 16], high: [u8; 16]) -> __m256i {
            _mm256_set_m128i(cast(high), cast(low))
        }

        fn shuffle(bytes: __m256i, picks: __m256i) -> __m256i {
            _mm256_shuffle_epi8(bytes, picks)
        }

        fn permute(lanes: __m256i, picks: __m256i) -> __m256i {
            _mm256_permutevar8x32_epi32(lanes, picks)
        }

        fn compress(lanes: __m256i, keep: u8) -> __m256i {
            let picks = _mm_cvtsi64_si128(i64::from_le_bytes(SET_BITS[usize::from(keep)]));
            _mm256_permutevar8x32_epi32(lanes, _mm256_cvtepu8_epi32(picks))
        }

        fn one_byte_counters(bytes: [u8; 16]) -> [__m256i; 2] {
            let (folded, one) = (cast(bytes), _mm_set1_epi8(1));
            let halved = _mm_srli_epi16::<1>(_mm_andnot_si128(one, folded));
            let values = _mm_xor_si128(halved, _mm_cmpeq_epi8(_mm_and_si128(folded, one), one));
            [_mm256_cvtepi8_epi32(values), _mm256_cvtepi8_epi32(_mm_srli_si128::<8>(values))]
        }

        fn two_byte_counters(before: [u8; 16], bytes: [u8; 16], keep: [u8; 2]) -> [__m256i; 2] {
            let last = _mm256_cvtepu8_epi16(cast(bytes));
            // Extending its sign spreads the bit that says it continues over both bytes of the lane.
            let first = _mm256_cvtepi8_epi16(_mm_alignr_epi8::<15>(cast(bytes), cast(before)));
            let both = _mm256_or_si256(_mm256_slli_epi16::<7>(last), _mm256_and_si256(first, _mm256_set1_epi16(0x7F)));
            let folded = _mm256_blendv_epi8(last, both, first);
            let sign = _mm256_srai_epi16::<15>(_mm256_slli_epi16::<15>(folded));
            let picks = _mm256_set_m128i(cast(SET_PAIRS[usize::from(keep[1])]), cast(SET_PAIRS[usize::from(keep[0])]));
            let kept = _mm256_shuffle_epi8(_mm256_xor_si256(_mm256_srli_epi16::<1>(folded), sign), picks);
            [_mm256_cvtepi16_epi32(_mm256_castsi256_si128(kept)), _mm256_cvtepi16_epi32(_mm256_extracti128_si256::<1>(kept))]
        }

        fn counter_ending_each_lane(lanes: __m256i) -> __m256i {
            let groups = _mm256_and_si256(lanes, _mm256_set1_epi8(0x7F));
            let pairs = _mm256_maddubs_epi16(_mm256_set1_epi16(0x8001u16 as i16), groups);
            let merged = _mm256_madd_epi16(pairs, _mm256_set1_epi32(0x4000_0001));
            // A float's exponent finds the last earlier end: its top bits read 1, 3 or 5, or 0 for none.
            let earlier_ends = _mm256_andnot_si256(lanes, _mm256_set1_epi32(0x0080_8080));
            let last_end = _mm256_srli_epi32::<25>(_mm256_castps_si256(_mm256_cvtepi32_ps(earlier_ends)));
            let shifts = _mm256_set1_epi64x(i64::from_le_bytes([0, 7, 0, 14, 0, 21, 0, 0]));
            let folded = _mm256_srlv_epi32(merged, _mm256_shuffle_epi8(shifts, last_end));
            let sign = _mm256_srai_epi32::<31>(_mm256_slli_epi32::<31>(folded));
            _mm256_xor_si256(_mm256_srli_epi32::<1>(folded), sign)
        }

        fn running_sum(lanes: __m256i) -> __m256i {
            let twos = _mm256_add_epi32(lanes, _mm256_slli_si256::<4>(lanes));
            let fours = _mm256_add_epi32(twos, _mm256_slli_si256::<8>(twos));
            let totals = _mm256_shuffle_epi32::<0xFF>(fours);
            _mm256_add_epi32(fours, _mm256_permute2x128_si256::<0x08>(totals, totals))
        }

        fn transpose(square: Square) -> Square {
            let [a, b, c, d]: [__m128i; 4] = cast(square);
            let (ab_low, ab_high) = (_mm_unpacklo_epi32(a, b), _mm_unpackhi_epi32(a, b));
            let (cd_low, cd_high) = (_mm_unpacklo_epi32(c, d), _mm_unpackhi_epi32(c, d));
            cast([
                _mm_unpacklo_epi64(ab_low, cd_low),
                _mm_unpackhi_epi64(ab_low, cd_low),
                _mm_unpacklo_epi64(ab_high, cd_high),
                _mm_unpackhi_epi64(ab_high, cd_high),
            ])
        }

        fn and(a: __m256i, b: __m256i) -> __m256i {
            _mm256_and_si256(a, b)
        }

        fn or(a: __m256i, b: __m256i) -> __m256i {
            _mm256_or_si256(a, b)
        }

        fn add<BITS>(a: __m256i, b: __m256i) -> __m256i {
            if BITS == 32 { _mm256_add_epi32(a, b) } else { _mm256_add_epi64(a, b) }
        }

        fn shift_left<BITS>(lanes: __m256i, by: __m256i) -> __m256i {
            if BITS == 32 { _mm256_sllv_epi32(lanes, by) } else { _mm256_sllv_epi64(lanes, by) }
        }

        fn shift_right<BITS>(lanes: __m256i, by: __m256i) -> __m256i {
            if BITS == 32 { _mm256_srlv_epi32(lanes, by) } else { _mm256_srlv_epi64(lanes, by) }
        }

        fn is_utf8(text: &[u8]) -> bool {
            simdutf8::basic::imp::x86::avx2::validate_utf8(text).is_ok()
        }
    }
}
