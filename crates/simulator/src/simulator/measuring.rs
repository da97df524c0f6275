//! Counts a simulator's cells and objects.

use lifescope_core::error::Result;
use lifescope_engine::{Census, Universe};

use super::Simulator;
use crate::census::{Inventory, Stepper, code_of_whole};
use crate::measure::objects_of;

/// A pattern has settled once its population repeats. Its last object may take shape up to this many generations later.
const TIME_TO_TAKE_SHAPE: u64 = 120;

impl Simulator {
    /// The population and its bounds.
    pub fn census(&mut self) -> Result<Census> {
        self.supervised(Universe::census)
    }

    /// A hash of the positions and states of the live cells, the same on every engine. It is not cryptographic.
    ///
    /// It fails with [`TooLarge`](lifescope_core::error::Error::TooLarge) for a tree of more cells than any engine but HashLife could hold.
    pub fn digest(&mut self) -> Result<u64> {
        self.supervised(Universe::digest)
    }

    /// Separates the cells into objects, as Catagolue does, and counts each kind.
    pub fn objects(&mut self) -> Result<Inventory> {
        let on_progress = &mut self.reporter();
        self.supervised(|universe| objects_of(universe, on_progress))
    }

    /// Does the same as [`objects`](Self::objects). But where [`run_until_stable`](Self::run_until_stable) has stopped
    /// while a last object is still taking shape, it first steps on until that has.
    pub fn settled_objects(&mut self) -> Result<Inventory> {
        let inventory = self.objects()?;
        if self.settled_at != Some(self.generation()) || inventory.is_settled() {
            return Ok(inventory);
        }
        self.step(TIME_TO_TAKE_SHAPE)?;
        self.objects()
    }

    /// The code that Catagolue would give the whole pattern, such as `xq4_153`. It fails unless the pattern is a still
    /// life, an oscillator or a spaceship. Under a rule with more states, the code has a layer for each of their bits.
    pub fn apgcode(&mut self) -> Result<String> {
        let backend = self.context.following_backend();
        let on_progress = &mut self.reporter();
        self.supervised(|universe| code_of_whole(universe, &backend, on_progress))
    }

    /// Fails if the rule has no census of objects, so that a long run need not be wasted.
    pub fn check_objects(&self) -> Result<()> {
        Stepper::new(self.rule()).map(drop)
    }
}
