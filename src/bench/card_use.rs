//! Simulates how busy the scheduler keeps a card, with the activity of a real soup.

use std::time::Duration;

use super::SEED;
use super::simulated_card::{ActivitySource, SimulatedCard, SimulatedTime};
use crate::clock::Clock;
use crate::engine::tiled::{Tiled, TiledOptions};
use crate::engine::{Backend, Engine, Layer, Leg, Universe};
use crate::error::Result;
use crate::grid::{Edges, Frame, Soup, Topology};
use crate::memory::MemoryBudget;
use crate::platform::threads::block_on;
use crate::rule::Rule;

/// A larger grid repeats a real soup of this side, which the CPU steps in seconds.
const REAL_SIDE: u64 = 16384;
/// Activity is sampled in squares of 16 cells.
const ACTIVITY_LEVEL: u32 = 4;
/// A picture of the whole grid is about this many samples across.
const PICTURE_SIDE: u64 = 1024;
/// The window steps for this long between looks at its commands.
const WINDOW_SLICE: Duration = Duration::from_millis(10);

/// The workload is a 50% soup on a square torus.
#[derive(Clone, Copy, Debug)]
pub struct Workload {
    /// The torus is this many cells across.
    pub side: u64,
    /// The soup is stepped to this generation.
    pub generations: u64,
    /// With no pictures the soup is stepped as `lifescope run` does it, and else as the window does.
    pub pictures_per_second: u32,
    /// If this is set, settled regions may sleep.
    pub sleeps: bool,
}

/// Holds what a simulation found.
#[derive(Clone, Copy, Debug)]
pub struct CardUse {
    /// The time runs from the start of stepping until the host has heard of its end.
    pub time: Duration,
    /// The card was stepping for this share of the time.
    pub busy: f64,
    /// The host worked out what is awake this many times.
    pub plans: u64,
    /// The host uploaded this many lists of jobs.
    pub uploads: u64,
    /// The host took this many pictures.
    pub pictures: u32,
}

impl Workload {
    /// Runs the real scheduler on this machine, against a stand-in for an H100.
    pub fn simulate(self) -> Result<CardUse> {
        let host = Clock::system();
        let activity = real_activity(self.side.min(REAL_SIDE))?;
        block_on(self.simulate_with(host, activity))
    }

    pub(super) async fn simulate_with(self, host: Clock, activity: ActivitySource) -> Result<CardUse> {
        let time = SimulatedTime::new(host);
        let card = SimulatedCard::new(time.clone(), activity);
        let clock = Clock::new(move || time.now());
        let topology = Topology::new(self.side, self.side, Edges::Wrap)?;
        let options = TiledOptions {
            memory: MemoryBudget::new(u64::MAX).reservation(),
            sleeps: self.sleeps,
            clock: clock.clone(),
        };
        let mut engine = Tiled::new(card, topology, &Rule::LIFE, options).await?;
        engine.fill(&Soup::new(topology.extent(), 0.5, SEED)?, &mut |_| Ok(())).await?;

        let slice = if self.pictures_per_second > 0 { WINDOW_SLICE } else { Leg::SLICE };
        let frame = Frame::covering(topology.extent(), (self.side / PICTURE_SIDE).ilog2());
        let started = clock.now();
        let mut pictures = 0;
        while engine.progress().generation < self.generations {
            // As in the window, a picture is asked for before a slice and collected after it.
            let mut picture = None;
            let pictures_due = clock.since(started).as_secs_f64() * f64::from(self.pictures_per_second);
            if f64::from(pictures) < pictures_due {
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
        let goal = generation.next_multiple_of(soup.stride());
        soup.advance(goal - soup.generation())?;
        soup.picture(Frame::covering(topology.extent(), ACTIVITY_LEVEL), Layer::Activity)
    }))
}
