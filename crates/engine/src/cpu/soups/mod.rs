//! Steps one small soup after another on the open plane, for a search.
//!
//! Most soups fit a few tiles of 48×48 cells, which are stepped eight generations at a time and sleep when they repeat.
//! Half of the remaining work would go to escaping gliders. So a spaceship that is alone is taken out of the tiles, and
//! put back if anything comes near it. The result is exact.

mod flight;
mod tile;
mod tiles;

use flight::{Flight, Suspect};
use lifescope_core::grid::SmallBitmaps;
use lifescope_core::rule::{Effort, SquareRule};
use tile::{EMPTY, Squares, TileCells};
use tiles::{Slot, Tiles, VOID};

use super::Isa;
use super::folded::ROWS;
use super::kernel::Kernel;
use super::lanes::{RowLogic, VectorCode};
use super::plane::{Plane, SCRATCH_ROWS};
use super::row::Row;

// Nothing larger than this is taken for a spaceship.
const SPACESHIP_SQUARES: u32 = 4;
const SPACESHIP_SIDE: i64 = 16;

/// The code for a rule with two states, which threads share.
pub struct SoupKernel(Kernel);

impl SoupKernel {
    pub fn new(isa: Isa, rule: &SquareRule, effort: Effort) -> Self {
        Self(Kernel::new(isa, rule, effort, ROWS))
    }
}

/// What a pass has made of a tile that has changed.
struct Outcome {
    slot: Slot,
    cells: TileCells,
    changed: Squares,
}

pub struct SoupPlane<'a> {
    kernel: &'a Kernel,
    tiles: Tiles,
    flights: Vec<Flight>,
    generation: u64,
    jobs: Vec<Slot>,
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
    pub fn load(&mut self, cells: &SmallBitmaps, generation: u64) {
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
    pub fn copy_to(&self, cells: &mut SmallBitmaps) {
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
            let changed = tile::differences(lanes, &cells, around[4]);
            if changed != 0 {
                self.outcomes.push(Outcome { slot, cells, changed });
            }
        }
        for outcome in &self.outcomes {
            let tile = &mut self.tiles.all[outcome.slot];
            tile.cells = outcome.cells;
            tile.occupied = tile::differences(lanes, &outcome.cells, &EMPTY);
            self.tiles.wake_around(outcome.slot, outcome.changed);
        }
        for flight in &mut self.flights {
            flight.advance();
        }
        self.generation += Self::PASS;
    }

    #[inline(always)]
    fn land_flights_in_danger(&mut self) {
        while let Some(index) = self.flights.iter().position(|flight| !self.tiles.is_clear(flight.clearance(), VOID, 0))
        {
            self.tiles.add(self.flights.swap_remove(index).bitmap());
        }
    }

    /// Lets a spaceship take off if it is all that changes in its tile, and nothing is near it.
    #[inline(always)]
    fn look_for_spaceships<const PARTS: usize>(&mut self, lanes: impl RowLogic<PARTS>) {
        for &Outcome { slot, changed, .. } in &self.outcomes {
            let tile = &self.tiles.all[slot];
            let squares = tile.occupied & changed;
            if !(1..=SPACESHIP_SQUARES).contains(&squares.count_ones()) {
                continue;
            }
            let corner = tile.corner();
            let area = tile::area_of(squares).moved(corner.x, corner.y);
            if area.width().max(area.height()) > SPACESHIP_SIDE
                || !self.tiles.is_clear(Flight::clearance_of(area), slot, squares)
            {
                continue;
            }
            let (cells, rest) = tile::parted(&tile.cells, squares);
            let suspect = Suspect::new(corner, &cells);
            let centred = suspect.centred();
            let mut alone = [&EMPTY; 9];
            alone[4] = &centred;
            let later = tile::stepped(lanes, self.kernel, alone, self.generation, &mut self.scratch);
            if let Some(flight) = suspect.into_flight(&later)
                && !self.flights.iter().any(|other| flight.may_meet(other))
            {
                // Every tile that sees these squares is awake, since they have changed.
                self.tiles.all[slot].cells = rest;
                self.tiles.all[slot].occupied ^= squares;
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
            // Looking after every pass would cost more than it saves.
            if (self.plane.generation / tile::PASS).is_multiple_of(2) {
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
