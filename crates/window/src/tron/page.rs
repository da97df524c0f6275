//! The Devour arena: a picture, finer than the board, that is eaten a square at a time.

use std::sync::Arc;

use fastrand::Rng;
use lifescope_core::grid::{Frame, Picture, Point, Rect};

use super::layout::{density_at, fineness};
use super::rider::Rider;
use super::{BOARD, Squares};

/// Blank paper is this bright, so that what has been eaten shows as darker.
const PAPER: u8 = 22;
/// Any ink is at least this bright, however thin a scaled-down pattern is.
const FAINTEST_INK: u8 = 90;
/// A page of random dots has this many samples along a square's side.
const DOTS_FINENESS: i64 = 2;
/// On a page of random dots, one sample in this many has ink.
const SAMPLES_PER_DOT: u8 = 5;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Page {
    picture: Arc<Picture>,
    /// A square has this many samples along its side.
    fineness: i64,
    /// Each square has this much ink left.
    food: Squares<u64>,
    total_ink: u64,
}

impl Page {
    /// Without a pattern, the page is random dots.
    pub fn new(pattern: Option<&Picture>, riders: &[Rider], random: &mut Rng) -> Self {
        let fineness = pattern.map_or(DOTS_FINENESS, |pattern| fineness(pattern.frame.samples));
        let frame = Frame { level: 0, samples: Rect::new(0, 0, BOARD.width() * fineness, BOARD.height() * fineness) };
        let mut food = Squares::from_fn(|_| 0);
        let mut densities = Vec::new();
        for point in frame.samples.points() {
            let ink = match pattern {
                Some(pattern) => density_at(pattern, frame.samples, point),
                None => u8::MAX * u8::from(random.u8(..SAMPLES_PER_DOT) == 0),
            };
            let square = Point::new(point.x / fineness, point.y / fineness);
            food.set(square, food.get(square).unwrap_or(0) + u64::from(ink));
            densities.push(if ink == 0 { PAPER } else { ink.max(FAINTEST_INK) });
        }
        let picture = Arc::new(Picture { frame, densities });
        let total_ink = food.0.iter().sum::<u64>().max(1);
        let mut page = Self { picture, fineness, food, total_ink };
        for rider in riders {
            page.eat(rider.head);
        }
        page
    }

    pub fn picture(&self) -> Arc<Picture> {
        self.picture.clone()
    }

    /// Returns how much ink the page had before any was eaten.
    pub(crate) fn total_ink(&self) -> u64 {
        self.total_ink
    }

    pub fn is_bare(&self) -> bool {
        self.food.0.iter().all(|&ink| ink == 0)
    }

    pub(crate) fn has_food_at(&self, square: Point) -> bool {
        self.food.get(square) > Some(0)
    }

    /// Returns the ink that was there.
    pub(crate) fn eat(&mut self, square: Point) -> u64 {
        let ink = self.food.get(square).unwrap_or(0);
        let side = self.fineness;
        self.food.set(square, 0);
        let Picture { frame, densities } = Arc::make_mut(&mut self.picture);
        for y in side * square.y..side * (square.y + 1) {
            densities[frame.indices(y, side * square.x..side * (square.x + 1))].fill(0);
        }
        ink
    }
}
