//! Shares out the soups of a search among the threads and the card, and adds up what they find.
//!
//! Soups are taken in **parts**, which end in any order. A part goes into the haul only when it and all before it are
//! complete. So the haul is always exactly that of the first soups, and a search can go on from it.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::time::Duration;

use lifescope_core::sorting::sort_by_key;
use lifescope_engine::gpu::HandedBack;

use super::haul::Haul;
use super::tally::Tally;
use crate::census::KnownShape;

/// A thread takes at most this many of the soups that the card has handed back at a time.
const HANDED_BACK_AT_ONCE: usize = 32;

/// A part is named by its first soup, and by a number that tells it from any part that has been given back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct PartId {
    first_soup: u64,
    serial: u64,
}

struct Part {
    soups: Range<u64>,
    tally: Tally,
    /// Whoever took it has not yet given its tally.
    is_taken: bool,
    /// So many of its soups have been handed back by the card, and not yet counted.
    handed_back: usize,
}

pub(super) enum Task {
    Search(Range<u64>),
    Finish(Vec<HandedBack>),
}

pub(super) struct Ledger {
    pub haul: Haul,
    /// Nobody has taken these yet. They are in order.
    remaining: VecDeque<Range<u64>>,
    parts: BTreeMap<PartId, Part>,
    parts_made: u64,
    handed_back: VecDeque<(PartId, HandedBack)>,
    /// The threads leave the shapes that they meet here for the card, if there is one.
    pub new_shapes: Option<Vec<KnownShape>>,
    /// The threads have spent this long on soups that were handed back.
    pub finishing_time: Duration,
}

impl Ledger {
    pub fn new(haul: Haul, soups: Range<u64>) -> Self {
        Self {
            remaining: haul.missing(soups).into(),
            haul,
            parts: BTreeMap::new(),
            parts_made: 0,
            handed_back: VecDeque::new(),
            new_shapes: None,
            finishing_time: Duration::ZERO,
        }
    }

    pub fn untaken_soups(&self) -> u64 {
        self.remaining.iter().map(|soups| soups.end - soups.start).sum()
    }

    pub fn waiting_soups(&self) -> usize {
        self.handed_back.len()
    }

    /// Returns the first soup that is not yet in the haul, unless the search is complete.
    pub fn first_missing(&self) -> Option<u64> {
        let taken = self.parts.keys().next().map(|part| part.first_soup);
        taken.into_iter().chain(self.remaining.front().map(|soups| soups.start)).min()
    }

    /// Takes the next soups. `most` is given the first of them, and says how many there may be.
    pub fn take(&mut self, most: impl FnOnce(u64) -> u64) -> Option<(PartId, Range<u64>)> {
        let next = self.remaining.front_mut()?;
        let soups = next.start..next.end.min(next.start.saturating_add(most(next.start).max(1)));
        next.start = soups.end;
        self.remaining.pop_front_if(|next| next.is_empty());
        let id = PartId { first_soup: soups.start, serial: self.parts_made };
        self.parts_made += 1;
        self.parts.insert(id, Part { soups: soups.clone(), tally: Tally::default(), is_taken: true, handed_back: 0 });
        Some((id, soups))
    }

    /// Takes soups of one part that the card has handed back, or else up to so many new ones.
    pub fn take_task(&mut self, new_soups: Option<u64>) -> Option<(PartId, Task)> {
        let Some(&(id, _)) = self.handed_back.front() else {
            let most = new_soups?;
            return self.take(|_| most).map(|(id, soups)| (id, Task::Search(soups)));
        };
        let soups = std::iter::from_fn(|| self.handed_back.pop_front_if(|(part, _)| *part == id));
        Some((id, Task::Finish(soups.take(HANDED_BACK_AT_ONCE).map(|(_, soup)| soup).collect())))
    }

    /// Returns a generation before which a soup of this part is not among the longest-lived.
    pub fn notable_lifespan(&self, id: PartId) -> u64 {
        let own = self.parts.get(&id).map_or(0, |part| part.tally.notable_lifespan());
        own.max(self.haul.tally.notable_lifespan())
    }

    /// The soup is of a part that the card has taken.
    pub fn hand_back(&mut self, soup: HandedBack) {
        let mut earlier = self.parts.range_mut(..=PartId { first_soup: soup.soup, serial: u64::MAX });
        let (&id, part) = earlier.next_back().expect("the soup is in a part");
        part.handed_back += 1;
        self.handed_back.push_back((id, soup));
    }

    /// Adds what a task has found. That is lost if its part has been given back.
    pub fn add_task(&mut self, id: PartId, task: &Task, tally: &Tally) {
        let Some(part) = self.parts.get_mut(&id) else { return };
        part.tally.add(tally);
        match task {
            Task::Search(_) => part.is_taken = false,
            Task::Finish(soups) => part.handed_back -= soups.len(),
        }
        self.add_complete_parts();
    }

    /// Forgets all that has come of a part, so that its soups are taken again.
    pub fn give_back(&mut self, id: PartId) {
        self.handed_back.retain(|(part, _)| *part != id);
        self.remaining.extend(self.parts.remove(&id).map(|part| part.soups));
        sort_by_key(self.remaining.make_contiguous(), |soups| soups.start);
    }

    fn add_complete_parts(&mut self) {
        while let Some(first_missing) = self.first_missing()
            && let Some(first) = self.parts.first_entry()
            && first.key().first_soup == first_missing
            && !first.get().is_taken
            && first.get().handed_back == 0
        {
            let Part { soups, tally, .. } = first.remove();
            self.haul.add_range(soups).expect("no soup is taken twice");
            self.haul.tally.add(&tally);
        }
    }
}

#[cfg(test)]
mod tests {
    use lifescope_core::grid::{SmallBitmaps, SoupSymmetry};
    use lifescope_core::rule::Rule;

    use super::*;
    use crate::search::SearchSpec;

    #[test]
    fn a_soup_that_is_finished_after_its_part_was_given_back_is_not_counted_twice() {
        let spec = SearchSpec { root: "a".into(), symmetry: SoupSymmetry::NONE, rule: Rule::LIFE };
        let mut ledger = Ledger::new(Haul::new(spec), 0..8);
        let mut one_block = Tally::default();
        one_block.add_objects("xs4_33", 1, &[0]);
        let (on_the_card, _) = ledger.take(|_| 4).unwrap();
        let (later, later_task) = ledger.take_task(Some(4)).unwrap();
        ledger.add_task(later, &later_task, &one_block);
        ledger.hand_back(HandedBack { soup: 2, generation: 0, cells: SmallBitmaps::default() });
        let (stale, stale_task) = ledger.take_task(None).unwrap();

        ledger.give_back(on_the_card);
        let (again, task) = ledger.take_task(Some(4)).unwrap();
        ledger.add_task(stale, &stale_task, &one_block);
        assert_eq!((ledger.haul.soups(), ledger.first_missing()), (0, Some(0)));
        ledger.add_task(again, &task, &one_block);
        assert_eq!((ledger.haul.soups(), ledger.haul.total(), ledger.first_missing()), (8, 2, None));
    }
}
