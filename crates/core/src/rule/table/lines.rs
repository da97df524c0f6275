//! Finds the line of a rule table that decides a cell, for someone who is writing the table.

use std::collections::BTreeMap;

use super::transitions::{self, SetNumber, Symmetry, Transition, Transitions};
use super::{RuleFile, RuleLine, built_in};
use crate::rule::Rule;

pub struct TableLines {
    table: Transitions,
    texts: BTreeMap<u32, String>,
    /// Without the rule's own file, the numbers are not those that the user sees there.
    has_numbers: bool,
}

impl TableLines {
    /// Only a `@TABLE` has such lines. They are numbered as in `file`, if that has the same table.
    pub fn of(rule: &Rule, file: Option<&str>) -> Option<Self> {
        let name = &rule.as_table()?.name;
        let own = table_in(rule.definition().or_else(|| built_in::text_of(name))?)?;
        let is_the_same =
            |lines: &Vec<RuleLine>| lines.iter().map(|line| line.text).eq(own.iter().map(|line| line.text));
        let numbered = file.and_then(table_in).filter(is_the_same);
        let lines = numbered.as_ref().unwrap_or(&own);
        let texts = lines.iter().map(|line| (line.number as u32, line.text.into())).collect();
        Some(Self { table: transitions::parse(lines).ok()?, texts, has_numbers: numbered.is_some() })
    }

    /// Tells in a sentence what decides a cell. `state_at` gives the state of the cell at an offset from it.
    pub fn explain(&self, state_at: impl Fn(i64, i64) -> u8) -> String {
        let state = state_at(0, 0);
        let Some(Transition { line, output, .. }) = self.first_match(state_at) else {
            return format!("No line matches, so it stays in state {state}");
        };
        let number = if self.has_numbers { format!(" {line}") } else { String::new() };
        format!("Line{number}: {}  ({state} becomes {output})", self.texts[line])
    }

    fn first_match(&self, state_at: impl Fn(i64, i64) -> u8) -> Option<&Transition> {
        let centre = state_at(0, 0);
        let ring = Vec::from_iter(self.table.neighbourhood.ring.iter().map(|&(dx, dy)| state_at(dx, dy)));
        let matches = |Transition { inputs, .. }: &&Transition| {
            self.has(inputs[0], centre) && self.matches_ring(&inputs[1..], &ring)
        };
        self.table.list.iter().find(matches)
    }

    fn has(&self, set: SetNumber, state: u8) -> bool {
        self.table.sets[set as usize].contains(&state)
    }

    fn matches_ring(&self, sets: &[SetNumber], ring: &[u8]) -> bool {
        let Symmetry::Ring { turns, mirrored } = self.table.symmetry else {
            return self.matches_in_any_order(sets, ring, 0);
        };
        let size = ring.len();
        let matches_with = |place_in_line: &dyn Fn(usize) -> usize| {
            (0..size).all(|place| self.has(sets[place_in_line(place) % size], ring[place]))
        };
        (0..size)
            .step_by(size / turns)
            .any(|turn| matches_with(&|place| turn + place) || (mirrored && matches_with(&|place| turn + size - place)))
    }

    /// `taken` has a bit for each neighbour that an earlier set stands for.
    fn matches_in_any_order(&self, sets: &[SetNumber], ring: &[u8], taken: u32) -> bool {
        let Some((&first, rest)) = sets.split_first() else { return true };
        let free = || (0..ring.len()).filter(|place| taken >> place & 1 == 0);
        // Of several neighbours in one state, only the first need be tried.
        let is_first_of_its_state = |place: usize| free().find(|&other| ring[other] == ring[place]) == Some(place);
        free()
            .filter(|&place| self.has(first, ring[place]) && is_first_of_its_state(place))
            .any(|place| self.matches_in_any_order(rest, ring, taken | 1 << place))
    }
}

fn table_in(text: &str) -> Option<Vec<RuleLine<'_>>> {
    let file = RuleFile::parse("", text, 1);
    file.behaviour().filter(|(heading, _)| *heading == "@TABLE").map(|(_, lines)| lines.clone())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_line_found_gives_the_state_that_the_rule_gives() {
        let mut random = fastrand::Rng::with_seed(1);
        for symmetry in ["none", "rotate4", "rotate8reflect", "reflect_horizontal", "permute"] {
            let mut text = format!("@RULE T\n@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:{symmetry}\n");
            text.extend((0..8).map(|name| format!("var v{name}={{0,{}}}\n", 1 + name % 2)));
            for _ in 0..30 {
                let mut word =
                    |name: u8| if random.u8(..4) > 0 { format!("v{name}") } else { random.u8(..3).to_string() };
                let ring = Vec::from_iter((0..8).map(&mut word)).join(",");
                text += &format!("{},{ring},{}\n", random.u8(1..3), random.u8(..3));
            }
            let rule = Rule::from_file_text(&text).unwrap();
            let lines = TableLines::of(&rule, Some(&text)).unwrap();
            let mut matched = 0;
            for _ in 0..2000 {
                let cells: [u8; 9] = std::array::from_fn(|_| random.u8(..5).saturating_sub(2));
                let state_at = |dx: i64, dy: i64| cells[(3 * dy + dx + 4) as usize];
                let found = lines.first_match(state_at).map(|transition| transition.output);
                matched += u32::from(found.is_some());
                assert_eq!(found.unwrap_or(cells[4]), rule.as_table().unwrap().lookup.next_state(state_at), "{text}");
            }
            assert!(matched > 50, "{symmetry}: {matched}");
        }
    }
}
