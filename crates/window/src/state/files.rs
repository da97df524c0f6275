//! The part of the update that opens and saves the pattern, and keeps the list of recent files.

use std::path::PathBuf;

use lifescope_core::platform::fs::name_for_user;
use lifescope_core::presentation::Presentation;
use lifescope_formats::{SoupPreset, Target, is_rule_file};
use lifescope_simulator::source::{Source, SourceKind};

use super::update::{Applied, Update};
use super::{Choosing, Effect, Purpose};
use crate::simulation::Command;
use crate::storage::{FileReply, FileRequest, InstalledRule};

const MAX_RECENT: usize = 8;

impl Update<'_> {
    /// A rule file is installed, and its rule is taken. A JSON file is the result of a search.
    pub fn open(&mut self, path: PathBuf) -> Applied {
        if is_rule_file(&path) {
            self.request_file_work(FileRequest::InstallRule(path));
        } else if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
            self.request_file_work(FileRequest::OpenSearch(path));
        } else {
            self.open_source(Source { reading: self.state.reading.clone(), ..Source::new(SourceKind::File(path)) })?;
        }
        Ok(())
    }

    pub fn open_source(&mut self, source: Source) -> Applied {
        self.open_paused(Command::Load(Box::new(source), Presentation::default()))
    }

    pub fn open_paused(&mut self, command: Command) -> Applied {
        self.make_room_to_open()?;
        self.travel(command);
        Ok(())
    }

    /// A run carries on with a preset.
    pub fn load(&mut self, content: SourceKind) -> Applied {
        self.make_room_to_open()?;
        self.command(Command::Load(Box::new(Source::new(content)), Presentation::default()));
        Ok(())
    }

    pub fn load_soup(&mut self, preset: &SoupPreset) -> Applied {
        let soup = Source::soup(preset.density, 0).with_size(preset.side, preset.side).with_edges(preset.edges);
        let presentation = Presentation { runs: true, ..preset.presentation() };
        self.open_paused(Command::Load(Box::new(soup.with_rule(preset.rule.parse()?)), presentation))?;
        self.state.forms.density = preset.density;
        Ok(())
    }

    pub fn open_entry(&mut self, entry: Option<String>) -> Applied {
        let Some((archive, entry)) = self.state.archive.take().zip(entry) else { return Ok(()) };
        self.open_source(archive.source.with_entry(entry))
    }

    /// Restores the unsaved work on offer, or else discards it.
    pub fn recover(&mut self, restore: bool) -> Applied {
        let Some(path) = self.state.orphans.last().map(|orphan| orphan.path.clone()) else { return Ok(()) };
        if restore {
            self.open_paused(Command::Recover(path))?;
            // It counts as unsaved from now on, so that the next gets a tab of its own.
            self.state.document.status.span.has_unsaved_edits = true;
        } else {
            self.request_file_work(FileRequest::DiscardOrphan(path));
        }
        self.state.orphans.pop();
        Ok(())
    }

    fn take_installed_rule(&mut self, InstalledRule { rule, copy, original, set_aside }: InstalledRule) {
        let older = set_aside.map(|older| format!(" The older one is kept as {}.", name_for_user(&older)));
        self.inform(format!("Installed {rule} as {}.{}", name_for_user(&copy.path), older.unwrap_or_default()));
        self.set_rule(rule);
        self.command(Command::WatchRule(original, copy));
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
