use lifescope_core::grid::CellData;
use lifescope_formats::Preset;

use super::*;

fn automatic(dense: Backend, tick: Duration) -> Backend {
    dense.with_clock(ticking_clock(tick)).automatic()
}

fn check_results_do_not_depend_on_the_choice(dense: &Backend) {
    for (seed, rule) in (0..).zip(["B3/S23", "345/2/4", "B0123478/S01234678"]) {
        let backend = automatic(dense.clone(), Duration::from_millis(1 + 3 * seed));
        let mut twins = Twins::new(&backend, Topology::OPEN, &rule.parse().unwrap(), "auto");
        twins.both(|universe| universe.fill(&Soup::new(Rect::centred(90, 70), 0.4, seed)?));
        for generations in [1, 33, 64, 7, 50] {
            twins.both(|universe| universe.advance(generations));
            let before = twins.fast.backend().kind();
            twins.fast.switch_engine(&mut |_| Ok(())).unwrap();
            assert_ne!(twins.fast.backend().kind(), before);
            twins.check();
        }
    }
}

#[test]
fn results_do_not_depend_on_the_choice_between_hashlife_and_the_cpu() {
    check_results_do_not_depend_on_the_choice(&Backend::cpu());
}

#[test]
#[ignore = "needs a graphics adapter"]
fn results_do_not_depend_on_the_choice_between_hashlife_and_the_gpu() {
    check_results_do_not_depend_on_the_choice(&gpu_backend());
}

#[test]
fn a_long_run_of_a_gun_moves_to_hashlife_unless_it_is_on_a_grid() {
    let backend = automatic(Backend::cpu(), Duration::from_micros(100));
    let gun = Preset::find("gosper-glider-gun").unwrap().cells();
    let mut open = universe_of(&backend, Topology::OPEN, &gun);
    open.advance(30 << 40).unwrap();
    assert_eq!((open.backend().kind(), open.census().unwrap().population), (EngineKind::HashLife, 36 + (5 << 40)));

    let mut bounded = open.transferred(&open.backend().clone(), torus(300, 300), &mut |_| Ok(())).unwrap();
    bounded.advance(20_000).unwrap();
    assert_eq!(bounded.backend().kind(), EngineKind::Cpu);
}

#[test]
fn scattered_cells_never_become_tiles() {
    let blocks = (0..10_000).map(|index| cells_at("2o$2o!", 1000 * (index % 100), 1000 * (index / 100)));
    let cells = Cells::from_iter(blocks.flat_map(|block| Vec::from_iter(block.iter())));
    let backend = automatic(Backend::cpu(), Duration::from_millis(5)).with_max_memory(32 << 20);
    let mut universe = Universe::new(&backend, Topology::OPEN, &Rule::LIFE).unwrap();
    universe.add(&CellData::from(cells.clone()), &mut |_| Ok(())).unwrap();
    universe.advance(1000).unwrap();
    assert_eq!((universe.backend().kind(), all_cells(&mut universe)), (EngineKind::HashLife, cells));
}

#[test]
fn a_pattern_that_outgrows_its_tiles_carries_on_as_a_tree() {
    let backend = automatic(Backend::cpu(), Duration::ZERO).with_max_memory(1 << 20);
    let mut twins = [backend, Backend::cpu()].map(|backend| {
        let mut universe = Universe::new(&backend, Topology::OPEN, &"B1357/S02468".parse().unwrap()).unwrap();
        universe.insert(&cells_at(GLIDER, 0, 0)).and_then(|()| universe.advance(2048)).unwrap();
        universe
    });
    assert_eq!(twins[0].backend().kind(), EngineKind::HashLife);
    assert_eq!(all_cells(&mut twins[0]), all_cells(&mut twins[1]));
}
