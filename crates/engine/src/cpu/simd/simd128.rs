//! With WebAssembly's vector instructions a row is four vectors. The module is compiled for them, so they need no proof.

use std::arch::wasm32::*;

use lifescope_core::rule::{AND, AND_NOT, Basis, Logic, OR, XOR};

use crate::cpu::lanes::Lanes;

#[derive(Clone, Copy)]
pub(super) struct Simd128;

impl Logic for Simd128 {
    type Wire = v128;

    fn basis(&self) -> Basis {
        Basis::TwoInput
    }

    #[inline(always)]
    fn gate<const TABLE: i32>(&mut self, a: v128, b: v128, _: v128) -> v128 {
        match TABLE as u8 {
            AND => v128_and(a, b),
            OR => v128_or(a, b),
            XOR => v128_xor(a, b),
            AND_NOT => v128_andnot(a, b),
            _ => unreachable!("not a two-input gate"),
        }
    }
}

impl Lanes<4> for Simd128 {
    #[inline(always)]
    fn next_bit(&mut self, words: v128) -> v128 {
        u64x2_shr(words, 1)
    }

    #[inline(always)]
    fn slide(&mut self, low: v128, high: v128) -> [v128; 2] {
        [u64x2_shuffle::<1, 2>(low, high), high]
    }
}
