//! Writes a universe as a pattern file, and refuses a save that would lose something.

use std::io::Write;
use std::path::Path;

use lifescope_core::error::{Error, ProgressFn, Result, invalid};
use lifescope_core::files::{WriteResult, write_atomically};
use lifescope_core::grid::Cells;
use lifescope_core::platform::writing::is_same_file;
use lifescope_core::rule::Rule;
use lifescope_core::warning::{Warning, WarningKind};
use lifescope_engine::Universe;
use lifescope_formats::{Header, Metadata, Parts, RuleLibrary, Target};

use crate::script::for_cells_in;

/// Whether a file may open as another universe than the one saved.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Losses {
    Refused,
    Allowed,
}

/// Fails unless the universe can be saved to `path`, however it is stepped until then. Returns a warning of what
/// would be lost, if that is allowed.
pub fn check_save(universe: &Universe, metadata: &Metadata, path: &Path, losses: Losses) -> Result<Option<Warning>> {
    let target = Target::for_path(path)?;
    target.check(universe.rule())?;
    if let Some((file, not_kept)) = metadata.file.as_ref().zip(metadata.not_kept)
        && is_same_file(file, path)
    {
        let name = path.display();
        return Err(Error::file(
            Some(path),
            format!("{name} also holds {not_kept}, which saving over it would destroy: save under another name"),
        ));
    }
    if let Some(loss) = loss_to_a_rule_file(universe.rule(), target, path) {
        return accept(loss, "save it in another folder or as .lifescope", losses).map(Some);
    }
    let loss = target.loss(universe.rule(), universe.topology());
    loss.map(|loss| accept(loss, "use .rle or .lifescope", losses)).transpose()
}

fn accept(loss: String, remedy: &str, losses: Losses) -> Result<Warning> {
    match losses {
        Losses::Refused => Err(invalid!("{loss}: {remedy}")),
        Losses::Allowed => Ok(WarningKind::Lossy.saying(format!("The file is not the whole universe: {loss}."))),
    }
}

/// A built-in rule is saved by its name alone, and a rule file of that name wins when a text at `path` is opened.
fn loss_to_a_rule_file(rule: &Rule, target: Target, path: &Path) -> Option<String> {
    if target.is_snapshot() || rule.definition().is_some() {
        return None;
    }
    let found = RuleLibrary::default().for_pattern_at(path).find(&rule.to_string()).ok()?;
    (found.definition().is_some() && found != *rule)
        .then(|| format!("{} would open under a rule file called {rule}, and not the built-in rule", path.display()))
}

/// Writes the universe, a strip at a time, in the format that `path` suggests.
pub fn save(
    universe: &mut Universe,
    metadata: &Metadata,
    path: &Path,
    losses: Losses,
    on_progress: ProgressFn,
) -> Result<Vec<Warning>> {
    let loss = check_save(universe, metadata, path, losses)?;
    let target = Target::for_path(path)?;
    let header = header_for(universe, metadata)?;
    let doubt = target.warning_for(universe.census()?.bounds);
    write_atomically(path, |file| write_cells(universe, &header, target, file, on_progress))?;
    Ok(loss.into_iter().chain(doubt).collect())
}

pub(crate) fn header_for(universe: &mut Universe, metadata: &Metadata) -> Result<Header> {
    let bounds = universe.census()?.bounds;
    Ok(Header::new(for_cells_in(metadata, bounds), universe.rule(), universe.topology(), universe.generation(), bounds))
}

pub(crate) fn write_cells(
    universe: &mut Universe,
    header: &Header,
    target: Target,
    out: &mut dyn Write,
    on_progress: ProgressFn,
) -> WriteResult {
    let memory = universe.backend().memory().clone();
    if let Some(tree) = universe.tree().filter(|_| target.holds_trees()) {
        return target.write(out, header, Parts::Tree(tree), &memory);
    }
    let parts: Box<dyn ExactSizeIterator<Item = Result<Cells>>> =
        if target.holds_trees() { Box::new(universe.pieces()?) } else { Box::new(universe.strips()?) };
    let count = parts.len() as f64;
    let mut watched = parts.enumerate().map(|(index, part)| on_progress(index as f64 / count).and(part));
    target.write(out, header, Parts::Blocks(&mut watched), &memory)
}
