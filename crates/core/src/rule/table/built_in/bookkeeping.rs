//! History and Super: a two-state rule with more states for bookkeeping. The odd states are alive.

use crate::rule::table::builder::{self, Decider};
use crate::rule::table::inputs::Offset;
use crate::rule::table::{Legend, TableRule};
use crate::rule::truth_table::TruthTable;
use crate::rule::{Neighbourhood, Parsed, Rule, SquareRule, named};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bookkeeping {
    History,
    Super,
    /// This has only live cells and walls, so that what repeats is not hidden by its trail. It has no notation.
    Walls,
}

/// History has the first six of these.
const LIVE_STATES: [(&str, u32); 25] = [
    ("alive", 0x4be36e),
    ("was alive", 0x1b2f78),
    ("alive, marked", 0xe2ffe6),
    ("dead, marked", 0xe5484d),
    ("alive from the start", 0xf5e050),
    ("wall", 0x70757d),
    ("alive, with a trail", 0xd6a0ff),
    ("trail", 0x55287a),
    ("alive, first colour", 0x4fb4ff),
    ("was alive, first colour", 0x17456b),
    ("alive, second colour", 0xff9d4a),
    ("was alive, second colour", 0x6b3d14),
    ("alive, no trail", 0x9be8d8),
    ("label that fades", 0xb0b0b0),
    ("alive, no trail, colour 1", 0xff6fb5),
    ("label that life clears", 0x8d8d5a),
    ("alive, no trail, colour 2", 0xb6ff5c),
    ("cycling label 1", 0x9a4f4f),
    ("alive, no trail, colour 3", 0x5cf0ff),
    ("cycling label 2", 0x4f9a4f),
    ("alive, no trail, colour 4", 0x9b8cff),
    ("cycling label 3", 0x4f4f9a),
    ("alive, no trail, colour 5", 0xffd9a0),
    ("label that life starts cycling", 0x8a5a8a),
    ("alive, no trail, colour 6", 0xffffff),
];

/// The live states from this one on leave no trail.
const FIRST_TRACELESS: u8 = 13;

impl Bookkeeping {
    /// A cell in this state never changes, and kills its live neighbours.
    pub const WALL: u8 = 6;

    /// Splits the ending off a text such as `LifeHistory`, whatever comes before it.
    pub(in crate::rule) fn ending_of(text: &str) -> Option<(&str, Self)> {
        let text = text.trim();
        let lower_case = text.to_ascii_lowercase();
        let strip =
            |kind: Self| Some((&text[..lower_case.strip_suffix(&kind.ending().to_ascii_lowercase())?.len()], kind));
        [Self::History, Self::Super].into_iter().find_map(strip)
    }

    /// Splits a rule such as `LifeHistory` or `B36/S23Super` into its two parts.
    pub fn split(text: &str) -> Option<(SquareRule, Self)> {
        let (plain, kind) = Self::ending_of(text)?;
        Some((named::plain_rule(plain)?, kind))
    }

    pub fn states(self) -> u16 {
        if self == Self::Super { 26 } else { 7 }
    }

    /// Says what each state of a rule with this many `states` becomes under `other`, unless all stay as they are.
    pub fn states_under(states: u16, other: &Rule) -> Option<[u8; 256]> {
        // Another table may well use the same numbers, as the many variants of LifeHistory do.
        let has_own_meanings = other.as_table().is_none() || other.states() == 2;
        let kept = if has_own_meanings { 2 } else { other.states() };
        (kept < states)
            .then(|| std::array::from_fn(|state| if state < kept.into() { state as u8 } else { state as u8 % 2 }))
    }

    pub(in crate::rule) fn added_to(self, plain: &SquareRule) -> Parsed<Rule> {
        if plain.lives(false, 0) == Some(true) {
            return Err(format!("a {} rule cannot have B0 (birth with no neighbours)", self.ending()));
        }
        let start = Known { centre: 0, lives: plain.table, is_by_a_wall: false, parents: 0, is_label_triggered: false };
        let lookup = builder::build(Keeper { plain, kind: self }, start, self.states(), true)?;

        let rule = TableRule {
            name: named::with_ending(plain, self.ending()),
            lookup,
            is_hexagonal: plain.neighbourhood() == Neighbourhood::Hexagonal,
            legend: Legend::of_live_states(LIVE_STATES.into_iter().take(usize::from(self.states()) - 1)),
            definition: None,
            plain: Some(plain.clone()),
            bookkeeping: Some(self),
        };
        Ok(rule.into())
    }

    /// Returns the next state of a cell that `lives` by the plain rule or does not. This is not for Super.
    pub(in crate::rule) fn aged(self, state: u8, lives: bool, is_near_a_wall: bool) -> u8 {
        let lives = TruthTable::from_fn(|_| lives);
        let is_by_a_wall = is_near_a_wall && state % 2 == 1;
        self.kept(Known { centre: state, lives, is_by_a_wall, parents: 0, is_label_triggered: false }.next_state())
    }

    fn kept(self, state: u8) -> u8 {
        let leaves_no_trail = self == Self::Walls && state != Self::WALL;
        if leaves_no_trail { state % 2 } else { state }
    }

    fn ending(self) -> &'static str {
        match self {
            Self::History => "History",
            Self::Super => "Super",
            Self::Walls => " with walls",
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Known {
    centre: u8,
    /// This is the plain rule, with the cells that have been seen filled in.
    lives: TruthTable,
    is_by_a_wall: bool,
    /// A bit is set for the state of each live neighbour, as far as that can decide the state of a newborn cell.
    parents: u32,
    is_label_triggered: bool,
}

/// History is Super without its higher states, so one decider serves both.
struct Keeper<'a> {
    plain: &'a SquareRule,
    kind: Bookkeeping,
}

impl Decider for Keeper<'_> {
    type Knowledge = Known;

    fn see(&mut self, known: &Known, (dx, dy): Offset) -> Vec<Known> {
        let cell = 1 << (3 * (dy + 1) + dx + 1);
        let lives = [0, cell].map(|alive| TruthTable::from_fn(|square| known.lives.get(square & !cell | alive)));
        let is_neighbour = self.plain.neighbourhood().cells() & cell != 0;
        let after = |state: u8| {
            let mut known = Known { lives: lives[usize::from(state % 2)], ..*known };
            if (dx, dy) == (0, 0) {
                known.centre = state;
            } else if is_neighbour {
                known.note_neighbour(state);
            }
            known
        };
        (0..self.kind.states() as u8).map(after).collect()
    }

    fn decide(&self, known: &Known) -> u8 {
        self.kind.kept(known.next_state())
    }
}

impl Known {
    fn next_state(&self) -> u8 {
        let centre = self.centre;
        if self.is_by_a_wall {
            return if matches!(centre, 7 | 8 | FIRST_TRACELESS..) { 0 } else { died(centre) };
        }
        match (centre % 2 == 1, self.lives.get(0)) {
            (true, true) => centre,
            (true, false) => died(centre),
            (false, true) => match centre {
                4 | 8 => centre - 1,
                Bookkeeping::WALL => Bookkeeping::WALL,
                _ => inherited(self.parents),
            },
            (false, false) => match (centre, self.is_label_triggered) {
                (14, _) => 0,
                (16, true) => 14,
                (18, true) => 22,
                (20 | 24, true) => 18,
                (22, true) => 20,
                _ => centre,
            },
        }
    }

    fn note_neighbour(&mut self, state: u8) {
        let is_alive = state % 2 == 1;
        self.is_by_a_wall |=
            state == Bookkeeping::WALL && (self.centre % 2 == 1 || self.centre == 8 || self.centre > FIRST_TRACELESS);
        self.is_label_triggered |= match self.centre {
            16 => is_alive || state == 14,
            18 => state == 22,
            20 => state == 18,
            22 => state == 20,
            24 => is_alive || state == 14 || state == 18,
            _ => false,
        };
        let may_inherit = self.centre.is_multiple_of(2) && !self.is_by_a_wall && self.lives != TruthTable::default();
        self.parents = if may_inherit { simplified(self.parents | u32::from(is_alive) << state) } else { 0 };
    }
}

fn died(state: u8) -> u8 {
    match state {
        5 => 4,
        FIRST_TRACELESS.. => 0,
        _ => state + 1,
    }
}

const TRACELESS: u32 = u32::MAX << FIRST_TRACELESS;

/// Replaces a set of parents by a simpler one that has the same heirs, whatever is added to it.
fn simplified(parents: u32) -> u32 {
    if parents & (1 << 1 | 1 << 5) != 0 {
        1 << 1
    } else if (parents & TRACELESS).count_ones() > 1 {
        parents & !TRACELESS | 1 << 13 | 1 << 15
    } else {
        parents
    }
}

/// Returns the state of a cell that is born to these parents.
fn inherited(parents: u32) -> u8 {
    let only_one_besides = |state: u8| (parents & !(1 << state)).is_power_of_two();
    let highest = parents.checked_ilog2().unwrap_or(0) as u8;
    match highest {
        // A marked parent does not spoil a colour without a trail, and one in state 7 does not spoil a colour with one.
        FIRST_TRACELESS.. if only_one_besides(3) => highest,
        9 | 11 if only_one_besides(7) => highest,
        7.. if parents & !(TRACELESS | 1 << 7) == 0 => FIRST_TRACELESS,
        _ => 1,
    }
}
