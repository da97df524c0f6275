//! Paste modes, partial steps, and the future of a paste.

use lifescope_core::grid::{Cells, Edges, PasteMode, Rect, Soup, Topology};
use lifescope_engine::{Backend, Universe};
use lifescope_testing::{GLIDER, all_cells, cells_at, universe_of};

use super::*;

pub(crate) fn stamp_in(mode: PasteMode, cells: &Cells) -> Stamp {
    Stamp {
        stencil: Stencil::around(&cells.clone().into()).unwrap().unwrap(),
        at: cells.bounds().unwrap().corner(),
        mode,
    }
}

fn backends() -> [Backend; 2] {
    [Backend::cpu(), Backend::hashlife()]
}

#[test]
fn each_paste_mode_follows_its_table_and_touches_nothing_outside() {
    let cells = |rle: &str| cells_at(&format!("x = 0, y = 0, rule = /2/4\n{rle}"), 0, 0);
    for (mode, expected) in [
        (PasteMode::Or, "2A.BCAB!"),
        (PasteMode::Copy, "A2.BCAB!"),
        (PasteMode::Xor, ".A2.CAB!"),
        (PasteMode::And, "A2.B2.B!"),
    ] {
        for backend in backends() {
            let mut universe = Universe::new(&backend, Topology::OPEN, &"/2/4".parse().unwrap()).unwrap();
            universe.insert(&cells("2A.BA.B!")).unwrap();
            Edit::Stamp(stamp_in(mode, &cells("A2.BCA!"))).apply(&mut universe).unwrap();
            assert_eq!(all_cells(&mut universe), cells(expected), "{mode:?}");
        }
    }
}

#[test]
fn a_part_steps_while_the_rest_and_the_generation_stay() {
    let left_blinker = Rect::new(0, 1, 3, 1);
    for (edit, expected) in
        [(Edit::StepWithin(left_blinker), "bo$bo5b3o$bo!"), (Edit::StepOutside(left_blinker), "8bo$3o5bo$8bo!")]
    {
        for backend in backends() {
            let mut universe = universe_of(&backend, Topology::OPEN, &cells_at("3o4b3o!", 0, 1));
            universe.advance(48).unwrap();
            edit.apply(&mut universe).unwrap();
            assert_eq!((all_cells(&mut universe), universe.generation()), (cells_at(expected, 0, 0), 48));
            universe.advance(48).unwrap();
            assert_eq!(all_cells(&mut universe), cells_at(expected, 0, 0));
        }
    }
}

#[test]
fn the_future_of_a_paste_is_what_stamping_and_stepping_give_on_every_grid() {
    const GENERATIONS: u64 = 20;
    let stopped = Backend::cpu().with_clock(lifescope_core::platform::clock::Clock::stopped());
    for edges in [Edges::Open, Edges::Dead, Edges::Wrap, Edges::KleinBottle, Edges::CrossSurface, Edges::Sphere] {
        for (mode, corner) in PasteMode::ALL.into_iter().zip([-150, -120, 0, 147]) {
            let topology = if edges == Edges::Open { Topology::OPEN } else { Topology::new(300, 300, edges).unwrap() };
            let mut universe = universe_of(&stopped, topology, &Cells::new());
            universe.fill(&Soup::new(Rect::centred(300, 300), 0.4, 1).unwrap()).unwrap();
            let stamp = stamp_in(mode, &cells_at(GLIDER, corner, corner / 2));
            let future = future_of(&Preview { stamp: stamp.clone(), generations: GENERATIONS }, &mut universe).unwrap();

            Edit::Stamp(stamp.clone()).apply(&mut universe).unwrap();
            universe.advance(GENERATIONS).unwrap();
            let expected = universe.read(stamp.area().grown(GENERATIONS as i64)).unwrap();
            assert_eq!(Cells::from_iter(future.0.into_iter().flat_map(Rect::points)), expected, "{edges:?} {mode:?}");
        }
    }
}
