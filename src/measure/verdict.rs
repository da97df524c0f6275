//! What a pattern comes to, and how that is put in words.

use std::fmt;

use crate::numbers::grouped;

/// What a pattern does in the long run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Behaviour {
    /// No cell is left.
    Died,
    /// Nothing changes any more.
    Still,
    /// The cells repeat in place.
    Oscillator,
    /// The cells repeat in another place.
    Spaceship {
        /// How far they move to the right in one period.
        dx: i64,
        /// How far they move down in one period.
        dy: i64,
    },
    /// The population repeats, though the whole does not.
    Settled,
}

/// What identifying a pattern has found. It is displayed as a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// What the pattern does.
    pub behaviour: Behaviour,
    /// The generations after which it repeats.
    pub period: u64,
    /// The first generation from which the cells, or if it has only settled their number, have that period.
    pub since: u64,
}

impl Verdict {
    /// The speed of a spaceship, as Life's literature writes it: `c/4`, `2c/7` or `(2,1)c/6`.
    pub fn speed(&self) -> Option<String> {
        let Behaviour::Spaceship { dx, dy } = self.behaviour else { return None };
        let most = dx.unsigned_abs().max(dy.unsigned_abs());
        let least = dx.unsigned_abs().min(dy.unsigned_abs());
        if least != 0 && least != most {
            return Some(format!("({most},{least})c/{}", self.period));
        }
        let common = greatest_common_divisor(most, self.period);
        let unless_one =
            |prefix: &str, number: u64| if number == 1 { String::new() } else { format!("{prefix}{number}") };
        Some(format!("{}c{}", unless_one("", most / common), unless_one("/", self.period / common)))
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let period = grouped(self.period);
        let since = grouped(self.since);
        match self.behaviour {
            Behaviour::Died => write!(out, "Dead from generation {since}."),
            Behaviour::Still => write!(out, "A still life from generation {since}."),
            Behaviour::Oscillator => write!(out, "An oscillator of period {period} from generation {since}."),
            Behaviour::Spaceship { dx, dy } => {
                let speed = self.speed().unwrap_or_default();
                write!(
                    out,
                    "A spaceship of period {period} from generation {since}. It moves by ({dx}, {dy}), at {speed}."
                )
            }
            Behaviour::Settled => {
                write!(
                    out,
                    "Settled from generation {since}: parts of it still travel, and its population has period {period}."
                )
            }
        }
    }
}

pub(super) fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}
