//! `lifescope run`: steps a pattern without a window and reports on the result.

use std::time::{Duration, Instant};

use serde_json::json;

use super::arguments::RunArguments;
use super::output::{bounds_as_json, bounds_as_text, labelled, print, warn};
use super::progress::with_progress;
use crate::atomic_file::check_writable;
use crate::engine::{Backend, Universe};
use crate::error::{Error, Result};
use crate::numbers::{grouped, metric};
use crate::pattern::Target;
use crate::source::{Content, Source, save};

/// How long the soup is stepped where no window can open.
const DEMONSTRATION: Duration = Duration::from_secs(3);

pub(super) fn run(arguments: RunArguments) -> Result<()> {
    let RunArguments { source, generations, engine, output, json, resources } = arguments;
    output.iter().try_for_each(|path| Target::for_path(path).and_then(|_| check_writable(path)))?;
    let (source, backend) = (source.into_source(), resources.backend(engine)?);
    let (mut universe, about) = with_progress("Loading", |watch| source.load(&backend, watch))?;
    about.notice.iter().for_each(|notice| warn(notice));
    output.iter().try_for_each(|path| Target::for_path(path)?.check(universe.rule()))?;
    let goal = universe.goal_after(generations)?;
    universe.warm_up(generations)?;

    let started = Instant::now();
    let stepped = with_progress("Stepping", |watch| {
        while universe.generation() < goal {
            universe.advance_toward(goal, Universe::SLICE)?;
            watch(1.0 - (goal - universe.generation()) as f64 / generations as f64)?;
        }
        Ok(())
    });
    let time = started.elapsed();

    // At the memory limit the cells are whole, so the generation reached is still delivered.
    if matches!(stepped, Ok(()) | Err(Error::TooLarge(_))) {
        if let Some(path) = &output {
            with_progress("Saving", |watch| save(&mut universe, &about, path, watch))?
                .iter()
                .for_each(|warning| warn(warning));
        }
        print(&if json { as_json(&mut universe, time)? } else { as_text(&mut universe, time)? })?;
    }
    stepped
}

pub(super) fn demonstrate(source: Source, backend: &Backend) -> Result<()> {
    let source =
        Source { content: Content::Soup { density: 0.5, seed: 0 }, size: source.size.or(Some([4096, 4096])), ..source };
    let (mut universe, _) = source.load(&backend.clone().without_sleep(), &mut |_| Ok(()))?;
    universe.warm_up(universe.stride())?;
    let started = Instant::now();
    with_progress("Stepping", |watch| {
        while started.elapsed() < DEMONSTRATION {
            universe.advance_toward(universe.goal_after(1024 * universe.stride())?, Universe::SLICE)?;
            watch(started.elapsed().div_duration_f64(DEMONSTRATION))?;
        }
        Ok(())
    })?;
    print(&as_text(&mut universe, started.elapsed())?)
}

fn cells_per_second(universe: &Universe, time: Duration) -> f64 {
    universe.updates() as f64 / time.as_secs_f64().max(1e-9)
}

fn as_json(universe: &mut Universe, time: Duration) -> Result<String> {
    let (census, digest, backend) = (universe.census()?, universe.digest()?, universe.backend());
    let result = json!({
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
    Ok(format!("{result}\n"))
}

fn as_text(universe: &mut Universe, time: Duration) -> Result<String> {
    let census = universe.census()?;
    let (backend, rate) = (universe.backend(), metric(cells_per_second(universe, time)));
    let lines = [
        ("generation", grouped(universe.generation())),
        ("population", grouped(census.population)),
        ("bounds", bounds_as_text(census.bounds)),
        ("rule", format!("{}, {}", universe.rule(), universe.topology())),
        ("engine", format!("{} on {}", backend.kind().name(), backend.hardware())),
        ("time", format!("{:.3} s, {rate} cell updates a second", time.as_secs_f64())),
    ];
    Ok(labelled(&lines))
}
