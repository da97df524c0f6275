//! One attempt at a step, which lasts until the step is done or something interrupts it.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use lifescope_core::grid::tree::{Centred, Forest, Full, Node};
use lifescope_core::platform::clock::Clock;

use crate::cpu::BlockStepper;

/// Why a descent ended without its successor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Interruption {
    Full(Full),
    Paused,
}

pub(super) type Descended<T> = Result<T, Interruption>;

/// What all threads of one descent have in common.
pub(super) struct Descent<'a> {
    pub forest: &'a Forest,
    pub stepper: &'a BlockStepper,
    /// A branch of this level is four leaves.
    pub block_level: u32,
    pub from: Centred,
    /// The step is 2 to this power, which is at most a quarter of the side of `from`.
    pub exponent: u32,
    /// This is 1 if the rule steps odd generations differently, and the step begins with one.
    pub phase: u64,
    pub is_shared: bool,
    pub clock: &'a Clock,
    pub deadline: Duration,
    /// The first thread to return sets this.
    pub is_over: AtomicBool,
}

/// What one thread has to tell of a descent.
pub(super) struct Outcome {
    pub successor: Descended<Node>,
    /// After an interruption, a collection must keep these, or work would be lost.
    pub in_use: Vec<Node>,
    /// After an interruption, about this share of the step is done.
    pub share: f64,
    pub updates: u64,
}

impl Descent<'_> {
    /// A branch can be stepped by a quarter of its side at most.
    #[inline(always)]
    pub fn exponent_at(&self, level: u32) -> u32 {
        self.exponent.min(level - 2)
    }

    /// A step that is shorter than the most for a level is all done in its first half.
    #[inline(always)]
    pub fn needs_second_half(&self, level: u32) -> bool {
        self.exponent >= level - 2
    }

    /// A memo's tag says which successor it holds, so that a change of step needs no sweep.
    #[inline(always)]
    pub fn tag_at(&self, level: u32) -> u32 {
        1 + 2 * self.exponent_at(level) + self.phase as u32
    }
}
