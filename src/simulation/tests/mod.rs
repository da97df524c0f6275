mod session;
mod thread;

use std::time::{Duration, Instant};

use super::history::Revision;
use super::pacing::Pacer;
use super::*;
use crate::engine::Ink;
use crate::error::Error;
use crate::grid::{Brush, Cells, Point, Rect};
use crate::source::Content;
use crate::testing::*;

fn soup(side: u64) -> Source {
    Source { size: Some([side, side]), ..Source::new(Content::Soup { density: 0.5, seed: 1 }) }
}

fn stamp(cells: &Cells) -> Edit {
    Edit::Stamp {
        stencil: Stencil::around(&cells.clone().into()).unwrap().unwrap(),
        at: cells.bounds().unwrap().corner(),
    }
}

#[test]
fn speed_goes_by_the_clock_at_any_frame_rate() {
    for (rate, frame) in [(1, 7), (30, 7), (30, 200), (1000, 16), (100_000, 50)] {
        let start = Instant::now();
        let mut pacer = Pacer::new(Speed::PerSecond(rate), start);
        let taken: u64 =
            (1..=14_000 / frame).map(|index| pacer.take(start + Duration::from_millis(index * frame), 12)).sum();
        assert!(taken.abs_diff(14 * u64::from(rate)) < 12.min(rate.into()), "{taken} at {rate} a second");
    }
}
