//! The view and the speed with which the window opens a preset.

use super::Behaviour;

/// How many generations are stepped in a second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speed {
    PerSecond(u64),
    Unlimited,
    /// The speed starts low, and doubles for as long as the engine keeps up. This suits HashLife.
    Accelerating,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Showing {
    pub speed: Speed,
    /// The view leaves this many cells around the pattern.
    pub room: i64,
    /// Whether the view keeps up with the pattern as it moves or grows.
    pub follows: bool,
}

impl Behaviour {
    pub fn showing(self) -> Showing {
        let (speed, room, follows) = match self {
            Self::Still => (Speed::PerSecond(5), 8, false),
            Self::Oscillator { period } => (Speed::PerSecond(period.clamp(5, 20)), 8, false),
            Self::Spaceship { .. } => (Speed::PerSecond(10), 24, true),
            Self::Gun { period } => (Speed::PerSecond(period.min(60)), 24, false),
            // The turmoil spreads about as the square root of its time, and is over in ten seconds or so.
            Self::Methuselah { lifespan, .. } => (Speed::PerSecond(lifespan / 20), 2 * lifespan.isqrt() as i64, false),
            Self::Growth { .. } => (Speed::PerSecond(1000), 60, true),
            Self::Spreading { generation: ..2000, .. } => (Speed::PerSecond(30), 40, true),
            Self::Spreading { .. } => (Speed::Accelerating, 40, true),
        };
        Showing { speed, room, follows }
    }
}
