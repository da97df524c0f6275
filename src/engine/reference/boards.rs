//! The stepping that every other engine is checked against: count each cell's neighbours.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::grid::{Edges, Point, Rect, Topology};
use crate::rule::Rule;

const NEIGHBOURS: [(i64, i64); 8] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

pub(super) trait Board: Send {
    /// Steps one generation, and returns how many cells it decided.
    fn step(&mut self, rule: &Rule) -> usize;

    fn set(&mut self, cell: Point, alive: bool);

    fn live(&self) -> Box<dyn Iterator<Item = Point> + '_>;

    /// About the bytes that a step would take with `more` cells alive than now.
    fn memory(&self, more: u128) -> u128;
}

/// The cell next to `cell`, or `None` beyond a dead edge.
fn neighbour(topology: Topology, cell: Point, (dx, dy): (i64, i64)) -> Option<Point> {
    let (grid, next) = (topology.extent(), Point::new(cell.x + dx, cell.y + dy));
    if grid.contains(next) {
        return Some(next);
    }
    (topology.edges() == Edges::Wrap).then(|| Point {
        x: grid.left + (next.x - grid.left).rem_euclid(grid.width()),
        y: grid.top + (next.y - grid.top).rem_euclid(grid.height()),
    })
}

/// Every cell of a bounded grid, row by row.
pub(super) struct Array {
    topology: Topology,
    cells: Vec<bool>,
}

impl Array {
    pub fn new(topology: Topology) -> Self {
        Self { topology, cells: vec![false; topology.extent().area() as usize] }
    }

    fn index(&self, cell: Point) -> usize {
        let grid: Rect = self.topology.extent();
        ((cell.y - grid.top) * grid.width() + (cell.x - grid.left)) as usize
    }
}

impl Board for Array {
    fn step(&mut self, rule: &Rule) -> usize {
        let mut next = Vec::with_capacity(self.cells.len());
        for cell in self.topology.extent().points() {
            let around = NEIGHBOURS.into_iter().filter_map(|offset| neighbour(self.topology, cell, offset));
            let count = around.map(|other| u32::from(self.cells[self.index(other)])).sum();
            next.push(rule.lives(self.cells[self.index(cell)], count));
        }
        self.cells = next;
        self.cells.len()
    }

    fn set(&mut self, cell: Point, alive: bool) {
        let index = self.index(cell);
        self.cells[index] = alive;
    }

    fn live(&self) -> Box<dyn Iterator<Item = Point> + '_> {
        Box::new(self.topology.extent().points().filter(|&cell| self.cells[self.index(cell)]))
    }

    fn memory(&self, _more: u128) -> u128 {
        2 * self.cells.len() as u128
    }
}

/// The live cells alone, for the open plane and for grids too large to walk.
pub(super) struct Set {
    topology: Topology,
    live: FxHashSet<Point>,
}

impl Set {
    pub fn new(topology: Topology) -> Self {
        Self { topology, live: FxHashSet::default() }
    }
}

impl Board for Set {
    fn step(&mut self, rule: &Rule) -> usize {
        let mut counts: FxHashMap<Point, u32> = self.live.iter().map(|&cell| (cell, 0)).collect();
        for &cell in &self.live {
            for other in NEIGHBOURS.into_iter().filter_map(|offset| neighbour(self.topology, cell, offset)) {
                *counts.entry(other).or_default() += 1;
            }
        }
        let next = counts.iter().filter(|&(cell, &count)| rule.lives(self.live.contains(cell), count));
        self.live = next.map(|(&cell, _)| cell).collect();
        counts.len()
    }

    fn set(&mut self, cell: Point, alive: bool) {
        if alive {
            self.live.insert(cell);
        } else {
            self.live.remove(&cell);
        }
    }

    fn live(&self) -> Box<dyn Iterator<Item = Point> + '_> {
        Box::new(self.live.iter().copied())
    }

    fn memory(&self, more: u128) -> u128 {
        const BYTES_PER_LIVE_CELL: u128 = 250;
        BYTES_PER_LIVE_CELL * (self.live.len() as u128 + more)
    }
}
