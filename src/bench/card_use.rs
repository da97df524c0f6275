//! Simulates how busy the scheduler keeps a card, with the activity of a real soup.

use std::time::Duration;

use pollster::block_on;

use super::SEED;
use super::simulated_card::{ActivitySource, SimulatedCard, SimulatedTime};
use crate::clock::Clock;
use crate::engine::tiled::{Tiled, TiledOptions};
use crate::engine::{Backend, Engine, Layer, Leg, Universe};
use crate::error::Result;
use crate::grid::{Edges, Frame, Soup, Topology};
use crate::rule::Rule;

/// A larger grid repeats a real soup of this side, which the CPU steps in seconds.
const REAL_SIDE: u64 = 16384;
/// Activity is sampled in squares of 16 cells.
const ACTIVITY_LEVEL: u32 = 4;
/// The window steps for this long between looks at its commands.
const WINDOW_SLICE: Duration = Duration::from_millis(10);

/// A 50% soup on a square torus.
#[derive(Clone, Copy, Debug)]
pub struct Workload {
    /// The side of the torus.
    pub side: u64,
    /// How far it is stepped.
    pub generations: u64,
    /// With none it is stepped as `lifescope run` does it, and else as the window does.
    pub pictures_per_second: u32,
    /// Whether settled regions may sleep.
    pub sleeps: bool,
}

/// What a simulation found.
#[derive(Clone, Copy, Debug)]
pub struct CardUse {
    /// From the start of stepping until the host has heard of its end.
    pub time: Duration,
    /// The share of that time in which the card was stepping.
    pub busy: f64,
    /// How often the host worked out what is awake.
    pub plans: u64,
    /// How many lists of jobs it uploaded.
    pub uploads: u64,
    /// How many pictures it took.
    pub pictures: u32,
}

impl Workload {
    /// Runs the real scheduler on this machine, against a stand-in for an H100.
    pub fn simulate(self) -> Result<CardUse> {
        block_on(self.simulate_with(Clock::system(), real_activity(self.side.min(REAL_SIDE))?))
    }

    pub(super) async fn simulate_with(self, host: Clock, activity: ActivitySource) -> Result<CardUse> {
        let time = SimulatedTime::new(host);
        let card = SimulatedCard::new(time.clone(), activity);
        let clock = Clock::new(move || time.now());
        let topology = Topology::new(self.side, self.side, Edges::Wrap)?;
        let options = TiledOptions { max_memory: u64::MAX, sleeps: self.sleeps, clock: clock.clone() };
        let mut engine = Tiled::new(card, topology, &Rule::LIFE, options).await?;
        engine.fill(&Soup::new(topology.extent(), 0.5, SEED)?, &mut |_| Ok(())).await?;

        let slice = if self.pictures_per_second > 0 { WINDOW_SLICE } else { Universe::SLICE };
        let frame = Frame::covering(topology.extent(), (self.side / 1024).ilog2());
        let started = clock.now();
        let mut pictures = 0;
        while engine.progress().generation < self.generations {
            // As in the window, a picture is asked for before a slice and collected after it.
            let mut picture = None;
            if f64::from(pictures) < clock.since(started).as_secs_f64() * f64::from(self.pictures_per_second) {
                picture = Some(engine.picture(frame, Layer::Cells).await?);
                pictures += 1;
            }
            engine.advance(Leg::new(self.generations, slice)).await?;
            if let Some(picture) = picture {
                picture.await?;
            }
        }
        engine.finish().await?;
        let time = clock.since(started);
        let card = engine.store();
        Ok(CardUse {
            time,
            busy: card.busy.div_duration_f64(time),
            plans: engine.progress().plans,
            uploads: card.uploads,
            pictures,
        })
    }
}

/// Steps a soup on the CPU engine, as far as it is asked about.
fn real_activity(side: u64) -> Result<ActivitySource> {
    let topology = Topology::new(side, side, Edges::Wrap)?;
    let mut soup = Universe::new(&Backend::cpu(), topology, &Rule::LIFE)?;
    soup.fill(&Soup::new(topology.extent(), 0.5, SEED)?)?;
    Ok(Box::new(move |generation| {
        soup.advance(generation.next_multiple_of(soup.stride()) - soup.generation())?;
        soup.picture(Frame::covering(topology.extent(), ACTIVITY_LEVEL), Layer::Activity)
    }))
}
