//! The Living arena: Life on the board, where settled cells are food and the others kill.
//!
//! Each generation is decided a whole generation ahead and then kept to, whatever the riders do
//! meanwhile. So no cell turns deadly without having been shown as a threat for that long.

use fastrand::Rng;

use super::layout::density_at;
use super::{BOARD, Rider, Squares};
use crate::grid::{Frame, Picture, Point, Rect};
use crate::rule::{Rule, Square};

const MOVES_PER_GENERATION: u32 = 5;
/// Squares ahead of a rider that start empty.
const RUNWAY: usize = 9;
/// The side of the plots in which a garden is planted.
const PLOT: i64 = 8;
/// Rows of four cells: block, beehive, boat, loaf and tub.
const STILL_LIFES: [[u8; 4]; 5] = [[3, 3, 0, 0], [6, 9, 6, 0], [3, 5, 2, 0], [6, 9, 10, 4], [2, 5, 2, 0]];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Threat {
    Now,
    /// From the next generation.
    Soon,
}

/// Whether a cell lives: bit 0 in the next generation, bit 1 now, and the higher bits earlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Life(u8);

impl Life {
    /// In the generation of bit `when`.
    fn is_alive(self, when: u32) -> bool {
        self.0 >> when & 1 == 1
    }

    /// Whether it then lives and has not been still, or blinking, for six generations.
    fn is_in_turmoil(self, when: u32) -> bool {
        self.is_alive(when) && (self.0 ^ self.0 >> 2) >> when & 0b1111 != 0
    }
}

const NEXT: u32 = 0;
const NOW: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Garden(Squares<Life>);

impl Garden {
    /// Of the pattern, if it fits cell for square, and else of small settled things.
    pub fn new(pattern: Option<&Picture>, riders: &[Rider], random: &mut Rng) -> Self {
        let fits = |Frame { level, samples }: Frame| {
            level == 0 && samples.width() <= BOARD.width() && samples.height() <= BOARD.height()
        };
        let alive = match pattern.filter(|pattern| fits(pattern.frame)) {
            Some(pattern) => Squares::from_fn(|square| density_at(pattern, BOARD, square) > 0),
            None => planted(random),
        };
        let runways = riders.iter().map(|rider| {
            let end = (0..RUNWAY).fold(rider.head, |square, _| rider.heading.step_from(square));
            Rect::spanning(rider.head, end).grown(2)
        });
        let runways = Vec::from_iter(runways);
        let kept_clear = Squares::from_fn(|square| runways.iter().any(|runway| runway.contains(square)));
        let mut garden = Self(Squares::from_fn(|square| Life((alive.get(square) == Some(true)).into())));
        // Long enough for what is settled to be known as such.
        (0..8).for_each(|_| garden.live(&kept_clear));
        garden
    }

    pub fn picture(&self) -> Picture {
        let densities = BOARD.points().map(|square| 255 * u8::from(self.has_food_at(square))).collect();
        Picture { frame: Frame { level: 0, samples: BOARD }, densities }
    }

    pub fn threat_at(&self, square: Point) -> Option<Threat> {
        let life = self.0.get(square)?;
        life.is_in_turmoil(NOW).then_some(Threat::Now).or(life.is_in_turmoil(NEXT).then_some(Threat::Soon))
    }

    pub fn has_food_at(&self, square: Point) -> bool {
        self.0.get(square).is_some_and(|life| life.is_alive(NOW) && !life.is_in_turmoil(NOW))
    }

    /// Eats whatever settled objects the rider brushes. They go whole, as the rest of one would turn
    /// deadly in the rider's face. Returns their cells.
    pub fn eat(&mut self, square: Point) -> u64 {
        let (mut bites, mut eaten) = (Vec::from_iter(around(square)), 0);
        while let Some(bite) = bites.pop() {
            if self.has_food_at(bite) {
                eaten += 1;
                self.0.set(bite, Life(0));
                bites.extend(around(bite));
            }
        }
        self.0.set(square, Life(0));
        eaten
    }

    /// Brings a square to life in this generation and the next.
    pub fn sow(&mut self, square: Point) {
        self.0.set(square, Life(1 << NOW | 1 << NEXT));
    }

    /// Nothing lives on `trails`.
    pub fn follow_move(&mut self, moves: u32, trails: &Squares<bool>, random: &mut Rng) {
        if moves.is_multiple_of(MOVES_PER_GENERATION) {
            self.live(trails);
            self.regrow(trails, random);
        }
    }

    /// Plants a still life at some place, if that is empty. Turmoil leaves too little food for a whole round.
    fn regrow(&mut self, trails: &Squares<bool>, random: &mut Rng) {
        let corner = Point::new(random.i64(0..BOARD.width()), random.i64(0..BOARD.height()));
        let is_empty = |square: Point| self.0.get(square) == Some(Life(0)) && trails.get(square) == Some(false);
        if Rect::new(corner.x, corner.y, 4, 4).grown(2).points().all(is_empty) {
            cells_of(STILL_LIFES[random.usize(..STILL_LIFES.len())], corner)
                .for_each(|cell| self.0.set(cell, Life(u8::MAX)));
        }
    }

    fn live(&mut self, barren: &Squares<bool>) {
        let fertile = |square: Point| self.0.get(square).filter(|_| barren.get(square) == Some(false));
        self.0 = Squares::from_fn(|square| {
            let Some(life) = fertile(square) else { return Life(0) };
            let is_alive = |other: Point| fertile(other).is_some_and(|life| life.is_alive(NEXT));
            let neighbours: Square =
                around(square).enumerate().map(|(bit, other)| Square::from(is_alive(other)) << bit).sum();
            Life(life.0 << 1 | Rule::LIFE.next_state(life.is_alive(NEXT).into(), neighbours, 0))
        });
    }
}

/// The 3×3 squares with this one in the middle, in reading order.
fn around(square: Point) -> impl Iterator<Item = Point> {
    Rect::spanning(square, square).grown(1).points()
}

fn cells_of(rows: [u8; 4], corner: Point) -> impl Iterator<Item = Point> {
    let cells = Rect::new(0, 0, 4, 4).points().filter(move |cell| rows[cell.y as usize] >> cell.x & 1 == 1);
    cells.map(move |cell| Point::new(corner.x + cell.x, corner.y + cell.y))
}

fn planted(random: &mut Rng) -> Squares<bool> {
    let mut alive = Squares::from_fn(|_| false);
    for plot in BOARD.in_units_of(PLOT, PLOT).points() {
        let [x, y] = [plot.x, plot.y].map(|index| PLOT * index + random.i64(1..PLOT - 4));
        cells_of(STILL_LIFES[random.usize(..STILL_LIFES.len())], Point { x, y }).for_each(|cell| alive.set(cell, true));
    }
    alive
}
