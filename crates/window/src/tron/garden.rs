//! The Living arena: Life on the board, where settled cells are food and the others kill.
//!
//! Each generation is decided a whole generation ahead and then kept to, whatever the riders do
//! meanwhile. So no cell turns deadly without having been shown as a threat for that long.

use fastrand::Rng;
use lifescope_core::grid::{Frame, Picture, Point, Rect};
use lifescope_core::rule::{Square, SquareRule};

use super::layout::density_at;
use super::rider::Rider;
use super::{BOARD, Squares};

const MOVES_PER_GENERATION: u32 = 5;
/// A new garden runs this many generations, so that what is settled is known as such.
const WARM_UP_GENERATIONS: u32 = 8;
/// Runways and new still lifes have this many empty squares around them.
const CLEARANCE: i64 = 2;
/// This many squares ahead of a rider start empty.
const RUNWAY: usize = 9;
/// A garden is planted in square plots of this side, with one still life in each.
const PLOT: i64 = 8;
/// Every still life fits in a square of this side.
const STILL_LIFE_SIDE: i64 = 4;
/// These are the block, beehive, boat, loaf and tub, with a number for each row and a bit for each cell.
const STILL_LIFES: [[u8; 4]; 5] = [[3, 3, 0, 0], [6, 9, 6, 0], [3, 5, 2, 0], [6, 9, 10, 4], [2, 5, 2, 0]];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Threat {
    Now,
    /// The square is deadly from the next generation.
    Soon,
}

/// A history records whether a cell lives: bit 0 in the next generation, bit 1 now, and the higher bits earlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct History(u8);

impl History {
    /// Tells whether the cell lives in the generation of bit `when`.
    fn is_alive(self, when: u32) -> bool {
        self.0 >> when & 1 == 1
    }

    /// A cell is in turmoil if it lives and has not been still, or blinking, for six generations.
    fn is_in_turmoil(self, when: u32) -> bool {
        // A bit is set for each generation that differs from the one two before it.
        let changes = self.0 ^ (self.0 >> 2);
        let recent_changes = (changes >> when) & 0b1111;
        self.is_alive(when) && recent_changes != 0
    }
}

// These are the bits of a history for the next generation and for the present one.
const NEXT: u32 = 0;
const NOW: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Garden(Squares<History>);

impl Garden {
    /// Plants the pattern if it fits with a cell to each square, or else small still lifes.
    pub fn new(pattern: Option<&Picture>, riders: &[Rider], random: &mut Rng) -> Self {
        let fits = |Frame { level, samples }: Frame| {
            level == 0 && samples.width() <= BOARD.width() && samples.height() <= BOARD.height()
        };
        let alive = match pattern.filter(|pattern| fits(pattern.frame)) {
            Some(pattern) => Squares::from_fn(|square| density_at(pattern, BOARD, square) > 0),
            None => planted(random),
        };
        let runways = Vec::from_iter(riders.iter().map(runway_of));
        let kept_clear = Squares::from_fn(|square| runways.iter().any(|runway| runway.contains(square)));
        let mut garden = Self(Squares::from_fn(|square| History((alive.get(square) == Some(true)).into())));
        for _ in 0..WARM_UP_GENERATIONS {
            garden.live(&kept_clear);
        }
        garden
    }

    pub fn picture(&self) -> Picture {
        let densities = BOARD.points().map(|square| u8::MAX * u8::from(self.has_food_at(square))).collect();
        Picture { frame: Frame { level: 0, samples: BOARD }, densities }
    }

    pub fn threat_at(&self, square: Point) -> Option<Threat> {
        let history = self.0.get(square)?;
        if history.is_in_turmoil(NOW) {
            Some(Threat::Now)
        } else if history.is_in_turmoil(NEXT) {
            Some(Threat::Soon)
        } else {
            None
        }
    }

    pub fn has_food_at(&self, square: Point) -> bool {
        self.0.get(square).is_some_and(|history| history.is_alive(NOW) && !history.is_in_turmoil(NOW))
    }

    /// Eats whatever settled objects the rider brushes. They go whole, as the rest of one would turn
    /// deadly in the rider's face. Returns their cells.
    pub fn eat(&mut self, square: Point) -> u64 {
        let mut bites = Vec::from_iter(around(square));
        let mut eaten = 0;
        while let Some(bite) = bites.pop() {
            if self.has_food_at(bite) {
                eaten += 1;
                self.0.set(bite, History(0));
                bites.extend(around(bite));
            }
        }
        self.0.set(square, History(0));
        eaten
    }

    /// Brings a square to life in this generation and the next.
    pub fn sow(&mut self, square: Point) {
        self.0.set(square, History(1 << NOW | 1 << NEXT));
    }

    /// Advances a generation every few moves. Nothing lives on `trails`.
    pub fn follow_move(&mut self, moves: u32, trails: &Squares<bool>, random: &mut Rng) {
        if moves.is_multiple_of(MOVES_PER_GENERATION) {
            self.live(trails);
            self.regrow(trails, random);
        }
    }

    /// Plants a still life at some place, if that is empty. Turmoil leaves too little food for a whole round.
    fn regrow(&mut self, trails: &Squares<bool>, random: &mut Rng) {
        let corner = Point::new(random.i64(0..BOARD.width()), random.i64(0..BOARD.height()));
        let is_empty = |square: Point| self.0.get(square) == Some(History(0)) && trails.get(square) == Some(false);
        let site = Rect::new(corner.x, corner.y, STILL_LIFE_SIDE, STILL_LIFE_SIDE).grown(CLEARANCE);
        if site.points().all(is_empty) {
            for cell in cells_of(random_still_life(random), corner) {
                self.0.set(cell, History(u8::MAX));
            }
        }
    }

    fn live(&mut self, barren: &Squares<bool>) {
        let fertile = |square: Point| self.0.get(square).filter(|_| barren.get(square) == Some(false));
        self.0 = Squares::from_fn(|square| {
            let Some(history) = fertile(square) else { return History(0) };
            let is_alive = |other: Point| fertile(other).is_some_and(|history| history.is_alive(NEXT));
            let neighbours: Square =
                around(square).enumerate().map(|(bit, other)| Square::from(is_alive(other)) << bit).sum();
            let next = SquareRule::LIFE.next_state(history.is_alive(NEXT).into(), neighbours, 0);
            History(history.0 << 1 | next)
        });
    }
}

fn runway_of(rider: &Rider) -> Rect {
    let mut end = rider.head;
    for _ in 0..RUNWAY {
        end = rider.heading.step_from(end);
    }
    Rect::spanning(rider.head, end).grown(CLEARANCE)
}

fn random_still_life(random: &mut Rng) -> [u8; 4] {
    STILL_LIFES[random.usize(..STILL_LIFES.len())]
}

/// Lists the 3×3 squares with this one in the middle, in reading order.
fn around(square: Point) -> impl Iterator<Item = Point> {
    Rect::spanning(square, square).grown(1).points()
}

fn cells_of(rows: [u8; 4], corner: Point) -> impl Iterator<Item = Point> {
    let bounds = Rect::new(0, 0, STILL_LIFE_SIDE, STILL_LIFE_SIDE);
    let cells = bounds.points().filter(move |cell| rows[cell.y as usize] >> cell.x & 1 == 1);
    cells.map(move |cell| Point::new(corner.x + cell.x, corner.y + cell.y))
}

fn planted(random: &mut Rng) -> Squares<bool> {
    let mut alive = Squares::from_fn(|_| false);
    for plot in BOARD.in_units_of(PLOT, PLOT).points() {
        let x = PLOT * plot.x + random.i64(1..PLOT - STILL_LIFE_SIDE);
        let y = PLOT * plot.y + random.i64(1..PLOT - STILL_LIFE_SIDE);
        for cell in cells_of(random_still_life(random), Point { x, y }) {
            alive.set(cell, true);
        }
    }
    alive
}
