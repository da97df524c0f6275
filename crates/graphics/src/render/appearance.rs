//! How the user wants cells to look, and so which colour each state of a rule has.

use std::collections::BTreeMap;

use lifescope_core::colour::{Colour, Palette};
use lifescope_core::presentation::{Colouring, Presentation};
use lifescope_core::rule::Rule;

/// A dying cell fades from the first of these strengths to the second.
const DYING_GLOW: [f32; 2] = [0.65, 0.08];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Appearance {
    pub palette: Palette,
    pub colouring: Colouring,
    /// If this is set, grid lines show close up.
    pub lines: bool,
    /// Every so many lines one is heavy, or none if this is 0. The default is ten.
    pub heavy_lines: Option<u16>,
    /// If this is set, what is active glows from afar.
    pub glows: bool,
    /// The user has chosen these colours for some states of the rule.
    pub chosen: BTreeMap<u8, Colour>,
}

impl Appearance {
    /// Returns it as a pattern asks to be shown. The colours that the user has chosen for states stay.
    pub fn with(mut self, presentation: &Presentation) -> Self {
        let mut chosen = presentation.state_colours.clone();
        chosen.append(&mut self.chosen);
        Self {
            palette: presentation.recoloured(self.palette),
            colouring: presentation.colouring.unwrap_or(self.colouring),
            lines: presentation.shows_lines.unwrap_or(self.lines),
            heavy_lines: presentation.heavy_lines.or(self.heavy_lines),
            glows: self.glows,
            chosen,
        }
    }

    /// The user's choice comes first, then the rule's own colours, and then the palette.
    pub fn colour_of(&self, rule: &Rule, state: u8) -> Colour {
        let rules_own = || {
            let legend = &rule.as_table()?.legend;
            let colour = legend.colour(state, rule.states())?;
            // Without a background of its own, a rule's colours are meant for a dark one.
            let background = self.chosen.get(&0).copied().unwrap_or(self.palette.dead);
            let may_not_show = legend.colour(0, rule.states()).is_none() && background.is_light();
            Some(if may_not_show { colour.visible_on(background) } else { colour })
        };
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
