//! Wires as their whole truth tables, and functions that are only partly prescribed.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::{AND, AND_NOT, Gate, OR, XOR};
use crate::rule::truth_table::TruthTable;

/// A truth table holds a wire's value in many cases at once, with a bit for each.
pub(in crate::rule) trait Truth:
    Copy + Default + PartialEq + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    /// Returns 64 of the cases, from case `64 * index` on.
    fn word(&self, index: usize) -> u64;
}

impl Truth for u64 {
    fn word(&self, _: usize) -> u64 {
        *self
    }
}

impl Truth for u128 {
    fn word(&self, index: usize) -> u64 {
        (self >> (64 * index)) as u64
    }
}

impl Truth for TruthTable {
    fn word(&self, index: usize) -> u64 {
        self.0[index]
    }
}

#[inline]
pub(super) fn evaluate<T: Truth>(gate: Gate, truths: &[T]) -> T {
    let [a, b, c] = gate.inputs.map(|wire| &truths[wire]);
    // With `a` and `b` fixed, two rows of the gate's table give a function of `c` alone.
    let of_c = |row: u8| match gate.table >> row & 3 {
        0 => T::default(),
        1 => !*c,
        2 => *c,
        _ => !T::default(),
    };
    match gate.table {
        AND => *a & *b,
        OR => *a | *b,
        XOR => *a ^ *b,
        AND_NOT => *a & !*b,
        _ => {
            let [neither, only_b, only_a, both] = quarters(*a, *b);
            (neither & of_c(0)) | (only_b & of_c(2)) | (only_a & of_c(4)) | (both & of_c(6))
        }
    }
}

/// Returns the cases in which two wires are 00, 01, 10 and 11.
#[inline]
pub(super) fn quarters<T: Truth>(a: T, b: T) -> [T; 4] {
    [!a & !b, !a & b, a & !b, a & b]
}

/// A goal is a function to build. It is free wherever neither `ones` nor `zeros` is set.
#[derive(Clone, Copy)]
pub(in crate::rule) struct Goal<T> {
    pub ones: T,
    pub zeros: T,
}

/// A demand says which bits of a gate's table must be set, and which are free to be either.
#[derive(Clone, Copy, Default)]
pub(super) struct Demand {
    pub table: u8,
    pub free: u8,
}

impl<T: Truth> Goal<T> {
    pub fn new(value: T, matters: T) -> Self {
        Self { ones: value & matters, zeros: !value & matters }
    }

    pub(super) fn cases(&self) -> T {
        self.ones | self.zeros
    }

    pub(super) fn within(&self, cases: T) -> Self {
        Self { ones: self.ones & cases, zeros: self.zeros & cases }
    }

    #[inline]
    pub(super) fn is_met_by(&self, truth: T) -> bool {
        truth & self.cases() == self.ones
    }

    /// Finds what a gate on three wires must be to meet the goal, if any gate will do. The first two
    /// wires are given as their [`quarters`].
    #[inline]
    pub(super) fn demand(&self, quarters: &[T; 4], third: T) -> Option<Demand> {
        let mut demand = Demand::default();
        for row in 0..8 {
            let cases = quarters[row >> 1] & if row & 1 == 1 { third } else { !third };
            let needs_one = cases & self.ones != T::default();
            let needs_zero = cases & self.zeros != T::default();
            match (needs_one, needs_zero) {
                (true, true) => return None,
                (true, false) => demand.table |= 1 << row,
                (false, false) => demand.free |= 1 << row,
                (false, true) => {}
            }
        }
        Some(demand)
    }
}

/// Lists each pair of wires once, with the wires that complete each triple once.
pub(super) fn pairs(wires: &[usize]) -> impl Iterator<Item = (usize, usize, &[usize])> {
    (0..wires.len()).flat_map(move |a| (0..a).map(move |b| (wires[a], wires[b], &wires[..b])))
}
