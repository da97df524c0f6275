//! HashLife's recursion. The successor of a branch is its middle half, some generations later.
//!
//! Nearly all of the time goes to waiting for memory. So the recursion takes a cohort of branches through each
//! stage together, and the processor waits for all of them at once.
//!
//! Every thread descends from the same branch. It marks the parts that it takes on, and leaves those that others
//! have marked until last. If they are still not done then, it joins in. So no thread ever waits.
//!
//! When a thread is interrupted, it returns all the way up. Each successor that it has finished is in its branch's
//! memo, so the next descent is soon where this one stopped. In between, no node is borrowed, and the forest can
//! grow or be collected.

use std::array::from_fn;
use std::sync::atomic::Ordering;

use lifescope_core::grid::tree::{Builder, Forest, Memo, Node};

use super::descent::{Descended, Descent, Interruption, Outcome};
use crate::cpu::BlockScratch;

/// This is the memo of a branch that some thread is working on.
const TAKEN: Memo = Memo { node: Node::EMPTY, tag: u32::MAX };
/// A thread finishes about this many successors between two looks at the clock.
const SUCCESSORS_PER_LOOK: usize = 64;
/// The nine parts of each branch in a cohort are counted in a byte.
const MAX_COHORT: usize = 28;

/// Does one thread's share of a descent. Each thread has its own number.
pub(super) fn descend(descent: &Descent, thread: usize) -> Outcome {
    let mut worker = Worker {
        descent,
        forest: descent.forest,
        builder: descent.forest.builder(),
        scratch: descent.stepper.scratch(descent.forest.planes()),
        goes_backward: thread % 2 == 1,
        since_look: 0,
        in_use: Vec::new(),
        share: 0.0,
        blocks: 0,
    };
    let mut cohorts = Vec::from_iter((descent.block_level..=descent.from.level).map(|_| Cohort::default()));
    let mut successors = Vec::new();
    let found = worker.find_successors(&[descent.from.node], descent.from.level, &mut successors, &mut cohorts);
    descent.is_over.store(true, Ordering::Relaxed);
    let updates = worker.blocks << (2 * (descent.block_level - 1) + descent.exponent_at(descent.block_level));
    Outcome { successor: found.map(|()| successors[0]), in_use: worker.in_use, share: worker.share, updates }
}

struct Worker<'a> {
    descent: &'a Descent<'a>,
    forest: &'a Forest,
    builder: Builder<'a>,
    scratch: BlockScratch,
    /// Threads that begin at opposite corners have the fewest parts in common.
    goes_backward: bool,
    since_look: usize,
    in_use: Vec<Node>,
    share: f64,
    /// This many blocks have been stepped.
    blocks: u64,
}

/// Branches of one level whose successors are computed together. Each level has one, whose memory is used again.
#[derive(Default)]
struct Cohort {
    branches: Vec<Node>,
    /// Each branch has nine overlapping parts, whose successors take it through the first half of its step.
    first_parts: Vec<Node>,
    /// Those successors make four overlapping parts for the second half.
    second_parts: Vec<Node>,
    /// These are about to be joined.
    fours: Vec<[Node; 4]>,
    /// This is what the latest stage has made.
    made: Vec<Node>,
}

impl Worker<'_> {
    /// Looks up the successors of branches of one level, and computes those that are missing. `cohorts` has one
    /// for this level, and then one for each level below.
    #[inline(always)]
    fn find_successors(
        &mut self,
        branches: &[Node],
        level: u32,
        successors: &mut Vec<Node>,
        cohorts: &mut [Cohort],
    ) -> Descended<()> {
        let tag = self.descent.tag_at(level);
        let mut missing = [0u8; 9 * MAX_COHORT];
        let mut count = 0;
        successors.clear();
        successors.extend(branches.iter().enumerate().map(|(index, &branch)| {
            let memo = self.forest.memo(branch);
            // Writing every index, and counting only some, needs no jump that could be mispredicted.
            missing[count] = index as u8;
            count += usize::from((memo.tag != tag) & !branch.is_empty());
            memo.node
        }));
        if count == 0 {
            return Ok(());
        }
        let missing = &mut missing[..count];
        if self.goes_backward {
            missing.reverse();
        }
        let missing_branches = missing.iter().map(|&index| branches[usize::from(index)]);
        self.compute_in_cohorts(missing_branches.clone(), level, true, cohorts)?;
        if self.descent.is_shared {
            self.compute_in_cohorts(missing_branches, level, false, cohorts)?;
        }
        for index in missing.iter().map(|&index| usize::from(index)) {
            successors[index] = self.forest.memo(branches[index]).node;
        }
        Ok(())
    }

    /// Passing over what has been taken also keeps a branch from being in one cohort twice.
    #[inline(always)]
    fn compute_in_cohorts(
        &mut self,
        mut branches: impl Iterator<Item = Node>,
        level: u32,
        passes_over_taken: bool,
        cohorts: &mut [Cohort],
    ) -> Descended<()> {
        let tag = self.descent.tag_at(level);
        let (cohort, below) = cohorts.split_first_mut().expect("every level has a cohort");
        loop {
            cohort.branches.clear();
            while cohort.branches.len() < MAX_COHORT
                && let Some(branch) = branches.next()
            {
                let memo = self.forest.memo(branch);
                if memo.tag != tag && (!passes_over_taken || self.take(branch, memo)) {
                    cohort.branches.push(branch);
                    self.prefetch_quarters(branch, level);
                }
            }
            if cohort.branches.is_empty() {
                return Ok(());
            }
            self.compute(cohort, level, below)?;
        }
    }

    #[inline(always)]
    fn prefetch_quarters(&self, branch: Node, level: u32) {
        for quarter in self.forest.quarters(branch) {
            if level == self.descent.block_level {
                self.forest.prefetch_leaf(quarter);
            } else {
                self.forest.prefetch_branch(quarter);
            }
        }
    }

    #[inline(always)]
    fn take(&self, branch: Node, memo: Memo) -> bool {
        if memo == TAKEN {
            return false;
        }
        if self.descent.is_shared {
            return self.forest.exchange_memo(branch, memo, TAKEN);
        }
        self.forest.set_memo(branch, TAKEN);
        true
    }

    /// Puts the successor of each branch of a cohort into its memo.
    fn compute(&mut self, cohort: &mut Cohort, level: u32, below: &mut [Cohort]) -> Descended<()> {
        cohort.first_parts.clear();
        cohort.second_parts.clear();
        let computed = if level == self.descent.block_level {
            self.step_blocks(cohort)
        } else {
            self.step_by_parts(cohort, level, below)
        };
        if computed.is_err() {
            self.abandon(cohort, level, below);
            return computed;
        }
        let tag = self.descent.tag_at(level);
        for (&branch, &node) in cohort.branches.iter().zip(&cohort.made) {
            self.forest.set_memo(branch, Memo { node, tag });
        }
        self.since_look += cohort.branches.len();
        cohort.branches.clear();
        if self.since_look >= SUCCESSORS_PER_LOOK && self.should_pause() { Err(Interruption::Paused) } else { Ok(()) }
    }

    #[inline(always)]
    fn step_by_parts(&mut self, cohort: &mut Cohort, level: u32, below: &mut [Cohort]) -> Descended<()> {
        self.make_first_parts(cohort)?;
        self.find_successors(&cohort.first_parts, level - 1, &mut cohort.made, below)?;

        cohort.fours.clear();
        for &[nw, north, ne, west, middle, east, sw, south, se] in cohort.made.as_chunks().0 {
            cohort.fours.extend([
                [nw, north, west, middle],
                [north, ne, middle, east],
                [west, middle, sw, south],
                [middle, east, south, se],
            ]);
        }
        if self.descent.needs_second_half(level) {
            self.join_all(&cohort.fours, &mut cohort.made)?;
            std::mem::swap(&mut cohort.second_parts, &mut cohort.made);
            self.find_successors(&cohort.second_parts, level - 1, &mut cohort.made, below)?;
        } else {
            self.make_middles(cohort, level - 2)?;
        }

        cohort.fours.clear();
        cohort.fours.extend_from_slice(cohort.made.as_chunks().0);
        self.join_all(&cohort.fours, &mut cohort.made)
    }

    /// Four of a branch's nine parts are its quarters, and the other five lie across their borders.
    #[inline(always)]
    fn make_first_parts(&mut self, cohort: &mut Cohort) -> Descended<()> {
        cohort.fours.clear();
        for &branch in &cohort.branches {
            // An array's `map` is not inlined here, and its call costs 4% of a run.
            let [nw, ne, sw, se] = self.forest.quarters(branch);
            let [nw, ne, sw, se] = [
                self.forest.quarters(nw),
                self.forest.quarters(ne),
                self.forest.quarters(sw),
                self.forest.quarters(se),
            ];
            cohort.fours.extend([
                [nw[1], ne[0], nw[3], ne[2]],
                [nw[2], nw[3], sw[0], sw[1]],
                [nw[3], ne[2], sw[1], se[0]],
                [ne[2], ne[3], se[0], se[1]],
                [sw[1], se[0], sw[3], se[2]],
            ]);
        }
        self.join_all(&cohort.fours, &mut cohort.made)?;
        for (&branch, &[north, west, middle, east, south]) in cohort.branches.iter().zip(cohort.made.as_chunks().0) {
            let [nw, ne, sw, se] = self.forest.quarters(branch);
            cohort.first_parts.extend([nw, north, ne, west, middle, east, sw, south, se]);
        }
        Ok(())
    }

    /// Makes the middle of each four nodes of `level`, as it is.
    fn make_middles(&mut self, cohort: &mut Cohort, level: u32) -> Descended<()> {
        if level < self.descent.block_level {
            return self.step_fours(cohort, 0);
        }
        for four in &mut cohort.fours {
            *four = from_fn(|index| self.forest.quarters(four[index])[3 - index]);
        }
        self.join_all(&cohort.fours, &mut cohort.made)
    }

    fn step_blocks(&mut self, cohort: &mut Cohort) -> Descended<()> {
        self.blocks += cohort.branches.len() as u64;
        cohort.fours.clear();
        cohort.fours.extend(cohort.branches.iter().map(|&block| self.forest.quarters(block)));
        self.step_fours(cohort, 1 << self.descent.exponent_at(self.descent.block_level))
    }

    /// Makes the leaf in the middle of each four leaves, some generations later.
    #[inline(never)]
    fn step_fours(&mut self, cohort: &mut Cohort, generations: usize) -> Descended<()> {
        let Descent { stepper, phase, .. } = *self.descent;
        let Cohort { fours, made, .. } = cohort;
        stepper
            .step_all(&mut self.builder, fours, phase, generations, &mut self.scratch, made)
            .map_err(Interruption::Full)
    }

    #[inline(always)]
    fn join_all(&mut self, fours: &[[Node; 4]], branches: &mut Vec<Node>) -> Descended<()> {
        self.builder.join_all(fours, branches).map_err(Interruption::Full)
    }

    #[cold]
    fn should_pause(&mut self) -> bool {
        self.since_look = 0;
        self.descent.is_over.load(Ordering::Relaxed) || self.descent.clock.now() >= self.descent.deadline
    }

    /// Notes what an interrupted cohort still needs, and how far it had got.
    #[cold]
    fn abandon(&mut self, cohort: &Cohort, level: u32, below: &[Cohort]) {
        for &branch in &cohort.branches {
            self.forest.exchange_memo(branch, TAKEN, Memo::default());
        }
        self.in_use.extend(&cohort.branches);
        let Some(cohort_below) = below.first() else { return };
        let tag = self.descent.tag_at(level - 1);
        let mut share_of = |parts: &[Node]| {
            let parts = Vec::from_iter(parts.iter().copied().filter(|part| !part.is_empty()));
            let mut finished = 0.0;
            for &part in &parts {
                let memo = self.forest.memo(part);
                if memo.tag == tag {
                    self.in_use.push(memo.node);
                    finished += 1.0;
                } else if cohort_below.branches.contains(&part) {
                    finished += self.share;
                }
            }
            self.in_use.extend(&parts);
            finished / parts.len().max(1) as f64
        };
        let halves = if self.descent.needs_second_half(level) { 2.0 } else { 1.0 };
        self.share = (share_of(&cohort.first_parts) + share_of(&cohort.second_parts)) / halves;
    }
}
