//! A thread for the window's small dealings with files, so that a slow disk delays no frame.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use lifescope_core::error::Result;
use lifescope_core::platform::threads::{self, JoinHandle, Receiver, Sender};
use lifescope_simulator::export::write_sweep;
use lifescope_simulator::measure::SweepRow;
use lifescope_simulator::search::Haul;
use web_time::Instant;

use super::{
    FileSummary, Found, InstalledRule, KindTable, Listing, NewPreset, Orphan, OwnPreset, Recovery, Settings, Storage,
    browsing, collection,
};

/// Dragging a slider changes the settings in every frame. They are written this long after.
const SETTINGS_DELAY: Duration = Duration::from_millis(300);

#[derive(Clone, Debug, PartialEq)]
pub enum FileRequest {
    SaveSettings(Settings),
    /// Writes the settings now, if they are waiting.
    Flush,
    ListPresets,
    AddPreset(NewPreset),
    RenamePreset(PathBuf, String),
    DeletePreset(PathBuf),
    InstallRule(PathBuf),
    ListOrphans,
    DiscardOrphan(PathBuf),
    LookUp {
        folder: PathBuf,
        typed: PathBuf,
        extension: Option<&'static str>,
    },
    /// Lists the patterns in this folder, or else in the one where browsing begins.
    ListPatterns(Option<PathBuf>),
    SumUp(PathBuf),
    ExportKinds(KindTable, PathBuf),
    ExportSweep(Vec<SweepRow>, PathBuf),
    OpenSearch(PathBuf),
    SaveSearch(Arc<Haul>, PathBuf),
    /// Brings the file of a search up to date, unless something else has changed it.
    KeepSearch(Arc<Haul>, PathBuf),
    /// Saves it in the data folder, so that nothing is lost by quitting or by starting another.
    KeepUnnamedSearch(Arc<Haul>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum FileReply {
    Presets(Vec<OwnPreset>),
    Installed(InstalledRule),
    Orphans(Vec<Orphan>),
    LookedUp(Result<Found>),
    Listed(Listing),
    SummedUp(PathBuf, FileSummary),
    OpenedSearch(Arc<Haul>, PathBuf),
    SavedSearch(Arc<Haul>, PathBuf),
    SearchNotKept(String),
    Notice(String),
    Failed(String),
}

/// Passes requests to the file thread. Dropping the worker waits for those that are left.
pub struct FileWorker {
    requests: Option<Sender<FileRequest>>,
    thread: Option<JoinHandle<()>>,
}

impl FileWorker {
    /// `settings` are those that the window starts with. `report` is called from the new thread.
    pub fn start(storage: Result<Storage>, settings: Settings, report: impl Fn(FileReply) + Send + 'static) -> Self {
        let (requests, inbox) = threads::channel();
        let file_thread = FileThread { storage, written: settings, unwritten: None, has_complained: false, report };
        let thread = threads::spawn(move || file_thread.run(&inbox));
        Self { requests: Some(requests), thread: Some(thread) }
    }

    pub fn send(&self, request: FileRequest) {
        if let Some(requests) = &self.requests {
            _ = requests.send(request);
        }
    }
}

impl Drop for FileWorker {
    fn drop(&mut self) {
        // Closing the channel tells the thread to finish.
        self.requests = None;
        if let Some(thread) = self.thread.take() {
            _ = thread.join();
        }
    }
}

struct FileThread<R> {
    storage: Result<Storage>,
    written: Settings,
    /// Changed settings wait here, with the moment at which they are due to be written.
    unwritten: Option<(Settings, Instant)>,
    /// The user is told only once that the settings cannot be written.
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
                    if let Err(error) = self.carry_out(request) {
                        self.reply(FileReply::Failed(error.to_string()));
                    }
                }
                None if self.unwritten.is_some() => self.write_settings(),
                None => return,
            }
        }
    }

    fn carry_out(&mut self, request: FileRequest) -> Result<()> {
        let storage = self.storage.clone();
        match request {
            FileRequest::SaveSettings(settings) => {
                let due = match self.unwritten {
                    Some((_, due)) => due,
                    None => Instant::now() + SETTINGS_DELAY,
                };
                self.unwritten = Some((settings, due));
            }
            FileRequest::Flush => self.write_settings(),
            FileRequest::ListPresets => self.list_presets(&storage?),
            FileRequest::AddPreset(preset) => {
                let storage = storage?;
                storage.add_preset(preset)?;
                self.list_presets(&storage);
            }
            FileRequest::RenamePreset(path, name) => {
                let storage = storage?;
                storage.rename_preset(&path, name)?;
                self.list_presets(&storage);
            }
            FileRequest::DeletePreset(path) => {
                let storage = storage?;
                let new_path = storage.delete_preset(&path)?;
                self.reply(FileReply::Notice(format!("The preset is now in {}.", new_path.display())));
                self.list_presets(&storage);
            }
            FileRequest::InstallRule(file) => {
                for installed in storage?.install_rules(&file)? {
                    self.reply(FileReply::Installed(installed));
                }
            }
            FileRequest::ListOrphans => self.reply(FileReply::Orphans(storage?.orphans())),
            FileRequest::DiscardOrphan(path) => Recovery::discard(&path),
            FileRequest::ListPatterns(folder) => self.reply(FileReply::Listed(collection::list_patterns(folder)?)),
            FileRequest::SumUp(path) => {
                let summary = collection::sum_up(&path);
                self.reply(FileReply::SummedUp(path, summary));
            }
            FileRequest::ExportKinds(table, path) => {
                table.save(&path)?;
                self.reply(FileReply::Notice(format!("Exported the list to {}.", path.display())));
            }
            FileRequest::ExportSweep(rows, path) => {
                write_sweep(&path, &rows)?;
                self.reply(FileReply::Notice(format!("Exported the sweep to {}.", path.display())));
            }
            FileRequest::OpenSearch(path) => self.reply(FileReply::OpenedSearch(Arc::new(Haul::open(&path)?), path)),
            FileRequest::SaveSearch(haul, path) => {
                haul.save(&path)?;
                self.reply(FileReply::SavedSearch(haul, path));
            }
            FileRequest::KeepUnnamedSearch(haul) => {
                self.carry_out(FileRequest::SaveSearch(haul, storage?.place_for_a_search()?))?
            }
            FileRequest::KeepSearch(haul, path) => {
                if let Err(error) = haul.check_may_replace(&path).and_then(|()| haul.save(&path)) {
                    self.reply(FileReply::SearchNotKept(error.to_string()));
                }
            }
            FileRequest::LookUp { folder, typed, extension } => {
                let found = browsing::look_up(&folder, &typed, extension);
                self.reply(FileReply::LookedUp(found));
            }
        }
        Ok(())
    }

    fn reply(&self, reply: FileReply) {
        (self.report)(reply);
    }

    /// A preset that cannot be read is reported on its own, and left out of the list.
    fn list_presets(&self, storage: &Storage) {
        let mut presets = Vec::new();
        for preset in storage.presets() {
            match preset {
                Ok(preset) => presets.push(preset),
                Err(error) => self.reply(FileReply::Failed(error.to_string())),
            }
        }
        self.reply(FileReply::Presets(presets));
    }

    fn write_settings(&mut self) {
        let Some((settings, _)) = self.unwritten.take() else { return };
        match self.storage.clone().and_then(|storage| storage.save_settings(&self.written, &settings)) {
            Ok(notice) => {
                self.written = settings;
                if let Some(notice) = notice {
                    self.reply(FileReply::Notice(notice));
                }
            }
            Err(_) if self.has_complained => {}
            Err(error) => {
                self.has_complained = true;
                self.reply(FileReply::Failed(format!("The settings are not being kept: {error}")));
            }
        }
    }
}
