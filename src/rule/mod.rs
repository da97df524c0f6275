//! Rules, and their translation into boolean circuits. Knows nothing of grids, files, wgpu or egui.

mod circuit;
mod conway;
mod named;
mod search;
#[cfg(test)]
mod tests;

use std::{fmt, str::FromStr};

pub(crate) use circuit::{AND, AND_NOT, AND_OR, Basis, Circuit, INPUTS, Logic, Neighbourhood, OR, OR3, Sum, XOR};
pub(crate) use conway::conway;
pub(crate) use named::NAMED_RULES;

use crate::error::{Error, Result, invalid};

/// Which numbers of live neighbours bring a cell to life and which keep it alive.
///
/// Parsed from `B3/S23` in any of Golly's spellings, or from a name such as `HighLife`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    /// Bit n is set if n neighbours cause a birth.
    birth: u16,
    /// Bit n is set if a cell survives with n neighbours.
    survival: u16,
}

impl Rule {
    /// Conway's Life, B3/S23.
    pub const LIFE: Self = Self { birth: 1 << 3, survival: 1 << 2 | 1 << 3 };

    /// Whether a cell with this many live neighbours is alive in the next generation.
    pub(crate) fn lives(&self, alive: bool, neighbours: u32) -> bool {
        (if alive { self.survival } else { self.birth }) >> neighbours & 1 == 1
    }

    /// This rule with one outcome reversed.
    pub(crate) fn toggled(&self, alive: bool, neighbours: u32) -> Result<Self> {
        let (birth, survival) = if alive { (0, 1 << neighbours) } else { (1 << neighbours, 0) };
        Self::new(self.birth ^ birth, self.survival ^ survival)
    }

    /// The neighbour counts, among 0 to 8, that take a cell in state `alive` to state `next`.
    pub(crate) fn counts(&self, alive: bool, next: bool) -> impl Iterator<Item = u32> {
        (0..=8).filter(move |&neighbours| self.lives(alive, neighbours) == next)
    }

    /// The common name, if it has one.
    pub(crate) fn name(&self) -> Option<&'static str> {
        let notation = self.to_string();
        NAMED_RULES.iter().find(|named| named.notation == notation).map(|named| named.name)
    }

    fn new(birth: u16, survival: u16) -> Result<Self> {
        if birth & 1 == 1 {
            return Err(invalid!("rules with B0 (birth with no neighbours) are not supported"));
        }
        Ok(Self { birth, survival })
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let simplify = |text: &str| text.replace(char::is_whitespace, "").to_ascii_lowercase();
        let name_key = |name: &str| simplify(name).replace("and", "").replace(['&', '-', '_', '\''], "");
        if let Some(named) = NAMED_RULES.iter().find(|named| name_key(named.name) == name_key(text)) {
            return named.notation.parse();
        }
        let (birth, survival) = split_counts(&simplify(text)).ok_or_else(|| {
            let text = text.escape_debug();
            invalid!("the rule '{text}' is not supported: give birth and survival counts from 0 to 8, as in B3/S23")
        })?;
        Self::new(birth, survival)
    }
}

/// Reads lower-case notation into (birth, survival). Without letters, survival comes first.
fn split_counts(text: &str) -> Option<(u16, u16)> {
    let (first, second) = match text.split_once('/') {
        Some(parts) => parts,
        None if text.starts_with(['b', 's']) => {
            text.split_at(text[1..].find(['b', 's']).map_or(text.len(), |at| at + 1))
        }
        None => return None,
    };
    let birth_first = first.starts_with('b') || second.starts_with('s');
    let (birth, survival) = if birth_first { (first, second) } else { (second, first) };
    let counts = |part: &str, letter: char| {
        let mut digits = part.strip_prefix(letter).unwrap_or(part).chars();
        digits.try_fold(0, |counts, digit| Some(counts | 1 << digit.to_digit(9)?))
    };
    Some((counts(birth, 'b')?, counts(survival, 's')?))
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = |alive: bool| self.counts(alive, true).map(|count| count.to_string()).collect::<String>();
        write!(out, "B{}/S{}", digits(false), digits(true))
    }
}
