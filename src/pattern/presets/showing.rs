//! The view and the speed with which the window opens a preset.

use super::Behaviour;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pace {
    PerSecond(u64),
    Fastest,
    /// The speed keeps doubling, which suits what HashLife is good at.
    Rising,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Showing {
    pub pace: Pace,
    /// The view leaves this many cells around the pattern.
    pub room: i64,
    /// Whether the view keeps up with the pattern as it moves or grows.
    pub follows: bool,
}

impl Behaviour {
    pub fn showing(self) -> Showing {
        let (pace, room, follows) = match self {
            Self::Still => (Pace::PerSecond(5), 8, false),
            Self::Oscillator { period } => (Pace::PerSecond(period.clamp(5, 20)), 8, false),
            Self::Spaceship { .. } => (Pace::PerSecond(10), 24, true),
            Self::Gun { period } => (Pace::PerSecond(period.min(60)), 24, false),
            // The turmoil spreads about as the square root of its time, and is over in ten seconds or so.
            Self::Methuselah { lifespan, .. } => (Pace::PerSecond(lifespan / 20), 2 * lifespan.isqrt() as i64, false),
            Self::Growth { .. } => (Pace::PerSecond(1000), 60, true),
            Self::Spreading { generation: ..2000, .. } => (Pace::PerSecond(30), 40, true),
            Self::Spreading { .. } => (Pace::Rising, 40, true),
        };
        Showing { pace, room, follows }
    }
}
