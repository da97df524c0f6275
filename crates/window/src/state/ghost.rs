//! The ghost: a paste or a preset that follows the pointer until it is stamped.

use std::sync::Arc;

use lifescope_core::error::Result;
use lifescope_core::grid::{Point, Turn};
use lifescope_graphics::render::Pixel;
use lifescope_simulator::edit::Stencil;

/// A ghost that has been nudged stays put until the pointer has moved this many pixels, so a click cannot spoil the aim.
const SLACK: f64 = 24.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Ghost {
    pub stencil: Arc<Stencil>,
    /// This cell of the stencil is under the pointer.
    grip: Point,
    pin: Option<Pin>,
}

/// The arrow keys have taken the ghost to `cell` while the pointer was at `pointer`.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Pin {
    cell: Point,
    pointer: Option<Pixel>,
}

impl Ghost {
    pub fn new(stencil: Arc<Stencil>) -> Self {
        Self { grip: Point::new(stencil.width / 2, stencil.height / 2), stencil, pin: None }
    }

    /// Returns where the stencil's corner is, with the pointer at this cell.
    pub fn corner(&self, pointed: Point) -> Point {
        let held = self.pin.map_or(pointed, |pin| pin.cell);
        Point::new(held.x - self.grip.x, held.y - self.grip.y)
    }

    pub(super) fn turn(&mut self, turn: Turn) -> Result<()> {
        *self = Self { pin: self.pin, ..Self::new(self.stencil.turned(turn)?) };
        Ok(())
    }

    /// Takes the next phase, whose corner is at `corner` in this one. What stays still in it does not move.
    pub(super) fn evolve(&mut self, stencil: Arc<Stencil>, corner: Point) {
        self.stencil = stencil;
        self.grip = Point::new(self.grip.x - corner.x, self.grip.y - corner.y);
    }

    pub(super) fn nudge(&mut self, by: Point, pointed: Point, pointer: Option<Pixel>) {
        let held = self.pin.map_or(pointed, |pin| pin.cell);
        self.pin = Some(Pin { cell: Point::new(held.x + by.x, held.y + by.y), pointer });
    }

    pub(super) fn follow(&mut self, pointer: Pixel) {
        let is_far = |[x, y]: Pixel| (pointer[0] - x).hypot(pointer[1] - y) > SLACK;
        self.pin.take_if(|pin| pin.pointer.is_none_or(is_far));
    }
}
