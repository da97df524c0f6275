//! The colours and names that a rule gives its states.

use std::collections::BTreeMap;

use super::RuleLine;
use crate::colour::Colour;

/// A state without a colour gets one between these two, as in Golly.
const DEFAULT_GRADIENT: [Colour; 2] = [Colour::hex(0xff0000), Colour::hex(0xffff00)];

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Legend {
    colours: BTreeMap<u8, Colour>,
    names: BTreeMap<u8, String>,
}

impl Legend {
    /// Takes the name and the colour of each state from 1 on.
    pub(super) fn of_live_states<S: Into<String>>(states: impl IntoIterator<Item = (S, u32)>) -> Self {
        let mut legend = Self::default();
        for ((name, colour), state) in states.into_iter().zip(1..) {
            legend.names.insert(state, name.into());
            legend.colours.insert(state, Colour::hex(colour));
        }
        legend
    }

    /// Reads `@COLORS` and `@NAMES`. As in Golly, a line that says nothing of one of the `states` is passed over.
    pub(super) fn parse(colours: &[RuleLine], names: &[RuleLine], states: u16) -> Self {
        let mut legend = Self::default();
        for line in colours {
            let numbers = Vec::from_iter(
                line.text
                    .split([' ', '\t', ','])
                    .filter(|word| !word.is_empty())
                    .map_while(|word| word.parse::<u8>().ok()),
            );
            match numbers[..] {
                [r1, g1, b1, r2, g2, b2, ..] => {
                    let ends = [Colour([r1, g1, b1]), Colour([r2, g2, b2])];
                    legend.colours.extend((1..states).map(|state| (state as u8, along(ends, state as u8, states))));
                }
                [state, red, green, blue, ..] => _ = legend.colours.insert(state, Colour([red, green, blue])),
                _ => {}
            }
        }
        for line in names {
            if let Some((state, name)) = line.text.split_once(char::is_whitespace)
                && let Ok(state) = state.parse()
            {
                legend.names.insert(state, name.trim().replace(char::is_control, " "));
            }
        }
        legend
    }

    /// State 0 has a colour only if the rule gives it one.
    pub fn colour(&self, state: u8, states: u16) -> Option<Colour> {
        let default = (state > 0).then(|| along(DEFAULT_GRADIENT, state, states));
        self.colours.get(&state).copied().or(default)
    }

    pub fn name(&self, state: u8) -> Option<&str> {
        self.names.get(&state).map(String::as_str)
    }
}

/// Returns the colour of a live state in a gradient from the first to the last.
fn along([first, last]: [Colour; 2], state: u8, states: u16) -> Colour {
    first.mixed(last, f32::from(state - 1) / f32::from((states - 2).max(1)))
}
