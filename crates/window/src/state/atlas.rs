//! The rule atlas, and the part of the update that moves through it.

use lifescope_core::rule::Rule;
use lifescope_simulator::measure::{AtlasTile, check_has_atlas};

use super::AtlasAction;
use super::update::{Applied, Update};

#[derive(Clone, Debug, Default)]
pub struct Atlas {
    /// The first is under the present rule, unless that has only just changed.
    pub tiles: Vec<AtlasTile>,
    /// These rules were visited before the present one.
    pub trail: Vec<Rule>,
}

impl Update<'_> {
    pub fn apply_to_atlas(&mut self, event: AtlasAction) -> Applied {
        match (event, &mut self.state.atlas) {
            (AtlasAction::Open, atlas) => {
                check_has_atlas(&self.state.document.setup.rule)?;
                atlas.get_or_insert_default();
                self.state.document.painting.pointer = None;
                self.run(false);
            }
            (AtlasAction::Close, atlas) => *atlas = None,
            (_, None) => {}
            (AtlasAction::Visit(rule), Some(_)) if rule == self.state.document.setup.rule => {}
            (AtlasAction::Visit(rule), Some(atlas)) => {
                atlas.trail.push(self.state.document.setup.rule.clone());
                self.set_rule(rule);
            }
            (AtlasAction::Back, Some(atlas)) => {
                if let Some(rule) = atlas.trail.pop() {
                    self.set_rule(rule);
                }
            }
        }
        Ok(())
    }
}
