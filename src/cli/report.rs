//! What `lifescope run` prints. Scripts depend on the JSON's keys.

use std::time::Duration;

use serde_json::{Value, json};

use super::output::{bounds_as_json, bounds_as_text, labelled};
use crate::engine::Universe;
use crate::error::Result;
use crate::measure::{Behaviour, Verdict};
use crate::numbers::{grouped, metric};

fn cells_per_second(universe: &Universe, time: Duration) -> f64 {
    universe.updates() as f64 / time.as_secs_f64().max(1e-9)
}

/// There is a `search` if a repetition was looked for.
pub(super) fn as_json(universe: &mut Universe, time: Duration, search: Option<Option<Verdict>>) -> Result<String> {
    let (census, digest, backend) = (universe.census()?, universe.digest()?, universe.backend());
    let mut result = json!({
        "generation": universe.generation(),
        "population": census.population,
        "bounds": bounds_as_json(census.bounds),
        "rule": universe.rule_and_grid(),
        "engine": backend.kind().name(),
        "adapter": backend.device().map(|_| backend.hardware()),
        "seconds": time.as_secs_f64(),
        "cells_per_second": cells_per_second(universe, time),
        "digest": format!("{digest:016x}"),
    });
    if let Some(verdict) = search {
        result["stable"] = json!(verdict.map(verdict_as_json));
    }
    Ok(format!("{result}\n"))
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

pub(super) fn as_text(universe: &mut Universe, time: Duration, search: Option<Option<Verdict>>) -> Result<String> {
    let census = universe.census()?;
    let (backend, rate) = (universe.backend(), metric(cells_per_second(universe, time)));
    let mut lines = vec![
        ("generation", grouped(universe.generation())),
        ("population", grouped(census.population)),
        ("bounds", bounds_as_text(census.bounds)),
        ("rule", format!("{}, {}", universe.rule(), universe.topology())),
        ("engine", format!("{} on {}", backend.kind().name(), backend.hardware())),
        ("time", format!("{:.3} s, {rate} cell updates a second", time.as_secs_f64())),
    ];
    lines.extend(search.map(|verdict| {
        (
            "stable",
            verdict.map_or("Nothing was seen to repeat by this generation.".into(), |verdict| verdict.to_string()),
        )
    }));
    Ok(labelled(&lines))
}
