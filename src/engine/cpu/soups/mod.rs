//! Steps one small soup after another on the open plane, for a search.
//!
//! Most soups fit a few tiles of 48×48 cells, which are stepped eight generations at a time and sleep when they repeat.
//! Half of the remaining work would go to escaping gliders. So a spaceship that is alone is taken out of the tiles, and
//! put back if anything comes near it. The result is exact.

mod flight;
mod tile;
mod tiles;

use flight::Flight;
use tile::{EMPTY, INNER, Squares, TileCells};
use tiles::{Slot, Tiles};

use super::Isa;
use super::block::ROWS;
use super::kernel::Kernel;
use super::lanes::{RowLogic, VectorCode};
use super::plane::{Plane, SCRATCH_ROWS};
use super::row::Row;
use crate::grid::Scraps;
use crate::rule::{Effort, SquareRule};

/// Spaceships are looked for this often. Each look costs about as much as a few passes over a tile.
const GENERATIONS_PER_LOOK: u64 = 2 * tile::PASS;
/// A tile with more occupied squares than this is not taken for a spaceship.
const SPACESHIP_SQUARES: u32 = 4;

/// The code for a rule with two states, which threads share.
pub(crate) struct SoupKernel(Kernel);

impl SoupKernel {
    pub fn new(isa: Isa, rule: &SquareRule, effort: Effort) -> Self {
        Self(Kernel::new(isa, rule, effort, ROWS))
    }
}

/// What a pass has made of a tile.
struct Outcome {
    cells: TileCells,
    changed: Squares,
}

pub(crate) struct SoupPlane<'a> {
    kernel: &'a Kernel,
    tiles: Tiles,
    flights: Vec<Flight>,
    generation: u64,
    jobs: Vec<Slot>,
    /// There is one for each job.
    outcomes: Vec<Outcome>,
    scratch: Vec<Plane>,
}

impl<'a> SoupPlane<'a> {
    /// It steps this many generations at a time.
    pub const PASS: u64 = tile::PASS;

    pub fn new(SoupKernel(kernel): &'a SoupKernel) -> Self {
        Self {
            kernel,
            tiles: Tiles::new(),
            flights: Vec::new(),
            generation: 0,
            jobs: Vec::new(),
            outcomes: Vec::new(),
            scratch: vec![[Row::EMPTY; SCRATCH_ROWS]],
        }
    }

    /// Replaces the cells.
    pub fn load(&mut self, cells: &Scraps, generation: u64) {
        self.tiles.clear();
        self.flights.clear();
        self.generation = generation;
        for bitmap in cells.bitmaps() {
            self.tiles.add(bitmap);
        }
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// Tells whether everything but the spaceships in flight has repeated in the last pass.
    pub fn is_asleep(&self) -> bool {
        self.tiles.awake.is_empty()
    }

    /// Steps at least one pass, and on to `goal` unless it falls asleep first.
    pub fn advance_toward(&mut self, goal: u64) {
        self.kernel.isa.run(Advance { plane: self, goal });
    }

    pub fn population(&self) -> u64 {
        self.kernel.isa.run(Count(self))
    }

    /// Replaces `cells` by those of the plane.
    pub fn copy_to(&self, cells: &mut Scraps) {
        cells.clear();
        for tile in self.tiles.all.iter().filter(|tile| tile.occupied != 0) {
            cells.push(tile.corner(), &tile::to_rows(&tile.cells));
        }
        for flight in &self.flights {
            cells.push(flight.bitmap().corner, flight.bitmap().words);
        }
    }

    #[inline(always)]
    fn step_a_pass<const PARTS: usize>(&mut self, lanes: impl RowLogic<PARTS>) {
        self.land_flights_in_danger();
        self.tiles.take_awake(&mut self.jobs);
        self.outcomes.clear();
        for &slot in &self.jobs {
            let around = self.tiles.cells_around(slot);
            let cells = tile::stepped(lanes, self.kernel, around, self.generation, &mut self.scratch);
            self.outcomes.push(Outcome { changed: tile::differences(lanes, &cells, around[4]), cells });
        }
        for (&slot, outcome) in self.jobs.iter().zip(&self.outcomes) {
            if outcome.changed != 0 {
                let tile = &mut self.tiles.all[slot];
                tile.cells = outcome.cells;
                tile.occupied = tile::differences(lanes, &outcome.cells, &EMPTY);
                self.tiles.wake_around(slot, outcome.changed);
            }
        }
        for flight in &mut self.flights {
            flight.advance();
        }
        self.generation += Self::PASS;
    }

    #[inline(always)]
    fn land_flights_in_danger(&mut self) {
        while let Some(index) = self.flights.iter().position(|flight| !self.tiles.is_clear(flight.clearance(), None)) {
            self.tiles.add(self.flights.swap_remove(index).bitmap());
        }
    }

    /// Lets the spaceships take off that have a tile to themselves.
    #[inline(always)]
    fn look_for_spaceships<const PARTS: usize>(&mut self, lanes: impl RowLogic<PARTS>) {
        for (&slot, outcome) in self.jobs.iter().zip(&self.outcomes) {
            let tile = &self.tiles.all[slot];
            // From the inner squares, no cell can leave the tile within a pass.
            let is_small = tile.occupied & !INNER == 0 && (1..=SPACESHIP_SQUARES).contains(&tile.occupied.count_ones());
            if !is_small || tile.occupied & !outcome.changed != 0 {
                continue;
            }
            let mut alone = [&EMPTY; 9];
            alone[4] = &tile.cells;
            let later = tile::stepped(lanes, self.kernel, alone, self.generation, &mut self.scratch);
            if let Some(flight) = Flight::of(tile.corner(), &tile.cells, &later)
                && self.tiles.is_clear(flight.clearance(), Some(slot))
                && !self.flights.iter().any(|other| flight.may_meet(other))
            {
                // The tile is awake, since it has changed, and no other tile sees these squares.
                self.tiles.all[slot].cells = EMPTY;
                self.tiles.all[slot].occupied = 0;
                self.flights.push(flight);
            }
        }
    }
}

struct Advance<'a, 'b> {
    plane: &'a mut SoupPlane<'b>,
    goal: u64,
}

impl VectorCode for Advance<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<L: RowLogic<PARTS>, const PARTS: usize>(self, lanes: L) {
        loop {
            self.plane.step_a_pass(lanes);
            if self.plane.generation.is_multiple_of(GENERATIONS_PER_LOOK) {
                self.plane.look_for_spaceships(lanes);
            }
            if self.plane.generation >= self.goal || self.plane.is_asleep() {
                break;
            }
        }
    }
}

/// The newer instruction sets count bits in one instruction.
struct Count<'a, 'b>(&'a SoupPlane<'b>);

impl VectorCode for Count<'_, '_> {
    type Output = u64;

    #[inline(always)]
    fn run<L: RowLogic<PARTS>, const PARTS: usize>(self, _: L) -> u64 {
        let tiles = self.0.tiles.all.iter().filter(|tile| tile.occupied != 0);
        let words = tiles.map(|tile| bytemuck::cast_slice(&tile.cells));
        let mut population = 0;
        for words in words.chain(self.0.flights.iter().map(|flight| flight.bitmap().words)) {
            for word in words {
                population += u64::from(word.count_ones());
            }
        }
        population
    }
}
