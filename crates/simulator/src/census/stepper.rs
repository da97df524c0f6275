//! What the census needs to know of a rule.

use lifescope_core::error::{Result, invalid};
use lifescope_core::grid::{Bits, Point, Rect, set_bits};
use lifescope_core::rule::{Basis, BestProgram, Effort, Family, Program, Rule, Square};

use super::Orientation;

/// Cells that are twice this far apart can still be linked within one word and its neighbours.
const MAX_REACH: i64 = 16;

const SQUARE: Rect = Rect::new(-1, -1, 3, 3);

pub(super) enum Method {
    Conway,
    Circuits(Program),
    CellByCell,
}

pub struct Stepper {
    rule: Rule,
    pub(super) method: Method,
    pub(super) reach: i64,
    /// Whether two cells can affect each other across the whole diagonal of a neighbourhood.
    pub(crate) links_corners: bool,
    /// An object is the same object in each of these.
    pub(super) orientations: Vec<Orientation>,
}

impl Stepper {
    /// Fails, and says why, if the rule has no objects with codes. Those of a History or Super rule are its live cells'.
    pub fn new(rule: &Rule) -> Result<Self> {
        let plain = rule.plain();
        let rule = plain.as_ref().unwrap_or(rule);
        if rule.states() > 2 {
            return Err(invalid!("a census needs a rule with two states, and {rule} has {}", rule.states()));
        }
        if rule.reach() > MAX_REACH {
            return Err(invalid!("a census needs a range of at most {MAX_REACH}, and {rule} has {}", rule.reach()));
        }
        let neighbourhood = Rect::new(0, 0, 1, 1).grown(rule.reach());
        if let Some(range) = rule.as_range()
            && neighbourhood.points().any(|Point { x, y }| range.weight(x, y, false) != range.weight(x, y, true))
        {
            return Err(invalid!("a census needs square cells, and those of {rule} are triangles"));
        }
        let method = match rule.as_square() {
            _ if *rule == Rule::LIFE => Method::Conway,
            Some(rule) => Method::Circuits(BestProgram::new(&rule.into(), Basis::TwoInput, Effort::Quick).program),
            None => Method::CellByCell,
        };
        let mut stepper =
            Self { rule: rule.clone(), method, reach: rule.reach(), links_corners: true, orientations: Vec::new() };
        stepper.links_corners = stepper.can_corners_interact();
        stepper.orientations =
            Orientation::all_for(rule).iter().copied().filter(|&turn| stepper.is_symmetric_under(turn)).collect();
        Ok(stepper)
    }

    /// Cells that are further apart than this, across or down, have no neighbour in common.
    pub fn linking_distance(&self) -> i64 {
        2 * self.reach
    }

    /// A flashing background is a part of what has to repeat, so every period is a multiple of this.
    pub(super) fn beat(&self) -> u64 {
        1 + u64::from(self.rule.alternates())
    }

    /// Lists the offsets from a cell of itself and all that may be its neighbours.
    pub(super) fn neighbourhood(&self) -> impl Iterator<Item = Point> + use<> {
        Rect::new(0, 0, 1, 1).grown(self.reach).points()
    }

    /// Returns the cells that cannot live, since they are neighbours of the `walls` of a History pattern.
    pub(super) fn next_to(&self, walls: &Bits) -> Bits {
        let neighbours = self.rule.as_square().map_or(0, |rule| rule.neighbourhood().cells());
        let mut cells = walls.clone();
        for (_, Point { x, y }) in SQUARE.points().enumerate().filter(|(bit, _)| neighbours >> bit & 1 == 1) {
            cells.add(&walls.moved(x, y));
        }
        cells
    }

    /// Tells whether a cell lives after `generation`, given the offsets from it of the live cells in its neighbourhood.
    pub(super) fn lives(&self, live: &[Point], generation: u64) -> bool {
        let state = u8::from(live.contains(&Point::default()));
        let next = match self.rule.family() {
            Family::Square(rule) => {
                let square: Square = live.iter().map(|cell| 1 << (3 * cell.y + cell.x + 4)).sum();
                rule.next_state(state, square, generation)
            }
            Family::Range(rule) => {
                let sum = live.iter().map(|cell| rule.weight(cell.x, cell.y, false) * rule.value(1)).sum();
                rule.next_state(state, sum, generation)
            }
            Family::Table(rule) => rule.lookup.next_state(|x, y| live.contains(&Point::new(x, y)).into()),
        };
        next == 1
    }

    /// Opposite corners share one neighbour. Any third cell around that one is nearer to them, and links them anyway.
    fn can_corners_interact(&self) -> bool {
        let gives_birth = |x: i64, generation: u64| self.lives(&[Point::new(x, -1), Point::new(-x, 1)], generation);
        self.reach > 1 || [(1, 0), (1, 1), (-1, 0), (-1, 1)].into_iter().any(|(x, phase)| gives_birth(x, phase))
    }

    fn is_symmetric_under(&self, turn: Orientation) -> bool {
        if let Some(rule) = self.rule.as_range() {
            let reach = Rect::new(0, 0, 1, 1).grown(self.reach);
            let weight = |cell: Point| if reach.contains(cell) { rule.weight(cell.x, cell.y, false) } else { 0 };
            return self.neighbourhood().all(|cell| weight(cell) == weight(turn.image_of(cell)));
        }
        if let Some(rule) = self.rule.as_square() {
            // The two corners that a hexagon does without may be turned out of the square.
            let bit_of = |cell: Point| if SQUARE.contains(cell) { 1 << (3 * cell.y + cell.x + 4) } else { 0 };
            let images = Vec::from_iter(SQUARE.points().map(|cell| bit_of(turn.image_of(cell))));
            let image_of = |square: Square| set_bits(square as u64).map(|bit| images[bit as usize]).sum();
            let lives = |square: Square| rule.next_state((square >> 4 & 1) as u8, square, 0);
            return rule.is_life_like() || (0..512).all(|square| lives(square) == lives(image_of(square)));
        }
        (0..512).all(|square: Square| {
            let cells = SQUARE.points().enumerate().filter(|(bit, _)| square >> bit & 1 == 1);
            let live = Vec::from_iter(cells.map(|(_, cell)| cell));
            let turned = Vec::from_iter(live.iter().map(|&cell| turn.image_of(cell)));
            self.lives(&live, 0) == self.lives(&turned, 0)
        })
    }
}
