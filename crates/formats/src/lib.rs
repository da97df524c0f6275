//! Pattern files, presets, and the search for rule files. May import `grid` and `rule`; knows nothing of engines or egui.

mod archive;
mod canvas;
mod codecs;
mod fault;
mod format;
mod header;

mod input;
mod lines;
mod options;
mod presets;
mod reader;
mod rule_folders;
mod rule_library;
mod rule_text;
mod tags;
#[cfg(test)]
mod tests;

use std::path::Path;

pub use archive::may_hold_patterns;
pub use codecs::{Parts, Target, is_code_or_address};
pub use format::Format;
use header::CarriedRule;
pub use header::{Header, Metadata, parse_rule_and_grid, split_off_grid};
use lifescope_core::error::Result;
use lifescope_core::grid::{Cells, Topology};
use lifescope_core::rule::Rule;
use lifescope_core::warning::Warning;
pub use options::{Halftone, ReadOptions};
pub use presets::{PRESETS, Preset, SOUP_PRESETS, Showing, SoupPreset, Speed};
pub use reader::{Reader, patterns_in_archive, read_rules_in};
pub use rule_folders::{gollys_patterns, own_rule_folder};
pub use rule_library::RuleLibrary;
pub use rule_text::is_rule_file;

/// A pattern held in memory, with the rule and the grid that its file names.
///
/// Its cells are laid out flat, in at most 2 GiB. A [`Simulator`](crate::Simulator) opens larger trees.
#[derive(Clone, Debug)]
pub struct Pattern {
    cells: Cells,
    rule: Rule,
    topology: Topology,
    generation: u64,
    warnings: Vec<Warning>,
}

impl Pattern {
    /// Reads a pattern file. A rule file that it needs is looked for as [`Source`](crate::Source) does.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::collect(Reader::open(path.as_ref())?)
    }

    /// Reads the contents of a pattern file.
    pub fn parse(contents: impl AsRef<[u8]>) -> Result<Self> {
        Self::collect(Reader::from_bytes("pattern", contents.as_ref())?)
    }

    /// One of the built-in classics, by a name such as `glider` or `gosper-glider-gun`.
    pub fn preset(name: &str) -> Result<Self> {
        Self::collect(Preset::find(name)?.reader())
    }

    /// The live cells, placed as Golly places them.
    pub fn cells(&self) -> &Cells {
        &self.cells
    }

    /// The rule, which is Life if the file names none.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The grid, which is the open plane if the file names none.
    pub fn topology(&self) -> Topology {
        self.topology
    }

    /// The generation that the file was saved at.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// Anything doubtful in the file, such as that it holds another pattern too.
    pub fn notices(&self) -> &[Warning] {
        &self.warnings
    }

    pub fn collect(reader: Reader) -> Result<Self> {
        let rule = reader.rule()?;
        let topology = reader.topology()?;
        let generation = reader.header.generation;
        let (contents, metadata) = reader.read_all()?;
        let cells = contents.into_cells()?;
        Ok(Self { cells, rule, topology, generation, warnings: metadata.warnings })
    }
}
