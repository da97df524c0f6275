//! A thread for the window's small dealings with files, so that a slow disk delays no frame.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::{Found, Home, NewPreset, Orphan, OwnPreset, Recovery, Settings, browsing};
use crate::error::Result;

/// Dragging a slider changes the settings in every frame. They are written this long after.
const SETTINGS_DELAY: Duration = Duration::from_millis(300);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Chore {
    SaveSettings(Settings),
    ListPresets,
    AddPreset(NewPreset),
    RenamePreset(PathBuf, String),
    DeletePreset(PathBuf),
    ListOrphans,
    DiscardOrphan(PathBuf),
    LookUp { folder: PathBuf, typed: PathBuf, extension: Option<&'static str> },
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Done {
    Presets(Vec<OwnPreset>),
    Orphans(Vec<Orphan>),
    LookedUp(Result<Found>),
    Notice(String),
    Failed(String),
}

/// Dropping it waits for the chores that are left.
pub(crate) struct Desk {
    chores: Option<mpsc::Sender<Chore>>,
    thread: Option<JoinHandle<()>>,
}

impl Desk {
    /// `settings` are those that the window starts with. `report` is called from the new thread.
    pub fn start(home: Result<Home>, settings: Settings, report: impl Fn(Done) + Send + 'static) -> Self {
        let (chores, inbox) = mpsc::channel();
        let clerk = Clerk { home, written: settings, unwritten: None, has_complained: false, report };
        Self { chores: Some(chores), thread: Some(thread::spawn(move || clerk.run(&inbox))) }
    }

    pub fn send(&self, chore: Chore) {
        if let Some(chores) = &self.chores {
            _ = chores.send(chore);
        }
    }
}

impl Drop for Desk {
    fn drop(&mut self) {
        self.chores = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}

struct Clerk<R> {
    home: Result<Home>,
    written: Settings,
    /// With when they are due.
    unwritten: Option<(Settings, Instant)>,
    /// That the settings cannot be written, which is said only once.
    has_complained: bool,
    report: R,
}

impl<R: Fn(Done)> Clerk<R> {
    fn run(mut self, inbox: &Receiver<Chore>) {
        loop {
            let chore = match &self.unwritten {
                Some((_, due)) => inbox.recv_timeout(due.saturating_duration_since(Instant::now())).ok(),
                None => inbox.recv().ok(),
            };
            match chore {
                Some(chore) => {
                    self.carry_out(chore).unwrap_or_else(|error| (self.report)(Done::Failed(error.to_string())))
                }
                None if self.unwritten.is_some() => self.write_settings(),
                None => return,
            }
        }
    }

    fn carry_out(&mut self, chore: Chore) -> Result<()> {
        let home = self.home.clone();
        match chore {
            Chore::SaveSettings(settings) => {
                let due = self.unwritten.take().map_or(Instant::now() + SETTINGS_DELAY, |(_, due)| due);
                self.unwritten = Some((settings, due));
            }
            Chore::ListPresets => {
                let complain = |error: crate::Error| (self.report)(Done::Failed(error.to_string()));
                let presets = home?.presets().into_iter().filter_map(|preset| preset.map_err(complain).ok());
                (self.report)(Done::Presets(presets.collect()));
            }
            Chore::AddPreset(preset) => home?.add_preset(preset).and_then(|()| self.carry_out(Chore::ListPresets))?,
            Chore::RenamePreset(path, name) => {
                home?.rename_preset(&path, name).and_then(|()| self.carry_out(Chore::ListPresets))?;
            }
            Chore::DeletePreset(path) => {
                (self.report)(Done::Notice(format!("The preset is now in {}.", home?.delete_preset(&path)?.display())));
                self.carry_out(Chore::ListPresets)?;
            }
            Chore::ListOrphans => (self.report)(Done::Orphans(home?.orphans())),
            Chore::DiscardOrphan(path) => Recovery::discard(&path),
            Chore::LookUp { folder, typed, extension } => {
                (self.report)(Done::LookedUp(browsing::look_up(&folder, &typed, extension)));
            }
        }
        Ok(())
    }

    fn write_settings(&mut self) {
        let Some((settings, _)) = self.unwritten.take() else { return };
        match self.home.clone().and_then(|home| home.save_settings(&self.written, &settings)) {
            Ok(notice) => {
                self.written = settings;
                notice.into_iter().for_each(|notice| (self.report)(Done::Notice(notice)));
            }
            Err(_) if self.has_complained => {}
            Err(error) => {
                self.has_complained = true;
                (self.report)(Done::Failed(format!("The settings are not being kept: {error}")));
            }
        }
    }
}
