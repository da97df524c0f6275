use fastrand::Rng;
use lifescope_core::grid::Edges;
use lifescope_core::platform::clock::Clock;

use super::*;

on_both_engines!(
    samples_are_the_populations_on_the_way,
    pictures_and_censuses_cause_no_planning,
    any_mix_of_steps_edits_and_looks_matches,
    a_census_asked_for_early_shows_its_own_generation
);

const BEACON: &str = "2o$o$3bo$2b2o!";

fn soup_beside_ash(backend: &Backend) -> Universe {
    let mut universe = universe_of(backend, Topology::OPEN, &cells_at(BEACON, 9000, 9000));
    universe.fill(&Soup::new(Rect::new(40, 240, 30, 30), 0.4, 1).unwrap()).unwrap();
    universe
}

fn samples_are_the_populations_on_the_way(backend: &Backend) {
    let ash = |backend: &Backend| universe_of(backend, Topology::OPEN, &cells_at(BEACON, 0, 0));
    for start in [soup_beside_ash, ash] {
        for (first, every) in [(0, 1), (3, 5), (5, 12), (0, 24), (70, 50)] {
            let [mut universe, mut reference] = [backend, &Backend::reference()].map(start);
            let request = StepRequest {
                sampling: Some(Sampling { first, every }),
                ..StepRequest::new(500, Duration::from_millis(5))
            };
            while universe.generation() < request.goal {
                universe.advance_toward(request).unwrap();
            }
            let sample = |generation: u64| {
                reference.advance(generation - reference.generation()).unwrap();
                Sample::new(generation, reference.census().unwrap().population)
            };
            let expected = (first..=500).step_by(every as usize).filter(|&generation| generation > 0).map(sample);
            assert_eq!(universe.take_samples(), Vec::from_iter(expected), "every {every} from {first}");
        }
    }
}

fn pictures_and_censuses_cause_no_planning(backend: &Backend) {
    let backend = backend.clone().with_clock(Clock::stopped());
    let [mut watched, mut unwatched] = [&backend; 2].map(soup_beside_ash);
    while watched.generation() < 960 {
        watched.advance(watched.stride()).unwrap();
        watched.census().unwrap();
        for layer in [Layer::Cells, Layer::Activity] {
            watched.picture(Frame::covering(Rect::centred(999, 999), 3), layer).unwrap();
        }
    }
    unwatched.advance(960).unwrap();
    assert!((2..=unwatched.counters().plans).contains(&watched.counters().plans));
}

/// With a stopped clock a card's rounds grow to their longest, and with a racing one every pass is a batch.
fn any_mix_of_steps_edits_and_looks_matches(backend: &Backend) {
    for seed in 0..6 {
        let backend = backend.clone().with_clock(if seed % 2 == 0 { Clock::stopped() } else { racing_clock() });
        let topology = Topology::new(9000, 9000, [Edges::Wrap, Edges::Dead, Edges::Open][seed as usize % 3]).unwrap();
        let mut twins = Twins::new(&backend, topology, &Rule::LIFE, format!("seed {seed}"));
        let mut random = Rng::with_seed(seed);
        for _ in 0..14 {
            let (x, y) = (random.i64(4200..4490), random.i64(4200..4490));
            let cells = cells_at(random.choice([GLIDER, "3o$o$bo!", "3o!", "4o!", "o!", BEACON]).unwrap(), x, y);
            let treat = |universe: &mut Universe, choice: u8| match choice {
                0..3 => universe.insert(&cells),
                3 => universe.set_rule(&["B3/S23", "B38/S23"][x as usize % 2].parse()?),
                _ => Ok(()),
            };
            let choice = random.u8(..7);
            treat(&mut twins.fast, choice).and(treat(&mut twins.reference, choice)).unwrap();
            if random.bool() {
                twins.fast.picture(Frame::covering(Rect::new(x, y, 9, 9), 0), Layer::Activity).unwrap();
            }
            let goal = twins.fast.generation() + random.choice([1, 1, 5, 24, 96, 250, 1200]).unwrap();
            for _ in 0..random.u8(1..60) {
                twins.fast.advance_toward(StepRequest::new(goal, Duration::from_millis(1))).unwrap();
            }
            twins.reference.advance(twins.fast.generation() - twins.reference.generation()).unwrap();
            twins.check();
        }
    }
}

fn a_census_asked_for_early_shows_its_own_generation(backend: &Backend) {
    let [mut universe, mut reference] = [backend, &Backend::reference()].map(soup_beside_ash);
    for _ in 0..3 {
        let [early, expected] = [&mut universe, &mut reference].map(|universe| {
            let census = universe.ask_for_census();
            universe.advance(48).unwrap();
            pollster::block_on(census)
        });
        assert_eq!(early, expected);
        assert_eq!(universe.census(), reference.census());
        [&mut universe, &mut reference].into_iter().for_each(|universe| universe.advance(1).unwrap());
    }
}
