//! The view and the speed with which the window opens a preset.

use lifescope_core::presentation::{Presentation, Speed};

use super::Behaviour;

impl Behaviour {
    pub fn presentation(self) -> Presentation {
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
        Presentation { speed: Some(speed), room: Some(room), follows, ..Presentation::default() }
    }
}
