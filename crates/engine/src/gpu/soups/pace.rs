//! Sizes each submission by how long the last one took, since a system resets a card that is busy for seconds.

use std::time::Duration;

use crate::StepRequest;

/// More would take long to record.
const MAX_ROUNDS: u32 = 64;
/// A short time is mostly noise, so the work grows by at most this factor at once.
const MAX_GROWTH: f64 = 2.0;
/// The budget only steps in when the soups have grown by this factor.
const HEADROOM: f64 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Pace {
    pub rounds: u32,
    /// Rounds get slower as soups start or grow, so the tiles that are stepped have a limit too.
    pub job_budget: u32,
}

impl Pace {
    pub const FIRST: Self = Self { rounds: 1, job_budget: 0 };

    /// Returns the pace to go on with, when this one has stepped so many tiles in this time.
    pub fn after(self, jobs: u32, time: Duration) -> Self {
        let scale = StepRequest::SLICE.div_duration_f64(time).min(MAX_GROWTH);
        Self {
            rounds: ((f64::from(self.rounds) * scale) as u32).clamp(1, MAX_ROUNDS),
            job_budget: (f64::from(jobs) * scale * HEADROOM) as u32,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the time of each submission, on a card that steps a million tiles a second.
    fn times(jobs_in_a_round: impl Iterator<Item = u32>) -> Vec<u128> {
        let mut pace = Pace::FIRST;
        let submit = |load: u32| {
            let jobs = (pace.rounds * load).min(pace.job_budget.max(load / 15));
            let time = Duration::from_micros(u64::from(jobs + 100 * pace.rounds));
            pace = pace.after(jobs, time);
            time.as_millis()
        };
        jobs_in_a_round.map(submit).collect()
    }

    #[test]
    fn a_steady_load_settles_at_a_slice() {
        assert!(times([2000; 30].into_iter())[20..].iter().all(|time| (45..=50).contains(time)));
    }

    #[test]
    fn soups_that_explode_do_not_lengthen_a_submission_much() {
        let load = [100; 20].into_iter().chain([3000; 20]).chain([400_000; 20]);
        assert!(times(load).iter().all(|&time| time <= 80));
    }
}
