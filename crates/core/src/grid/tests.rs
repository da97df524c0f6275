use super::*;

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
