//! The reference engine: everything done one cell at a time, sharing no stepping with the others.

mod boards;
mod surroundings;

use boards::{Array, Board, Set};
use lifescope_core::error::{Error, ProgressFn, Result, invalid};
use lifescope_core::grid::{Cells, Frame, Picture, Point, Rect, Run, Soup, Strip, Tally, Topology};
use lifescope_core::memory::Reservation;
use lifescope_core::platform::clock::Clock;
use lifescope_core::rule::{Rule, SquareRule};
pub use surroundings::Surroundings;

use super::{Census, Counters, Engine, Ink, Layer, Pending, Sample, StepRequest, ready};

const MAX_ARRAY_CELLS: u128 = 1 << 26;

pub(super) struct Reference {
    board: Box<dyn Board>,
    rule: Rule,
    memory: Reservation,
    clock: Clock,
    counters: Counters,
}

impl Reference {
    pub fn new(topology: Topology, rule: &Rule, memory: Reservation, clock: Clock) -> Result<Self> {
        let is_small = topology.extent().area() <= MAX_ARRAY_CELLS;
        if topology.is_twisted() && !is_small {
            let cause = format!("the reference engine runs a twisted grid of at most {MAX_ARRAY_CELLS} cells");
            return Err(Error::TooLarge(cause));
        }
        let board: Box<dyn Board> =
            if is_small { Box::new(Array::new(topology)) } else { Box::new(Set::new(topology)) };
        Ok(Self { board, rule: rule.clone(), memory, clock, counters: Counters::default() })
    }

    fn make_room(&mut self, more_cells: u128) -> Result<()> {
        let needed = self.board.memory(more_cells).try_into().unwrap_or(u64::MAX);
        self.memory.resize_for(needed, "the reference engine")
    }
}

fn no_activity<T>() -> Result<T> {
    Err(invalid!("the reference engine does not track what has settled"))
}

impl Engine for Reference {
    fn counters(&self) -> &Counters {
        &self.counters
    }

    fn counters_mut(&mut self) -> &mut Counters {
        &mut self.counters
    }

    fn set_rule(&mut self, rule: &SquareRule) {
        self.rule = rule.clone().into();
    }

    async fn advance(&mut self, request: StepRequest) -> Result<()> {
        let started = self.clock.now();
        while self.counters.generation < request.goal {
            self.make_room(0)?;
            self.counters.updates += self.board.step(&self.rule, self.counters.generation) as u128;
            let generation = self.counters.generation + 1;
            self.counters.arrive_at(generation);
            if request.wants_sample_of(generation) {
                let population = self.board.live().count() as u128;
                self.counters.samples.push(Sample::new(generation, population));
            }
            if self.clock.since(started) >= request.budget {
                break;
            }
        }
        Ok(())
    }

    async fn paint(&mut self, cells: &Cells, ink: Ink) -> Result<()> {
        self.make_room(cells.population().into())?;
        cells.iter().for_each(|cell| self.board.set(cell, if ink == Ink::Live { cells.state(cell) } else { 0 }));
        Ok(())
    }

    async fn fill(&mut self, soup: &Soup, _on_progress: ProgressFn<'_>) -> Result<()> {
        self.make_room(soup.area().area())?;
        soup.area().points().for_each(|cell| self.board.set(cell, soup.is_alive(cell).into()));
        Ok(())
    }

    async fn read(&mut self, area: Rect) -> Result<Cells> {
        let inside = self.board.live().filter(|&(cell, _)| area.contains(cell));
        Ok(Cells::from_runs(inside.map(|(start, state)| Run { start, length: 1, state })))
    }

    fn strips(&self) -> Result<Vec<Strip>> {
        Ok(vec![Strip { area: Rect::EVERYTHING, bytes: self.packed_size() }])
    }

    fn packed_size(&self) -> u64 {
        (self.board.memory(0) / 8) as u64
    }

    fn census(&mut self) -> Pending<Census> {
        let alone = |(cell, _): (Point, u8)| Census::new(1, Some(Rect::new(cell.x, cell.y, 1, 1)));
        ready(self.board.live().map(alone).fold(Census::default(), Census::merge))
    }

    async fn digest(&mut self) -> Result<u64> {
        Ok(self.read(Rect::EVERYTHING).await?.digest())
    }

    async fn picture(&mut self, frame: Frame, layer: Layer) -> Result<Pending<Picture>> {
        if layer == Layer::Activity {
            return no_activity();
        }
        let mut tally = Tally::new(frame);
        let samples = frame.samples;
        let in_samples = self.board.live().map(|(cell, _)| Point::new(cell.x >> frame.level, cell.y >> frame.level));
        for Point { x, y } in in_samples.filter(|&sample| samples.contains(sample)) {
            tally.counts[((y - samples.top) * samples.width() + x - samples.left) as usize] += 1;
        }
        Ok(ready(tally.finish()))
    }

    async fn next_activity(&mut self, _after: Option<Point>) -> Result<Option<Rect>> {
        no_activity()
    }
}
