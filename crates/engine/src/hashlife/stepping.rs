//! Takes a universe to its goal in steps that are powers of two, on as many threads as pay.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use lifescope_core::error::Result;
use lifescope_core::grid::tree::{BLOCK_LEVEL, Centred, CopyFailure, Forest, Full, Node, ROOT_LEVEL, out_of_memory};

use super::descent::{Descent, Interruption};
use super::helpers::Helpers;
use super::room::OutOfRoom;
use super::{HashLife, successor};
use crate::{Sample, StepRequest};

/// A step that is over sooner than this is not worth waking other threads for.
const TIME_ALONE: Duration = Duration::from_micros(300);

/// A collection makes a copy begin again, so one that has met so many will never fit.
const MOST_COLLECTIONS_IN_COPIES: u32 = 8;

/// The step that is under way. It may take many calls.
pub(super) struct Step {
    /// The step is 2 to this power.
    pub exponent: u32,
    pub root: Node,
    pub generation: u64,
    pub time: Duration,
    pub collections: u32,
    /// So many of the collections have come while nodes were copied to or from the fine forest.
    pub collections_in_copies: u32,
}

/// Why some work on a step has ended before it.
enum Stop {
    Paused,
    /// A forest is full. A collection of it must keep the nodes `in_use`, or work would be lost.
    Full {
        kind: Full,
        is_fine: bool,
        is_copying: bool,
        in_use: Vec<Node>,
    },
}

impl Stop {
    fn of_copy(failure: CopyFailure, is_fine: bool) -> Self {
        match failure {
            CopyFailure::Paused => Self::Paused,
            CopyFailure::Full(kind) => Self::Full { kind, is_fine, is_copying: true, in_use: Vec::new() },
        }
    }

    fn tree_is_full(kind: Full, in_use: &[Node]) -> Self {
        Self::Full { kind, is_fine: false, is_copying: false, in_use: in_use.into() }
    }
}

impl HashLife {
    pub(super) fn step_toward(&mut self, request: StepRequest) -> Result<()> {
        let mut now = self.clock.now();
        let deadline = now.saturating_add(request.budget);
        while self.counters.generation < request.goal {
            let mut step = self.next_step(request);
            let stepped = self.work_on(&mut step, deadline);
            let earlier = std::mem::replace(&mut now, self.clock.now());
            step.time += now.saturating_sub(earlier);
            match stepped {
                Ok(Some(root)) => self.complete(&step, root, request),
                Ok(None) => self.step = Some(step),
                Err(OutOfRoom) => self.give_up(&step)?,
            }
            if now >= deadline {
                break;
            }
        }
        Ok(())
    }

    /// The smallest steps come first, while a pattern that grows is still small.
    fn next_step(&mut self, request: StepRequest) -> Step {
        let generation = self.counters.generation;
        let remaining = request.next_stop(generation) - generation;
        let exponent = remaining.trailing_zeros().min(self.step_size.max_exponent);
        let root = self.tree.root;
        let begun =
            self.step.take().filter(|step| (step.exponent, step.root, step.generation) == (exponent, root, generation));
        begun.unwrap_or_else(|| {
            self.counters.underway = 0.0;
            Step { exponent, root, generation, time: Duration::ZERO, collections: 0, collections_in_copies: 0 }
        })
    }

    fn complete(&mut self, step: &Step, root: Node, request: StepRequest) {
        let generation = step.generation + (1 << step.exponent);
        self.tree.root = root;
        self.counters.arrive_at(generation);
        self.step_size.learn_from(step.exponent, step.time, step.collections, request.is_watched);
        if request.wants_sample_of(generation) {
            self.counters.samples.push(Sample::new(generation, self.tree.summary().population));
        }
    }

    /// A shorter step needs fewer nodes at once.
    fn give_up(&mut self, step: &Step) -> Result<()> {
        self.counters.underway = 0.0;
        self.tree.forest.begin_collection([self.tree.root, self.tree.pinned], false);
        if let Some((fine, _)) = &mut self.fine {
            fine.forest.begin_collection([], false);
        }
        self.step_size.max_exponent = step.exponent.checked_sub(1).ok_or_else(|| out_of_memory(&self.tree.forest))?;
        Ok(())
    }

    /// Works until something interrupts, and returns the new root if the step is done.
    fn work_on(&mut self, step: &mut Step, deadline: Duration) -> std::result::Result<Option<Node>, OutOfRoom> {
        let should_pause = || self.clock.now() >= deadline;
        let fine = self.fine.as_mut().map(|(fine, room)| (&mut fine.forest, room));
        for (forest, room) in [(&mut self.tree.forest, &mut self.room)].into_iter().chain(fine) {
            if !do_upkeep(forest, &mut self.helpers, step, should_pause) {
                return Ok(None);
            }
            room.review_collection(forest, step.collections)?;
        }
        let (kind, is_fine, is_copying, mut in_use) = match self.find_next_root(step, deadline) {
            Ok(root) => return Ok(Some(root)),
            Err(Stop::Paused) => return Ok(None),
            Err(Stop::Full { kind, is_fine, is_copying, in_use }) => (kind, is_fine, is_copying, in_use),
        };
        let is_collecting = if let Some((fine, room)) = self.fine.as_mut().filter(|_| is_fine) {
            room.make(&mut fine.forest, kind, in_use)
        } else {
            in_use.extend([self.tree.root, self.tree.pinned]);
            self.room.make(&mut self.tree.forest, kind, in_use)
        };
        step.collections += u32::from(is_collecting);
        step.collections_in_copies += u32::from(is_collecting && is_copying);
        if step.collections_in_copies > MOST_COLLECTIONS_IN_COPIES { Err(OutOfRoom) } else { Ok(None) }
    }

    fn find_next_root(&mut self, step: &Step, deadline: Duration) -> std::result::Result<Node, Stop> {
        let from = self.padded(step).map_err(|kind| Stop::tree_is_full(kind, &[]))?;
        let clock = self.clock.clone();
        let should_pause = &|| clock.now() >= deadline;
        let mut node = from.node;
        if let Some((fine, _)) = &mut self.fine {
            node = fine.copy_from(&self.tree.forest, node, should_pause).map_err(|why| Stop::of_copy(why, true))?;
        }
        node = self.descend(Centred { node, ..from }, step, deadline)?;
        let level = from.level - 1;
        if let Some((fine, _)) = &mut self.fine {
            node =
                fine.copy_to(&self.tree.forest, node, level, should_pause).map_err(|why| Stop::of_copy(why, false))?;
        }
        self.as_root(Centred { node, level }).map_err(|kind| Stop::tree_is_full(kind, &[from.node, node]))
    }

    /// Returns the successor of a branch, which is in the fine forest if there is one.
    fn descend(&mut self, from: Centred, step: &Step, deadline: Duration) -> std::result::Result<Node, Stop> {
        let is_shared = step.time >= TIME_ALONE && self.helpers.are_at_hand();
        let is_alone_for_now = step.time < TIME_ALONE && self.helpers.count() > 0;
        let descent = Descent {
            forest: self.fine.as_ref().map_or(&self.tree.forest, |(fine, _)| &fine.forest),
            stepper: &self.stepper,
            block_level: self.stepper.level(),
            from,
            exponent: step.exponent,
            phase: if self.alternates { step.generation % 2 } else { 0 },
            is_shared,
            clock: &self.clock,
            deadline: if is_alone_for_now { deadline.min(self.clock.now() + TIME_ALONE) } else { deadline },
            is_over: AtomicBool::new(false),
        };
        let mut successor = Err(Interruption::Paused);
        let mut in_use = Vec::new();
        for outcome in self.helpers.run(is_shared, |thread| successor::descend(&descent, thread)) {
            self.counters.updates += u128::from(outcome.updates);
            self.counters.underway = self.counters.underway.max(outcome.share * (1u64 << step.exponent) as f64);
            in_use.extend(outcome.in_use);
            // One thread's success or lack of room makes the others pause.
            if outcome.successor.is_ok() || successor == Err(Interruption::Paused) {
                successor = outcome.successor;
            }
        }
        successor.map_err(|interruption| match interruption {
            Interruption::Paused => Stop::Paused,
            Interruption::Full(kind) => Stop::Full { kind, is_fine: self.fine.is_some(), is_copying: false, in_use },
        })
    }

    /// Returns a branch whose middle half holds whatever the step can make of the root.
    fn padded(&mut self, step: &Step) -> std::result::Result<Centred, Full> {
        let forest = &mut self.tree.forest;
        let shrunk = Centred::root(step.root).shrunk(forest)?;
        let level = (shrunk.level + 2).max(step.exponent + 3).max(BLOCK_LEVEL + 1);
        shrunk.grown_to(level, forest)
    }

    /// The universe stops before a cell can leave the plane, so the branch always shrinks to a root's size.
    fn as_root(&mut self, branch: Centred) -> std::result::Result<Node, Full> {
        let forest = &mut self.tree.forest;
        Ok(branch.shrunk(forest)?.grown_to(ROOT_LEVEL, forest)?.node)
    }
}

/// Returns whether the forest is ready for new nodes.
fn do_upkeep(
    forest: &mut Forest,
    helpers: &mut Helpers,
    step: &Step,
    should_pause: impl Fn() -> bool + Copy + Sync,
) -> bool {
    if !forest.collect(should_pause) {
        return false;
    }
    if !forest.is_indexed() {
        let is_shared = step.time >= TIME_ALONE && helpers.are_at_hand();
        helpers.run(is_shared, |_| forest.index(should_pause));
    }
    forest.is_indexed()
}
