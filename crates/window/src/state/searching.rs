//! The part of the update that starts a search, goes on with one, and keeps it in a file.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use lifescope_core::grid::Seed;
use lifescope_core::rule::Rule;
use lifescope_core::text::grouped;
use lifescope_simulator::search::{Haul, HaulSaver, SearchSpec};
use lifescope_simulator::source::{Source, SourceKind};

use super::experiments::at_least_one;
use super::update::{Applied, Update};
use super::{Experiment, Job};
use crate::storage::{FileRequest, Section};

#[derive(Clone, Debug)]
pub struct SearchFile {
    pub path: PathBuf,
    /// The search had run this long when it was last written.
    time: Duration,
}

/// A shorter search is quickly done again, so nothing is lost with it.
pub(super) fn is_long(haul: &Haul) -> bool {
    haul.time >= HaulSaver::LONGEST_INTERVAL
}

impl Update<'_> {
    pub(super) fn start_search(&mut self) -> Applied {
        let forms = &self.state.forms.experiments;
        let rule = self.state.document.setup.rule.clone();
        let haul = Haul::new(SearchSpec { root: forms.root.clone(), symmetry: forms.symmetry, rule });
        let soups = 0..self.soups_asked_for()?;
        self.state.experiments.search_is_new = true;
        self.start(Job::Search { haul: Arc::new(haul), soups });
        Ok(())
    }

    pub(super) fn continue_search(&mut self) -> Applied {
        let Some(haul) = self.state.experiments.haul.clone() else { return Ok(()) };
        // Earlier soups may belong to another machine.
        let first = haul.ranges().first().map_or(0, |range| range.start);
        let soups = first..first.saturating_add(self.soups_asked_for()?);
        if haul.missing(soups.clone()).is_empty() {
            return Err(format!("The search has {} soups already. Ask for more.", grouped(haul.soups())).into());
        }
        self.start(Job::Search { haul, soups });
        Ok(())
    }

    pub(super) fn take_haul(&mut self, haul: Arc<Haul>) {
        let experiments = &mut self.state.experiments;
        if std::mem::take(&mut experiments.search_is_new) {
            experiments.search_file = None;
            experiments.haul = None;
        }
        let has_become_long = is_long(&haul) && !experiments.haul.as_deref().is_some_and(is_long);
        let needs_a_file = has_become_long && experiments.search_file.is_none() && self.state.host.has_folders();
        let is_due = |file: &SearchFile| haul.time.saturating_sub(file.time) >= HaulSaver::LONGEST_INTERVAL;
        let is_due = experiments.search_file.as_ref().is_some_and(is_due);
        experiments.haul = Some(Arc::clone(&haul));
        if needs_a_file {
            self.request_file_work(FileRequest::KeepUnnamedSearch(haul));
        } else if is_due {
            self.keep_search_in_its_file();
        }
    }

    pub(super) fn keep_search_in_its_file(&mut self) {
        let experiments = &mut self.state.experiments;
        if let (Some(haul), Some(file)) = (experiments.haul.clone(), &mut experiments.search_file)
            && std::mem::replace(&mut file.time, haul.time) != haul.time
        {
            let path = file.path.clone();
            self.request_file_work(FileRequest::KeepSearch(haul, path));
        }
    }

    pub(super) fn save_search(&mut self, path: PathBuf) {
        if let Some(haul) = self.state.experiments.haul.clone() {
            self.request_file_work(FileRequest::SaveSearch(haul, path));
        }
    }

    pub(super) fn note_saved_search(&mut self, saved: &Haul, path: PathBuf) {
        self.inform(format!("Saved the search as {}.", path.display()));
        // Another search may have begun meanwhile, which must not replace this one's file.
        let is_the_same = |haul: &Arc<Haul>| haul.spec == saved.spec && haul.soups() >= saved.soups();
        if self.state.experiments.haul.as_ref().is_some_and(is_the_same) {
            self.tie_search_to(path, saved);
        }
    }

    pub(super) fn untie_search(&mut self, cause: &str) {
        self.state.experiments.search_file = None;
        self.add_notice(&format!("The search is no longer kept in its file: {cause}"), true);
    }

    pub(super) fn take_opened_search(&mut self, haul: Arc<Haul>, path: PathBuf) {
        if self.state.experiments.progress(Experiment::Search).is_some() {
            return self.add_notice("Stop the search before you open another.", true);
        }
        let state = &mut *self.state;
        let forms = &mut state.forms.experiments;
        forms.root.clone_from(&haul.spec.root);
        forms.symmetry = haul.spec.symmetry;
        forms.soups.clear();
        state.notice = None;
        state.settings.tab = Section::Search;
        state.settings.show_sidebar = true;
        self.tie_search_to(path, &haul);
        self.state.experiments.haul = Some(haul);
    }

    pub(super) fn open_seed(&mut self, seed: Seed, rule: Rule) -> Applied {
        self.state.forms.experiments.seed.clone_from(&seed.text);
        self.open_source(Source::new(SourceKind::Seed(seed)).with_rule(rule))
    }

    /// In a browser, each save would be another download.
    fn tie_search_to(&mut self, path: PathBuf, written: &Haul) {
        let file = SearchFile { path, time: written.time };
        self.state.experiments.search_file = self.state.host.has_folders().then_some(file);
    }

    /// With no number, a search goes on until it is stopped.
    fn soups_asked_for(&self) -> Applied<u64> {
        match self.state.forms.experiments.soups.trim() {
            "" => Ok(u64::MAX),
            text => at_least_one(text, "A search needs at least one soup."),
        }
    }
}
