//! Tim Hutton's change to Nobili's rule: a single wire can build in any direction, and draw itself back.
//!
//! A new arrow is turned relative to the one that builds it. While the end of a wire builds, it shows a pulse as an
//! excited ordinary arrow, and a gap as an excited special one.

use super::arrows::{Arrow, CONFLUENT, FIRST_ARROW, LAST_CONFLUENT, Surroundings};

pub(super) fn next_state(around: &Surroundings) -> u8 {
    match Arrow::of(around.centre) {
        Some(arrow) if arrow.is_special => next_of_special(arrow, around),
        Some(arrow) => next_of_ordinary(arrow, around),
        None if around.centre < FIRST_ARROW => next_of_sensitized(around),
        None => next_of_confluent(around),
    }
}

fn next_of_ordinary(arrow: Arrow, around: &Surroundings) -> u8 {
    let takes_pulse = around.takes_ordinary_pulse || around.takes_confluent_pulse;
    let completes_code = |code: u8| 2 * around.target + u8::from(arrow.is_excited) == code;
    let builds_ordinary = [0b1001, 0b1010, 0b10000, 0b10001].into_iter().any(completes_code);
    let faces_idle_special = Arrow::of(around.target).is_some_and(|target| target.is_special && !target.is_excited);
    if around.has_special_pulse || (takes_pulse && (builds_ordinary || faces_idle_special)) {
        0
    } else if completes_code(0b1111) {
        takes_pulse.into()
    } else if !takes_pulse && arrow.is_excited && around.target <= 0b11 {
        Arrow { is_special: true, ..arrow }.state()
    } else {
        arrow.excited(takes_pulse)
    }
}

fn next_of_special(arrow: Arrow, around: &Surroundings) -> u8 {
    let is_end_of_wire = arrow.is_excited && (1..FIRST_ARROW).contains(&around.target) && around.ordinary_inputs != 0;
    let ordinary = Arrow { is_special: false, ..arrow };
    if is_end_of_wire {
        let code_goes_on = around.target <= 0b100;
        match (code_goes_on, around.takes_ordinary_pulse) {
            (true, true) => ordinary.state(),
            (true, false) => arrow.state(),
            (false, true) => 0,
            (false, false) => ordinary.excited(false),
        }
    } else if arrow.is_excited && around.target == 0 {
        arrow.excited(around.takes_special_pulse)
    } else if around.ordinary_pulses != 0 {
        0
    } else {
        arrow.excited(around.takes_special_pulse || around.takes_confluent_pulse)
    }
}

fn next_of_sensitized(around: &Surroundings) -> u8 {
    let code = 2 * around.centre + u8::from(around.ordinary_pulses != 0);
    let Some(driver) = around.driver else {
        // No wire leads to these cases, and they come out as they do in Golly.
        return match code {
            0b1010 => 7,
            0b1100 => 17,
            0b1110 => 15,
            0b10000 => 8,
            _ => code,
        };
    };
    let turned = |left_turns: u8, is_special: bool| {
        Arrow { heading: driver.heading + left_turns, is_excited: false, is_special }.state()
    };
    match code {
        0 | 0b10000 => turned(0, false),
        0b10001 => turned(1, false),
        0b1001 => turned(2, false),
        0b1010 => turned(3, false),
        0b1011 if driver.is_special => CONFLUENT + driver.heading,
        0b1011..=0b1110 => turned(code - 0b1011, true),
        0b1111 => CONFLUENT,
        _ => code,
    }
}

fn next_of_confluent(around: &Surroundings) -> u8 {
    let becomes_crossing =
        around.centre == CONFLUENT && around.inputs.count_ones() == 2 && around.outputs.count_ones() == 2;
    if around.has_special_pulse {
        0
    } else if becomes_crossing || around.centre > LAST_CONFLUENT {
        around.crossing()
    } else {
        around.delayed()
    }
}
