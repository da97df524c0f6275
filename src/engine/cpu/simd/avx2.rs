//! With AVX2 a row is two vectors.

use std::arch::x86_64::*;

use crate::engine::cpu::lanes::{Lanes, VectorCode};
use crate::rule::{AND, AND_NOT, Basis, Logic, OR, XOR};

/// A value of this type proves that the processor has AVX2, since only `detect` makes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Avx2(());

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        is_x86_feature_detected!("avx2").then_some(Self(()))
    }
}

/// Runs `code`, which is inlined here and so compiled with AVX2 enabled.
#[target_feature(enable = "avx2")]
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
}
