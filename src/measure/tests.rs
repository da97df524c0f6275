use super::*;
use crate::engine::Sample;
use crate::engine::{Backend, Universe};
use crate::grid::{Point, Rect, Soup, Topology};
use crate::pattern::Pattern;
use crate::testing::*;

fn verdict_on(preset: &str, limit: u64) -> Option<Verdict> {
    let mut universe = universe_of(&Backend::cpu(), Topology::OPEN, Pattern::preset(preset).unwrap().cells());
    identify(&mut universe, &Backend::cpu(), limit, &mut 0, &mut |_| Ok(())).unwrap().verdict
}

#[test]
fn the_classics_are_identified() {
    for (preset, expected) in [
        ("diehard", "Dead from generation 130."),
        ("block", "A still life from generation 0."),
        ("pentadecathlon", "An oscillator of period 15 from generation 0."),
        ("pi-heptomino", "An oscillator of period 2 from generation 173."),
        ("glider", "A spaceship of period 4 from generation 0. It moves by (1, 1), at c/4."),
        ("lwss", "A spaceship of period 4 from generation 0. It moves by (-2, 0), at c/2."),
        ("weekender", "A spaceship of period 7 from generation 0. It moves by (0, -2), at 2c/7."),
        ("r-pentomino", "Settled from generation 1,103: parts of it still travel, and its population has period 1."),
    ] {
        assert_eq!(verdict_on(preset, u64::MAX).unwrap().to_string(), expected);
    }
    assert_eq!(verdict_on("gosper-glider-gun", 2000), None);
}

#[test]
fn appearances_do_not_deceive() {
    let walled = Topology::new(64, 64, crate::Edges::Dead).unwrap();
    let mut ship_and_block = Pattern::preset("copperhead").unwrap().cells().clone();
    ship_and_block.absorb(cells_at("2o$2o!", 3, -1000));
    for (cells, topology, limit, since) in [
        // The population and the bounds are final a generation before the cells are.
        (cells_at("2o28b2o$2o28b2o8$10b4o8$2o28b2o$2o28b2o!", 0, 0), Topology::OPEN, u64::MAX, 2..3),
        (cells_at(GLIDER, 0, 0), walled, u64::MAX, 100..200),
        (ship_and_block, Topology::OPEN, u64::MAX, 9900..12_000),
        (cells_at("2o$2o10$21bo$22bo$20b3o!", -100, -100), torus(200, 201), u64::MAX, 140_000..160_000),
        (cells_at("3o$bo!", 0, 0), Topology::OPEN, 9, 9..10),
    ] {
        let mut universe = universe_of(&Backend::cpu(), topology, &cells);
        let verdict =
            identify(&mut universe, &Backend::cpu(), limit, &mut 0, &mut |_| Ok(())).unwrap().verdict.unwrap();
        assert!(since.contains(&verdict.since), "{verdict}");
    }
    assert_eq!(verdict_on("diehard", 129), None);
}

#[test]
fn a_soup_repeats_from_the_generation_named_and_not_before() {
    for seed in 14..22 {
        let mut start = Universe::new(&Backend::cpu(), torus(48, 48), &crate::Rule::LIFE).unwrap();
        start.fill(&Soup::new(start.topology().extent(), 0.4, seed).unwrap()).unwrap();
        let Verdict { period, since, .. } =
            identify(&mut start, &Backend::cpu(), u64::MAX, &mut 0, &mut |_| Ok(())).unwrap().verdict.unwrap();
        start.advance(since - 1).unwrap();
        let digests = Vec::from_iter((0..period + 2).map(|_| (start.digest(), start.advance(1)).0));
        assert!(digests[0] != digests[period as usize] && digests[1] == digests[period as usize + 1], "seed {seed}");
    }
}

#[test]
fn a_forecast_counts_across_a_seam_and_comes_true() {
    let mut universe = universe_of(&Backend::cpu(), torus(300, 9), &cells_at("o$o$o!", 149, -1));
    let outlooks = forecast(&mut universe, Rect::new(-160, -4, 20, 9)).unwrap();
    let expected =
        [(1, Fate::StaysDead), (2, Fate::StaysDead), (3, Fate::IsBorn), (2, Fate::StaysDead), (1, Fate::StaysDead)];
    assert_eq!(Vec::from_iter(outlooks.iter().map(|outlook| (outlook.neighbours, outlook.fate))), expected);
    let outlooks = forecast(&mut universe, Rect::centred(300, 9)).unwrap();
    let living = outlooks.iter().filter(|outlook| matches!(outlook.fate, Fate::IsBorn | Fate::Survives));
    universe.advance(1).unwrap();
    assert_eq!(
        Vec::<Point>::from_iter(living.map(|outlook| outlook.cell)),
        Vec::from_iter(all_cells(&mut universe).iter())
    );
}

#[test]
fn a_long_curve_stays_small_and_even() {
    let mut curve = Curve::default();
    while curve.next_due() < 1_000_000_000 {
        curve.offer(Sample::new(curve.next_due(), 1));
    }
    let samples = curve.samples();
    assert!((1000..=2048).contains(&samples.len()) && samples[0].generation == 0);
    assert!(samples.windows(2).all(|pair| pair[1].generation - pair[0].generation == samples[1].generation));
}
