//! Cells with their states, in packed blocks: the currency between files, engines and edits.

use std::borrow::Cow;

use super::bits::BYTES_PER_BLOCK;
use super::{Bits, Mirror, Point, Rect, digest_term, set_bits};

/// Has a new state for each state. That of state 0 is 0.
pub type StateMap = [u8; 256];

/// A part of a universe that is read in one go.
#[derive(Clone, Copy)]
pub struct Strip {
    pub area: Rect,
    /// Its cells take about this much memory once they are read.
    pub bytes: u64,
}

impl Strip {
    /// Smaller strips would only take longer to read.
    pub const HANDY_BYTES: u64 = 1 << 20;
}

/// Cells side by side that have one state, which is not 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    pub start: Point,
    pub length: i64,
    pub state: u8,
}

/// A set of live cells anywhere on the plane. Memory goes by the 64×64 blocks that hold one.
///
/// Under a Generations rule the dying cells belong to it too, and [`state`](Self::state) tells them apart.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cells {
    /// Those in any state but 0.
    live: Bits,
    /// For those, each bit of `state ^ 1`, so that two states need none. The last is never empty.
    marks: Vec<Bits>,
}

impl Cells {
    /// No live cells.
    pub fn new() -> Self {
        Self::default()
    }

    /// Brings one cell to life.
    pub fn insert(&mut self, point: Point) {
        self.insert_run(point, 1);
    }

    /// Whether the cell is in any state but 0.
    pub fn contains(&self, point: Point) -> bool {
        self.live.contains(point)
    }

    /// 0 if the cell is dead, 1 if it is alive, and more if it is dying.
    pub fn state(&self, point: Point) -> u8 {
        let marks = self.marks.iter().rfold(0, |marks, plane| marks << 1 | u8::from(plane.contains(point)));
        marks ^ u8::from(self.contains(point))
    }

    /// The number of cells in any state but 0.
    pub fn population(&self) -> u64 {
        self.live.count()
    }

    /// The smallest rectangle around the live cells, if there are any.
    pub fn bounds(&self) -> Option<Rect> {
        self.live.bounds()
    }

    /// The live cells, row by row.
    pub fn iter(&self) -> impl Iterator<Item = Point> + '_ {
        self.live.words().flat_map(|(at, word)| set_bits(word).map(move |bit| Point::new(at.x + bit, at.y)))
    }
}

#[doc(hidden)]
impl Cells {
    /// From each bit of the states, lowest first.
    pub fn from_planes(mut planes: Vec<Bits>) -> Self {
        let (first, higher) = planes.split_first_mut().expect("a state has a bit");
        let mut live = std::mem::take(first);
        for plane in higher {
            first.add(&plane.without(&live));
        }
        live.add(first);
        Self { live, marks: planes }.trimmed()
    }

    /// One bit of the states.
    pub fn plane(&self, index: usize) -> Cow<'_, Bits> {
        match (index, self.marks.get(index)) {
            (0, None) => Cow::Borrowed(&self.live),
            (0, Some(even)) => Cow::Owned(self.live.without(even)),
            (_, plane) => plane.map(Cow::Borrowed).unwrap_or_default(),
        }
    }

    /// Where the cells are, whatever their states.
    pub fn positions(&self) -> &Bits {
        &self.live
    }

    pub fn into_positions(self) -> Bits {
        self.live
    }

    /// Brings `length` cells to life, from `start` rightward.
    #[inline]
    pub fn insert_run(&mut self, start: Point, length: i64) {
        self.set(Run { start, length, state: 1 });
    }

    /// Adds 64 cells of a row, none of which is dying so far. `start.x` is a multiple of 64.
    pub fn insert_word(&mut self, start: Point, word: u64) {
        self.live.insert_word(start, word);
    }

    #[inline]
    pub fn set(&mut self, run: Run) {
        let overlapped = self.live.insert_run(run.start, run.length);
        if overlapped && !self.marks.is_empty() {
            let mut covered = Bits::default();
            covered.insert_run(run.start, run.length);
            self.unmark(&covered);
        }
        for plane in set_bits((run.state ^ 1).into()) {
            self.mark_mut(plane as usize).insert_run(run.start, run.length);
        }
    }

    /// Adds all of `other`, whose states win.
    pub fn absorb(&mut self, other: Self) {
        self.unmark(&other.live);
        self.live.add(&other.live);
        for (plane, marks) in other.marks.iter().enumerate() {
            self.mark_mut(plane).add(marks);
        }
    }

    /// Finds the cells whose states differ.
    pub fn differences_from(&self, other: &Self) -> Bits {
        let mut differences = Bits::default();
        for plane in 0..u8::BITS as usize {
            let [own, others] = [self, other].map(|cells| cells.plane(plane));
            differences.add(&own.without(&others));
            differences.add(&others.without(&own));
        }
        differences
    }

    /// Of all planes together.
    pub fn block_count(&self) -> usize {
        self.marks.iter().fold(self.live.block_count(), |count, plane| count + plane.block_count())
    }

    /// The runs within each word, in reading order. One may be followed directly by another.
    pub fn runs(&self) -> impl Iterator<Item = Run> + '_ {
        self.live.words().flat_map(|(start, word)| {
            let mut marks = [0; 8];
            marks.iter_mut().zip(&self.marks).for_each(|(marks, plane)| *marks = plane.word_at(start));
            let like_left = marks.iter().fold(word & word << 1, |like, marks| like & !(marks ^ marks << 1));
            let planes = self.marks.len();
            set_bits(word & !like_left).zip(set_bits(word & !(like_left >> 1))).map(move |(first, last)| Run {
                start: Point::new(start.x + first, start.y),
                length: last - first + 1,
                state: marks[..planes].iter().rfold(0, |state, marks| state << 1 | (marks >> first & 1) as u8) ^ 1,
            })
        })
    }

    /// Returns where the cells are that have `state`, which is not 0.
    pub fn only_in_state(&self, state: u8) -> Bits {
        let narrowed = |cells: Bits, bit: usize| {
            let with_bit_clear = cells.without(&self.plane(bit));
            if state >> bit & 1 == 1 { cells.without(&with_bit_clear) } else { with_bit_clear }
        };
        (0..u8::BITS as usize).rev().fold(self.live.clone(), narrowed)
    }

    /// Returns the same cells, all in `state`.
    pub fn in_state(&self, state: u8) -> Self {
        let plane = |bit: u32| if state >> bit & 1 == 1 { self.positions().clone() } else { Bits::default() };
        Self::from_planes((0..u8::BITS - state.leading_zeros()).map(plane).collect())
    }

    /// Returns the cells that are not at any of these positions.
    pub fn without(&self, positions: &Bits) -> Self {
        self.mapped(|plane| plane.without(positions))
    }

    pub fn cropped(&self, area: Rect) -> Self {
        self.mapped(|plane| plane.cropped(area))
    }

    pub fn moved(&self, dx: i64, dy: i64) -> Self {
        self.mapped(|plane| plane.moved(dx, dy))
    }

    pub fn mirrored(&self, mirror: Mirror) -> Self {
        self.mapped(|plane| plane.mirrored(mirror))
    }

    /// About the memory that they take.
    pub fn bytes(&self) -> u64 {
        BYTES_PER_BLOCK * self.block_count() as u64
    }

    /// Whether a rule with this many states has all of theirs.
    pub fn fits_states(&self, states: u16) -> bool {
        1 << self.marks.len() <= states || self.runs().all(|run| u16::from(run.state) < states)
    }

    /// Returns the cells in their `new_states`. Those whose new state is 0 are left out.
    pub fn with_states(&self, new_states: &StateMap) -> Self {
        let runs = self.runs().map(|run| Run { state: new_states[usize::from(run.state)], ..run });
        Self::from_runs(runs.filter(|run| run.state != 0))
    }

    pub fn from_runs(runs: impl IntoIterator<Item = Run>) -> Self {
        let mut cells = Self::new();
        runs.into_iter().for_each(|run| cells.set(run));
        cells
    }

    /// A hash that adds up over any split of the cells into whole rows.
    pub fn digest(&self) -> u64 {
        let mut digest: u64 = 0;
        for (mask, bits) in [&self.live].into_iter().chain(&self.marks).enumerate() {
            for (start, word) in bits.words() {
                digest = digest.wrapping_add(digest_term(mask, start, word));
            }
        }
        digest
    }

    /// With the same done to every plane.
    pub(super) fn mapped(&self, change: impl Fn(&Bits) -> Bits) -> Self {
        Self { live: change(&self.live), marks: self.marks.iter().map(change).collect() }.trimmed()
    }

    fn mark_mut(&mut self, plane: usize) -> &mut Bits {
        self.marks.resize_with(self.marks.len().max(plane + 1), Bits::default);
        &mut self.marks[plane]
    }

    fn unmark(&mut self, cells: &Bits) {
        self.marks.iter_mut().for_each(|plane| plane.remove(cells));
        *self = std::mem::take(self).trimmed();
    }

    fn trimmed(mut self) -> Self {
        while self.marks.pop_if(|plane| plane.block_count() == 0).is_some() {}
        self
    }
}

impl From<Bits> for Cells {
    fn from(live: Bits) -> Self {
        Self { live, marks: Vec::new() }
    }
}

impl FromIterator<Point> for Cells {
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> Self {
        Self::from_runs(points.into_iter().map(|start| Run { start, length: 1, state: 1 }))
    }
}
