//! Starts and stops runs and jumps, and steps them a slice at a time.

use std::time::Duration;

use lifescope_core::error::Result;
use lifescope_simulator::{EngineKind, Sample, Sampling, Simulator, StepRequest};
use web_time::Instant;

use super::Worker;
use crate::simulation::pacing::Pacer;
use crate::simulation::{Reply, Run};

/// The longest that a command waits behind stepping.
const SLICE: Duration = Duration::from_millis(10);
/// On HashLife, the graph gets about this many samples of a jump.
const SAMPLES_IN_A_JUMP: u64 = 256;

impl Worker {
    pub(super) fn set_run(&mut self, run: Option<Run>) {
        if run.is_some_and(|run| !run.resumes) && self.pacer.is_none() {
            self.simulator.mark_for_undo(self.generation());
        }
        self.stop();
        self.pacer = run.map(|run| Pacer::new(run, Instant::now()));
    }

    pub(super) fn step_by(&mut self, generations: u64) {
        let from = self.goal.max(self.generation());
        self.simulator.mark_for_undo(from);
        self.goal = from.saturating_add(generations);
    }

    /// Steps on to `generation` with a progress display, and shows the way there.
    pub(super) fn jump_to(&mut self, generation: u64) {
        self.stop();
        if generation > self.generation() {
            self.simulator.mark_for_undo(self.generation());
            self.goal = generation;
            self.jump_from = Some(self.generation());
            self.outbox.progress.reset();
        }
    }

    /// Ends the run or the jump at the generation reached, and shows that generation at once.
    pub(super) fn stop(&mut self) {
        self.owes_a_census = false;
        if self.jump_from.take().is_some() {
            self.outbox.send(Reply::Task(None));
        }
        let was_running = self.pacer.take().is_some();
        self.reporter.come_to_rest(was_running || self.generation() < self.goal);
        self.goal = self.generation();
    }

    /// Waits for the work in flight, and gives the graph what that has counted.
    pub(super) fn finish_stepping(&mut self) -> Result<()> {
        let finished = self.simulator.finish();
        self.take_samples();
        finished
    }

    pub(super) fn take_samples(&mut self) {
        for sample in self.simulator.take_samples() {
            self.reporter.curve.offer(sample);
        }
    }

    pub(super) fn step(&mut self) -> Result<()> {
        let started = Instant::now();
        let before = self.generation();
        let stride = self.simulator.stride();
        if let Some(pacer) =
            self.pacer.as_mut().filter(|pacer| before >= self.goal && pacer.next_due(stride) <= started)
        {
            let room = u64::MAX - before;
            // At the last generation of all, asking for one more gives the reason to stop.
            let goal = self.simulator.goal_after(pacer.take(started, stride).min(room.max(1)))?;
            self.goal = goal.min(pacer.end.unwrap_or(u64::MAX)).max(before);
        }
        let setting = |simulator: &Simulator| (simulator.topology(), simulator.rule().clone(), simulator.engine_kind());
        let old_setting = setting(&self.simulator);
        let stepped = self.step_for_a_slice(started);
        // Stepping on from the past makes its changes again, and the engine may change by itself.
        if setting(&self.simulator) != old_setting {
            self.send_setup();
        }
        if self.generation() == before && self.jump_from.is_some() {
            // The progress within a long step goes with the status.
            self.reporter.mark_status_stale();
        }
        if self.generation() != before {
            self.changed(started.elapsed());
            self.reporter.meter.record(Instant::now(), self.generation(), self.simulator.updates());
        }
        let is_cancelled = self.jump_from.is_some() && self.outbox.progress.is_cancelled();
        let has_arrived = self.generation() >= self.goal && self.generation() != before;
        let counts_now = has_arrived && self.owes_a_census;
        let has_ended = self.pacer.as_ref().and_then(|pacer| pacer.end).is_some_and(|end| self.generation() >= end);
        if is_cancelled || has_ended || (has_arrived && self.pacer.is_none()) {
            self.stop();
        }
        if is_cancelled && !has_arrived {
            self.tell_of_stopping();
        } else if has_ended {
            self.outbox.send(Reply::Arrived(self.generation()));
        }
        stepped?;
        if self.generation() >= self.goal {
            self.finish_stepping()?;
        }
        if counts_now { self.take_census() } else { Ok(()) }
    }

    /// While the graph shows, this counts every generation that it wants.
    fn step_for_a_slice(&mut self, started: Instant) -> Result<()> {
        while self.generation() < self.goal && started.elapsed() < SLICE {
            let is_watched = self.pacer.as_ref().is_some_and(Pacer::is_unlimited);
            let mut request = StepRequest { is_watched, ..StepRequest::new(self.goal, SLICE) };
            if self.reporter.view().graph {
                let generation = self.generation();
                if self.reporter.curve.next_due() <= generation && !self.simulator.has_work_in_flight() {
                    let population = self.simulator.census()?.population;
                    self.reporter.curve.offer(Sample::new(generation, population));
                }
                request.sampling = self.graph_sampling();
            }
            let stepped = self.simulator.step_toward(request);
            self.take_samples();
            stepped?;
            if self.simulator.has_work_in_flight() {
                // The card has enough to go on with while the window is served.
                break;
            }
        }
        Ok(())
    }

    /// Stopping for every sample would take the speed from HashLife. A run gives the graph one for each slice
    /// anyway, and a jump is cut into a few equal parts.
    fn graph_sampling(&self) -> Option<Sampling> {
        if self.simulator.engine_kind() != EngineKind::HashLife {
            return Some(self.reporter.curve.sampling());
        }
        let every = ((self.goal - self.jump_from?) / SAMPLES_IN_A_JUMP).next_power_of_two();
        Some(Sampling { first: self.goal % every, every })
    }
}
