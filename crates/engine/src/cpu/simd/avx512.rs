//! With AVX-512 a row is one vector, and any gate of three inputs is one instruction.

use std::arch::x86_64::*;

use lifescope_core::rule::{Basis, Logic};

use super::avx2::has_bit_instructions;
use crate::cpu::lanes::{Lanes, VectorCode};
use crate::cpu::row::Row;

/// A value of this type proves that the processor has AVX-512F, BW and the bit instructions, since only `detect` makes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx512(());

impl Avx512 {
    pub(super) fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw") && has_bit_instructions())
            .then_some(Self(()))
    }
}

/// Runs `code`, which is inlined here and so compiled with all of those enabled.
#[target_feature(enable = "avx512f,avx512bw,popcnt,lzcnt,bmi1,bmi2")]
pub(super) fn with_avx512<T: VectorCode>(lanes: Avx512, code: T) -> T::Output {
    code.run(lanes)
}

impl Logic for Avx512 {
    type Wire = __m512i;

    fn basis(&self) -> Basis {
        Basis::ThreeInput
    }

    #[inline(always)]
    fn gate<const TABLE: i32>(&mut self, a: __m512i, b: __m512i, c: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512F.
        unsafe { _mm512_ternarylogic_epi64::<TABLE>(a, b, c) }
    }
}

impl Lanes<1> for Avx512 {
    #[inline(always)]
    fn next_bit(&mut self, words: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512F.
        unsafe { _mm512_srli_epi64::<1>(words) }
    }

    #[inline(always)]
    fn slide(&mut self, low: __m512i, high: __m512i) -> [__m512i; 2] {
        // SAFETY: `self` proves AVX-512F.
        unsafe { [_mm512_alignr_epi64::<1>(high, low), _mm512_alignr_epi64::<2>(high, low)] }
    }

    #[inline(always)]
    fn occupied_words(&self, row: Row) -> u64 {
        // SAFETY: `self` proves AVX-512F.
        unsafe { _mm512_test_epi64_mask(bytemuck::cast(row), bytemuck::cast(row)).into() }
    }

    #[inline(always)]
    fn unpacked(&self, bits: u64) -> [u8; 64] {
        // SAFETY: `self` proves AVX-512BW.
        bytemuck::cast(unsafe { _mm512_maskz_set1_epi8(bits, 1) })
    }

    #[inline(always)]
    fn packed(&self, masks: [u8; 64]) -> u64 {
        // SAFETY: `self` proves AVX-512BW.
        unsafe { _mm512_movepi8_mask(bytemuck::cast(masks)) }
    }
}
