//! Cells on their way to and from the clipboard, which speaks RLE.

use std::sync::Arc;

use lifescope_core::error::{Result, invalid};
use lifescope_core::grid::{CellData, Topology};
use lifescope_core::rule::Rule;
use lifescope_core::text::grouped;
use lifescope_core::warning::Warning;
use lifescope_formats::{Header, Metadata, ReadOptions, Target};
use lifescope_simulator::Simulator;
use lifescope_simulator::edit::Stencil;
use lifescope_simulator::source::SourceKind;

/// Text for more cells than this would stall the desktop.
const MAX_POPULATION_AS_TEXT: u128 = 5_000_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Copied {
    pub text: String,
    /// The cells, if they are too many for the text, which then only stands for them.
    pub stencil: Option<Arc<Stencil>>,
}

/// A pattern to stamp.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PickedUp {
    pub stencil: Arc<Stencil>,
    /// The rule, if the pattern names one.
    pub rule: Option<Rule>,
    pub warnings: Vec<Warning>,
}

pub(super) fn copy(contents: &CellData, simulator: &Simulator) -> Result<Copied> {
    let stencil = Stencil::around(contents)?.ok_or_else(|| invalid!("there are no cells to copy"))?;
    if contents.population() > MAX_POPULATION_AS_TEXT || matches!(contents, CellData::Tree(_)) {
        let count = grouped(contents.population());
        // The mark tells this copy from any other of the same size.
        let mark = fastrand::u64(..);
        let text = format!("#C {count} cells ({mark:016x}), too many for text: paste them where they were copied.\n");
        return Ok(Copied { text, stencil: Some(stencil) });
    }
    Ok(Copied { text: rle_of(stencil.contents.clone(), simulator.rule(), simulator.phase())?, stencil: None })
}

/// Writes cells for the clipboard.
pub fn rle_of(cells: CellData, rule: &Rule, generation: u64) -> Result<String> {
    let header = Header::new(Metadata::default(), rule, Topology::OPEN, generation, cells.bounds());
    let header = Header { position: None, carried_rules: Vec::new(), ..header };
    let mut text = Vec::new();
    Target::RLE.write_contents(&mut text, &header, vec![cells]).map_err(|error| invalid!("cannot copy: {error}"))?;
    Ok(String::from_utf8_lossy(&text).into())
}

/// Any grid that the pattern names is of no account.
pub(super) fn pick_up(content: &SourceKind, simulator: &mut Simulator) -> Result<PickedUp> {
    let is_paste = matches!(content, SourceKind::Bytes { .. });
    let reader = content.reader(&ReadOptions { is_paste, ..simulator.read_options() })?;
    let reader = reader.ok_or_else(|| invalid!("there is nothing to stamp"))?;
    let names_a_rule = reader.header.rule.is_some();
    let mut rule = reader.rule()?;
    // An empty universe takes the pattern's rule. Among other cells, a History pattern keeps only the states that they have.
    if let Some(plain) = rule.plain().filter(|_| rule.states_under(simulator.rule()).is_some())
        && simulator.census()?.population > 0
    {
        rule = if simulator.rule().plain().is_some() { simulator.rule().clone() } else { plain };
    }
    let (contents, metadata) = reader.read_all_on(Topology::OPEN, &rule)?;
    let stencil = Stencil::around(&contents)?.ok_or_else(|| invalid!("the pattern has no cells"))?;
    Ok(PickedUp { stencil, rule: names_a_rule.then_some(rule), warnings: metadata.warnings })
}
