//! With NEON a row is four vectors.

use std::arch::aarch64::*;

use lifescope_core::rule::{AND, AND_NOT, Basis, Logic, OR, XOR};

use crate::cpu::lanes::Lanes;

/// A value of this type proves that the processor has NEON, since only `detect` makes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Neon(());

impl Neon {
    pub(super) fn detect() -> Option<Self> {
        std::arch::is_aarch64_feature_detected!("neon").then_some(Self(()))
    }
}

impl Logic for Neon {
    type Wire = uint64x2_t;

    fn basis(&self) -> Basis {
        Basis::TwoInput
    }

    #[inline(always)]
    fn gate<const TABLE: i32>(&mut self, a: uint64x2_t, b: uint64x2_t, _: uint64x2_t) -> uint64x2_t {
        // SAFETY: `self` proves NEON.
        unsafe {
            match TABLE as u8 {
                AND => vandq_u64(a, b),
                OR => vorrq_u64(a, b),
                XOR => veorq_u64(a, b),
                AND_NOT => vbicq_u64(a, b),
                _ => unreachable!("not a two-input gate"),
            }
        }
    }
}

impl Lanes<4> for Neon {
    #[inline(always)]
    fn next_bit(&mut self, words: uint64x2_t) -> uint64x2_t {
        // SAFETY: `self` proves NEON.
        unsafe { vshrq_n_u64::<1>(words) }
    }

    #[inline(always)]
    fn slide(&mut self, low: uint64x2_t, high: uint64x2_t) -> [uint64x2_t; 2] {
        // SAFETY: `self` proves NEON.
        [unsafe { vextq_u64::<1>(low, high) }, high]
    }
}
