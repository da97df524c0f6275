//! Runs soups of many densities until they settle, and sums up how long they live and what they leave.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use lifescope_core::error::{ProgressFn, Result, invalid};
use lifescope_core::grid::{Soup, Topology};
use lifescope_core::platform::parallel::Threads;
use lifescope_core::platform::threads::{channel, spawn};
use lifescope_core::progress::Progress;
use lifescope_core::rule::Rule;
use lifescope_core::sorting::sort_by_key;
use lifescope_engine::{Backend, Universe};

use super::identify;
use crate::Context;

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

/// What one soup has come to.
struct Ash {
    seed: u64,
    lifetime: u64,
    density: f64,
}

/// The soups run apart from the caller, which hears of them and stops them through this.
#[derive(Default)]
struct Tally {
    soups_done: AtomicU64,
    progress: Progress,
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
        let threads = Threads::new(context.threads())?;
        // The threads take a soup each, unless there are too few soups for that.
        let threads_per_soup = NonZeroUsize::new((threads.count() as u64 / self.seeds) as usize);
        let backend = context.cpu().clone().with_threads(threads_per_soup.unwrap_or(NonZeroUsize::MIN));
        let tally = Arc::new(Tally::default());
        let (sender, rows) = channel();
        let sweep = self.clone();
        let shared_tally = tally.clone();
        let runner = spawn(move || {
            for &density in &sweep.densities {
                _ = sender.send(sweep.row(&threads, &backend, density, &shared_tally));
            }
        });
        let total = self.seeds as f64 * self.densities.len() as f64;
        let mut relay = || loop {
            context.progress().report(tally.soups_done.load(Ordering::Relaxed) as f64 / total)?;
            match rows.recv_timeout(Duration::from_millis(50)) {
                Ok(row) => on_row(row?),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
        };
        let ending = relay();
        tally.progress.cancel();
        runner.join().expect("running soups does not panic");
        ending
    }

    fn row(&self, threads: &Threads, backend: &Backend, density: f64, tally: &Tally) -> Result<SweepRow> {
        let next_seed = AtomicU64::new(0);
        let run_soups = |_| -> Result<Vec<Ash>> {
            // Soups that run at once must not wait for the same threads.
            let backend = &backend.clone().with_threads(backend.cpu_options().threads);
            let mut ashes = Vec::new();
            let seeds = std::iter::repeat_with(|| next_seed.fetch_add(1, Ordering::Relaxed));
            for seed in seeds.take_while(|&seed| seed < self.seeds) {
                tally.progress.report(0.0)?;
                ashes.extend(self.run_soup(backend, density, seed, &mut |share| tally.progress.report(share))?);
                tally.soups_done.fetch_add(1, Ordering::Relaxed);
            }
            Ok(ashes)
        };
        let mut ashes = Vec::new();
        for part in threads.map(0..threads.count(), run_soups) {
            ashes.extend(part?);
        }
        // Sums are rounded as they grow, so they must go in the same order whatever the threads did.
        sort_by_key(&mut ashes, |ash| ash.seed);
        Ok(SweepRow {
            density,
            soups: self.seeds,
            unsettled: self.seeds - ashes.len() as u64,
            lifetime: Spread::of(&Vec::from_iter(ashes.iter().map(|ash| ash.lifetime as f64))),
            final_density: Spread::of(&Vec::from_iter(ashes.iter().map(|ash| ash.density))),
        })
    }

    fn run_soup(&self, backend: &Backend, density: f64, seed: u64, on_progress: ProgressFn) -> Result<Option<Ash>> {
        let grid = self.topology.extent();
        let mut soup = Universe::new(backend, self.topology, &self.rule)?;
        soup.fill_with_progress(&Soup::new(grid, density, seed)?, on_progress)?;
        let found = identify(&mut soup, backend, self.limit, &mut |_| {}, on_progress)?;
        let Some(verdict) = found.verdict else { return Ok(None) };
        let mut ash = found.at_onset.unwrap_or(soup);
        ash.advance_with_progress(verdict.since - ash.generation(), on_progress)?;
        Ok(Some(Ash { seed, lifetime: verdict.since, density: ash.census()?.population as f64 / grid.area() as f64 }))
    }
}
