//! Steps a twisted grid on an engine that knows only dead edges.
//!
//! The engine's grid is one cell larger all round. Before each generation, that border gets a copy of the cells that
//! lie across the edges, and afterwards it is emptied again. So the kernels need not know of twists.

use lifescope_core::error::Result;
use lifescope_core::grid::{Cells, Rect, Run};
use lifescope_core::platform::threads::block_on;

use super::Universe;
use crate::{Engine, Ink, Sample, StepRequest, with_engine};

impl Universe {
    pub(super) fn advance_with_border(&mut self, request: StepRequest) -> Result<()> {
        let clock = self.clock();
        let started = clock.now();
        let grid = self.topology.extent();
        let mut rim = self.read_outline(grid)?;
        while self.generation() < request.goal {
            self.paint_border(&self.seen_across_the_edges(&rim), Ink::Live)?;
            let stepped = self.step_once();
            let border = self.read_outline(grid.grown(1))?;
            self.paint_border(&border, Ink::Dead)?;
            stepped?;

            let generation = self.generation();
            if request.wants_sample_of(generation) {
                let population = self.census()?.population;
                self.counters_mut().samples.push(Sample::new(generation, population));
            }
            if clock.since(started) >= request.budget {
                break;
            }
            rim = self.read_outline(grid)?;
        }
        Ok(())
    }

    /// No caller may see the border, so this finishes the generation however long it takes.
    fn step_once(&mut self) -> Result<()> {
        let request = StepRequest::new(self.generation() + 1, StepRequest::SLICE);
        while self.generation() < request.goal {
            with_engine!(&mut self.engine, engine => block_on(engine.advance(request)))?;
        }
        self.finish()
    }

    fn seen_across_the_edges(&self, rim: &Cells) -> Cells {
        let border = outline(self.topology.extent().grown(1)).into_iter().flat_map(Rect::points);
        let copies = border.filter_map(|start| {
            let state = rim.state(self.topology.wrapped(start)?);
            (state != 0).then_some(Run { start, length: 1, state })
        });
        Cells::from_runs(copies)
    }

    fn read_outline(&mut self, area: Rect) -> Result<Cells> {
        let mut cells = Cells::new();
        for side in outline(area) {
            cells.absorb(with_engine!(&mut self.engine, engine => block_on(engine.read(side)))?);
        }
        Ok(cells)
    }

    fn paint_border(&mut self, cells: &Cells, ink: Ink) -> Result<()> {
        if cells.block_count() == 0 {
            return Ok(());
        }
        with_engine!(&mut self.engine, engine => block_on(engine.paint(cells, ink)))
    }
}

/// Returns the first and last row of `area`, and its first and last column.
fn outline(area: Rect) -> [Rect; 4] {
    [
        Rect { bottom: area.top + 1, ..area },
        Rect { top: area.bottom - 1, ..area },
        Rect { right: area.left + 1, ..area },
        Rect { left: area.right - 1, ..area },
    ]
}
