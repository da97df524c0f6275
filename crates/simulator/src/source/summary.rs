//! Tells what a pattern holds, without an engine.

use lifescope_core::error::{Result, invalid};
use lifescope_core::grid::{CellData, Topology};
use lifescope_core::rule::Rule;
use lifescope_engine::Census;
use lifescope_formats::{Format, Metadata};

use super::Source;
use crate::Context;

/// What a pattern's file says, and how many cells it has.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// The name, the author, the comments, the format, and any warnings.
    pub metadata: Metadata,
    /// The rule that the file names.
    pub rule: Rule,
    /// The grid that the file names.
    pub topology: Topology,
    /// The generation that the file was saved at.
    pub generation: u64,
    /// The population and its bounds.
    pub census: Census,
}

impl Context {
    /// Counts a pattern's cells as they are read, so it needs little memory however they are scattered.
    pub fn summarise(&self, source: &Source) -> Result<Summary> {
        let reader = source.reader()?.ok_or_else(|| invalid!("there is no file to read"))?;
        let rule = reader.rule()?;
        let topology = reader.topology()?;
        let generation = reader.header.generation;
        let may_repeat_cells = reader.header.metadata.format.is_some_and(Format::may_repeat_cells);
        let mut census = Census::default();
        let mut kept = CellData::default();
        let metadata = reader.read_cells(topology, &rule, &mut |cells, share| {
            if may_repeat_cells {
                kept.absorb(cells)?;
            } else {
                census = census.merge(Census::of(&cells));
            }
            self.progress().report(share)
        })?;
        Ok(Summary { metadata, rule, topology, generation, census: census.merge(Census::of(&kept)) })
    }
}
