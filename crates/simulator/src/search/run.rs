//! Runs a search on all threads. The calling thread also feeds the card, and reports.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use lifescope_core::error::{Error, Result};
use lifescope_core::platform::threads::{block_on, lock, sleep, yield_now};
use lifescope_core::rule::Effort;
use lifescope_core::warning::WarningKind;
use lifescope_engine::cpu::SmallKernel;
use lifescope_engine::{Backend, StepRequest};

use super::gpu_feed::{GpuFeed, processor_time};
use super::ledger::{Ledger, Task};
use super::settling::KeepGoing;
use super::worker::Worker;
use super::{Haul, MANY_SOUPS, SearchOutcome, SearchSpec};
use crate::census::Stepper;

const REPORT_INTERVAL: Duration = Duration::from_millis(100);
/// A thread with nothing to do looks again after this long.
const NAP: Duration = Duration::from_millis(1);
/// A thread begins with so many soups at a time, and goes on with as many as take a slice.
const FIRST_CHUNK: u64 = 4;

/// It is shown the outcome so far, about ten times a second. Returning an error ends the search.
pub(crate) type OnReport<'a> = &'a mut dyn FnMut(&SearchOutcome) -> Result<()>;

/// Adds to `haul` those of `soups` that it lacks. It fails only if the search cannot begin.
pub(crate) fn search(haul: Haul, soups: Range<u64>, backend: &Backend, on_report: OnReport) -> Result<SearchOutcome> {
    let spec = haul.spec.clone();
    let rule = spec.square_rule()?;
    let mut outcome = SearchOutcome::new(haul.clone(), backend);
    let mut ledger = Ledger::new(haul, soups);
    let count = ledger.untaken_soups();
    let effort = if count < MANY_SOUPS { Effort::Quick } else { Effort::Thorough };
    let stepper = Stepper::new(&spec.rule)?;
    let kernel = SmallKernel::new(backend.cpu_options().isa, rule, effort);
    let runner = block_on(backend.soup_runner(spec.for_gpu(&stepper, effort)?, count)).unwrap_or_else(|error| {
        outcome.note_gpu_failure(&error);
        None
    });
    let gpu = runner.map(|runner| GpuFeed::new(runner, backend.clock().clone(), &mut ledger));
    let search = Search {
        spec: &spec,
        backend,
        stepper: &stepper,
        kernel: &kernel,
        earlier_time: ledger.haul.time,
        earlier_soups: ledger.haul.soups(),
        ledger: Mutex::new(ledger),
        is_over: AtomicBool::new(false),
        started: backend.clock().now(),
    };
    outcome.ending = search.run(gpu, &mut outcome, on_report);
    search.update(&mut outcome);
    Ok(outcome)
}

struct Search<'a> {
    spec: &'a SearchSpec,
    backend: &'a Backend,
    stepper: &'a Stepper,
    kernel: &'a SmallKernel,
    ledger: Mutex<Ledger>,
    is_over: AtomicBool,
    started: Duration,
    /// The haul had these when this search began.
    earlier_time: Duration,
    earlier_soups: u64,
}

/// One thread's worker, and how many new soups it takes at a time.
struct Searcher<'a> {
    worker: Worker<'a>,
    chunk: u64,
}

/// Ends the search for all threads when one of them leaves, even by a panic.
struct EndsTheSearch<'a>(&'a AtomicBool);

impl Drop for EndsTheSearch<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Search<'_> {
    fn run(&self, gpu: Option<GpuFeed>, outcome: &mut SearchOutcome, on_report: OnReport) -> Result<()> {
        std::thread::scope(|scope| {
            let _guard = EndsTheSearch(&self.is_over);
            for _ in 1..self.threads() {
                let helper = std::thread::Builder::new().spawn_scoped(scope, || self.help());
                helper.map_err(|error| Error::TooLarge(format!("cannot start {} threads: {error}", self.threads())))?;
            }
            self.lead(gpu, outcome, on_report)
        })
    }

    fn help(&self) {
        let _guard = EndsTheSearch(&self.is_over);
        let mut searcher = self.searcher();
        let keep_going = &mut || if self.is_over.load(Ordering::Relaxed) { Err(Error::Cancelled) } else { Ok(()) };
        while let Ok(has_worked) = keep_going().and_then(|()| self.do_a_task(&mut searcher, true, keep_going)) {
            if !has_worked {
                sleep(NAP);
            }
        }
    }

    fn lead(&self, mut gpu: Option<GpuFeed>, outcome: &mut SearchOutcome, on_report: OnReport) -> Result<()> {
        let mut searcher = self.searcher();
        let mut next_report = REPORT_INTERVAL;
        let mut report_if_due = |outcome: &mut SearchOutcome| {
            yield_now();
            if self.elapsed() < next_report {
                return Ok(());
            }
            next_report = self.elapsed() + REPORT_INTERVAL;
            self.update(outcome);
            on_report(outcome)
        };
        while lock(&self.ledger).first_missing().is_some() && !self.is_over.load(Ordering::Relaxed) {
            let has_fed_the_gpu = self.feed(&mut gpu, outcome);
            // A soup can take long, and the card would idle meanwhile. So soups are left to other threads if there are any.
            if !has_fed_the_gpu || self.threads() == 1 {
                let keep_going = &mut || report_if_due(outcome);
                let until = self.elapsed() + StepRequest::SLICE;
                let has_worked = self.do_a_task(&mut searcher, gpu.is_none(), keep_going)?;
                while gpu.is_some() && self.elapsed() < until && self.do_a_task(&mut searcher, false, keep_going)? {}
                if !has_worked && !has_fed_the_gpu {
                    sleep(NAP);
                }
            }
            if let Some(gpu) = &gpu {
                outcome.gpu = Some(gpu.work(&lock(&self.ledger)));
            }
            report_if_due(outcome)?;
        }
        Ok(())
    }

    /// Returns whether the card had anything to do. If it fails, it is dropped.
    fn feed(&self, gpu: &mut Option<GpuFeed>, outcome: &mut SearchOutcome) -> bool {
        let Some(feed) = gpu else { return false };
        // The card sets the pace of its batches, unless the host cannot keep up with it.
        let soups = (lock(&self.ledger).haul.soups() - self.earlier_soups).min(feed.soups_done());
        let soups_per_second = soups as f64 / self.elapsed().max(REPORT_INTERVAL).as_secs_f64();
        feed.take_a_turn(&self.ledger, soups_per_second).unwrap_or_else(|error| {
            outcome.note_gpu_failure(&error);
            gpu.take().expect("there is a card").give_up(&mut lock(&self.ledger));
            false
        })
    }

    /// Finishes soups that the card has handed back, or else searches. Returns whether there was anything to do.
    fn do_a_task(
        &self,
        Searcher { worker, chunk }: &mut Searcher,
        may_search: bool,
        keep_going: KeepGoing,
    ) -> Result<bool> {
        let (id, task, notable) = {
            let mut ledger = lock(&self.ledger);
            // Towards the end the chunks get smaller, so that all threads finish together.
            let share = ledger.untaken_soups() / self.threads() as u64;
            let Some((id, task)) = ledger.take_task(may_search.then_some(share.min(*chunk))) else { return Ok(false) };
            (id, task, ledger.notable_lifespan(id))
        };
        let clock = self.backend.clock();
        let started = processor_time(clock);
        match &task {
            Task::Search(soups) => {
                worker.search(soups.clone(), keep_going)?;
                let scale = StepRequest::SLICE.div_duration_f64(processor_time(clock) - started).min(8.0);
                *chunk = (((soups.end - soups.start) as f64 * scale) as u64).max(1);
            }
            Task::Finish(soups) => worker.finish(soups, keep_going)?,
        }
        let tally = worker.take_tally(notable);

        let mut ledger = lock(&self.ledger);
        ledger.add_task(id, &task, &tally);
        if let Some(shapes) = &mut ledger.new_shapes {
            shapes.extend(worker.take_new_shapes());
        }
        if let Task::Finish(_) = task {
            ledger.finishing_time += processor_time(clock) - started;
        }
        Ok(true)
    }

    fn update(&self, outcome: &mut SearchOutcome) {
        outcome.haul.clone_from(&lock(&self.ledger).haul);
        outcome.haul.time = self.earlier_time.saturating_add(self.elapsed());
    }

    fn searcher(&self) -> Searcher<'_> {
        Searcher { worker: Worker::new(self.spec, self.backend, self.stepper, self.kernel), chunk: FIRST_CHUNK }
    }

    fn threads(&self) -> usize {
        self.backend.cpu_options().threads.get()
    }

    fn elapsed(&self) -> Duration {
        self.backend.clock().since(self.started)
    }
}

impl SearchOutcome {
    fn note_gpu_failure(&mut self, error: &Error) {
        self.warnings.push(WarningKind::GpuReplaced.saying(format!("{error}. The CPU engine has taken over.")));
    }
}
