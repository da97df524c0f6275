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
pub(crate) enum FileRequest {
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
pub(crate) enum FileReply {
    Presets(Vec<OwnPreset>),
    Orphans(Vec<Orphan>),
    LookedUp(Result<Found>),
    Notice(String),
    Failed(String),
}

/// Dropping it waits for the requests that are left.
pub(crate) struct FileWorker {
    requests: Option<mpsc::Sender<FileRequest>>,
    thread: Option<JoinHandle<()>>,
}

impl FileWorker {
    /// `settings` are those that the window starts with. `report` is called from the new thread.
    pub fn start(home: Result<Home>, settings: Settings, report: impl Fn(FileReply) + Send + 'static) -> Self {
        let (requests, inbox) = mpsc::channel();
        let worker = FileThread { home, written: settings, unwritten: None, has_complained: false, report };
        Self { requests: Some(requests), thread: Some(thread::spawn(move || worker.run(&inbox))) }
    }

    pub fn send(&self, request: FileRequest) {
        if let Some(requests) = &self.requests {
            _ = requests.send(request);
        }
    }
}

impl Drop for FileWorker {
    fn drop(&mut self) {
        self.requests = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}

struct FileThread<R> {
    home: Result<Home>,
    written: Settings,
    /// With when they are due.
    unwritten: Option<(Settings, Instant)>,
    /// That the settings cannot be written, which is said only once.
    has_complained: bool,
    report: R,
}

impl<R: Fn(FileReply)> FileThread<R> {
    fn run(mut self, inbox: &Receiver<FileRequest>) {
        loop {
            let request = match &self.unwritten {
                Some((_, due)) => inbox.recv_timeout(due.saturating_duration_since(Instant::now())).ok(),
                None => inbox.recv().ok(),
            };
            match request {
                Some(request) => {
                    self.carry_out(request).unwrap_or_else(|error| (self.report)(FileReply::Failed(error.to_string())))
                }
                None if self.unwritten.is_some() => self.write_settings(),
                None => return,
            }
        }
    }

    fn carry_out(&mut self, request: FileRequest) -> Result<()> {
        let home = self.home.clone();
        match request {
            FileRequest::SaveSettings(settings) => {
                let due = self.unwritten.take().map_or(Instant::now() + SETTINGS_DELAY, |(_, due)| due);
                self.unwritten = Some((settings, due));
            }
            FileRequest::ListPresets => {
                let complain = |error: crate::Error| (self.report)(FileReply::Failed(error.to_string()));
                let presets = home?.presets().into_iter().filter_map(|preset| preset.map_err(complain).ok());
                (self.report)(FileReply::Presets(presets.collect()));
            }
            FileRequest::AddPreset(preset) => {
                home?.add_preset(preset).and_then(|()| self.carry_out(FileRequest::ListPresets))?
            }
            FileRequest::RenamePreset(path, name) => {
                home?.rename_preset(&path, name).and_then(|()| self.carry_out(FileRequest::ListPresets))?;
            }
            FileRequest::DeletePreset(path) => {
                (self.report)(FileReply::Notice(format!(
                    "The preset is now in {}.",
                    home?.delete_preset(&path)?.display()
                )));
                self.carry_out(FileRequest::ListPresets)?;
            }
            FileRequest::ListOrphans => (self.report)(FileReply::Orphans(home?.orphans())),
            FileRequest::DiscardOrphan(path) => Recovery::discard(&path),
            FileRequest::LookUp { folder, typed, extension } => {
                (self.report)(FileReply::LookedUp(browsing::look_up(&folder, &typed, extension)));
            }
        }
        Ok(())
    }

    fn write_settings(&mut self) {
        let Some((settings, _)) = self.unwritten.take() else { return };
        match self.home.clone().and_then(|home| home.save_settings(&self.written, &settings)) {
            Ok(notice) => {
                self.written = settings;
                notice.into_iter().for_each(|notice| (self.report)(FileReply::Notice(notice)));
            }
            Err(_) if self.has_complained => {}
            Err(error) => {
                self.has_complained = true;
                (self.report)(FileReply::Failed(format!("The settings are not being kept: {error}")));
            }
        }
    }
}
