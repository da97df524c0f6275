//! `lifescope search` and `lifescope merge`.

use std::path::PathBuf;

use lifescope_core::error::{Error, Result, invalid};
use lifescope_core::text::grouped;
use lifescope_core::warning::WarningKind;
use lifescope_simulator::search::{Haul, HaulFile, SearchOutcome, SearchSpec};

use super::census_arguments::SearchArguments;
use super::haul_report::as_text;
use super::output::{json_line, print, warn_of};
use super::progress::{catch_interrupts, context_for, with_progress};

pub(super) fn search(arguments: SearchArguments) -> Result<()> {
    let SearchArguments { root, soups, first, symmetry, rule, engine, json, resources } = arguments;
    let end = first.checked_add(soups).ok_or_else(|| invalid!("{soups} soups from {first} on go past 2^64 - 1"))?;
    let context = context_for(&resources.options(engine, 0));
    let spec = SearchSpec { root, symmetry, rule };
    catch_interrupts();
    let outcome = with_progress("Searching", || context.search(&spec, first..end, &mut |_| {}))?;
    let SearchOutcome { haul, ending, warnings, .. } = &outcome;
    warn_of(warnings.clone());
    let done = haul.soups();
    if done < soups && *ending == Err(Error::Cancelled) {
        let advice = format!("Go on with --first {} --soups {}", first + done, soups - done);
        warn_of([WarningKind::Interrupted.saying(format!("Interrupted after {} soups. {advice}", grouped(done)))]);
    }
    print_haul(haul, Some(&outcome), json)?;
    if done == soups { Ok(()) } else { ending.clone() }
}

/// There is at least one file.
pub(super) fn merge(files: &[PathBuf], json: bool) -> Result<()> {
    let mut haul = Haul::open(&files[0])?;
    for file in &files[1..] {
        haul.merge(&Haul::open(file)?).map_err(|cause| invalid!("cannot merge {}: {cause}", file.display()))?;
    }
    for pair in haul.ranges().windows(2) {
        warn_of([WarningKind::SoupsMissing.saying(format!(
            "Soups {} to {} are in none of the files.",
            pair[0].end,
            pair[1].start - 1
        ))]);
    }
    print_haul(&haul, None, json)
}

fn print_haul(haul: &Haul, outcome: Option<&SearchOutcome>, json: bool) -> Result<()> {
    print(&if json { json_line(HaulFile::new(haul, outcome)) } else { as_text(haul, outcome) })
}
