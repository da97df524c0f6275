//! The user's colours.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, invalid};

/// A colour is red, green and blue in sRGB.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Colour(pub [u8; 3]);

impl Colour {
    pub const BLACK: Self = Self::hex(0);
    pub const WHITE: Self = Self::hex(0xffffff);

    pub const fn hex(value: u32) -> Self {
        let [_, red, green, blue] = value.to_be_bytes();
        Self([red, green, blue])
    }

    /// Returns the colour that is `share` of the way to `other`.
    pub fn mixed(self, other: Self, share: f32) -> Self {
        let mix = |part: usize| f32::from(self.0[part]) * (1.0 - share) + f32::from(other.0[part]) * share;
        Self([0, 1, 2].map(|part| mix(part).round() as u8))
    }

    pub fn is_light(self) -> bool {
        self.distance(Self::WHITE) < self.distance(Self::BLACK)
    }

    /// Returns the colour itself, or a darker or lighter one if it would hardly show on `background`.
    pub fn visible_on(self, background: Self) -> Self {
        const LEAST_DISTANCE: u32 = 70;
        let opposite = if background.is_light() { Self::BLACK } else { Self::WHITE };
        if self.distance(background) < LEAST_DISTANCE.pow(2) { self.mixed(opposite, 0.45) } else { self }
    }

    /// Returns the square of the distance between two colours.
    pub fn distance(self, other: Self) -> u32 {
        (0..3).map(|part| u32::from(self.0[part].abs_diff(other.0[part])).pow(2)).sum()
    }
}

impl FromStr for Colour {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let digits = text.trim().trim_start_matches('#');
        let full: String =
            if digits.len() == 3 { digits.chars().flat_map(|digit| [digit; 2]).collect() } else { digits.into() };
        let is_hex = full.len() == 6 && full.bytes().all(|digit| digit.is_ascii_hexdigit());
        match u32::from_str_radix(&full, 16) {
            Ok(value) if is_hex => Ok(Self::hex(value)),
            _ => Err(invalid!("expected a colour such as '#33ccff'")),
        }
    }
}

impl TryFrom<String> for Colour {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Colour> for String {
    fn from(colour: Colour) -> Self {
        colour.to_string()
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self([red, green, blue]) = self;
        write!(out, "#{red:02x}{green:02x}{blue:02x}")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Palette {
    pub live: Colour,
    pub dead: Colour,
    pub lines: Colour,
}

impl Default for Palette {
    fn default() -> Self {
        THEMES[0].1
    }
}

impl Palette {
    pub fn theme(name: &str) -> Result<Self> {
        match THEMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            Some(&(_, palette)) => Ok(palette),
            None => Err(invalid!("the themes are {}", THEMES.map(|(name, _)| name).join(", "))),
        }
    }

    /// Returns a second hue that goes with the live colour. For a grey, which has none, it is a warm one.
    pub fn ember(&self) -> Colour {
        const WARM: Colour = Colour::hex(0xff8033);
        let Colour([red, green, blue]) = self.live;
        let away_from_green = Colour(if red < blue { [blue, red, green] } else { [green, blue, red] });
        let turned = self.live.mixed(away_from_green, 0.8);
        let difference = (turned.distance(self.live) as f32).sqrt() / 255.0;
        WARM.mixed(turned, (4.0 * difference).min(1.0))
    }

    /// Returns the colour in which activity glows: a warm one, unless the cells are warm themselves.
    pub fn heat(&self) -> Colour {
        const FIRE: Colour = Colour::hex(0xff9a3c);
        const ICE: Colour = Colour::hex(0x7cc8ff);
        if self.live.distance(FIRE) < 110 * 110 { ICE } else { FIRE }
    }

    /// Replaces the colours of cells and background. A new background gets grid lines that suit it.
    pub fn recoloured(self, live: Option<Colour>, dead: Option<Colour>) -> Self {
        const LINE_CONTRAST: u8 = 36;
        let live = live.unwrap_or(self.live);
        let dead = dead.unwrap_or(self.dead);
        let toward_grey = |part: u8| if part < 128 { part + LINE_CONTRAST } else { part - LINE_CONTRAST };
        let lines = if dead == self.dead { self.lines } else { Colour(dead.0.map(toward_grey)) };
        Self { live, dead, lines }
    }
}

const fn palette(live: u32, dead: u32, lines: u32) -> Palette {
    Palette { live: Colour::hex(live), dead: Colour::hex(dead), lines: Colour::hex(lines) }
}

pub const THEMES: [(&str, Palette); 6] = [
    ("Lagoon", palette(0x5eead4, 0x0a1018, 0x24323f)),
    ("Ember", palette(0xffb454, 0x160d0a, 0x3d2a20)),
    ("Phosphor", palette(0x6dff7a, 0x040b05, 0x17351b)),
    ("Orchid", palette(0xf5a3ff, 0x130b1e, 0x35264a)),
    ("Blueprint", palette(0xffffff, 0x123f7d, 0x3a66a3)),
    ("Paper", palette(0x1d2430, 0xf6f2e8, 0xcfc8b6)),
];
