//! Where a periodic object is and will be, and whether two such objects can ever meet.

use std::ops::Range;

use super::{Point, Rect};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trajectory {
    /// The object stays within this area during its next period.
    pub sweep: Rect,
    /// It moves this far in each period.
    pub shift: Point,
    pub period: u64,
}

impl Trajectory {
    pub fn at_rest(sweep: Rect) -> Self {
        Self { sweep, shift: Point::default(), period: 1 }
    }

    pub fn moves(&self) -> bool {
        self.shift != Point::default()
    }

    #[inline]
    pub fn moved(&self, dx: i64, dy: i64) -> Self {
        Self { sweep: self.sweep.moved(dx, dy), ..*self }
    }

    /// Returns how many cells a generation it moves across and down, as seen from `other`.
    pub fn relative_velocity(&self, other: &Self) -> [f64; 2] {
        let speed = |own: i64, others: i64| own as f64 / self.period as f64 - others as f64 / other.period as f64;
        [speed(self.shift.x, other.shift.x), speed(self.shift.y, other.shift.y)]
    }

    /// Returns the generations from now in which the two may come within `distance` cells of each other. Two objects
    /// with one velocity never come any closer than they have been.
    #[inline]
    pub fn encounter(&self, other: &Self, distance: i64) -> Option<Range<u64>> {
        if !other.moves() && self.is_leaving(other.sweep.grown(distance)) {
            return None;
        }
        let [across, down] = self.relative_velocity(other);
        if across == 0.0 && down == 0.0 {
            return None;
        }
        let own = self.gliding_area().grown(distance);
        let others = other.gliding_area();
        let in_columns = overlap_times(own.left..own.right, others.left..others.right, across)?;
        let in_rows = overlap_times(own.top..own.bottom, others.top..others.bottom, down)?;
        let first = in_columns.start.max(in_rows.start).max(0.0);
        let last = in_columns.end.min(in_rows.end);
        (first < last).then(|| first as u64..last.ceil() as u64)
    }

    /// Tells whether it is past `area` and not coming back. This settles most cases without a division.
    #[inline]
    fn is_leaving(&self, area: Rect) -> bool {
        let Self { sweep, shift, .. } = self;
        (shift.x >= 0 && sweep.left >= area.right)
            || (shift.x <= 0 && sweep.right <= area.left)
            || (shift.y >= 0 && sweep.top >= area.bottom)
            || (shift.y <= 0 && sweep.bottom <= area.top)
    }

    /// The sweep jumps once a period. This area holds it at all times if it moves evenly.
    fn gliding_area(&self) -> Rect {
        self.sweep.union(self.sweep.moved(-self.shift.x, -self.shift.y))
    }
}

/// Returns the times, past or future, at which a span that moves at `speed` overlaps one that rests.
fn overlap_times(moving: Range<i64>, resting: Range<i64>, speed: f64) -> Option<Range<f64>> {
    // Very large distances are rounded, which must not hide an overlap.
    let slack = (resting.start - moving.end).abs() >> 46;
    let until_touching = (resting.start - moving.end - slack) as f64;
    let until_past = (resting.end - moving.start + slack) as f64;
    if speed == 0.0 {
        return (until_touching < 0.0 && until_past > 0.0).then_some(f64::NEG_INFINITY..f64::INFINITY);
    }
    let touching = until_touching / speed;
    let past = until_past / speed;
    Some(touching.min(past)..touching.max(past))
}
