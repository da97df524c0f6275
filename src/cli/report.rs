//! What `lifescope run` prints. Scripts depend on the JSON's keys.

use std::time::Duration;

use serde_json::{Value, json};

use super::output::{bounds_as_json, bounds_as_text, json_line, labelled};
use crate::engine::{Census, Universe};
use crate::measure::{Behaviour, Verdict};
use crate::numbers::{grouped, metric};

/// What came of looking for a repetition.
#[derive(Clone, Copy)]
pub(super) enum Search {
    NotAskedFor,
    FoundNothing,
    Found(Verdict),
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
        match self.search {
            Search::NotAskedFor => {}
            Search::FoundNothing => result["stable"] = Value::Null,
            Search::Found(verdict) => result["stable"] = verdict_as_json(verdict),
        }
        json_line(result, self.census)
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
        match self.search {
            Search::NotAskedFor => {}
            Search::FoundNothing => lines.push(("stable", "Nothing was seen to repeat by this generation.".into())),
            Search::Found(verdict) => lines.push(("stable", verdict.to_string())),
        }
        labelled(&lines)
    }

    fn cells_per_second(&self) -> f64 {
        self.universe.updates() as f64 / self.time.as_secs_f64().max(1e-9)
    }
}

fn verdict_as_json(verdict: Verdict) -> Value {
    let (kind, dx, dy) = match verdict.behaviour {
        Behaviour::Died => ("died", 0, 0),
        Behaviour::Still => ("still", 0, 0),
        Behaviour::Oscillator => ("oscillator", 0, 0),
        Behaviour::Spaceship { dx, dy } => ("spaceship", dx, dy),
        Behaviour::Settled => ("settled", 0, 0),
    };
    json!({"kind": kind, "period": verdict.period, "since": verdict.since, "dx": dx, "dy": dy, "speed": verdict.speed()})
}
