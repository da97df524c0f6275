//! Decides one cell by looking at each cell around it. Every other engine is checked against this.

use lifescope_core::grid::{Point, Topology};
use lifescope_core::rule::{Family, RangeRule, Rule, Square};

/// These offsets are in the order of the bits of a [`Square`].
pub(super) const SQUARE: [(i64, i64); 9] =
    [(-1, -1), (0, -1), (1, -1), (-1, 0), (0, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

/// A cell, and a way to find the state of any cell in the universe.
pub struct Surroundings<F> {
    pub topology: Topology,
    pub cell: Point,
    pub state_of: F,
}

impl<F: Fn(Point) -> u8> Surroundings<F> {
    /// Returns the cell's state in the generation after this one.
    pub fn next_state(&self, rule: &Rule, generation: u64) -> u8 {
        let state = self.state_at(0, 0);
        match rule.family() {
            Family::Square(rule) => rule.next_state(state, self.square(), generation),
            Family::Range(rule) => rule.next_state(state, self.sum(rule), generation),
            Family::Table(rule) => rule.lookup.next_state(|dx, dy| self.state_at(dx, dy)),
        }
    }

    /// Tells which of the nine cells around and at the cell are in state 1.
    pub fn square(&self) -> Square {
        let mut square = 0;
        for (bit, (dx, dy)) in SQUARE.into_iter().enumerate() {
            square |= Square::from(self.state_at(dx, dy) == 1) << bit;
        }
        square
    }

    /// Adds up the cells in range, each as often as the rule counts it.
    pub fn sum(&self, rule: &RangeRule) -> i64 {
        let grid = self.topology.extent();
        let is_odd_cell = (self.cell.x - grid.left + self.cell.y - grid.top) % 2 != 0;
        let mut sum = 0;
        for dy in -rule.reach()..=rule.reach() {
            for dx in -rule.reach()..=rule.reach() {
                let state = self.state_at(dx, dy);
                if state != 0 {
                    sum += rule.weight(dx, dy, is_odd_cell) * rule.value(state);
                }
            }
        }
        sum
    }

    /// Beyond a dead edge every cell is in state 0.
    pub fn state_at(&self, dx: i64, dy: i64) -> u8 {
        let other = self.topology.wrapped(Point::new(self.cell.x + dx, self.cell.y + dy));
        other.map_or(0, &self.state_of)
    }
}
