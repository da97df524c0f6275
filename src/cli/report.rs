//! What `lifescope run` prints. Scripts depend on the JSON's keys.

use std::time::Duration;

use lifescope_core::text::{grouped, metric};
use lifescope_simulator::measure::Verdict;
use lifescope_simulator::{Census, Simulator};
use serde_json::{Value, json};

use super::output::{bounds_as_json, bounds_as_text, json_line_with_population, labelled};

/// What came of looking for a repetition.
#[derive(Clone, Copy)]
pub(super) enum StabilityResult {
    NotAskedFor,
    FoundNothing,
    Found(Verdict),
}

impl StabilityResult {
    pub fn add_to_json(self, result: &mut Value) {
        match self {
            Self::NotAskedFor => {}
            Self::FoundNothing => result["stable"] = Value::Null,
            Self::Found(verdict) => result["stable"] = verdict_as_json(verdict),
        }
    }

    pub fn as_line(self) -> Option<(&'static str, String)> {
        match self {
            Self::NotAskedFor => None,
            Self::FoundNothing => Some(("stable", "Nothing was seen to repeat by this generation.".into())),
            Self::Found(verdict) => Some(("stable", verdict.to_string())),
        }
    }
}

pub(super) struct RunReport<'a> {
    pub simulator: &'a Simulator,
    pub census: Census,
    /// The time spent on stepping.
    pub time: Duration,
    pub stability: StabilityResult,
}

impl RunReport<'_> {
    /// There is no digest if the cells are too many for one.
    pub fn as_json(&self, digest: Option<u64>) -> String {
        let mut result = json!({
            "generation": self.simulator.generation(),
            "bounds": bounds_as_json(self.census.bounds),
            "rule": self.simulator.rule_and_grid(),
            "engine": self.simulator.engine(),
            "adapter": (self.simulator.engine() == "gpu").then(|| self.simulator.hardware()),
            "seconds": self.time.as_secs_f64(),
            "cells_per_second": self.cells_per_second(),
            "digest": digest.map(|digest| format!("{digest:016x}")),
        });
        self.stability.add_to_json(&mut result);
        json_line_with_population(result, self.census)
    }

    pub fn as_text(&self) -> String {
        let rate = metric(self.cells_per_second());
        let mut lines = vec![
            ("generation", grouped(self.simulator.generation())),
            ("population", grouped(self.census.population)),
            ("bounds", bounds_as_text(self.census.bounds)),
            ("rule", format!("{}, {}", self.simulator.rule(), self.simulator.topology())),
            ("engine", format!("{} on {}", self.simulator.engine(), self.simulator.hardware())),
            ("time", format!("{:.3} s, {rate} cell updates a second", self.time.as_secs_f64())),
        ];
        lines.extend(self.stability.as_line());
        labelled(&lines)
    }

    fn cells_per_second(&self) -> f64 {
        self.simulator.updates() as f64 / self.time.as_secs_f64().max(1e-9)
    }
}

pub(super) fn verdict_as_json(verdict: Verdict) -> Value {
    let kind = verdict.behaviour.name();
    let (dx, dy) = verdict.behaviour.shift().unwrap_or_default();
    json!({"kind": kind, "period": verdict.period, "since": verdict.since, "dx": dx, "dy": dy, "speed": verdict.speed(),
"proved": verdict.is_proved(), "followed_to": verdict.followed_to})
}
