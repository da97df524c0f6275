//! John von Neumann's rule of 29 states, and Renato Nobili's, which lets signals cross. The states are numbered as in Golly.
//!
//! Arrows carry pulses. A confluent cell joins and splits them, with a delay. A pulse into empty space makes a sensitized
//! cell, which reads the next pulses as the code of what it is to become.

use super::hutton;
use crate::rule::Rule;
use crate::rule::table::builder::{self, Decider};
use crate::rule::table::tree::Offset;
use crate::rule::table::{Legend, TableRule};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Variant {
    Original,
    Nobili,
    Hutton,
}

/// A heading is a number of left turns from east.
pub(super) const HEADINGS: [(Offset, &str); 4] =
    [((1, 0), "east"), ((0, -1), "north"), ((-1, 0), "west"), ((0, 1), "south")];

pub(super) const FIRST_ARROW: u8 = 9;
/// From here on, bit 0 of a state is a pulse that has come in, and bit 1 one that is going out.
pub(super) const CONFLUENT: u8 = 25;
/// The three states after this one are crossings. Bit 0 is a pulse across, and bit 1 a pulse up or down.
pub(super) const LAST_CONFLUENT: u8 = 28;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Arrow {
    pub heading: u8,
    pub is_excited: bool,
    /// Special arrows and ordinary ones destroy each other with their pulses.
    pub is_special: bool,
}

impl Arrow {
    pub fn of(state: u8) -> Option<Self> {
        let number = (FIRST_ARROW..CONFLUENT).contains(&state).then(|| state - FIRST_ARROW)?;
        Some(Self { heading: number % 4, is_excited: number & 4 != 0, is_special: number & 8 != 0 })
    }

    pub fn state(self) -> u8 {
        FIRST_ARROW + self.heading % 4 + 4 * u8::from(self.is_excited) + 8 * u8::from(self.is_special)
    }

    pub fn excited(self, is_excited: bool) -> u8 {
        Self { is_excited, ..self }.state()
    }
}

/// What a cell's four neighbours mean to it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Surroundings {
    pub centre: u8,
    /// This is the state of the cell that the centre points at.
    pub target: u8,
    /// Of the arrows that point here, these are the ordinary ones without a pulse.
    pub has_idle_input: bool,
    /// The ordinary pulses that arrive: bit 0 is set for one from the side, and bit 1 for one from above or below.
    pub ordinary_pulses: u8,
    pub has_special_pulse: bool,
    /// The same for the pulses that do not meet the centre's own arrow head on.
    pub takes_ordinary_pulse: bool,
    pub takes_special_pulse: bool,
    pub takes_confluent_pulse: bool,
    /// This is the first, by heading, of the excited arrows that point here.
    pub driver: Option<Arrow>,
    /// A bit is set for each side that has such an arrow.
    pub inputs: u8,
    pub ordinary_inputs: u8,
    pub outputs: u8,
}

impl Surroundings {
    /// `side` is the heading from the centre to the neighbour.
    fn note_neighbour(&mut self, side: u8, state: u8) {
        let axis = 1 << (side % 2);
        let is_ahead = Arrow::of(self.centre).is_some_and(|arrow| arrow.heading == side);
        if is_ahead {
            self.target = state;
        }
        let Some(arrow) = Arrow::of(state) else {
            let sends_pulse = match state {
                CONFLUENT..=LAST_CONFLUENT => (state - CONFLUENT) & 2 != 0,
                _ => state.saturating_sub(LAST_CONFLUENT) & axis != 0,
            };
            self.takes_confluent_pulse |= sends_pulse && !is_ahead;
            return;
        };
        let points_here = arrow.heading == (side + 2) % 4;
        // Only a confluent cell cares where its arrows are, and forgetting that keeps the tree quick to build.
        let side_bit = if self.centre >= CONFLUENT { 1 << side } else { 1 };
        if !points_here {
            self.outputs |= side_bit;
            return;
        }
        self.inputs |= side_bit;
        if !arrow.is_special {
            self.ordinary_inputs |= side_bit;
            self.has_idle_input |= !arrow.is_excited;
        }
        if arrow.is_excited {
            self.note_pulse(arrow, axis, is_ahead);
        }
    }

    fn note_pulse(&mut self, arrow: Arrow, axis: u8, is_head_on: bool) {
        if arrow.is_special {
            self.has_special_pulse = true;
            self.takes_special_pulse |= !is_head_on;
        } else {
            self.ordinary_pulses |= axis;
            self.takes_ordinary_pulse |= !is_head_on;
        }
        if self.centre < FIRST_ARROW && self.driver.is_none_or(|driver| arrow.heading < driver.heading) {
            self.driver = Some(arrow);
        }
    }

    /// Returns the next state of a crossing that passes on the pulses.
    pub fn crossing(&self) -> u8 {
        if self.ordinary_pulses == 0 { CONFLUENT } else { LAST_CONFLUENT + self.ordinary_pulses }
    }

    /// Tells whether there are ordinary inputs, and all of them have a pulse.
    pub fn all_inputs_fire(&self) -> bool {
        self.ordinary_pulses != 0 && !self.has_idle_input
    }

    /// Returns the next state of a confluent cell, which sends out the pulse that came in before.
    pub fn delayed(&self) -> u8 {
        let holds_a_pulse = self.centre <= LAST_CONFLUENT && (self.centre - CONFLUENT) & 1 != 0;
        CONFLUENT + u8::from(self.all_inputs_fire()) + 2 * u8::from(holds_a_pulse)
    }
}

pub(super) fn rule(name: &str, variant: Variant) -> Rule {
    let states = variant.states().into();
    let tree = builder::build(variant, Surroundings::default(), states, false).expect("built-in rules are tested");
    TableRule { name: name.into(), tree, is_hexagonal: false, legend: legend(variant), definition: None }.into()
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
