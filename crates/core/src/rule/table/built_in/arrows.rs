//! The states of von Neumann's rule and its relatives, and what a cell's neighbours mean to it.

use crate::rule::table::inputs::Offset;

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
    pub fn note_neighbour(&mut self, side: u8, state: u8) {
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
