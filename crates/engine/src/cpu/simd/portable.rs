//! The fallback that runs on every processor.

use lifescope_core::rule::{AND, AND_NOT, Basis, Logic, OR, XOR};

use crate::cpu::lanes::Lanes;
use crate::cpu::row::Row;

/// These lanes are plain words, which the compiler vectorises as far as the target's baseline allows.
#[derive(Clone, Copy)]
pub(in crate::cpu) struct Portable;

impl Logic for Portable {
    type Wire = Row;

    fn basis(&self) -> Basis {
        Basis::TwoInput
    }

    #[inline(always)]
    fn gate<const TABLE: i32>(&mut self, a: Row, b: Row, _: Row) -> Row {
        match TABLE as u8 {
            AND => a & b,
            OR => a | b,
            XOR => a ^ b,
            AND_NOT => a & !b,
            _ => unreachable!("not a two-input gate"),
        }
    }
}

impl Lanes<1> for Portable {
    #[inline(always)]
    fn next_bit(&mut self, words: Row) -> Row {
        words.starting_at::<8>()
    }

    #[inline(always)]
    fn slide(&mut self, Row([_, b, c, d, e, f, g, h]): Row, Row([i, j, ..]): Row) -> [Row; 2] {
        [Row([b, c, d, e, f, g, h, i]), Row([c, d, e, f, g, h, i, j])]
    }
}
