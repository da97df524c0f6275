//! The settings file. Users keep it, so every version must stay readable.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use super::{Home, make_folder_for};
use crate::atomic_file::{cannot_write, write_atomically};
use crate::error::{Error, Result};
use crate::grid::Colouring;
use crate::palette::Palette;
use crate::tron::{Arena, Lineup};

const VERSION: i64 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Tool {
    Brush,
    Spray,
    Line,
    Rectangle,
    Select,
    Pan,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Tab {
    Patterns,
    Grid,
    Rule,
    Colours,
    Explore,
    Measure,
    Files,
    Compare,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct BestScores {
    best_classic: u32,
    best_devour: u32,
    best_living: u32,
}

impl BestScores {
    pub fn of(mut self, arena: Arena) -> u32 {
        *self.entry(arena)
    }

    pub fn record(&mut self, arena: Arena, score: u32) {
        *self.entry(arena) = self.of(arena).max(score);
    }

    fn entry(&mut self, arena: Arena) -> &mut u32 {
        match arena {
            Arena::Classic => &mut self.best_classic,
            Arena::Devour => &mut self.best_devour,
            Arena::Living => &mut self.best_living,
        }
    }
}

/// The names of the fields are the keys of the file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    #[serde(flatten)]
    pub palette: Palette,
    pub colouring: Colouring,
    pub show_lines: bool,
    pub show_graph: bool,
    /// Generations a second, or 0 for as many as there can be.
    pub speed: u32,
    pub tool: Tool,
    pub brush: u16,
    pub tab: Tab,
    /// In points, when it is not maximised.
    pub window: [u16; 2],
    pub maximised: bool,
    /// Newest first.
    pub recent: Vec<PathBuf>,
    #[serde(flatten)]
    pub tron: Lineup,
    #[serde(flatten)]
    pub best: BestScores,
    pub muted: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            palette: Palette::default(),
            colouring: Colouring::Flat,
            show_lines: true,
            show_graph: false,
            speed: 30,
            tool: Tool::Brush,
            brush: 1,
            tab: Tab::Patterns,
            window: [1280, 800],
            maximised: false,
            recent: Vec::new(),
            tron: Lineup::default(),
            best: BestScores::default(),
            muted: false,
        }
    }
}

/// What is where the settings belong.
enum Stored {
    Sound(Table, Settings),
    /// A damaged file was, and has been moved. The text says so.
    SetAside(String),
}

impl Home {
    /// With a notice if the file could not be used.
    pub fn load_settings(&self) -> (Settings, Option<String>) {
        match read(&self.settings_path()) {
            Ok(Stored::Sound(_, settings)) => (settings, None),
            Ok(Stored::SetAside(notice)) => (Settings::default(), Some(notice)),
            Err(error) => (Settings::default(), Some(format!("The default settings are in use: {error}"))),
        }
    }

    /// Writes only what differs from `old`. So whatever another window has changed stays, and
    /// what the command line has overridden never gets in. Returns a notice, as loading does.
    pub(super) fn save_settings(&self, old: &Settings, new: &Settings) -> Result<Option<String>> {
        let path = self.settings_path();
        let (mut table, notice) = match read(&path)? {
            Stored::Sound(table, _) => (table, None),
            Stored::SetAside(notice) => (Table::new(), Some(notice)),
        };
        let as_table =
            |settings| Table::try_from(settings).map_err(|cause| cannot_write(&path, &io::Error::other(cause)));
        let old = as_table(old)?;
        table.extend(as_table(new)?.into_iter().filter(|(key, value)| old.get(key) != Some(value)));
        table.insert("version".into(), VERSION.into());
        make_folder_for(&path)?;
        write_atomically(&path, |file| Ok(write!(file, "{table}")?)).map(|()| notice)
    }

    fn settings_path(&self) -> PathBuf {
        self.config.join("settings.toml")
    }
}

/// Fails for a file that must be left as it is.
fn read(path: &Path) -> Result<Stored> {
    let bytes = match fs::read(path) {
        Ok(bytes) => bytes,
        Err(cause) if cause.kind() == ErrorKind::NotFound => Vec::new(),
        Err(cause) => return Err(Error::File(format!("cannot read {}: {cause}", path.display()))),
    };
    let table = toml::from_slice::<Table>(&bytes);
    if table.as_ref().ok().and_then(|table| table.get("version")).and_then(Value::as_integer) > Some(VERSION) {
        return Err(Error::File(format!("{} is from a newer Lifescope, and is left as it is", path.display())));
    }
    let cause = match table.and_then(|table| Ok(Stored::Sound(table.clone(), table.try_into()?))) {
        Ok(sound) => return Ok(sound),
        Err(cause) => cause,
    };
    let mut names = (1..).map(|number| path.with_extension(format!("damaged-{number}.toml")));
    let aside = names.find(|name| !name.exists()).expect("the numbers do not end");
    fs::rename(path, &aside).map_err(|cause| cannot_write(&aside, &cause))?;
    let cause = cause.message().trim();
    Ok(Stored::SetAside(format!("The settings file was damaged ({cause}). It has been kept as {}.", aside.display())))
}
