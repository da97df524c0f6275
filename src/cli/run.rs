//! `lifescope run`: steps a pattern without a window and reports on the result.

use std::path::Path;
use std::time::{Duration, Instant};

use lifescope_core::error::{Error, Result, invalid};
use lifescope_core::files::{WriteError, write_atomically};
use lifescope_core::warning::WarningKind;
use lifescope_formats::Target;
use lifescope_simulator::measure::CSV_HEADER;
use lifescope_simulator::source::{Source, SourceKind};
use lifescope_simulator::{EngineOptions, Simulator, StepRequest};

use super::arguments::RunArguments;
use super::destinations::{Output, settle_destinations};
use super::output::{print, warn_of};
use super::progress::{catch_interrupts, context_for, load, was_asked_to_stop, with_progress};
use super::report::{RunReport, StabilityResult};
use super::saving::{Saved, save_result};
use super::usage::source_from;

/// How long the soup is stepped where no window can open.
const DEMONSTRATION: Duration = Duration::from_secs(3);

pub(super) fn run(arguments: RunArguments) -> Result<()> {
    let RunArguments { source, generations, until_stable, csv, every, engine, output, lossy, json, resources } =
        arguments;
    output.as_deref().map(Target::for_path).transpose()?;
    let source = source_from(source);
    let outputs = [
        Output { option: "-o", path: output.as_deref(), continues_the_input: true },
        Output { option: "--csv", path: csv.as_deref(), continues_the_input: false },
    ];
    let report_stream = settle_destinations(&source, &outputs)?;
    let fixed_generations = generations.filter(|_| !until_stable);
    let options = resources.options(engine, fixed_generations.unwrap_or(0));
    let mut simulator = load(&context_for(&options), &source)?;
    if lossy {
        simulator.allow_lossy_saves();
    }
    if let Some(path) = &output
        && let Err(refusal) = simulator.check_save(path)
    {
        simulator.allow_lossy_saves();
        simulator.check_save(path)?;
        return Err(invalid!("{refusal}, or allow that with --lossy"));
    }
    catch_interrupts();

    let (generations, stability, looked) = match fixed_generations {
        Some(generations) => (generations, StabilityResult::NotAskedFor, Ok(())),
        None => look_for_repetition(&mut simulator, generations.unwrap_or(u64::MAX), csv.is_none()),
    };
    let mut logged = Ok(());
    let stepped = with_progress("Stepping", || match &csv {
        Some(path) => step_and_log(&mut simulator, generations, every, path, &mut logged),
        None => simulator.step(generations),
    });
    let mut ending = looked.and(stepped);
    warn_of(simulator.take_notices());
    // After anything but the loss of a card the cells are whole, so the generation reached is delivered.
    if matches!(ending, Err(Error::Gpu(_) | Error::Invalid(_))) {
        return ending;
    }

    let mut saved = Ok(());
    if let Some(path) = &output {
        let Saved { outcome, was_interrupted } = save_result(&mut simulator, path);
        if matches!(outcome, Err(Error::Cancelled | Error::OutputClosed)) {
            return outcome;
        }
        saved = outcome;
        if was_interrupted || was_asked_to_stop() {
            ending = ending.and(Err(Error::Cancelled));
        }
    }
    let whereabouts = output.filter(|_| saved.is_ok()).map(|path| format!(", which is now in {}", path.display()));
    let has_lost_its_reader = ending == Err(Error::OutputClosed);
    if ending == Err(Error::Cancelled) || (has_lost_its_reader && whereabouts.is_some()) {
        let message =
            format!("Interrupted at generation {}{}.", simulator.generation(), whereabouts.unwrap_or_default());
        warn_of([WarningKind::Interrupted.saying(message)]);
    }
    if !has_lost_its_reader {
        report_stream.write(&report(&mut simulator, stability, json)?)?;
    }
    saved.and(logged).and(ending)
}

fn report(simulator: &mut Simulator, stability: StabilityResult, json: bool) -> Result<String> {
    let digest = match json.then(|| simulator.digest()) {
        None | Some(Err(Error::TooLarge(_))) => None,
        Some(digest) => Some(digest?),
    };
    let census = simulator.census()?;
    warn_of(simulator.take_notices());
    let report = RunReport { simulator, census, time: simulator.stepping_time(), stability };
    Ok(if json { report.as_json(digest) } else { report.as_text() })
}

/// Returns how far is left to step, what was found, and whether the search ran to its end. If it `may_skip`, the
/// simulator takes over the stepping that the search has done.
pub(super) fn look_for_repetition(
    simulator: &mut Simulator,
    limit: u64,
    may_skip: bool,
) -> (u64, StabilityResult, Result<()>) {
    let mut found = with_progress("Looking for a repetition", || simulator.find_stability(limit, &mut |_| {}));
    let skipped = if may_skip { simulator.skip_ahead(&mut found).map(drop) } else { Ok(()) };
    let result = found.verdict.map_or(StabilityResult::FoundNothing, StabilityResult::Found);
    (found.goal() - simulator.generation(), result, found.ending.and(skipped))
}

/// The file gets the lines up to the generation reached, even if the run stops early. If it cannot be written, `logged`
/// says why, and the run goes on without it.
fn step_and_log(
    simulator: &mut Simulator,
    generations: u64,
    every: u64,
    path: &Path,
    logged: &mut Result<()>,
) -> Result<()> {
    let goal = simulator.goal_after(generations)?;
    let mut stepped = Ok(());
    let written = write_atomically(path, |file| {
        writeln!(file, "{CSV_HEADER}")?;
        let mut write_line = |sample| writeln!(file, "{sample}").map_err(WriteError::from);
        stepped = simulator.step_and_report(generations, every, &mut write_line)?;
        Ok(())
    });
    if !matches!(written, Err(Error::File(_))) {
        return written.and(stepped);
    }
    *logged = written;
    stepped.and_then(|()| simulator.step(goal - simulator.generation()))
}

pub(super) fn demonstrate(source: Source, options: &EngineOptions) -> Result<()> {
    let size = source.size.or(Some([4096, 4096]));
    let source = Source { content: SourceKind::Soup { density: 0.5, seed: 0 }, size, ..source };
    let mut simulator = load(&context_for(options), &source)?;
    let started = Instant::now();
    with_progress("Stepping", || {
        while started.elapsed() < DEMONSTRATION {
            let goal = simulator.goal_after(1024 * simulator.stride())?;
            simulator.step_toward(StepRequest::new(goal, StepRequest::SLICE))?;
            simulator.progress().report(started.elapsed().div_duration_f64(DEMONSTRATION))?;
        }
        simulator.finish()
    })?;
    print(&report(&mut simulator, StabilityResult::NotAskedFor, false)?)
}
