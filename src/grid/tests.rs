use std::sync::Arc;

use super::*;
use crate::testing::*;

fn random_clip(seed: u64, width: i64, height: i64) -> Clip {
    let soup = Soup::new(Rect::new(-77, 13, width, height), 0.3, seed).unwrap();
    Clip::new(&soup.cells_within(Rect::EVERYTHING), soup.area())
}

#[test]
fn a_soup_as_cells_is_the_soup_that_engines_make() {
    let soup = Soup::new(Rect::new(-77, 13, 600, 70), 0.3, 1).unwrap();
    assert_eq!(soup.cells_within(Rect::EVERYTHING), soup.area().points().filter(|&cell| soup.is_alive(cell)).collect());
}

#[test]
fn turning_blocks_moves_every_cell_and_keeps_its_state() {
    for (width, height) in [(1, 1), (64, 64), (131, 67), (5, 200)] {
        let mut clip = random_clip(1, width, height);
        clip.cells.set(Run { start: Point::new(0, height - 1), length: 1, state: 6 });
        let images = [
            (Turn::LeftRight, &(|cell: Point| (width - 1 - cell.x, cell.y)) as &dyn Fn(Point) -> (i64, i64)),
            (Turn::UpDown, &|cell| (cell.x, height - 1 - cell.y)),
            (Turn::Clockwise, &|cell| (height - 1 - cell.y, cell.x)),
            (Turn::Anticlockwise, &|cell| (cell.y, width - 1 - cell.x)),
        ];
        for (turn, image) in images {
            let run = |cell| Run {
                start: Point::new(image(cell).0, image(cell).1),
                length: 1,
                state: clip.cells.state(cell),
            };
            assert_eq!(clip.turned(turn).cells, Cells::from_runs(clip.cells.iter().map(run)), "{turn:?}");
            let area = Rect::new(-3, 9, width, height);
            assert_eq!(turn.area_after(turn.area_after(area)), area);
        }
    }
}

#[test]
fn symmetric_fills_have_their_symmetry_and_their_density() {
    use Turn::*;
    for (symmetry, holds, fails) in [
        (Symmetry::Mirror, &[&[LeftRight][..]][..], &[UpDown][..]),
        (Symmetry::TwoMirrors, &[&[LeftRight], &[UpDown]], &[Clockwise]),
        (Symmetry::HalfTurn, &[&[LeftRight, UpDown]], &[UpDown]),
        (Symmetry::QuarterTurn, &[&[Clockwise]], &[UpDown]),
        (Symmetry::Eightfold, &[&[Clockwise], &[UpDown]], &[]),
    ] {
        for side in [200, 201] {
            let clip = random_clip(2, side, side).symmetrised(symmetry);
            let keeps = |turns: &[Turn]| turns.iter().fold(clip.clone(), |clip, &turn| clip.turned(turn)) == clip;
            assert!(holds.iter().all(|turns| keeps(turns)) && (fails.is_empty() || !keeps(fails)), "{symmetry:?}");
            assert!((clip.cells.population() as f64 / (side * side) as f64 - 0.3).abs() < 0.02, "{symmetry:?}");
        }
    }
}

#[test]
fn a_sketch_is_exact_for_a_small_pattern_and_covers_a_large_one() {
    let glider = cells_at(GLIDER, 0, 0);
    assert_eq!(Sketch::of_cells(&glider).0, [Rect::new(1, 0, 1, 1), Rect::new(2, 1, 1, 1), Rect::new(0, 2, 3, 1)]);
    let large = random_clip(3, 3000, 1000).cells;
    let sketch = Sketch::of_cells(&large);
    assert!(sketch.0.len() < 200 && sketch.bounds() == large.bounds());
}

#[test]
fn an_afterimage_follows_cells_through_time_and_a_pan() {
    for (colouring, expected) in [
        (Colouring::Age, [4, 0, 1, 1]),
        (Colouring::Trails, [255, 243, 255, 255]),
        (Colouring::Changes, [255, 255, 0, 255]),
    ] {
        let shown =
            [(0, 0, [0, 255, 0, 0]), (1, 0, [0, 255, 255, 0]), (3, 1, [255, 0, 255, 255]), (3, 1, [255, 0, 255, 255])];
        let last = shown.into_iter().fold(None, |last, (generation, left, densities)| {
            let frame = Frame { level: 0, samples: Rect::new(left, 0, 4, 1) };
            Afterimage::after(last, colouring, generation, &Arc::new(Picture { frame, densities: densities.into() }))
        });
        assert_eq!(last.unwrap().memory.densities, expected, "{colouring:?}");
    }
}
