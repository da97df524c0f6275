//! Golly's Investigator: a two-state rule with 19 more states, which never die and act on the cells around them.

use crate::rule::table::builder::{self, Decider};
use crate::rule::table::inputs::Offset;
use crate::rule::table::legend::Legend;
use crate::rule::truth_table::TruthTable;
use crate::rule::{Neighbourhood, Parsed, Rule, SquareRule, TableRule, named};

const ENDING: &str = "Investigator";
const STATES: u16 = 21;

/// These kill the live cells around them.
const KILLERS: [u8; 6] = [2, 3, 6, 7, 14, 16];
/// These bring the dead cells around them to life.
const EGGS: [u8; 5] = [8, 9, 12, 13, 14];
/// Beside these, a cell is born only if it also has a neighbour in state 1.
const CATALYSTS: [u8; 2] = [15, 16];
/// A dead cell counts the first of these as live neighbours, and a live cell the second.
const COUNTED: [[u8; 11]; 2] = [[1, 2, 4, 6, 8, 10, 12, 15, 16, 17, 19], [1, 2, 4, 6, 8, 10, 12, 15, 16, 18, 20]];
/// The states of each pair change into each other in every generation.
const PAIRS: [[u8; 2]; 4] = [[6, 7], [10, 11], [12, 13], [19, 20]];

const LEGEND: [(&str, u32); 20] = [
    ("alive", 0x4be36e),
    ("killer, on", 0x4fe3f0),
    ("killer, off", 0xe5484d),
    ("always on", 0xffffff),
    ("always off", 0x5a5f66),
    ("blinking killer, on", 0xff5ce1),
    ("blinking killer, off", 0x7a2c8c),
    ("egg, on", 0xf5e050),
    ("egg, off", 0xb08d1a),
    ("blinking, on", 0x2fa84f),
    ("blinking, off", 0x17602c),
    ("blinking egg, on", 0xff9d4a),
    ("blinking egg, off", 0xa8560f),
    ("inverter", 0x4f6dff),
    ("catalyst", 0xc3c8cf),
    ("killing catalyst", 0x8a9099),
    ("on for births", 0xffb3cf),
    ("off for births", 0x9c2a68),
    ("blinking, on for births", 0x6fb7b7),
    ("blinking, off for births", 0x1f6b6b),
];

/// Returns the plain rule of a text such as `LifeInvestigator`.
pub fn split(text: &str) -> Option<SquareRule> {
    let text = text.trim();
    let (plain, ending) = text.split_at_checked(text.len().checked_sub(ENDING.len())?)?;
    if !ending.eq_ignore_ascii_case(ENDING) {
        return None;
    }
    // The first such rule was a file called StateInvestigator.
    if plain == "State" { Some(SquareRule::LIFE) } else { named::plain_rule(plain) }
}

pub fn added_to(plain: &SquareRule) -> Parsed<Rule> {
    if plain.lives(false, 0) == Some(true) {
        return Err("an Investigator rule cannot have B0 (birth with no neighbours)".into());
    }
    let start = Known { centre: 0, lives: plain.table, is_forced: false, has_a_catalyst: false, has_a_parent: false };
    let rule = TableRule {
        name: named::with_ending(plain, ENDING),
        lookup: builder::build(Investigator(plain.neighbourhood()), start, STATES, true)?,
        is_hexagonal: plain.neighbourhood() == Neighbourhood::Hexagonal,
        legend: Legend::of_live_states(LEGEND),
        definition: None,
        plain: None,
        bookkeeping: None,
    };
    Ok(rule.into())
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Known {
    centre: u8,
    /// This is the plain rule, with the cells that have been seen filled in.
    lives: TruthTable,
    /// A killer or an egg has decided that the centre changes.
    is_forced: bool,
    has_a_catalyst: bool,
    has_a_parent: bool,
}

struct Investigator(Neighbourhood);

impl Decider for Investigator {
    type Knowledge = Known;

    fn see(&mut self, known: &Known, (dx, dy): Offset) -> Vec<Known> {
        let cell = 1 << (3 * (dy + 1) + dx + 1);
        let lives = [0, cell].map(|alive| TruthTable::from_fn(|square| known.lives.get(square & !cell | alive)));
        let after = |state: u8| match known.centre {
            _ if (dx, dy) == (0, 0) => Known { centre: state, lives: lives[usize::from(state == 1)], ..*known },
            centre @ 0..2 if self.0.cells() & cell != 0 => Known {
                centre,
                lives: lives[usize::from(COUNTED[usize::from(centre)].contains(&state))],
                is_forced: known.is_forced
                    || if centre == 1 { KILLERS.contains(&state) } else { EGGS.contains(&state) },
                has_a_catalyst: known.has_a_catalyst || (centre == 0 && CATALYSTS.contains(&state)),
                has_a_parent: known.has_a_parent || state == 1,
            },
            _ => *known,
        };
        (0..STATES as u8).map(after).collect()
    }

    fn decide(&self, known: &Known) -> u8 {
        match known.centre {
            fixed @ 2.. => PAIRS.iter().find(|pair| pair.contains(&fixed)).map_or(fixed, |[a, b]| a + b - fixed),
            centre if known.is_forced => 1 - centre,
            _ if known.has_a_catalyst && !known.has_a_parent => 0,
            _ => known.lives.get(0).into(),
        }
    }
}
