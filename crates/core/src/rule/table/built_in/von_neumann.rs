//! John von Neumann's rule of 29 states, and Renato Nobili's, which lets signals cross. The states are numbered as in Golly.
//!
//! Arrows carry pulses. A confluent cell joins and splits them, with a delay. A pulse into empty space makes a sensitized
//! cell, which reads the next pulses as the code of what it is to become.

use super::arrows::{Arrow, CONFLUENT, FIRST_ARROW, HEADINGS, LAST_CONFLUENT, Surroundings};
use super::hutton;
use crate::rule::Rule;
use crate::rule::table::builder::{self, Decider};
use crate::rule::table::inputs::Offset;
use crate::rule::table::{Legend, TableRule};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Variant {
    Original,
    Nobili,
    Hutton,
}

pub(super) fn rule(name: &str, variant: Variant) -> Rule {
    let states = variant.states().into();
    let lookup = builder::build(variant, Surroundings::default(), states, false).expect("built-in rules are tested");
    TableRule {
        name: name.into(),
        lookup,
        is_hexagonal: false,
        legend: legend(variant),
        definition: None,
        plain: None,
        bookkeeping: None,
    }
    .into()
}

impl Variant {
    fn states(self) -> u8 {
        if self == Self::Original { 29 } else { 32 }
    }
}

impl Decider for Variant {
    type Knowledge = Surroundings;

    fn see(&mut self, known: &Surroundings, input: Offset) -> Vec<Surroundings> {
        let after = |state: u8| {
            let mut known = *known;
            match HEADINGS.iter().position(|&(offset, _)| offset == input) {
                Some(side) => known.note_neighbour(side as u8, state),
                None => known.centre = state,
            }
            known
        };
        (0..self.states()).map(after).collect()
    }

    fn decide(&self, around: &Surroundings) -> u8 {
        match (self, Arrow::of(around.centre)) {
            (Self::Hutton, _) => hutton::next_state(around),
            (_, Some(arrow)) => next_of_arrow(arrow, around),
            _ if around.centre < FIRST_ARROW => next_of_sensitized(around),
            _ => next_of_confluent(around, *self == Self::Nobili),
        }
    }
}

fn next_of_arrow(arrow: Arrow, around: &Surroundings) -> u8 {
    let is_destroyed = if arrow.is_special { around.ordinary_pulses != 0 } else { around.has_special_pulse };
    let takes_pulse = around.takes_ordinary_pulse || around.takes_special_pulse || around.takes_confluent_pulse;
    if is_destroyed { 0 } else { arrow.excited(takes_pulse) }
}

/// The state of a sensitized cell is the code so far, as a binary number.
fn next_of_sensitized(around: &Surroundings) -> u8 {
    let code = 2 * around.centre + u8::from(around.driver.is_some());
    let arrow = |heading: u8, is_special: bool| Arrow { heading, is_excited: false, is_special }.state();
    match code {
        ..=0b1000 => code,
        0b1001..=0b1010 => arrow(code - 0b1001 + 2, false),
        0b1011..=0b1110 => arrow(code - 0b1011, true),
        0b1111 => CONFLUENT,
        _ => arrow(code - 0b10000, false),
    }
}

fn next_of_confluent(around: &Surroundings, can_cross: bool) -> u8 {
    let is_on_both_axes = |sides: u8| sides & 0b0101 != 0 && sides & 0b1010 != 0;
    if around.has_special_pulse {
        0
    } else if can_cross && is_on_both_axes(around.ordinary_inputs) && is_on_both_axes(around.outputs) {
        around.crossing()
    } else if can_cross && around.outputs == 0 && !around.all_inputs_fire() && around.centre <= LAST_CONFLUENT {
        // With nowhere to send it, the cell keeps its pulse, and so serves as memory.
        around.centre
    } else {
        around.delayed()
    }
}

fn legend(variant: Variant) -> Legend {
    let sensitized =
        (1..u32::from(FIRST_ARROW)).map(|code| (format!("sensitized, code {code:b}"), 0xff5000 + 0x1400 * code));
    let kinds =
        [("ordinary", 0x5a6cf0), ("excited ordinary", 0x3fdc5a), ("special", 0xe04848), ("excited special", 0xc864ff)];
    let arrows = kinds
        .into_iter()
        .flat_map(|(kind, colour)| HEADINGS.map(|(_, heading)| (format!("{kind} arrow, {heading}"), colour)));
    let confluent = [
        ("confluent", 0x30c8a0),
        ("confluent, pulse coming in", 0xff9650),
        ("confluent, pulse going out", 0xfff08c),
        ("confluent, both pulses", 0x50e6f0),
        ("crossing, pulse across", 0x32b4c8),
        ("crossing, pulse up or down", 0x2896b4),
        ("crossing, both pulses", 0x1e78a0),
    ];
    let states = sensitized.chain(arrows).chain(confluent.map(|(name, colour)| (name.to_owned(), colour)));
    Legend::of_live_states(states.take(usize::from(variant.states()) - 1))
}
