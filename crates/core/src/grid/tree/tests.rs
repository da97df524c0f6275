//! A tree against the same cells as plain blocks.

use fastrand::Rng;

use super::table::{Claim, Table, hash};
use super::*;
use crate::grid::{Run, Tally};
use crate::memory::MemoryBudget;

/// Clumps of cells around the origin, where all levels' borders meet, and at any distance from it.
fn random_cells(random: &mut Rng, states: u8) -> Cells {
    let mut cells = Cells::new();
    for reach in [1, 100, 1 << random.u32(8..58)] {
        let middle = Point::new(random.i64(-reach..reach), random.i64(-reach..reach));
        for _ in 0..random.usize(1..200) {
            let start = Point::new(middle.x + random.i64(-70..70), middle.y + random.i64(-70..70));
            cells.set(Run { start, length: random.i64(1..40), state: random.u8(1..states) });
        }
    }
    cells
}

fn tree_of(cells: &Cells) -> Tree {
    let mut tree = Tree::new(Forest::new(3, MemoryBudget::default().reservation()));
    tree.blend_cells(cells, Blend::Add).unwrap();
    tree
}

fn cells_of(tree: &Tree) -> Cells {
    tree.cells_within(Tree::AREA)
}

fn without(cells: &Cells, others: &Cells) -> Cells {
    cells.mapped(|plane| plane.without(others.positions()))
}

fn random_area(random: &mut Rng) -> Rect {
    let mut point = || Point::new(random.i64(-90..90), random.i64(-90..90));
    Rect::spanning(point(), point())
}

fn for_random_cells(check: impl Fn(&mut Rng, Cells)) {
    for seed in 0..24 {
        println!("seed {seed}");
        let mut random = Rng::with_seed(seed);
        let cells = random_cells(&mut random, [2, 3, 8][seed as usize % 3]);
        check(&mut random, cells);
    }
}

#[test]
fn a_tree_gives_back_its_cells_and_their_measures() {
    for_random_cells(|random, cells| {
        let tree = tree_of(&cells);
        assert_eq!(cells_of(&tree), cells);
        assert_eq!(tree.summary().population, cells.population().into());
        assert_eq!(tree.bounds(), cells.bounds());
        assert_eq!(tree.digest(), cells.digest());
        let area = random_area(random);
        assert_eq!(tree.cells_within(area), cells.cropped(area));
        let in_strips: u64 = tree.strips().into_iter().map(|strip| tree.cells_within(strip.area).population()).sum();
        assert_eq!(in_strips, cells.population());
    });
}

#[test]
fn cells_are_added_removed_and_cropped() {
    for_random_cells(|random, cells| {
        let others = random_cells(random, 8);
        let area = random_area(random);
        let mut both = cells.clone();
        both.absorb(others.clone());
        let outside = without(&cells, &cells.cropped(area));
        let mut replaced = outside.clone();
        replaced.absorb(others.clone());

        let after = |edit: &dyn Fn(&mut Tree) -> Result<()>| {
            let mut tree = tree_of(&cells);
            edit(&mut tree).unwrap();
            cells_of(&tree)
        };
        assert_eq!(after(&|tree| tree.blend_cells(&others, Blend::Add)), both);
        assert_eq!(after(&|tree| tree.blend_cells(&others, Blend::Remove)), without(&cells, &others));
        assert_eq!(after(&|tree| tree.crop(area, Keep::Inside)), cells.cropped(area));
        assert_eq!(after(&|tree| tree.crop(area, Keep::Outside)), outside);
        assert_eq!(after(&|tree| tree.overlay(Some(area), &tree_of(&others))), replaced);
        let new_states = std::array::from_fn(|state| (state * 3 % 5) as u8);
        let translated = tree_of(&cells).copied_into(MemoryBudget::default().reservation(), Some(&new_states)).unwrap();
        assert_eq!(cells_of(&translated), cells.with_states(&new_states));
        assert!((2..=8).all(|states| translated.fits_states(states) == cells_of(&translated).fits_states(states)));
    });
}

#[test]
fn cells_are_moved_and_mirrored() {
    for_random_cells(|random, cells| {
        let tree = tree_of(&cells);
        for reach in [2, 100, 1 << 58] {
            let [dx, dy] = [(); 2].map(|()| random.i64(-reach..reach));
            assert_eq!(cells_of(&tree.moved(dx, dy).unwrap()), cells.moved(dx, dy));
        }
        for mirror in [Mirror::LeftRight, Mirror::UpDown, Mirror::Diagonal] {
            assert_eq!(cells_of(&tree.mirrored(mirror).unwrap()), cells.mirrored(mirror));
        }
        assert!(tree.moved(1 << 61, 0).is_err());
    });
}

#[test]
fn a_picture_has_the_densities_of_the_cells() {
    for_random_cells(|random, cells| {
        let tree = tree_of(&cells);
        for level in [0, 1, 2, 3, 4, 5, 6, 7, 9, 20, 54] {
            let frame = Frame { level, samples: Rect::new(random.i64(-40..0), random.i64(-40..0), 57, 45) };
            let mut tally = Tally::new(frame);
            cells.positions().bitmaps().for_each(|bitmap| tally.add(bitmap));
            assert!(tree.picture(frame) == tally.finish(), "level {level}");
        }
    });
}

#[test]
fn a_full_plane_is_counted_drawn_and_cut_without_visiting_its_cells() {
    let mut forest = Forest::new(1, MemoryBudget::default().reservation());
    let mut node = forest.leaf([[u32::MAX; LEAF_SIDE]]).unwrap();
    for _ in LEAF_LEVEL..60 {
        node = forest.join([node; 4]).unwrap();
    }
    let mut tree = Tree::with_root(forest, Centred { node, level: 60 }).unwrap().unwrap();
    assert_eq!(tree.summary().population, 1 << 120);
    assert_eq!(tree.picture(Frame { level: 50, samples: Rect::centred(99, 99) }).densities, [255; 99 * 99]);

    let area = Rect::new(-12_345_678_901, 77, 98_765_432_109, 1 << 55);
    tree.crop(area, Keep::Inside).unwrap();
    assert_eq!((tree.summary().population, tree.bounds()), (area.area(), Some(area)));
    assert_eq!(tree.moved(-3, 1001).unwrap().bounds(), Some(area.moved(-3, 1001)));
}

#[test]
fn edits_reuse_the_memory_of_old_roots_and_fail_without_a_trace() {
    let mut random = Rng::with_seed(1);
    let mut tree = Tree::new(Forest::new(3, MemoryBudget::new(256 << 10).reservation()));
    let pinned = random_cells(&mut random, 8);
    tree.blend_cells(&pinned, Blend::Add).unwrap();
    tree.pinned = tree.root;
    for _ in 0..100 {
        let cells = random_cells(&mut random, 8);
        tree.crop(Tree::AREA, Keep::Outside).and_then(|()| tree.blend_cells(&cells, Blend::Add)).unwrap();
        assert_eq!((cells_of(&tree), tree.summary().population), (cells.clone(), cells.population().into()));
    }

    let before = cells_of(&tree);
    let too_many = Cells::from_iter((0..5000).map(|_| Point::new(random.i64(0..1 << 40), random.i64(0..1 << 40))));
    assert!(matches!(tree.blend_cells(&too_many, Blend::Add), Err(Error::TooLarge(_))));
    assert_eq!(cells_of(&tree), before);
    tree.root = tree.pinned;
    assert_eq!(cells_of(&tree), pinned);
}

#[test]
fn threads_that_add_and_index_the_same_keys_get_the_same_numbers() {
    const KEYS: u64 = 50_000;
    let mut table = Table::<1>::new(2, drop);
    while table.capacity() < 2 * KEYS as usize {
        assert!(table.grow(u64::MAX));
    }
    while !table.is_indexed() {
        table.index_for_a_turn(drop);
    }
    let add_all = |table: &Table<1>| {
        let mut claim = Claim::default();
        let keys = (1..=KEYS).map(|key| [key, 0]);
        let numbers = Vec::from_iter(keys.map(|key| table.find_or_add(&key, hash(&key), &mut claim).unwrap()));
        table.release(&claim);
        numbers
    };
    let found = std::thread::scope(|scope| {
        [(); 4].map(|()| scope.spawn(|| add_all(&table))).map(|thread| thread.join().unwrap())
    });
    assert!(found.iter().all(|numbers| *numbers == found[0]));
    assert_eq!(table.len() as u64, 1 + KEYS);

    table.keep_only(Vec::from_iter(
        (0..table.capacity() as u32)
            .step_by(64)
            .map(|first| (0..64).fold(0, |marks, bit| marks | u64::from(table.is_occupied(first + bit)) << bit)),
    ));
    let index_all = || {
        while !table.is_indexed() {
            table.index_for_a_turn(drop);
        }
    };
    std::thread::scope(|scope| [(); 4].map(|()| scope.spawn(index_all)).map(|thread| thread.join().unwrap()));
    assert_eq!(add_all(&table), found[0]);
}
