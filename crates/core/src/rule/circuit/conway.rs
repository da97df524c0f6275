//! The circuits of B3/S23, found by a long run of the same search that serves other rules.
//!
//! They are code and not data so that the CPU kernel can be compiled with them. The names of the
//! inner wires are only a guide; a test proves each circuit on every neighbourhood.

use super::{AND_OR, Basis, LineSums, Logic, OR3, XOR3};

#[inline(always)]
pub fn conway<L: Logic>(logic: &mut L, cells: LineSums<L::Wire>) -> L::Wire {
    match logic.basis() {
        Basis::TwoInput => with_two_inputs(logic, cells),
        Basis::Fused => with_fused_gates(logic, cells),
        Basis::ThreeInput => with_three_inputs(logic, cells),
    }
}

/// This circuit takes six gates that two cells share, and nine others.
#[inline(always)]
fn with_two_inputs<L: Logic>(logic: &mut L, cells: LineSums<L::Wire>) -> L::Wire {
    let LineSums { shared: [[a_low, a_high], [b_low, b_high]], outer: [outer_low, outer_high], centre } = cells;
    let ones = logic.xor(a_low, b_low);
    let carry = logic.and_not(b_low, ones);
    let partial = logic.xor(carry, b_high);
    let twos = logic.xor(partial, a_high);
    let unequal = logic.xor(b_high, twos);
    let mixed = logic.or(unequal, partial);

    // Life needs a total of 3, or of 4 with a live centre.
    let odd = logic.xor(ones, outer_low);
    let odd_or_alive = logic.or(odd, centre);
    let all_twos = logic.xor(twos, outer_high);
    let overflow = logic.and(outer_high, all_twos);
    let in_range = logic.xor(overflow, mixed);
    let any_ones = logic.or(outer_low, ones);
    let wrong_parity = logic.xor(all_twos, any_ones);
    let three_or_four = logic.and_not(in_range, wrong_parity);
    logic.and(odd_or_alive, three_or_four)
}

/// This circuit takes four gates that two cells share, and seven others.
#[inline(always)]
fn with_fused_gates<L: Logic>(logic: &mut L, cells: LineSums<L::Wire>) -> L::Wire {
    let LineSums { shared: [[a_low, a_high], [b_low, b_high]], outer: [outer_low, outer_high], centre } = cells;
    let any_twos = logic.or(a_high, b_high);
    let any_ones = logic.or(a_low, b_low);
    let parity = logic.gate::<{ XOR3 as i32 }>(any_ones, a_high, b_high);
    let pair_is_large = logic.and(any_ones, parity);

    let large = logic.gate::<{ AND_OR as i32 }>(outer_high, outer_low, pair_is_large);
    let odd = logic.gate::<{ XOR3 as i32 }>(a_low, b_low, outer_low);
    let correction = logic.and(odd, outer_low);
    let wrong_parity = logic.gate::<{ XOR3 as i32 }>(outer_high, parity, correction);
    let fatal = logic.gate::<{ AND_OR as i32 }>(any_twos, large, wrong_parity);
    let odd_alive_or_fatal = logic.gate::<{ OR3 as i32 }>(odd, centre, fatal);
    logic.xor(fatal, odd_alive_or_fatal)
}

/// This circuit takes three gates that two cells share, and four others.
#[inline(always)]
fn with_three_inputs<L: Logic>(logic: &mut L, cells: LineSums<L::Wire>) -> L::Wire {
    let LineSums { shared: [[a_low, a_high], [b_low, b_high]], outer: [outer_low, outer_high], centre } = cells;
    let first = logic.gate::<0xb2>(b_high, a_low, a_high);
    let second = logic.gate::<0xe8>(a_low, first, b_low);
    let third = logic.gate::<0x94>(a_high, b_high, first);

    let even = logic.gate::<0x69>(outer_low, b_low, a_low);
    let fourth = logic.gate::<0xb2>(first, even, second);
    let three_or_four = logic.gate::<0xe9>(outer_high, fourth, third);
    logic.gate::<0x45>(even, centre, three_or_four)
}
