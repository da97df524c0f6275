//! Several patterns at once.

use lifescope_core::presentation::Speed;
use lifescope_testing::wait_until;

use super::live::{Live, with_window};
use super::*;

const CTRL: Modifiers = Modifiers::COMMAND;

#[test]
fn each_tab_has_its_own_undo_view_rule_and_speed_and_all_share_the_clipboard() {
    with_window(|live| {
        live.load("#N First\nx = 3, y = 1, rule = HighLife\n3o!");
        live.type_keys("+]");
        let first = live.copied().to_owned();
        let (speed, zoom) = (live.state().speed(), live.state().document.viewport.camera.zoom());

        live.press(CTRL, Key::N);
        assert_eq!(live.state().document.setup.rule, Rule::LIFE);
        live.paste(&first);
        live.drag((0, 0), (0, 0));
        live.type_keys("++");
        live.press(Modifiers::CTRL, Key::Tab);
        live.press(Modifiers::NONE, Key::Escape);
        let state = live.state();
        assert_eq!((state.speed(), state.document.status.span.can_undo), (speed, false));
        assert_eq!(state.document.viewport.camera.zoom(), zoom);

        live.click("Tab: Untitled");
        assert_eq!((live.state().speed(), live.copied()), (Speed::PerSecond(300), first.as_str()));
        live.click("Undo");
        live.click("Tab: First");
        assert_eq!(live.cells(), "3o!");
    });
}

#[test]
fn opening_never_replaces_unsaved_work_and_a_closed_tab_can_be_restored() {
    with_window(|live| {
        live.drag((0, 0), (4, 0));
        live.load("this is no pattern");
        assert_eq!(live.state().documents().len(), 1);
        live.load("#N Block\n2o$2o!");
        live.load("#N Blinker\n3o!");
        assert_eq!(live.state().documents().len(), 2);

        live.click("Close Untitled");
        live.until("it was on offer", |state| state.orphans.len() == 1);
        assert_eq!(live.cells(), "3o!");
        live.act(Action::Recover(true));
        assert_eq!(live.cells(), "5o!");
    });
}

#[test]
fn two_patterns_side_by_side_step_together_both_ways() {
    with_window(|live| {
        live.load("#N Left\nb2o$2o$bo!");
        live.press(CTRL, Key::N);
        live.load("#N Right\nx = 3, y = 3, rule = HighLife\nb2o$2o$bo!");
        live.click("Side by side");
        let are_at =
            |generation| move |state: &State| state.documents().iter().all(|tab| tab.status.generation == generation);
        live.press(Modifiers::NONE, Key::Tab);
        live.until("both had stepped", are_at(100));
        assert_eq!(Vec::from_iter(live.state().documents().iter().map(|tab| tab.status.census.population)), [121, 0]);
        live.click("The pattern beside");
        live.click("Back");
        live.until("both had gone back", are_at(99));
    });
}

#[test]
fn every_tab_is_recovered_after_a_crash() {
    let [home, later] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let mut live = Live::open(home.path());
    live.load("2o$2o!");
    for length in [4, 5] {
        live.press(CTRL, Key::N);
        live.drag((1, 0), (length, 0));
    }
    // A crash would leave the snapshots as they are now, and free their locks.
    let snapshots = || {
        let paths =
            home.path().join("data/recovery").read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
        Vec::from_iter(paths.filter(|path| path.extension().is_some_and(|ending| ending == "lifescope")))
    };
    let population = |path| lifescope_formats::Pattern::open(path).map_or(0, |pattern| pattern.cells().population());
    wait_until("all three were kept", || snapshots().into_iter().map(population).sum::<u64>() == 13);
    let left_behind = later.path().join("data/recovery");
    std::fs::create_dir_all(&left_behind).unwrap();
    for path in snapshots() {
        std::fs::copy(&path, left_behind.join(path.file_name().unwrap())).unwrap();
    }

    let mut live = Live::open(later.path());
    live.click("Restore all 3");
    let cells = [(); 3].map(|()| {
        live.press(Modifiers::CTRL, Key::Tab);
        live.cells().to_owned()
    });
    assert_eq!(cells, ["2o$2o!", "4o!", "5o!"]);
}

#[test]
fn a_pattern_that_has_gone_on_unseen_stays_where_it_is_when_it_is_put_beside() {
    with_window(|live| {
        live.load("3o!");
        let first = live.state().document.id;
        live.press(CTRL, Key::N);
        live.act(Action::InDocument(first, Box::new(Action::Step)));
        assert_eq!(live.state().documents()[0].pictures.generation, 0);
        live.click("Side by side");
        live.click("Step");
        live.until("it had gone on", |state| state.documents()[0].status.generation == 2);
    });
}

#[test]
fn a_drag_ends_with_its_tab_and_a_paste_that_goes_along_names_its_rule() {
    with_window(|live| {
        live.load("x = 1, y = 1, rule = WireWorld\nC!");
        live.press(CTRL, Key::N);
        let position = live.point_at((0, 0));
        live.window.event(button(position, true));
        live.catch_up();
        live.paste("3o!");
        live.press(Modifiers::CTRL, Key::Tab);
        assert!(live.shows("meant for B3/S23") && live.state().documents()[1].painting.held().is_none());
    });
}

#[test]
fn a_cancelled_opening_leaves_no_tab_that_a_later_error_would_close() {
    let mut state = State::default();
    state.document.status.span.has_unsaved_edits = true;
    update(&mut state, Action::Open("large.rle".into()));
    update(&mut state, Action::Reply(Reply::Failed { message: "something else".into(), stopped: false }));
    assert_eq!(state.documents().len(), 2);
    update(&mut state, Action::Reply(Reply::NotLoaded(lifescope_core::error::Error::Cancelled)));
    assert!(state.documents().len() == 1 && state.document.has_unsaved_edits());
}
