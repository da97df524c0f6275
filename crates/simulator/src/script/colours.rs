//! Reads the themes and colours of a script.

use lifescope_core::colour::Colour;
use lifescope_core::presentation::{Colouring, Presentation};

use super::words::Words;

/// LifeViewer's themes in the order of their numbers, as nearly as they can be shown here: cells, background and mode.
const THEMES: [(&str, u32, u32, Colouring); 20] = [
    ("Mono", 0xffffff, 0x000000, Colouring::Flat),
    ("Blues", 0x00ffff, 0x000000, Colouring::Trails),
    ("Fire", 0xff9000, 0x000000, Colouring::Trails),
    ("Poison", 0x00ffff, 0x000000, Colouring::Trails),
    ("Yellow", 0xffff00, 0x002080, Colouring::Trails),
    ("Gray", 0xb0b0b0, 0x000000, Colouring::Trails),
    ("Inverse", 0x000000, 0xffffff, Colouring::Flat),
    ("Day", 0x0000ff, 0xffffff, Colouring::Trails),
    ("Occupied", 0xf0f0f0, 0x000000, Colouring::Trails),
    ("Red", 0xf0f0f0, 0x000000, Colouring::Trails),
    ("LifeHistory", 0x00f000, 0x000000, Colouring::Trails),
    ("Generations", 0xffff00, 0x000000, Colouring::Trails),
    ("Golly", 0xffffff, 0x303030, Colouring::Flat),
    ("MCell", 0xffff00, 0x000000, Colouring::Flat),
    ("Catagolue", 0x000000, 0xc0ffee, Colouring::Flat),
    ("Caterer", 0xffffff, 0x36393e, Colouring::Flat),
    ("Life32", 0x000080, 0xffffff, Colouring::Flat),
    ("Margolus", 0xffff00, 0x000000, Colouring::Trails),
    ("PCA", 0xb0b0b0, 0x000000, Colouring::Trails),
    ("Book", 0x000000, 0xffffff, Colouring::Trails),
];

/// These are the states of a History rule, from 0 on.
const HISTORY_STATES: [&str; 7] = ["OFF", "ON", "HISTORY", "MARK1", "MARKOFF", "MARK2", "KILL"];

pub(super) fn read_theme(words: &mut Words, presentation: &mut Presentation) -> Option<()> {
    let by_name = |word: &str| THEMES.iter().find(|(name, ..)| name.eq_ignore_ascii_case(word));
    let &(_, live, dead, colouring) =
        words.take_if(|word| word.parse().map_or_else(|_| by_name(word), |number: usize| THEMES.get(number)))?;
    presentation.live = Some(Colour::hex(live));
    presentation.dead = Some(Colour::hex(dead));
    presentation.colouring = Some(colouring);
    Some(())
}

/// Reads red, green and blue, or else a colour as CSS writes it.
pub(super) fn read_colour(words: &mut Words) -> Option<Colour> {
    let mut part = || words.whole(0..=255).map(|part| part as u8);
    if let Some(red) = part() {
        return Some(Colour([red, part()?, part()?]));
    }
    let parts = words.take_if(|word| color::parse_color(word).ok())?.to_alpha_color::<color::Srgb>().to_rgba8();
    Some(Colour([parts.r, parts.g, parts.b]))
}

/// Returns `None` if nothing here has a colour for `what`.
pub(super) fn set_colour(presentation: &mut Presentation, what: &str, colour: Colour) -> Option<()> {
    match what {
        "ALIVE" => presentation.live = Some(colour),
        "BACKGROUND" => presentation.dead = Some(colour),
        // This is for cells that have died, which are background here.
        "DEAD" => _ = presentation.dead.get_or_insert(colour),
        "GRID" => presentation.lines = Some(colour),
        _ => {
            let named = || HISTORY_STATES.iter().position(|&name| name == what).map(|state| state as u8);
            presentation.state_colours.insert(what.parse().ok().or_else(named)?, colour);
        }
    }
    Some(())
}
