//! What `lifescope run` prints. Scripts depend on the JSON's keys.

use std::time::Duration;

use lifescope_core::text::{grouped, metric};
use lifescope_engine::{Census, Universe};
use lifescope_simulator::measure::{Behaviour, Verdict};
use serde_json::{Value, json};

use super::output::{bounds_as_json, bounds_as_text, json_line_with_population, labelled};

/// What came of looking for a repetition.
#[derive(Clone, Copy)]
pub(super) enum Search {
    NotAskedFor,
    FoundNothing,
    Found(Verdict),
}

impl Search {
    /// Tells whether only the population was found to repeat.
    pub fn has_settled(self) -> bool {
        matches!(self, Self::Found(Verdict { behaviour: Behaviour::Settled, .. }))
    }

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
    pub universe: &'a Universe,
    pub census: Census,
    /// The time spent on stepping.
    pub time: Duration,
    pub search: Search,
}

impl RunReport<'_> {
    /// There is no digest if the cells are too many for one.
    pub fn as_json(&self, digest: Option<u64>) -> String {
        let backend = self.universe.backend();
        let mut result = json!({
            "generation": self.universe.generation(),
            "bounds": bounds_as_json(self.census.bounds),
            "rule": self.universe.rule_and_grid(),
            "engine": backend.kind().name(),
            "adapter": backend.device().map(|_| backend.hardware()),
            "seconds": self.time.as_secs_f64(),
            "cells_per_second": self.cells_per_second(),
            "digest": digest.map(|digest| format!("{digest:016x}")),
        });
        self.search.add_to_json(&mut result);
        json_line_with_population(result, self.census)
    }

    pub fn as_text(&self) -> String {
        let backend = self.universe.backend();
        let rate = metric(self.cells_per_second());
        let mut lines = vec![
            ("generation", grouped(self.universe.generation())),
            ("population", grouped(self.census.exact_population)),
            ("bounds", bounds_as_text(self.census.bounds)),
            ("rule", format!("{}, {}", self.universe.rule(), self.universe.topology())),
            ("engine", format!("{} on {}", backend.kind().name(), backend.hardware())),
            ("time", format!("{:.3} s, {rate} cell updates a second", self.time.as_secs_f64())),
        ];
        lines.extend(self.search.as_line());
        labelled(&lines)
    }

    fn cells_per_second(&self) -> f64 {
        self.universe.updates() as f64 / self.time.as_secs_f64().max(1e-9)
    }
}

fn verdict_as_json(verdict: Verdict) -> Value {
    let kind = verdict.behaviour.name();
    let (dx, dy) = verdict.behaviour.shift().unwrap_or_default();
    json!({"kind": kind, "period": verdict.period, "since": verdict.since, "dx": dx, "dy": dy, "speed": verdict.speed(),
"proved": verdict.is_proved(), "followed_to": verdict.followed_to})
}
