mod thread;

use std::time::{Duration, Instant};

use lifescope_core::grid::{Cells, PasteMode, Rect};
use lifescope_core::presentation::Speed;
use lifescope_simulator::edit::{Edit, Stamp, Stencil};
use lifescope_simulator::source::{Source, SourceKind};
use lifescope_simulator::{EngineOptions, Simulator};
use lifescope_testing::{GLIDER, cells_at};

use super::clipboard;
use super::pacing::Pacer;

fn soup(side: u64) -> Source {
    Source { size: Some([side, side]), ..Source::new(SourceKind::Soup { density: 0.5, seed: 1 }) }
}

pub(super) fn stamp(cells: &Cells) -> Edit {
    let stencil = Stencil::around(&cells.clone().into()).unwrap().unwrap();
    Edit::Stamp(Stamp { stencil, at: cells.bounds().unwrap().corner(), mode: PasteMode::Or })
}

#[test]
fn speed_goes_by_the_clock_at_any_frame_rate() {
    for (rate, frame) in [(1, 7), (30, 7), (30, 200), (1000, 16), (100_000, 50)] {
        let start = Instant::now();
        let mut pacer = Pacer::new(Speed::PerSecond(rate).into(), start);
        let taken: u64 =
            (1..=14_000 / frame).map(|index| pacer.take(start + Duration::from_millis(index * frame), 12)).sum();
        assert!(taken.abs_diff(14 * rate) < 12.min(rate), "{taken} at {rate} a second");
    }
}

#[test]
fn a_rising_speed_doubles_and_keeps_to_powers_of_two() {
    let start = Instant::now();
    let mut pacer = Pacer::new(Speed::Accelerating.into(), start);
    let steps = Vec::from_iter((1..=1000).map(|frame| pacer.take(start + Duration::from_millis(20 * frame), 1)));
    let per_second = |second: usize| steps[50 * second..][..50].iter().sum::<u64>();
    assert!((3..=5).contains(&(per_second(19) / per_second(18))) && per_second(0) < 30);
    assert!(steps[500..].iter().all(|step| step.is_power_of_two()));
}

#[test]
fn what_is_copied_is_picked_up_again_at_any_size() {
    let mut simulator = Simulator::load(&soup(3400), &EngineOptions::default()).unwrap();
    let text = clipboard::copy(cells_at(GLIDER, 70, -9).into(), false, None, &simulator).unwrap().text;
    assert_eq!(text, "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n");
    let pasted = SourceKind::Bytes { name: String::new(), bytes: text.replace("S23", "S23:T2,2").into_bytes().into() };
    assert_eq!(clipboard::pick_up(&pasted, &mut simulator).unwrap().stencil.contents, cells_at(GLIDER, 0, 0).into());
    let cells = simulator.selection(Rect::EVERYTHING).unwrap();
    let copied = clipboard::copy(cells.clone(), true, None, &simulator).unwrap();
    assert!(copied.text.len() < 200 && copied.stencil == Stencil::around(&cells).unwrap());
}
