use fastrand::Rng;
use lifescope_core::grid::Edges;
use lifescope_formats::Pattern;

use super::*;

on_both_engines!(
    settled_regions_cost_nothing,
    sleepers_wake_for_gliders_edits_and_rules,
    a_flashing_background_lets_nothing_sleep_too_soon,
    interrupted_passes_lose_nothing,
    activity_shows_only_what_is_unsettled
);

/// Blocks, blinkers and pulsars, over several tiles.
fn ash() -> Cells {
    let objects = ["block", "blinker", "pulsar"].map(|name| Pattern::preset(name).unwrap());
    let object = |at: Point| {
        objects[(at.x + at.y).rem_euclid(3) as usize]
            .cells()
            .iter()
            .map(move |cell| Point::new(113 * at.x + cell.x, 127 * at.y + cell.y))
    };
    Rect::new(-2, -2, 5, 5).points().flat_map(object).collect()
}

fn settled_regions_cost_nothing(backend: &Backend) {
    for topology in [Topology::OPEN, torus(2000, 2000)] {
        let mut universe = universe_of(backend, topology, &ash());
        universe.advance(4800).unwrap();
        let spent = universe.updates();
        universe.advance(24_000_000_000).unwrap();
        assert_eq!(universe.updates(), spent);
        universe.advance(5).unwrap();
        let mut reference = universe_of(&Backend::reference(), Topology::OPEN, &ash());
        reference.advance(5).unwrap();
        assert_eq!(all_cells(&mut universe), all_cells(&mut reference));
    }
}

fn sleepers_wake_for_gliders_edits_and_rules(backend: &Backend) {
    let mut twins = Twins::new(backend, Topology::OPEN, &Rule::LIFE, "ash");
    twins.both(|universe| universe.insert(&ash()).and_then(|()| universe.insert(&cells_at(GLIDER, -426, -453))));
    twins.both(|universe| universe.advance(721));
    twins.both(|universe| universe.insert(&cells_at("3o!", 114, 125)));
    twins.both(|universe| universe.advance(480));
    assert!(!twins.fast.read(Rect::new(-400, -400, 100, 100)).unwrap().iter().any(|_| true), "the glider has arrived");
    twins.both(|universe| universe.paint(&cells_at("9o$9o!", 0, 0), Ink::Dead).and_then(|()| universe.advance(96)));
    twins.both(|universe| universe.set_rule(&"B36/S125".parse()?).and_then(|()| universe.advance(48)));
}

/// Under this rule a block is unchanged by the step from an even generation, and not by the next.
fn a_flashing_background_lets_nothing_sleep_too_soon(backend: &Backend) {
    let mut twins = Twins::new(backend, Topology::OPEN, &"B01245678/S01456".parse().unwrap(), "flashing");
    let block = cells_at("2o$2o!", 0, 0);
    twins.both(|universe| universe.insert(&block).and_then(|()| universe.advance(1)));
    assert_eq!(all_cells(&mut twins.fast), block);
    twins.both(|universe| universe.advance(1));
    assert_ne!(all_cells(&mut twins.fast), block);
    for generations in [1, 3, 48] {
        twins.fast.next_activity(None).unwrap();
        twins.both(|universe| universe.advance(generations));
    }
}

fn interrupted_passes_lose_nothing(backend: &Backend) {
    for (seed, edges) in [(1, Edges::Wrap), (2, Edges::Dead), (3, Edges::Open)] {
        let mut random = Rng::with_seed(seed);
        let topology = Topology::new(40_000, 2000, edges).unwrap();
        let mut twins = Twins::new(backend, topology, &Rule::LIFE, format!("seed {seed}"));
        // Enough separate tiles that a pass with no time to spare is split.
        for x in (-20_000..20_000).step_by(1000) {
            let soup = Soup::new(Rect::new(x, -1000, 8, 8), 0.4, x as u64).unwrap();
            [&mut twins.fast, &mut twins.reference].into_iter().for_each(|universe| universe.fill(&soup).unwrap());
        }
        for _ in 0..24 {
            let goal = twins.fast.generation() + random.u64(1..70);
            (0..random.u8(1..12))
                .for_each(|_| twins.fast.advance_toward(StepRequest::new(goal, Duration::ZERO)).unwrap());
            twins.reference.advance(twins.fast.generation() - twins.reference.generation()).unwrap();
            let cells = cells_at("b2o$2o$bo!", 1000 * random.i64(-20..20) + 2, -998);
            match random.u8(..4) {
                0 => twins.both(|universe| universe.insert(&cells)),
                1 => twins.both(|universe| universe.paint(&cells, Ink::Dead)),
                2 => twins.fast.next_activity(None).map(|_| twins.check()).unwrap(),
                _ => twins.check(),
            }
        }
    }
}

fn activity_shows_only_what_is_unsettled(backend: &Backend) {
    let mut universe = universe_of(backend, Topology::OPEN, &ash());
    universe.advance(1).unwrap();
    assert_eq!(universe.next_activity(None), Ok(None));
    let gliders = [Point::new(5000, -3000), Point::new(-4000, 3000)];
    gliders.iter().for_each(|at| universe.insert(&cells_at(GLIDER, at.x, at.y)).unwrap());
    let (before, mut last) = (all_cells(&mut universe), None);
    for expected in [gliders[0], gliders[1], gliders[0]] {
        let found = universe.next_activity(last).unwrap().unwrap();
        assert!(found.grown(8).contains(expected) && found.width() < 12, "{found:?}");
        last = Some(found.corner());
    }
    for (area, level, is_active) in [
        (Rect::centred(600, 600), 1, false),
        (Rect::centred(600, 600), 4, false),
        (Rect::centred(12_000, 12_000), 5, true),
    ] {
        let picture = universe.picture(Frame::covering(area, level), Layer::Activity).unwrap();
        assert_eq!(picture.densities.iter().any(|&density| density > 0), is_active);
    }
    assert_eq!((all_cells(&mut universe), universe.generation()), (before, 1));
}
