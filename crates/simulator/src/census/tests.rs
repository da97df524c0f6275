use lifescope_core::grid::{Cells, Edges, Mirror, Point, Rect, Soup, Topology};
use lifescope_core::rule::Rule;
use lifescope_engine::{Backend, Universe};
use lifescope_formats::Pattern;
use lifescope_testing::*;

use super::*;

fn census_under(rule: &str, cells: &Cells, topology: Topology, generation: u64) -> Inventory {
    let mut field = LooseCells { cells: cells.positions().clone(), topology, generation };
    let stepper = Stepper::new(&rule.parse().unwrap()).unwrap();
    take_census(&mut field, &stepper, CensusOptions { threads: 2, ..Default::default() }, &mut |_| Ok(())).unwrap()
}

fn census_of(cells: &Cells) -> Inventory {
    census_under("Life", cells, Topology::OPEN, 0)
}

/// Lists the kinds, as in `2 xs4_33, 1 xp2_7`.
fn summary(inventory: &Inventory) -> String {
    Vec::from_iter(inventory.kinds().iter().map(|kind| format!("{} {}", kind.count, kind.apgcode))).join(", ")
}

fn stepped(rule: &str, cells: &Cells, topology: Topology, generations: u64) -> Cells {
    let mut universe = Universe::new(&Backend::cpu(), topology, &rule.parse().unwrap()).unwrap();
    universe.insert(cells).unwrap();
    universe.advance(generations).unwrap();
    all_cells(&mut universe)
}

fn cells_in_objects(inventory: &Inventory, cells: &Cells) -> u64 {
    cells.population() - inventory.unsettled.count() - inventory.cells_on_edges
}

#[test]
fn every_named_object_gets_its_own_code_back_in_any_phase_and_orientation() {
    let codes = Vec::from_iter(names::all_codes().filter(|code| code.starts_with('x')));
    assert!(codes.len() > 120);
    for (index, code) in codes.into_iter().enumerate() {
        let mut cells = stepped("Life", Pattern::parse(code).unwrap().cells(), Topology::OPEN, index as u64 % 7);
        for (bit, mirror) in [Mirror::LeftRight, Mirror::UpDown, Mirror::Diagonal].into_iter().enumerate() {
            if index >> bit & 1 == 1 {
                cells = cells.mirrored(mirror);
            }
        }
        let inventory = census_of(&cells.moved(index as i64 * 37, 510));
        assert_eq!((summary(&inventory), inventory.is_settled()), (format!("1 {code}"), true));
    }
    assert_eq!(name_of("xs4_33", &Rule::LIFE), Some("block"));
    assert_eq!(name_of("xs4_33", &"HighLife".parse().unwrap()), None);
    assert!(!is_rare("xs6_bd", &Rule::LIFE, 1, 1 << 30) && is_rare("xp15_4r4z4r4", &Rule::LIFE, 1, 1));
}

#[test]
fn pseudo_objects_are_split_and_true_ones_are_not() {
    for (rle, expected) in [
        ("2ob2o$2ob2o!", "2 xs4_33"),
        ("2b3o2$o5bo$o5bo$o5bo2$2b3o!", "4 xp2_7"),
        ("2o$o2bo$2b2o!", "1 xs6_39c"),
        ("2o$o$3bo$2b2o!", "1 xp2_318c"),
        ("2o$2o2$4o$o2bo!", "1 xs10_32qr"),
        // A blinker beside a boat leaves it a boat.
        ("2o3bo$obo2bo$bo3bo!", "1 xp2_7, 1 xs5_253"),
        // A glider that has just left a block behind.
        ("2o$2o$4bo$5bo$3b3o!", "1 xq4_153, 1 xs4_33"),
    ] {
        assert_eq!(summary(&census_of(&cells_at(rle, -3, -2))), expected, "{rle}");
    }
    let field = (0..400).map(|block| cells_at("2o$2o!", block % 20 * 3, block / 20 * 3));
    assert_eq!(summary(&census_of(&field.flat_map(|block| Vec::from_iter(block.iter())).collect())), "400 xs4_33");
}

#[test]
fn the_blocks_of_a_shuttle_are_not_counted_twice() {
    let shuttle = Pattern::parse("xp46_033y133zzzckgsxsgkczz0cc").unwrap();
    for generation in (0..46).step_by(5) {
        let mut cells = stepped("Life", shuttle.cells(), Topology::OPEN, generation);
        cells.absorb(cells_at("2o$2o!", 200, 300));
        let inventory = census_of(&cells);
        assert_eq!(summary(&inventory), "1 xp46_033y133zzzckgsxsgkczz0cc, 1 xs4_33");
        assert_eq!(inventory.kinds()[1].places, [Rect::new(200, 300, 2, 2)]);
    }
}

#[test]
fn a_huge_object_has_a_code_without_a_picture() {
    let barge: Cells = (0..300).flat_map(|step| [Point::new(step + 1, step), Point::new(step, step + 1)]).collect();
    assert_eq!(summary(&census_of(&barge)), "1 ov_s600");
}

#[test]
fn what_has_not_settled_is_counted_apart() {
    let mut cells = cells_at("b2o$2o$bo!", 10, 20);
    cells.absorb(cells_at("3o!", 2000, 0));
    let inventory = census_of(&cells);
    assert_eq!(summary(&inventory), "1 xp2_7");
    assert_eq!((inventory.unsettled.count(), inventory.first_unsettled()), (5, Some(Point::new(11, 20))));
}

#[test]
fn edges_join_objects_or_hold_them_up() {
    let in_the_corners = Cells::from_iter([(-50, -40), (49, -40), (-50, 39), (49, 39)].map(|(x, y)| Point::new(x, y)));
    let inventory = census_under("Life", &in_the_corners, torus(100, 80), 0);
    assert_eq!((summary(&inventory), inventory.kinds()[0].places[0].corner()), ("1 xs4_33".into(), Point::new(49, 39)));
    assert_eq!(summary(&census_under("Life", &cells_at("2o$2o!", -1, -1), torus(5, 5), 0)), "1 xs4_33");
    let stripe = census_under("Life", &cells_at("4o2$4o!", -2, -2), torus(4, 4), 0);
    assert_eq!((stripe.total(), stripe.unsettled.count()), (0, 8));

    let walled = Topology::new(100, 80, Edges::Dead).unwrap();
    let mut cells = cells_at("2o$2o!", -50, -40);
    cells.absorb(cells_at("4o$o2bo!", 0, -40));
    // A blinker that lies along a wall dies.
    cells.absorb(cells_at("3o!", 0, 39));
    let inventory = census_under("Life", &cells, walled, 0);
    assert_eq!((summary(&inventory), inventory.cells_on_edges, inventory.unsettled.count()), ("1 xs4_33".into(), 6, 3));
}

#[test]
fn ash_is_all_objects_and_the_same_wherever_the_regions_fall() {
    let topology = torus(1300, 1100);
    let mut soup = Universe::new(&Backend::cpu(), topology, &Rule::LIFE).unwrap();
    soup.fill(&Soup::new(topology.extent(), 0.375, 5).unwrap()).unwrap();
    soup.advance(20_000).unwrap();
    let ash = all_cells(&mut soup);
    let inventory = census_under("Life", &ash, topology, 0);
    assert!(inventory.is_settled());
    // Such ash has 0.0065 objects a cell, of which blocks and blinkers are a third each.
    assert!((8900..9800).contains(&inventory.total()));
    assert!(inventory.kinds()[..2].iter().all(|kind| (2800..3300).contains(&kind.count)));
    let later = stepped("Life", &ash, topology, 1);
    let rolled: Cells =
        later.iter().map(|cell| topology.wrapped(Point::new(cell.x + 517, cell.y + 333)).unwrap()).collect();
    assert_eq!(summary(&census_under("Life", &rolled, topology, 1)), summary(&inventory));
}

#[test]
fn in_a_boiling_soup_every_cell_is_in_one_object_or_in_none() {
    for (seed, edges) in [(1, Edges::Wrap), (2, Edges::Dead), (3, Edges::KleinBottle)] {
        let topology = Topology::new(1100, 130, edges).unwrap();
        let mut soup = Universe::new(&Backend::cpu(), topology, &Rule::LIFE).unwrap();
        soup.fill(&Soup::new(topology.extent(), 0.4, seed).unwrap()).unwrap();
        soup.advance(300).unwrap();
        let cells = all_cells(&mut soup);
        let mut field = LooseCells { cells: cells.positions().clone(), topology, generation: 0 };
        let options = CensusOptions { longest_period: 32, ..Default::default() };
        let inventory = take_census(&mut field, &Stepper::new(&Rule::LIFE).unwrap(), options, &mut |_| Ok(())).unwrap();
        // The population of a beacon or a spaceship goes by its phase.
        let [least, most] = [0, 1].map(|end| -> u64 {
            let cells_of = |code: &str| {
                let object = Pattern::parse(code).unwrap();
                let phases = (0..4).map(|age| stepped("Life", object.cells(), Topology::OPEN, age).population());
                if end == 0 { phases.min() } else { phases.max() }.unwrap()
            };
            inventory.kinds().iter().map(|kind| kind.count * cells_of(&kind.apgcode)).sum()
        });
        assert!(inventory.total() > 200 && !inventory.is_settled());
        assert!((least..=most).contains(&cells_in_objects(&inventory, &cells)), "{edges:?}");
    }
}

#[test]
fn other_rules_get_codes_that_stand_for_their_objects() {
    for rule in ["HighLife", "B3/S2-i34q", "B2/S34H", "B0123478/S01234678", "B026/S1", "R2,C0,M1,S6..9,B7..8,NM"] {
        let mut soup = Universe::new(&Backend::cpu(), Topology::OPEN, &rule.parse().unwrap()).unwrap();
        soup.fill(&Soup::new(Rect::centred(96, 96), 0.3, 1).unwrap()).unwrap();
        soup.advance(201).unwrap();
        let mut field =
            LooseCells { cells: all_cells(&mut soup).into_positions(), topology: Topology::OPEN, generation: 201 };
        let options = CensusOptions { longest_period: 32, ..Default::default() };
        let inventory = take_census(&mut field, &Stepper::new(soup.rule()).unwrap(), options, &mut |_| Ok(())).unwrap();
        assert!(inventory.total() > 0, "{rule}");
        for kind in inventory.kinds() {
            let object = Pattern::parse(&kind.apgcode).unwrap().cells().clone();
            let later = stepped(rule, &object, Topology::OPEN, kind.period);
            let [from, to] = [&object, &later].map(|cells| cells.bounds().unwrap().corner());
            assert_eq!(later, object.moved(to.x - from.x, to.y - from.y), "{} under {rule}", kind.apgcode);
        }
    }
    for (rule, cause) in
        [("WireWorld", "two states"), ("R17,C0,M1,S3..5,B3..4,NM", "at most 16"), ("R2,C2,S9,B12,NL", "triangles")]
    {
        assert!(Stepper::new(&rule.parse().unwrap()).err().unwrap().to_string().contains(cause));
    }
}

#[test]
fn a_spaceship_is_known_to_be_heading_for_something() {
    let glider_and_block = |x: i64| {
        let mut cells = cells_at(GLIDER, 0, 0);
        cells.absorb(cells_at("2o$2o!", x, 1000));
        Vec::from_iter(census_of(&cells).encounters(2))
    };
    assert!(matches!(&glider_and_block(1000)[..], [times] if times.contains(&3990) && times.start > 3950));
    assert_eq!(glider_and_block(1020), []);
    assert_eq!(glider_and_block(-1000), []);
}

/// In most of its phases, some of this ship's sparks are far from the rest and never touch it again.
#[test]
fn a_spaceship_has_its_sparks_in_every_phase() {
    for (code, period) in [
        ("xq20_7911ax27de6zwsi0120goe4zgggg1022yaa983z34w5", 20),
        ("xq96_y8573w8aegvzys33zwg8gyvoozsvv0338gy2442cia049uo239e4z037e8x1z08464ogzy011zy3oozyf51guozyd2451032", 96),
    ] {
        let ship = Pattern::parse(code).unwrap().cells().clone();
        for phase in (0..period).step_by(period as usize / 20) {
            let inventory = census_of(&stepped("Life", &ship, Topology::OPEN, phase));
            assert_eq!((summary(&inventory), inventory.is_settled()), (format!("1 {code}"), true), "phase {phase}");
        }
    }
}
