//! What some soups have made, and how that adds up.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use lifescope_core::sorting::sort_by_key;

/// So many of the first soups that make something are kept.
pub(super) const LISTED_SOUPS: usize = 10;
/// So many of the longest-lived soups are kept.
const LISTED_LIFESPANS: usize = 10;

/// How often something has turned up, and where it first did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Find {
    /// How often it has turned up.
    pub count: u64,
    soups: Vec<u64>,
}

impl Find {
    /// The numbers of the first soups that have made it, in order. There are at most ten.
    pub fn soups(&self) -> &[u64] {
        &self.soups
    }

    /// The number of the first soup that has made it.
    pub fn first_soup(&self) -> u64 {
        self.soups.first().copied().unwrap_or_default()
    }

    #[inline]
    pub(super) fn add(&mut self, count: u64, soups: &[u64]) {
        self.count = self.count.saturating_add(count);
        for &soup in soups {
            let is_too_late = self.soups.get(LISTED_SOUPS - 1).is_some_and(|&last| soup >= last);
            if !is_too_late && let Err(index) = self.soups.binary_search(&soup) {
                self.soups.insert(index, soup);
                self.soups.truncate(LISTED_SOUPS);
            }
        }
    }
}

/// How long one soup has lived.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lifespan {
    /// The soup's number.
    pub soup: u64,
    /// From this generation on, the population repeats.
    pub generations: u64,
}

/// The order in which tallies are added up does not matter.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Tally {
    /// The keys are apgcodes.
    pub objects: BTreeMap<String, Find>,
    pub unsettled: Find,
    pub longest_lived: Vec<Lifespan>,
}

impl Tally {
    pub fn add_objects(&mut self, apgcode: &str, count: u64, soups: &[u64]) {
        match self.objects.get_mut(apgcode) {
            Some(find) => find.add(count, soups),
            None => self.objects.entry(apgcode.into()).or_default().add(count, soups),
        }
    }

    pub fn add_lifespan(&mut self, lifespan: Lifespan) {
        self.longest_lived.push(lifespan);
        sort_by_key(&mut self.longest_lived, |lifespan| (Reverse(lifespan.generations), lifespan.soup));
        self.longest_lived.truncate(LISTED_LIFESPANS);
    }

    pub fn add(&mut self, other: &Self) {
        for (apgcode, find) in &other.objects {
            self.add_objects(apgcode, find.count, &find.soups);
        }
        self.unsettled.add(other.unsettled.count, &other.unsettled.soups);
        for &lifespan in &other.longest_lived {
            self.add_lifespan(lifespan);
        }
    }

    /// A soup that settles before this generation is not among the longest-lived.
    pub fn notable_lifespan(&self) -> u64 {
        self.longest_lived.get(LISTED_LIFESPANS - 1).map_or(0, |last| last.generations)
    }
}
