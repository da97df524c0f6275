//! With AVX2 a row is two vectors.

use std::arch::x86_64::*;

use lifescope_core::rule::{AND, AND_NOT, Basis, Logic, OR, XOR};

use crate::cpu::lanes::{BIT_OF_EACH_BYTE, EACH_BYTE, Lanes, VectorCode};
use crate::cpu::row::Row;

/// A value of this type proves that the processor has AVX2 and the bit instructions, since only `detect` makes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx2(());

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx2") && has_bit_instructions()).then_some(Self(()))
    }
}

/// Tells whether it can count and find bits in one instruction. Processors with AVX2 can, unless a virtual machine hides it.
pub(super) fn has_bit_instructions() -> bool {
    is_x86_feature_detected!("popcnt")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
}

/// Runs `code`, which is inlined here and so compiled with all of those enabled.
#[target_feature(enable = "avx2,popcnt,lzcnt,bmi1,bmi2")]
pub(super) fn with_avx2<T: VectorCode>(lanes: Avx2, code: T) -> T::Output {
    code.run(lanes)
}

impl Logic for Avx2 {
    type Wire = __m256i;

    fn basis(&self) -> Basis {
        Basis::TwoInput
    }

    #[inline(always)]
    fn gate<const TABLE: i32>(&mut self, a: __m256i, b: __m256i, _: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe {
            match TABLE as u8 {
                AND => _mm256_and_si256(a, b),
                OR => _mm256_or_si256(a, b),
                XOR => _mm256_xor_si256(a, b),
                AND_NOT => _mm256_andnot_si256(b, a),
                _ => unreachable!("not a two-input gate"),
            }
        }
    }
}

impl Lanes<2> for Avx2 {
    #[inline(always)]
    fn next_bit(&mut self, words: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_srli_epi64::<1>(words) }
    }

    #[inline(always)]
    fn slide(&mut self, low: __m256i, high: __m256i) -> [__m256i; 2] {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let two_in = _mm256_permute2x128_si256::<0x21>(low, high);
            [_mm256_alignr_epi8::<8>(two_in, low), two_in]
        }
    }

    #[inline(always)]
    fn occupied_words(&self, row: Row) -> u64 {
        let mut empty = 0;
        for (index, half) in bytemuck::cast::<_, [__m256i; 2]>(row).into_iter().enumerate() {
            // SAFETY: `self` proves AVX2.
            let bits =
                unsafe { _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(half, _mm256_setzero_si256()))) };
            empty |= bits << (4 * index);
        }
        empty as u64 ^ 0xff
    }

    #[inline(always)]
    fn unpacked(&self, bits: u64) -> [u8; 64] {
        let mut halves: [__m256i; 2] = bytemuck::cast([0, 1, 2, 3, 4, 5, 6, 7].map(|byte: u64| byte * EACH_BYTE));
        for half in &mut halves {
            // SAFETY: `self` proves AVX2.
            *half = unsafe {
                let eight_of_each_byte = _mm256_shuffle_epi8(_mm256_set1_epi64x(bits as i64), *half);
                let own_bits = _mm256_and_si256(eight_of_each_byte, _mm256_set1_epi64x(BIT_OF_EACH_BYTE as i64));
                _mm256_min_epu8(own_bits, _mm256_set1_epi8(1))
            };
        }
        bytemuck::cast(halves)
    }

    #[inline(always)]
    fn packed(&self, masks: [u8; 64]) -> u64 {
        let [low, high]: [__m256i; 2] = bytemuck::cast(masks);
        // SAFETY: `self` proves AVX2.
        unsafe { u64::from(_mm256_movemask_epi8(low) as u32) | u64::from(_mm256_movemask_epi8(high) as u32) << 32 }
    }
}
