//! `lifescope search` and `lifescope merge`.

use std::path::PathBuf;

use clap::Args;

use super::arguments::Resources;
use super::haul_report::{as_json, as_text, read_haul};
use super::output::{print, warn};
use super::progress::{catch_interrupts, with_progress};
use super::values::{find_rule, parse_count};
use crate::engine::EngineChoice;
use crate::error::{Error, Result, invalid};
use crate::grid::SoupSymmetry;
use crate::numbers::{grouped, parse_whole};
use crate::rule::Rule;
use crate::search::{self, MANY_SOUPS, SearchOutcome, Subject};

#[derive(Args)]
pub(super) struct SearchArguments {
    /// A soup's seed is this text followed by the soup's number
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    root: String,
    /// How many soups, such as 1e6
    #[arg(long, value_name = "N", value_parser = parse_count::<u64>, allow_negative_numbers = true)]
    soups: u64,
    /// The number of the first soup
    #[arg(long, value_name = "K", default_value = "0", value_parser = parse_whole::<u64>, allow_negative_numbers = true)]
    first: u64,
    /// One of Catagolue's, such as C1, C2_4, D2_+1, D8_1 or 8x32
    #[arg(long, default_value = "C1")]
    symmetry: SoupSymmetry,
    /// A rule with two states on the 3x3 square
    #[arg(long, default_value = "B3/S23", value_parser = find_rule)]
    rule: Rule,
    /// The engine that steps; auto takes a hardware GPU for a long search, and else the CPU
    #[arg(long, value_enum, default_value = "auto")]
    engine: EngineChoice,
    /// Print the result as one JSON object, which `merge` reads
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    resources: Resources,
}

pub(super) fn search(arguments: SearchArguments) -> Result<()> {
    let SearchArguments { root, soups, first, symmetry, rule, engine, json, resources } = arguments;
    let end = first.checked_add(soups).ok_or_else(|| invalid!("{soups} soups from {first} on go past 2^64 - 1"))?;
    let options = resources.options(engine, 0);
    let is_quicker_without_a_card = engine == EngineChoice::Auto && soups < MANY_SOUPS && !options.names_a_gpu();
    let backend = options.backend(if is_quicker_without_a_card { EngineChoice::Cpu } else { engine })?;
    let subject = Subject { root, symmetry, rule };
    catch_interrupts();
    let outcome = with_progress("Searching", |watch| {
        search::search(&subject, first..end, &backend, &mut |haul| watch(haul.soups() as f64 / soups as f64))
    })?;
    let SearchOutcome { haul, ending, gpu_failure, .. } = &outcome;
    if let Some(error) = gpu_failure {
        warn(&format!("{error}. The CPU engine has taken over."));
    }
    let run = Some((&outcome, &backend));
    print(&if json { as_json(haul, run) } else { as_text(haul, run) })?;
    let done = haul.soups();
    if done == soups {
        return Ok(());
    }
    if *ending == Err(Error::Cancelled) {
        warn(&format!(
            "Interrupted after {} soups. Go on with --first {} --soups {}",
            grouped(done),
            first + done,
            soups - done
        ));
    }
    ending.clone()
}

/// There is at least one file.
pub(super) fn merge(files: &[PathBuf], json: bool) -> Result<()> {
    let mut haul = read_haul(&files[0])?;
    for file in &files[1..] {
        haul.merge(&read_haul(file)?).map_err(|cause| invalid!("cannot merge {}: {cause}", file.display()))?;
    }
    for pair in haul.ranges().windows(2) {
        warn(&format!("Soups {} to {} are in none of the files.", pair[0].end, pair[1].start - 1));
    }
    print(&if json { as_json(&haul, None) } else { as_text(&haul, None) })
}
