mod building;
mod session;
mod thread;

use std::time::{Duration, Instant};

use lifescope_core::error::Error;
use lifescope_core::grid::{Cells, PasteMode, Point, Rect};
use lifescope_simulator::edit::Brush;
use lifescope_simulator::source::SourceKind;
use lifescope_testing::*;

use super::history::Revision;
use super::pacing::Pacer;
use super::*;

fn soup(side: u64) -> Source {
    Source { size: Some([side, side]), ..Source::new(SourceKind::Soup { density: 0.5, seed: 1 }) }
}

fn stamp(cells: &Cells) -> Edit {
    Edit::Stamp(stamp_in(PasteMode::Or, cells))
}

fn stamp_in(mode: PasteMode, cells: &Cells) -> Stamp {
    Stamp {
        stencil: Stencil::around(&cells.clone().into()).unwrap().unwrap(),
        at: cells.bounds().unwrap().corner(),
        mode,
    }
}

#[test]
fn speed_goes_by_the_clock_at_any_frame_rate() {
    for (rate, frame) in [(1, 7), (30, 7), (30, 200), (1000, 16), (100_000, 50)] {
        let start = Instant::now();
        let mut pacer = Pacer::new(Speed::PerSecond(rate), start);
        let taken: u64 =
            (1..=14_000 / frame).map(|index| pacer.take(start + Duration::from_millis(index * frame), 12)).sum();
        assert!(taken.abs_diff(14 * rate) < 12.min(rate), "{taken} at {rate} a second");
    }
}

#[test]
fn a_rising_speed_doubles_and_keeps_to_powers_of_two() {
    let start = Instant::now();
    let mut pacer = Pacer::new(Speed::Accelerating, start);
    let steps = Vec::from_iter((1..=1000).map(|frame| pacer.take(start + Duration::from_millis(20 * frame), 1)));
    let per_second = |second: usize| steps[50 * second..][..50].iter().sum::<u64>();
    assert!((3..=5).contains(&(per_second(19) / per_second(18))) && per_second(0) < 30);
    assert!(steps[500..].iter().all(|step| step.is_power_of_two()));
}
