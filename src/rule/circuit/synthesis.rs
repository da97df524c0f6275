//! Builds a small circuit for any function of up to 512 cases.
//!
//! A goal is met by the first of these that works: a wire that exists; a few gates on three wires;
//! a gate that settles some cases outright and leaves the rest to a smaller goal; or splitting the
//! cases by a wire. Each part is free outside its own cases, which makes it ever more likely that
//! the wires already built can meet it.

use fastrand::Rng;

use super::goal::{Demand, Goal, pairs, quarters};
use super::recipes::{self, Recipe};
use super::{Basis, Circuit, Gate};
use crate::rule::table::{FULL, Table};

/// Besides the inputs, a new gate may read this many of the latest wires.
const REACH: usize = 56;

/// The best of a few attempts at a circuit with an output for each goal.
pub(in crate::rule) fn compile(inputs: usize, goals: &[Goal<Table>], basis: Basis) -> Circuit {
    let attempts = (0..16).map(|seed| synthesise(Circuit::new(basis, inputs), Table::inputs(inputs), goals, seed));
    attempts.min_by_key(Circuit::size).expect("there is an attempt")
}

/// One randomised attempt. Those of the `offered` gates that it does not use drop out.
pub(super) fn synthesise(offered: Circuit, inputs: Vec<Table>, goals: &[Goal<Table>], seed: u64) -> Circuit {
    let mut random = Rng::with_seed(seed);
    let bits_per_gate = (if offered.basis == Basis::ThreeInput { 7.0 } else { 4.0 }) * (1.0 + random.f32());
    let (truths, balance) = (offered.simulate(inputs), 1.0 + 0.5 * random.f32());
    let mut builder = Builder { circuit: offered, truths, bits_per_gate, balance, random };
    builder.circuit.outputs = goals.iter().map(|&goal| builder.build(goal)).collect();
    builder.circuit.swept()
}

/// How hard a goal looks: the bits that it takes to say which of its cases are ones.
fn difficulty(goal: Goal<Table>) -> f32 {
    let weight = |count: u32| count as f32 * (count.max(1) as f32).log2();
    let (ones, zeros) = (goal.ones.count(), goal.zeros.count());
    weight(ones + zeros) - weight(ones) - weight(zeros) + ((ones + zeros + 1) as f32).log2()
}

struct Builder {
    circuit: Circuit,
    /// Of every wire.
    truths: Vec<Table>,
    /// By how much a gate must lessen the difficulty to be worth having.
    bits_per_gate: f32,
    /// Above 1, even splits are preferred.
    balance: f32,
    random: Rng,
}

impl Builder {
    fn build(&mut self, goal: Goal<Table>) -> usize {
        let existing = self.truths.iter().position(|&truth| goal.is_met_by(truth));
        existing.or_else(|| self.fit(goal)).or_else(|| self.peel(goal)).unwrap_or_else(|| self.split(goal))
    }

    fn fit(&mut self, goal: Goal<Table>) -> Option<usize> {
        // Nearly every triple already fails on a sample of the cases, which fits in one word.
        let mut cases = Vec::from_iter(0..=FULL);
        self.random.shuffle(&mut cases);
        let pick = |among: Table| cases.iter().copied().filter(move |&case| among.get(case)).take(32);
        let sample = Vec::from_iter(pick(goal.ones).chain(pick(goal.zeros)));
        let sampled = |truth: &Table| sample.iter().fold(0u64, |bits, &case| bits << 1 | u64::from(truth.get(case)));
        let rough_goal = Goal { ones: sampled(&goal.ones), zeros: sampled(&goal.zeros) };
        let rough = Vec::from_iter(self.truths.iter().map(sampled));

        let mut best: Option<(&Recipe, [usize; 3])> = None;
        for (a, b, rest) in pairs(&self.sources()) {
            let rough_quarters = quarters(rough[a], rough[b]);
            for &c in rest.iter().chain([&b]) {
                let limit = best.map_or(usize::MAX, |(recipe, _)| recipe.gates.len());
                let recipe = |demand: Demand| recipes::shortest(self.circuit.basis, demand, limit);
                let exact = || goal.demand(&quarters(self.truths[a], self.truths[b]), self.truths[c]);
                let found =
                    rough_goal.demand(&rough_quarters, rough[c]).and_then(recipe).and_then(|_| recipe(exact()?));
                best = found.map(|recipe| (recipe, [a, b, c])).or(best);
            }
            if best.is_some_and(|(recipe, _)| recipe.gates.len() == 1) {
                break;
            }
        }
        best.map(|(recipe, inputs)| self.add(recipe, inputs))
    }

    /// Finds two wires that settle enough cases by themselves, and builds only the rest.
    fn peel(&mut self, goal: Goal<Table>) -> Option<usize> {
        let (whole, mut best) = (difficulty(goal), None);
        let mut best_gain = 0.0;
        let sources = self.sources();
        for (a, b) in pairs(&sources).map(|(a, b, _)| (a, b)).chain(sources.iter().map(|&a| (a, a))) {
            let (mut demand, mut open) = (Demand::default(), Table::default());
            for (row, quarter) in [0, 2, 4, 6].into_iter().zip(quarters(self.truths[a], self.truths[b])) {
                let part = goal.within(quarter);
                match [part.ones, part.zeros].map(|cases| cases != Table::default()) {
                    [true, true] => (demand.table, open) = (demand.table | 0b10 << row, open | quarter),
                    [true, false] => demand.table |= 0b11 << row,
                    [false, false] => demand.free |= 0b11 << row,
                    [false, true] => {}
                }
            }
            let rest = goal.within(open);
            if rest.cases() != goal.cases()
                && let Some(recipe) = recipes::shortest(self.circuit.basis, demand, usize::MAX)
            {
                let gain = (whole - difficulty(rest)) / recipe.gates.len() as f32 * (1.0 + 0.1 * self.random.f32());
                if gain > self.bits_per_gate.max(best_gain) {
                    (best, best_gain) = (Some((recipe, a, b, rest)), gain);
                }
            }
        }
        let (recipe, a, b, rest) = best?;
        let rest = self.build(rest);
        Some(self.add(recipe, [a, b, rest]))
    }

    fn split(&mut self, goal: Goal<Table>) -> usize {
        let halves = |truth: Table| [goal.within(truth), goal.within(!truth)];
        let mut best = (f32::INFINITY, 0);
        for wire in self.sources() {
            let halves = halves(self.truths[wire]);
            let cost: f32 = halves.iter().map(|&half| difficulty(half).powf(self.balance)).sum();
            let cost = cost * (1.0 + 0.03 * self.random.f32());
            if cost < best.0 && halves.iter().all(|half| half.cases() != Table::default()) {
                best = (cost, wire);
            }
        }
        let (selector, mut halves) = (best.1, halves(self.truths[best.1]));
        self.random.shuffle(&mut halves);
        let first = self.build(halves[0]);

        // The second half can be built as it is, or as its difference from the first.
        let difference = Goal::new(halves[1].ones ^ self.truths[first], halves[1].cases());
        let saving = if self.circuit.basis == Basis::ThreeInput { 0.0 } else { self.bits_per_gate };
        let is_easier = difficulty(difference) < difficulty(halves[1]) + saving;
        let second = self.build(if is_easier { difference } else { halves[1] });
        let demand = goal.demand(&quarters(self.truths[selector], self.truths[first]), self.truths[second]);
        let recipe = demand.and_then(|demand| recipes::shortest(self.circuit.basis, demand, usize::MAX));
        self.add(recipe.expect("every basis has a multiplexer"), [selector, first, second])
    }

    fn sources(&self) -> Vec<usize> {
        let inputs = self.circuit.inputs;
        (0..inputs).chain(inputs.max(self.truths.len().saturating_sub(REACH))..self.truths.len()).collect()
    }

    fn add(&mut self, recipe: &Recipe, inputs: [usize; 3]) -> usize {
        let mut wires = Vec::from(inputs);
        for gate in &recipe.gates {
            wires.push(self.circuit.push(Gate { table: gate.table, inputs: gate.inputs.map(|wire| wires[wire]) }));
        }
        self.truths = self.circuit.simulate(std::mem::take(&mut self.truths));
        wires[wires.len() - 1]
    }
}
