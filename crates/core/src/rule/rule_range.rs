//! Finds the isotropic rules between which a pattern behaves the same.

use super::arrangement::{hexagonal_images_of, images_of};
use super::truth_table::{CENTRE, FULL, Square, TruthTable};
use super::{Neighbourhood, Rule, SquareRule};

/// The 3×3 squares that have come up while a pattern ran. Only what a rule does with these matters to it.
pub struct SquaresSeen {
    rule: SquareRule,
    seen: [bool; FULL + 1],
}

impl SquaresSeen {
    /// Returns `None` unless the rule is the same in every direction.
    pub fn new(rule: &Rule) -> Option<Self> {
        let mut rule = rule.as_square()?.clone();
        if rule.neighbourhood == Neighbourhood::VonNeumann {
            rule.neighbourhood = Neighbourhood::Moore;
        }
        (with_images(rule.table, rule.neighbourhood) == rule.table).then_some(Self { rule, seen: [false; FULL + 1] })
    }

    /// `square` has the cells in state 1, around a cell that is not dying.
    pub fn note(&mut self, square: Square, generation: u64) {
        self.seen[if self.rule.background(generation) { square ^ FULL } else { square }] = true;
    }

    /// Returns the rule with the fewest births and survivals, and the one with the most.
    pub fn least_and_most(&self) -> [Rule; 2] {
        let SquareRule { table, neighbourhood, .. } = self.rule;
        let needed = with_images(TruthTable::from_fn(|square| self.seen[square]), neighbourhood);
        [table & needed, table | !needed].map(|table| SquareRule { table, stays_a_map: false, ..self.rule }.into())
    }
}

/// Adds the rotations and reflections of each square.
fn with_images(squares: TruthTable, neighbourhood: Neighbourhood) -> TruthTable {
    let by_centre = [0, CENTRE].map(|centre| TruthTable::from_fn(|square| square & CENTRE == centre));
    let mut all = TruthTable::default();
    for square in (0..=FULL).filter(|&square| squares.get(square)) {
        if !all.get(square) {
            let images_of = if neighbourhood == Neighbourhood::Hexagonal { hexagonal_images_of } else { images_of };
            all = all | images_of(square & !CENTRE) & by_centre[usize::from(square & CENTRE != 0)];
        }
    }
    all
}
