//! The user's colours. Imports only `error`.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, invalid};

/// Red, green and blue in sRGB.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Colour(pub [u8; 3]);

impl Colour {
    pub const fn hex(value: u32) -> Self {
        let [_, red, green, blue] = value.to_be_bytes();
        Self([red, green, blue])
    }

    /// Squared.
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
        let value = u32::from_str_radix(&full, 16).ok().filter(|_| is_hex);
        value.map(Self::hex).ok_or_else(|| invalid!("expected a colour such as '#33ccff'"))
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
pub(crate) struct Palette {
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
        let theme = THEMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        theme
            .map(|&(_, palette)| palette)
            .ok_or_else(|| invalid!("the themes are {}", THEMES.map(|(name, _)| name).join(", ")))
    }

    /// With other cells and background. A new background gets grid lines that suit it.
    pub fn recoloured(self, live: Option<Colour>, dead: Option<Colour>) -> Self {
        let (live, dead) = (live.unwrap_or(self.live), dead.unwrap_or(self.dead));
        let toward_grey = Colour(dead.0.map(|part| if part < 128 { part + 36 } else { part - 36 }));
        Self { live, dead, lines: if dead == self.dead { self.lines } else { toward_grey } }
    }
}

const fn palette(live: u32, dead: u32, lines: u32) -> Palette {
    Palette { live: Colour::hex(live), dead: Colour::hex(dead), lines: Colour::hex(lines) }
}

pub(crate) const THEMES: [(&str, Palette); 6] = [
    ("Lagoon", palette(0x5eead4, 0x0a1018, 0x24323f)),
    ("Ember", palette(0xffb454, 0x160d0a, 0x3d2a20)),
    ("Phosphor", palette(0x6dff7a, 0x040b05, 0x17351b)),
    ("Orchid", palette(0xf5a3ff, 0x130b1e, 0x35264a)),
    ("Blueprint", palette(0xffffff, 0x123f7d, 0x3a66a3)),
    ("Paper", palette(0x1d2430, 0xf6f2e8, 0xcfc8b6)),
];
