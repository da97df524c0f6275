//! The window while Tron is played: a panel of scores and choices, and the arena.

mod announcements;
mod arena;
mod board;
mod panel;
mod riders;
mod swipes;

use egui::{CentralPanel, Event, Key, Ui};
use lifescope_window::state::{Action, Playing, State};
use lifescope_window::tron::{Direction, Game};

use super::screen_kind::is_a_phone;
use super::{Actions, sidebar};

pub(super) fn show(ui: &mut Ui, state: &State, game: &Game, actions: &mut Actions) {
    if is_a_phone(ui.ctx()) {
        panel::show_on_a_phone(ui, state, game, actions);
    } else {
        sidebar(ui, |ui| panel::show(ui, state, game, actions));
    }
    CentralPanel::no_frame().show(ui, |ui| arena::show(ui, state, game, actions));
}

pub(super) fn for_event(event: &Event) -> Option<Action> {
    let playing = match *event {
        Event::Key { key: Key::F11, pressed: true, .. } => return Some(Action::ToggleFullScreen),
        Event::WindowFocused(false) => Playing::Pause,
        // Steering keys are known by their place, so that WASD is the same four keys on every layout.
        Event::Key { key, physical_key, pressed: true, modifiers, .. } if !modifiers.command => {
            physical_key.and_then(steering).or_else(|| steering(key)).or_else(|| command(key))?
        }
        _ => return None,
    };
    Some(Action::Play(playing))
}

fn steering(key: Key) -> Option<Playing> {
    let sets = [[Key::ArrowUp, Key::ArrowRight, Key::ArrowDown, Key::ArrowLeft], [Key::W, Key::D, Key::S, Key::A]];
    for (player, keys) in sets.iter().enumerate() {
        if let Some(index) = keys.iter().position(|&known| known == key) {
            return Some(Playing::Steer { player, direction: Direction::ALL[index] });
        }
    }
    None
}

fn command(key: Key) -> Option<Playing> {
    Some(match key {
        Key::Space | Key::Enter | Key::P => Playing::Proceed,
        Key::R => Playing::Restart,
        Key::M => Playing::ToggleMute,
        Key::Escape => Playing::Leave,
        _ => return None,
    })
}
