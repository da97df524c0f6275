//! The stepping that every other engine is checked against: look at each cell's neighbours.

use rustc_hash::FxHashMap;

use crate::grid::{Point, Rect, Topology};
use crate::rule::{Rule, Square};

/// These offsets are in the order of the bits of a [`Square`].
const SQUARE: [(i64, i64); 9] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (0, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

pub(super) trait Board: Send {
    /// Steps on from `generation`, and returns how many cells it decided.
    fn step(&mut self, rule: &Rule, generation: u64) -> usize;

    fn set(&mut self, cell: Point, state: u8);

    /// Lists the cells in any state but 0.
    fn live(&self) -> Box<dyn Iterator<Item = (Point, u8)> + '_>;

    /// Estimates the bytes that a step would take with `more` cells alive than now.
    fn memory(&self, more: u128) -> u128;
}

/// Returns the cell next to `cell`, or `None` beyond a dead edge.
fn neighbour(topology: Topology, cell: Point, (dx, dy): (i64, i64)) -> Option<Point> {
    topology.wrapped(Point::new(cell.x + dx, cell.y + dy))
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

    /// Tells which of the nine cells around and at `cell` are alive.
    fn square_around(&self, cell: Point) -> Square {
        let mut square = 0;
        for (bit, offset) in SQUARE.into_iter().enumerate() {
            let is_alive =
                neighbour(self.topology, cell, offset).is_some_and(|other| self.cells[self.index(other)] == 1);
            square |= Square::from(is_alive) << bit;
        }
        square
    }
}

impl Board for Array {
    fn step(&mut self, rule: &Rule, generation: u64) -> usize {
        let mut next = Vec::with_capacity(self.cells.len());
        for cell in self.topology.extent().points() {
            let state = self.cells[self.index(cell)];
            next.push(rule.next_state(state, self.square_around(cell), generation));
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

/// Holds the live cells alone, for the open plane and for grids too large to walk.
pub(super) struct Set {
    topology: Topology,
    live: FxHashMap<Point, u8>,
}

impl Set {
    pub fn new(topology: Topology) -> Self {
        Self { topology, live: FxHashMap::default() }
    }
}

impl Board for Set {
    fn step(&mut self, rule: &Rule, generation: u64) -> usize {
        let mut squares: FxHashMap<Point, Square> = self.live.keys().map(|&cell| (cell, 0)).collect();
        // Each cell in state 1 sets its bit in the square of every cell that can see it.
        for (&cell, _) in self.live.iter().filter(|&(_, &state)| state == 1) {
            for (bit, (dx, dy)) in SQUARE.into_iter().enumerate() {
                if let Some(other) = neighbour(self.topology, cell, (-dx, -dy)) {
                    *squares.entry(other).or_default() |= 1 << bit;
                }
            }
        }
        let state = |cell: &Point| self.live.get(cell).copied().unwrap_or(0);
        let next = squares.iter().map(|(cell, &square)| (*cell, rule.next_state(state(cell), square, generation)));
        self.live = next.filter(|&(_, state)| state != 0).collect();
        squares.len()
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
