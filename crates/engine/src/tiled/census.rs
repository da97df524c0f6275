//! Counts the live cells, and remembers the count of each tile until it changes.

use std::sync::mpsc;

use super::{Job, Slot, Store, TileCensus, Tiled};
use crate::{Census, Pending, ready};

#[derive(Clone, Copy)]
enum Entry {
    Known(TileCensus),
    /// Requests with a lower number were made before the tile last changed.
    Unknown {
        first_request: u64,
    },
}

/// What the store found for one request.
struct Answer {
    request: u64,
    slots: Vec<Slot>,
    censuses: Vec<TileCensus>,
}

/// The census of each slot. An answer is collected when the engine is no longer at hand, so it is
/// sent here, and taken in at the next request.
pub(super) struct CensusCache {
    entries: Vec<Entry>,
    next_request: u64,
    sender: mpsc::Sender<Answer>,
    answers: mpsc::Receiver<Answer>,
    /// Whether any tile that is awake may have an entry or an answer on its way.
    covers_jobs: bool,
}

impl Default for CensusCache {
    fn default() -> Self {
        let (sender, answers) = mpsc::channel();
        Self { entries: Vec::new(), next_request: 0, sender, answers, covers_jobs: false }
    }
}

impl CensusCache {
    pub fn forget(&mut self, jobs: &[Job]) {
        for job in jobs {
            if let Some(entry) = self.entries.get_mut(job.slot as usize) {
                *entry = Entry::Unknown { first_request: self.next_request };
            }
        }
    }

    pub fn note_new_jobs(&mut self) {
        self.covers_jobs = !self.entries.is_empty();
    }

    /// Forgets the tiles of `jobs`. That costs nothing if they have been forgotten already.
    pub fn note_stepped(&mut self, jobs: &[Job]) {
        if self.covers_jobs {
            self.forget(jobs);
            self.covers_jobs = false;
        }
    }

    /// Brings the entries up to date for `slots` slots, and returns the number of the new request.
    fn begin_request(&mut self, slots: usize) -> u64 {
        for answer in self.answers.try_iter() {
            for (slot, census) in answer.slots.into_iter().zip(answer.censuses) {
                let entry = &mut self.entries[slot as usize];
                if matches!(*entry, Entry::Unknown { first_request } if answer.request >= first_request) {
                    *entry = Entry::Known(census);
                }
            }
        }
        let request = self.next_request;
        self.entries.resize(slots.max(self.entries.len()), Entry::Unknown { first_request: request });
        self.next_request += 1;
        self.covers_jobs = true;
        request
    }
}

impl<S: Store> Tiled<S> {
    pub(super) fn census_of_sleeping_tiles(&mut self) -> Pending<Census> {
        let mut slots = Vec::new();
        if !self.schedule.list.is_everything {
            slots.extend(self.tiles.slots().filter(|&slot| self.tiles[slot].awake.is_empty()));
        }
        self.census_of(slots)
    }

    pub(super) fn census_of(&mut self, slots: Vec<Slot>) -> Pending<Census> {
        let request = self.censuses.begin_request(self.tiles.slots_used());
        let mut total = Census::default();
        let mut unknown = Vec::new();
        let mut corners = Vec::new();
        for slot in slots {
            let corner = self.tiles.area(slot).corner();
            if let Entry::Known(census) = self.censuses.entries[slot as usize] {
                total = total.merge(census.placed_at(corner));
            } else {
                unknown.push(slot);
                corners.push(corner);
            }
        }
        if unknown.is_empty() {
            return ready(total);
        }
        let counted = self.store.census(&self.tiles, &unknown);
        let cache = self.censuses.sender.clone();
        Box::pin(async move {
            let censuses = counted.await?;
            for (census, corner) in censuses.iter().zip(corners) {
                total = total.merge(census.placed_at(corner));
            }
            // The engine may be gone by now.
            _ = cache.send(Answer { request, slots: unknown, censuses });
            Ok(total)
        })
    }
}
