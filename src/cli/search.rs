//! `lifescope search` and `lifescope merge`.

use std::path::PathBuf;

use lifescope_core::error::{Error, Result, invalid};
use lifescope_core::text::grouped;
use lifescope_core::warning::WarningKind;
use lifescope_engine::EngineChoice;
use lifescope_simulator::search::{self, MANY_SOUPS, SearchOutcome, SearchSpec};

use super::census_arguments::SearchArguments;
use super::haul_report::{as_json, as_text, read_haul};
use super::output::{print, warn_of};
use super::progress::{catch_interrupts, with_progress};

pub(super) fn search(arguments: SearchArguments) -> Result<()> {
    let SearchArguments { root, soups, first, symmetry, rule, engine, json, resources } = arguments;
    let end = first.checked_add(soups).ok_or_else(|| invalid!("{soups} soups from {first} on go past 2^64 - 1"))?;
    let options = resources.options(engine, 0);
    let is_quicker_without_a_card = engine == EngineChoice::Auto && soups < MANY_SOUPS && !options.names_a_gpu();
    let backend = options.backend(if is_quicker_without_a_card { EngineChoice::Cpu } else { engine })?;
    let spec = SearchSpec { root, symmetry, rule };
    catch_interrupts();
    let outcome = with_progress("Searching", |on_progress| {
        search::search(&spec, first..end, &backend, &mut |haul| on_progress(haul.soups() as f64 / soups as f64))
    })?;
    let SearchOutcome { haul, ending, gpu_failure, .. } = &outcome;
    if let Some(error) = gpu_failure {
        warn_of([WarningKind::GpuReplaced.saying(format!("{error}. The CPU engine has taken over."))]);
    }
    let done = haul.soups();
    if done < soups && *ending == Err(Error::Cancelled) {
        let advice = format!("Go on with --first {} --soups {}", first + done, soups - done);
        warn_of([WarningKind::Interrupted.saying(format!("Interrupted after {} soups. {advice}", grouped(done)))]);
    }
    let run = Some((&outcome, &backend));
    print(&if json { as_json(haul, run) } else { as_text(haul, run) })?;
    if done == soups { Ok(()) } else { ending.clone() }
}

/// There is at least one file.
pub(super) fn merge(files: &[PathBuf], json: bool) -> Result<()> {
    let mut haul = read_haul(&files[0])?;
    for file in &files[1..] {
        haul.merge(&read_haul(file)?).map_err(|cause| invalid!("cannot merge {}: {cause}", file.display()))?;
    }
    for pair in haul.ranges().windows(2) {
        warn_of([WarningKind::SoupsMissing.saying(format!(
            "Soups {} to {} are in none of the files.",
            pair[0].end,
            pair[1].start - 1
        ))]);
    }
    print(&if json { as_json(&haul, None) } else { as_text(&haul, None) })
}
