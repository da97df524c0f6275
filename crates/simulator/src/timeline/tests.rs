use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use lifescope_core::error::Error;
use lifescope_core::grid::{Cells, Edges, PasteMode, Point, Rect, Soup, Symmetry, Turn};
use lifescope_core::progress::Progress;
use lifescope_testing::{GLIDER, cells_at, field_of_blinkers, racing_clock, torus};

use super::{Change, Event, Origin, Start};
use crate::edit::tests::stamp_in;
use crate::edit::{Brush, Edit, Stamp, Stencil};
use crate::source::Source;
use crate::{Context, EngineChoice, EngineOptions, Simulator};

fn soup(side: u64) -> Source {
    Source::soup(0.5, 1).with_size(side, side)
}

fn context_on(engine: EngineChoice) -> Context {
    Context::new(&EngineOptions::default()).with_engine(engine)
}

fn with_history(source: Source, context: &Context) -> Simulator {
    let mut simulator = context.load(&source).unwrap();
    simulator.keep_history().unwrap();
    simulator
}

fn all_cells(simulator: &mut Simulator) -> Cells {
    simulator.read(Rect::EVERYTHING).unwrap()
}

fn everything(simulator: &mut Simulator) -> (String, Vec<String>, u64, Cells) {
    (simulator.rule_and_grid(), simulator.comments().into(), simulator.generation(), all_cells(simulator))
}

#[test]
fn reset_goes_to_the_last_edit_and_then_to_the_start_with_the_edits_made_there() {
    let brush = Brush::new(5);
    let mut simulator = with_history(soup(100), &context_on(EngineChoice::Cpu));
    let whole = all_cells(&mut simulator);
    simulator.set_topology(torus(60, 200)).unwrap();
    assert_eq!(all_cells(&mut simulator), whole.cropped(torus(60, 200).extent()));
    simulator.edit(Edit::Stroke { brush, from: Point::new(-90, 0), to: Point::new(0, 70), state: 1 }).unwrap();
    let start = all_cells(&mut simulator);
    simulator.step(30).unwrap();
    simulator.edit(Edit::Toggle { brush, at: Point::default(), state: 1 }).unwrap();
    let edited = all_cells(&mut simulator);
    simulator.step(30).unwrap();
    simulator.reset().unwrap();
    assert_eq!((all_cells(&mut simulator), simulator.generation()), (edited, 30));
    simulator.reset().unwrap();
    assert_eq!((all_cells(&mut simulator), simulator.generation()), (start, 0));
}

#[test]
fn reset_keeps_what_was_drawn_in_a_grid_enlarged_later() {
    let at = Point::new(400, 400);
    let mut simulator = with_history(soup(100), &context_on(EngineChoice::Cpu));
    simulator.step(1).unwrap();
    simulator.set_topology(torus(1000, 1000)).unwrap();
    simulator.reset().unwrap();
    simulator.edit(Edit::Toggle { brush: Brush::new(1), at, state: 1 }).unwrap();
    simulator.reset().unwrap();
    assert!(all_cells(&mut simulator).contains(at));
}

#[test]
fn cancelled_work_leaves_cells_and_files_as_they_were() {
    let (folder, cancels) = (tempfile::tempdir().unwrap(), Arc::new(AtomicBool::new(true)));
    let listener = {
        let cancels = cancels.clone();
        move |share| {
            if share > 0.0 && cancels.load(Ordering::Relaxed) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        }
    };
    let context = context_on(EngineChoice::Cpu).with_progress(Progress::with_listener(listener));
    assert_eq!(context.load(&soup(8192)).err(), Some(Error::Cancelled));

    cancels.store(false, Ordering::Relaxed);
    let mut simulator = with_history(soup(4000), &context);
    let (path, digest) = (folder.path().join("old.rle"), simulator.digest());
    std::fs::write(&path, "old").unwrap();
    cancels.store(true, Ordering::Relaxed);
    assert_eq!(simulator.save(&path), Err(Error::Cancelled));
    assert_eq!(simulator.set_topology(torus(9, 9)), Err(Error::Cancelled));
    assert_eq!((std::fs::read(&path).unwrap(), folder.path().read_dir().unwrap().count()), (b"old".into(), 1));
    assert_eq!(simulator.digest(), digest);
}

#[test]
fn selections_are_cleared_inverted_turned_and_moved() {
    check_selections(soup(20).with_edges(Edges::Open), &context_on(EngineChoice::HashLife));
    let mut simulator = check_selections(soup(20), &context_on(EngineChoice::Cpu));
    let before = everything(&mut simulator);
    let off_the_grid = Edit::Move { area: Rect::new(0, 0, 3, 3), to: Point::new(9, 0) };
    for refused in [off_the_grid, Edit::Invert(Rect::EVERYTHING)] {
        assert!(simulator.edit(refused).is_err());
        assert_eq!(everything(&mut simulator), before);
    }
}

fn check_selections(source: Source, context: &Context) -> Simulator {
    let mut simulator = with_history(source, context);
    let (area, brush) = (Rect::new(0, 0, 3, 3), Brush::new(1));
    for (change, expected) in [
        (Edit::Clear(Rect::EVERYTHING), Cells::new()),
        (Edit::Stamp(stamp_in(PasteMode::Or, &cells_at(GLIDER, 0, 0))), cells_at(GLIDER, 0, 0)),
        (Edit::Stamp(stamp_in(PasteMode::Copy, &cells_at("o$obo$2o!", 0, 0))), cells_at("o$obo$2o!", 0, 0)),
        (Edit::Invert(area), cells_at("b2o$bo$2bo!", 0, 0)),
        (Edit::Move { area, to: Point::new(1, 0) }, cells_at("b2o$bo$2bo!", 1, 0)),
        (Edit::Fill(Soup::new(area.grown(1), 0.0, 1).unwrap(), Symmetry::Mirror), Cells::new()),
        (
            Edit::Rectangle { brush, from: Point::new(3, 2), to: Point::new(0, 0), state: 1 },
            cells_at("4o$o2bo$4o!", 0, 0),
        ),
    ] {
        simulator.edit(change).unwrap();
        assert_eq!(all_cells(&mut simulator), expected);
    }
    simulator
}

#[test]
fn a_huge_tree_is_edited_pasted_stepped_and_undone() {
    let context = context_on(EngineChoice::Auto).with_clock(racing_clock());
    let mut simulator = with_history(Source::bytes(field_of_blinkers(40)), &context);
    let census = |simulator: &mut Simulator| simulator.census().unwrap();
    let start = census(&mut simulator);
    assert_eq!(start.population, 3 << 74);

    let side = 1 << 39;
    let quarter = Rect::new(0, 1, side, side);
    let stencil = Stencil::around(&simulator.selection(quarter).unwrap()).unwrap().unwrap();
    let far = Point::new(3 * side + 1, 5);
    let mut seen = vec![start];
    for (change, quarters) in [
        (Edit::Stamp(Stamp { stencil: stencil.turned(Turn::Clockwise).unwrap(), at: far, mode: PasteMode::Or }), 5),
        (Edit::Move { area: quarter, to: Point::new(-9, 7 * side) }, 5),
        (Edit::Clear(quarter.moved(-side, -side)), 4),
    ] {
        simulator.edit(change).unwrap();
        seen.push(census(&mut simulator));
        simulator.step(1 << 30).unwrap();
        assert_eq!(
            (census(&mut simulator).population, census(&mut simulator)),
            (quarters * (3 << 72), seen[seen.len() - 1])
        );
    }
    for expected in seen.into_iter().rev().skip(1) {
        assert!(simulator.undo().unwrap() && simulator.undo().unwrap());
        assert_eq!(census(&mut simulator), expected);
    }
}

#[test]
fn everything_is_undone_and_redone_in_order() {
    for seed in 0..8 {
        let mut random = fastrand::Rng::with_seed(seed);
        // Half of the histories begin on HashLife, and have checkpoints all along.
        let mut simulator = match seed % 2 {
            0 => with_history(soup(40), &context_on(EngineChoice::Cpu)),
            _ => with_history(
                soup(40).with_edges(Edges::Open),
                &context_on(EngineChoice::HashLife).with_clock(racing_clock()),
            ),
        };
        let mut states = vec![everything(&mut simulator)];
        for _ in 0..30 {
            let (brush, at) = (Brush::new(7), Point::new(random.i64(-9..9), random.i64(-9..9)));
            match random.u8(..11) {
                0 => simulator.edit(Edit::Toggle { brush, at, state: 1 }).unwrap(),
                1 => simulator.edit(Edit::Spray { brush, from: at, to: Point::default(), state: 1, seed }).unwrap(),
                2 => simulator.edit(Edit::Invert(Rect::spanning(at, Point::default()))).unwrap(),
                3 if seed % 2 == 0 => simulator.set_topology(torus(random.u64(30..60), 40)).unwrap(),
                4 => simulator
                    .set_rule(&random.choice(["345/2/4", "B013/S25", "life"]).unwrap().parse().unwrap())
                    .unwrap(),
                5 => simulator
                    .open(&Source::soup(0.3, random.u64(..)).with_size(40, 40).with_topology(simulator.topology()))
                    .unwrap(),
                7 => simulator.set_comments(&random.u8(..).to_string()).unwrap(),
                8 => simulator.set_generation(simulator.generation() + 2 * random.u64(..9)).unwrap(),
                6 => simulator.reset().unwrap(),
                _ => simulator.step(random.u64(1..40)).unwrap(),
            }
            states.push(everything(&mut simulator));
        }
        for expected in states.iter().rev().skip(1) {
            simulator.undo().unwrap();
            assert_eq!(&everything(&mut simulator), expected, "seed {seed}");
        }
        assert!(!simulator.span().can_undo);
        for expected in &states[1..] {
            simulator.redo().unwrap();
            assert_eq!(&everything(&mut simulator), expected, "seed {seed}");
        }
    }
}

#[test]
fn any_generation_comes_back_with_its_edits_and_without_a_replay_from_the_start() {
    let mut simulator = with_history(soup(500), &context_on(EngineChoice::Cpu).with_clock(racing_clock()));
    let mut seen = Vec::new();
    // By this clock, that is long enough for many checkpoints.
    for _ in 0..40 {
        simulator.step(101).unwrap();
        simulator
            .edit(Edit::Toggle { brush: Brush::new(9), at: Point::new(seen.len() as i64 % 200, 0), state: 1 })
            .unwrap();
        seen.push((simulator.generation(), simulator.digest()));
    }
    let (updates, last) = (simulator.updates(), seen.len() - 1);
    for index in [last - 1, 0, last, last / 2, last / 2 + 1] {
        simulator.go_to(seen[index].0).unwrap();
        assert_eq!((simulator.generation(), simulator.digest()), seen[index]);
        assert!(index != last - 1 || simulator.updates() < updates * 9 / 10);
    }
    simulator.edit(Edit::Clear(Rect::EVERYTHING)).unwrap();
    assert_eq!(simulator.span().last, seen[last / 2 + 1].0);
}

#[test]
fn a_long_stroke_is_forgotten_without_overflowing_the_stack() {
    let start =
        Start { origin: Origin::Lost, generation: 0, file: None, rules: Arc::default(), is_only_copy: false.into() };
    let change = Change::Edit(Edit::Clear(Rect::EVERYTHING));
    let last = (0..300_000)
        .fold(Event::first(start, Arc::default()), |event, _| event.followed_by(change.clone(), 0, &Arc::default()));
    assert_eq!(last.ancestry().count(), 300_001);
}
