//! Writing posts, and obeying their scripts.

use lifescope_core::presentation::Speed;

use super::live::with_window;
use super::*;

#[test]
fn a_post_has_the_notes_the_generation_the_view_and_the_labels() {
    with_window(|live| {
        live.load("#CXRLE Pos=0,0\nx = 3, y = 3\nbo$2bo$3o!");
        live.click("Post");
        for (field, text) in [("Name", "Mine"), ("Author", "Me"), ("Comments", "It flies."), ("Generation", "70")] {
            live.fill_in(field, text);
        }
        live.click("Set");
        live.click("Add a label…");
        live.fill_in("Words", "<b>\"]] here");
        live.click("Put as a label");
        live.drag((5, -2), (5, -2));
        live.click("Copy as post");
        let post = live.clipboard.clone();
        for part in ["#N Mine\n", "#O Me\n", "#C It flies.\n", "Gen=70", "[[ ZOOM ", "[[ LABEL 5 -2 ", "\nbo$2bo$3o!"] {
            assert!(post.contains(part), "{part} in {post}");
        }

        let camera = live.state().document.viewport.camera;
        live.load(&post);
        let document = &live.state().document;
        assert_eq!(document.playback.script.as_ref().unwrap().labels[0].text, "<b>\"]] here");
        assert_eq!((document.status.generation, document.viewport.camera.zoom()), (70, camera.zoom()));
    });
}

#[test]
fn a_post_is_copied_while_a_field_has_the_cursor() {
    with_window(|live| {
        live.load("3o!");
        live.click("Post");
        live.type_into("Name", "Mine");
        live.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::C);
        assert!(live.clipboard.contains("#N Mine\n"), "{}", live.clipboard);
    });
}

#[test]
fn a_script_lasts_for_its_tab_and_never_changes_the_cells() {
    with_window(|live| {
        let settings = live.state().settings.clone();
        live.paste("x = 3, y = 3\nbo$2bo$3o!\n[[ AUTOSTART THEME Inverse ZOOM 5 GPS 50 STEP 4 STOP 40 TRACK 1/4 1/4 PASTE 3o! 9 9 ]]");
        live.expect("are not obeyed: PASTE");
        live.until("it had stopped", |state| !state.document.running && state.document.status.generation == 40);
        let state = live.state();
        let Some(bounds) = state.document.status.census.bounds else { panic!() };
        let camera = state.document.viewport.camera;
        assert!(bounds.contains(camera.middle()) && (bounds.width(), camera.zoom()) == (3, 5.0));
        assert_eq!((state.palette().dead.to_string().as_str(), state.speed()), ("#ffffff", Speed::PerSecond(200)));

        live.press(Modifiers::COMMAND, Key::N);
        let state = live.state();
        assert_eq!((&state.settings, state.palette(), state.speed()), (&settings, settings.palette, settings.speed()));
    });
}

#[test]
fn a_script_pauses_at_a_waypoint_and_then_goes_on() {
    with_window(|live| {
        live.load("x = 3, y = 1\n3o!\n[[ AUTOSTART ZOOM 4 T 6 PAUSE 2 ZOOM 16 \"Closer\" T 9 STOP 9 ]]");
        live.until("it had stopped", |state| !state.document.running && state.document.status.generation == 9);
        assert_eq!(live.state().document.viewport.camera.zoom(), 16.0);
        live.click("Reset");
        assert_eq!(live.state().document.viewport.camera.zoom(), 4.0);
    });
}

#[test]
fn words_are_stamped_and_an_erased_preset_loses_its_name() {
    with_window(|live| {
        live.act(Action::Load(SourceKind::Preset(Preset::find("acorn").unwrap())));
        live.press(Modifiers::COMMAND, Key::A);
        live.click("Erase");
        live.click("Words");
        live.fill_in("Words", "L");
        live.click("Stamp as cells");
        live.click("Stamp");
        live.until("it was stamped", |state| state.document.status.census.population > 0);
        let document = &live.state().document;
        let bounds = document.status.census.bounds.unwrap();
        assert!((9..16).contains(&bounds.height()) && bounds.width() < bounds.height(), "{bounds:?}");
        assert_eq!(document.name(), None);
    });
}

#[test]
fn embed_code_holds_the_post_as_text() {
    with_window(|live| {
        live.window.state_mut().0.settings.page_address = "https://example.org/life/index.html".into();
        live.load("#N </life-scope>&\nx = 3, y = 1\n3o!");
        live.click("Copy embed code");
        let start = "<script defer src=\"https://example.org/life/embed.js\"></script>\n<life-scope>\n#N &lt;/life-scope&gt;&amp;\n";
        assert!(
            live.clipboard.starts_with(start) && live.clipboard.ends_with("3o!\n</life-scope>\n"),
            "{}",
            live.clipboard
        );
    });
}

#[test]
fn embed_code_has_room_for_the_cells_in_view() {
    with_window(|live| {
        live.load("x = 40, y = 1\no38bo!\n[[ ZOOM 20 ]]");
        live.click("Copy embed code");
        assert!(live.clipboard.contains("ZOOM 11 X 0 "), "{}", live.clipboard);
    });
}

#[test]
fn a_cut_keeps_the_notes_and_a_typed_script_counts_from_the_cells() {
    with_window(|live| {
        live.load("#CXRLE Pos=500,500\n#N Mine\nx = 3, y = 1\n3o!");
        live.press(Modifiers::COMMAND, Key::A);
        live.click("Cut");
        assert_eq!(live.state().document.name().unwrap(), "Mine");
        live.click("Undo");
        live.click("Post");
        live.fill_in("Comments", "[[ ZOOM 8 X 10 ]]");
        live.click("Play the script");
        assert_eq!(live.state().document.viewport.camera.middle(), Point::new(511, 500));
    });
}

#[test]
fn only_the_first_lap_of_a_loop_is_a_step_for_undo() {
    with_window(|live| {
        live.load("x = 3, y = 1\n3o!\n[[ LOOP 2 ]]");
        let mut state = live.state().clone();
        let mut resumes_after = |action| {
            update(&mut state, action).into_iter().find_map(|effect| match effect {
                Effect::Simulate(_, Command::Run(Some(run))) => Some(run.resumes),
                _ => None,
            })
        };
        assert_eq!(
            [Action::ToggleRun, Action::Reply(Reply::Arrived(2))].map(&mut resumes_after),
            [Some(false), Some(true)]
        );
    });
}

#[test]
fn a_link_leaves_the_view_to_a_script_and_going_back_from_a_copied_one_undoes_nothing() {
    with_window(|live| {
        live.load("x = 3, y = 3\nbo$2bo$3o!\n[[ ZOOM 8 TRACK 1/4 1/4 STEP 4 ]]");
        live.click("Copy link");
        assert!(!live.clipboard.contains("view=") && !live.clipboard.contains("speed="), "{}", live.clipboard);
        live.act(Action::LeaveLink);
        assert_eq!(live.cells(), "bo$2bo$3o!");
    });
}
