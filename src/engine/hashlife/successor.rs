//! HashLife's recursion. The successor of a branch is its middle half, some generations later.
//!
//! Every thread descends from the same branch. It marks the parts that it takes on, and leaves those that others
//! have marked until last. If they are still not done then, it joins in. So no thread ever waits.
//!
//! When a thread is interrupted, it returns all the way up. Each successor that it has finished is in its branch's
//! memo, so the next descent is soon where this one stopped. In between, no node is borrowed, and the forest can
//! grow or be collected.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::clock::Clock;
use crate::engine::cpu::{BlockScratch, BlockStepper};
use crate::grid::tree::{BLOCK_LEVEL, Builder, Centred, Forest, Full, Memo, Node};

/// This is the memo of a branch that some thread is working on.
const TAKEN: Memo = Memo { node: Node::EMPTY, tag: u32::MAX };
/// A thread finishes this many successors between two looks at the clock.
const SUCCESSORS_PER_LOOK: u32 = 64;

/// Why a descent ended without its successor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Interruption {
    Full(Full),
    Paused,
}

type Descended<T> = Result<T, Interruption>;

/// What all threads of one descent have in common.
pub(super) struct Descent<'a> {
    pub forest: &'a Forest,
    pub stepper: &'a BlockStepper,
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
    /// Each thread calls this, with its own number.
    pub fn run(&self, thread: usize) -> Outcome {
        let mut worker = Worker {
            descent: self,
            forest: self.forest,
            builder: self.forest.builder(),
            scratch: self.stepper.scratch(self.forest.planes()),
            goes_backward: thread % 2 == 1,
            until_look: SUCCESSORS_PER_LOOK,
            in_use: Vec::new(),
            share: 0.0,
            blocks: 0,
        };
        let successor = worker.successors([self.from.node], self.from.level).map(|[successor]| successor);
        self.is_over.store(true, Ordering::Relaxed);
        let updates = worker.blocks << (2 * (BLOCK_LEVEL - 1) + self.exponent_at(BLOCK_LEVEL));
        Outcome { successor, in_use: worker.in_use, share: worker.share, updates }
    }

    /// A branch can be stepped by a quarter of its side at most.
    #[inline(always)]
    fn exponent_at(&self, level: u32) -> u32 {
        self.exponent.min(level - 2)
    }

    /// A memo's tag says which successor it holds, so that a change of step needs no sweep.
    #[inline(always)]
    fn tag_at(&self, level: u32) -> u32 {
        1 + 2 * self.exponent_at(level) + self.phase as u32
    }
}

struct Worker<'a> {
    descent: &'a Descent<'a>,
    forest: &'a Forest,
    builder: Builder<'a>,
    scratch: BlockScratch,
    /// Threads that begin at opposite corners have the fewest parts in common.
    goes_backward: bool,
    until_look: u32,
    in_use: Vec<Node>,
    share: f64,
    /// This many blocks have been stepped.
    blocks: u64,
}

/// The overlapping parts of a branch whose successors it needs. They are empty until they have been made.
#[derive(Default)]
struct Parts {
    first_half: [Node; 9],
    second_half: [Node; 4],
}

impl Worker<'_> {
    /// Looks up the successors of branches of one level, and computes those that are missing.
    #[inline(always)]
    fn successors<const N: usize>(&mut self, branches: [Node; N], level: u32) -> Descended<[Node; N]> {
        let tag = self.descent.tag_at(level);
        let mut successors = [Node::EMPTY; N];
        // Bit `i` stands for the first try at branch `i`, and bit `16 + i` for the second.
        let mut missing: u32 = 0;
        for index in 0..N {
            let memo = self.forest.memo(branches[index]);
            successors[index] = memo.node;
            let place = if self.goes_backward { N - 1 - index } else { index };
            missing |= u32::from((memo.tag != tag) & !branches[index].is_empty()) << place;
        }
        while missing != 0 {
            let bit = missing.trailing_zeros() as usize;
            missing &= missing - 1;
            let index = if self.goes_backward { N - 1 - bit % 16 } else { bit % 16 };
            let branch = branches[index];
            let memo = self.forest.memo(branch);
            if memo.tag == tag {
                successors[index] = memo.node;
            } else if self.descent.is_shared && bit < 16 && !self.take(branch, memo) {
                missing |= 1 << (16 + bit);
            } else {
                successors[index] = self.compute(branch, level)?;
            }
        }
        Ok(successors)
    }

    #[inline(always)]
    fn take(&self, branch: Node, memo: Memo) -> bool {
        memo != TAKEN && self.forest.exchange_memo(branch, memo, TAKEN)
    }

    fn compute(&mut self, branch: Node, level: u32) -> Descended<Node> {
        let mut parts = Parts::default();
        let computed = if level == BLOCK_LEVEL {
            self.blocks += 1;
            self.step_block(self.forest.quarters(branch), 1 << self.descent.exponent_at(level))
        } else {
            self.compute_from_parts(branch, level, &mut parts)
        };
        let Ok(node) = computed else {
            self.abandon(branch, level, &parts);
            return computed;
        };
        self.forest.set_memo(branch, Memo { node, tag: self.descent.tag_at(level) });
        self.until_look -= 1;
        if self.until_look == 0 && self.should_pause() {
            return Err(Interruption::Paused);
        }
        Ok(node)
    }

    #[inline(always)]
    fn compute_from_parts(&mut self, branch: Node, level: u32, parts: &mut Parts) -> Descended<Node> {
        let [nw, ne, sw, se] = self.forest.quarters(branch);
        let [a, b, c, d] = [nw, ne, sw, se].map(|quarter| self.forest.quarters(quarter));
        let [north, west, middle, east, south] = self.join_all([
            [a[1], b[0], a[3], b[2]],
            [a[2], a[3], c[0], c[1]],
            [a[3], b[2], c[1], d[0]],
            [b[2], b[3], d[0], d[1]],
            [c[1], d[0], c[3], d[2]],
        ])?;
        parts.first_half = [nw, north, ne, west, middle, east, sw, south, se];
        let [nw, north, ne, west, middle, east, sw, south, se] = self.successors(parts.first_half, level - 1)?;
        let fours = [
            [nw, north, west, middle],
            [north, ne, middle, east],
            [west, middle, sw, south],
            [middle, east, south, se],
        ];

        let needs_second_half = self.descent.exponent >= level - 2;
        let quarters = if needs_second_half {
            parts.second_half = self.join_all(fours)?;
            self.successors(parts.second_half, level - 1)?
        } else {
            self.middles(fours, level - 2)?
        };
        self.builder.join(quarters).map_err(Interruption::Full)
    }

    /// Returns the middle of each four nodes of `level`, as it is.
    fn middles(&mut self, fours: [[Node; 4]; 4], level: u32) -> Descended<[Node; 4]> {
        if level >= BLOCK_LEVEL {
            let innermost = |four: [Node; 4]| std::array::from_fn(|index| self.forest.quarters(four[index])[3 - index]);
            return self.join_all(fours.map(innermost));
        }
        let mut middles = [Node::EMPTY; 4];
        for (middle, leaves) in middles.iter_mut().zip(fours).filter(|(_, leaves)| *leaves != [Node::EMPTY; 4]) {
            *middle = self.step_block(leaves, 0)?;
        }
        Ok(middles)
    }

    #[inline(always)]
    fn join_all<const N: usize>(&mut self, fours: [[Node; 4]; N]) -> Descended<[Node; N]> {
        self.builder.join_all(fours).map_err(Interruption::Full)
    }

    #[inline(never)]
    fn step_block(&mut self, leaves: [Node; 4], generations: usize) -> Descended<Node> {
        let middle = self.descent.stepper.step(self.forest, leaves, self.descent.phase, generations, &mut self.scratch);
        self.builder.leaf(middle).map_err(Interruption::Full)
    }

    #[cold]
    fn should_pause(&mut self) -> bool {
        self.until_look = SUCCESSORS_PER_LOOK;
        self.descent.is_over.load(Ordering::Relaxed) || self.descent.clock.now() >= self.descent.deadline
    }

    /// Notes what an interrupted branch still needs, and how far it had got.
    #[cold]
    fn abandon(&mut self, branch: Node, level: u32, parts: &Parts) {
        self.forest.exchange_memo(branch, TAKEN, Memo::default());
        self.in_use.push(branch);
        if level == BLOCK_LEVEL {
            return;
        }
        let tag = self.descent.tag_at(level - 1);
        let mut share_of = |parts: &[Node], share_of_one: f64| {
            let memos = parts.iter().filter(|part| !part.is_empty()).map(|&part| self.forest.memo(part));
            let count = memos.clone().count();
            let finished = Vec::from_iter(memos.filter(|memo| memo.tag == tag).map(|memo| memo.node));
            self.in_use.extend(parts.iter().chain(&finished));
            (count > 0).then(|| f64::min((finished.len() as f64 + share_of_one) / count as f64, 1.0))
        };
        let first_half = share_of(&parts.first_half, self.share).unwrap_or(0.0);
        self.share = match share_of(&parts.second_half, self.share) {
            Some(second_half) => (1.0 + second_half) / 2.0,
            None if self.descent.exponent >= level - 2 => first_half / 2.0,
            None => first_half,
        };
    }
}
