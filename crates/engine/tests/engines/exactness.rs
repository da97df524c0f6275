use std::sync::atomic::{AtomicU64, Ordering};

use fastrand::Rng;
use lifescope_core::grid::{Edges, Run};
use lifescope_core::rule::Basis;

use super::*;

on_both_engines!(
    random_grids_match,
    a_change_of_rule_keeps_the_states_that_both_have,
    soups_match_at_any_density_and_place,
    pictures_match,
    better_circuits_take_over_in_mid_run,
    gliders_cross_every_tile_edge_and_corner,
    growth_at_light_speed_is_never_clipped
);

/// Around the sizes of words, texels, halos, tiles and workgroups of both engines.
const WIDTHS: [u64; 17] = [2, 7, 12, 16, 24, 32, 64, 104, 112, 128, 208, 224, 464, 512, 832, 928, 1664];
const HEIGHTS: [u64; 9] = [2, 8, 12, 16, 24, 64, 256, 512, 1024];

/// HashLife gets the open plane in place of the torus.
fn topology_for(backend: &Backend, width: u64, height: u64) -> Topology {
    if backend.kind() == EngineKind::HashLife { Topology::OPEN } else { torus(width, height) }
}

fn random_case(backend: &Backend, seed: u64, rule: &Rule) {
    let mut random = Rng::with_seed(seed);
    let (width, height) = loop {
        let [width, height] = [&WIDTHS[..], &HEIGHTS]
            .map(|sizes| (random.choice(sizes).unwrap() + random.u64(0..=6)).saturating_sub(3).max(1));
        if width * height < 130_000 {
            break (width, height);
        }
    };
    let topology = Topology::new(width, height, [Edges::Wrap, Edges::Dead, Edges::Wrap][seed as usize % 3]).unwrap();
    let mut twins = Twins::new(backend, topology, rule, format!("seed {seed}"));
    let soup = Soup::new(topology.extent(), 0.4, seed).unwrap();
    // A tiny grid dies quickly, so each stretch starts afresh.
    for generations in [random.u64(1..6), random.u64(24..64)] {
        twins.both(|universe| universe.fill(&soup).and_then(|()| universe.advance(generations)));
    }
}

fn random_grids_match(backend: &Backend) {
    let cases = if backend.kind() == EngineKind::Gpu { 30 } else { 45 };
    (0..cases).for_each(|seed| random_case(backend, seed, &Rule::LIFE));
    // Any wrong neighbour shows under a parity rule, even where the halo goes around many times.
    for (width, height) in [(1, 1), (1, 9), (9, 1), (3, 5), (11, 13), (23, 25), (103, 511), (111, 17), (463, 18)] {
        let mut twins = Twins::new(backend, torus(width, height), &"B1357/S02468".parse().unwrap(), "parity");
        twins.both(|universe| universe.fill(&Soup::new(universe.topology().extent(), 0.5, 3)?));
        twins.both(|universe| universe.advance(31));
    }
}

fn random_rule_matches_on_every_edge(backend: &Backend, seed: u64) {
    for edges in [Edges::Wrap, Edges::Dead, Edges::Open] {
        let mut twins =
            Twins::new(backend, Topology::new(472, 24, edges).unwrap(), &random_rule(seed), format!("seed {seed}"));
        twins.both(|universe| universe.fill(&Soup::new(Rect::centred(472, 24), 0.3, seed)?));
        // From an odd generation too, which matters where the background flashes.
        for generations in [3, 25] {
            twins.both(|universe| universe.advance(generations));
        }
    }
}

#[test]
fn random_rules_of_every_family_match_on_the_cpu() {
    for seed in 0..2 * RULE_FAMILIES {
        cpu_backends().iter().for_each(|backend| random_rule_matches_on_every_edge(backend, seed));
    }
}

/// The kernels take turns, since compiling them is slow.
#[test]
#[ignore = "needs a graphics adapter"]
fn random_rules_of_every_family_match_on_the_gpu() {
    for (seed, backend) in (0..RULE_FAMILIES).zip(gpu_backends().iter().cycle()) {
        random_rule_matches_on_every_edge(backend, seed);
    }
}

pub(super) fn a_change_of_rule_keeps_the_states_that_both_have(backend: &Backend) {
    let mut twins = Twins::new(backend, topology_for(backend, 130, 600), &Rule::LIFE, "changing rules");
    let soup = Soup::new(Rect::new(-60, -20, 120, 40), 0.3, 1).unwrap();
    twins.both(|universe| universe.fill(&soup));
    for (rule, states) in [("345/2/4", 4), ("/2/3", 3), ("2/234/7", 7), ("B3/S23", 2)] {
        let before = all_cells(&mut twins.fast);
        twins.both(|universe| universe.set_rule(&rule.parse()?));
        assert_eq!(all_cells(&mut twins.fast), Cells::from_runs(before.runs().filter(|run| run.state < states)));
        twins.both(|universe| universe.advance(6));
        assert_eq!(all_cells(&mut twins.fast).runs().map(|run| run.state).max(), Some(states - 1));
        twins.both(|universe| universe.insert(&cells_at("60o$60o!", -30, 0)));
        twins.both(|universe| universe.paint(&cells_at("60o$60o!", -30, 5), Ink::Dead));
        twins.both(|universe| universe.fill(&Soup::new(Rect::new(0, -20, 20, 40), 0.3, 2)?));
        for level in [0, 1, 4] {
            let frame = Frame::covering(Rect::centred(100, 100), level);
            assert!(twins.fast.picture(frame, Layer::Cells) == twins.reference.picture(frame, Layer::Cells));
        }
    }
    assert!(twins.fast.insert(&cells_at("x = 1, y = 1, rule = /2/3\nB!", 0, 0)).is_err());
}

#[test]
#[ignore = "needs a graphics adapter"]
fn every_variant_that_tuning_can_choose_matches() {
    let bases = [Basis::TwoInput, Basis::Fused, Basis::ThreeInput];
    for (index, basis) in bases.into_iter().cycle().take(12).enumerate() {
        let start = if index % 4 < 2 { Variant::SOFTWARE } else { Variant::for_card(Vendor::Other) };
        let depth = Variant::DEPTHS[index % 2];
        let workgroup_size = [16, 32, 64][index / 4];
        // On this grid of six tiles, these give every number of rows per thread.
        for threads in [1, 6, 12, 40, 1000] {
            let variant = Variant { depth, threads, basis, workgroup_size, loads_ahead: index < 6, ..start };
            let mut twins =
                Twins::new(&Backend::on_gpu(gpu(), variant), torus(230, 520), &Rule::LIFE, format!("{variant:?}"));
            twins.both(|universe| {
                universe.fill(&Soup::new(universe.topology().extent(), 0.4, 5)?)?;
                universe.advance(depth.into())
            });
        }
    }
}

/// The pipeline carries eight states, so each other one is a case of its own.
#[test]
#[ignore = "needs a graphics adapter"]
fn every_state_of_a_rule_with_many_ages_rightly() {
    for states in [9, 10, 14, 16, 17, 256] {
        let rule = format!("2345/23/{states}").parse().unwrap();
        let mut twins = Twins::new(&gpu_backend(), torus(150, 40), &rule, "many states");
        let mut random = Rng::with_seed(states);
        let cell = |start| Run { start, length: 1, state: if random.bool() { 1 } else { random.u64(1..states) as u8 } };
        let cells =
            Cells::from_runs(Rect::centred(150, 40).points().filter(|cell| (cell.x ^ cell.y) % 3 == 0).map(cell));
        for generations in [6, 1, 12] {
            twins.both(|universe| universe.insert(&cells).and_then(|()| universe.advance(generations)));
        }
    }
}

pub(super) fn soups_match_at_any_density_and_place(backend: &Backend) {
    let mut twins = Twins::new(backend, Topology::OPEN, &Rule::LIFE, "soups");
    for (index, density) in [1.0, 0.5, 0.01, 0.0, 0.37].into_iter().enumerate() {
        let area =
            Rect::new((1 << 40) - 300 + 37 * index as i64, -290 + 11 * index as i64, 601 - 90 * index as i64, 70);
        twins.both(|universe| universe.fill(&Soup::new(area, density, u64::MAX - index as u64)?));
    }
}

pub(super) fn better_circuits_take_over_in_mid_run(backend: &Backend) {
    // The rule is this test's own, so that no better circuits are known for it yet.
    static RULES: AtomicU64 = AtomicU64::new(0);
    let rule: Rule =
        format!("B3-{}/S2-i34q", ["a", "c", "e", "i", "j", "k", "n"][RULES.fetch_add(1, Ordering::Relaxed) as usize])
            .parse()
            .unwrap();
    let mut twins = Twins::new(
        &backend.clone().with_clock(racing_clock()),
        topology_for(backend, 130, 40),
        &rule,
        "better circuits",
    );
    twins.both(|universe| universe.fill(&Soup::new(Rect::centred(130, 40), 0.4, 1)?));
    wait_until("better circuits were taken", || {
        twins.both(|universe| universe.advance(12));
        twins.fast.counters().improvements > 0
    });
    twins.both(|universe| {
        universe.fill(&Soup::new(Rect::centred(130, 40), 0.4, 2)?).and_then(|()| universe.advance(24))
    });
}

pub(super) fn pictures_match(backend: &Backend) {
    let mut twins = Twins::new(backend, Topology::OPEN, &Rule::LIFE, "pictures");
    twins.both(|universe| {
        universe.fill(&Soup::new(Rect::new(-301, -290, 777, 90), 0.3, 1)?)?;
        universe.insert(&cells_at(GLIDER, 1_000_000_000, -1_000_000_000))
    });
    for level in [0, 1, 2, 3, 4, 7, 9, 10, 11, 25, 40] {
        let frame = Frame { level, samples: Rect::new(-61, -275, 130, 290) };
        let expected = twins.reference.picture(frame, Layer::Cells).unwrap();
        assert!(expected.densities.iter().any(|&density| density > 0));
        assert!(twins.fast.picture(frame, Layer::Cells).unwrap() == expected, "level {level}");
    }
}

fn gliders_cross_every_tile_edge_and_corner(backend: &Backend) {
    // A fleet of parallel lanes wider than any tile passes through corners as well as edges.
    for (dx, dy) in [(1, 1), (1, -1), (-1, 1), (-1, -1)] {
        let fleet = (0..80).flat_map(|lane| Vec::from_iter(cells_at(GLIDER, 7 * lane - 280, 230).iter()));
        let fleet: Cells = fleet.map(|cell| Point::new(dx * cell.x, dy * cell.y)).collect();
        let mut twins = Twins::new(backend, Topology::OPEN, &Rule::LIFE, format!("heading ({dx}, {dy})"));
        twins.both(|universe| universe.insert(&fleet).and_then(|()| universe.advance(205)));
    }
    let mut twins = Twins::new(backend, torus(9001, 9002), &Rule::LIFE, "the seam's corner");
    twins.both(|universe| universe.insert(&cells_at(GLIDER, 4440, 4440)).and_then(|()| universe.advance(600)));
}

pub(super) fn growth_at_light_speed_is_never_clipped(backend: &Backend) {
    let mut twins = Twins::new(backend, Topology::OPEN, &"B2/S".parse().unwrap(), "seeds");
    twins.both(|universe| universe.insert(&cells_at("2o$2o!", 0, 0)).and_then(|()| universe.advance(270)));
    assert_eq!(twins.fast.census().unwrap().bounds, Some(Rect::new(-270, -270, 542, 542)));
}
