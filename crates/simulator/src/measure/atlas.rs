//! Runs the small soups of the rule atlas: one under a rule, and one under each of its variations.

use std::num::NonZeroUsize;
use std::sync::Arc;

use lifescope_core::error::{Result, invalid};
use lifescope_core::grid::{Edges, Frame, Picture, Rect, Soup, Topology};
use lifescope_core::rule::{Rule, Variation};
use lifescope_engine::{Backend, Layer, Universe};

use crate::edit::beat_of;

/// A soup's torus has this side. Under Larger than Life it is twice as large.
const SIDE: u64 = 72;
/// All soups start afresh after this many generations.
const LIFETIME: u64 = 320;
const DENSITY: f64 = 0.45;
/// A soup of a larger range would not fit, and would hold up the universe.
const MAX_REACH: i64 = 16;

/// One soup of the atlas as it is now.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AtlasTile {
    pub variation: Variation,
    pub picture: Arc<Picture>,
}

pub struct Atlas {
    /// The first soup is under the present rule.
    soups: Vec<(Variation, Universe)>,
}

/// Fails with the reason if the rule has no atlas.
pub fn check_has_atlas(rule: &Rule) -> Result<()> {
    if rule.as_table().is_some() || rule.reach() > MAX_REACH {
        return Err(invalid!("The atlas needs a rule that counts neighbours, within a range of {MAX_REACH}."));
    }
    Ok(())
}

impl Atlas {
    pub fn new(rule: &Rule) -> Result<Self> {
        check_has_atlas(rule)?;
        let side = if rule.as_range().is_some() { 2 * SIDE } else { SIDE };
        let torus = Topology::new(side, side, Edges::Wrap)?;
        // For such small soups, finding each rule's circuits would take longer than the reference needs.
        let backend = if rule.as_square().is_some() { Backend::reference() } else { Backend::cpu() };
        let backend = backend.with_threads(NonZeroUsize::MIN);
        let mut soups = Vec::new();
        for variation in
            std::iter::once(Variation { change: "as it is".into(), rule: rule.clone() }).chain(rule.variations())
        {
            let universe = Universe::new(&backend, torus, &variation.rule)?;
            soups.push((variation, universe));
        }
        Ok(Self { soups })
    }

    pub fn rule(&self) -> &Rule {
        &self.soups[0].0.rule
    }

    pub fn step(&mut self) -> Result<Vec<AtlasTile>> {
        let tile = |(variation, universe): &mut (Variation, Universe)| {
            let grid = universe.topology().extent();
            let generation = universe.generation();
            if generation.is_multiple_of(LIFETIME) {
                // The soup leaves room around it, so that it shows whether the rule spreads.
                let middle = Rect::centred(grid.width() / 2, grid.height() / 2);
                universe.clear(grid)?;
                universe.fill(&Soup::new(middle, DENSITY, generation)?)?;
            }
            // Two generations at a time keep a flashing background from flickering.
            universe.advance(beat_of(universe))?;
            let picture = Arc::new(universe.picture(Frame::covering(grid, 0), Layer::Cells)?);
            Ok(AtlasTile { variation: variation.clone(), picture })
        };
        self.soups.iter_mut().map(tile).collect()
    }
}
