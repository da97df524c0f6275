//! Rule tables, Larger than Life, and the grids that are neither a plain torus nor a box.

use lifescope_core::grid::Run;

use super::*;

on_both_engines!(
    tables_match_on_every_edge,
    every_neighbourhood_of_larger_than_life_matches_on_every_edge,
    triangles_point_up_or_down_by_the_grids_corner,
    a_range_wider_than_a_tile_matches,
    bugs_and_ants_wake_the_tiles_that_they_walk_into,
    twisted_and_endless_grids_match,
    a_change_of_family_keeps_the_cells
);

fn twins(backend: &Backend, grid: &str, rule: &Rule) -> Twins {
    Twins::new(backend, grid.parse().unwrap(), rule, "families")
}

/// Half of the cells are empty, a quarter are in state 1, and the rest are in any.
fn states_soup(area: Rect, rule: &Rule, seed: u64) -> Cells {
    let mut random = fastrand::Rng::with_seed(seed);
    let cell = |start| {
        let state = random.u16(1..rule.states()) as u8;
        let state = random.choice([0, 0, 1, state]).unwrap();
        (state > 0).then_some(Run { start, length: 1, state })
    };
    Cells::from_runs(area.points().filter_map(cell))
}

fn tables() -> impl Iterator<Item = Rule> {
    let built_in =
        ["WireWorld", "Langtons-Ant", "JvN29", "LifeHistory", "B2/S34HHistory", "B2/S013VHistory", "B36/S23Super"];
    (0..5).map(random_table).chain([intricate_table()]).chain(built_in.map(|name| name.parse().unwrap()))
}

fn table_matches(backend: &Backend, grid: &str, rule: &Rule) {
    let mut twins = twins(backend, grid, rule);
    let area = Rect::centred(480, 30).intersection(twins.fast.topology().extent()).unwrap();
    twins.both(|universe| universe.insert(&states_soup(area, rule, 1)));
    for generations in [1, 3, 50] {
        twins.both(|universe| universe.advance(generations));
    }
}

fn tables_match_on_every_edge(backend: &Backend) {
    for (rule, grid) in tables().zip(["T473,30", "P473,30", "", "T7,3"].into_iter().cycle()) {
        table_matches(backend, grid, &rule);
    }
}

#[test]
fn tables_match_on_hashlife() {
    for rule in tables() {
        table_matches(&Backend::hashlife(), "", &rule);
    }
}

/// Leaves are collected and the small squares are forgotten, many times each, while three threads share them.
#[test]
fn tables_match_on_hashlife_in_little_memory() {
    let rule: Rule = "LifeSuper".parse().unwrap();
    let threads = 3.try_into().unwrap();
    let cramped =
        Backend::hashlife().with_cpu_options(CpuOptions { threads, ..CpuOptions::default() }).with_max_memory(2 << 20);
    let digests = [cramped, Backend::cpu()].map(|backend| {
        let mut universe = Universe::new(&backend, Topology::OPEN, &rule).unwrap();
        universe.fill(&Soup::new(Rect::centred(200, 200), 0.4, 1).unwrap()).unwrap();
        universe.advance(1000).unwrap();
        universe.digest()
    });
    assert_eq!(digests[0], digests[1]);
}

fn every_neighbourhood_of_larger_than_life_matches_on_every_edge(backend: &Backend) {
    for (rule, grid) in RANGE_RULES.into_iter().zip(["T471,35", "P130,36", "", "T34,34", "T40,520"].into_iter().cycle())
    {
        let mut twins = twins(backend, grid, &rule.parse().unwrap());
        let area = twins.fast.topology().grid().unwrap_or(Rect::new(190, 230, 70, 50));
        twins.both(|universe| universe.fill(&Soup::new(area, 0.3, 1)?));
        twins.both(|universe| universe.advance(1));
        assert!(twins.fast.census().unwrap().population > 0, "{rule} has died out, which shows little");
        twins.both(|universe| universe.advance(3));
    }
}

/// Golly 5 gives these cells.
fn triangles_point_up_or_down_by_the_grids_corner(backend: &Backend) {
    for (grid, expected) in [("T20,20", "5o$2ob2o$b3o!"), ("T22,20", "b3o$2ob2o$5o!")] {
        let mut twins = twins(backend, grid, &"R1,C0,S1,B1,NL".parse().unwrap());
        twins.both(|universe| universe.insert(&cells_at("o!", 0, 0)).and_then(|()| universe.advance(1)));
        assert_eq!(all_cells(&mut twins.fast), cells_at(expected, -2, -1), "{grid}");
    }
}

/// Under these rules any wrong count shows. The few cells keep the reference quick.
fn a_range_wider_than_a_tile_matches(backend: &Backend) {
    // A circle costs by its range, which need only pass the engine's own tiles.
    let circle = if backend.device().is_some() { "R130,C2,S,B1,NC" } else { "R500,C2,S,B3,NC" };
    for (rule, grid) in [("R500,C2,S0-2,B2,4,NN", ""), ("R300,C2,S1,B1,3", "T601,700"), (circle, "P1100,1000")] {
        let rule: Rule = rule.parse().unwrap();
        let topology: Topology = grid.parse().unwrap();
        let seeds = [(-290, -340), (280, 10), (17, 345), (3, -7)].map(|(x, y)| Point::new(x, y));
        let mut universe = Universe::new(backend, topology, &rule).unwrap();
        universe.insert(&Cells::from_iter(seeds)).unwrap();
        universe.advance(1).unwrap();

        let range = rule.as_range().unwrap();
        let laps = if topology.edges() == lifescope_core::grid::Edges::Wrap {
            Rect::centred(3, 3)
        } else {
            Rect::centred(1, 1)
        };
        let [width, height] = topology.size().unwrap_or_default().map(|side| side as i64);
        let copies =
            laps.points().flat_map(|lap| seeds.map(|seed| Point::new(seed.x + lap.x * width, seed.y + lap.y * height)));
        let copies = Vec::from_iter(copies);
        let lives = |cell: &Point| {
            let sum = copies.iter().map(|seed| range.weight(seed.x - cell.x, seed.y - cell.y, false)).sum();
            range.next_state(seeds.contains(cell).into(), sum, 0) == 1
        };
        let expected = Cells::from_iter(topology.grid().unwrap_or(Rect::centred(1800, 1800)).points().filter(lives));
        assert!(expected.population() > 10_000 && all_cells(&mut universe) == expected, "{rule}");
    }
}

fn bugs_and_ants_wake_the_tiles_that_they_walk_into(backend: &Backend) {
    let mut bugs = twins(backend, "", &"Bosco".parse().unwrap());
    let bug = "3b2o$2b4o$b2o2b2o$2o4b3o$2o4b4o$3o3b4o$b9o$2b7o$3b5o$4b3o!";
    bugs.both(|universe| universe.insert(&cells_at(bug, 210, 235)));
    for _ in 0..3 {
        bugs.both(|universe| universe.advance(25));
    }
    let mut ant = twins(backend, "", &"Langtons-Ant".parse().unwrap());
    ant.both(|universe| universe.insert(&Cells::from_runs([Run { start: Point::new(228, 252), length: 1, state: 2 }])));
    ant.both(|universe| universe.advance(700));
    assert!(ant.fast.census().unwrap().population > 50);
}

fn twisted_and_endless_grids_match(backend: &Backend) {
    let grids = ["K31*,20", "K30,20*+1", "C30,21", "S25", "T30+7,20", "T30,20-3", "T0,20", "P30,0"];
    let rules = ["B1357/S02468", "B013/S25", "345/2/4", "LifeHistory"];
    for (grid, rule) in grids.into_iter().zip(rules.into_iter().cycle()) {
        let rule: Rule = rule.parse().unwrap();
        let mut twins = twins(backend, grid, &rule);
        let area = Rect::centred(32, 32).intersection(twins.fast.topology().extent()).unwrap();
        twins.both(|universe| universe.insert(&states_soup(area, &rule, 2)));
        for generations in [1, 30] {
            twins.both(|universe| universe.advance(generations));
        }
    }
}

fn a_change_of_family_keeps_the_cells(backend: &Backend) {
    let mut twins = twins(backend, "T130,40", &Rule::LIFE);
    twins.both(|universe| universe.fill(&Soup::new(Rect::centred(130, 40), 0.4, 1)?));
    for rule in ["Bosco", "LifeHistory", "WireWorld", "345/2/4", "B3/S23"] {
        let rule: Rule = rule.parse().unwrap();
        let before = all_cells(&mut twins.fast);
        twins.both(|universe| universe.set_rule(&rule));
        assert_eq!(
            all_cells(&mut twins.fast),
            Cells::from_runs(before.runs().filter(|run| u16::from(run.state) < rule.states()))
        );
        twins.both(|universe| universe.advance(2));
    }
}
