//! Simulates how busy the scheduler keeps a card, with the activity of a real soup.

mod store;

use std::time::Duration;

use lifescope_core::error::Result;
use lifescope_core::grid::{Edges, Frame, Soup, Topology};
use lifescope_core::memory::MemoryBudget;
use lifescope_core::platform::clock::Clock;
use lifescope_core::platform::threads::block_on;
use lifescope_core::rule::Rule;
use store::{ActivitySource, SimulatedCard, SimulatedTime};

use crate::tiled::{Tiled, TiledOptions};
use crate::{Backend, Engine, Layer, StepRequest, Universe};

const SEED: u64 = 1;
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

    async fn simulate_with(self, host: Clock, activity: ActivitySource) -> Result<CardUse> {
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

        let slice = if self.pictures_per_second > 0 { WINDOW_SLICE } else { StepRequest::SLICE };
        let frame = Frame::covering(topology.extent(), (self.side / PICTURE_SIDE).ilog2());
        let started = clock.now();
        let mut pictures = 0;
        while engine.counters().generation < self.generations {
            // As in the window, a picture is asked for before a slice and collected after it.
            let mut picture = None;
            let pictures_due = clock.since(started).as_secs_f64() * f64::from(self.pictures_per_second);
            if f64::from(pictures) < pictures_due {
                picture = Some(engine.picture(frame, Layer::Cells).await?);
                pictures += 1;
            }
            engine.advance(StepRequest::new(self.generations, slice)).await?;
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
            plans: engine.counters().plans,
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

#[cfg(test)]
mod tests {
    use lifescope_core::grid::{Picture, Rect};

    use super::*;

    /// Simulates a 16384² grid in which every `spacing`th square of 16 cells stays active, on a host that plans in no time.
    fn simulate(spacing: i64, sleeps: bool, pictures_per_second: u32) -> CardUse {
        let frame = Frame { level: 4, samples: Rect::new(0, 0, spacing, spacing) };
        let densities = Vec::from_iter((0..spacing * spacing).map(|index| u8::from(index == 0)));
        let activity = Box::new(move |_| Ok(Picture { frame, densities: densities.clone() }));
        let workload = Workload { side: 16384, generations: 24_000, pictures_per_second, sleeps };
        pollster::block_on(workload.simulate_with(Clock::stopped(), activity)).unwrap()
    }

    #[test]
    fn a_simulated_card_is_kept_busy_and_sleeping_costs_it_little() {
        let without_sleep = simulate(1, false, 0).time;
        for spacing in [1, 8, 64, 256, 1024] {
            let found = simulate(spacing, true, 0);
            assert!(found.busy > 0.85 && found.time < without_sleep.mul_f64(1.1), "{spacing}: {found:?}");
            assert!(spacing < 256 || found.time < without_sleep / 2, "{spacing}: {found:?}");
        }
        let watched = simulate(1, true, 60);
        assert!(watched.busy > 0.8 && watched.pictures >= 10, "{watched:?}");
    }

    #[test]
    fn an_unchanged_list_of_jobs_is_neither_planned_nor_uploaded_again() {
        let all_active = simulate(1, true, 0);
        assert_eq!((all_active.plans, all_active.uploads), (1, 1));
        let steady = simulate(256, true, 0);
        assert!(steady.uploads * 4 < steady.plans, "{steady:?}");
    }
}
