//! The result of a search, and how the results of its parts add up.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

use lifescope_core::error::{Result, invalid};
use lifescope_core::grid::{Seed, SmallBitmaps, SoupSymmetry};
use lifescope_core::rule::Rule;
use lifescope_core::sorting::sort_by_key;

use crate::source::{Source, SourceKind};

/// This many of the longest-lived soups are listed.
const LISTED_LIFESPANS: usize = 10;

/// What a search is of. Its soups are numbered from 0.
#[derive(Clone, Debug, PartialEq)]
pub struct SearchSpec {
    /// A soup's seed is this text followed by the soup's number.
    pub root: String,
    /// One of Catagolue's symmetries.
    pub symmetry: SoupSymmetry,
    /// A rule with two states on the 3×3 square.
    pub rule: Rule,
}

impl SearchSpec {
    /// The soup with this number, to be loaded.
    pub fn source(&self, soup: u64) -> Source {
        Source::new(SourceKind::Seed(self.seed(soup))).with_rule(self.rule.clone())
    }

    #[doc(hidden)]
    pub fn seed(&self, soup: u64) -> Seed {
        Seed { text: format!("{}{soup}", self.root), symmetry: self.symmetry }
    }

    pub(super) fn make_soup(&self, soup: u64, cells: &mut SmallBitmaps) {
        self.symmetry.make_soup(&self.seed(soup).text, cells);
    }
}

/// How often something has turned up, and where it first did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Find {
    /// How often it has turned up.
    pub count: u64,
    /// The number of the first soup that made it.
    pub first_soup: u64,
}

impl Find {
    pub(super) fn add_to(self, total: &mut Option<Self>) {
        let total = total.get_or_insert(Self { count: 0, ..self });
        total.count = total.count.saturating_add(self.count);
        total.first_soup = total.first_soup.min(self.first_soup);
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

/// The result of a search: what its soups have made, and which lived longest.
#[derive(Clone, Debug, PartialEq)]
pub struct Haul {
    /// Which soups these are.
    pub spec: SearchSpec,
    /// These are the soups done, in order, with a gap between any two ranges.
    ranges: Vec<Range<u64>>,
    objects: BTreeMap<String, Find>,
    /// These soups did not settle, and none of their objects is counted.
    pub unsettled: Option<Find>,
    longest_lived: Vec<Lifespan>,
    /// The time that the search has taken.
    pub time: Duration,
}

impl Haul {
    /// The numbers of the soups done, in order.
    pub fn ranges(&self) -> &[Range<u64>] {
        &self.ranges
    }

    /// How many soups have been done.
    pub fn soups(&self) -> u64 {
        self.ranges.iter().map(|range| range.end - range.start).sum()
    }

    /// The rate of the search.
    pub fn soups_per_second(&self) -> f64 {
        self.soups() as f64 / self.time.as_secs_f64().max(1e-9)
    }

    /// Lists the kinds by apgcode, commonest first.
    pub fn objects(&self) -> Vec<(&str, Find)> {
        let mut objects = Vec::from_iter(self.objects.iter().map(|(apgcode, &find)| (apgcode.as_str(), find)));
        sort_by_key(&mut objects, |(_, find)| Reverse(find.count));
        objects
    }

    /// The number of objects found.
    pub fn total(&self) -> u64 {
        self.objects.values().fold(0, |total, find| total.saturating_add(find.count))
    }

    /// The soups that took longest to settle, longest first.
    pub fn longest_lived(&self) -> &[Lifespan] {
        &self.longest_lived
    }

    /// Fails if `other` is of another search or has a soup that this has.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        if other.spec != self.spec {
            let described = |SearchSpec { root, symmetry, rule }: &SearchSpec| {
                format!("root '{}' in {symmetry} under {rule}", root.escape_debug())
            };
            return Err(invalid!("it is a search of {}, and not of {}", described(&other.spec), described(&self.spec)));
        }
        for range in &other.ranges {
            self.add_range(range.clone())?;
        }
        for (apgcode, &find) in &other.objects {
            self.add_find(apgcode, find);
        }
        if let Some(unsettled) = other.unsettled {
            unsettled.add_to(&mut self.unsettled);
        }
        for &lifespan in &other.longest_lived {
            self.add_lifespan(lifespan);
        }
        self.time = self.time.saturating_add(other.time);
        Ok(())
    }
}

#[doc(hidden)]
impl Haul {
    pub fn new(spec: SearchSpec) -> Self {
        Self {
            spec,
            ranges: Vec::new(),
            objects: BTreeMap::new(),
            unsettled: None,
            longest_lived: Vec::new(),
            time: Duration::ZERO,
        }
    }

    /// Fails if it has one of the soups already.
    pub fn add_range(&mut self, soups: Range<u64>) -> Result<()> {
        if let Some(own) = self.ranges.iter().find(|own| own.start < soups.end && soups.start < own.end) {
            let shared = own.start.max(soups.start)..own.end.min(soups.end);
            return Err(invalid!("soups {} to {} would be counted twice", shared.start, shared.end - 1));
        }
        self.ranges.extend(Some(soups).filter(|soups| !soups.is_empty()));
        sort_by_key(&mut self.ranges, |range| range.start);
        self.ranges.dedup_by(|later, earlier| {
            let is_adjacent = earlier.end == later.start;
            if is_adjacent {
                earlier.end = later.end;
            }
            is_adjacent
        });
        Ok(())
    }

    pub fn add_find(&mut self, apgcode: &str, find: Find) {
        let mut total = self.objects.get(apgcode).copied();
        find.add_to(&mut total);
        self.objects.extend(total.map(|total| (apgcode.to_owned(), total)));
    }

    pub fn add_lifespan(&mut self, lifespan: Lifespan) {
        self.longest_lived.push(lifespan);
        sort_by_key(&mut self.longest_lived, |lifespan| (Reverse(lifespan.generations), lifespan.soup));
        self.longest_lived.truncate(LISTED_LIFESPANS);
    }

    /// A soup that settles before this generation is not among the longest-lived.
    pub(super) fn least_listed_lifespan(&self) -> u64 {
        self.longest_lived.get(LISTED_LIFESPANS - 1).map_or(0, |last| last.generations)
    }
}
