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

use std::sync::Arc;

use chunks::Chunks;
use flight::Flight;
use lifescope_core::grid::{Bitmap, Rect, SmallBitmaps};
use lifescope_core::rule::{Effort, SquareRule};
use squares::Squares;

use super::Isa;
use super::kernel::Kernel;
use super::lanes::{RowLogic, VectorCode};
use super::plane::{Plane, SCRATCH_ROWS};
use super::row::Row;
use crate::Ink;

// These are in passes. Doing either more often would cost more than it saves.
const SPACESHIP_INTERVAL: u64 = 4;
const TIDYING_INTERVAL: u64 = 1024;

/// The code for a rule with two states, which threads share.
#[derive(Clone)]
pub struct SmallKernel(Arc<Kernel>);

impl SmallKernel {
    pub fn new(isa: Isa, rule: &SquareRule, effort: Effort) -> Self {
        Self(Arc::new(Kernel::new(isa, &rule.into(), effort, window::TURN)))
    }
}

#[derive(Clone)]
pub struct SmallPlane {
    kernel: Arc<Kernel>,
    chunks: Chunks,
    flights: Vec<Flight>,
    generation: u64,
    windows_stepped: u64,
    /// Each of these areas is small, and has all the changes of a window. So it may hold a spaceship.
    suspects: Vec<Rect>,
    scratch: Vec<Plane>,
}

impl SmallPlane {
    /// It steps this many generations at a time. Fewer take longer, since nothing can sleep then.
    pub const PASS: u64 = window::PASS as u64;

    /// It takes at most about this much memory for each unit of its [size](Self::size).
    pub const BYTES_PER_UNIT: u64 = chunks::BYTES_PER_CHUNK as u64;

    pub fn new(SmallKernel(kernel): &SmallKernel) -> Self {
        Self {
            kernel: kernel.clone(),
            chunks: Chunks::default(),
            flights: Vec::new(),
            generation: 0,
            windows_stepped: 0,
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
            self.chunks.paint(bitmap, bounds, Ink::Live);
        }
    }

    /// Makes the cells of a bitmap, which is one word wide, alive or dead.
    pub fn paint(&mut self, bitmap: Bitmap, ink: Ink) {
        let Some(bounds) = bitmap.bounds() else { return };
        self.land_flights_if(|flight| flight.bounds().intersection(bounds).is_some());
        self.chunks.paint(bitmap, bounds, ink);
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// Takes the present cells for those of another generation.
    pub fn set_generation(&mut self, generation: u64) {
        self.generation = generation;
    }

    /// Has it step every cell again, as it must when the cells are to follow another rule.
    pub fn wake_all(&mut self) {
        self.land_flights_if(|_| true);
        let mut cells = SmallBitmaps::default();
        self.chunks.copy_to(&mut cells);
        for (_, bounds) in cells.with_bounds() {
            self.chunks.wake(bounds);
        }
    }

    /// Takes better circuits if they have been found and no other plane shares the kernel. Returns whether it did.
    pub fn improve(&mut self) -> bool {
        Arc::get_mut(&mut self.kernel).is_some_and(Kernel::improve)
    }

    /// Returns the cell updates that it has computed so far.
    pub fn updates(&self) -> u128 {
        u128::from(self.windows_stepped) * (window::INNER_SIDE * window::INNER_SIDE * window::PASS) as u128
    }

    /// Returns the number of its chunks of 256×256 cells and of its flights, each of which may land in a new chunk.
    pub fn size(&self) -> usize {
        self.chunks.count() + self.flights.len()
    }

    /// Tells whether everything but the spaceships in flight has repeated in the last pass.
    pub fn is_asleep(&self) -> bool {
        self.chunks.is_asleep()
    }

    /// Steps on to `goal`, unless it falls asleep first. If it is asleep already, it steps one pass.
    pub fn advance_toward(&mut self, goal: u64) {
        let rest = goal - self.generation;
        if rest >= Self::PASS {
            let goal = goal - rest % Self::PASS;
            return self.kernel.isa.run(Advance { plane: self, goal });
        }
        // What repeats in a pass may change in fewer generations, and the other way round.
        self.wake_all();
        self.kernel.isa.run(Advance { plane: self, goal });
        self.wake_all();
    }

    /// Steps exactly to `goal`.
    pub fn advance_to(&mut self, goal: u64) {
        while self.generation < goal {
            self.advance_toward(goal);
        }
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
    fn step_a_pass<const PARTS: usize>(&mut self, lanes: impl RowLogic<PARTS>, generations: u64) {
        self.land_flights_in_danger(lanes);
        let pass = self.generation / Self::PASS + 1;
        let looks_for_spaceships = pass.is_multiple_of(SPACESHIP_INTERVAL) && generations == Self::PASS;
        while let Some(placement) = self.chunks.next_window(lanes) {
            let before = self.chunks.read(lanes, &placement);
            let mut cells = before;
            window::step(
                lanes,
                &self.kernel,
                &mut cells,
                self.generation..self.generation + generations,
                &mut self.scratch,
            );
            self.windows_stepped += 1;
            let changed = Squares::in_middle(lanes, window::differences(lanes, &before, &cells));
            if let Some(changed) = self.chunks.write(lanes, &placement, &cells, changed)
                && looks_for_spaceships
                && changed.width().max(changed.height()) <= flight::LARGEST_SIDE
            {
                self.suspects.push(changed);
            }
        }
        self.chunks.end_pass();
        self.generation += generations;
        for flight in &mut self.flights {
            flight.advance();
        }
        self.let_spaceships_take_off(lanes);
        if pass.is_multiple_of(TIDYING_INTERVAL) {
            self.chunks.drop_empty();
        }
    }

    fn land_flights_if(&mut self, is_wanted: impl Fn(&Flight) -> bool) {
        for flight in self.flights.extract_if(.., |flight| is_wanted(flight)) {
            flight.paint(&mut self.chunks, Ink::Live);
        }
    }

    /// Flights keep clear of each other, so one that lands endangers no other in this pass.
    #[inline(always)]
    fn land_flights_in_danger<const PARTS: usize>(&mut self, lanes: impl RowLogic<PARTS>) {
        for index in (0..self.flights.len()).rev() {
            if !self.flights[index].is_clear(lanes, &self.chunks) {
                self.flights.swap_remove(index).paint(&mut self.chunks, Ink::Live);
            }
        }
    }

    #[inline(always)]
    fn let_spaceships_take_off<const PARTS: usize>(&mut self, lanes: impl RowLogic<PARTS>) {
        while let Some(area) = self.suspects.pop() {
            if let Some(flight) = Flight::find(lanes, &self.chunks, area)
                && !self.flights.iter().any(|other| flight.may_meet(other))
            {
                flight.paint(&mut self.chunks, Ink::Dead);
                self.flights.push(flight);
            }
        }
    }
}

struct Advance<'a> {
    plane: &'a mut SmallPlane,
    goal: u64,
}

impl VectorCode for Advance<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: RowLogic<PARTS>, const PARTS: usize>(self, lanes: L) {
        loop {
            self.plane.step_a_pass(lanes, (self.goal - self.plane.generation).min(SmallPlane::PASS));
            if self.plane.generation >= self.goal || self.plane.is_asleep() {
                break;
            }
        }
    }
}

/// The newer instruction sets count bits in one instruction.
struct Count<'a>(&'a SmallPlane);

impl VectorCode for Count<'_> {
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
