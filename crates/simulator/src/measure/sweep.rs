//! Runs soups of many densities until they settle, and sums up how long they live and what they leave.

use std::num::NonZeroUsize;
use std::ops::{ControlFlow, Range};

use lifescope_core::error::{ProgressFn, Result, invalid};
use lifescope_core::grid::{Point, Soup, Topology};
use lifescope_core::progress::Progress;
use lifescope_core::rule::Rule;
use lifescope_engine::{Backend, Universe};

use super::identify;
use super::repeating::{Onset, onsets};
use crate::{Batch, Context, EngineChoice};

/// In a larger soup much falls asleep long before the end, of which a batch makes no use.
const MAX_CELLS_IN_A_BATCHED_SOUP: u128 = 1 << 15;
/// The soups that are run together have about this many cells.
const CELLS_AT_ONCE: u128 = 1 << 22;

/// Soups of several densities, each of which is run until it settles.
#[derive(Clone, Debug, PartialEq)]
pub struct Sweep {
    /// Each is from 0 to 1.
    pub densities: Vec<f64>,
    /// Each density is run with the seeds below this.
    pub seeds: u64,
    /// The soups fill this grid, which is bounded.
    pub topology: Topology,
    /// The rule to run.
    pub rule: Rule,
    /// A soup that has not settled by this generation is given up.
    pub limit: u64,
}

/// How the values of one quantity lie.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Spread {
    /// The average.
    pub mean: f64,
    /// This is the standard deviation of a sample, and 0 for a single value.
    pub deviation: f64,
    /// The least value.
    pub min: f64,
    /// The greatest value.
    pub max: f64,
}

impl Spread {
    fn of(values: &[f64]) -> Option<Self> {
        let min = values.iter().copied().reduce(f64::min)?;
        let max = values.iter().copied().reduce(f64::max)?;
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        Some(Self { mean, deviation: (squares / (count - 1.0).max(1.0)).sqrt(), min, max })
    }
}

/// What the soups of one density have come to. The spreads are of those that settled, if any did.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct SweepRow {
    /// The share of cells that began alive.
    pub density: f64,
    /// How many soups were run.
    pub soups: u64,
    /// How many of them had not settled by the limit.
    pub unsettled: u64,
    /// The generations that they took to settle.
    pub lifetime: Option<Spread>,
    /// The share of cells that were alive by then.
    pub final_density: Option<Spread>,
}

impl Sweep {
    /// The torus that the command line uses.
    pub const DEFAULT_SIZE: [u64; 2] = [256, 256];
    /// The limit that the command line uses.
    pub const DEFAULT_LIMIT: u64 = 100_000;

    /// Lists densities a `step` apart. They are rounded, so that three steps of 0.05 are the soup of 0.15.
    pub fn densities(from: f64, to: f64, step: f64) -> Vec<f64> {
        const SCALE: f64 = 1e12;
        let each = (0..).map(|steps: u32| ((from + f64::from(steps) * step) * SCALE).round() / SCALE);
        each.take_while(|&density| density <= to).collect()
    }

    /// Runs it on the CPU, and gives `on_row` the row of each density as that is finished.
    pub fn run(&self, context: &Context, on_row: &mut dyn FnMut(SweepRow)) -> Result<()> {
        if self.seeds == 0 || self.topology.grid().is_none() {
            return Err(invalid!("a sweep needs a bounded grid, and at least one soup of each density"));
        }
        let context = context.clone().with_engine(EngineChoice::Cpu);
        let area = self.topology.extent().area();
        let at_once = ((CELLS_AT_ONCE / area) as usize).max(context.threads().get());
        for (index, &density) in self.densities.iter().enumerate() {
            let mut ashes = Vec::new();
            for first in (0..self.seeds).step_by(at_once) {
                let share = (index as f64 + first as f64 / self.seeds as f64) / self.densities.len() as f64;
                let seeds = first..self.seeds.min(first.saturating_add(at_once as u64));
                ashes.extend(self.run_soups(&reporting_only(&context, share), density, seeds)?.into_iter().flatten());
            }
            on_row(SweepRow {
                density,
                soups: self.seeds,
                unsettled: self.seeds - ashes.len() as u64,
                lifetime: Spread::of(&Vec::from_iter(ashes.iter().map(|ash| ash.generation as f64))),
                final_density: Spread::of(&Vec::from_iter(ashes.iter().map(|ash| ash.population as f64 / area as f64))),
            });
        }
        Ok(())
    }

    /// Nearly all small soups come to repeat in a batch. The rest, such as one with a glider left, are identified.
    fn run_soups(&self, context: &Context, density: f64, seeds: Range<u64>) -> Result<Vec<Option<Onset>>> {
        let soup_of = |seed: u64| Soup::new(self.topology.extent(), density, seed);
        let soups: Vec<Soup> = seeds.map(soup_of).collect::<Result<_>>()?;
        let mut ashes = match self.batch() {
            Some(batch) => {
                let cells = Vec::from_iter(soups.iter().map(states_of)).concat();
                onsets(&batch, context, &cells, soups.len(), self.limit)?
            }
            None => soups.iter().map(|_| None).collect(),
        };
        let open = Vec::from_iter(soups.iter().zip(&mut ashes).filter(|(_, ash)| ash.is_none()));
        // The threads take a soup each, unless there are too few soups for that.
        let single = context.cpu().clone().with_threads(NonZeroUsize::MIN);
        let (outer, inner) =
            if open.len() < context.threads().get() { (&single, context.cpu()) } else { (context.cpu(), &single) };
        let settle = |(soup, ash): (&Soup, &mut Option<Onset>)| {
            self.identify_soup(inner, soup, &mut |share| context.progress().report(share)).map(|found| *ash = found)
        };
        outer.threads()?.map(open.into_iter(), settle).into_iter().collect::<Result<()>>()?;
        Ok(ashes.into_iter().map(|ash| ash.filter(|ash| ash.generation <= self.limit)).collect())
    }

    /// The trails of History and Super are no part of a soup's life.
    fn plain_rule(&self) -> Rule {
        self.rule.plain().unwrap_or_else(|| self.rule.clone())
    }

    fn batch(&self) -> Option<Batch> {
        let grid = self.topology.extent();
        let suits = grid.area() <= MAX_CELLS_IN_A_BATCHED_SOUP;
        let batch = Batch::new(grid.width() as usize, grid.height() as usize, self.topology.edges()).ok()?;
        (suits && !self.topology.is_twisted()).then(|| batch.with_rule(self.plain_rule()))
    }

    fn identify_soup(&self, backend: &Backend, soup: &Soup, on_progress: ProgressFn) -> Result<Option<Onset>> {
        on_progress(0.0)?;
        let mut universe = Universe::new(backend, self.topology, &self.plain_rule())?;
        universe.fill_with_progress(soup, on_progress)?;
        let found = identify(&mut universe, backend, self.limit, &mut |_| {}, on_progress)?;
        let Some(verdict) = found.verdict else { return Ok(None) };
        let mut ash = found.at_onset.unwrap_or(universe);
        ash.advance_with_progress(verdict.since - ash.generation(), on_progress)?;
        Ok(Some(Onset { generation: verdict.since, population: ash.census()?.population as u64 }))
    }
}

/// Returns a context whose work reports this one `share`, however far each piece of it has got.
fn reporting_only(context: &Context, share: f64) -> Context {
    let progress = context.progress().clone();
    let listener =
        move |_| if progress.report(share).is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    context.clone().with_progress(Progress::with_listener(listener))
}

/// Returns a byte for each cell, row by row.
fn states_of(soup: &Soup) -> Vec<u8> {
    let area = soup.area();
    let mut states = Vec::new();
    for y in area.top..area.bottom {
        for x in (area.left..area.right).step_by(512) {
            let words = soup.row_at(Point::new(x, y));
            let cells = (area.right - x).min(512) as usize;
            states.extend((0..cells).map(|cell| (words[cell / 64] >> (cell % 64) & 1) as u8));
        }
    }
    states
}

#[cfg(test)]
mod tests {
    use lifescope_core::grid::Edges;

    use super::*;

    #[test]
    fn trails_do_not_count() {
        let ashes = ["Life", "LifeHistory"].map(|rule| {
            let topology = Topology::new(18, 14, Edges::Wrap).unwrap();
            let sweep = Sweep { densities: Vec::new(), seeds: 0, topology, rule: rule.parse().unwrap(), limit: 3000 };
            sweep.run_soups(&Context::new(&Default::default()), 0.3, 0..4).unwrap()
        });
        assert!(ashes[0] == ashes[1] && ashes[0][0].is_some());
    }

    #[test]
    fn a_batch_finds_what_identifying_finds() {
        let context = Context::new(&Default::default());
        for (rule, edges) in [
            ("B3/S23", Edges::Wrap),
            ("B3/S23", Edges::Dead),
            ("345/2/4", Edges::Wrap),
            ("B0123478/S01234678", Edges::Wrap),
        ] {
            let topology = Topology::new(18, 14, edges).unwrap();
            let sweep = Sweep { densities: Vec::new(), seeds: 0, topology, rule: rule.parse().unwrap(), limit: 300 };
            let alone = |seed| {
                let soup = Soup::new(topology.extent(), 0.3, seed).unwrap();
                sweep.identify_soup(context.cpu(), &soup, &mut |_| Ok(())).unwrap()
            };
            assert_eq!(sweep.run_soups(&context, 0.3, 0..60).unwrap(), Vec::from_iter((0..60).map(alone)), "{rule}");
        }
    }
}
