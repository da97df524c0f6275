//! Cuts rounds into batches that fit a time budget, submits them, and collects them later.

use std::sync::Arc;
use std::time::Duration;

use lifescope_core::error::Result;

use super::pace::effort;
use super::round::Round;
use super::{Batch, Findings, Job, Outcome, Store, Tiled};
use crate::{Census, Engine, Pending, Sample, StepRequest};

/// A card gets nothing of a batch until all its passes have been recorded, so they are limited.
const MAX_PASSES: u64 = 128;

/// A batch that has been submitted and not yet collected.
pub(super) struct InFlight {
    findings: Pending<Findings>,
    effort: f64,
    submitted_at: Duration,
    /// The generation that is confirmed when the batch is collected.
    generation: u64,
    ended_round: Option<EndedRound>,
    counts: Option<Counts>,
}

/// What is needed to make sense of the outcomes of a round.
struct EndedRound {
    jobs: Arc<[Job]>,
    /// When the round ended, as its [`Times`](super::round::Times) count.
    end: u64,
    generations: u64,
}

/// What is needed to make samples of the populations that a batch counts.
struct Counts {
    generations: Vec<u64>,
    /// The tiles that the batch leaves out.
    sleeping: Pending<Census>,
}

impl<S: Store> Tiled<S> {
    /// Returns the time that it took.
    pub(super) async fn step_toward(&mut self, request: StepRequest) -> Result<Duration> {
        let started = self.clock.now();
        self.time_a_trip().await?;
        let mut spent = Duration::ZERO;
        while self.counters.generation < request.goal {
            let generation = self.counters.generation;
            let stride = self.store.stride_for(request.next_stop(generation) - generation);
            let round = self.round_for(stride).await?;
            if self.schedule.list.jobs.is_empty() {
                self.skip_ahead(&request).await?;
            } else {
                self.store.warm_up(&self.tiles, generation, stride).await?;
                let time = self.time_for_a_batch(request.budget, spent);
                self.submit_batch(round, &request, time);
                self.collect_all_but(self.properties.queue_length()).await?;
            }
            spent = self.clock.since(started);
            // With a full queue, the next turn would wait for a whole batch.
            let is_queue_full =
                self.properties.works_beside_host && self.in_flight.len() == self.properties.queue_length();
            let next_wait = if is_queue_full { self.time_for_a_batch(request.budget, spent) } else { Duration::ZERO };
            if spent + next_wait >= request.budget {
                break;
            }
        }
        Ok(spent)
    }

    /// Makes the other side hold the cells a full stride ahead, and returns the outcome for each job.
    /// This is a pass that is never completed, so it moves nothing on.
    pub(super) async fn look_ahead(&mut self, compares: bool) -> Result<Vec<Outcome>> {
        let stride = self.properties.stride;
        self.round_for(stride).await?;
        self.next_job = 0;
        let jobs = self.schedule.list.jobs.clone();
        let generation = self.counters.generation;
        let mut outcomes = Vec::new();
        let mut first_job = 0;
        while first_job < jobs.len() {
            self.store.warm_up(&self.tiles, generation, stride).await?;
            let range = first_job..jobs.len().min(first_job + self.jobs_within(StepRequest::SLICE));
            first_job = range.end;
            let batch = Batch { jobs: &jobs, range, passes: 1, generation, stride, compares, counted_passes: &[] };
            let completes_the_pass = batch.completes_a_pass();
            let findings = self.store.step(&self.tiles, batch);
            if completes_the_pass {
                self.store.swap_sides();
            }
            if compares || !completes_the_pass {
                outcomes = findings.await?.outcomes;
            }
        }
        self.sides_show_activity = true;
        Ok(outcomes)
    }

    pub(super) async fn finish_batches(&mut self) -> Result<()> {
        self.collect_all_but(0).await
    }

    /// Collects the outcomes of all rounds but the latest, which keeps the card busy during planning.
    pub(super) async fn hear_of_earlier_rounds(&mut self) -> Result<()> {
        while self.in_flight.iter().filter(|batch| batch.ended_round.is_some()).count() > 1 {
            self.collect_all_but(self.in_flight.len() - 1).await?;
        }
        self.planning_started = self.properties.works_beside_host.then(|| self.clock.now());
        Ok(())
    }

    async fn time_a_trip(&mut self) -> Result<()> {
        if self.properties.works_beside_host && self.round_length.trip.is_none() {
            let started = self.clock.now();
            self.store.ping().await?;
            self.round_length.trip = Some(self.clock.since(started));
        }
        Ok(())
    }

    /// When everything sleeps, it is the same again after any number of passes.
    async fn skip_ahead(&mut self, request: &StepRequest) -> Result<()> {
        self.finish_batches().await?;
        let stop = request.next_stop(self.counters.generation);
        let generation = stop - (stop - self.counters.generation) % self.stride;
        if request.wants_sample_of(generation) {
            let population = self.census().await?.population;
            self.counters.samples.push(Sample::new(generation, population));
        }
        self.counters.arrive_at(generation);
        Ok(())
    }

    fn time_for_a_batch(&self, budget: Duration, spent: Duration) -> Duration {
        if self.properties.works_beside_host {
            // The batches left in flight then last until the caller is back for more.
            budget / self.properties.queue_length() as u32
        } else {
            budget.saturating_sub(spent).max(budget / 4)
        }
    }

    /// How many jobs can each have a pass in `time`. It is never so few that the hardware idles.
    fn jobs_within(&self, time: Duration) -> usize {
        let affordable = self.throughput.effort_within(time) / self.effort_per_job();
        let list = self.schedule.list.jobs.len();
        (affordable as usize).clamp(self.properties.parallel_jobs.min(list), list * MAX_PASSES as usize)
    }

    fn effort_per_job(&self) -> f64 {
        let list = &self.schedule.list;
        effort(list.cells as f64 / list.jobs.len() as f64, self.stride)
    }

    /// How many passes of the present stride can follow each other before the request needs another stride.
    fn passes_to_a_change(&self, request: &StepRequest) -> u64 {
        let generation = self.counters.generation;
        let to_next_stop = request.next_stop(generation) - generation;
        let fits_all_samples = request.sampling.is_some_and(|sampling| {
            self.store.stride_for(sampling.every) == self.stride
                && sampling.every.is_multiple_of(self.stride)
                && to_next_stop.is_multiple_of(self.stride)
        });
        let generations = if fits_all_samples { request.goal - generation } else { to_next_stop };
        generations / self.stride
    }

    fn submit_batch(&mut self, round: Round, request: &StepRequest, time: Duration) {
        let jobs = self.schedule.list.jobs.clone();
        let generation = self.counters.generation;
        let stride = self.stride;
        let affordable_jobs = self.jobs_within(time);
        let range = self.next_job..jobs.len().min(self.next_job + affordable_jobs);
        let affordable_passes = if range.len() == jobs.len() { (affordable_jobs / jobs.len()) as u64 } else { 1 };
        let passes_left = (round.end.saturating_sub(self.times.submitted) / stride).max(1);
        let passes = affordable_passes.min(passes_left).min(self.passes_to_a_change(request));
        let compares = passes == passes_left;

        let completed_passes = if range.end == jobs.len() { passes } else { 0 };
        let generation_after = |pass: &u64| generation + pass * stride;
        let counted_passes =
            Vec::from_iter((1..=completed_passes).filter(|pass| request.wants_sample_of(generation_after(pass))));
        let counts = (!counted_passes.is_empty()).then(|| Counts {
            generations: counted_passes.iter().map(generation_after).collect(),
            sleeping: self.census_of_sleeping_tiles(),
        });

        let effort = self.effort_per_job() * range.len() as f64 * passes as f64;
        let submitted_at = self.clock.now();
        self.next_job = range.end % jobs.len();
        let batch = Batch { jobs: &jobs, range, passes, generation, stride, compares, counted_passes: &counted_passes };
        let findings = self.store.step(&self.tiles, batch);
        if let Some(started) = self.planning_started.take() {
            self.round_length.planning = self.clock.since(started);
        }

        // Part of a full pass leaves the other side a stride behind in some rows and ahead in others.
        let is_full_stride = stride == self.properties.stride;
        self.sides_show_activity = is_full_stride && (completed_passes > 0 || self.sides_show_activity);
        if completed_passes > 0 {
            self.count_as_stepped(completed_passes * stride);
        }
        let ended_round = (compares && completed_passes > 0).then(|| self.end_round());
        let generation = self.counters.generation;
        self.in_flight.push_back(InFlight { findings, effort, submitted_at, generation, ended_round, counts });
    }

    fn count_as_stepped(&mut self, generations: u64) {
        self.times.submitted += generations;
        self.counters.generation += generations;
        self.counters.updates += u128::from(generations) * u128::from(self.schedule.list.cells);
        self.censuses.note_stepped(&self.schedule.list.jobs);
        if self.alternates && !self.stride.is_multiple_of(2) {
            // The next pass begins with the other of the rule's two steps.
            self.note_unlike_passes();
        }
    }

    fn end_round(&mut self) -> EndedRound {
        let end = self.times.submitted;
        let generations = end - self.times.compared;
        self.times.compared = end;
        self.round = None;
        EndedRound { jobs: self.schedule.list.jobs.clone(), end, generations }
    }

    /// Collects the oldest batches until only `kept` are in flight.
    async fn collect_all_but(&mut self, kept: usize) -> Result<()> {
        while self.in_flight.len() > kept
            && let Some(batch) = self.in_flight.pop_front()
        {
            if let Err(error) = self.collect(batch).await {
                // Nothing after a failed batch can be trusted.
                self.in_flight.clear();
                self.counters.generation = self.counters.confirmed;
                return Err(error);
            }
        }
        Ok(())
    }

    async fn collect(&mut self, batch: InFlight) -> Result<()> {
        let findings = batch.findings.await?;
        let finished_at = self.clock.now();
        self.throughput.note_batch(batch.effort, batch.submitted_at, finished_at);
        if let Some(counts) = batch.counts {
            let sleeping = counts.sleeping.await?.population;
            for (generation, awake) in counts.generations.into_iter().zip(findings.populations) {
                self.counters.samples.push(Sample::new(generation, sleeping + u128::from(awake)));
            }
        }
        if let Some(round) = batch.ended_round {
            self.schedule.note_outcomes(&mut self.tiles, &round.jobs, &findings.outcomes);
            self.times.recorded = round.end;
            self.round_length.note_round(round.generations, finished_at);
        }
        self.counters.confirmed = batch.generation;
        Ok(())
    }
}
