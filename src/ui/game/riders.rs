//! The colour and the name of each rider, which the arena and the scores share.

use egui::Color32;
use lifescope_core::colour::{Colour, Palette};
use lifescope_window::tron::Game;

use crate::ui::style;

/// These colours are for all riders but the first, who has the colour of the user's cells.
const COLOURS: [u32; 6] = [0xff9f43, 0xc084fc, 0x60a5fa, 0xf472b6, 0xa3e635, 0x94a3b8];

const DARK_CELLS_RIDER: u32 = 0x0d9488;

/// No rival gets the colour nearest to the user's own.
pub(super) fn colour_of(index: usize, palette: Palette) -> Color32 {
    if index == 0 {
        // A rider also has to show on the black of its own head, and in the panel.
        return style::colour(if palette.live.distance(Colour::BLACK) > 130 * 130 {
            palette.live
        } else {
            Colour::hex(DARK_CELLS_RIDER)
        });
    }
    let mut colours = COLOURS.map(Colour::hex);
    let nearest = (0..colours.len()).min_by_key(|&at| colours[at].distance(palette.live)).unwrap_or(0);
    // The nearest colour goes to the end of the list, where it is used last.
    colours[nearest..].rotate_left(1);
    style::colour(colours[index - 1])
}

pub(super) fn name_of(index: usize, game: &Game) -> String {
    let players = game.players();
    match index {
        0 if players == 1 => "You".into(),
        _ if index < players => format!("Player {}", index + 1),
        _ => format!("Bot {}", index + 1 - players),
    }
}
