//! The folder browser, and the part of the update that fills it.

use std::collections::HashMap;
use std::path::PathBuf;

use super::Browsing;
use super::update::Update;
use crate::storage::{FileRequest, FileSummary, Listing};

#[derive(Clone, Debug, Default)]
pub struct Browser {
    pub listing: Listing,
    /// Files are summed up as they come into view.
    pub summaries: HashMap<PathBuf, FileSummary>,
    /// Only one summary is asked for at a time, so scrolling past a file costs nothing.
    pub is_waiting: bool,
}

impl Update<'_> {
    pub fn browse(&mut self, event: Browsing) {
        let browser = self.state.browser.get_or_insert_default();
        match event {
            Browsing::Enter(folder) => self.request_file_work(FileRequest::ListPatterns(folder)),
            Browsing::SumUp(_) if browser.is_waiting => {}
            Browsing::SumUp(path) => {
                browser.is_waiting = true;
                self.request_file_work(FileRequest::SumUp(path));
            }
        }
    }

    pub fn take_listing(&mut self, listing: Listing) {
        let browser = self.state.browser.get_or_insert_default();
        browser.listing = listing;
        browser.summaries.clear();
    }

    pub fn take_summary(&mut self, path: PathBuf, summary: FileSummary) {
        let browser = self.state.browser.get_or_insert_default();
        browser.is_waiting = false;
        browser.summaries.insert(path, summary);
    }
}
