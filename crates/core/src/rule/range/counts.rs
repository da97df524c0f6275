//! Sets of neighbour counts, such as those that give birth.

use std::ops::RangeInclusive;

use crate::sorting::sort_by_key;

/// The intervals are in order, and neither overlap nor touch.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Counts(Vec<RangeInclusive<i64>>);

impl Counts {
    pub fn intervals(&self) -> &[RangeInclusive<i64>] {
        &self.0
    }

    #[inline]
    pub fn contains(&self, count: i64) -> bool {
        let first_not_below = self.0.partition_point(|interval| *interval.end() < count);
        self.0.get(first_not_below).is_some_and(|interval| interval.contains(&count))
    }

    /// Lists the sets in which one end of one of the first few intervals has moved by one.
    pub(super) fn with_one_end_moved(&self) -> impl Iterator<Item = Self> {
        const MOST_INTERVALS: usize = 3;
        let moved = move |index: usize, (start_by, end_by): (i64, i64)| {
            let mut intervals = self.0.clone();
            intervals[index] = self.0[index].start() + start_by..=self.0[index].end() + end_by;
            (!intervals[index].is_empty()).then(|| Self::from_iter(intervals))
        };
        let moves = [(-1, 0), (1, 0), (0, -1), (0, 1)];
        (0..self.0.len().min(MOST_INTERVALS))
            .flat_map(move |index| moves.into_iter().filter_map(move |by| moved(index, by)))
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
        sort_by_key(&mut intervals, |interval| *interval.start());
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
