//! The inputs of a circuit that goes by counts: the sums of a square's three lines, and its centre.

use super::Sum;

pub(in crate::rule) const INPUTS: usize = 7;
/// The first inputs are those of [`LineSums::shared`].
pub(super) const SHARED_INPUTS: usize = 4;

#[derive(Clone, Copy)]
pub struct LineSums<W> {
    /// These two lines are shared with the adjacent square. Either may be the one through the centre.
    pub shared: [Sum<W>; 2],
    pub outer: Sum<W>,
    pub centre: W,
}

impl<W: Copy> LineSums<W> {
    /// Lists the wires in the order in which a circuit takes them.
    pub fn wires(&self) -> [W; INPUTS] {
        let [[a, b], [c, d]] = self.shared;
        [a, b, c, d, self.outer[0], self.outer[1], self.centre]
    }
}
