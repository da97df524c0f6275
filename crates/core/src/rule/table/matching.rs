//! Compiles a table's transitions to a decision tree.
//!
//! What is known after some of the cells is the list of the transitions that still match, each cut down to what it asks
//! of the other cells. Under `permute` a cell may fill any place of a transition, so no order is ever spelled out.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::{self, Decider};
use super::inputs::Offset;
use super::transitions::{SetNumber, Symmetry, Transitions};

/// Keeping a new remainder is as much work as this.
const WORK_PER_REMAINDER: usize = 32;

/// Returns the tree's entries, unless finding them takes more than `max_work`.
pub(super) fn tree_entries(table: &Transitions, max_work: usize) -> Option<Vec<u32>> {
    let ring = table.neighbourhood.ring;
    let mut matcher = Matcher::new(table);
    let mut start = Vec::new();
    for transition in &table.list {
        for sets in table.turns_of(transition) {
            start.push(matcher.number_of(sets, transition.output));
        }
        // Each cell that is asked for may sort all of these by its state.
        if matcher.work.max(start.len() * usize::from(table.states)) > max_work {
            return None;
        }
    }
    // A cell that matches nothing stays as it is.
    for state in 0..table.states {
        let mut sets = vec![matcher.all_states; 1 + ring.len()];
        sets[0] = state.into();
        start.push(matcher.number_of(sets, state as u8));
    }
    builder::entries_within(max_work, matcher, start, table.inputs())
}

/// States are alike in a neighbour if they are in the same ones of the sets that neighbours are tested for.
fn find_alike_neighbours(table: &Transitions) -> Vec<usize> {
    let tested: BTreeSet<SetNumber> =
        table.list.iter().flat_map(|transition| &transition.inputs[1..]).copied().collect();
    let mut memberships = vec![Vec::new(); table.states.into()];
    for set in tested {
        for &state in &table.sets[set as usize] {
            memberships[usize::from(state)].push(set);
        }
    }
    let mut lowest_with = FxHashMap::default();
    memberships.into_iter().enumerate().map(|(state, sets)| *lowest_with.entry(sets).or_insert(state)).collect()
}

/// What a transition still asks for, and what it gives.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Remainder {
    sets: Vec<SetNumber>,
    output: u8,
}

/// The place of a remainder in [`Matcher::remainders`].
type RemainderNumber = u32;

struct Matcher<'a> {
    table: &'a Transitions,
    /// For each set, this is the first one that has the same states.
    first_alike: Vec<SetNumber>,
    all_states: SetNumber,
    /// These are the table's sets, sorted, and then the set of all states.
    sets: Vec<Vec<u8>>,
    /// For each state, this is the lowest that no transition tells from it in a neighbour.
    lowest_alike: Vec<usize>,
    /// These are the same sets, with only such lowest states.
    neighbour_sets: Vec<Vec<u8>>,
    remainders: Vec<Remainder>,
    numbers: FxHashMap<Remainder, RemainderNumber>,
    /// Each way in which the next cell can fit a remainder: the states that do, and what is left then.
    fits: FxHashMap<RemainderNumber, Vec<(SetNumber, RemainderNumber)>>,
    work: usize,
}

impl<'a> Matcher<'a> {
    fn new(table: &'a Transitions) -> Self {
        let mut sets = table.sets.clone();
        sets.push((0..table.states).map(|state| state as u8).collect());
        let mut first_with = FxHashMap::default();
        let mut first_alike = Vec::new();
        for (number, set) in (0..).zip(&mut sets) {
            set.sort_unstable();
            first_alike.push(*first_with.entry(set.clone()).or_insert(number));
        }
        let lowest_alike = find_alike_neighbours(table);
        let only_lowest = |set: &Vec<u8>| {
            set.iter().copied().filter(|&state| lowest_alike[usize::from(state)] == usize::from(state)).collect()
        };
        Self {
            table,
            neighbour_sets: sets.iter().map(only_lowest).collect(),
            lowest_alike,
            all_states: first_alike[table.sets.len()],
            first_alike,
            sets,
            remainders: Vec::new(),
            numbers: FxHashMap::default(),
            fits: FxHashMap::default(),
            work: 0,
        }
    }

    /// Tells whether the next cell may fill any of these places, and not only the first.
    fn is_unordered(&self, sets: &[SetNumber]) -> bool {
        self.table.symmetry == Symmetry::Permute && sets.len() <= self.table.neighbourhood.ring.len()
    }

    fn number_of(&mut self, mut sets: Vec<SetNumber>, output: u8) -> RemainderNumber {
        for set in &mut sets {
            *set = self.first_alike[*set as usize];
        }
        if self.is_unordered(&sets) {
            sets.sort_unstable();
        }
        self.work += WORK_PER_REMAINDER;
        *self.numbers.entry(Remainder { sets, output }).or_insert_with_key(|remainder| {
            self.remainders.push(remainder.clone());
            self.remainders.len() as RemainderNumber - 1
        })
    }

    fn find_fits(&mut self, number: RemainderNumber) -> Vec<(SetNumber, RemainderNumber)> {
        let Remainder { sets, output } = self.remainders[number as usize].clone();
        let places = if self.is_unordered(&sets) { sets.len() } else { 1 };
        let mut fits = Vec::new();
        for place in (0..places).filter(|&place| place == 0 || sets[place] != sets[place - 1]) {
            let mut rest = sets.clone();
            fits.push((rest.remove(place), self.number_of(rest, output)));
        }
        fits
    }

    /// Drops the remainders that an earlier one hides, and orders those whose order is of no account.
    fn tidy(&self, list: &mut Vec<RemainderNumber>) {
        let remainder = |number: &RemainderNumber| &self.remainders[*number as usize];
        let always_matches =
            |number: &RemainderNumber| remainder(number).sets.iter().all(|&set| set == self.all_states);
        if let Some(last) = list.iter().position(always_matches) {
            let fallback = list[last];
            list.truncate(last);
            while list.pop_if(|number| remainder(number).output == remainder(&fallback).output).is_some() {}
            list.push(fallback);
        }
        let mut seen = FxHashSet::default();
        list.retain(|&number| seen.insert(number));
        for alike in list.chunk_by_mut(|first, second| remainder(first).output == remainder(second).output) {
            alike.sort_unstable();
        }
    }
}

impl Decider for Matcher<'_> {
    type Knowledge = Vec<RemainderNumber>;

    fn see(&mut self, known: &Self::Knowledge, input: Offset) -> Vec<Self::Knowledge> {
        let states = usize::from(self.table.states);
        if input != (0, 0) && !self.table.neighbourhood.ring.contains(&input) {
            self.work += states * known.len();
            return vec![known.clone(); states];
        }
        let mut lists = vec![Vec::new(); states];
        for &number in known {
            if !self.fits.contains_key(&number) {
                let fits = self.find_fits(number);
                self.fits.insert(number, fits);
            }
            for &(set, rest) in &self.fits[&number] {
                let states = if input == (0, 0) { &self.sets } else { &self.neighbour_sets }[set as usize].as_slice();
                self.work += states.len();
                for &state in states {
                    lists[usize::from(state)].push(rest);
                }
            }
        }
        for list in &mut lists {
            self.tidy(list);
        }
        lists
    }

    fn lowest_alike(&self, neighbour_state: usize) -> usize {
        self.lowest_alike[neighbour_state]
    }

    fn decide(&self, known: &Self::Knowledge) -> u8 {
        self.remainders[known[0] as usize].output
    }

    fn work(&self) -> usize {
        self.work
    }
}
