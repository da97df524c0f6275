//! The Devour arena: a picture, finer than the board, that is eaten a square at a time.

use std::sync::Arc;

use fastrand::Rng;

use super::layout::{density_at, fineness};
use super::{BOARD, Rider, Squares};
use crate::grid::{Frame, Picture, Point, Rect};

/// Blank paper is this bright, so that what has been eaten shows as darker.
const PAPER: u8 = 22;
/// Any ink is at least this bright, however thin a scaled-down pattern is.
const FAINTEST_INK: u8 = 90;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Page {
    picture: Arc<Picture>,
    fineness: i64,
    /// The ink left in each square.
    food: Squares<u64>,
    whole: u64,
}

impl Page {
    /// Without a pattern, the page is random dots.
    pub fn new(pattern: Option<&Picture>, riders: &[Rider], random: &mut Rng) -> Self {
        let fineness = pattern.map_or(2, |pattern| fineness(pattern.frame.samples));
        let frame = Frame { level: 0, samples: Rect::new(0, 0, BOARD.width() * fineness, BOARD.height() * fineness) };
        let mut food = Squares::from_fn(|_| 0);
        let densities = frame.samples.points().map(|point| {
            let ink = pattern.map_or_else(
                || 255 * u8::from(random.u8(..5) == 0),
                |pattern| density_at(pattern, frame.samples, point),
            );
            let square = Point::new(point.x / fineness, point.y / fineness);
            food.set(square, food.get(square).unwrap_or(0) + u64::from(ink));
            if ink == 0 { PAPER } else { ink.max(FAINTEST_INK) }
        });
        let picture = Arc::new(Picture { frame, densities: densities.collect() });
        let mut page = Self { picture, fineness, whole: food.0.iter().sum::<u64>().max(1), food };
        riders.iter().for_each(|rider| _ = page.eat(rider.head));
        page
    }

    pub fn picture(&self) -> Arc<Picture> {
        self.picture.clone()
    }

    /// All the ink that there was.
    pub fn whole(&self) -> u64 {
        self.whole
    }

    pub fn is_bare(&self) -> bool {
        self.food.0.iter().all(|&ink| ink == 0)
    }

    pub fn has_food_at(&self, square: Point) -> bool {
        self.food.get(square) > Some(0)
    }

    /// Returns the ink that was there.
    pub fn eat(&mut self, square: Point) -> u64 {
        let (ink, side) = (self.food.get(square).unwrap_or(0), self.fineness);
        self.food.set(square, 0);
        let Picture { frame, densities } = Arc::make_mut(&mut self.picture);
        for y in side * square.y..side * (square.y + 1) {
            densities[frame.indices(y, side * square.x..side * (square.x + 1))].fill(0);
        }
        ink
    }
}
