mod building;
mod finding;
mod keys;
mod live;
mod phone;
mod posts;
mod tabs;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use lifescope_core::colour::THEMES;
use lifescope_core::grid::{Point, Rect};
use lifescope_core::presentation::Presentation;
use lifescope_core::rule::Rule;
use lifescope_formats::Preset;
use lifescope_simulator::bench::{Plan, Report};
use lifescope_simulator::census::KindCount;
use lifescope_simulator::edit::Edit;
use lifescope_simulator::search::Haul;
use lifescope_simulator::source::{Source, SourceKind};
use lifescope_simulator::{EngineChoice, EngineOptions};
use lifescope_window::simulation::{Command, ObjectCensus, Reply, SelectionEdit};
use lifescope_window::state::{Effect, Experiment, Experimenting, Job, Navigation, update};
use lifescope_window::storage::{FileReply, FileRequest, Section};

use super::*;

type App = (State, Vec<Effect>);

fn window(width: f32, height: f32) -> Harness<'static, App> {
    let frame = |ui: &mut Ui, (state, effects): &mut App| {
        let mut actions = Vec::new();
        show(ui, state, &mut actions);
        if !actions.is_empty() {
            ui.ctx().request_repaint();
        }
        effects.extend(actions.into_iter().flat_map(|action| update(state, action)));
    };
    let builder = Harness::builder()
        .with_size([width, height])
        .with_max_steps(20)
        .with_context_setup(|context| install_style(context, lucide_icons::LUCIDE_FONT_BYTES));
    builder.build_ui_state(frame, App::default())
}

fn commands(window: &mut Harness<App>) -> Vec<Command> {
    window.run();
    let commands = window
        .state_mut()
        .1
        .drain(..)
        .filter_map(|effect| if let Effect::Simulate(_, command) = effect { Some(command) } else { None });
    commands.filter(|command| !matches!(command, Command::Look(_))).collect()
}

fn click(window: &mut Harness<App>, label: &str) -> Vec<Command> {
    window.get_all_by_role_and_label(egui::Role::Button, label).next().unwrap().click();
    commands(window)
}

fn button(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE }
}

#[test]
fn the_transport_and_the_gallery_send_their_commands() {
    let mut window = window(1280.0, 800.0);
    assert!(matches!(click(&mut window, "Run")[..], [Command::Run(Some(_))]));
    assert_eq!(click(&mut window, "Pause"), [Command::Run(None)]);
    assert_eq!(click(&mut window, "Step"), [Command::Step(1)]);
    assert_eq!(click(&mut window, "Reset"), [Command::Run(None), Command::Reset]);
    let source = Source::new(SourceKind::Preset(Preset::find("acorn").unwrap()));
    window.state_mut().0.forms.search = "acorn".into();
    window.run();
    assert_eq!(click(&mut window, "Acorn"), [Command::Load(Box::new(source), Presentation::default())]);
}

#[test]
fn the_gallery_searches_stamps_and_keeps() {
    let mut window = window(1280.0, 800.0);
    assert_eq!(click(&mut window, "Keep pattern"), [Command::Keep("Drawing 1".into())]);
    window.state_mut().0.forms.search = "EATER".into();
    click(&mut window, "Stamp it");
    assert!(window.query_by_label("Acorn").is_none());
    assert_eq!(click(&mut window, "Eater"), [Command::PickUp(SourceKind::Preset(Preset::find("eater").unwrap()))]);
}

#[test]
fn the_workbench_buttons_send_their_commands() {
    let (mut window, area) = (window(1100.0, 720.0), Rect::new(0, 0, 5, 5));
    let state = &mut window.state_mut().0;
    (state.document.painting.selection, state.document.status.generation) = (Some(area), 3);
    let span = &mut state.document.status.span;
    (span.last, span.can_undo, span.can_redo) = (9, true, true);
    state.settings.tab = Section::Measure;
    window.run();
    for (label, expected) in [
        ("Back", Command::StepBack),
        ("Undo", Command::Undo),
        ("Redo", Command::Redo),
        ("Copy", Command::Copy(None)),
        ("Invert", Command::EditSelection(SelectionEdit::Invert)),
        ("Identify the selection", Command::Identify(8192)),
        ("Run until it settles", Command::Settle),
    ] {
        assert_eq!(click(&mut window, label), [expected]);
    }
    window.get_by_role_and_label(egui::Role::Slider, "Time").click();
    assert!(matches!(commands(&mut window)[..], [Command::GoTo(4 | 5), ..]));
    click(&mut window, "Export CSV");
    window.get_by_label("Export the population");
}

#[test]
fn the_rule_panel_acts_live_and_says_the_rule_in_words() {
    let mut window = window(1280.0, 800.0);
    click(&mut window, "Rule");
    window.get_by_label("A live cell with 4 to 8 neighbours dies.");
    assert_eq!(click(&mut window, "Born with 6"), [Command::SetRule("HighLife".parse().unwrap())]);
    window.get_by_label("A dead cell with 3 or 6 neighbours comes to life.");
    window.set_size(egui::vec2(1280.0, 1600.0));
    window.run();
    click(&mut window, "Seeds");
    window.get_by_label("No cell lives on.");
    let soup = click(&mut window, "Run a 1% soup");
    assert!(matches!(&soup[0], Command::Refill { content: SourceKind::Soup { density: 0.01, .. }, .. }));
}

#[test]
fn the_rule_panel_takes_any_notation_and_explains_a_mistake_in_place() {
    let mut window = window(1280.0, 800.0);
    click(&mut window, "Rule");
    window.state_mut().0.forms.rule = "B2z/S".into();
    assert_eq!(click(&mut window, "Use"), []);
    window.get_by_label_contains("only the letters aceikn");
    window.state_mut().0.forms.rule = "b2/s34h:T30,20".into();
    let expected = [Command::SetRule("Hex Life".parse().unwrap()), Command::Reshape(lifescope_testing::torus(30, 20))];
    assert_eq!(click(&mut window, "Use"), expected);
    assert!(window.state().0.document.viewport.camera.is_hexagonal());
}

#[test]
fn a_rule_with_many_states_has_a_palette_to_paint_from() {
    let mut window = window(1280.0, 800.0);
    assert!(window.query_by_label("Own colours").is_none());
    update(&mut window.state_mut().0, Action::SetRule("WireWorld".parse().unwrap()));
    window.run();
    click(&mut window, "State 2: electron tail");
    let at = pos2(700.0, 400.0);
    window.input_mut().events.extend([Event::PointerMoved(at), button(at, true), button(at, false)]);
    assert!(matches!(commands(&mut window)[..], [Command::Edit(Edit::Toggle { state: 2, .. })]));

    let colour_shown = |state: &State| state.appearance().colour_of(&state.document.setup.rule, 2);
    let rules_own = colour_shown(&window.state().0);
    let chosen =
        lifescope_window::storage::StateColour { rule: "WireWorld".into(), state: 2, colour: THEMES[1].1.live };
    window.state_mut().0.settings.state_colours.push(chosen);
    assert_eq!(colour_shown(&window.state().0), THEMES[1].1.live);
    window.run();
    click(&mut window, "Own colours");
    assert_eq!(colour_shown(&window.state().0), rules_own);

    update(&mut window.state_mut().0, Action::SetRule(Rule::LIFE));
    assert_eq!(window.state().0.forms.painted_state, 1);
}

#[test]
fn a_name_is_looked_for_and_a_zip_file_offers_its_patterns() {
    let mut window = window(1280.0, 800.0);
    click(&mut window, "Rule");
    window.state_mut().0.forms.rule = "Evoloop".into();
    assert_eq!(click(&mut window, "Use"), [Command::FindRule("Evoloop".into())]);

    let source = Source::file("two.zip");
    let patterns = vec!["a.rle".into(), "x/b.rle".into()];
    window.state_mut().0.archive =
        Some(lifescope_window::simulation::ArchiveChoice { source: source.clone(), patterns });
    window.run();
    let expected = Command::Load(Box::new(source.with_entry("x/b.rle")), Presentation::default());
    assert_eq!(click(&mut window, "x/b.rle"), [expected]);
    assert!(window.state().0.archive.is_none());
}

#[test]
fn the_other_panels_do_their_jobs() {
    let mut window = window(1280.0, 800.0);
    click(&mut window, "Grid");
    click(&mut window, "Wrap");
    assert_eq!(click(&mut window, "Apply"), [Command::Reshape(lifescope_testing::torus(1024, 1024))]);
    assert_eq!(click(&mut window, "CPU"), [Command::SwitchEngine(EngineChoice::Cpu)]);
    let fill = click(&mut window, "Fill");
    assert!(
        matches!(&fill[..], [Command::Refill { content, .. }] if *content == SourceKind::Soup { density: 0.5, seed: 0 })
    );

    click(&mut window, "Colours");
    click(&mut window, "Ember");
    assert_eq!(window.state().0.settings.palette, THEMES[1].1);
    click(&mut window, "Background #101010");
    assert_eq!(window.state().0.settings.palette.dead.to_string(), "#101010");

    click(&mut window, "Explore");
    assert_eq!(click(&mut window, "Go"), [Command::GoTo(1000)]);

    click(&mut window, "Compare");
    let mut no_adapter = EngineOptions::default();
    no_adapter.adapter = Some("no such adapter".into());
    window.state_mut().0.comparison.report =
        Some(Report::new(&Plan::new(&lifescope_simulator::Context::new(&no_adapter))));
    window.run();
    window.get_by_label("Copy table");
    click(&mut window, "Start comparison");
    window.get_by_label("Cancel comparison").click();
    window.run();
    assert_eq!(window.state().1, [Effect::CancelComparison]);
}

#[test]
fn a_census_is_sorted_and_each_click_on_a_kind_flies_to_the_next() {
    let mut window = window(1280.0, 800.0);
    click(&mut window, "Census");
    assert_eq!(click(&mut window, "Take census"), [Command::TakeCensus]);
    let places = [Rect::new(500, 0, 2, 2), Rect::new(0, 900, 2, 2)];
    let kinds = vec![
        KindCount { apgcode: "xs4_33".into(), count: 2, period: 1, places: places.into() },
        KindCount { apgcode: "xq4_153".into(), count: 1, period: 4, places: vec![Rect::new(0, 0, 3, 3)] },
    ];
    let moment = lifescope_simulator::Simulator::load(&Source::empty(), &EngineOptions::default()).unwrap().moment();
    window.state_mut().0.document.status.moment = Some(moment);
    let census = ObjectCensus { moment, rule: Rule::LIFE, kinds, first_unsettled: None, remarks: Vec::new() };
    update(&mut window.state_mut().0, Action::Reply(Reply::Counted(census.into())));
    window.run();
    for place in [places[0], places[1], places[0]] {
        click(&mut window, "block");
        for _ in 0..100 {
            update(&mut window.state_mut().0, Action::Navigate(Navigation::Tick(0.1)));
        }
        assert!(window.state().0.document.viewport.camera.shows(place));
    }
    let is_block_first =
        |window: &Harness<App>| window.get_by_label("block").rect().top() < window.get_by_label("glider").rect().top();
    assert!(is_block_first(&window));
    for (order, expected) in
        [("Most", false), ("Fewest", true), ("Rarest", false), ("Largest", false), ("A to Z", true)]
    {
        click(&mut window, order);
        assert_eq!(is_block_first(&window), expected, "{order}");
    }
    click(&mut window, "Ships");
    assert!(window.query_by_label("block").is_none());

    let mut from_menu = |entry: &str| {
        window.get_by_label("glider").click_secondary();
        window.run();
        window.get_by_label(entry).click();
        window.run();
        std::mem::take(&mut window.state_mut().1)
    };
    assert!(from_menu("Copy apgcode").contains(&Effect::WriteClipboard("xq4_153".into())));
    let rle = "x = 3, y = 3, rule = B3/S23\n3o$2bo$bo!\n";
    assert!(from_menu("Copy as RLE").contains(&Effect::WriteClipboard(rle.into())));
    assert!(from_menu("Open it alone").iter().any(|effect| matches!(effect, Effect::Simulate(_, Command::Load(..)))));
}

#[test]
fn a_saved_search_is_continued_and_kept_in_its_file_until_another_starts() {
    let mut window = window(1280.0, 800.0);
    let saved = Haul::open("tests/fixtures/search-2.json").unwrap();
    let reply = FileReply::OpenedSearch(saved.clone().into(), "mine.json".into());
    update(&mut window.state_mut().0, Action::FileReply(reply));
    window.run();
    window.get_by_label("Continue").click();
    window.run();
    let job = Job::Search { haul: saved.clone().into(), soups: 0..u64::MAX };
    assert!(window.state().1.contains(&Effect::StartExperiment(job)));

    let mut saves_after = |event: Experimenting| {
        let effects = update(&mut window.state_mut().0, Action::Experiment(event));
        effects.iter().any(|effect| matches!(effect, Effect::FileRequest(FileRequest::KeepSearch(..))))
    };
    let after = |seconds: u64| {
        let mut haul = saved.clone();
        haul.time += std::time::Duration::from_secs(seconds);
        Experimenting::Hauled(haul.into())
    };
    let ended = || Experimenting::Ended(Experiment::Search, None);
    let events =
        [after(5), after(11), after(12), ended(), Experimenting::Start(Experiment::Search), after(99), ended()];
    assert_eq!(events.map(&mut saves_after), [false, true, false, true, false, false, false]);
}

#[test]
fn a_search_and_a_sweep_start_and_stop() {
    let mut window = window(1280.0, 800.0);
    for (tab, name, experiment) in
        [("Search", "search", Experiment::Search), ("By density", "sweep", Experiment::Sweep)]
    {
        click(&mut window, tab);
        for verb in ["Start", "Stop"] {
            window.get_by_label(&format!("{verb} {name}")).click();
            window.run();
        }
        let effects = &window.state().1;
        assert!(matches!(&effects[0], Effect::StartExperiment(job) if job.experiment() == experiment));
        assert_eq!(effects[1], Effect::StopExperiment(experiment));
    }
}

#[test]
fn a_click_in_each_corner_hits_the_cell_under_it_at_any_scale() {
    let mut window = window(1280.0, 800.0);
    for scale in [1.0, 1.5, 2.0, 1.0] {
        window.set_pixels_per_point(scale);
        window.run();
        update(&mut window.state_mut().0, Action::Navigate(Navigation::CentreOn(Point::new(16_777_217, -5))));
        let camera = window.state().0.document.viewport.camera;
        let (inner, canvas): (Rect, _) = (camera.visible().grown(-4), window.get_by_label("Canvas").rect());
        for (x, y) in
            [(inner.left, inner.top), (inner.right, inner.top), (inner.left, inner.bottom), (inner.right, inner.bottom)]
        {
            let [left, top] = camera.pixel_of(Point::new(x, y)).map(|pixels| (pixels as f32 + 1.0) / scale);
            window
                .input_mut()
                .events
                .extend([true, false].map(|pressed| button(canvas.min + egui::vec2(left, top), pressed)));
            assert!(
                matches!(commands(&mut window)[..], [Command::Edit(Edit::Toggle { at, .. })] if at == Point::new(x, y)),
                "scale {scale}"
            );
        }
    }
}

#[test]
fn a_drag_within_one_frame_paints_and_one_from_a_panel_does_not() {
    let mut window = window(1280.0, 800.0);
    for (from, strokes) in [(pos2(500.0, 300.0), 1), (pos2(640.0, 790.0), 0)] {
        let to = pos2(620.0, 339.0);
        window.input_mut().events.extend([button(from, true), Event::PointerMoved(to), button(to, false)]);
        assert_eq!(commands(&mut window).len(), strokes);
    }
}

#[test]
fn a_second_button_does_not_leave_the_brush_stuck() {
    let (mut window, pos) = (window(1280.0, 800.0), pos2(500.0, 300.0));
    let right =
        |pressed| Event::PointerButton { pos, button: PointerButton::Secondary, pressed, modifiers: Modifiers::NONE };
    window.input_mut().events.extend([button(pos, true), right(true), right(false), button(pos, false)]);
    window.run();
    assert_eq!(window.state().0.document.painting.held(), None);
}

#[test]
fn a_window_with_no_room_for_the_canvas_recovers() {
    let mut window = window(200.0, 60.0);
    assert_eq!(window.state().0.document.viewport.camera.size(), [0.0; 2]);
    window.set_size(egui::vec2(1280.0, 800.0));
    window.run();
    assert!(window.state().0.document.viewport.camera.size().iter().all(|&side| side > 600.0));
}

#[test]
fn a_hensel_diagram_toggles_its_letter() {
    let mut window = window(1280.0, 800.0);
    click(&mut window, "Rule");
    click(&mut window, "2");
    click(&mut window, "Survives with 2i");
    click(&mut window, "4");
    assert_eq!(click(&mut window, "Survives with 4q"), [Command::SetRule("tlife".parse().unwrap())]);
}

#[test]
fn the_canvas_gets_about_half_of_a_small_window_and_no_bar_covers_the_minimap() {
    for (width, height) in [(1280.0, 720.0), (900.0, 600.0)] {
        // The harness keeps a margin of 8 points for itself.
        let mut window = window(width + 16.0, height + 16.0);
        let state = &mut window.state_mut().0;
        state.document.painting.selection = Some(Rect::new(0, 0, 5, 5));
        state.document.status.census = lifescope_simulator::Census::new(5, Some(Rect::centred(9000, 9000)));
        window.run();
        assert!(window.get_by_label("Canvas").rect().area() > 0.45 * width * height);
        let minimap = window.get_by_label("Minimap").rect();
        for button in ["Shrink to fit", "Step the selection", "Step outside the selection", "Done"] {
            assert!(!window.get_by_label(button).rect().intersects(minimap), "{button}");
        }
        click(&mut window, "Hide or show the panels");
        assert!(window.get_by_label("Canvas").rect().area() > 0.9 * width * height);
    }
}

#[test]
fn an_embedded_page_has_only_its_bar() {
    let mut window = window(400.0, 300.0);
    window.state_mut().0.host.is_embedded = true;
    window.run();
    assert_eq!(window.get_all_by_role(egui::Role::Button).count(), 6);
    assert_eq!(click(&mut window, "Step"), [Command::Step(1)]);
    window.get_by_label("Open in Lifescope").click();
    window.run();
    assert!(window.state().1.contains(&Effect::OpenWholePage));
}

#[test]
fn no_control_is_out_of_reach_from_640_points() {
    for width in [640.0, 720.0, 900.0, 1240.0] {
        let mut window = window(width, 800.0);
        let state = &mut window.state_mut().0;
        update(state, Action::Documents(lifescope_window::state::DocumentAction::New));
        update(state, Action::SetRule("LifeHistory".parse().unwrap()));
        state.document.painting.selection = Some(Rect::new(0, 0, 5, 5));
        state.settings.show_sidebar = false;
        for (panel, name) in Vec::from_iter(panels::panels_for(state).map(|button| (button.panel, button.name))) {
            click(&mut window, name);
            assert!(window.state().0.settings.shows(panel), "{panel:?}");
            for role in [egui::Role::Button, egui::Role::TextInput, egui::Role::CheckBox] {
                for control in window.query_all_by_role(role) {
                    assert!((0.0..=width).contains(&control.rect().right()), "{width}, {panel:?}: {control:?}");
                }
            }
        }
        for name in ["Clear", "Paste", "Copy link", "Own colours", "State 6: wall"] {
            assert!(window.get_by_label(name).rect().bottom() <= window.get_by_label("Canvas").rect().top(), "{name}");
        }
    }
}
