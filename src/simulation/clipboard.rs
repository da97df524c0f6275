//! Cells on their way to and from the clipboard, which speaks RLE.

use std::sync::Arc;

use super::Stencil;
use crate::engine::Universe;
use crate::error::{Result, invalid};
use crate::grid::{Cells, Clip, Topology};
use crate::numbers::grouped;
use crate::pattern::{About, Header, Pattern, Target};
use crate::rule::Rule;
use crate::source::Content;

/// Text for more cells than this would stall the desktop.
const MAX_POPULATION_AS_TEXT: u64 = 5_000_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Copied {
    pub text: String,
    /// The cells, if they are too many for the text, which then only stands for them.
    pub stencil: Option<Arc<Stencil>>,
}

/// A pattern to stamp.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PickedUp {
    pub stencil: Arc<Stencil>,
    /// The rule, if the pattern names one.
    pub rule: Option<Rule>,
    pub notices: Vec<String>,
}

pub(super) fn copy(cells: &Cells, universe: &Universe) -> Result<Copied> {
    let clip = Clip::around(cells).ok_or_else(|| invalid!("there are no cells to copy"))?;
    if cells.population() > MAX_POPULATION_AS_TEXT {
        let count = grouped(cells.population());
        let digest = cells.digest();
        let text = format!("#C {count} cells ({digest:016x}), too many for text: paste them where they were copied.\n");
        return Ok(Copied { text, stencil: Some(Stencil::new(clip)) });
    }
    let header = Header::new(About::default(), universe.rule(), Topology::OPEN, universe.phase(), clip.cells.bounds());
    let mut text = Vec::new();
    let written = Target::RLE.write(&mut text, &Header { position: None, ..header }, [Ok(clip.cells)].into_iter());
    written.map_err(|error| invalid!("cannot copy: {error}"))?;
    Ok(Copied { text: String::from_utf8_lossy(&text).into(), stencil: None })
}

/// Any grid that the pattern names is of no account.
pub(super) fn pick_up(content: &Content) -> Result<PickedUp> {
    let mut reader = content.reader()?.ok_or_else(|| invalid!("there is nothing to stamp"))?;
    let rule = reader.header.rule.is_some().then(|| reader.rule()).transpose()?;
    reader.header.rule = rule.as_ref().map(Rule::to_string);
    let pattern = Pattern::collect(reader)?;
    let clip = Clip::around(pattern.cells()).ok_or_else(|| invalid!("the pattern has no cells"))?;
    Ok(PickedUp { stencil: Stencil::new(clip), rule, notices: pattern.notices().into() })
}
