//! The layout for fingers.

use egui::{Role, TouchDeviceId, TouchId, TouchPhase};
use egui_kittest::kittest::NodeT;
use lifescope_window::tron::Arena;

use super::live::with_window;
use super::*;

const SCREENS: [(f32, f32); 5] = [(320.0, 568.0), (390.0, 720.0), (568.0, 320.0), (844.0, 390.0), (768.0, 1024.0)];

fn phone((width, height): (f32, f32)) -> Harness<'static, App> {
    // The harness keeps a margin of 8 points for itself.
    let mut window = window(width + 16.0, height + 16.0);
    fit_fingers(&window.ctx);
    let state = &mut window.state_mut().0;
    state.host.page_address = Some("https://example.org/".into());
    state.settings.show_sidebar = false;
    window.run();
    window
}

fn assert_fits_fingers(window: &Harness<App>, (width, _): (f32, f32)) {
    for role in [Role::Button, Role::TextInput, Role::CheckBox, Role::Slider] {
        for control in window.query_all_by_role(role) {
            let rect = control.rect();
            let name = control.accesskit_node().label();
            assert!(rect.left() >= 0.0 && rect.right() <= width + 16.0, "{width}: {name:?} is at {rect:?}");
            assert!(rect.width() >= 38.0 && rect.height() >= 43.0, "{width}: {name:?} is {:?}", rect.size());
        }
    }
    for word in ["lick", "Ctrl", "Esc", "Space)", "mouse", "right button", "WASD", "Point at"] {
        assert!(window.query_all_by_label_contains(word).next().is_none(), "{word}");
    }
}

#[test]
fn the_cells_get_most_of_the_screen_and_every_control_fits_a_finger() {
    for screen in SCREENS {
        let mut window = phone(screen);
        assert!(window.get_by_label("Canvas").rect().area() > 0.75 * screen.0 * screen.1, "{screen:?}");
        for menu in ["Tools", "More", "Speed and time", "Panels"] {
            click(&mut window, menu);
            assert_fits_fingers(&window, screen);
            click(&mut window, menu);
        }
        for button in Vec::from_iter(panels::panels_for(&window.state().0)) {
            click(&mut window, "Panels");
            window.get_all_by_role_and_label(Role::Button, button.name).last().unwrap().click();
            window.run();
            assert!(window.state().0.settings.shows(button.panel), "{}", button.name);
            assert!(window.get_by_label("Canvas").rect().area() > 0.27 * screen.0 * screen.1, "{screen:?}");
            assert_fits_fingers(&window, screen);
        }
    }
}

#[test]
fn patterns_the_graph_and_the_games_score_show_without_scrolling() {
    for screen in SCREENS {
        let mut window = phone(screen);
        click(&mut window, "Panels");
        click(&mut window, "Patterns");
        let first = window.get_by_label(lifescope_formats::PRESETS[0].name).rect();
        assert!(first.bottom() < window.get_by_label("Generation").rect().top(), "{screen:?}");

        click(&mut window, "Panels");
        click(&mut window, "Identify");
        click(&mut window, "Run until it settles");
        assert!(window.query_by_label("Export CSV").is_some() && window.query_by_label("Close the panel").is_none());

        let state = &mut window.state_mut().0;
        (state.settings.tron.arena, state.settings.tron.bots) = (Arena::Devour, 5);
        update(state, Action::Reply(Reply::Surveyed { pattern: None, seed: 1 }));
        window.run();
        click(&mut window, "Arena and bots");
        for text in ["45 s", "You: 0", "Bot 5: 0"] {
            assert!(window.ctx.content_rect().contains_rect(window.get_by_label_contains(text).rect()), "{text}");
        }
        assert_fits_fingers(&window, screen);
    }
}

#[test]
fn a_pinch_paints_nothing_even_if_one_finger_lands_first() {
    with_window(|live| {
        live.load("2o$2o!");
        let fingers = [(0, TouchPhase::Start, 500.0), (0, TouchPhase::Move, 600.0), (1, TouchPhase::Start, 700.0)];
        for (id, phase, x) in fingers.into_iter().chain([(0, TouchPhase::End, 600.0), (1, TouchPhase::End, 700.0)]) {
            let (device_id, id) = (TouchDeviceId(0), TouchId(id));
            live.window.event(Event::Touch { device_id, id, phase, pos: pos2(x, 200.0), force: None });
            live.catch_up();
            assert_eq!(live.cells() == "2o$2o!", phase != TouchPhase::Move);
        }
    });
}
