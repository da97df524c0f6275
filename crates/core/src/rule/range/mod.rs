//! Larger than Life: rules that go by a sum over all cells within some range.

mod counts;
mod notation;
mod shape;
mod sums;

pub use counts::Counts;
pub(super) use notation::{is_notation, parse};
use shape::Shape;
pub use sums::{Direction, Sums, Tap};

use super::aged;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RangeRule {
    range: i64,
    shape: Shape,
    states: u16,
    /// Whether a live cell adds one to its own count, as `M1` says.
    counts_centre: bool,
    births: Counts,
    survivals: Counts,
    /// Whether it is written with lists, as `S6-9,11`, and not with limits, as `S6..9`.
    has_lists: bool,
    /// The weights of all cells in the neighbourhood add up to this.
    total_weight: i64,
}

impl RangeRule {
    pub fn states(&self) -> u16 {
        self.states
    }

    /// Returns how far the furthest neighbour is, across or down.
    pub fn reach(&self) -> i64 {
        if self.shape == Shape::Triangles { 2 * self.range } else { self.range }
    }

    pub fn is_hexagonal(&self) -> bool {
        self.shape.is_hexagonal()
    }

    /// Tells whether every cell of a square counts once.
    pub fn is_square(&self) -> bool {
        self.shape == Shape::Square
    }

    /// Returns how often the cell at this offset counts. Among triangles, a cell sees the rows upside down if its
    /// x + y, counted from the grid's corner, is odd.
    pub fn weight(&self, dx: i64, dy: i64, is_odd_cell: bool) -> i64 {
        let dy = if is_odd_cell && self.shape.is_triangular() { -dy } else { dy };
        self.shape.weight(self.range, dx, dy)
    }

    /// Returns how much more a cell in `state` adds to a sum than an empty one.
    pub fn value(&self, state: u8) -> i64 {
        match self.shape.state_weights() {
            Some(weights) => i64::from(weights[usize::from(state)]) - i64::from(weights[0]),
            None => (state == 1).into(),
        }
    }

    /// Returns the state that follows `generation` for a cell in `state`. `sum` adds up the [`value`](Self::value) of each
    /// cell around, times its [`weight`](Self::weight).
    ///
    /// Under a B0 rule the endless background lives too, and as in Golly, state 1 then means differing from it.
    pub fn next_state(&self, state: u8, sum: i64, generation: u64) -> u8 {
        let lives = if self.background(generation) {
            self.lives(state == 0, self.full_sum() - sum)
        } else {
            self.lives(state == 1, sum)
        };
        aged(state, lives != self.background(generation.wrapping_add(1)), self.states)
    }

    /// Returns whether the background flashes, which makes even and odd generations step differently.
    pub fn alternates(&self) -> bool {
        self.background(0) != self.background(1)
    }

    /// Returns the count that the rule's lists are searched for, for a cell with this sum.
    pub fn count(&self, is_alive: bool, sum: i64) -> i64 {
        let empty_weight = self.shape.state_weights().map_or(0, |weights| weights[0].into());
        let own_share = match self.shape {
            _ if !is_alive => 0,
            // The centre has a weight of its own in these two.
            Shape::Weighted { .. } => 0,
            Shape::Gaussian => self.counts_centre.into(),
            _ => i64::from(self.counts_centre) - self.weight(0, 0, false),
        };
        sum + empty_weight * self.total_weight + own_share
    }

    /// Says in a sentence or two what the rule does.
    pub fn description(&self) -> String {
        let own = if self.counts_centre { ", itself included" } else { "" };
        format!(
            "Each cell counts the live cells within a range of {} ({}){own}. Counts for birth: {}. Counts for survival: {}.",
            self.range,
            self.shape.name(),
            self.births.in_words(),
            self.survivals.in_words()
        )
    }

    /// Lists the rules in which one end of one interval is one more or less, each with a few words on that.
    pub(super) fn with_limits_moved(&self) -> Vec<(String, Self)> {
        let births = self
            .births
            .with_one_end_moved()
            .map(|births| (format!("B{}", births.as_list()), Self { births, ..self.clone() }));
        let survivals = self.survivals.with_one_end_moved();
        let survivals =
            survivals.map(|survivals| (format!("S{}", survivals.as_list()), Self { survivals, ..self.clone() }));
        births.chain(survivals).collect()
    }

    fn lives(&self, is_alive: bool, sum: i64) -> bool {
        let counts = if is_alive { &self.survivals } else { &self.births };
        counts.contains(self.count(is_alive, sum))
    }

    /// Returns the sum where every cell is alive.
    fn full_sum(&self) -> i64 {
        self.value(1) * self.total_weight
    }

    /// Returns whether the endless background is alive in `generation`.
    fn background(&self, generation: u64) -> bool {
        self.lives(false, 0) && (self.lives(true, self.full_sum()) || generation % 2 == 1)
    }
}
