//! Finds the first transition that matches a cell, without a tree.
//!
//! Every arrangement of every transition is spelled out and has a bit. For each input and each state, a mask has the
//! bits of those that allow it. The lowest bit that is in all of a cell's masks is the one that decides.

use rustc_hash::FxHashMap;

use super::transitions::{SetNumber, Symmetry, Transition, Transitions};
use crate::platform::threads::yield_now;

/// Masks are made and read in groups of this many words, which vector instructions take at once.
const GROUP_WORDS: usize = 8;
const GROUP_BITS: usize = 32 * GROUP_WORDS;
const MAX_INPUTS: usize = 9;

type Group = [u32; GROUP_WORDS];

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct TransitionMasks {
    states: usize,
    words_per_mask: usize,
    /// The masks come first, by input and then by state. A byte for the new state of each transition follows.
    words: Vec<u32>,
    first_output: usize,
}

/// How large a table's masks would be.
pub(super) struct Size {
    pub transitions: usize,
    pub bytes: u64,
}

impl TransitionMasks {
    pub(super) fn size_for(table: &Transitions) -> Size {
        let alike = first_alike_sets(table);
        let count = |transition: &Transition| match table.symmetry {
            Symmetry::Permute => count_orders(&sorted_neighbours(transition, &alike)),
            symmetry => symmetry.arrangements(),
        };
        let transitions = table.list.iter().map(count).fold(table.states.into(), usize::saturating_add);
        let bits_each = table.inputs().len() as u64 * u64::from(table.states) + 8;
        Size { transitions, bytes: transitions as u64 * bits_each / 8 }
    }

    pub(super) fn new(table: &Transitions) -> Self {
        let states = usize::from(table.states);
        let words_per_mask = Self::size_for(table).transitions.div_ceil(GROUP_BITS) * GROUP_WORDS;
        let first_output = table.inputs().len() * states * words_per_mask;
        let masks = Self { states, words_per_mask, words: vec![0; first_output + 8 * words_per_mask], first_output };
        let mut writer = MaskWriter::new(table, masks);
        let alike = first_alike_sets(table);
        for transition in &table.list {
            if table.symmetry != Symmetry::Permute {
                for sets in table.turns_of(transition) {
                    writer.add(&sets, transition.output);
                }
                continue;
            }
            let mut sets = [&transition.inputs[..1], &sorted_neighbours(transition, &alike)].concat();
            writer.add(&sets, transition.output);
            while advance_to_next_order(&mut sets[1..]) {
                writer.add(&sets, transition.output);
            }
        }
        // A cell that matches nothing stays as it is.
        for state in 0..table.states {
            writer.add(&[state.into()], state as u8);
        }
        writer.finish()
    }

    /// Returns everything, as a shader reads it.
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    pub fn words_per_mask(&self) -> usize {
        self.words_per_mask
    }

    /// `states` are those of the inputs, of which the first is the centre.
    #[inline]
    pub fn next_state(&self, states: impl Iterator<Item = u8>) -> u8 {
        // A table with fewer inputs reads the centre's mask again.
        let mut states = states.enumerate().map(|(input, state)| self.mask(input, state));
        let centre = states.next().expect("there is a centre");
        let neighbours: [&[Group]; MAX_INPUTS - 1] = std::array::from_fn(|_| states.next().unwrap_or(centre));
        for (index, &group) in centre.iter().enumerate().filter(|(_, group)| !is_empty(group)) {
            let matching =
                neighbours.iter().fold(group, |all, mask| std::array::from_fn(|word| all[word] & mask[index][word]));
            if !is_empty(&matching) {
                let word = matching.iter().take_while(|&&word| word == 0).count();
                return self.outputs()[index * GROUP_BITS + 32 * word + matching[word].trailing_zeros() as usize];
            }
        }
        unreachable!("the last transitions match any cell")
    }

    pub(super) fn has_births(&self) -> bool {
        let from_empty = self.mask(0, 0).as_flattened();
        self.outputs()
            .iter()
            .enumerate()
            .any(|(bit, &output)| output != 0 && from_empty[bit / 32] >> (bit % 32) & 1 == 1)
    }

    #[inline]
    fn mask(&self, input: usize, state: u8) -> &[Group] {
        self.words[self.start_of(input, state)..][..self.words_per_mask].as_chunks().0
    }

    fn start_of(&self, input: usize, state: u8) -> usize {
        (input * self.states + usize::from(state)) * self.words_per_mask
    }

    fn outputs(&self) -> &[u8] {
        bytemuck::cast_slice(&self.words[self.first_output..])
    }
}

#[inline(always)]
fn is_empty(group: &Group) -> bool {
    group.iter().fold(0, |all, word| all | word) == 0
}

/// Gathers a group of transitions by their sets, so that each set's states are gone through once for all of them.
struct MaskWriter<'a> {
    table: &'a Transitions,
    masks: TransitionMasks,
    count: usize,
    /// For each input, this is its place in a transition, if it has one.
    places: Vec<Option<usize>>,
    /// For each input, these are the sets that the group tests it for. No set stands for any state.
    tests: Vec<Vec<(Option<SetNumber>, Group)>>,
}

impl<'a> MaskWriter<'a> {
    fn new(table: &'a Transitions, masks: TransitionMasks) -> Self {
        let is_tested = |input: &&(i64, i64)| **input == (0, 0) || table.neighbourhood.ring.contains(input);
        let place_of = |input| table.inputs().iter().filter(is_tested).position(|tested| tested == input);
        let places = Vec::from_iter(table.inputs().iter().map(place_of));
        Self { table, masks, count: 0, tests: vec![Vec::new(); places.len()], places }
    }

    fn add(&mut self, sets: &[SetNumber], output: u8) {
        let bit = self.count % GROUP_BITS;
        for (tests, place) in self.tests.iter_mut().zip(&self.places) {
            let set = place.and_then(|place| sets.get(place).copied());
            let index = tests.iter().position(|&(tested, _)| tested == set).unwrap_or_else(|| {
                tests.push((set, Group::default()));
                tests.len() - 1
            });
            tests[index].1[bit / 32] |= 1 << (bit % 32);
        }
        bytemuck::cast_slice_mut(&mut self.masks.words[self.masks.first_output..])[self.count] = output;
        if bit + 1 == GROUP_BITS {
            self.write_group();
        }
        self.count += 1;
    }

    fn write_group(&mut self) {
        yield_now();
        let all_states = Vec::from_iter((0..self.table.states).map(|state| state as u8));
        let first_word = self.count / GROUP_BITS * GROUP_WORDS;
        for (input, tests) in self.tests.iter_mut().enumerate() {
            for (set, group) in tests.drain(..) {
                for &state in set.map_or(&all_states, |set| &self.table.sets[set as usize]) {
                    let start = self.masks.start_of(input, state) + first_word;
                    for (word, bits) in self.masks.words[start..].iter_mut().zip(group) {
                        *word |= bits;
                    }
                }
            }
        }
    }

    fn finish(mut self) -> TransitionMasks {
        self.write_group();
        self.masks
    }
}

/// For each set, finds the first one that has the same states.
fn first_alike_sets(table: &Transitions) -> Vec<SetNumber> {
    let mut first_with = FxHashMap::default();
    let first_alike = |(number, set): (SetNumber, &Vec<u8>)| {
        let mut states = set.clone();
        states.sort_unstable();
        *first_with.entry(states).or_insert(number)
    };
    (0..).zip(&table.sets).map(first_alike).collect()
}

fn sorted_neighbours(transition: &Transition, alike: &[SetNumber]) -> Vec<SetNumber> {
    let mut sets = Vec::from_iter(transition.inputs[1..].iter().map(|&set| alike[set as usize]));
    sets.sort_unstable();
    sets
}

/// Counts the different orders of sorted `sets`.
fn count_orders(sets: &[SetNumber]) -> usize {
    let factorial = |count: usize| (1..=count).product::<usize>();
    sets.chunk_by(SetNumber::eq).fold(factorial(sets.len()), |orders, equal| orders / factorial(equal.len()))
}

/// Goes to the next order as a dictionary would list it, and returns whether there was one.
fn advance_to_next_order(sets: &mut [SetNumber]) -> bool {
    let Some(rise) = sets.windows(2).rposition(|pair| pair[0] < pair[1]) else { return false };
    let larger = sets.iter().rposition(|&set| set > sets[rise]).expect("the next set is larger");
    sets.swap(rise, larger);
    sets[rise + 1..].reverse();
    true
}
