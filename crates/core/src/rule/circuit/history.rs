//! The circuit that ages History's cells. It takes a third fewer gates than synthesis finds.
//!
//! The lowest bit of a state says whether the cell is alive. When that flips, the middle bit flips too in the states 1
//! to 4, and the highest in 3 and 4. A wall is state 6.

use super::{Basis, Circuit, Logic};

// These are the truth tables of a gate's three inputs.
const A: i32 = 0xf0;
const B: i32 = 0xcc;
const C: i32 = 0xaa;

/// Returns `None` for a basis that it has no circuit for.
pub(in crate::rule) fn ageing(basis: Basis) -> Option<Circuit> {
    let inputs = [0, 1, 2, 3, 4];
    let mut circuit = Circuit::new(basis, inputs.len());
    let outputs = match basis {
        Basis::TwoInput => with_two_inputs(&mut circuit, inputs),
        Basis::ThreeInput => with_three_inputs(&mut circuit, inputs),
        Basis::Fused => return None,
    };
    Some(Circuit { outputs: outputs.into(), ..circuit })
}

fn with_two_inputs(logic: &mut Circuit, [alive, middle, high, lives, near_wall]: [usize; 5]) -> [usize; 3] {
    let wall = logic.and(middle, high);
    let killed = logic.and(alive, near_wall);
    let barred = logic.or(wall, killed);
    let next_alive = logic.and_not(lives, barred);

    let flips = logic.xor(alive, next_alive);
    let low_bits = logic.or(alive, middle);
    let from_1_to_4 = logic.xor(low_bits, high);
    let middle_flips = logic.and(flips, from_1_to_4);
    let low_bits_differ = logic.xor(alive, middle);
    let high_flips = logic.and_not(middle_flips, low_bits_differ);
    [next_alive, logic.xor(middle, middle_flips), logic.xor(high, high_flips)]
}

fn with_three_inputs(logic: &mut Circuit, [alive, middle, high, lives, near_wall]: [usize; 5]) -> [usize; 3] {
    // A wall is near itself.
    let alive_or_wall = logic.gate::<{ A | B & C }>(alive, middle, high);
    let next_alive = logic.gate::<{ A & !(B & C) }>(lives, alive_or_wall, near_wall);

    let from_1_to_4 = logic.gate::<{ (A | B) ^ C }>(alive, middle, high);
    let middle_flips = logic.gate::<{ (A ^ B) & C }>(alive, next_alive, from_1_to_4);
    let high_flips = logic.gate::<{ A & !(B ^ C) }>(middle_flips, alive, middle);
    [next_alive, logic.xor(middle, middle_flips), logic.xor(high, high_flips)]
}
