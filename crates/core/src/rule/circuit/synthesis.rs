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
use crate::rule::truth_table::{FULL, TruthTable};

/// Besides the inputs, a new gate may read this many of the latest wires.
const REACH: usize = 56;

/// Returns the best of a few attempts at a circuit with an output for each goal.
pub(in crate::rule) fn compile(inputs: usize, goals: &[Goal<TruthTable>], basis: Basis) -> Circuit {
    let attempts = (0..16).map(|seed| synthesise(Circuit::new(basis, inputs), TruthTable::inputs(inputs), goals, seed));
    attempts.min_by_key(Circuit::size).expect("there is an attempt")
}

/// Makes one randomised attempt. Those of the `offered` gates that it does not use drop out.
pub(super) fn synthesise(offered: Circuit, inputs: Vec<TruthTable>, goals: &[Goal<TruthTable>], seed: u64) -> Circuit {
    let mut random = Rng::with_seed(seed);
    let least_bits_per_gate = if offered.basis == Basis::ThreeInput { 7.0 } else { 4.0 };
    let bits_per_gate = least_bits_per_gate * (1.0 + random.f32());
    let balance = 1.0 + 0.5 * random.f32();
    let truths = offered.simulate(inputs);
    let mut builder = Builder { circuit: offered, truths, bits_per_gate, balance, random };
    builder.circuit.outputs = goals.iter().map(|&goal| builder.build(goal)).collect();
    builder.circuit.swept()
}

/// Estimates how hard a goal is, as the bits that it takes to say which of its cases are ones.
fn difficulty(goal: Goal<TruthTable>) -> f32 {
    let weight = |count: u32| count as f32 * (count.max(1) as f32).log2();
    let ones = goal.ones.count();
    let zeros = goal.zeros.count();
    weight(ones + zeros) - weight(ones) - weight(zeros) + ((ones + zeros + 1) as f32).log2()
}

struct Builder {
    circuit: Circuit,
    /// Every wire has its truth table here.
    truths: Vec<TruthTable>,
    /// A gate must lessen the difficulty by this much to be worth having.
    bits_per_gate: f32,
    /// The further the balance is above 1, the more an even split is preferred.
    balance: f32,
    random: Rng,
}

impl Builder {
    /// Returns a wire that meets `goal`, and adds the gates that it needs.
    fn build(&mut self, goal: Goal<TruthTable>) -> usize {
        if let Some(wire) = self.truths.iter().position(|&truth| goal.is_met_by(truth)) {
            return wire;
        }
        if let Some(wire) = self.fit(goal) {
            return wire;
        }
        if let Some(wire) = self.peel(goal) {
            return wire;
        }
        self.split(goal)
    }

    /// Looks for three wires from which one recipe meets the goal.
    fn fit(&mut self, goal: Goal<TruthTable>) -> Option<usize> {
        // Nearly every triple already fails on a sample of the cases, which fits in one word.
        let mut cases = Vec::from_iter(0..=FULL);
        self.random.shuffle(&mut cases);
        let pick = |among: TruthTable| cases.iter().copied().filter(move |&case| among.get(case)).take(32);
        let sample = Vec::from_iter(pick(goal.ones).chain(pick(goal.zeros)));
        let sampled =
            |truth: &TruthTable| sample.iter().fold(0u64, |bits, &case| bits << 1 | u64::from(truth.get(case)));
        let sampled_goal = Goal { ones: sampled(&goal.ones), zeros: sampled(&goal.zeros) };
        let sampled_truths = Vec::from_iter(self.truths.iter().map(sampled));

        let mut best: Option<(&Recipe, [usize; 3])> = None;
        for (a, b, rest) in pairs(&self.sources()) {
            let sampled_quarters = quarters(sampled_truths[a], sampled_truths[b]);
            for &c in rest.iter().chain([&b]) {
                let limit = best.map_or(usize::MAX, |(recipe, _)| recipe.gates.len());
                let recipe = |demand: Demand| recipes::shortest(self.circuit.basis, demand, limit);
                if sampled_goal.demand(&sampled_quarters, sampled_truths[c]).and_then(recipe).is_none() {
                    continue;
                }
                let exact_quarters = quarters(self.truths[a], self.truths[b]);
                if let Some(found) = goal.demand(&exact_quarters, self.truths[c]).and_then(recipe) {
                    best = Some((found, [a, b, c]));
                }
            }
            if best.is_some_and(|(recipe, _)| recipe.gates.len() == 1) {
                break;
            }
        }
        let (recipe, inputs) = best?;
        Some(self.add(recipe, inputs))
    }

    /// Finds two wires that settle enough cases by themselves, and builds only the rest.
    fn peel(&mut self, goal: Goal<TruthTable>) -> Option<usize> {
        let whole = difficulty(goal);
        let mut best = None;
        let mut best_gain = 0.0;
        let sources = self.sources();
        let distinct_pairs = pairs(&sources).map(|(a, b, _)| (a, b));
        let single_wires = sources.iter().map(|&a| (a, a));
        for (a, b) in distinct_pairs.chain(single_wires) {
            let (demand, rest) = settle(goal, self.truths[a], self.truths[b]);
            if rest.cases() != goal.cases()
                && let Some(recipe) = recipes::shortest(self.circuit.basis, demand, usize::MAX)
            {
                let jitter = 1.0 + 0.1 * self.random.f32();
                let gain = (whole - difficulty(rest)) / recipe.gates.len() as f32 * jitter;
                if gain > self.bits_per_gate.max(best_gain) {
                    best = Some((recipe, a, b, rest));
                    best_gain = gain;
                }
            }
        }
        let (recipe, a, b, rest) = best?;
        let rest = self.build(rest);
        Some(self.add(recipe, [a, b, rest]))
    }

    /// Builds the goal for the cases in which some wire is 1 and for those in which it is 0, and joins the two.
    fn split(&mut self, goal: Goal<TruthTable>) -> usize {
        let selector = self.choose_selector(goal);
        let mut halves = halves_of(goal, self.truths[selector]);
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

    /// Picks the wire that splits the goal into the easiest halves.
    fn choose_selector(&mut self, goal: Goal<TruthTable>) -> usize {
        let mut best = 0;
        let mut best_cost = f32::INFINITY;
        for wire in self.sources() {
            let halves = halves_of(goal, self.truths[wire]);
            let cost: f32 = halves.iter().map(|&half| difficulty(half).powf(self.balance)).sum();
            let cost = cost * (1.0 + 0.03 * self.random.f32());
            if cost < best_cost && halves.iter().all(|half| half.cases() != TruthTable::default()) {
                best = wire;
                best_cost = cost;
            }
        }
        best
    }

    /// Lists the wires that a new gate may read.
    fn sources(&self) -> Vec<usize> {
        let inputs = self.circuit.inputs;
        let wires = self.truths.len();
        let first_in_reach = inputs.max(wires.saturating_sub(REACH));
        (0..inputs).chain(first_in_reach..wires).collect()
    }

    fn add(&mut self, recipe: &Recipe, inputs: [usize; 3]) -> usize {
        let mut wires = Vec::from(inputs);
        for gate in &recipe.gates {
            let inputs = gate.inputs.map(|wire| wires[wire]);
            let output = self.circuit.push(Gate { table: gate.table, inputs });
            wires.push(output);
        }
        let known = std::mem::take(&mut self.truths);
        self.truths = self.circuit.simulate(known);
        wires[wires.len() - 1]
    }
}

/// Divides a goal into the cases in which `selector` is 1 and those in which it is 0.
fn halves_of(goal: Goal<TruthTable>, selector: TruthTable) -> [Goal<TruthTable>; 2] {
    [goal.within(selector), goal.within(!selector)]
}

/// Returns what a gate must be to settle all the cases that `a` and `b` decide by themselves, and
/// the goal that is left. In the cases that are left, the gate passes its third input on.
#[inline]
fn settle(goal: Goal<TruthTable>, a: TruthTable, b: TruthTable) -> (Demand, Goal<TruthTable>) {
    let mut demand = Demand::default();
    let mut open = TruthTable::default();
    for (row, quarter) in [0, 2, 4, 6].into_iter().zip(quarters(a, b)) {
        let part = goal.within(quarter);
        let has_ones = part.ones != TruthTable::default();
        let has_zeros = part.zeros != TruthTable::default();
        match (has_ones, has_zeros) {
            (true, true) => {
                demand.table |= 0b10 << row;
                open = open | quarter;
            }
            (true, false) => demand.table |= 0b11 << row,
            (false, false) => demand.free |= 0b11 << row,
            (false, true) => {}
        }
    }
    (demand, goal.within(open))
}
