//! How the user wants cells to look, and so which colour each state of a rule has.

use std::collections::BTreeMap;

use lifescope_core::colour::{Colour, Palette};
use lifescope_core::presentation::Colouring;
use lifescope_core::rule::Rule;

/// A dying cell fades from the first of these strengths to the second.
const DYING_GLOW: [f32; 2] = [0.65, 0.08];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Appearance {
    pub palette: Palette,
    pub colouring: Colouring,
    /// If this is set, grid lines show close up.
    pub lines: bool,
    /// If this is set, what is active glows from afar.
    pub glows: bool,
    /// The user has chosen these colours for some states of the rule.
    pub chosen: BTreeMap<u8, Colour>,
}

impl Appearance {
    /// The user's choice comes first, then the rule's own colours, and then the palette.
    pub fn colour_of(&self, rule: &Rule, state: u8) -> Colour {
        let rules_own = || rule.as_table()?.legend.colour(state, rule.states());
        match (self.chosen.get(&state).copied().or_else(rules_own), state) {
            (Some(colour), _) => colour,
            (None, 0) => self.palette.dead,
            (None, 1) => self.palette.live,
            (None, _) => {
                let [first, last] = DYING_GLOW;
                let age = f32::from(state - 2) / f32::from(rule.states() - 2);
                self.colour_of(rule, 0).mixed(self.palette.ember(), first + (last - first) * age)
            }
        }
    }

    /// Returns the colours in which densities, the background and lines are drawn under `rule`.
    pub(crate) fn palette_for(&self, rule: &Rule) -> Palette {
        let background = self.colour_of(rule, 0);
        // State 1 of a table is no more alive than the others, but it is sure to show on the table's background.
        let keeps_live_colour = rule.as_table().is_some() && background == self.palette.dead;
        self.palette.recoloured((!keeps_live_colour).then(|| self.colour_of(rule, 1)), Some(background))
    }
}
