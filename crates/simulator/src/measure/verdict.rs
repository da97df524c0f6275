//! What a pattern comes to, and how that is put in words.

use std::fmt;

use lifescope_core::text::{greatest_common_divisor, grouped};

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
    /// It stays in place, and sends out spaceships for ever.
    Gun,
    /// It moves, and leaves objects behind for ever.
    Puffer {
        /// How far it moves to the right in one period.
        dx: i64,
        /// How far it moves down in one period.
        dy: i64,
    },
    /// It moves, and sends out only spaceships.
    Rake {
        /// How far it moves to the right in one period.
        dx: i64,
        /// How far it moves down in one period.
        dy: i64,
    },
}

impl Behaviour {
    pub(super) fn in_place(period: u64) -> Self {
        if period == 1 { Self::Still } else { Self::Oscillator }
    }

    /// Returns how far it moves in a period, if it moves.
    pub fn shift(self) -> Option<(i64, i64)> {
        match self {
            Self::Spaceship { dx, dy } | Self::Puffer { dx, dy } | Self::Rake { dx, dy } => Some((dx, dy)),
            _ => None,
        }
    }

    /// Returns the word for it in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Died => "died",
            Self::Still => "still",
            Self::Oscillator => "oscillator",
            Self::Spaceship { .. } => "spaceship",
            Self::Settled => "settled",
            Self::Gun => "gun",
            Self::Puffer { .. } => "puffer",
            Self::Rake { .. } => "rake",
        }
    }
}

/// What identifying a pattern has found. It is displayed as a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// What the pattern does.
    pub behaviour: Behaviour,
    /// The generations after which it repeats. For a gun, a puffer or a rake, that leaves out what it has made.
    pub period: u64,
    /// The first generation from which the cells have that period. If it has only settled, it is that of their
    /// number, and for a gun, a puffer or a rake that of their growth.
    pub since: u64,
    /// If the verdict is only a judgement, it was seen to hold up to this generation.
    pub followed_to: Option<u64>,
}

impl Verdict {
    pub(super) fn proved(behaviour: Behaviour, period: u64, since: u64) -> Self {
        Self { behaviour, period, since, followed_to: None }
    }

    /// Whether it is certain to hold for ever. A gun, a puffer or a rake is always a judgement.
    pub fn is_proved(&self) -> bool {
        self.followed_to.is_none()
    }

    /// The speed of a spaceship, a puffer or a rake, as Life's literature writes it: `c/4`, `2c/7` or `(2,1)c/6`.
    pub fn speed(&self) -> Option<String> {
        Some(speed_of(self.behaviour.shift()?, self.period))
    }
}

/// Writes the speed of what moves this far in a period.
pub(crate) fn speed_of((dx, dy): (i64, i64), period: u64) -> String {
    let most = dx.unsigned_abs().max(dy.unsigned_abs());
    let least = dx.unsigned_abs().min(dy.unsigned_abs());
    if least != 0 && least != most {
        return format!("({most},{least})c/{period}");
    }
    let common = greatest_common_divisor(most, period);
    let unless_one = |prefix: &str, number: u64| if number == 1 { String::new() } else { format!("{prefix}{number}") };
    format!("{}c{}", unless_one("", most / common), unless_one("/", period / common))
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let period = grouped(self.period);
        let since = grouped(self.since);
        match self.behaviour {
            Behaviour::Died => write!(out, "Dead from generation {since}."),
            Behaviour::Still => write!(out, "A still life from generation {since}."),
            Behaviour::Oscillator => write!(out, "An oscillator of period {period} from generation {since}."),
            Behaviour::Gun => write!(out, "A gun of period {period} from generation {since}."),
            Behaviour::Spaceship { dx, dy } | Behaviour::Puffer { dx, dy } | Behaviour::Rake { dx, dy } => {
                let kind = self.behaviour.name();
                let speed = self.speed().unwrap_or_default();
                write!(
                    out,
                    "A {kind} of period {period} from generation {since}. It moves by ({dx}, {dy}), at {speed}."
                )
            }
            Behaviour::Settled => {
                write!(
                    out,
                    "Settled from generation {since}: parts of it still travel, and its population has period {period}."
                )
            }
        }?;
        match self.followed_to {
            Some(last) => {
                write!(out, " This is a judgement and not proved: it was followed to generation {}.", grouped(last))
            }
            None => Ok(()),
        }
    }
}
