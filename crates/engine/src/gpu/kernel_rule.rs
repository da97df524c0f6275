//! Chooses the kernels that step a rule, and puts the rule in the form that they need.

use std::sync::Arc;

use lifescope_core::rule::{Basis, Counts, Effort, Family, LookupMethod, RangeRule, Rule, Sums, TableRule};

use super::Variant;
use super::circuits::Circuits;

/// A wider halo would leave too little of a tile's row.
const MAX_SQUARE_RANGE: i64 = 16;
/// Each interval of counts takes gates of its own in `square_sums.wgsl`.
const MAX_SQUARE_INTERVALS: usize = 8;

pub(super) struct KernelRule {
    pub states: u16,
    pub planes: usize,
    pub alternates: bool,
    pub method: Method,
}

/// Each method has a shader, whose opening comment explains it.
pub(super) enum Method {
    /// See `step.wgsl`.
    Circuits(Circuits),
    /// See `table.wgsl`.
    Table(Arc<TableRule>),
    /// See `square_sums.wgsl`.
    SquareSums { range: u32, sums: Sums },
    /// See `running_sums.wgsl`.
    RunningSums(Sums, Lists),
}

impl KernelRule {
    pub fn new(rule: &Rule, basis: Basis, effort: Effort) -> Self {
        let method = match (rule.as_circuits(), rule.family()) {
            (Some(rule), _) => Method::Circuits(Circuits::new(rule, basis, effort)),
            (None, Family::Table(rule)) => Method::Table(rule.clone()),
            (None, Family::Range(rule)) => method_for_range(rule),
            (None, Family::Square(_)) => unreachable!("it has circuits"),
        };
        Self { states: rule.states(), planes: rule.planes(), alternates: rule.alternates(), method }
    }

    /// Widens the variant's halo, which is as wide as it is deep, if the rule looks further.
    pub fn with_room(&self, variant: Variant) -> Variant {
        let Method::SquareSums { range, .. } = self.method else { return variant };
        Variant { depth: range.max(Variant::DEPTHS[0]), ..variant }
    }

    /// Returns the generations in a full pass.
    pub fn stride(&self, variant: Variant) -> u32 {
        if let Method::Circuits(circuits) = &self.method { variant.depth_for(circuits.program()) } else { 1 }
    }

    /// Tells whether a cell takes so long that a thread should have only one row.
    pub fn is_searched(&self) -> bool {
        matches!(&self.method, Method::Table(rule) if matches!(rule.lookup.method(), LookupMethod::Masks(_)))
    }

    /// Takes better circuits if they have been found, and returns whether it did.
    pub fn improve(&mut self) -> bool {
        if let Method::Circuits(circuits) = &mut self.method { circuits.best.improve() } else { false }
    }

    /// Returns what the kernels read from a buffer. No buffer can be empty.
    pub fn data(&self) -> &[u32] {
        match &self.method {
            Method::Table(rule) => match rule.lookup.method() {
                LookupMethod::Tree(tree) => &tree.entries,
                LookupMethod::Masks(masks) => masks.words(),
            },
            Method::RunningSums(_, lists) => bytemuck::cast_slice(&lists.numbers),
            Method::Circuits(_) | Method::SquareSums { .. } => &[0],
        }
    }
}

fn method_for_range(rule: &RangeRule) -> Method {
    let sums = Sums::of(rule);
    let intervals = sums.rules.iter().map(|fate| fate.births.intervals().len() + fate.survivals.intervals().len());
    if rule.is_square() && rule.reach() <= MAX_SQUARE_RANGE && intervals.max() <= Some(MAX_SQUARE_INTERVALS) {
        return Method::SquareSums { range: rule.reach() as u32, sums };
    }
    let lists = Lists::new(rule, &sums);
    Method::RunningSums(sums, lists)
}

/// Where a list begins and ends.
pub(super) type Span = [usize; 2];

/// The lists that `running_sums.wgsl` reads, end to end.
pub(super) struct Lists {
    numbers: Vec<i32>,
    /// These are for cells whose x + y is even, and odd.
    pub taps: [Span; 2],
    /// These are for even and odd generations.
    pub births: [Span; 2],
    pub survivals: [Span; 2],
}

impl Lists {
    fn new(rule: &RangeRule, sums: &Sums) -> Self {
        let mut numbers = Vec::from_iter((0..sums.states).map(|state| rule.value(state as u8) as i32));
        let mut append = |list: Vec<i64>| {
            let start = numbers.len();
            numbers.extend(list.into_iter().map(|number| number as i32));
            [start, numbers.len()]
        };
        let limits =
            |counts: &Counts| counts.intervals().iter().flat_map(|sums| [*sums.start(), *sums.end()]).collect();
        let taps = [0, sums.taps.len() - 1]
            .map(|parity| append(sums.taps[parity].iter().flat_map(|tap| [tap.dx, tap.dy, tap.weight]).collect()));
        let births = [0, 1].map(|generation| append(limits(&sums.fate(generation).births)));
        let survivals = [0, 1].map(|generation| append(limits(&sums.fate(generation).survivals)));
        Self { numbers, taps, births, survivals }
    }
}
