//! The recovery files of one window: those of the present pattern, and those of drawings that have been replaced.

use std::path::{Path, PathBuf};

use lifescope_core::error::Result;
use lifescope_simulator::{Moment, Snapshot};

use super::plan::{Held, Holdings, Slot};
use crate::storage::{Recovery, Storage};

/// This many replaced drawings are kept, besides those that are kept for good.
const MAX_SET_ASIDE: usize = 10;

pub(super) struct Files {
    storage: Storage,
    recoveries: [Recovery; 2],
    pub held: Holdings,
    /// Whether the present pattern's files are never to be dropped for newer ones.
    pub are_for_good: bool,
    /// The oldest is first.
    set_aside: Vec<SetAside>,
}

/// The files of a drawing that is no longer on the screen. The next window offers them.
struct SetAside {
    files: Vec<(Slot, Held, PathBuf)>,
    is_for_good: bool,
}

impl SetAside {
    /// The moment of its drawing, or else of its screen.
    fn moment(&self) -> Moment {
        self.files[0].1.moment
    }

    fn discard(self) {
        for (.., path) in self.files {
            Recovery::discard(&path);
        }
    }
}

impl Files {
    pub fn new(storage: &Storage) -> Self {
        Self {
            storage: storage.clone(),
            recoveries: [storage.recovery(), storage.recovery()],
            held: Holdings::default(),
            are_for_good: false,
            set_aside: Vec::new(),
        }
    }

    /// Writes first and removes afterwards, so that a crash in between loses nothing.
    pub fn update(&mut self, wanted: Holdings, new: Option<(Slot, Snapshot)>) -> Result<()> {
        if let Some((slot, snapshot)) = new {
            self.recoveries[slot as usize].write(snapshot)?;
        }
        for (recovery, held) in self.recoveries.iter_mut().zip(wanted) {
            if held.is_none() {
                recovery.clear();
            }
        }
        self.held = wanted;
        Ok(())
    }

    /// Leaves the present files to be offered later, and begins others.
    pub(crate) fn set_aside(&mut self) {
        let recoveries = std::mem::replace(&mut self.recoveries, [self.storage.recovery(), self.storage.recovery()]);
        let mut files = Vec::new();
        for (slot, mut recovery) in [Slot::Drawing, Slot::Screen].into_iter().zip(recoveries) {
            match self.held[slot as usize].take().filter(|held| held.is_work) {
                Some(held) => files.push((slot, held, recovery.release())),
                None => recovery.clear(),
            }
        }
        let is_for_good = std::mem::take(&mut self.are_for_good);
        if !files.is_empty() {
            self.set_aside.push(SetAside { files, is_for_good });
        }
    }

    /// Removes the oldest drawing that is set aside, if there are too many.
    pub(crate) fn thin_out(&mut self) {
        let passing = Vec::from_iter((0..self.set_aside.len()).filter(|&index| !self.set_aside[index].is_for_good));
        if passing.len() > MAX_SET_ASIDE {
            self.set_aside.remove(passing[0]).discard();
        }
    }

    /// Removes the drawings that are set aside and were made at such a moment.
    pub fn discard_set_aside(&mut self, is_outdated: impl Fn(Moment) -> bool) {
        self.set_aside.extract_if(.., |set_aside| is_outdated(set_aside.moment())).for_each(SetAside::discard);
    }

    /// Takes up the files of a drawing that undo or redo has brought back.
    pub fn take_back(&mut self, is_back: impl Fn(Moment) -> bool) {
        let Some(index) = self.set_aside.iter().rposition(|set_aside| is_back(set_aside.moment())) else { return };
        let SetAside { files, is_for_good } = self.set_aside.remove(index);
        self.are_for_good |= is_for_good;
        for (slot, held, path) in files {
            // Another window may have restored it meanwhile. It is then written again.
            _ = self.adopt(slot, held, &path);
        }
    }

    pub fn adopt(&mut self, slot: Slot, held: Held, orphan: &Path) -> Result<()> {
        self.recoveries[slot as usize].adopt(orphan)?;
        self.held[slot as usize] = Some(held);
        Ok(())
    }
}
