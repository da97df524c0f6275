//! Steps a small pattern on the open plane, under a rule with two states.
//!
//! A pass takes four generations. It places windows of 64×64 cells where the last pass has changed something, and
//! steps only those. Half of the remaining work would go to escaping gliders. So a spaceship that is alone is taken out
//! of the plane, and put back if anything comes near it. The result is exact.

mod chunk;
mod chunks;
mod flight;
mod squares;
mod window;

use chunks::Chunks;
use flight::Flight;
use lifescope_core::grid::{Rect, SmallBitmaps};
use lifescope_core::rule::{Effort, SquareRule};
use squares::Squares;

use super::Isa;
use super::kernel::Kernel;
use super::lanes::{RowLogic, VectorCode};
use super::plane::{Plane, SCRATCH_ROWS};
use super::row::Row;

// These are in passes. Doing either more often would cost more than it saves.
const SPACESHIP_INTERVAL: u64 = 4;
const TIDYING_INTERVAL: u64 = 1024;

/// The code for a rule with two states, which threads share.
pub struct SmallKernel(Kernel);

impl SmallKernel {
    pub fn new(isa: Isa, rule: &SquareRule, effort: Effort) -> Self {
        Self(Kernel::new(isa, &rule.into(), effort, window::TURN))
    }
}

pub struct SmallPlane<'a> {
    kernel: &'a Kernel,
    chunks: Chunks,
    flights: Vec<Flight>,
    generation: u64,
    /// Each of these areas is small, and has all the changes of a window. So it may hold a spaceship.
    suspects: Vec<Rect>,
    scratch: Vec<Plane>,
}

impl<'a> SmallPlane<'a> {
    /// It steps this many generations at a time.
    pub const PASS: u64 = window::PASS as u64;

    pub fn new(SmallKernel(kernel): &'a SmallKernel) -> Self {
        Self {
            kernel,
            chunks: Chunks::default(),
            flights: Vec::new(),
            generation: 0,
            suspects: Vec::new(),
            scratch: if kernel.is_life() { Vec::new() } else { vec![[Row::EMPTY; SCRATCH_ROWS]] },
        }
    }

    /// Replaces the cells.
    pub fn load(&mut self, cells: &SmallBitmaps, generation: u64) {
        self.chunks.clear();
        self.flights.clear();
        self.generation = generation;
        for (bitmap, bounds) in cells.with_bounds() {
            self.chunks.flip(bitmap, bounds);
        }
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// Tells whether everything but the spaceships in flight has repeated in the last pass.
    pub fn is_asleep(&self) -> bool {
        self.chunks.is_asleep()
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
        self.chunks.copy_to(cells);
        for flight in &self.flights {
            cells.push(flight.bitmap().corner, flight.bitmap().words);
        }
    }

    #[inline(always)]
    fn step_a_pass<const PARTS: usize>(&mut self, lanes: impl RowLogic<PARTS>) {
        self.land_flights_in_danger(lanes);
        let pass = self.generation / Self::PASS + 1;
        let looks_for_spaceships = pass.is_multiple_of(SPACESHIP_INTERVAL);
        while let Some(placement) = self.chunks.next_window(lanes) {
            let before = self.chunks.read(lanes, &placement);
            let mut cells = before;
            window::step(lanes, self.kernel, &mut cells, self.generation, &mut self.scratch);
            let changed = Squares::in_middle(lanes, window::differences(lanes, &before, &cells));
            if let Some(changed) = self.chunks.write(lanes, &placement, &cells, changed)
                && looks_for_spaceships
                && changed.width().max(changed.height()) <= flight::LARGEST_SIDE
            {
                self.suspects.push(changed);
            }
        }
        self.chunks.end_pass();
        self.generation += Self::PASS;
        for flight in &mut self.flights {
            flight.advance();
        }
        self.let_spaceships_take_off(lanes);
        if pass.is_multiple_of(TIDYING_INTERVAL) {
            self.chunks.drop_empty();
        }
    }

    /// Flights keep clear of each other, so one that lands endangers no other in this pass.
    #[inline(always)]
    fn land_flights_in_danger<const PARTS: usize>(&mut self, lanes: impl RowLogic<PARTS>) {
        for index in (0..self.flights.len()).rev() {
            if !self.flights[index].is_clear(lanes, &self.chunks) {
                self.flights.swap_remove(index).flip_in(&mut self.chunks);
            }
        }
    }

    #[inline(always)]
    fn let_spaceships_take_off<const PARTS: usize>(&mut self, lanes: impl RowLogic<PARTS>) {
        while let Some(area) = self.suspects.pop() {
            if let Some(flight) = Flight::find(lanes, &self.chunks, area)
                && !self.flights.iter().any(|other| flight.may_meet(other))
            {
                flight.flip_in(&mut self.chunks);
                self.flights.push(flight);
            }
        }
    }
}

struct Advance<'a, 'b> {
    plane: &'a mut SmallPlane<'b>,
    goal: u64,
}

impl VectorCode for Advance<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<L: RowLogic<PARTS>, const PARTS: usize>(self, lanes: L) {
        loop {
            self.plane.step_a_pass(lanes);
            if self.plane.generation >= self.goal || self.plane.is_asleep() {
                break;
            }
        }
    }
}

/// The newer instruction sets count bits in one instruction.
struct Count<'a, 'b>(&'a SmallPlane<'b>);

impl VectorCode for Count<'_, '_> {
    type Output = u64;

    #[inline(always)]
    fn run<L: RowLogic<PARTS>, const PARTS: usize>(self, _: L) -> u64 {
        let mut population = self.0.chunks.population();
        for flight in &self.0.flights {
            for word in flight.bitmap().words {
                population += u64::from(word.count_ones());
            }
        }
        population
    }
}
