//! The two ways in which the reference keeps its cells, and finds those that need deciding.

use lifescope_core::grid::{Point, Rect, Topology};
use lifescope_core::platform::threads::yield_now;
use lifescope_core::rule::{Rule, Square, SquareRule};
use rustc_hash::{FxHashMap, FxHashSet};

use super::surroundings::{SQUARE, Surroundings};

pub(super) trait Board: Send {
    /// Steps on from `generation`, and returns how many cells it decided.
    fn step(&mut self, rule: &Rule, generation: u64) -> usize;

    fn set(&mut self, cell: Point, state: u8);

    /// Lists the cells in any state but 0.
    fn live(&self) -> Box<dyn Iterator<Item = (Point, u8)> + '_>;

    /// Estimates the bytes that a step would take with `more` cells alive than now.
    fn memory(&self, more: u128) -> u128;
}

/// Holds every cell of a bounded grid, row by row.
pub(super) struct Array {
    topology: Topology,
    cells: Vec<u8>,
}

impl Array {
    pub fn new(topology: Topology) -> Self {
        Self { topology, cells: vec![0; topology.extent().area() as usize] }
    }

    fn index(&self, cell: Point) -> usize {
        let grid: Rect = self.topology.extent();
        ((cell.y - grid.top) * grid.width() + (cell.x - grid.left)) as usize
    }
}

impl Board for Array {
    fn step(&mut self, rule: &Rule, generation: u64) -> usize {
        let mut next = Vec::with_capacity(self.cells.len());
        let state_of = |cell: Point| self.cells[self.index(cell)];
        let grid = self.topology.extent();
        for cell in grid.points() {
            if cell.x == grid.left {
                yield_now();
            }
            next.push(Surroundings { topology: self.topology, cell, state_of }.next_state(rule, generation));
        }
        self.cells = next;
        self.cells.len()
    }

    fn set(&mut self, cell: Point, state: u8) {
        let index = self.index(cell);
        self.cells[index] = state;
    }

    fn live(&self) -> Box<dyn Iterator<Item = (Point, u8)> + '_> {
        let cells = self.topology.extent().points().zip(self.cells.iter().copied());
        Box::new(cells.filter(|&(_, state)| state != 0))
    }

    fn memory(&self, _more: u128) -> u128 {
        2 * self.cells.len() as u128
    }
}

/// Holds the live cells alone, for the open plane and for grids too large to walk. Its edges are not twisted.
pub(super) struct Set {
    topology: Topology,
    live: FxHashMap<Point, u8>,
}

impl Set {
    pub fn new(topology: Topology) -> Self {
        Self { topology, live: FxHashMap::default() }
    }

    fn state(&self, cell: Point) -> u8 {
        self.live.get(&cell).copied().unwrap_or(0)
    }

    /// Each cell in state 1 sets its bit in the square of every cell that can see it.
    fn decide_by_squares(&self, rule: &SquareRule, generation: u64) -> Vec<(Point, u8)> {
        let mut squares: FxHashMap<Point, Square> = self.live.keys().map(|&cell| (cell, 0)).collect();
        for (&cell, _) in self.live.iter().filter(|&(_, &state)| state == 1) {
            for (bit, (dx, dy)) in SQUARE.into_iter().enumerate() {
                if let Some(other) = self.topology.wrapped(Point::new(cell.x - dx, cell.y - dy)) {
                    *squares.entry(other).or_default() |= 1 << bit;
                }
            }
        }
        let decide = |(cell, square): (Point, Square)| (cell, rule.next_state(self.state(cell), square, generation));
        squares.into_iter().map(decide).collect()
    }

    /// Looks around every cell that is within the rule's reach of a live one.
    fn decide_within_reach(&self, rule: &Rule, generation: u64) -> Vec<(Point, u8)> {
        let mut reached = FxHashSet::default();
        for &cell in self.live.keys() {
            let around = Rect::spanning(cell, cell).grown(rule.reach());
            reached.extend(around.points().filter_map(|other| self.topology.wrapped(other)));
        }
        let state_of = |cell: Point| self.state(cell);
        let decide =
            |cell: Point| Surroundings { topology: self.topology, cell, state_of }.next_state(rule, generation);
        reached.into_iter().map(|cell| (cell, decide(cell))).collect()
    }
}

impl Board for Set {
    fn step(&mut self, rule: &Rule, generation: u64) -> usize {
        let decided = match rule.as_square() {
            Some(rule) => self.decide_by_squares(rule, generation),
            None => self.decide_within_reach(rule, generation),
        };
        self.live = decided.iter().copied().filter(|&(_, state)| state != 0).collect();
        decided.len()
    }

    fn set(&mut self, cell: Point, state: u8) {
        if state != 0 {
            self.live.insert(cell, state);
        } else {
            self.live.remove(&cell);
        }
    }

    fn live(&self) -> Box<dyn Iterator<Item = (Point, u8)> + '_> {
        Box::new(self.live.iter().map(|(&cell, &state)| (cell, state)))
    }

    fn memory(&self, more: u128) -> u128 {
        const BYTES_PER_LIVE_CELL: u128 = 250;
        BYTES_PER_LIVE_CELL * (self.live.len() as u128 + more)
    }
}
