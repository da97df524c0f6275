//! Well-known patterns that travel inside the program.

mod catalogue;
mod presentation;
mod soups;

use std::fmt;

pub use catalogue::PRESETS;
use lifescope_core::error::{Result, invalid};
use lifescope_core::grid::Cells;
use lifescope_core::text::{grouped, names};
pub use soups::{SOUP_PRESETS, SoupPreset};

use super::{Metadata, Pattern, Reader};

#[derive(Debug, PartialEq, Eq)]
pub struct Preset {
    pub name: &'static str,
    pub behaviour: Behaviour,
    pub remark: &'static str,
    pub finder: &'static str,
    rle: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Behaviour {
    Still,
    Oscillator {
        period: u64,
    },
    Spaceship {
        period: u64,
        dx: i64,
        dy: i64,
    },
    /// A gun fires one glider each period.
    Gun {
        period: u64,
    },
    /// A methuselah settles after `lifespan` generations, with this population.
    Methuselah {
        lifespan: u64,
        population: u64,
    },
    /// In the long run, the pattern gains this many cells each period.
    Growth {
        period: u64,
        gain: u64,
    },
    /// The pattern spreads, and has this population in this generation.
    Spreading {
        generation: u64,
        population: u64,
    },
}

impl Behaviour {
    /// Returns the heading that patterns of this kind stand under.
    fn kind(self) -> &'static str {
        match self {
            Self::Still => "Still lifes",
            Self::Oscillator { .. } => "Oscillators",
            Self::Spaceship { .. } => "Spaceships",
            Self::Gun { .. } => "Guns",
            Self::Methuselah { .. } => "Methuselahs",
            Self::Growth { .. } | Self::Spreading { .. } => "Growth",
        }
    }
}

impl fmt::Display for Behaviour {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Still => write!(out, "Never changes."),
            Self::Oscillator { period } => write!(out, "Repeats every {period} generations."),
            Self::Spaceship { period, dx, dy } => {
                let cells = dx.abs().max(dy.abs());
                let plural = if cells == 1 { "" } else { "s" };
                let way = if dx * dy == 0 { "" } else { " diagonally" };
                write!(out, "Moves {cells} cell{plural}{way} every {period} generations.")
            }
            Self::Gun { period } => write!(out, "Fires a glider every {period} generations."),
            Self::Methuselah { lifespan, population: 0 } => write!(out, "Vanishes after {lifespan} generations."),
            Self::Methuselah { lifespan, population } => {
                write!(out, "Settles after {} generations into {} cells.", grouped(lifespan), grouped(population))
            }
            Self::Growth { period, gain } => write!(out, "Gains {gain} cells every {period} generations."),
            Self::Spreading { generation, population } => {
                write!(out, "Has {} cells in generation {}.", grouped(population), grouped(generation))
            }
        }
    }
}

const NICKNAMES: [(&str, &str); 4] = [
    ("lwss", "Lightweight spaceship"),
    ("mwss", "Middleweight spaceship"),
    ("hwss", "Heavyweight spaceship"),
    ("gospergun", "Gosper glider gun"),
];

impl Preset {
    pub fn find(name: &str) -> Result<&'static Self> {
        names::find(name, PRESETS, |preset| preset.name, &NICKNAMES).ok_or_else(|| {
            let names = PRESETS.iter().map(|preset| preset.name.to_lowercase().replace(' ', "-").replace('\'', ""));
            invalid!("there is no preset '{name}'; there are: {}", Vec::from_iter(names).join(", "))
        })
    }

    /// Returns the heading that it stands under. Only a pattern under another rule than Life names its rule.
    pub fn heading(&self) -> &'static str {
        if self.rle.contains("rule") { "Other rules" } else { self.behaviour.kind() }
    }

    /// Says what the pattern does and who found it.
    pub fn description(&self) -> String {
        format!("{} {} Found by {}.", self.remark, self.behaviour, self.finder)
    }

    pub fn cells(&self) -> Cells {
        Pattern::collect(self.bare_reader()).expect("presets are tested").cells().clone()
    }

    pub fn reader(&self) -> Reader<'static> {
        let mut reader = self.bare_reader();
        let bounds = self.cells().bounds().expect("presets are not empty");
        reader.header.size = [bounds.width() as u64, bounds.height() as u64];
        reader.header.metadata =
            Metadata { name: Some(self.name.into()), comments: vec![self.description()], ..Metadata::default() };
        reader
    }

    fn bare_reader(&self) -> Reader<'static> {
        let mut reader = Reader::from_bytes(self.name, self.rle.as_bytes()).expect("presets are tested");
        // No file of the same name takes the place of a preset's rule.
        reader.header.known_rule = reader.header.rule().ok();
        reader
    }
}
