//! The part of the update that asks for a file, in the host's dialog or in the window's own chooser.

use std::path::{Path, PathBuf};

use lifescope_core::error::Result;

use super::update::{Applied, Update};
use super::{Choosing, Effect, FileQuestion, KindList, Purpose, State};
use crate::storage::{Entry, FileRequest, Found, has_an_extension};

/// A proposed file name takes at most this many characters from the pattern's name.
const MAX_STEM_LENGTH: usize = 60;

/// The window's own file chooser has this state while it is open.
#[derive(Clone, Debug, PartialEq)]
pub struct Chooser {
    pub purpose: Purpose,
    pub entries: Vec<Entry>,
    /// The user is being asked whether to replace this file.
    pub replacing: Option<PathBuf>,
    pub error: Option<String>,
}

impl Update<'_> {
    pub fn choose(&mut self, event: Choosing) -> Applied {
        let state = &mut *self.state;
        match event {
            Choosing::Begin(_) if state.asking_for.is_some() => {}
            Choosing::Begin(purpose) => self.ask_for_file(purpose),
            Choosing::Answered(path) => {
                if let Some(purpose) = state.asking_for.take()
                    && let Some(path) = path
                {
                    self.use_file(purpose, path)?;
                }
            }
            Choosing::NoDialog => {
                state.host.has_file_dialog = false;
                if let Some(purpose) = state.asking_for.take() {
                    self.ask_for_file(purpose);
                }
            }
            Choosing::Pick(path) if state.host.has_folders() => self.look_up(path),
            // A download has no folder, so a slash can only be a part of its name.
            Choosing::Pick(path) => self.look_up(path.to_string_lossy().replace(['/', '\\'], "-").into()),
            Choosing::Replace => {
                if let Some(chooser) = &mut state.chooser
                    && let Some(path) = chooser.replacing.take()
                {
                    let purpose = chooser.purpose;
                    let outcome = self.use_file(purpose, path);
                    self.report_in_chooser(outcome);
                }
            }
            Choosing::Close => match &mut state.chooser {
                Some(chooser) if chooser.replacing.is_some() => chooser.replacing = None,
                chooser => *chooser = None,
            },
        }
        Ok(())
    }

    pub fn receive_look_up(&mut self, found: Result<Found>) {
        let outcome = self.use_found(found);
        self.report_in_chooser(outcome);
    }

    fn ask_for_file(&mut self, purpose: Purpose) {
        let state = &mut *self.state;
        state.forms.file_name = proposed_file_name(state, purpose);
        // A browser's dialog only opens files.
        if state.host.has_file_dialog && (state.host.has_folders() || purpose.opens()) {
            state.asking_for = Some(purpose);
            let question = FileQuestion { purpose, folder: state.folder.clone(), name: state.forms.file_name.clone() };
            self.effects.push(Effect::AskForFile(question));
        } else {
            state.chooser = Some(Chooser { purpose, entries: Vec::new(), replacing: None, error: None });
            if state.host.has_folders() {
                self.look_up(".".into());
            }
        }
    }

    fn look_up(&mut self, typed: PathBuf) {
        let extension = self.state.chooser.as_ref().and_then(|chooser| chooser.purpose.extensions().first().copied());
        self.request_file_work(FileRequest::LookUp { folder: self.state.folder.clone(), typed, extension });
    }

    fn use_found(&mut self, found: Result<Found>) -> Applied {
        let Some(chooser) = &mut self.state.chooser else { return Ok(()) };
        match found? {
            Found::Folder(folder, entries) => {
                // A folder that was typed has done its part.
                let was_typed = self.state.folder.join(&self.state.forms.file_name) == folder;
                if was_typed || chooser.purpose.opens() {
                    self.state.forms.file_name.clear();
                }
                self.state.folder = folder;
                chooser.entries = entries;
            }
            Found::File { path, exists: false } if chooser.purpose.opens() => {
                return Err(format!("There is no {}.", path.display()).into());
            }
            Found::File { path, exists: true } if !chooser.purpose.opens() => chooser.replacing = Some(path),
            Found::File { path, .. } => {
                let purpose = chooser.purpose;
                self.use_file(purpose, path)?;
            }
        }
        Ok(())
    }

    fn use_file(&mut self, purpose: Purpose, path: PathBuf) -> Applied {
        let folder = path.parent().map(Path::to_owned);
        match purpose {
            Purpose::Open => self.open(path)?,
            Purpose::Save => self.save_as(path)?,
            Purpose::Curve => self.export_curve(path),
            Purpose::Picture => self.export_picture(path)?,
            Purpose::Film => self.export_film(path)?,
            Purpose::Kinds(list) => self.export_kinds(list, path)?,
            Purpose::Sweep => {
                self.request_file_work(FileRequest::ExportSweep(self.state.experiments.rows.clone(), path))
            }
            Purpose::OpenSearch => self.request_file_work(FileRequest::OpenSearch(path)),
            Purpose::SaveSearch => self.save_search(path),
        }
        self.state.chooser = None;
        self.state.folder = folder.unwrap_or_default();
        Ok(())
    }

    /// Shows a failure in the chooser, where the user can try again. Success clears the last failure.
    fn report_in_chooser(&mut self, outcome: Applied) {
        if let Some(chooser) = &mut self.state.chooser {
            chooser.error = outcome.err().map(|error| error.to_string());
        }
    }
}

/// Goes by the root of a search, or by the name of the pattern's file, or else of the pattern.
/// None is proposed for a file that is to be opened.
fn proposed_file_name(state: &State, purpose: Purpose) -> String {
    let Some(extension) = purpose.extensions().first() else { return String::new() };
    let setup = &state.document.setup;
    let stem_of = |name: &str| {
        name.chars().take(MAX_STEM_LENGTH).map(|letter| if letter.is_alphanumeric() { letter } else { '-' }).collect()
    };
    let file_name = match (purpose, &state.experiments.haul) {
        (Purpose::SaveSearch | Purpose::Kinds(KindList::Search), Some(haul)) => {
            stem_of(format!("search {}", haul.spec.root).trim_end_matches(['_', ' ']))
        }
        (Purpose::Sweep, _) => "sweep".into(),
        _ => setup.file_name().unwrap_or_else(|| stem_of(setup.metadata.name.as_deref().unwrap_or("pattern"))),
    };
    with_extension(file_name.trim_end_matches(".gz"), extension)
}

/// Replaces the extension of a name, or adds one.
pub fn with_extension(name: &str, extension: &str) -> String {
    let stem = name.rsplit_once('.').filter(|_| has_an_extension(name.as_ref())).map_or(name, |(stem, _)| stem);
    format!("{stem}.{extension}")
}
