//! Decides when a universe on `auto` tries its other engine. Times are passed in, and no cell is seen here.
//!
//! The two engines are tried differently. A dense engine shows its speed within milliseconds, so it is probed
//! on a copy. HashLife starts slowly and may then gain without limit, so the universe moves to it for a trial,
//! whose work is kept. The time between tries doubles, which keeps their cost to a small share of a run.

use std::time::Duration;

use lifescope_core::error::Result;

use super::expansion::SMALL_BYTES;

/// The speed of an engine is first judged after this much stepping.
const FIRST_INTERVAL: Duration = Duration::from_millis(8);
/// HashLife gets at least this share of the time that a dense engine has had since the last trial.
const TRIAL_SHARE_OF_INTERVAL: f64 = 0.05;
const ACTIVE_TRIAL: TrialLimits = TrialLimits { share_of_rest: 0.015, intervals: 1.0 };
/// What is mostly asleep nearly always suits HashLife, which needs a while to show it.
const QUIET_TRIAL: TrialLimits = TrialLimits { share_of_rest: 0.2, intervals: 4.0 };
/// A universe is quiet if a generation updates less than this share of its cells.
const QUIET_SHARE: f64 = 0.18;
/// For the limit of a trial, an interval counts as at least this many times as long as moving there and back.
const INTERVAL_PER_MOVE: f64 = 4.0;
/// The first trial takes this long even in a short run, since what grows regularly needs no more than that.
const FIRST_TRIAL: Duration = Duration::from_millis(12);
/// HashLife is promising if it has this share of the dense engine's speed while its memos are still few.
const PROMISING_SPEED: f64 = 0.08;
/// It must also update no more than this share of the cells that the dense engine did. In a soup it finds little to spare.
const PROMISING_UPDATES: f64 = 0.55;
/// A promising trial goes on until all trials have taken this share of the time that the dense engine alone would need.
const PROMISING_SHARE: f64 = 0.25;
const LONGEST_PROMISING_TRIAL: Duration = Duration::from_millis(400);
const SHORTEST_TRIAL: Duration = Duration::from_millis(4);
/// A probe may take this share of the time that HashLife has had since the last one.
const PROBE_SHARE: f64 = 0.05;
/// Cells change their form at about this rate, counted as blocks.
const BYTES_MOVED_PER_SECOND: f64 = 4e8;
/// A dense engine makes tiles and takes its first passes over them at about this rate.
const TILE_BYTES_PROBED_PER_SECOND: f64 = 1e9;
/// No dense engine steps anything that moves faster than this.
const BEYOND_DENSE_ENGINES: f64 = 1e8;
/// HashLife is left only for an engine that is this much faster, since it tends to gain with time.
const MARGIN: f64 = 1.25;
/// HashLife needs several times the memory of a soup to step it.
const TREE_BYTES_PER_PACKED_BYTE: f64 = 8.0;

/// A trial gets more than its least, up to the lower of these two.
struct TrialLimits {
    /// This is a share of the time that the dense engine would still need.
    share_of_rest: f64,
    /// This is a multiple of the time that the dense engine has had since the last trial.
    intervals: f64,
}

/// What it would take to move a universe.
#[derive(Clone, Copy)]
pub(super) struct Sizes {
    pub packed_bytes: f64,
    /// The other engine may take this much memory.
    pub limit: f64,
}

/// What some calls to an engine have done.
#[derive(Clone, Copy, Default)]
pub(super) struct Stepped {
    pub generations: f64,
    pub updates: f64,
    pub time: Duration,
}

impl Stepped {
    /// Returns the generations a second.
    pub fn rate(self) -> f64 {
        self.generations / self.time.as_secs_f64().max(1e-9)
    }

    fn is_promising_beside(self, dense: Self) -> bool {
        let spares_work = self.updates * dense.generations <= PROMISING_UPDATES * dense.updates * self.generations;
        spares_work && self.rate() >= PROMISING_SPEED * dense.rate()
    }

    fn include(&mut self, more: Self) {
        self.generations += more.generations;
        self.updates += more.updates;
        self.time += more.time;
    }
}

/// Finds the generations a second of a dense engine that is at the start of a pass. `step` runs it for a moment, and
/// gives `None` once it is at the goal.
pub(super) fn probe_rate(
    stride: u64,
    hashlife_rate: f64,
    mut step: impl FnMut() -> Result<Option<Stepped>>,
) -> Result<f64> {
    // Generations count only when a pass ends, so timing part of one would give none of them, or all.
    let mut time_a_pass = || -> Result<Stepped> {
        let mut pass = Stepped::default();
        while let Some(more) = step()? {
            pass.include(more);
            let has_lost = hashlife_rate * pass.time.as_secs_f64() >= stride as f64;
            if pass.generations > 0.0 || has_lost {
                break;
            }
        }
        Ok(pass)
    };
    let first = time_a_pass()?;
    if first.generations == 0.0 {
        return Ok(0.0);
    }
    // At first everything is awake, so the second pass tells more.
    let second = time_a_pass()?;
    Ok(if second.time.is_zero() { first.rate() } else { second.rate() })
}

/// A trial of HashLife that is under way.
#[derive(Clone, Copy)]
struct Trial {
    /// This is what the dense engine did just before.
    dense: Stepped,
    /// It may go on for this long while it is promising.
    longest: Duration,
}

pub(super) struct Switching {
    /// The stepping since the last try.
    interval: Duration,
    /// The speed is judged when the interval is this long.
    due: Duration,
    /// This is the second half of the interval.
    recent: Stepped,
    /// The next interval on the dense engine is this long.
    dense_interval: Duration,
    trial: Option<Trial>,
    /// All trials have taken this long.
    time_in_trials: Duration,
    /// This is the dense engine's time before the last trial.
    time_on_dense: Duration,
    /// The generation at which an engine last ran out of memory.
    pub ran_out_at: Option<u64>,
}

impl Switching {
    pub fn new() -> Self {
        Self {
            interval: Duration::ZERO,
            due: FIRST_INTERVAL,
            recent: Stepped::default(),
            dense_interval: FIRST_INTERVAL,
            trial: None,
            time_in_trials: Duration::ZERO,
            time_on_dense: Duration::ZERO,
            ran_out_at: None,
        }
    }

    /// Returns how long the next call may step before there is something to note.
    pub fn budget(&self) -> Duration {
        let next = if self.interval < self.due / 2 { self.due / 2 } else { self.due };
        next.saturating_sub(self.interval).max(SHORTEST_TRIAL / 2)
    }

    pub fn note_stepping(&mut self, stepped: Stepped) {
        if self.interval < self.due / 2 {
            self.recent = Stepped::default();
        }
        self.interval += stepped.time;
        self.recent.include(stepped);
    }

    /// Gives the recent generations a second, if it is time to judge them.
    pub fn rate_if_due(&self) -> Option<f64> {
        (self.interval >= self.due).then(|| self.recent.rate())
    }

    /// Tells whether a dense engine has kept the universe for long enough to be worth improving on.
    pub fn has_stayed_dense(&self) -> bool {
        self.dense_interval.max(self.interval) >= 16 * FIRST_INTERVAL
    }

    /// Decides whether to leave a dense engine of this `rate` for a trial. `remaining` is 0 if no goal is known.
    pub fn begins_trial(&mut self, rate: f64, remaining: u64, sizes: Sizes) -> bool {
        let interval = self.interval.as_secs_f64();
        let rest = remaining as f64 / rate.max(1e-9);
        let there_and_back = 2.0 * sizes.packed_bytes / BYTES_MOVED_PER_SECOND;
        let cells = 8.0 * sizes.packed_bytes;
        let is_quiet = self.recent.updates < QUIET_SHARE * cells * self.recent.generations;
        let limits = if is_quiet { QUIET_TRIAL } else { ACTIVE_TRIAL };
        let longest = limits.intervals * interval.max(INTERVAL_PER_MOVE * there_and_back);
        let mut trial = (limits.share_of_rest * rest).clamp(TRIAL_SHARE_OF_INTERVAL * interval, longest);
        let dense_alone = self.time_on_dense.as_secs_f64() + interval + rest;
        let if_promising =
            if remaining == 0 { 0.0 } else { PROMISING_SHARE * dense_alone - self.time_in_trials.as_secs_f64() };
        if if_promising > 0.0 && (self.time_in_trials.is_zero() || if_promising > FIRST_TRIAL.as_secs_f64()) {
            trial = trial.max(FIRST_TRIAL.as_secs_f64());
        }
        let is_nearly_done = remaining > 0 && rest < interval / 2.0;
        let fits = sizes.packed_bytes * TREE_BYTES_PER_PACKED_BYTE <= sizes.limit;
        if trial < SHORTEST_TRIAL.as_secs_f64().max(2.0 * there_and_back) || is_nearly_done || !fits {
            self.due = self.interval * 3 / 2;
            return false;
        }
        self.dense_interval = Duration::from_secs_f64(2.0 * interval.max(trial));
        self.time_on_dense += self.interval;
        let longest = Duration::from_secs_f64(if_promising.clamp(0.0, LONGEST_PROMISING_TRIAL.as_secs_f64()));
        self.trial = Some(Trial { dense: self.recent, longest });
        self.begin_interval(Duration::from_secs_f64(trial - there_and_back));
        true
    }

    /// Decides whether to probe the dense engine, when HashLife has this `rate` and takes `tree_bytes`. If so, it
    /// returns for how long to step the copy.
    pub fn probe_time(&mut self, rate: f64, tree_bytes: f64, tile_bytes: f64, sizes: Sizes) -> Option<Duration> {
        let cost = sizes.packed_bytes / BYTES_MOVED_PER_SECOND + tile_bytes / TILE_BYTES_PROBED_PER_SECOND;
        let probe = Duration::from_secs_f64(cost.clamp(0.001, 3600.0));
        let is_worth_it = match self.trial.take() {
            Some(trial) if MARGIN * rate >= trial.dense.rate() => false,
            Some(trial) if self.recent.is_promising_beside(trial.dense) && self.interval < trial.longest => {
                self.trial = Some(trial);
                false
            }
            Some(_) => {
                self.time_in_trials += self.interval;
                true
            }
            None => {
                let fits = tile_bytes <= sizes.limit.min(SMALL_BYTES.max(tree_bytes));
                fits && rate < BEYOND_DENSE_ENGINES && 2 * probe <= self.interval.mul_f64(PROBE_SHARE)
            }
        };
        if !is_worth_it {
            self.due = self.interval * 3 / 2;
        }
        is_worth_it.then_some(probe / 2)
    }

    /// Decides whether the dense engine, whose probe showed `dense_rate`, takes over from HashLife.
    pub fn prefers_dense(&mut self, rate: f64, dense_rate: f64) -> bool {
        let is_faster = dense_rate > MARGIN * rate;
        self.dense_interval = self.dense_interval.max(self.interval);
        self.begin_interval(if is_faster { self.dense_interval } else { 2 * self.interval });
        is_faster
    }

    /// To be called when a trial could not begin.
    pub fn stay_dense(&mut self) {
        self.trial = None;
        self.begin_interval(self.dense_interval);
    }

    fn begin_interval(&mut self, due: Duration) {
        self.interval = Duration::ZERO;
        self.due = due;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives generations a second, from the generation reached.
    type Rate = fn(f64) -> f64;

    /// Runs to `goal` with two made-up engines, and returns the seconds taken.
    fn seconds_on_auto(dense: Rate, hashlife: Rate, goal: f64) -> f64 {
        let sizes = Sizes { packed_bytes: 1e5, limit: 1e9 };
        let mut switching = Switching::new();
        let (mut generation, mut seconds, mut is_on_hashlife) = (0.0, 0.0, false);
        while generation < goal {
            match switching.rate_if_due() {
                Some(rate) if !is_on_hashlife => {
                    is_on_hashlife = switching.begins_trial(rate, (goal - generation) as u64, sizes);
                }
                Some(rate) => {
                    if let Some(time) = switching.probe_time(rate, 1e7, 1e6, sizes) {
                        seconds += 4.0 * time.as_secs_f64();
                        is_on_hashlife = !switching.prefers_dense(rate, dense(generation));
                    }
                }
                None => {}
            }
            let time = switching.budget().min(Duration::from_millis(50));
            let generations = if is_on_hashlife { hashlife } else { dense }(generation) * time.as_secs_f64();
            switching.note_stepping(Stepped { generations, updates: 8.0 * sizes.packed_bytes * generations, time });
            generation += generations;
            seconds += time.as_secs_f64();
        }
        seconds
    }

    #[test]
    fn trying_the_slower_engine_costs_little() {
        assert!(seconds_on_auto(|_| 1e4, |_| 1e2, 1e5) < 1.15 * 10.0);
        assert!(seconds_on_auto(|_| 1e2, |_| 1e4, 1e5) < 1.15 * 10.0);
    }

    #[test]
    fn a_large_universe_is_tried_at_once_only_if_it_has_far_to_go_or_is_quiet() {
        let sizes = Sizes { packed_bytes: 1e8, limit: 1e10 };
        for (remaining, awake, is_tried) in [(1 << 40, 8e8, true), (10_000, 8e8, false), (10_000, 8e6, true)] {
            let mut switching = Switching::new();
            switching.note_stepping(Stepped { generations: 16.0, updates: 16.0 * awake, time: FIRST_INTERVAL });
            assert_eq!(switching.begins_trial(1000.0, remaining, sizes), is_tried);
        }
    }

    /// Probes in calls of 10 ms, with this many to a pass of 24 generations. Returns the rate found, and the calls made.
    fn probe(calls_per_pass: u32, hashlife_rate: f64) -> (f64, u32) {
        let mut calls = 0;
        let step = || {
            calls += 1;
            let generations = if calls % calls_per_pass == 0 { 24.0 } else { 0.0 };
            Ok(Some(Stepped { generations, updates: 0.0, time: Duration::from_millis(10) }))
        };
        let rate = probe_rate(24, hashlife_rate, step).unwrap();
        (rate.round(), calls)
    }

    #[test]
    fn a_probe_times_whole_passes_until_the_dense_engine_has_lost() {
        assert_eq!(probe(1, 100.0), (2400.0, 2));
        assert_eq!(probe(2, 100.0), (1200.0, 4));
        assert_eq!(probe(50, 1.0), (48.0, 100));
        assert_eq!(probe(50, 1000.0), (0.0, 3));
    }

    #[test]
    fn it_follows_a_pattern_that_changes_character() {
        let settles = |generation| if generation < 1e5 { 1e2 } else { 1e9 };
        assert!(seconds_on_auto(|_| 1e4, settles, 1e9) < 3.0 * 11.0);
        let explodes = |generation| if generation < 1e9 { 1e9 } else { 1e2 };
        assert!(seconds_on_auto(|_| 1e4, explodes, 1e9 + 1e5) < 1.3 * 11.0);
    }
}
