//! `lifescope run`: steps a pattern without a window and reports on the result.

use std::path::Path;
use std::time::{Duration, Instant};

use super::arguments::RunArguments;
use super::destinations::{Output, settle_destinations};
use super::output::{print, warn, warn_of};
use super::progress::{catch_interrupts, with_lasting_progress, with_progress};
use super::report::{as_json, as_text};
use super::stepping::Stepper;
use crate::atomic_file::write_atomically;
use crate::engine::{Backend, Leg, Sampling, Universe};
use crate::error::{Error, Result, Watch};
use crate::measure::{CSV_HEADER, Verdict, identify};
use crate::pattern::{About, Target};
use crate::source::{Content, Source, save};

/// How long the soup is stepped where no window can open.
const DEMONSTRATION: Duration = Duration::from_secs(3);

pub(super) fn run(arguments: RunArguments) -> Result<()> {
    let RunArguments { source, generations, until_stable, csv, every, engine, output, json, resources } = arguments;
    let target = output.as_deref().map(Target::for_path).transpose()?;
    let source = source.into_source();
    let outputs = [
        Output { option: "-o", path: output.as_deref(), continues_the_input: true },
        Output { option: "--csv", path: csv.as_deref(), continues_the_input: false },
    ];
    let report_stream = settle_destinations(&source, &outputs)?;
    // The search for a repetition runs on the CPU, and only then is the number of generations known.
    let engines = resources.engine_plan(engine, &source, generations.filter(|_| !until_stable).unwrap_or(0))?;
    let (universe, about) = with_progress("Loading", |watch| source.load(&engines.first, watch))?;
    warn_of(&about.notices);
    if let Some(target) = target {
        target.check(universe.rule())?;
    }
    let mut stepper = Stepper::new(universe, source, engines);
    catch_interrupts();

    let (goal, verdict, searched) = match generations.filter(|_| !until_stable) {
        Some(generations) => (stepper.universe.goal_after(generations)?, None, Ok(())),
        None => match search(&mut stepper, generations.unwrap_or(u64::MAX)) {
            (reached, Ok(verdict)) => (verdict.map_or(reached, |verdict| verdict.since), Some(verdict), Ok(())),
            (reached, Err(error)) => (reached, Some(None), Err(error)),
        },
    };
    let stepped = with_progress("Stepping", |watch| match &csv {
        Some(path) => step_and_log(&mut stepper, goal, every, path, watch),
        None => stepper.advance_to(goal, watch),
    });
    let stepped = searched.and(stepped).and(stepper.finish());
    let Stepper { mut universe, time, .. } = stepper;

    // After a signal, a closed pipe or the memory limit the cells are whole, so the generation reached is delivered.
    if !matches!(stepped, Ok(()) | Err(Error::TooLarge(_) | Error::Cancelled | Error::OutputClosed)) {
        return stepped;
    }
    if let Some(path) = &output {
        save_result(&mut universe, &about, path)?;
    }
    let whereabouts = output.map(|path| format!(", which is now in {}", path.display()));
    if stepped == Err(Error::Cancelled) || (stepped == Err(Error::OutputClosed) && whereabouts.is_some()) {
        warn(&format!("Interrupted at generation {}{}.", universe.generation(), whereabouts.unwrap_or_default()));
    }
    if stepped != Err(Error::OutputClosed) {
        let report = if json { as_json(&mut universe, time, verdict)? } else { as_text(&mut universe, time, verdict)? };
        report_stream.write(&report)?;
    }
    stepped
}

fn save_result(universe: &mut Universe, about: &About, path: &Path) -> Result<()> {
    let losses = with_lasting_progress("Saving", |watch| save(universe, about, path, watch))?;
    warn_of(losses.as_slice());
    Ok(())
}

/// On the CPU, which is the quicker at single steps. Also returns the generation looked up to.
fn search(stepper: &mut Stepper, limit: u64) -> (u64, Result<Option<Verdict>>) {
    let (Stepper { universe, cpu, .. }, mut populations) = (stepper, Vec::new());
    let verdict =
        with_progress("Looking for a repetition", |watch| identify(universe, cpu, limit, &mut populations, watch));
    (universe.generation() + limit.min(populations.len().saturating_sub(1) as u64), verdict)
}

/// The file gets the lines up to the generation reached, even if the run stops early.
fn step_and_log(stepper: &mut Stepper, goal: u64, every: u64, path: &Path, watch: Watch) -> Result<()> {
    let first = stepper.universe.generation();
    let leg = Leg { sampling: Some(Sampling { first, every }), ..Leg::new(goal, Universe::SLICE) };
    let mut stepped = Ok(());
    write_atomically(path, |file| {
        writeln!(file, "{CSV_HEADER}\n{}", stepper.sample()?)?;
        let mut last_written = first;
        loop {
            let generation = stepper.universe.generation();
            if stepped.is_ok() && generation < goal {
                let share = (generation - first) as f64 / (goal - first) as f64;
                stepped = watch(share).and_then(|()| stepper.step_a_slice(leg));
            } else if stepper.universe.has_work_in_flight() {
                stepper.finish()?;
            } else {
                break;
            }
            for sample in stepper.take_samples() {
                writeln!(file, "{sample}")?;
                last_written = sample.generation;
            }
        }
        if last_written < stepper.universe.generation() {
            writeln!(file, "{}", stepper.sample()?)?;
        }
        Ok(())
    })?;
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
            universe.advance_toward(Leg::new(universe.goal_after(1024 * universe.stride())?, Universe::SLICE))?;
            watch(started.elapsed().div_duration_f64(DEMONSTRATION))?;
        }
        universe.finish()
    })?;
    print(&as_text(&mut universe, started.elapsed(), None)?)
}
