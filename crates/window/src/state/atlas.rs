//! The rule atlas, and the part of the update that moves through it.

use lifescope_core::rule::Rule;

use super::Roaming;
use super::update::{Applied, Update};
use crate::simulation::{Exhibit, check_has_atlas};

#[derive(Clone, Debug, Default)]
pub struct Atlas {
    /// The first is under the present rule, unless that has only just changed.
    pub exhibits: Vec<Exhibit>,
    /// These rules were visited before the present one.
    pub trail: Vec<Rule>,
}

impl Update<'_> {
    pub fn roam(&mut self, event: Roaming) -> Applied {
        match (event, &mut self.state.atlas) {
            (Roaming::Open, atlas) => {
                check_has_atlas(&self.state.setup.rule)?;
                atlas.get_or_insert_default();
                self.state.painting.pointer = None;
                self.run(false);
            }
            (Roaming::Close, atlas) => *atlas = None,
            (_, None) => {}
            (Roaming::Visit(rule), Some(_)) if rule == self.state.setup.rule => {}
            (Roaming::Visit(rule), Some(atlas)) => {
                atlas.trail.push(self.state.setup.rule.clone());
                self.set_rule(rule);
            }
            (Roaming::Back, Some(atlas)) => {
                if let Some(rule) = atlas.trail.pop() {
                    self.set_rule(rule);
                }
            }
        }
        Ok(())
    }
}
