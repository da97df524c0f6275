//! The result of a search, and how the results of its parts add up.

use std::cmp::Reverse;
use std::ops::Range;
use std::time::Duration;

use lifescope_core::error::{Result, invalid};
use lifescope_core::grid::{Seed, SmallBitmaps, SoupSymmetry};
use lifescope_core::rule::{Effort, Rule, SquareRule};
use lifescope_core::sorting::sort_by_key;
use lifescope_engine::gpu::SoupSearch;

use super::tally::{Find, Lifespan, Tally};
use crate::census::Stepper;
use crate::source::{Source, SourceKind};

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

    /// Fails unless its rule can be searched.
    pub(super) fn square_rule(&self) -> Result<&SquareRule> {
        self.rule.as_square().filter(|rule| rule.states() == 2).ok_or_else(|| {
            invalid!("a search needs a rule with two states on the 3x3 square, such as B36/S23, and not {}", self.rule)
        })
    }

    pub(super) fn for_gpu(&self, stepper: &Stepper, effort: Effort) -> Result<SoupSearch<'_>> {
        let Self { root, symmetry, .. } = self;
        Ok(SoupSearch {
            rule: self.square_rule()?,
            effort,
            root,
            symmetry: *symmetry,
            links_corners: stepper.links_corners,
        })
    }

    pub(super) fn make_soup(&self, soup: u64, cells: &mut SmallBitmaps) {
        self.symmetry.make_soup(&self.seed(soup).text, cells);
    }
}

/// The result of a search: what its soups have made, and which lived longest.
#[derive(Clone, Debug, PartialEq)]
pub struct Haul {
    /// Which soups these are.
    pub spec: SearchSpec,
    /// These are the soups done, in order, with a gap between any two ranges.
    ranges: Vec<Range<u64>>,
    pub(super) tally: Tally,
    /// The time that the search has taken.
    pub time: Duration,
}

impl Haul {
    /// The result of no soups, from which a search can [go on](crate::Context::continue_search).
    pub fn new(spec: SearchSpec) -> Self {
        Self { spec, ranges: Vec::new(), tally: Tally::default(), time: Duration::ZERO }
    }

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
    pub fn objects(&self) -> Vec<(&str, &Find)> {
        let mut objects = Vec::from_iter(self.tally.objects.iter().map(|(apgcode, find)| (apgcode.as_str(), find)));
        sort_by_key(&mut objects, |(_, find)| Reverse(find.count));
        objects
    }

    /// The number of objects found.
    pub fn total(&self) -> u64 {
        self.tally.objects.values().fold(0, |total, find| total.saturating_add(find.count))
    }

    /// The soups that took longest to settle, longest first.
    pub fn longest_lived(&self) -> &[Lifespan] {
        &self.tally.longest_lived
    }

    /// The soups that did not settle, if there are any. None of their objects is counted.
    pub fn unsettled(&self) -> Option<&Find> {
        Some(&self.tally.unsettled).filter(|find| find.count > 0)
    }

    /// Lists those of `soups` that have not been done, in order.
    pub fn missing(&self, soups: Range<u64>) -> Vec<Range<u64>> {
        let starts = [0].into_iter().chain(self.ranges.iter().map(|done| done.end));
        let ends = self.ranges.iter().map(|done| done.start).chain([u64::MAX]);
        let gaps = starts.zip(ends).map(|(start, end)| start.max(soups.start)..end.min(soups.end));
        gaps.filter(|gap| !gap.is_empty()).collect()
    }

    /// Fails, and changes nothing, if `other` is of another search or has a soup that this has.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        other.check_is_of(&self.spec)?;
        let mut soups = Self { ranges: self.ranges.clone(), ..Self::new(self.spec.clone()) };
        for range in &other.ranges {
            soups.add_range(range.clone())?;
        }
        self.ranges = soups.ranges;
        self.tally.add(&other.tally);
        self.time = self.time.saturating_add(other.time);
        Ok(())
    }

    pub(super) fn check_is_of(&self, spec: &SearchSpec) -> Result<()> {
        let described = |SearchSpec { root, symmetry, rule }: &SearchSpec| {
            format!("root '{}' in {symmetry} under {rule}", root.escape_debug())
        };
        if self.spec == *spec {
            return Ok(());
        }
        Err(invalid!("it is a search of {}, and not of {}", described(&self.spec), described(spec)))
    }

    /// Fails if it has one of the soups already.
    pub(super) fn add_range(&mut self, soups: Range<u64>) -> Result<()> {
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
}
