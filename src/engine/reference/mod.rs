//! The reference engine: everything done one cell at a time, sharing no stepping with the others.

mod boards;

use std::time::{Duration, Instant};

use boards::{Array, Board, Set};

use super::{Census, Engine, Ink, Layer, Progress};
use crate::error::{Error, Result, Watch, invalid};
use crate::grid::{Cells, Frame, Picture, Point, Rect, Run, Soup, Tally, Topology};
use crate::rule::Rule;

const MAX_ARRAY_CELLS: u128 = 1 << 26;

pub(super) struct Reference {
    board: Box<dyn Board>,
    rule: Rule,
    max_memory: u64,
}

impl Reference {
    pub fn new(topology: Topology, rule: &Rule, max_memory: u64) -> Self {
        let is_small = topology.extent().area() <= MAX_ARRAY_CELLS;
        let board: Box<dyn Board> =
            if is_small { Box::new(Array::new(topology)) } else { Box::new(Set::new(topology)) };
        Self { board, rule: rule.clone(), max_memory }
    }

    fn check_room(&self, more_cells: u128) -> Result<()> {
        let (needed, most) = (self.board.memory(more_cells) >> 20, self.max_memory >> 20);
        if needed > most.into() {
            return Err(Error::TooLarge(format!("the reference engine needs {needed} MiB of memory and has {most}")));
        }
        Ok(())
    }
}

fn no_activity<T>() -> Result<T> {
    Err(invalid!("the reference engine does not track what has settled"))
}

impl Engine for Reference {
    fn set_rule(&mut self, rule: &Rule) -> Result<()> {
        self.rule = rule.clone();
        Ok(())
    }

    fn advance(&mut self, progress: &mut Progress, goal: u64, budget: Duration) -> Result<()> {
        let started = Instant::now();
        while progress.generation < goal {
            self.check_room(0)?;
            progress.updates += self.board.step(&self.rule, progress.generation) as u128;
            progress.generation += 1;
            if started.elapsed() >= budget {
                break;
            }
        }
        Ok(())
    }

    fn paint(&mut self, cells: &Cells, ink: Ink) -> Result<()> {
        self.check_room(cells.population().into())?;
        cells.iter().for_each(|cell| self.board.set(cell, if ink == Ink::Live { cells.state(cell) } else { 0 }));
        Ok(())
    }

    fn fill(&mut self, soup: &Soup, _watch: Watch) -> Result<()> {
        self.check_room(soup.area().area())?;
        soup.area().points().for_each(|cell| self.board.set(cell, soup.is_alive(cell).into()));
        Ok(())
    }

    fn read(&mut self, area: Rect) -> Result<Cells> {
        let inside = self.board.live().filter(|&(cell, _)| area.contains(cell));
        Ok(Cells::from_runs(inside.map(|(start, state)| Run { start, length: 1, state })))
    }

    fn strips(&self) -> Vec<Rect> {
        vec![Rect::EVERYTHING]
    }

    fn packed_size(&self) -> u64 {
        (self.board.memory(0) / 8) as u64
    }

    fn census(&mut self) -> Result<Census> {
        let alone = |(cell, _): (Point, u8)| Census { population: 1, bounds: Some(Rect::new(cell.x, cell.y, 1, 1)) };
        Ok(self.board.live().map(alone).fold(Census::default(), Census::merge))
    }

    fn look_ahead(&mut self, _generation: u64) -> Result<()> {
        no_activity()
    }

    fn picture(&mut self, frame: Frame, _layer: Layer) -> Result<Picture> {
        let (mut tally, samples) = (Tally::new(frame), frame.samples);
        let in_samples = self.board.live().map(|(cell, _)| Point::new(cell.x >> frame.level, cell.y >> frame.level));
        for Point { x, y } in in_samples.filter(|&sample| samples.contains(sample)) {
            tally.counts[((y - samples.top) * samples.width() + x - samples.left) as usize] += 1;
        }
        Ok(tally.finish())
    }

    fn next_activity(&mut self, _generation: u64, _after: Option<Point>) -> Result<Option<Rect>> {
        no_activity()
    }
}
