//! The window while Tron is played: a panel of scores and choices, and the arena.

mod arena;
mod panel;

use egui::{CentralPanel, Color32, Event, Key, Ui};

use super::{Actions, sidebar, style};
use crate::palette::Palette;
use crate::state::{Action, Playing, State};
use crate::tron::{Direction, Game};

/// For all riders but the first, who has the colour of the user's cells.
const COLOURS: [u32; 6] = [0xff9f43, 0xc084fc, 0x60a5fa, 0xf472b6, 0xa3e635, 0x94a3b8];

pub(super) fn show(ui: &mut Ui, state: &State, game: &Game, actions: &mut Actions) {
    sidebar(ui, |ui| panel::show(ui, state, game, actions));
    CentralPanel::no_frame().show(ui, |ui| arena::show(ui, state, game, actions));
}

pub(super) fn for_event(event: &Event) -> Option<Action> {
    let playing = match *event {
        Event::WindowFocused(false) => Playing::Pause,
        // By place, so that WASD is the same four keys on every layout.
        Event::Key { key, physical_key, pressed: true, modifiers, .. } if !modifiers.command => {
            physical_key.and_then(steering).or_else(|| steering(key)).or_else(|| command(key))?
        }
        _ => return None,
    };
    Some(Action::Play(playing))
}

fn steering(key: Key) -> Option<Playing> {
    let sets = [[Key::ArrowUp, Key::ArrowRight, Key::ArrowDown, Key::ArrowLeft], [Key::W, Key::D, Key::S, Key::A]];
    let index = sets.as_flattened().iter().position(|&known| known == key)?;
    Some(Playing::Steer { player: index / 4, direction: Direction::ALL[index % 4] })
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

/// No rival gets the colour nearest to the user's own.
fn colour_of(index: usize, palette: Palette) -> Color32 {
    let mut colours = Vec::from(COLOURS.map(crate::palette::Colour::hex));
    let likeness = |&at: &usize| colours[at].distance(palette.live);
    let nearest = (0..colours.len()).min_by_key(likeness).unwrap_or(0);
    colours[nearest..].rotate_left(1);
    style::colour(index.checked_sub(1).map_or(palette.live, |rival| colours[rival]))
}

fn name_of(index: usize, game: &Game) -> String {
    let players = game.players();
    match index {
        0 if players == 1 => "You".into(),
        _ if index < players => format!("Player {}", index + 1),
        _ => format!("Bot {}", index + 1 - players),
    }
}
