//! The rules that are one change away from a given one.

use std::sync::Arc;

use super::{Family, Rule, SquareRule};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variation {
    /// This says in a word or two what has changed.
    pub change: String,
    pub rule: Rule,
}

#[doc(hidden)]
impl Rule {
    /// A table has no variations.
    pub fn variations(&self) -> Vec<Variation> {
        match self.family() {
            Family::Square(rule) => toggles(rule).chain(other_numbers_of_states(rule)).collect(),
            Family::Range(rule) => {
                let variation = |(change, rule)| Variation { change, rule: Self(Family::Range(Arc::new(rule))) };
                // Reading a rule back refuses limits that have left the neighbourhood's range.
                let is_valid = |varied: &Variation| varied.rule.to_string().parse().as_ref() == Ok(&varied.rule);
                rule.with_limits_moved().into_iter().map(variation).filter(is_valid).collect()
            }
            Family::Table(_) => Vec::new(),
        }
    }
}

fn toggles(rule: &SquareRule) -> impl Iterator<Item = Variation> {
    let toggle = move |alive: bool, count: u32| {
        let verb = if rule.lives(alive, count) == Some(true) { "without" } else { "with" };
        let letter = if alive { 'S' } else { 'B' };
        let toggled = rule.toggled(alive, count.into()).ok()?;
        Some(Variation { change: format!("{verb} {letter}{count}"), rule: toggled.into() })
    };
    let counts = 0..=rule.neighbourhood().size();
    [false, true].into_iter().flat_map(move |alive| counts.clone().filter_map(move |count| toggle(alive, count)))
}

fn other_numbers_of_states(rule: &SquareRule) -> impl Iterator<Item = Variation> {
    let numbers = [rule.states - 1, rule.states + 1].into_iter();
    numbers.filter(|states| (2..=Rule::MAX_STATES).contains(states)).filter_map(|states| {
        let varied = SquareRule::new(rule.table, rule.neighbourhood, states).ok()?;
        Some(Variation { change: format!("{states} states"), rule: varied.into() })
    })
}
