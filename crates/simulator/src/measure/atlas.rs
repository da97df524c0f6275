//! Runs the small soups of the rule atlas: one under a rule, and one under each of its variations.

use std::num::NonZeroUsize;
use std::sync::Arc;

use lifescope_core::error::{Result, invalid};
use lifescope_core::grid::{Edges, Frame, Picture, Point, Rect, Soup};
use lifescope_core::rule::{Rule, Variation};

use crate::{Batch, Context, EngineChoice, EngineOptions};

/// A soup's torus has this side. Under Larger than Life it is twice as large.
const SIDE: i64 = 72;
/// All soups start afresh after this many steps.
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
    context: Context,
    /// The first is the present rule.
    variations: Vec<Variation>,
    grid: Rect,
    /// These are the grids of a batch, one for each variation.
    cells: Vec<u8>,
    steps: u64,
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
        let variations =
            [Variation { change: "as it is".into(), rule: rule.clone() }].into_iter().chain(rule.variations());
        // For such small soups, finding the circuits of other rules would take longer than the reference needs.
        let needs_circuits = rule.as_square().is_some_and(|rule| !rule.is_life_like());
        let engine = if needs_circuits { EngineChoice::Reference } else { EngineChoice::Cpu };
        let options = EngineOptions { engine, threads: Some(NonZeroUsize::MIN), ..EngineOptions::default() };
        let grid = Rect::centred(side, side);
        Ok(Self {
            context: Context::new(&options),
            variations: variations.collect(),
            grid,
            cells: Vec::new(),
            steps: 0,
        })
    }

    pub fn rule(&self) -> &Rule {
        &self.variations[0].rule
    }

    pub fn step(&mut self) -> Result<Vec<AtlasTile>> {
        if self.steps.is_multiple_of(LIFETIME) {
            // The soup leaves room around it, so that it shows whether the rule spreads.
            let soup = Soup::new(Rect::centred(self.grid.width() / 2, self.grid.height() / 2), DENSITY, self.steps)?;
            let is_alive = |cell: Point| u8::from(soup.area().contains(cell) && soup.is_alive(cell));
            self.cells = Vec::from_iter(self.grid.points().map(is_alive)).repeat(self.variations.len());
        }
        let side = self.grid.width() as usize;
        let batch = Batch::new(side, side, Edges::Wrap)?;
        // The rules of one kind are stepped together. Two generations at a time keep a flashing background from flickering.
        let kind_of = |Variation { rule, .. }: &Variation| (rule.states(), rule.alternates());
        let mut rest = &mut self.cells[..];
        for alike in self.variations.chunk_by(|a, b| kind_of(a) == kind_of(b)) {
            let cells = rest.split_off_mut(..alike.len() * side * side).expect("each variation has a grid");
            let batch = batch.clone().with_rules(alike.iter().map(|variation| variation.rule.clone()).collect());
            let generations = 1 + u64::from(alike[0].rule.alternates());
            let stepped = batch.step(&self.context, cells, generations)?;
            cells.copy_from_slice(&stepped);
        }
        self.steps += 1;
        let tile = |(variation, cells): (&Variation, &[u8])| {
            let densities = cells.iter().map(|state| state.wrapping_neg()).collect();
            AtlasTile {
                variation: variation.clone(),
                picture: Arc::new(Picture { frame: Frame::covering(self.grid, 0), densities }),
            }
        };
        Ok(self.variations.iter().zip(self.cells.chunks(side * side)).map(tile).collect())
    }
}
