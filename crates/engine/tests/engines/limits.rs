use std::sync::Arc;

use lifescope_core::error::Error;
use lifescope_core::grid::Edges;
use lifescope_graphics::gpu::{Gpu, find_adapter};

use super::*;

on_both_engines!(
    the_memory_limit_stops_at_a_whole_generation,
    an_oversized_grid_is_refused_with_one_that_fits,
    distance_costs_no_memory,
    a_run_stops_when_a_cell_reaches_the_edge_of_the_plane,
    far_corners_of_large_grids_work
);

fn the_memory_limit_stops_at_a_whole_generation(backend: &Backend) {
    let (rule, seed) = ("B2/S".parse().unwrap(), cells_at("2o$2o!", 0, 0));
    let [mut limited, mut free] = [backend.clone().with_max_memory(1 << 20), Backend::cpu()]
        .map(|backend| Universe::new(&backend, Topology::OPEN, &rule).unwrap());
    [&mut limited, &mut free].into_iter().for_each(|universe| universe.insert(&seed).unwrap());
    for _ in 0..2 {
        let error = limited.advance(100_000).unwrap_err();
        assert!(
            matches!(&error, Error::TooLarge(text) if text.contains(&format!("generation {}", limited.generation())))
        );
    }
    assert!(limited.generation() > 100);
    free.advance(limited.generation()).unwrap();
    assert_eq!(all_cells(&mut limited), all_cells(&mut free));
}

fn an_oversized_grid_is_refused_with_one_that_fits(backend: &Backend) {
    let backend = backend.clone().with_max_memory(64 << 20);
    let refusal = Universe::new(&backend, torus(2_000_000_000, 2_000_000_000), &Rule::LIFE).err().unwrap().to_string();
    let side: u64 = refusal.rsplit('x').next().unwrap().parse().unwrap();
    assert!(Universe::new(&backend, torus(side, side), &Rule::LIFE).is_ok());
    assert!(Universe::new(&backend, torus(side + 16, side + 16), &Rule::LIFE).is_err());
}

fn distance_costs_no_memory(backend: &Backend) {
    let mut cells = cells_at(GLIDER, 0, 0);
    cells.absorb(cells_at(GLIDER, -1_000_000_000, 1 << 50));
    let mut universe = universe_of(&backend.clone().with_max_memory(4 << 20), Topology::OPEN, &cells);
    universe.advance(20_000).unwrap();
    assert_eq!(all_cells(&mut universe), cells.iter().map(|cell| Point::new(cell.x + 5000, cell.y + 5000)).collect());
}

pub(super) fn a_run_stops_when_a_cell_reaches_the_edge_of_the_plane(backend: &Backend) {
    let mut twins = Twins::new(backend, Topology::OPEN, &Rule::LIFE, "the last column");
    twins.both(|universe| universe.insert(&cells_at(GLIDER, Rect::EVERYTHING.right - 6, 0)));
    twins.both(|universe| {
        assert!(matches!(universe.advance(48), Err(Error::TooLarge(text)) if text.contains("edge of the plane")));
        Ok(())
    });
    assert_eq!(twins.fast.generation(), twins.reference.generation());
    assert_eq!(twins.fast.census().unwrap().bounds.unwrap().right, Rect::EVERYTHING.right);
}

fn far_corners_of_large_grids_work(backend: &Backend) {
    for (width, height) in [(32768, 32768), (32768, 32769), (65536, 65536), (64, 2_100_000), (2_100_000, 64)] {
        for edges in [Edges::Wrap, Edges::Dead] {
            let topology = Topology::new(width, height, edges).unwrap();
            let Rect { right, bottom, .. } = topology.extent();
            let mut twins = Twins::new(backend, topology, &Rule::LIFE, "far corner");
            twins.both(|universe| {
                universe
                    .insert(&cells_at("bo$2bo$3o5$6b3o!", right - 9, bottom - 9))
                    .and_then(|()| universe.advance(49))
            });
        }
    }
}

/// Small textures stand in for the 2 GiB ones of a huge grid.
#[test]
#[ignore = "needs a graphics adapter"]
fn a_grid_spread_over_several_textures_matches() {
    let adapter = find_adapter(None).unwrap();
    let gpu = Gpu::with_limits(&adapter, wgpu::Limits { max_texture_dimension_2d: 512, ..adapter.limits() }).unwrap();
    let backends = [Backend::on_gpu(Arc::new(gpu), Variant::SOFTWARE), Backend::cpu()];
    let [found, expected] = backends.map(|backend| {
        let mut universe = Universe::new(&backend, Topology::OPEN, &Rule::LIFE).unwrap();
        for left in [0, 50_000] {
            universe.fill(&Soup::new(Rect::new(left, 0, 50_000, 40), 0.4, 1).unwrap()).unwrap();
            universe.advance(61).unwrap();
        }
        (universe.census().unwrap(), universe.digest().unwrap())
    });
    assert_eq!(found, expected);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_lost_device_is_an_error() {
    let backend = Backend::gpu(None).unwrap();
    let mut universe = universe_of(&backend, Topology::OPEN, &cells_at(GLIDER, 0, 0));
    backend.device().unwrap().device.destroy();
    assert!(matches!(universe.advance(100), Err(Error::Gpu(_))));
}
