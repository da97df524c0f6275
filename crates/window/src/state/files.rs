//! The part of the update that opens, saves and closes the pattern, and keeps the list of recent files.

use std::path::PathBuf;

use lifescope_core::presentation::Presentation;
use lifescope_formats::{SoupPreset, Target, is_rule_file};
use lifescope_simulator::source::{Source, SourceKind};

use super::update::{Applied, Update};
use super::{Choosing, Effect, Playing, Purpose};
use crate::simulation::Command;
use crate::storage::{FileReply, FileRequest, InstalledRule};

const MAX_RECENT: usize = 8;

impl Update<'_> {
    /// A rule file is installed, and its rule is taken. A JSON file is the result of a search.
    pub fn open(&mut self, path: PathBuf) {
        self.run(false);
        if is_rule_file(&path) {
            self.request_file_work(FileRequest::InstallRule(path));
        } else if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
            self.request_file_work(FileRequest::OpenSearch(path));
        } else {
            self.load(SourceKind::File(path));
        }
    }

    pub fn load(&mut self, content: SourceKind) {
        self.show_as(content.presentation());
        let source = Source { reading: self.state.reading.clone(), ..Source::new(content) };
        self.replace(Command::Load { source: Box::new(source), fit: true });
    }

    pub fn load_soup(&mut self, preset: &SoupPreset) -> Applied {
        let soup = Source::soup(preset.density, 0).with_size(preset.side, preset.side).with_edges(preset.edges);
        self.replace(Command::Load { source: Box::new(soup.with_rule(preset.rule.parse()?)), fit: true });
        self.show_as(Some(preset.presentation()));
        self.state.forms.density = preset.density;
        self.run(true);
        Ok(())
    }

    /// Takes the speed and the view of a preset that is about to open, or gives up the view of the last one.
    pub fn show_as(&mut self, presentation: Option<Presentation>) {
        let state = &mut *self.state;
        let speed = presentation.as_ref().and_then(|presentation| presentation.speed);
        if std::mem::replace(&mut state.document.presentation, presentation).is_some_and(|last| last.follows) {
            state.document.viewport.keep_fitted = false;
        }
        let Some(speed) = speed else { return };
        state.settings.set_speed(speed);
        if state.document.running {
            self.run(true);
        }
    }

    pub fn open_entry(&mut self, entry: Option<String>) {
        if let Some((archive, entry)) = self.state.archive.take().zip(entry) {
            self.replace(Command::Load { source: Box::new(archive.source.with_entry(entry)), fit: true });
        }
    }

    fn take_installed_rule(&mut self, InstalledRule { rule, path, set_aside }: InstalledRule) {
        let older = set_aside.map(|older| format!(" The older one is kept as {}.", older.display()));
        self.inform(format!("Installed {rule} as {}.{}", path.display(), older.unwrap_or_default()));
        self.set_rule(rule);
    }

    pub fn save(&mut self) -> Applied {
        match self.state.document.setup.path.clone() {
            Some(path) => self.command(Command::Save(path)),
            None => self.choose(Choosing::Begin(Purpose::Save))?,
        }
        Ok(())
    }

    pub fn save_as(&mut self, path: PathBuf) -> Applied {
        Target::for_path(&path)?.check(&self.state.document.setup.rule)?;
        self.command(Command::Save(path));
        Ok(())
    }

    /// The first attempt asks the simulation whether edits would be lost. The second quits regardless.
    pub fn close(&mut self) {
        self.play(Playing::Leave);
        if self.state.has_tried_to_close {
            self.effects.push(Effect::Quit);
        } else {
            self.state.has_tried_to_close = true;
            self.state.document.running = false;
            self.command(Command::Close);
        }
    }

    /// Puts `path`, which must be absolute, first among the recent files.
    pub fn remember(&mut self, path: PathBuf) {
        let recent = &mut self.state.settings.recent;
        // The settings file holds only Unicode.
        if path.to_str().is_some() && self.state.host.has_folders() {
            recent.retain(|known| *known != path);
            recent.truncate(MAX_RECENT - 1);
            recent.insert(0, path);
        }
    }

    pub fn receive_file_reply(&mut self, reply: FileReply) {
        match reply {
            FileReply::Presets(presets) => self.state.own_presets = presets,
            FileReply::Installed(installed) => self.take_installed_rule(installed),
            FileReply::Orphans(orphans) => self.state.orphans = orphans,
            FileReply::LookedUp(found) => self.receive_look_up(found),
            FileReply::Listed(listing) => self.take_listing(listing),
            FileReply::SummedUp(path, summary) => self.take_summary(path, summary),
            FileReply::OpenedSearch(haul, path) => self.take_opened_search(haul, path),
            FileReply::SavedSearch(haul, path) => self.note_saved_search(&haul, path),
            FileReply::SearchNotKept(cause) => self.untie_search(&cause),
            FileReply::Notice(text) => self.add_notice(&text, false),
            FileReply::Failed(text) => self.add_notice(&text, true),
        }
    }

    pub fn request_file_work(&mut self, request: FileRequest) {
        self.effects.push(Effect::FileRequest(request));
    }
}
