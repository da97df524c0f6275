//! Writes a universe as a pattern file.

use std::io::Write;
use std::path::Path;

use crate::atomic_file::{WriteResult, write_atomically};
use crate::engine::Universe;
use crate::error::{Result, Watch};
use crate::grid::Contents;
use crate::pattern::{About, Header, Target};

/// Writes the universe, a strip at a time, in the format that `path` suggests. Returns a warning if
/// that format cannot hold all of it.
pub(crate) fn save(universe: &mut Universe, about: &About, path: &Path, watch: Watch) -> Result<Option<String>> {
    let target = Target::for_path(path)?;
    let header = header_for(universe, about, target)?;
    write_atomically(path, |file| write_cells(universe, &header, target, file, watch))?;
    Ok(target.losses(&header))
}

/// Fails if `target` cannot hold the universe's states.
pub(crate) fn header_for(universe: &mut Universe, about: &About, target: Target) -> Result<Header> {
    target.check(universe.rule())?;
    let bounds = universe.census()?.bounds;
    Ok(Header::new(about.clone(), universe.rule(), universe.topology(), universe.generation(), bounds))
}

pub(crate) fn write_cells(
    universe: &mut Universe,
    header: &Header,
    target: Target,
    out: &mut dyn Write,
    watch: Watch,
) -> WriteResult {
    if let Some(tree) = universe.tree().filter(|_| target.holds_trees()) {
        return target.write(out, header, std::iter::once(tree.copied_within(u16::MAX, u64::MAX).map(Contents::from)));
    }
    let strips = universe.strips()?;
    let count = strips.len() as f64;
    let watched = strips.enumerate().map(|(index, strip)| watch(index as f64 / count).and(strip));
    target.write(out, header, watched.map(|strip| strip.map(Contents::from)))
}
