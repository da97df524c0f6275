//! The part of the update that deals with files, and the state of the file chooser.

use std::path::{Path, PathBuf};

use super::update::{Applied, Update};
use super::{Choosing, Effect, Playing};
use crate::error::Result;
use crate::export::{Film, Medium};
use crate::home::{Entry, FileReply, FileRequest, Found};
use crate::numbers::parse_whole;
use crate::pattern::Target;
use crate::simulation::Command;
use crate::source::{Content, Source};

const MAX_RECENT: usize = 8;

/// What a file is being chosen for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Open,
    Save,
    Curve,
    Picture,
    Film,
}

/// What the desktop does for the program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Desktop {
    /// Whether a file that is dropped on the window arrives.
    pub takes_drops: bool,
    /// Without one, the window shows a chooser of its own.
    pub has_file_dialog: bool,
}

/// What the desktop's file dialog is to ask.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct FileQuestion {
    pub purpose: Purpose,
    pub folder: PathBuf,
    /// The name to propose.
    pub name: String,
}

impl Purpose {
    pub fn title(self) -> &'static str {
        match self {
            Self::Open => "Open a pattern or a picture",
            Self::Save => "Save the pattern",
            Self::Curve => "Export the population",
            Self::Picture => "Export a picture",
            Self::Film => "Record a film",
        }
    }

    /// Those that a new file can have. The first is the default.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Open => &[],
            Self::Save => &["rle", "lifescope", "mc", "cells", "lif"],
            Self::Curve => &["csv"],
            Self::Picture => &["png"],
            Self::Film => &["gif", "mp4", "png"],
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Chooser {
    pub purpose: Purpose,
    pub entries: Vec<Entry>,
    /// A file that exists, which the user is being asked about.
    pub replacing: Option<PathBuf>,
    pub error: Option<String>,
}

impl Update<'_> {
    pub fn open(&mut self, path: PathBuf) {
        self.run(false);
        let source = Source { halftone: self.state.halftone, ..Source::new(Content::File(path)) };
        self.replace(Command::Load { source, fit: true });
    }

    pub fn save(&mut self) -> Applied {
        match self.state.setup.path.clone() {
            Some(path) => self.command(Command::Save(path)),
            None => self.choose(Choosing::Begin(Purpose::Save))?,
        }
        Ok(())
    }

    pub fn close(&mut self) {
        self.play(Playing::Leave);
        if std::mem::replace(&mut self.state.has_tried_to_close, true) {
            self.effects.push(Effect::Quit);
        } else {
            self.state.running = false;
            self.command(Command::Close);
        }
    }

    /// `path` is absolute.
    pub fn remember(&mut self, path: PathBuf) {
        let recent = &mut self.state.settings.recent;
        // The settings file holds only Unicode.
        if path.to_str().is_some() {
            recent.retain(|known| *known != path);
            recent.truncate(MAX_RECENT - 1);
            recent.insert(0, path);
        }
    }

    pub fn choose(&mut self, event: Choosing) -> Applied {
        let state = &mut *self.state;
        match event {
            Choosing::Begin(_) if state.asking_for.is_some() => {}
            Choosing::Begin(purpose) => {
                let name = state.setup.about.name.as_deref().unwrap_or("pattern");
                let stem = String::from_iter(
                    name.chars().take(60).map(|letter| if letter.is_alphanumeric() { letter } else { '-' }),
                );
                state.forms.file_name =
                    purpose.extensions().first().map_or(String::new(), |ending| format!("{stem}.{ending}"));
                if state.desktop.has_file_dialog {
                    state.asking_for = Some(purpose);
                    let question =
                        FileQuestion { purpose, folder: state.folder.clone(), name: state.forms.file_name.clone() };
                    self.effects.push(Effect::AskForFile(question));
                } else {
                    state.chooser = Some(Chooser { purpose, entries: Vec::new(), replacing: None, error: None });
                    self.look_up(".".into());
                }
            }
            Choosing::Answered(path) => {
                if let (Some(purpose), Some(path)) = (state.asking_for.take(), path) {
                    self.use_file(purpose, path)?;
                }
            }
            Choosing::NoDialog => {
                state.desktop.has_file_dialog = false;
                if let Some(purpose) = state.asking_for.take() {
                    self.choose(Choosing::Begin(purpose))?;
                }
            }
            Choosing::Pick(path) => self.look_up(path),
            Choosing::Replace => {
                if let Some(chooser) = &mut state.chooser
                    && let Some(path) = chooser.replacing.take()
                {
                    let purpose = chooser.purpose;
                    self.report_in_chooser(|update| update.use_file(purpose, path));
                }
            }
            Choosing::Close => match &mut state.chooser {
                Some(chooser) if chooser.replacing.is_some() => chooser.replacing = None,
                chooser => *chooser = None,
            },
        }
        Ok(())
    }

    pub fn receive_file_reply(&mut self, done: FileReply) -> Applied {
        match done {
            FileReply::Presets(presets) => self.state.own_presets = presets,
            FileReply::Orphans(orphans) => self.state.orphans = orphans,
            FileReply::LookedUp(found) => self.report_in_chooser(|update| update.found(found)),
            FileReply::Notice(text) => self.inform(text),
            FileReply::Failed(text) => return Err(text.into()),
        }
        Ok(())
    }

    pub fn request_file_work(&mut self, request: FileRequest) {
        self.effects.push(Effect::FileRequest(request));
    }

    fn look_up(&mut self, typed: PathBuf) {
        let extension = self.state.chooser.as_ref().and_then(|chooser| chooser.purpose.extensions().first().copied());
        self.request_file_work(FileRequest::LookUp { folder: self.state.folder.clone(), typed, extension });
    }

    fn found(&mut self, found: Result<Found>) -> Applied {
        let Some(chooser) = &mut self.state.chooser else { return Ok(()) };
        match found? {
            Found::Folder(folder, entries) => {
                // A folder that was typed has done its part.
                if self.state.folder.join(&self.state.forms.file_name) == folder || chooser.purpose == Purpose::Open {
                    self.state.forms.file_name.clear();
                }
                (self.state.folder, chooser.entries) = (folder, entries);
            }
            Found::File { path, exists: false } if chooser.purpose == Purpose::Open => {
                return Err(format!("There is no {}.", path.display()).into());
            }
            Found::File { path, exists: true } if chooser.purpose != Purpose::Open => chooser.replacing = Some(path),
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
            Purpose::Open => self.open(path),
            Purpose::Save => {
                Target::for_path(&path)?.check(&self.state.setup.rule)?;
                self.command(Command::Save(path));
            }
            Purpose::Curve => self.command(Command::SaveCurve(path)),
            Purpose::Picture | Purpose::Film => {
                Medium::for_path(&path)?;
                self.command(Command::Record(self.film(purpose)?, path));
            }
        }
        (self.state.chooser, self.state.folder) = (None, folder.unwrap_or_default());
        Ok(())
    }

    /// What the canvas shows.
    fn film(&self, purpose: Purpose) -> Applied<Film> {
        let forms = &self.state.forms;
        let (frames, step) =
            if purpose == Purpose::Film { (parse_whole(&forms.frames)?, parse_whole(&forms.step)?) } else { (1, 1) };
        if frames == 0 {
            return Err("A film needs at least one frame.".into());
        }
        Ok(Film { camera: self.state.viewport.camera, appearance: self.state.appearance(), frames, step })
    }

    fn report_in_chooser(&mut self, work: impl FnOnce(&mut Self) -> Applied) {
        let error = work(self).err().map(|error| error.to_string());
        self.state.chooser.iter_mut().for_each(|chooser| chooser.error = error.clone());
    }
}
