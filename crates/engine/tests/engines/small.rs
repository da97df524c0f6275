//! The CPU engine's way with small patterns, and its move to tiles.

use super::*;

fn soup_at(area: Rect, random: &mut fastrand::Rng) -> Cells {
    area.points().filter(|_| random.bool()).collect()
}

#[test]
fn any_steps_edits_and_rules_give_the_references_cells() {
    let rules =
        ["B3/S23", "B36/S23", "B0123478/S01234678", "B3/S2-i34q", "B2/S34H"].map(|rule| rule.parse::<Rule>().unwrap());
    for (seed, isa) in (0..12).zip(Isa::available().into_iter().cycle()) {
        let mut random = fastrand::Rng::with_seed(seed);
        let backend = Backend::cpu().with_cpu_options(CpuOptions { isa, ..CpuOptions::default() });
        let mut twins = Twins::new(&backend, Topology::OPEN, &rules[seed as usize % 3], format!("seed {seed}"));
        for _ in 0..14 {
            // Four chunks meet near here.
            let area = Rect::new(random.i64(100..170), random.i64(100..170), 12, 9);
            let cells = soup_at(area, &mut random);
            match random.u8(..8) {
                0 => twins.both(|universe| universe.paint(&area.grown(20).points().collect(), Ink::Dead)),
                1 => twins.both(|universe| universe.insert(&cells_at("bo$2bo$3o!", area.left - 60, area.top - 60))),
                2 => twins.both(|universe| universe.set_rule(&rules[area.left as usize % rules.len()])),
                3 => twins.both(|universe| {
                    universe.set_generation(universe.generation() + 1);
                    Ok(())
                }),
                _ => twins.both(|universe| universe.insert(&cells)),
            }
            let generations = random.choice([1, 2, 3, 4, 7, 33, 130]).unwrap();
            twins.both(|universe| universe.advance(generations));
        }
    }
}

#[test]
fn a_pattern_that_grows_or_is_stepped_singly_moves_to_tiles_with_its_cells() {
    let gun = lifescope_formats::Pattern::preset("gosper-glider-gun").unwrap();
    for (rule, start, steps) in [("B12/S", 700, 0), ("Life", 6000, 30)] {
        let [mut found, mut expected] = [Backend::cpu(), Backend::hashlife()].map(|backend| {
            let mut universe = Universe::new(&backend, Topology::OPEN, &rule.parse().unwrap()).unwrap();
            universe.insert(gun.cells()).unwrap();
            universe
        });
        let small_stride = found.stride();
        for generations in [start].into_iter().chain(std::iter::repeat_n(1, steps)) {
            found.advance(generations).and_then(|()| expected.advance(generations)).unwrap();
        }
        assert!(found.stride() > small_stride && found.digest() == expected.digest(), "{rule}");
    }
}

#[test]
fn oscillators_are_not_stepped_through_a_long_run_and_only_a_glider_is_active() {
    let pulsar = lifescope_formats::Pattern::preset("pulsar").unwrap();
    let [mut found, mut expected] = [Backend::cpu(), Backend::hashlife()].map(|backend| {
        let mut universe = Universe::new(&backend, Topology::OPEN, &Rule::LIFE).unwrap();
        universe.insert(pulsar.cells()).and_then(|()| universe.advance((1 << 50) + 1)).unwrap();
        universe
    });
    assert_eq!(found.digest(), expected.digest());
    assert_eq!(found.next_activity(None), Ok(None));
    found.insert(&cells_at("bo$2bo$3o!", 600, 600)).unwrap();
    assert_eq!(found.next_activity(None), Ok(Some(Rect::new(600, 600, 9, 9))));
}
