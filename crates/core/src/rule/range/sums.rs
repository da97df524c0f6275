//! How a fast engine finds the sum of a large neighbourhood from a few numbers.
//!
//! Running sums along a row give the sum of any stretch of that row by one subtraction. In the same way, after running
//! sums in the direction of each of a shape's edges, only its corners are left to add up: four for a square, and
//! eight for a diamond, whatever the range. Overflow does no harm, since it cancels out.

use std::ops::RangeInclusive;

use super::{Counts, RangeRule};
use crate::sorting::sort_by_key;

/// A running sum adds to each cell the one that lies this far back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Direction {
    pub dx: i64,
    pub dy: i64,
}

impl Direction {
    pub const EAST: Self = Self { dx: 1, dy: 0 };
    const SOUTH: Self = Self { dx: 0, dy: 1 };
    const SOUTH_EAST: Self = Self { dx: 1, dy: 1 };
    const SOUTH_WEST: Self = Self { dx: -1, dy: 1 };
}

/// Of these series of running sums, a rule gets the one that leaves the least work.
const CANDIDATES: [&[Direction]; 9] = [
    &[],
    &[Direction::EAST],
    &[Direction::SOUTH_EAST],
    &[Direction::EAST, Direction::SOUTH],
    &[Direction::SOUTH_EAST, Direction::SOUTH_WEST],
    &[Direction::EAST, Direction::SOUTH, Direction::SOUTH_EAST],
    &[Direction::EAST, Direction::SOUTH_EAST, Direction::SOUTH_WEST],
    &[Direction::EAST, Direction::SOUTH, Direction::SOUTH_EAST, Direction::SOUTH_WEST],
    &[Direction::EAST, Direction::EAST, Direction::SOUTH, Direction::SOUTH],
];
/// A running sum takes about as long as this many taps.
const TAPS_PER_DIRECTION: usize = 2;

/// One of the numbers that make up a cell's sum: the running sum at this offset, times the weight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tap {
    pub dx: i64,
    pub dy: i64,
    pub weight: i64,
}

/// The sums with which a cell is born, and those with which it survives.
#[derive(Clone, Debug)]
pub struct SumRule {
    pub births: Counts,
    pub survivals: Counts,
}

#[derive(Clone, Debug)]
pub struct Sums {
    pub states: u16,
    /// What each state adds to a sum, unless that is 1 for state 1 and 0 for the rest.
    pub values: Option<Vec<i64>>,
    pub directions: &'static [Direction],
    /// Among triangles there is a second list, for the cells whose x + y is odd.
    pub taps: Vec<Vec<Tap>>,
    /// No tap is further from its cell than this.
    pub margin: i64,
    /// All sums lie within these limits.
    pub limits: RangeInclusive<i64>,
    /// If there are two, they are for even and odd generations.
    pub rules: Vec<SumRule>,
}

impl Sums {
    pub fn of(rule: &RangeRule) -> Self {
        let orientations: &[bool] = if rule.shape.is_triangular() { &[false, true] } else { &[false] };
        let weights = Vec::from_iter(orientations.iter().map(|&is_odd_cell| Weights::of(rule, is_odd_cell)));
        let work =
            |directions: &&[Direction]| weights[0].taps_after(directions).len() + TAPS_PER_DIRECTION * directions.len();
        let directions = CANDIDATES.into_iter().min_by_key(work).expect("there are candidates");
        let taps = Vec::from_iter(weights.iter().map(|weights| weights.taps_after(directions)));
        let margin = taps.iter().flatten().map(|tap| tap.dx.abs().max(tap.dy.abs())).fold(rule.reach(), i64::max);

        let values = Vec::from_iter((0..rule.states).map(|state| rule.value(state as u8)));
        let limits = weights[0].limits(&values);
        let fate = |generation: u64| SumRule {
            births: living_sums(rule, 0, generation, &limits),
            survivals: living_sums(rule, 1, generation, &limits),
        };
        Self {
            states: rule.states,
            values: rule.shape.state_weights().is_some().then_some(values),
            directions,
            taps,
            margin,
            rules: (0..=u64::from(rule.alternates())).map(fate).collect(),
            limits,
        }
    }

    /// Returns how many bits tell all sums apart.
    pub fn bits(&self) -> u32 {
        (self.limits.end() - self.limits.start()).max(1).ilog2() + 1
    }

    /// Lists the possible sums at which one of these intervals begins, or has just ended.
    pub fn borders(&self, counts: &Counts) -> Vec<i64> {
        let borders = counts.intervals().iter().flat_map(|interval| [*interval.start(), interval.end() + 1]);
        borders.filter(|border| self.limits.contains(border)).collect()
    }

    pub fn fate(&self, generation: u64) -> &SumRule {
        &self.rules[(generation % self.rules.len() as u64) as usize]
    }
}

/// Returns the sums that bring a cell in `state` to state 1.
fn living_sums(rule: &RangeRule, state: u8, generation: u64, limits: &RangeInclusive<i64>) -> Counts {
    // The outcome can only change where one of the rule's intervals begins or ends, seen from either background.
    let mut borders = vec![*limits.start(), limits.end() + 1];
    for (is_alive, counts) in [(false, &rule.births), (true, &rule.survivals)] {
        for count in counts.intervals().iter().flat_map(|interval| [*interval.start(), interval.end() + 1]) {
            let sum = count - rule.count(is_alive, 0);
            borders.extend([sum, rule.full_sum() + 1 - sum].into_iter().filter(|border| limits.contains(border)));
        }
    }
    sort_by_key(&mut borders, |&border| border);
    borders.dedup();
    let stretches = borders.windows(2).map(|pair| pair[0]..=pair[1] - 1);
    stretches.filter(|sums| rule.next_state(state, *sums.start(), generation) == 1).collect()
}

/// The weights of a square of offsets in reading order, with a rim of zeros for the taps to spread into.
struct Weights {
    radius: i64,
    weights: Vec<i32>,
}

impl Weights {
    const RIM: i64 = 4;

    fn of(rule: &RangeRule, is_odd_cell: bool) -> Self {
        let radius = rule.reach() + Self::RIM;
        let row = |dy: i64| (-radius..=radius).map(move |dx| rule.weight(dx, dy, is_odd_cell) as i32);
        Self { radius, weights: (-radius..=radius).flat_map(row).collect() }
    }

    /// A cell is the difference of two running sums, so each direction replaces the weights by their differences.
    fn taps_after(&self, directions: &[Direction]) -> Vec<Tap> {
        let side = 2 * self.radius + 1;
        let mut weights = self.weights.clone();
        for direction in directions {
            let step = (direction.dy * side + direction.dx) as usize;
            for index in 0..weights.len() - step {
                weights[index] -= weights[index + step];
            }
        }
        let tap = |(index, weight): (i64, i32)| Tap {
            dx: index % side - self.radius,
            dy: index / side - self.radius,
            weight: weight.into(),
        };
        (0..).zip(weights).filter(|&(_, weight)| weight != 0).map(tap).collect()
    }

    /// Returns the least and the greatest sum of cells with these values.
    fn limits(&self, values: &[i64]) -> RangeInclusive<i64> {
        let least_value = values.iter().copied().fold(0, i64::min);
        let greatest_value = values.iter().copied().fold(0, i64::max);
        let mut least = 0;
        let mut greatest = 0;
        for weight in self.weights.iter().copied().map(i64::from) {
            least += (weight * least_value).min(weight * greatest_value);
            greatest += (weight * least_value).max(weight * greatest_value);
        }
        least..=greatest
    }
}
