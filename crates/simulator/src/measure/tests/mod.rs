mod verdicts;

use lifescope_core::grid::{Cells, Edges, Point, Rect, Soup, Topology};
use lifescope_core::rule::Rule;
use lifescope_engine::{Backend, Sample, Universe};
use lifescope_formats::Pattern;
use lifescope_testing::*;

use super::*;

fn verdict_on(preset: &str, limit: u64) -> Option<Verdict> {
    let mut universe = universe_of(&Backend::cpu(), Topology::OPEN, Pattern::preset(preset).unwrap().cells());
    identify(&mut universe, &Backend::cpu(), limit, &mut |_| {}, &mut |_| Ok(())).unwrap().verdict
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
    let gun = verdict_on("gosper-glider-gun", u64::MAX).unwrap().to_string();
    assert!(
        gun.starts_with("A gun of period 30 from generation 0. This is a judgement and not proved: it was followed")
    );
}

#[test]
fn guns_puffers_and_rakes_are_told_apart() {
    let verdict = |cells: &Cells| {
        let mut universe = universe_of(&Backend::cpu(), Topology::OPEN, cells);
        identify(&mut universe, &Backend::cpu(), u64::MAX, &mut |_| {}, &mut |_| Ok(())).unwrap().verdict.unwrap()
    };
    for (rle, kind, period, speed) in [
        // The space rake, and the block-laying switch engine.
        (
            "11b2o5b4o$9b2ob2o3bo3bo$9b4o8bo$10b2o5bo2bo2$8bo$7b2o8b2o$6bo9bo2bo$7b5o4bo2bo$8b4o3b2ob2o$11bo4b2o4$18b4o$o2bo13bo3bo$4bo16bo$o3bo12bo2bo$b4o!",
            "rake",
            20,
            "c/2",
        ),
        ("6bo$4bob2o$4bobo$4bo$2bo$obo!", "puffer", 288, "c/12"),
    ] {
        let found = verdict(&cells_at(rle, 0, 0));
        assert_eq!((found.behaviour.name(), found.period, found.speed()), (kind, period, Some(speed.into())));
    }
    // An eater far down the stream makes an oscillator of a gun.
    let gun = Pattern::preset("gosper-glider-gun").unwrap().cells().clone();
    let corner = gun.bounds().unwrap().corner();
    let mut eaten = gun.moved(-corner.x, -corner.y);
    eaten.absorb(cells_at("2o$obo$2bo$2b2o!", 700 + 26, 700 + 12));
    assert_eq!(verdict(&eaten).behaviour, Behaviour::Oscillator);
}

#[test]
fn leaping_finds_the_generation_that_following_closely_does() {
    for (seed, edges) in (0..9).zip([Edges::Open, Edges::Wrap, Edges::Dead].into_iter().cycle()) {
        let mut soup = Universe::new(&Backend::cpu(), Topology::new(90, 70, edges).unwrap(), &Rule::LIFE).unwrap();
        soup.fill(&Soup::new(Rect::centred(90, 70), 0.4, seed).unwrap()).unwrap();
        let on_progress: lifescope_core::error::ProgressFn = &mut |_| Ok(());
        let limits = progress::Limits { last: u64::MAX, horizon: 1 << 20 };
        let outcome = leaping::leap_to_ash(&mut soup, &Backend::cpu(), limits, &mut |_| {}, on_progress).unwrap();
        let leaping::LeapOutcome::ToAsh { verdict, mut at_onset, .. } = outcome else {
            panic!("seed {seed} leaves no ash")
        };
        let mut follower = following::Follower::new(soup.copied(on_progress).unwrap(), 1 << 20, 1000);
        let Ok(following::Followed::To(mut followed)) = follower.follow(&mut |_| {}, on_progress) else {
            panic!("seed {seed}")
        };
        if followed.behaviour != Behaviour::Settled {
            followed.since =
                cycles::onset_of_period(soup.copied(on_progress).unwrap(), followed.period, on_progress).unwrap();
        }
        assert_eq!(verdict, followed, "seed {seed}");
        soup.advance(verdict.since).unwrap();
        assert_eq!(at_onset.digest(), soup.digest());
    }
}

#[test]
fn the_object_under_the_pointer_is_named_on_any_engine() {
    let mut cells = cells_at("2ob2o$2ob2o!", 510, -1);
    cells.absorb(cells_at(GLIDER, 0, 0));
    for backend in [Backend::cpu(), Backend::hashlife(), Backend::reference()] {
        let mut universe = universe_of(&backend, Topology::OPEN, &cells);
        let mut label =
            |x: i64| object_at(&mut universe, Point::new(x, 0)).unwrap().map(|label| (label.text, label.bounds.left));
        assert_eq!([label(513), label(1), label(100)], [Some(("block".into(), 513)), Some(("glider".into(), 0)), None]);
        assert_eq!(objects_of(&mut universe, &mut |_| Ok(())).unwrap().total(), 3);
    }
}

#[test]
fn a_sweep_sums_up_its_soups() {
    assert_eq!(Sweep::densities(0.05, 0.95, 0.05)[2..].len(), 17);
    assert_eq!(Sweep::densities(0.05, 0.2, 0.05), [0.05, 0.1, 0.15, 0.2]);
    let sweep = Sweep { densities: vec![0.4, 1.0], seeds: 2, topology: torus(40, 40), rule: Rule::LIFE, limit: 9999 };
    let rows_of = |sweep: &Sweep| {
        let mut rows = Vec::new();
        sweep.run(&crate::Context::new(&Default::default()), &mut |row| rows.push(row)).unwrap();
        rows
    };
    let rows = rows_of(&sweep);
    let Spread { mean, deviation, min, max } = rows[0].lifetime.unwrap();
    assert!(min > 50.0 && mean == (min + max) / 2.0 && (deviation - (max - min) / 2f64.sqrt()).abs() < 1e-9);
    assert_eq!((rows[1].lifetime.unwrap().mean, rows[1].final_density.unwrap().max), (1.0, 0.0));
    let cut_short = &rows_of(&Sweep { limit: 50, ..sweep })[0];
    assert_eq!((cut_short.unsettled, cut_short.lifetime), (2, None));
}

#[test]
fn appearances_do_not_deceive() {
    let walled = Topology::new(64, 64, Edges::Dead).unwrap();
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
            identify(&mut universe, &Backend::cpu(), limit, &mut |_| {}, &mut |_| Ok(())).unwrap().verdict.unwrap();
        assert!(since.contains(&verdict.since), "{verdict}");
    }
    assert_eq!(verdict_on("diehard", 129), None);
}

#[test]
fn a_soup_repeats_from_the_generation_named_and_not_before() {
    for seed in 14..22 {
        let mut start = Universe::new(&Backend::cpu(), torus(48, 48), &Rule::LIFE).unwrap();
        start.fill(&Soup::new(start.topology().extent(), 0.4, seed).unwrap()).unwrap();
        let Verdict { period, since, .. } =
            identify(&mut start, &Backend::cpu(), u64::MAX, &mut |_| {}, &mut |_| Ok(())).unwrap().verdict.unwrap();
        start.advance(since - 1).unwrap();
        let digests = Vec::from_iter((0..period + 2).map(|_| (start.digest(), start.advance(1)).0));
        assert!(digests[0] != digests[period as usize] && digests[1] == digests[period as usize + 1], "seed {seed}");
    }
}

#[test]
fn a_forecast_counts_across_a_seam_and_comes_true() {
    let mut universe = universe_of(&Backend::cpu(), torus(300, 9), &cells_at("o$o$o!", 149, -1));
    let cell_forecasts = forecast(&mut universe, Rect::new(-160, -4, 20, 9)).unwrap();
    let expected =
        [(1, Fate::StaysDead), (2, Fate::StaysDead), (3, Fate::IsBorn), (2, Fate::StaysDead), (1, Fate::StaysDead)];
    assert_eq!(
        Vec::from_iter(cell_forecasts.iter().map(|cell_forecast| (cell_forecast.neighbours, cell_forecast.fate))),
        expected
    );
    let cell_forecasts = forecast(&mut universe, Rect::centred(300, 9)).unwrap();
    let living =
        cell_forecasts.iter().filter(|cell_forecast| matches!(cell_forecast.fate, Fate::IsBorn | Fate::Survives));
    universe.advance(1).unwrap();
    assert_eq!(
        Vec::<Point>::from_iter(living.map(|cell_forecast| cell_forecast.cell)),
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

#[test]
fn the_atlas_has_a_soup_under_each_rule_that_is_one_change_away() {
    let rules_beside = |rule: &str| {
        let tiles = Atlas::new(&rule.parse().unwrap()).unwrap().step().unwrap();
        assert!(tiles[0].picture != tiles[2].picture);
        Vec::from_iter(tiles.into_iter().map(|tile| tile.variation.rule))
    };
    let has = |rules: &[Rule], rule: &str| rules.contains(&rule.parse().unwrap());
    let life = rules_beside("Life");
    assert!(
        life.len() == 20
            && life[0] == Rule::LIFE
            && ["B36/S23", "B3/S3", "B3/S23/3"].iter().all(|rule| has(&life, rule))
    );
    let bosco = rules_beside("Bosco");
    assert!(bosco.len() == 9 && has(&bosco, "R5,C0,M1,S34..58,B34..46,NM"));
    assert!(Atlas::new(&"WireWorld".parse().unwrap()).is_err());
}

#[test]
fn an_eater_that_holds_a_stream_is_named_in_every_phase_of_the_gun() {
    let gun = Pattern::preset("gosper-glider-gun").unwrap().cells().clone();
    let corner = gun.bounds().unwrap().corner();
    let mut universe = universe_of(&Backend::cpu(), Topology::OPEN, &gun.moved(-corner.x, -corner.y));
    let stencil = crate::edit::Stencil::around(&cells_at("2o$obo$2bo$2b2o!", 0, 0).into()).unwrap().unwrap();
    let stamp = crate::edit::Stamp { stencil, at: Point::new(46, 32), mode: lifescope_core::grid::PasteMode::Or };
    for generation in 0..30 {
        assert_eq!(collisions::outcome_of(&mut universe, &stamp).unwrap().name, "eater 1", "{generation}");
        universe.advance(1).unwrap();
    }
}

#[test]
fn a_glider_that_is_eaten_is_told_from_one_that_destroys_the_eater() {
    let eater = cells_at("2o$obo$2bo$2b2o!", 0, 0);
    let mut universe = universe_of(&Backend::cpu(), Topology::OPEN, &eater);
    let stencil = crate::edit::Stencil::around(&cells_at("bo$2bo$3o!", 0, 0).into()).unwrap().unwrap();
    let stamp = crate::edit::Stamp { stencil, at: Point::new(-7, -7), mode: lifescope_core::grid::PasteMode::Or };
    let hits = collisions::collisions_around(&mut universe, &stamp).unwrap().hits;
    for (name, left) in [("dies, harming nothing", eater.clone()), ("dies", Cells::new())] {
        let ways = Vec::from_iter(hits.iter().filter(|hit| hit.outcome.name == name));
        assert!(!ways.is_empty(), "{name}");
        for Collision { stamp, .. } in ways {
            let mut crash = universe_of(&Backend::cpu(), Topology::OPEN, &eater);
            crash.insert(&stamp.stencil.contents.clone().into_cells().unwrap().moved(stamp.at.x, stamp.at.y)).unwrap();
            crash.advance(1000).unwrap();
            assert_eq!(crash.read(Rect::EVERYTHING).unwrap(), left, "{name}");
        }
    }
}
