//! Reads and writes the settings. Users keep the file, so every version must stay readable.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use lifescope_core::error::{Error, Result};
use lifescope_core::files::write_atomically;
use lifescope_core::platform::fs;
use toml::{Table, Value};

use super::{Settings, Storage, first_free, make_folder_for};

const VERSION: i64 = 1;

/// Says what was found where the settings belong.
enum Stored {
    Valid(Table, Settings),
    /// The file was damaged and has been moved, as this notice tells the user.
    SetAside(String),
}

impl Storage {
    /// Returns the settings, with a notice if the file could not be used.
    pub fn load_settings(&self) -> (Settings, Option<String>) {
        match read(&self.settings_path()) {
            Ok(Stored::Valid(_, settings)) => (settings, None),
            Ok(Stored::SetAside(notice)) => (Settings::default(), Some(notice)),
            Err(error) => (Settings::default(), Some(format!("The default settings are in use: {error}"))),
        }
    }

    /// Writes only what differs from `old`. So whatever another window has changed stays, and
    /// what the command line has overridden never gets in. Returns a notice, as loading does.
    pub(super) fn save_settings(&self, old: &Settings, new: &Settings) -> Result<Option<String>> {
        let path = self.settings_path();
        let (mut table, notice) = match read(&path)? {
            Stored::Valid(table, _) => (table, None),
            Stored::SetAside(notice) => (Table::new(), Some(notice)),
        };
        let as_table =
            |settings| Table::try_from(settings).map_err(|cause| Error::cannot_write(&path, &io::Error::other(cause)));
        let old = as_table(old)?;
        for (key, value) in as_table(new)? {
            if old.get(&key) != Some(&value) {
                table.insert(key, value);
            }
        }
        table.insert("version".into(), VERSION.into());
        make_folder_for(&path)?;
        write_atomically(&path, |file| Ok(write!(file, "{table}")?))?;
        Ok(notice)
    }

    fn settings_path(&self) -> PathBuf {
        self.config.join("settings.toml")
    }
}

/// Reading fails only for a file that must be left as it is.
fn read(path: &Path) -> Result<Stored> {
    let bytes = match fs::read(path) {
        Ok(bytes) => bytes,
        Err(cause) if cause.kind() == ErrorKind::NotFound => Vec::new(),
        Err(cause) => return Err(Error::cannot_read(path, &cause)),
    };
    let table = toml::from_slice::<Table>(&bytes);
    if table.as_ref().is_ok_and(is_from_newer_version) {
        return Err(Error::file(
            Some(path),
            format!("{} is from a newer Lifescope, and is left as it is", path.display()),
        ));
    }
    match table.and_then(with_settings) {
        Ok(valid) => Ok(valid),
        Err(cause) => set_aside(path, &cause),
    }
}

fn is_from_newer_version(table: &Table) -> bool {
    table.get("version").and_then(Value::as_integer).is_some_and(|version| version > VERSION)
}

fn with_settings(table: Table) -> std::result::Result<Stored, toml::de::Error> {
    let settings = table.clone().try_into()?;
    Ok(Stored::Valid(table, settings))
}

/// Moves a damaged file to a name that is free, so that the user can still mend it.
fn set_aside(path: &Path, cause: &toml::de::Error) -> Result<Stored> {
    let aside = first_free(|number| path.with_extension(format!("damaged-{number}.toml")));
    fs::rename(path, &aside).map_err(|cause| Error::cannot_write(&aside, &cause))?;
    let cause = cause.message().trim();
    Ok(Stored::SetAside(format!("The settings file was damaged ({cause}). It has been kept as {}.", aside.display())))
}
