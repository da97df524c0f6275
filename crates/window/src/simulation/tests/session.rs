use lifescope_core::grid::{Edges, Soup, Symmetry, Turn};

use super::*;

fn run(session: &mut Session, generations: u64) {
    let goal = session.universe().generation() + generations;
    session.mark();
    session.timeline.replay_to(goal, &mut |_| Ok(())).unwrap();
}

fn edit(session: &mut Session, edit: Edit) {
    session.change(Revision::Edit(edit), &mut |_| Ok(())).unwrap();
}

fn everything(session: &mut Session) -> (Setup, u64, Cells) {
    (session.setup(), session.universe().generation(), all_cells(session.universe()))
}

#[test]
fn reset_goes_to_the_last_edit_and_then_to_the_start_with_the_edits_made_there() {
    let (on_progress, brush) = (&mut |_| Ok(()), Brush::new(5));
    let mut session = Session::new(soup(100), &Backend::cpu(), on_progress).unwrap();
    let whole = all_cells(session.universe());
    session.change(Revision::Reshape(torus(60, 200)), on_progress).unwrap();
    assert_eq!(all_cells(session.universe()), whole.cropped(torus(60, 200).extent()));
    edit(&mut session, Edit::Stroke { brush, from: Point::new(-90, 0), to: Point::new(0, 70), state: 1 });
    let start = all_cells(session.universe());
    run(&mut session, 30);
    edit(&mut session, Edit::Toggle { brush, at: Point::default(), state: 1 });
    let edited = all_cells(session.universe());
    run(&mut session, 30);
    session.reset(on_progress).unwrap();
    assert_eq!((all_cells(session.universe()), session.universe().generation()), (edited, 30));
    session.reset(on_progress).unwrap();
    assert_eq!((all_cells(session.universe()), session.universe().generation()), (start, 0));
}

#[test]
fn reset_keeps_what_was_drawn_in_a_grid_enlarged_later() {
    let (on_progress, at) = (&mut |_| Ok(()), Point::new(400, 400));
    let mut session = Session::new(soup(100), &Backend::cpu(), on_progress).unwrap();
    run(&mut session, 1);
    session.change(Revision::Reshape(torus(1000, 1000)), on_progress).unwrap();
    session.reset(on_progress).unwrap();
    edit(&mut session, Edit::Toggle { brush: Brush::new(1), at, state: 1 });
    session.reset(on_progress).unwrap();
    assert!(all_cells(session.universe()).contains(at));
}

#[test]
fn cancelled_work_leaves_cells_and_files_as_they_were() {
    let (folder, cancel) =
        (tempfile::tempdir().unwrap(), &mut |share| if share > 0.0 { Err(Error::Cancelled) } else { Ok(()) });
    assert_eq!(Session::new(soup(8192), &Backend::cpu(), cancel).err(), Some(Error::Cancelled));
    let mut session = Session::new(soup(4000), &Backend::cpu(), &mut |_| Ok(())).unwrap();
    let (path, digest) = (folder.path().join("old.rle"), session.universe().digest());
    std::fs::write(&path, "old").unwrap();
    assert_eq!(session.save(&path, cancel), Err(Error::Cancelled));
    assert_eq!(session.change(Revision::Reshape(torus(9, 9)), cancel), Err(Error::Cancelled));
    assert_eq!((std::fs::read(&path).unwrap(), folder.path().read_dir().unwrap().count()), (b"old".into(), 1));
    assert_eq!(session.universe().digest(), digest);
}

#[test]
fn selections_are_cleared_inverted_turned_and_moved() {
    check_selections(soup(20).with_edges(Edges::Open), &Backend::hashlife());
    let mut session = check_selections(soup(20), &Backend::cpu());
    let before = everything(&mut session);
    let off_the_grid = Edit::Move { area: Rect::new(0, 0, 3, 3), to: Point::new(9, 0) };
    for refused in [off_the_grid, Edit::Invert(Rect::EVERYTHING)] {
        assert!(session.change(Revision::Edit(refused), &mut |_| Ok(())).is_err());
        assert_eq!(everything(&mut session), before);
    }
}

fn check_selections(source: Source, backend: &Backend) -> Session {
    let mut session = Session::new(source, backend, &mut |_| Ok(())).unwrap();
    let (area, brush) = (Rect::new(0, 0, 3, 3), Brush::new(1));
    for (change, expected) in [
        (Edit::Clear(Rect::EVERYTHING), Cells::new()),
        (stamp(&cells_at(GLIDER, 0, 0)), cells_at(GLIDER, 0, 0)),
        (Edit::Turn(area, Turn::Clockwise), cells_at("o$obo$2o!", 0, 0)),
        (Edit::Invert(area), cells_at("b2o$bo$2bo!", 0, 0)),
        (Edit::Move { area, to: Point::new(1, 0) }, cells_at("b2o$bo$2bo!", 1, 0)),
        (Edit::Fill(Soup::new(area.grown(1), 0.0, 1).unwrap(), Symmetry::Mirror), Cells::new()),
        (
            Edit::Rectangle { brush, from: Point::new(3, 2), to: Point::new(0, 0), state: 1 },
            cells_at("4o$o2bo$4o!", 0, 0),
        ),
    ] {
        edit(&mut session, change);
        assert_eq!(all_cells(session.universe()), expected);
    }
    session
}

#[test]
fn a_huge_tree_is_edited_pasted_stepped_and_undone() {
    let on_progress = &mut |_| Ok(());
    let backend = Backend::cpu().with_clock(racing_clock()).automatic();
    let mut session = Session::new(Source::bytes(field_of_blinkers(40)), &backend, on_progress).unwrap();
    let census = |session: &mut Session| session.universe().census().unwrap();
    let start = census(&mut session);
    assert_eq!(start.exact_population, 3 << 74);

    let side = 1 << 39;
    let quarter = Rect::new(0, 1, side, side);
    let copied = clipboard::copy(&session.universe().contents_within(quarter).unwrap(), session.universe()).unwrap();
    let far = Point::new(3 * side + 1, 5);
    let mut seen = vec![start];
    for (change, quarters) in [
        (Edit::Stamp(Stamp { stencil: copied.stencil.unwrap(), at: far, mode: PasteMode::Or }), 5),
        (Edit::Turn(Rect::new(far.x, far.y, side, side), Turn::Clockwise), 5),
        (Edit::Move { area: quarter, to: Point::new(-9, 7 * side) }, 5),
        (Edit::Clear(quarter.moved(-side, -side)), 4),
    ] {
        edit(&mut session, change);
        seen.push(census(&mut session));
        run(&mut session, 1 << 30);
        assert_eq!(
            (census(&mut session).exact_population, census(&mut session)),
            (quarters * (3 << 72), seen[seen.len() - 1])
        );
    }
    for expected in seen.into_iter().rev().skip(1) {
        session.undo(on_progress).and_then(|()| session.undo(on_progress)).unwrap();
        assert_eq!(census(&mut session), expected);
    }
}

#[test]
fn everything_is_undone_and_redone_in_order() {
    for seed in 0..8 {
        let (on_progress, mut random) = (&mut |_| Ok(()), fastrand::Rng::with_seed(seed));
        // Half of the histories begin on HashLife, and have checkpoints all along.
        let mut session = match seed % 2 {
            0 => Session::new(soup(40), &Backend::cpu(), on_progress).unwrap(),
            _ => Session::new(
                soup(40).with_edges(Edges::Open),
                &Backend::hashlife().with_clock(racing_clock()),
                on_progress,
            )
            .unwrap(),
        };
        let mut states = vec![everything(&mut session)];
        for _ in 0..30 {
            let (brush, at) = (Brush::new(7), Point::new(random.i64(-9..9), random.i64(-9..9)));
            match random.u8(..9) {
                0 => edit(&mut session, Edit::Toggle { brush, at, state: 1 }),
                1 => edit(&mut session, Edit::Spray { brush, from: at, to: Point::default(), state: 1, seed }),
                2 => edit(&mut session, Edit::Turn(Rect::spanning(at, Point::default()), Turn::Clockwise)),
                3 if seed % 2 == 0 => {
                    session.change(Revision::Reshape(torus(random.u64(30..60), 40)), on_progress).unwrap()
                }
                4 => session
                    .change(
                        Revision::Rule(random.choice(["345/2/4", "B013/S25", "life"]).unwrap().parse().unwrap()),
                        on_progress,
                    )
                    .unwrap(),
                5 => session
                    .refill(SourceKind::Soup { density: 0.3, seed: random.u64(..) }, [40; 2], on_progress)
                    .unwrap(),
                6 => session.reset(on_progress).unwrap(),
                _ => run(&mut session, random.u64(1..40)),
            }
            states.push(everything(&mut session));
        }
        for expected in states.iter().rev().skip(1) {
            session.undo(on_progress).unwrap();
            assert_eq!(&everything(&mut session), expected, "seed {seed}");
        }
        assert!(!session.span().can_undo);
        for expected in &states[1..] {
            session.redo(on_progress).unwrap();
            assert_eq!(&everything(&mut session), expected, "seed {seed}");
        }
    }
}

#[test]
fn any_generation_comes_back_with_its_edits_and_without_a_replay_from_the_start() {
    let on_progress = &mut |_| Ok(());
    let mut session =
        Session::new(soup(500), &Backend::cpu().without_sleep().with_clock(racing_clock()), on_progress).unwrap();
    let mut seen = Vec::new();
    // By this clock, that is long enough for many checkpoints.
    for _ in 0..40 {
        run(&mut session, 101);
        edit(&mut session, Edit::Toggle { brush: Brush::new(9), at: Point::new(seen.len() as i64 % 200, 0), state: 1 });
        seen.push((session.universe().generation(), session.universe().digest()));
    }
    let (updates, last) = (session.universe().updates(), seen.len() - 1);
    for index in [last - 1, 0, last, last / 2, last / 2 + 1] {
        session.seek(seen[index].0, on_progress).unwrap();
        assert_eq!((session.universe().generation(), session.universe().digest()), seen[index]);
        assert!(index != last - 1 || session.universe().updates() < updates * 9 / 10);
    }
    edit(&mut session, Edit::Clear(Rect::EVERYTHING));
    assert_eq!(session.span().last, seen[last / 2 + 1].0);
}

#[test]
fn a_long_stroke_is_forgotten_without_overflowing_the_stack() {
    let session = Session::new(soup(9), &Backend::cpu(), &mut |_| Ok(())).unwrap();
    let change = Revision::Edit(Edit::Clear(Rect::EVERYTHING));
    let last = (0..300_000).fold(session.timeline.now(), |moment, _| moment.with(change.clone()));
    assert_eq!(last.tip.ancestry().count(), 300_001);
}

#[test]
fn what_is_copied_is_picked_up_again_at_any_size() {
    let mut session = Session::new(soup(3400), &Backend::cpu(), &mut |_| Ok(())).unwrap();
    let text = clipboard::copy(&cells_at(GLIDER, 70, -9).into(), session.universe()).unwrap().text;
    assert_eq!(text, "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n");
    let pasted = SourceKind::Bytes { name: String::new(), bytes: text.replace("S23", "S23:T2,2").into_bytes().into() };
    assert_eq!(
        clipboard::pick_up(&pasted, session.reading(), session.universe()).unwrap().stencil.contents,
        cells_at(GLIDER, 0, 0).into()
    );
    let cells = all_cells(session.universe()).into();
    let copied = clipboard::copy(&cells, session.universe()).unwrap();
    assert!(copied.text.len() < 200 && copied.stencil == Stencil::around(&cells).unwrap());
}
