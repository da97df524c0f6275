//! Keeps the card supplied with soups and with the shapes that it may count, and gives its counts their names.

use std::sync::Mutex;
use std::time::Duration;

use lifescope_core::error::Result;
use lifescope_core::platform::clock::Clock;
use lifescope_core::platform::machine::thread_time;
use lifescope_core::platform::threads::{block_on, lock};
use lifescope_core::sorting::sort_by_key;
use lifescope_engine::gpu::{FinishedBatch, SoupResults, SoupRunner, longest_batch_from};
use rustc_hash::FxHashMap;

use super::gpu_work::GpuWork;
use super::ledger::{Ledger, PartId, Task};
use super::tally::{LISTED_SOUPS, Tally};
use crate::census::KnownShape;

/// A batch has about as many soups as the card does in this time. The first are small, since the card can count
/// nothing yet, and since some rules keep the host busy for long with each soup.
const BATCH_TIME: Duration = Duration::from_millis(500);
const SMALLEST_BATCH: u64 = 16;

/// The card pauses while so many soups that it has handed back are waiting.
const MAX_WAITING_SOUPS: usize = 4096;

pub(super) struct GpuFeed {
    runner: SoupRunner,
    clock: Clock,
    /// These are the batches on the card, by their first soups.
    batches: FxHashMap<u64, PartId>,
    /// These are the kinds that the card counts, and the objects of each shape as indices into them.
    kinds: Vec<String>,
    kinds_in_shapes: Vec<Vec<usize>>,
    /// The card does not tell which soups make a shape. So each of these waits for the first soups of some kind.
    waiting_shapes: FxHashMap<String, Vec<KnownShape>>,
    /// The haul had so many soups when the shapes were last looked at.
    soups_seen: u64,
    work: GpuWork,
}

impl GpuFeed {
    pub fn new(runner: SoupRunner, clock: Clock, ledger: &mut Ledger) -> Self {
        ledger.new_shapes = Some(Vec::new());
        Self {
            runner,
            clock,
            batches: FxHashMap::default(),
            kinds: Vec::new(),
            kinds_in_shapes: Vec::new(),
            waiting_shapes: FxHashMap::default(),
            soups_seen: 0,
            work: GpuWork::default(),
        }
    }

    pub fn soups_done(&self) -> u64 {
        self.runner.totals().soups
    }

    pub fn work(&self, ledger: &Ledger) -> GpuWork {
        GpuWork { totals: self.runner.totals(), host_time: self.work.host_time + ledger.finishing_time, ..self.work }
    }

    /// Lets the card work for a moment, and returns whether it had anything to do.
    pub fn take_a_turn(&mut self, ledger: &Mutex<Ledger>, soups_per_second: f64) -> Result<bool> {
        let started = processor_time(&self.clock);
        if !self.supply(&mut lock(ledger), soups_per_second) {
            return Ok(false);
        }
        let supplied = processor_time(&self.clock);
        let results = block_on(self.runner.run())?;
        let collected = processor_time(&self.clock);
        self.add_results(results, &mut lock(ledger));
        self.work.host_time += (supplied - started) + (processor_time(&self.clock) - collected);
        // By the clock, this would be mostly waiting.
        self.work.driver_time =
            thread_time().map(|_| self.work.driver_time.unwrap_or_default() + (collected - supplied));
        Ok(true)
    }

    /// Leaves the soups that are on the card to the CPU.
    pub fn give_up(self, ledger: &mut Ledger) {
        ledger.new_shapes = None;
        for id in self.batches.into_values() {
            ledger.give_back(id);
        }
    }

    /// Returns whether the card should run.
    fn supply(&mut self, ledger: &mut Ledger, soups_per_second: f64) -> bool {
        if ledger.waiting_soups() >= MAX_WAITING_SOUPS {
            return false;
        }
        let size = ((soups_per_second * BATCH_TIME.as_secs_f64()) as u64).max(SMALLEST_BATCH);
        while self.runner.wants_a_batch()
            && let Some((id, soups)) = ledger.take(|first| size.min(longest_batch_from(first)))
        {
            self.batches.insert(soups.start, id);
            self.runner.add_batch(soups);
        }
        if std::mem::replace(&mut self.soups_seen, ledger.haul.soups()) != self.soups_seen {
            self.runner.set_notable_lifespan(ledger.haul.tally.notable_lifespan());
            self.add_shapes(ledger);
        }
        !self.batches.is_empty()
    }

    fn add_shapes(&mut self, ledger: &mut Ledger) {
        let mut shapes = ledger.new_shapes.replace(Vec::new()).unwrap_or_default();
        let first_missing = ledger.first_missing().unwrap_or(u64::MAX);
        let objects = &ledger.haul.tally.objects;
        let has_first_soups = |apgcode: &String| {
            let last_listed = objects.get(apgcode).and_then(|find| find.soups().get(LISTED_SOUPS - 1));
            last_listed.is_some_and(|&last| last < first_missing)
        };
        shapes.extend(
            self.waiting_shapes.extract_if(|apgcode, _| has_first_soups(apgcode)).flat_map(|(_, shapes)| shapes),
        );
        for shape in shapes {
            if let Some(apgcode) = shape.apgcodes.iter().find(|apgcode| !has_first_soups(apgcode)) {
                self.waiting_shapes.entry(apgcode.clone()).or_default().push(shape);
            } else if self.runner.add_shape(shape.bitmap()) {
                let kinds = shape.apgcodes.into_iter().map(|apgcode| self.index_of(apgcode)).collect();
                self.kinds_in_shapes.push(kinds);
            }
        }
    }

    fn index_of(&mut self, apgcode: String) -> usize {
        self.kinds.iter().position(|kind| *kind == apgcode).unwrap_or_else(|| {
            self.kinds.push(apgcode);
            self.kinds.len() - 1
        })
    }

    fn add_results(&mut self, SoupResults { mut handed_back, finished }: SoupResults, ledger: &mut Ledger) {
        sort_by_key(&mut handed_back, |soup| soup.soup);
        for soup in handed_back {
            ledger.hand_back(soup);
        }
        for FinishedBatch { soups, counts } in finished {
            let id = self.batches.remove(&soups.start).expect("the batch was on the card");
            ledger.add_task(id, &Task::Search(soups), &self.tally_of(&counts));
        }
    }

    fn tally_of(&self, counts_of_shapes: &[u32]) -> Tally {
        let mut counts = vec![0; self.kinds.len()];
        for (&count, kinds) in counts_of_shapes.iter().zip(&self.kinds_in_shapes) {
            for &kind in kinds {
                counts[kind] += u64::from(count);
            }
        }
        let mut tally = Tally::default();
        for (apgcode, count) in self.kinds.iter().zip(counts).filter(|&(_, count)| count > 0) {
            tally.add_objects(apgcode, count, &[]);
        }
        tally
    }
}

/// Returns the time that this thread has worked, or else the time by the clock.
pub(super) fn processor_time(clock: &Clock) -> Duration {
    thread_time().unwrap_or_else(|| clock.now())
}
