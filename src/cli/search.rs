//! `lifescope search` and `lifescope merge`.

use std::collections::HashMap;
use std::path::PathBuf;

use lifescope_core::error::{Error, Result, invalid};
use lifescope_core::text::grouped;
use lifescope_core::warning::WarningKind;
use lifescope_simulator::census::is_rare;
use lifescope_simulator::search::{Haul, HaulFile, HaulSaver, SearchOutcome, SearchSpec};

use super::census_arguments::SearchArguments;
use super::haul_report::{as_text, rare_find};
use super::output::{json_line, print, warn, warn_of};
use super::progress::{above_the_bar, catch_interrupts, context_for, show_label, with_endless_progress, with_progress};

pub(super) fn search(arguments: SearchArguments) -> Result<()> {
    let SearchArguments { root, soups, first, symmetry, rule, engine, output, json, resources } = arguments;
    let end = soups.map_or(Ok(u64::MAX), |soups| {
        first.checked_add(soups).ok_or_else(|| invalid!("{soups} soups from {first} on go past 2^64 - 1"))
    })?;
    let context = context_for(&resources.options(engine, 0));
    let spec = SearchSpec { root, symmetry, rule };
    let (mut saver, haul) = output.map(|path| HaulSaver::open(path, &spec)).transpose()?.unzip();
    let haul = haul.unwrap_or_else(|| Haul::new(spec));
    let mut news = News::after(&haul);
    catch_interrupts();
    let mut on_report = |so_far: &SearchOutcome| {
        news.tell(so_far);
        show_label(format!("{} soups", grouped(so_far.haul.soups())));
        saver.as_mut().map_or(Ok(()), |saver| saver.save_if_due(&so_far.haul, Some(so_far)))
    };
    let run = || context.continue_search(haul, first..end, &mut on_report);
    let outcome =
        if soups.is_some() { with_progress("Searching", run) } else { with_endless_progress("Searching", run) }?;
    news.tell(&outcome);
    // If the file cannot be written, the result is still printed.
    let saved = saver.as_ref().map(|saver| saver.save(&outcome.haul, Some(&outcome)));
    let missing = outcome.haul.missing(first..end);
    if let Some(next) = missing.first().filter(|_| outcome.ending == Err(Error::Cancelled)) {
        let advice = match (&saved, soups) {
            (Some(Ok(())), _) => "The same command goes on from there.".into(),
            (_, Some(_)) => format!("Go on with --first {} --soups {}", next.start, end - next.start),
            (_, None) => format!("Go on with --first {}", next.start),
        };
        let done = grouped(outcome.haul.soups());
        warn_of([WarningKind::Interrupted.saying(format!("Interrupted after {done} soups. {advice}"))]);
    }
    print_haul(&outcome.haul, Some(&outcome), json)?;
    saved.transpose()?;
    if missing.is_empty() { Ok(()) } else { outcome.ending }
}

/// Tells of each warning and each rare find once, as the search goes.
struct News {
    warnings_told: usize,
    /// These are the soups that each kind had when it was last looked at.
    soups_seen: HashMap<String, Vec<u64>>,
}

impl News {
    fn after(haul: &Haul) -> Self {
        let soups_seen = haul.objects().into_iter().map(|(apgcode, find)| (apgcode.into(), find.soups().into()));
        Self { warnings_told: 0, soups_seen: soups_seen.collect() }
    }

    fn tell(&mut self, SearchOutcome { haul, warnings, .. }: &SearchOutcome) {
        let told = std::mem::replace(&mut self.warnings_told, warnings.len());
        if told < warnings.len() {
            above_the_bar(|| warn_of(warnings[told..].to_vec()));
        }
        let total = haul.total();
        for (apgcode, find) in haul.objects() {
            let is_new = self.soups_seen.get(apgcode).is_none_or(|seen| seen != find.soups());
            if is_new && is_rare(apgcode, &haul.spec.rule, find.count, total) {
                let seen = self.soups_seen.insert(apgcode.into(), find.soups().into()).unwrap_or_default();
                for &soup in find.soups().iter().filter(|soup| !seen.contains(soup)) {
                    above_the_bar(|| warn(&rare_find(&haul.spec, apgcode, soup)));
                }
            }
        }
    }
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
