//! Cells on their way to and from the clipboard, which speaks RLE.

use std::sync::Arc;

use lifescope_core::error::{Result, invalid};
use lifescope_core::grid::{CellData, Point, Topology};
use lifescope_core::rule::Rule;
use lifescope_core::text::grouped;
use lifescope_core::warning::Warning;
use lifescope_formats::{Header, Metadata, ReadOptions};
use lifescope_simulator::edit::Stencil;
use lifescope_simulator::script::PostView;
use lifescope_simulator::source::SourceKind;
use lifescope_simulator::{Simulator, rle_text};

/// Text for more cells than this would stall the desktop.
const MAX_POPULATION_AS_TEXT: u128 = 5_000_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Copied {
    pub text: String,
    /// The cells, if they are too many for the text, which then only stands for them.
    pub stencil: Option<Arc<Stencil>>,
    pub is_a_post: bool,
}

/// A pattern to stamp.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PickedUp {
    pub stencil: Arc<Stencil>,
    /// The pattern is meant for this rule, if that is known.
    pub rule: Option<Rule>,
    /// Whether an empty universe is to take that rule. A classic is as good in many others.
    pub brings_its_rule: bool,
    pub warnings: Vec<Warning>,
}

/// With a `view`, the text is a post. All of a pattern is copied with its grid.
pub(super) fn copy(contents: CellData, is_all: bool, view: Option<&PostView>, simulator: &Simulator) -> Result<Copied> {
    let stencil = Stencil::around(&contents)?.ok_or_else(|| invalid!("there are no cells to copy"))?;
    let is_too_much = contents.population() > MAX_POPULATION_AS_TEXT || matches!(contents, CellData::Tree(_));
    let count = grouped(contents.population());
    let text = match view {
        Some(_) if is_too_much => return Err(invalid!("{count} cells are too many for a post: save them as a file")),
        Some(view) => simulator.post(contents, view)?,
        // The mark tells this copy from any other of the same size.
        None if is_too_much => {
            format!(
                "#C {count} cells ({:016x}), too many for text: paste them where they were copied.\n",
                fastrand::u64(..)
            )
        }
        None => rle_of(
            contents,
            simulator.rule(),
            if is_all { simulator.topology() } else { Topology::OPEN },
            simulator.phase(),
        )?,
    };
    Ok(Copied { text, stencil: is_too_much.then_some(stencil), is_a_post: view.is_some() })
}

/// Writes cells for the clipboard. On the open plane their place is of no account.
pub fn rle_of(cells: CellData, rule: &Rule, topology: Topology, generation: u64) -> Result<String> {
    let bounds = cells.bounds();
    let header =
        Header { carried_rules: Vec::new(), ..Header::new(Metadata::default(), rule, topology, generation, bounds) };
    match bounds.filter(|_| topology == Topology::OPEN) {
        Some(bounds) => rle_text(&Header { position: None, ..header }, cells.moved(bounds.corner(), Point::default())?),
        None => rle_text(&header, cells),
    }
}

/// Any grid that the pattern names is of no account.
pub(super) fn pick_up(content: &SourceKind, simulator: &mut Simulator) -> Result<PickedUp> {
    let is_paste = matches!(content, SourceKind::Bytes { .. });
    let reader = content.reader(&ReadOptions { is_paste, ..simulator.read_options() })?;
    let reader = reader.ok_or_else(|| invalid!("there is nothing to stamp"))?;
    let brings_its_rule = reader.header.rule.is_some();
    let is_known = brings_its_rule || matches!(content, SourceKind::Preset(_));
    let mut rule = reader.rule()?;
    // An empty universe takes the pattern's rule. Among other cells, a History pattern keeps only the states that they have.
    if let Some(plain) = rule.plain().filter(|_| rule.states_under(simulator.rule()).is_some())
        && simulator.census()?.population > 0
    {
        rule = if simulator.rule().plain().is_some() { simulator.rule().clone() } else { plain };
    }
    let (contents, metadata) = reader.read_all_on(Topology::OPEN, &rule)?;
    let stencil = Stencil::around(&contents)?.ok_or_else(|| invalid!("the pattern has no cells"))?;
    Ok(PickedUp { stencil, rule: is_known.then_some(rule), brings_its_rule, warnings: metadata.warnings })
}
