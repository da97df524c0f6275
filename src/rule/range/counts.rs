//! Sets of neighbour counts, such as those that give birth.

use std::ops::RangeInclusive;

/// The intervals are in order, and neither overlap nor touch.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Counts(Vec<RangeInclusive<i64>>);

impl Counts {
    pub fn intervals(&self) -> &[RangeInclusive<i64>] {
        &self.0
    }

    pub fn contains(&self, count: i64) -> bool {
        let first_not_below = self.0.partition_point(|interval| *interval.end() < count);
        self.0.get(first_not_below).is_some_and(|interval| interval.contains(&count))
    }

    /// Spells them as in `6-9,11`.
    pub(super) fn as_list(&self) -> String {
        self.spelled("-", ",")
    }

    pub(super) fn in_words(&self) -> String {
        if self.0.is_empty() { "none".into() } else { self.spelled(" to ", ", ") }
    }

    fn spelled(&self, to: &str, separator: &str) -> String {
        let spell = |interval: &RangeInclusive<i64>| {
            let (first, last) = interval.clone().into_inner();
            if first == last { first.to_string() } else { format!("{first}{to}{last}") }
        };
        Vec::from_iter(self.0.iter().map(spell)).join(separator)
    }
}

impl FromIterator<RangeInclusive<i64>> for Counts {
    fn from_iter<I: IntoIterator<Item = RangeInclusive<i64>>>(intervals: I) -> Self {
        let mut intervals = Vec::from_iter(intervals);
        intervals.sort_by_key(|interval| *interval.start());
        let mut joined: Vec<RangeInclusive<i64>> = Vec::new();
        for interval in intervals {
            match joined.last_mut() {
                Some(last) if *interval.start() <= last.end() + 1 => {
                    *last = *last.start()..=*last.end().max(interval.end());
                }
                _ => joined.push(interval),
            }
        }
        Self(joined)
    }
}
