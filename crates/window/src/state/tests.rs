use lifescope_core::grid::{Edges, PasteMode, Point, Rect, Turn};
use lifescope_core::rule::Rule;
use lifescope_simulator::Census;
use lifescope_simulator::edit::{Edit, Stencil};
use lifescope_testing::cells_at;

use super::*;
use crate::simulation::{Command, Reply, Status};
use crate::storage::{FileReply, FileRequest, Found, Tool};

fn sized() -> State {
    let mut state = State::default();
    update(&mut state, Action::Navigate(Navigation::Resize([800.0, 600.0])));
    state
}

/// The commands that `actions` give rise to, but for requests for pictures.
fn commands(state: &mut State, actions: impl IntoIterator<Item = Action>) -> Vec<Command> {
    let effects = actions.into_iter().flat_map(|action| update(state, action));
    let commands =
        effects.filter_map(|effect| if let Effect::Simulate(_, command) = effect { Some(command) } else { None });
    commands.filter(|command| !matches!(command, Command::Look(_))).collect()
}

fn drag(state: &mut State, button: Button, from: Point, to: Point) -> Vec<Command> {
    let [from, to] = [from, to].map(|cell| state.document.viewport.camera.pixel_of(cell).map(|pixels| pixels + 0.5));
    commands(
        state,
        [Pointer::Pressed(button, from), Pointer::Moved(to), Pointer::Released(button)].map(Action::Pointer),
    )
}

#[test]
fn a_click_toggles_a_left_drag_paints_and_a_right_drag_erases() {
    for from in [Point::new(0, 0), Point::new(16_777_217, -16_777_219)] {
        let (mut state, brush, to) = (sized(), Brush::new(1), Point::new(from.x + 40, from.y + 13));
        update(&mut state, Action::Navigate(Navigation::CentreOn(from)));
        let stroke = |to, ink| Command::Edit(Edit::Stroke { brush, from, to, state: ink });
        assert_eq!(
            drag(&mut state, Button::Left, from, from),
            [Command::Edit(Edit::Toggle { brush, at: from, state: 1 })]
        );
        assert_eq!(drag(&mut state, Button::Left, from, to), [stroke(to, 1)]);
        assert_eq!(
            drag(&mut state, Button::Right, from, to),
            [stroke(from, 0), Command::Extend(Edit::Stroke { brush, from, to, state: 0 })]
        );
        let pixel = state.document.viewport.camera.pixel_of(to);
        assert_eq!(drag(&mut state, Button::Middle, from, to), []);
        assert_eq!(state.document.viewport.camera.pixel_of(from).map(f64::round), pixel.map(f64::round));
    }
}

#[test]
fn the_window_closes_when_that_is_safe_or_when_asked_twice() {
    let quits = |state: &mut State, action| update(state, action).contains(&Effect::Quit);
    let answer = |answer| Action::Reply(Reply::SafeToClose(answer));
    let mut state = sized();
    assert_eq!(commands(&mut state, [Action::Close]), [Command::Close]);
    assert!(quits(&mut state.clone(), answer(Ok(()))));
    assert!(!quits(&mut state, answer(Err("the disk is full".into()))));
    assert!(state.notice.as_ref().is_some_and(|notice| notice.text.contains("the disk is full")));
    assert!(quits(&mut state, Action::Close));
}

#[test]
fn a_fast_stroke_has_no_gaps() {
    let cells = Vec::from_iter(Brush::new(1).stroke(Point::new(0, 0), Point::new(40, 13)).iter());
    assert_eq!((cells.len(), cells[0], cells[40]), (41, Point::new(0, 0), Point::new(40, 13)));
    assert!(cells.windows(2).all(|pair| pair[1].x - pair[0].x == 1 && pair[1].y - pair[0].y <= 1));
    assert_eq!(
        [1, 2, 3, 5].map(|size| Brush::new(size).stroke(Point::default(), Point::default()).population()),
        [1, 4, 5, 21]
    );
}

#[test]
fn zooming_keeps_the_cell_under_the_pointer() {
    let (mut state, anchor) = (sized(), [123.5, 456.5]);
    let cell = state.document.viewport.camera.cell_at(anchor);
    update(&mut state, Action::Navigate(Navigation::Zoom(8.0, Some(anchor))));
    for _ in 0..60 {
        update(&mut state, Action::Navigate(Navigation::Tick(0.016)));
        assert_eq!(state.document.viewport.camera.cell_at(anchor), cell);
    }
    assert_eq!((state.document.viewport.camera.zoom(), state.document.viewport.is_moving()), (24.0, false));
}

#[test]
fn no_amount_of_zooming_or_panning_asks_for_more_than_a_screenful() {
    let (mut state, mut random) = (sized(), fastrand::Rng::with_seed(1));
    for _ in 0..5000 {
        let navigation = match random.u8(..3) {
            0 => Navigation::Pinch((40.0 * random.f64() - 22.0).exp(), Some([random.f64() * 800.0, 5.0])),
            1 => Navigation::Pan([random.f64() * 4e3 - 2e3, random.f64() * 4e3 - 2e3]),
            _ => Navigation::Tick(0.01),
        };
        update(&mut state, Action::Navigate(navigation));
        let frame = state.document.pictures.view.canvas.unwrap();
        assert!(frame.samples.width() < 900 && frame.samples.height() < 700 && frame.cells().width() > 0, "{frame:?}");
    }
}

#[test]
fn the_view_follows_a_pattern_and_flies_to_activity() {
    let (mut state, far) = (sized(), Rect::new(1_000_000_000, 70, 3, 3));
    let census = Census::new(5, Some(Rect::new(5000, 5000, 3, 3)));
    update(&mut state, Action::Navigate(Navigation::KeepFitted(true)));
    update(&mut state, Action::Reply(Reply::Status(Status { census, ..Status::default() })));
    assert!(
        state.document.viewport.camera.visible().encloses(census.bounds.unwrap()) && state.document.minimap().is_none()
    );
    update(&mut state, Action::Reply(Reply::Activity(Some(far))));
    (0..200).for_each(|_| _ = update(&mut state, Action::Navigate(Navigation::Tick(0.016))));
    assert!(
        state.document.viewport.camera.visible().encloses(far)
            && !state.document.viewport.is_moving()
            && state.document.minimap().is_some()
    );
}

#[test]
fn a_bad_form_gives_a_notice_and_changes_nothing() {
    for (width, expected) in [("wide", "'wide'"), ("0", "0x1024")] {
        let mut state = sized();
        let forms = Forms { size: [width.into(), "1024".into()], edges: Edges::Wrap, ..state.forms.clone() };
        assert_eq!(commands(&mut state, [Action::EditForms(Box::new(forms)), Action::ApplyGrid]), []);
        assert!(state.notice.unwrap().text.contains(expected));
    }
}

#[test]
fn each_tool_makes_its_edit_when_it_should() {
    let (mut state, brush, from, to, ink) = (sized(), Brush::new(1), Point::new(9, 9), Point::new(2, 20), 1);
    let mut with = |tool| {
        update(&mut state, Action::SetTool(tool));
        drag(&mut state, Button::Left, from, to)
    };
    assert_eq!(with(Tool::Line), [Command::Edit(Edit::Stroke { brush, from, to, state: ink })]);
    assert_eq!(with(Tool::Rectangle), [Command::Edit(Edit::Rectangle { brush, from, to, state: ink })]);
    let sprayed = with(Tool::Spray);
    assert!(
        matches!(sprayed[..], [Command::Edit(Edit::Spray { seed: a, .. }), Command::Extend(Edit::Spray { seed: b, .. })] if a != b)
    );
    assert_eq!((with(Tool::Select), with(Tool::Pan)), (vec![Command::Select(Some(Rect::new(2, 9, 8, 12)), 1)], vec![]));
    assert_eq!(state.document.painting.selection, Some(Rect::new(2, 9, 8, 12)));
}

#[test]
fn a_ghost_brings_its_rule_to_an_empty_universe_and_is_turned_and_stamped() {
    let (mut state, seeds) = (sized(), "seeds".parse::<Rule>().unwrap());
    let stencil = |rle| Stencil::around(&cells_at(rle, 0, 0).into()).unwrap().unwrap();
    let picked_up = Action::Reply(Reply::PickedUp(crate::simulation::PickedUp {
        stencil: stencil("3o$o!"),
        rule: Some(seeds.clone()),
        brings_its_rule: true,
        warnings: Vec::new(),
    }));
    assert_eq!(
        commands(&mut state, [picked_up, Action::Edit(Editing::Turn(Turn::Clockwise))]),
        [Command::SetRule(seeds)]
    );
    let cell = Point::new(10, 10);
    let stamped =
        Command::Edit(Edit::Stamp(Stamp { stencil: stencil("2o$bo$bo!"), at: Point::new(9, 9), mode: PasteMode::Or }));
    assert_eq!(drag(&mut state, Button::Left, cell, cell), [stamped]);
    assert_eq!((drag(&mut state, Button::Right, cell, cell), state.document.painting.ghost), (vec![], None));
}

#[test]
fn opening_on_a_game_fits_the_pattern_to_the_editors_canvas() {
    let resize = |side| Action::Navigate(Navigation::Resize([side, side]));
    let game = [Action::Reply(Reply::Surveyed { pattern: None, seed: 1 }), resize(900.0), Action::Play(Playing::Leave)];
    let [after_game, without_game] = [game.to_vec(), vec![]].map(|between| {
        let mut state = State::default();
        commands(&mut state, [Action::Reply(Reply::Fit)].into_iter().chain(between).chain([resize(500.0)]));
        state.document.viewport.camera
    });
    assert_eq!(after_game, without_game);
}

#[test]
fn a_game_sounds_keeps_its_best_score_and_leaves_the_universe_alone() {
    let mut state = sized();
    state.settings.tron.bots = 0;
    assert_eq!(
        commands(&mut state, [Action::Play(Playing::Begin { seed: 1 })]),
        [Command::Run(None), Command::Survey { seed: 1 }]
    );
    update(&mut state, Action::Reply(Reply::Surveyed { pattern: None, seed: 1 }));
    let mut play = |first| {
        Vec::from_iter(
            [first]
                .into_iter()
                .chain([Playing::Tick(0.4); 30])
                .flat_map(|event| update(&mut state, Action::Play(event))),
        )
    };
    let effects = play(Playing::Restart);
    assert!(
        matches!(&effects[..], [Effect::Sound(_), Effect::FileRequest(FileRequest::SaveSettings(saved))] if saved.best.of(saved.tron.arena) == 59)
    );
    play(Playing::ToggleMute);
    assert_eq!((play(Playing::Proceed), play(Playing::Leave)), (vec![], vec![Effect::Silence]));
    assert!(state.game.is_none());
}

#[test]
fn the_chooser_asks_before_replacing_and_explains_a_bad_name() {
    let mut state = sized();
    let found =
        |name: &str, exists| Action::FileReply(FileReply::LookedUp(Ok(Found::File { path: name.into(), exists })));
    assert!(matches!(update(&mut state, Action::Save)[..], [Effect::FileRequest(FileRequest::LookUp { .. })]));
    assert_eq!(commands(&mut state, [found("a.zip", false)]), []);
    assert!(state.chooser.as_ref().unwrap().error.as_ref().unwrap().contains(".zip"));
    assert_eq!(commands(&mut state, [found("a.rle", true)]), []);
    assert_eq!(commands(&mut state, [Action::Choose(Choosing::Replace)]), [Command::Save("a.rle".into())]);
    assert_eq!(state.chooser, None);
}

#[test]
fn the_desktops_dialog_is_used_unless_it_cannot_be_shown() {
    let mut state = sized();
    state.host.has_file_dialog = true;
    assert!(
        matches!(&update(&mut state, Action::Save)[..], [Effect::AskForFile(question)] if question.name == "pattern.rle")
    );
    let answer = Action::Choose(Choosing::Answered(Some("a.rle".into())));
    assert_eq!(commands(&mut state, [answer.clone(), answer]), [Command::Save("a.rle".into())]);
    update(&mut state, Action::Save);
    update(&mut state, Action::Choose(Choosing::NoDialog));
    assert!(state.chooser.is_some() && !state.host.has_file_dialog);
}

fn holding(rle: &str) -> State {
    let mut state = sized();
    state.document.painting.ghost = Some(Ghost::new(Stencil::around(&cells_at(rle, 0, 0).into()).unwrap().unwrap()));
    state
}

#[test]
fn a_nudged_ghost_ignores_a_trembling_pointer_and_follows_a_moving_one() {
    let mut state = holding("o!");
    let point_at = |state: &mut State, x| {
        update(state, Action::Pointer(Pointer::Moved([x, 300.0])));
        state.stamp().unwrap().at
    };
    let first = point_at(&mut state, 400.0);
    update(&mut state, Action::Edit(Editing::Nudge(Point::new(8, -1))));
    let nudged = Point::new(first.x + 8, first.y - 1);
    assert_eq!(point_at(&mut state, 410.0), nudged);
    assert_eq!(state.document.pictures.view.preview.as_ref().unwrap().stamp.at, nudged);
    assert_eq!(point_at(&mut state, 460.0), Point::new(first.x + 20, first.y));
}

#[test]
fn a_far_flight_rises_until_both_ends_show_and_never_jumps() {
    let mut state = sized();
    let [start, far] = [Rect::new(0, 0, 1, 1), Rect::new(1 << 50, -(1 << 49), 3, 3)];
    update(&mut state, Action::Navigate(Navigation::FlyTo(far)));
    let mut has_shown_both = false;
    while state.document.viewport.is_moving() {
        update(&mut state, Action::Navigate(Navigation::Tick(0.01)));
        let camera = state.document.viewport.camera;
        assert!(camera.shows(start) || camera.shows(far), "{camera:?}");
        has_shown_both |= camera.shows(start.union(far));
    }
    assert!(has_shown_both && state.document.viewport.camera.shows(far) && state.document.viewport.camera.zoom() > 1.0);
}

#[test]
fn a_preset_brings_its_speed_and_view_and_the_next_pattern_drops_the_view() {
    let mut state = sized();
    let replicator = lifescope_formats::Preset::find("replicator").unwrap();
    let presentation = lifescope_simulator::source::SourceKind::Preset(replicator).presentation().unwrap();
    update(&mut state, Action::Reply(Reply::Loaded(presentation)));
    assert!(state.speed() == Speed::Accelerating && state.document.viewport.keep_fitted);
    update(&mut state, Action::Reply(Reply::Loaded(Default::default())));
    assert!(!state.document.viewport.keep_fitted);
    for soup in lifescope_formats::SOUP_PRESETS {
        assert!(
            matches!(commands(&mut state, [Action::LoadSoup(soup)])[..], [Command::Load { .. }, ..]),
            "{}",
            soup.name
        );
    }
}

#[test]
fn every_notice_about_files_is_seen() {
    let mut state = sized();
    commands(
        &mut state,
        ["settings", "one preset", "another"].map(|text| Action::FileReply(FileReply::Failed(text.into()))),
    );
    assert_eq!(state.notice.unwrap().text, "settings\none preset\nanother");
}

#[test]
fn saving_proposes_the_name_of_the_file_that_was_opened() {
    for (opened, proposed) in [("ash.rle", "ash.rle"), ("my_gun v1.2.mc.gz", "my_gun v1.2.rle")] {
        let mut state = sized();
        state.document.setup.opened_file = Some(opened.into());
        update(&mut state, Action::Save);
        assert_eq!(state.forms.file_name, proposed);
    }
}

#[test]
fn a_film_takes_what_is_in_view_and_goes_between_the_marks() {
    let film_of = |state: &State| {
        let mut state = State { asking_for: Some(Purpose::Film), ..state.clone() };
        match commands(&mut state, [Action::Choose(Choosing::Answered(Some("a.gif".into())))]).pop() {
            Some(Command::Record(film, _)) => film,
            other => panic!("{other:?}"),
        }
    };
    let mut state = sized();
    state.show_counts = true;
    state.document.viewport.keep_fitted = true;
    assert!(film_of(&state).shows_counts && film_of(&state).follows && film_of(&state).views.is_none());
    let first = state.document.viewport.camera;
    state.forms.marked_views[0] = Some(first);
    update(&mut state, Action::Navigate(Navigation::Pinch(0.25, None)));
    let film = film_of(&state);
    assert_eq!((film.views, film.follows), (Some([first, state.document.viewport.camera]), false));
}

/// Pastes a link, and answers as the simulation does once it has loaded the pattern.
fn open_link(state: &mut State, text: &str) -> Vec<Effect> {
    let sent = commands(state, [Action::Edit(Editing::Paste(text.into()))]);
    let Some(Command::OpenLink(link)) = sent.last() else { panic!("{sent:?}") };
    update(state, Action::Reply(Reply::Loaded(link.presentation.clone())))
}

#[test]
fn a_link_sets_the_view_the_speed_and_the_colours_and_saves_none_of_them() {
    let text = "#v=1&preset=glider&view=1000000000000_-5_80x60&speed=1000&live=ff00ff&colouring=age&run=1";
    let mut state = sized();
    let effects = open_link(&mut state, text);
    assert!(!effects.iter().any(|effect| matches!(effect, Effect::FileRequest(FileRequest::SaveSettings(_)))));
    assert!(effects.contains(&Effect::Simulate(state.document.id, Command::Run(Some(Speed::PerSecond(1000).into())))));
    assert_eq!(state.document.viewport.camera.zoom(), 10.0);

    let [Command::MakeLink(shown)] = &commands(&mut state, [Action::CopyLink])[..] else { panic!() };
    let wanted = lifescope_simulator::link::Link::find(text).unwrap().unwrap().presentation;
    assert_eq!(
        (shown.view_rect, shown.speed, shown.live, shown.colouring),
        (wanted.view_rect, wanted.speed, wanted.live, wanted.colouring)
    );
}

#[test]
fn a_faulty_link_changes_nothing() {
    let mut state = sized();
    assert_eq!(commands(&mut state, [Action::Edit(Editing::Paste("#v=1&live=ff00ff&preset=nothing".into()))]), []);
    assert_eq!(state.settings, Settings::default());
    assert!(state.notice.is_some_and(|notice| notice.is_error && notice.text.contains("'preset'")));
}

#[test]
fn a_link_leads_to_the_page_that_is_open_or_else_to_the_one_in_the_settings() {
    let mut state = sized();
    state.settings.page_address = "https://set.example/".into();
    for (open_page, expected) in
        [(None, "https://set.example/#v=1"), (Some("https://open.example/a/"), "https://open.example/a/#v=1")]
    {
        state.host.page_address = open_page.map(Into::into);
        let effects = update(&mut state, Action::Reply(Reply::LinkMade("v=1".into())));
        assert!(effects.contains(&Effect::WriteClipboard(expected.into())));
    }
}

#[test]
fn a_name_keeps_its_points_and_slashes() {
    assert_eq!(with_extension("gun v1.2", "rle"), "gun v1.2.rle");
    let mut state = sized();
    state.host.page_address = Some("https://example.org/".into());
    update(&mut state, Action::Save);
    let effects = update(&mut state, Action::Choose(Choosing::Pick("c/2 ship".into())));
    let is_whole = |typed: &std::path::Path| typed.as_os_str() == "c-2 ship";
    assert!(matches!(&effects[..], [Effect::FileRequest(FileRequest::LookUp { typed, .. })] if is_whole(typed)));
}

#[test]
fn the_view_holds_still_under_the_brush() {
    let mut state = sized();
    state.document.viewport.keep_fitted = true;
    update(&mut state, Action::Pointer(Pointer::Pressed(Button::Left, [10.0, 10.0])));
    let before = state.document.viewport.camera;
    let census = Census::new(5, Some(Rect::new(5000, 5000, 3, 3)));
    commands(&mut state, [Action::Reply(Reply::Status(Status { census, ..Status::default() })), Action::Tick(9.0)]);
    assert_eq!(state.document.viewport.camera, before);
}

#[test]
fn a_tool_and_a_key_leave_nothing_behind_that_cannot_be_seen() {
    let mut state = sized();
    commands(&mut state, [Action::SetTool(Tool::Spray), Action::SetTool(Tool::Brush), Action::Edit(Editing::NextMode)]);
    assert_eq!((state.brush().diameter(), state.settings.paste_mode), (1, PasteMode::Or));
}

#[test]
fn a_colour_that_is_changed_under_a_links_theme_is_saved_with_its_background() {
    let mut state = sized();
    open_link(&mut state, "#v=1&preset=glider&live=000000&dead=ffffff");
    let mut settings = state.shown_settings();
    settings.palette.live = lifescope_core::colour::Colour::hex(0x101010);
    update(&mut state, Action::Adjust(settings.clone()));
    assert_eq!(state.settings.palette, settings.palette);
}
