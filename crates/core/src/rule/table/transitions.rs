//! Reads a `@TABLE`: its settings, its variables, and its transitions with the variables that repeat spelled out.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::inputs::{Offset, order};
use super::{Fault, RuleLine};
use crate::rule::{Parsed, Rule};

/// Repeated variables and symmetries together may make this many transitions of a table's lines.
pub(super) const MAX_TRANSITIONS: usize = 1 << 24;
/// Repeated variables alone may make this many, each of which takes about 80 bytes while the table is compiled.
const MAX_SPELLED_OUT: usize = 1 << 22;
/// A table with no more states than this needs no commas.
const MAX_STATES_WITHOUT_COMMAS: u16 = 10;

/// The place of a set of states in [`Transitions::sets`]. The first sets are the single states.
pub(super) type SetNumber = u32;

pub(super) struct Transitions {
    pub states: u16,
    pub neighbourhood: &'static Neighbourhood,
    pub symmetry: Symmetry,
    /// The states of a set are in the order in which the table lists them, each once.
    pub sets: Vec<Vec<u8>>,
    /// The first that matches a cell decides it.
    pub list: Vec<Transition>,
}

impl Transitions {
    /// Lists the cells that a lookup asks for.
    pub fn inputs(&self) -> &'static [Offset] {
        order(self.neighbourhood.ring.iter().any(|&(dx, dy)| dx != 0 && dy != 0))
    }

    /// Lists each turn and mirror image of a transition, with its sets in the order of the inputs that are in the ring.
    pub fn turns_of(&self, transition: &Transition) -> Vec<Vec<SetNumber>> {
        let Symmetry::Ring { turns, mirrored } = self.symmetry else { return vec![transition.inputs.clone()] };
        let ring = self.neighbourhood.ring;
        let places =
            Vec::from_iter(self.inputs().iter().filter_map(|input| ring.iter().position(|offset| offset == input)));
        let arranged = |place_in_line: &dyn Fn(usize) -> usize| {
            let neighbours = places.iter().map(|&place| transition.inputs[1 + place_in_line(place) % ring.len()]);
            Vec::from_iter([transition.inputs[0]].into_iter().chain(neighbours))
        };
        let mut arrangements = Vec::new();
        for turn in (0..ring.len()).step_by(ring.len() / turns) {
            arrangements.push(arranged(&|place| turn + place));
            if mirrored {
                arrangements.push(arranged(&|place| turn + ring.len() - place));
            }
        }
        arrangements
    }
}

pub(super) struct Transition {
    /// The centre comes first, and then the ring of neighbours.
    pub inputs: Vec<SetNumber>,
    pub output: u8,
    /// It comes from the line of the file with this number.
    pub line: u32,
}

pub(super) struct Neighbourhood {
    pub name: &'static str,
    /// The neighbours are in the order of a transition, which is clockwise.
    pub ring: &'static [Offset],
    symmetries: &'static [(&'static str, Symmetry)],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Symmetry {
    /// A transition also holds when the ring is turned by any multiple of 1/`turns`, and perhaps when it is mirrored.
    Ring { turns: usize, mirrored: bool },
    /// It holds for the neighbours in any order.
    Permute,
}

const fn rotate(turns: usize) -> Symmetry {
    Symmetry::Ring { turns, mirrored: false }
}

const fn reflect(turns: usize) -> Symmetry {
    Symmetry::Ring { turns, mirrored: true }
}

const NEIGHBOURHOODS: [Neighbourhood; 4] = [
    Neighbourhood {
        name: "vonNeumann",
        ring: &[(0, -1), (1, 0), (0, 1), (-1, 0)],
        symmetries: &[("rotate4", rotate(4)), ("rotate4reflect", reflect(4)), ("reflect_horizontal", reflect(1))],
    },
    Neighbourhood {
        name: "Moore",
        ring: &[(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)],
        symmetries: &[
            ("rotate4", rotate(4)),
            ("rotate8", rotate(8)),
            ("rotate4reflect", reflect(4)),
            ("rotate8reflect", reflect(8)),
            ("reflect_horizontal", reflect(1)),
        ],
    },
    Neighbourhood {
        name: "hexagonal",
        ring: &[(0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)],
        symmetries: &[
            ("rotate2", rotate(2)),
            ("rotate3", rotate(3)),
            ("rotate6", rotate(6)),
            ("rotate6reflect", reflect(6)),
        ],
    },
    Neighbourhood { name: "oneDimensional", ring: &[(-1, 0), (1, 0)], symmetries: &[("reflect", rotate(2))] },
];

impl Symmetry {
    /// Returns how many arrangements of a transition have to be listed.
    pub fn arrangements(self) -> usize {
        match self {
            Self::Ring { turns, mirrored } => turns << usize::from(mirrored),
            Self::Permute => 1,
        }
    }
}

pub(super) fn parse(lines: &[RuleLine]) -> Result<Transitions, Fault> {
    let states = setting(lines, "n_states", |text| {
        let states = text.parse().ok().filter(|states| (2..=Rule::MAX_STATES).contains(states));
        states.ok_or_else(|| format!("n_states must be from 2 to {}", Rule::MAX_STATES))
    })?;
    let neighbourhood = setting(lines, "neighborhood", |text| {
        let found = NEIGHBOURHOODS.iter().find(|known| known.name.eq_ignore_ascii_case(text));
        found.ok_or_else(|| "the neighborhood must be vonNeumann, Moore, hexagonal or oneDimensional".into())
    })?;
    let symmetry = setting(lines, "symmetries", |text| parse_symmetry(text, neighbourhood))?;

    let sets = (0..states).map(|state| vec![state as u8]).collect();
    let table = Transitions { states, neighbourhood, symmetry, sets, list: Vec::new() };
    let mut parser = Parser { table, variables: FxHashMap::default() };
    for line in lines {
        parser.read(*line).map_err(|cause| line.fault(cause))?;
    }
    Ok(parser.table)
}

/// Returns what follows `name:` at the start of a line.
fn value_of<'a>(name: &str, line: &'a str) -> Option<&'a str> {
    let (key, value) = line.split_once(':')?;
    key.trim().eq_ignore_ascii_case(name).then_some(value.trim())
}

/// The last line that gives a setting governs the whole table.
fn setting<T>(lines: &[RuleLine], name: &str, parse: impl Fn(&str) -> Parsed<T>) -> Result<T, Fault> {
    let mut found = None;
    for line in lines {
        if let Some(text) = value_of(name, line.text) {
            found = Some(parse(text).map_err(|cause| line.fault(cause))?);
        }
    }
    found.ok_or_else(|| format!("the table has no line '{name}:'").into())
}

fn parse_symmetry(text: &str, neighbourhood: &Neighbourhood) -> Parsed<Symmetry> {
    let known = [&[("none", rotate(1)), ("permute", Symmetry::Permute)], neighbourhood.symmetries].concat();
    let found = known.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)).map(|&(_, symmetry)| symmetry);
    let names = Vec::from_iter(known.iter().map(|(name, _)| *name));
    found.ok_or_else(|| format!("the symmetries of {} are {}", neighbourhood.name, names.join(", ")))
}

struct Parser<'a> {
    table: Transitions,
    variables: FxHashMap<&'a str, SetNumber>,
}

impl<'a> Parser<'a> {
    fn read(&mut self, RuleLine { number, text: line }: RuleLine<'a>) -> Parsed<()> {
        if ["n_states", "neighborhood", "symmetries"].iter().any(|name| value_of(name, line).is_some()) {
            return Ok(());
        }
        if let Some(("var", definition)) = line.split_once(char::is_whitespace) {
            return self.define(definition);
        }
        let mut words = Vec::from_iter(words(line));
        if let Some(&digits) = words.first()
            && self.table.states <= MAX_STATES_WITHOUT_COMMAS
            && digits.len() >= self.length()
            && !self.variables.contains_key(digits)
            && digits.bytes().all(|digit| digit.is_ascii_digit())
        {
            words = digits.split_inclusive(|_| true).collect();
        }
        // As in Golly, whatever follows the new state is a remark.
        let words = words.get(..self.length()).ok_or_else(|| {
            let inputs = self.length() - 1;
            format!("a transition needs {inputs} states and then the new one, but this has {} in all", words.len())
        })?;
        self.add_transitions(words, number as u32)
    }

    /// Returns the number of words in a transition.
    fn length(&self) -> usize {
        self.table.neighbourhood.ring.len() + 2
    }

    fn define(&mut self, definition: &'a str) -> Parsed<()> {
        let mut members = words(definition);
        let name = members.next().ok_or("a variable is defined as in 'var a={1,2}'")?;
        let mut set = Vec::new();
        let mut is_member = [false; Rule::MAX_STATES as usize];
        for member in members {
            for &state in &self.table.sets[self.set_named(member)? as usize] {
                if !is_member[usize::from(state)] {
                    is_member[usize::from(state)] = true;
                    set.push(state);
                }
            }
        }
        if set.is_empty() {
            return Err("the variable has no states".into());
        }
        self.variables.insert(name, self.table.sets.len() as SetNumber);
        self.table.sets.push(set);
        Ok(())
    }

    fn set_named(&self, word: &str) -> Parsed<SetNumber> {
        let states = SetNumber::from(self.table.states);
        // Golly reads a number up to any stray mark, as in `var a={2]`.
        let number = word.trim_end_matches(|mark: char| mark.is_ascii_punctuation());
        let state = || number.parse().ok().filter(|&state| state < states);
        self.variables.get(word).copied().or_else(state).ok_or_else(|| {
            let word = String::from_iter(word.chars().take(30));
            format!("{word:?} is neither a variable nor a state from 0 to {}", states - 1)
        })
    }

    /// A variable that comes twice has one state in both places, so the line makes a transition for each.
    fn add_transitions(&mut self, words: &[&str], line: u32) -> Parsed<()> {
        let sets: Vec<SetNumber> = words.iter().map(|word| self.set_named(word)).collect::<Parsed<_>>()?;
        let is_repeated = |name: &str| words.iter().filter(|&&word| word == name).count() > 1;
        let repeated = words.iter().copied().zip(sets.iter().copied()).filter(|&(name, _)| is_repeated(name));
        // Golly tries them in the order of their names, which matters where two arrangements of the line match.
        let repeated: BTreeMap<&str, SetNumber> = repeated.collect();

        let table = &mut self.table;
        let size_of = |set: SetNumber| table.sets[set as usize].len();
        let count = repeated.values().map(|&set| size_of(set)).fold(1, usize::saturating_mul);
        let most = MAX_SPELLED_OUT.min(MAX_TRANSITIONS / table.symmetry.arrangements());
        if count.saturating_add(table.list.len()) > most {
            return Err(format!("its repeated variables make more than {most} transitions"));
        }
        for mut choice in 0..count {
            let mut inputs = sets.clone();
            for &repeated_set in repeated.values() {
                let states = &table.sets[repeated_set as usize];
                for (input, _) in inputs.iter_mut().zip(&sets).filter(|&(_, &set)| set == repeated_set) {
                    *input = states[choice % states.len()].into();
                }
                choice /= states.len();
            }
            let Some(&[output]) = inputs.pop().map(|set| &table.sets[set as usize][..]) else {
                return Err("the new state must be a state, or a variable that is among the inputs".into());
            };
            table.list.push(Transition { inputs, output, line });
        }
        Ok(())
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split([',', ' ', '\t', '=', '{', '}']).filter(|word| !word.is_empty())
}
