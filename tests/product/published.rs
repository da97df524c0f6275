//! Results that others have published.

use lifescope::{Edges, Pattern, Rule, Topology};
use lifescope_core::grid::Soup;
use lifescope_engine::{Backend, Universe};

fn check_methuselahs(backend: &Backend) {
    for (name, generation, population) in [("r-pentomino", 1103, 116), ("acorn", 5206, 633), ("diehard", 130, 0)] {
        let pattern = Pattern::preset(name).unwrap();
        let mut universe = Universe::new(backend, pattern.topology(), pattern.rule()).unwrap();
        universe.insert(pattern.cells()).unwrap();
        universe.advance(generation).unwrap();
        assert_eq!(universe.census().unwrap().population, population, "{name}");
    }
}

const SOUP_DENSITIES: [(u64, f64, f64); 4] =
    [(0, 0.5, 0.003), (1, 0.273, 0.004), (100, 0.095, 0.004), (12_000, 0.0287, 0.0006)];

fn check_soup(backend: &Backend, side: u64, densities: &[(u64, f64, f64)]) {
    let topology = Topology::new(side, side, Edges::Wrap).unwrap();
    let mut universe = Universe::new(backend, topology, &Rule::LIFE).unwrap();
    universe.fill(&Soup::new(topology.grid().unwrap(), 0.5, 0).unwrap()).unwrap();
    for &(generation, expected, tolerance) in densities {
        universe.advance(generation - universe.generation()).unwrap();
        let density = universe.census().unwrap().population as f64 / (side * side) as f64;
        assert!((density - expected).abs() < tolerance, "{density} at generation {generation}");
    }
}

#[test]
fn on_the_reference() {
    check_methuselahs(&Backend::reference());
    check_soup(&Backend::reference(), 640, &SOUP_DENSITIES[..3]);
}

#[test]
fn on_the_cpu() {
    check_methuselahs(&Backend::cpu());
    check_soup(&Backend::cpu(), 2048, &SOUP_DENSITIES);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn on_the_gpu() {
    let backend = Backend::gpu(None).unwrap();
    check_methuselahs(&backend);
    check_soup(&backend, 2048, &SOUP_DENSITIES);
}
