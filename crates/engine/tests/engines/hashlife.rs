use fastrand::Rng;
use lifescope_core::error::Error;
use lifescope_core::grid::Edges;
use lifescope_formats::Preset;

use super::*;

/// By this clock every step is long enough for all threads to join in, and is paused often.
fn hashlife(isa: Isa, threads: usize) -> Backend {
    let options = CpuOptions { isa, threads: threads.try_into().unwrap() };
    Backend::hashlife().with_cpu_options(options).with_clock(ticking_clock(Duration::from_millis(1)))
}

fn with_threads(threads: usize) -> Backend {
    hashlife(CpuOptions::default().isa, threads)
}

fn preset_on(backend: &Backend, name: &str) -> Universe {
    universe_of(backend, Topology::OPEN, &Preset::find(name).unwrap().cells())
}

#[test]
fn it_passes_the_checks_of_the_dense_engines() {
    let backend = &Backend::hashlife();
    exactness::a_change_of_rule_keeps_the_states_that_both_have(backend);
    exactness::soups_match_at_any_density_and_place(backend);
    exactness::pictures_match(backend);
    exactness::better_circuits_take_over_in_mid_run(backend);
    exactness::growth_at_light_speed_is_never_clipped(backend);
    limits::a_run_stops_when_a_cell_reaches_the_edge_of_the_plane(backend);
}

#[test]
fn random_patterns_rules_and_steps_match() {
    for seed in 0..3 * RULE_FAMILIES {
        for (isa, threads) in Isa::available().into_iter().zip([3, 1, 2]) {
            let mut random = Rng::with_seed(seed);
            let rule = if seed % 7 == 0 { Rule::LIFE } else { random_rule(seed) };
            let mut twins = Twins::new(&hashlife(isa, threads), Topology::OPEN, &rule, format!("seed {seed}"));
            for generations in [random.u64(1..4), 64, random.u64(4..40)] {
                let area = Rect::new(random.i64(-60..0), random.i64(-60..0), random.i64(1..90), random.i64(1..90));
                twins.both(|universe| universe.fill(&Soup::new(area, 0.35, seed)?));
                twins.both(|universe| universe.advance(generations));
            }
        }
    }
}

#[test]
fn a_table_that_is_collected_all_the_time_gives_the_same_cells() {
    for (seed, rule) in (0..).zip(["B3/S23", "B36/S23", "B3/S23/3", "B0123478/S01234678", "B3/S2-i34q"]) {
        for threads in [1, 4] {
            let backend = with_threads(threads).with_max_memory(160 << 10);
            let mut twins = Twins::new(&backend, Topology::OPEN, &rule.parse().unwrap(), format!("{threads} threads"));
            twins.both(|universe| universe.fill(&Soup::new(Rect::centred(200, 200), 0.4, seed)?));
            for generations in [256, 77, 512] {
                twins.both(|universe| universe.advance(generations));
                assert!(twins.fast.tree().unwrap().forest.bytes() <= 160 << 10);
            }
        }
    }
}

#[test]
fn long_jumps_match_the_cpu_engine_with_any_threads_and_memory() {
    let mut expected = preset_on(&Backend::cpu(), "acorn");
    expected.advance(20_001).unwrap();
    for backend in [with_threads(1), with_threads(5), with_threads(3).with_max_memory(256 << 10)] {
        let mut universe = preset_on(&backend, "acorn");
        universe.advance(20_001).unwrap();
        assert_eq!(all_cells(&mut universe), all_cells(&mut expected));
    }
}

#[test]
fn a_gun_makes_a_glider_every_thirty_generations_for_ages() {
    let periods = 1 << 55;
    let mut universe = preset_on(&Backend::hashlife(), "gosper-glider-gun");
    universe.advance(30 * periods).unwrap();
    assert_eq!(universe.census().unwrap().population, 36 + 5 * u128::from(periods));
    assert!(matches!(universe.digest(), Err(Error::TooLarge(_))));
    assert!(matches!(universe.read(Rect::EVERYTHING), Err(Error::TooLarge(_))));
    assert!(universe.read(Rect::centred(1000, 1000)).unwrap().population() > 36);
}

#[test]
fn the_last_generation_and_the_edge_of_the_plane_are_clear_stops() {
    let mut blinker = preset_on(&Backend::hashlife(), "blinker");
    let mut expected = preset_on(&Backend::reference(), "blinker");
    blinker.advance(u64::MAX).and(expected.advance(1)).unwrap();
    assert_eq!(all_cells(&mut blinker), all_cells(&mut expected));
    assert!(blinker.advance(1).unwrap_err().to_string().contains("2^64"));

    let mut glider = universe_of(&Backend::hashlife(), Topology::OPEN, &cells_at(GLIDER, 0, 0));
    assert!(glider.advance(u64::MAX).unwrap_err().to_string().contains("edge of the plane"));
    let census = glider.census().unwrap();
    assert_eq!((census.population, census.bounds.unwrap().bottom), (5, Rect::EVERYTHING.bottom));
}

#[test]
fn when_collecting_does_not_help_the_last_whole_generation_survives() {
    let rule = "B2/S".parse().unwrap();
    let [mut limited, mut free] = [with_threads(2).with_max_memory(64 << 10), Backend::cpu()].map(|backend| {
        let mut universe = Universe::new(&backend, Topology::OPEN, &rule).unwrap();
        universe.fill(&Soup::new(Rect::centred(20, 20), 0.3, 1).unwrap()).unwrap();
        universe
    });
    for _ in 0..2 {
        assert!(matches!(limited.advance(100_000), Err(Error::TooLarge(_))));
    }
    assert!(limited.generation() > 100);
    free.advance(limited.generation()).unwrap();
    assert_eq!(all_cells(&mut limited), all_cells(&mut free));
}

#[test]
fn a_step_shows_progress_and_can_be_cancelled_in_the_middle() {
    let mut twins = Twins::new(&with_threads(1).with_clock(racing_clock()), Topology::OPEN, &Rule::LIFE, "cancelled");
    twins.both(|universe| universe.fill(&Soup::new(Rect::centred(700, 700), 0.4, 1)?));
    let mut shares = Vec::new();
    let mut cancel_at_a_half = |share| {
        shares.push(share);
        if share < 0.5 { Ok(()) } else { Err(Error::Cancelled) }
    };
    assert_eq!(twins.fast.advance_with_progress(32, &mut cancel_at_a_half), Err(Error::Cancelled));
    assert!(shares.len() > 2 && shares.is_sorted(), "{shares:?}");
    assert_eq!(twins.fast.generation(), 0);
    twins.both(|universe| universe.insert(&cells_at(GLIDER, 0, 0)).and_then(|()| universe.advance(2)));
}

#[test]
fn activity_is_found_in_reading_order_and_moves_nothing_on() {
    let mut cells = cells_at("2o$2o8b3o!", 0, 0);
    let places = [(1 << 40, -7000), (-3000, 100), (9000, 100)];
    places.iter().for_each(|&(x, y)| cells.absorb(cells_at(GLIDER, x, y)));
    let mut universe = universe_of(&Backend::hashlife(), Topology::OPEN, &cells);
    let mut last = None;
    for (x, y) in places.into_iter().cycle().take(4) {
        let found = universe.next_activity(last).unwrap().unwrap();
        assert!(Rect::new(x, y, 5, 5).encloses(found), "{found:?}");
        last = Some(found.corner());
    }
    let picture = universe.picture(Frame::covering(Rect::centred(50, 50), 0), Layer::Activity).unwrap();
    assert!(picture.densities.iter().all(|&density| density == 0));
    assert_eq!((universe.generation(), all_cells(&mut universe)), (0, cells));
}

#[test]
fn it_says_why_it_declines_a_grid() {
    for edges in [Edges::Wrap, Edges::Dead] {
        let refusal = Universe::new(&Backend::hashlife(), Topology::new(64, 64, edges).unwrap(), &Rule::LIFE).err();
        assert!(refusal.unwrap().to_string().contains("only on the open plane"));
    }
}
