//! A verdict must hold far beyond the generations that it was reached in.

use lifescope_core::grid::{Cells, Run};
use lifescope_core::rule::Rule;

use super::*;

fn universe_under(rule_and_grid: &str, cells: &Cells) -> Universe {
    let (rule, grid) = lifescope_formats::parse_rule_and_grid(rule_and_grid).unwrap();
    let mut universe = Universe::new(&Backend::cpu().automatic(), grid.unwrap_or(Topology::OPEN), &rule).unwrap();
    universe.insert(cells).unwrap();
    universe
}

fn verdict_of(universe: &mut Universe, limit: u64) -> Option<Verdict> {
    identify(universe, &Backend::cpu().automatic(), limit, &mut |_| {}, &mut |_| Ok(())).unwrap().verdict
}

fn together(parts: impl IntoIterator<Item = Cells>) -> Cells {
    Cells::from_runs(parts.into_iter().flat_map(|part| Vec::from_iter(part.runs())))
}

/// Checks two periods from the onset, and two more about `generations` later.
#[track_caller]
fn check(mut universe: Universe, verdict: Verdict, generations: u64, label: &str) {
    let Verdict { behaviour, period, since, .. } = verdict;
    let look = |universe: &mut Universe| match behaviour {
        Behaviour::Settled | Behaviour::Spaceship { .. } => universe.census().unwrap().population,
        _ => universe.digest().unwrap().into(),
    };
    universe.advance(since.saturating_sub(1)).unwrap();
    let before = look(&mut universe);
    universe.advance(since.min(1)).unwrap();
    let cycle = Vec::from_iter((0..period).map(|_| (look(&mut universe), universe.advance(1).unwrap()).0));
    let is_first = since == 0 || before != cycle[cycle.len() - 1] || behaviour.shift().is_some();
    assert!(is_first, "{label}: {verdict} is late");
    for pause in [0, generations.next_multiple_of(period)] {
        universe.advance(pause).unwrap();
        for &expected in cycle.iter().take(200) {
            assert_eq!(
                look(&mut universe),
                expected,
                "{label}: {verdict} fails in generation {}",
                universe.generation()
            );
            universe.advance(1).unwrap();
        }
        universe.advance(period.saturating_sub(200)).unwrap();
    }
}

#[test]
fn what_is_said_of_spaceships_among_ash_holds_on_every_grid() {
    let grids = ["", ":T61,47", ":T40+3,30", ":P60,50", ":K24*,20", ":C24,20", ":S24", ":T0,50", ":P0,700", ":P700,0"];
    for (seed, grid) in (0..40).zip(grids.into_iter().cycle()) {
        let mut random = fastrand::Rng::with_seed(seed);
        let spread = if grid.is_empty() { 300 } else { 6 };
        let mut place = |rle: &str| cells_at(rle, random.i64(-spread..spread), random.i64(-spread..spread));
        let cells =
            together([GLIDER, "3o$o$bo!", "2o$2o!", "3o!"].map(&mut place).into_iter().take(1 + seed as usize / 10));
        let mut universe = universe_under(&format!("B3/S23{grid}"), &cells);
        let label = format!("seed {seed} on '{grid}'");
        let verdict = verdict_of(&mut universe, u64::MAX).expect(&label);
        assert!(verdict.is_proved() || universe.topology().grid().is_none(), "{label}");
        let generations = if grid.is_empty() {
            1 << 40
        } else if universe.topology().is_twisted() {
            2000
        } else {
            100_000
        };
        check(universe, verdict, generations, &label);
    }
}

#[test]
fn a_glider_keeps_its_speed_wherever_it_is_on_a_torus() {
    for (grid, side) in [("T8,8", 8), ("T20,20", 20), ("T20,0", 20)] {
        for corner in Rect::new(side / 2 - 8, side / 2 - 8, 6, 6).points() {
            let mut universe = universe_under(&format!("B3/S23:{grid}"), &cells_at(GLIDER, corner.x, corner.y));
            let Verdict { behaviour, period, .. } = verdict_of(&mut universe, 10_000).unwrap();
            let flies = (behaviour, period) == (Behaviour::Spaceship { dx: 1, dy: 1 }, 4);
            let tours = side == 8 && (behaviour, period) == (Behaviour::Oscillator, 32);
            assert!(flies || tours, "{corner:?} on {grid}: {behaviour:?} of period {period}");
        }
    }
}

#[test]
fn an_oscillator_whose_population_repeats_sooner_is_an_oscillator() {
    let verdict = verdict_of(&mut universe_under("B01245/S0125", &cells_at("3o$2bo$b2o!", 0, 0)), 10_000).unwrap();
    assert_eq!(verdict, Verdict::proved(Behaviour::Oscillator, 16, 2));
}

#[test]
fn a_distant_collision_is_foreseen() {
    let block_ahead = |distance: i64| cells_at("2o$2o!", distance, distance);
    for (rule, cells, behaviour, since) in [
        ("B3/S23:P0,1000", cells_at(GLIDER, 0, 0), Behaviour::Still, 1990..2000),
        ("B3/S23", together([cells_at(GLIDER, 0, 0), block_ahead(5_000_000)]), Behaviour::Died, 19_999_900..20_000_100),
        (
            "B3/S23",
            together([cells_at(GLIDER, 0, 0), block_ahead(1 << 50)]),
            Behaviour::Died,
            (1 << 52) - 99..(1 << 52) + 99,
        ),
    ] {
        let verdict = verdict_of(&mut universe_under(rule, &cells), u64::MAX).unwrap();
        assert!(verdict.behaviour == behaviour && since.contains(&verdict.since) && verdict.is_proved(), "{verdict}");
        assert_eq!(verdict_of(&mut universe_under(rule, &cells), since.start / 2), None);
    }
    // This rule has no census, so only looking ahead can tell.
    let ships = together([
        cells_at("x = 0, y = 0, rule = /2/3\nBA$BA!", 0, 0),
        cells_at("x = 0, y = 0, rule = /2/3\nAB$AB!", 40_000_001, 0),
    ]);
    let verdict = verdict_of(&mut universe_under("/2/3", &ships), 1 << 25);
    assert!(verdict.is_some_and(|verdict| verdict.since > 19_999_000), "{verdict:?}");
}

#[test]
fn a_gun_that_is_aimed_at_something_is_no_gun_yet() {
    let gun = Pattern::preset("gosper-glider-gun").unwrap().cells().clone();
    let corner = gun.bounds().unwrap().corner();
    let eater = cells_at("2o$obo$2bo$2b2o!", 5_000_026, 5_000_012);
    let mut universe = universe_under("B3/S23", &together([gun.moved(-corner.x, -corner.y), eater]));
    assert_eq!(verdict_of(&mut universe, 1 << 24), None);
}

/// A pulsar in its early ash makes the period of the population 420.
#[test]
fn a_puffer_has_the_period_of_its_engine() {
    let train = cells_at("3bo$4bo$o3bo$b4o4$o$b2o$2bo$2bo$bo3$3bo$4bo$o3bo$b4o!", 0, 0);
    let verdict = verdict_of(&mut universe_under("B3/S23", &train), u64::MAX).unwrap();
    assert_eq!(
        (verdict.behaviour, verdict.period, verdict.is_proved()),
        (Behaviour::Puffer { dx: 70, dy: 0 }, 140, false)
    );
}

#[test]
fn a_history_pattern_is_judged_and_counted_by_its_live_cells() {
    let wall_at = |x: i64, y: i64| Cells::from_runs([Run { start: Point::new(x, y), length: 9, state: 6 }]);
    let glider = cells_at(GLIDER, 0, 0).in_state(3);
    let block = cells_at("2o$2o!", 0, 0);
    for rule in ["LifeHistory", "LifeSuper"] {
        for (cells, kind, since, objects) in [
            (glider.clone(), "spaceship", 0..1, 1),
            (together([glider.clone(), wall_at(30, 0)]), "spaceship", 0..1, 1),
            (together([glider.clone(), wall_at(996, 1000)]), "died", 3980..4010, 1),
            (together([block.clone(), wall_at(2, 1)]), "died", 2..3, 0),
            (together([block.clone(), wall_at(3, 1)]), "still", 0..1, 1),
        ] {
            let mut universe = universe_under(rule, &cells);
            let verdict = verdict_of(&mut universe, u64::MAX).unwrap();
            assert!(verdict.behaviour.name() == kind && since.contains(&verdict.since), "{rule}: {verdict}");
            assert_eq!(objects_of(&mut universe, &mut |_| Ok(())).unwrap().total(), objects, "{rule}: {verdict}");
        }
    }
}

#[test]
fn the_odd_states_stay_alive_under_a_plain_rule() {
    let cells = Cells::from_runs((1..26).map(|state| Run { start: Point::new(state.into(), 0), length: 1, state }));
    for backend in [Backend::cpu(), Backend::hashlife(), Backend::reference()] {
        let mut universe = Universe::new(&backend, Topology::OPEN, &"LifeSuper".parse().unwrap()).unwrap();
        universe.insert(&cells).unwrap();
        let states_under = |universe: &mut Universe, rule: Rule| {
            universe.set_rule(&rule).unwrap();
            let cells = all_cells(universe);
            Vec::from_iter((1..10).map(|x| cells.state(Point::new(x, 0))))
        };
        assert_eq!(states_under(&mut universe, "LifeHistory".parse().unwrap()), [1, 2, 3, 4, 5, 6, 1, 0, 1]);
        assert_eq!(states_under(&mut universe, Rule::LIFE), [1, 0, 1, 0, 1, 0, 1, 0, 1]);
    }
}
