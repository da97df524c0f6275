//! Rules of the 3×3 square as text. Golly can read every rule that is written here but the hexagonal letters.

mod hensel;
mod map;
mod refused;

mod wolfram;

use std::fmt;

pub(super) use refused::refused_family;

use super::truth_table::{CENTRE, TruthTable};
use super::{Neighbourhood, Parsed, Rule, SquareRule};

/// What a notation gives, before it has been checked to be a rule.
struct Parts {
    table: TruthTable,
    neighbourhood: Neighbourhood,
    states: u16,
}

pub(super) fn parse(text: &str) -> Parsed<SquareRule> {
    let text = text.replace(char::is_whitespace, "");
    let lower_case = text.to_ascii_lowercase();
    let Parts { table, neighbourhood, states } = if let Some(digits) = text.strip_prefix("MAP") {
        map::parse(digits)?
    } else if let Some(digits) = wolfram::strip_prefix(&lower_case) {
        wolfram::parse(digits)?
    } else {
        parse_counts(&lower_case)?
    };
    let rule = SquareRule::new(table, neighbourhood, states).map_err(|error| error.to_string())?;
    let may_have_hexagonal_letters = neighbourhood == Neighbourhood::Hexagonal && !rule.is_totalistic();
    Ok(SquareRule { stays_a_map: text.starts_with("MAP") && may_have_hexagonal_letters, ..rule })
}

fn parse_counts(text: &str) -> Parsed<Parts> {
    let (text, neighbourhood) = match text.as_bytes().last() {
        Some(b'h') => (&text[..text.len() - 1], Neighbourhood::Hexagonal),
        Some(b'v') => (&text[..text.len() - 1], Neighbourhood::VonNeumann),
        _ => (text, Neighbourhood::Moore),
    };
    let (birth, survival, states) = split(text)
        .ok_or("it is not a notation such as B3/S23 or the name of a known rule, so it needs a rule file")?;
    let birth = hensel::parse(birth, neighbourhood)?;
    let survival = hensel::parse(survival, neighbourhood)?;
    let table =
        TruthTable::from_fn(|square| if square & CENTRE == 0 { birth.get(square) } else { survival.get(square) });
    let states = states.map_or(Ok(2), parse_states)?;
    Ok(Parts { table, neighbourhood, states })
}

/// Splits a rule into birth, survival and the number of states, and drops the letters that mark them.
/// In a rule without such letters, survival comes first.
fn split(text: &str) -> Option<(&str, &str, Option<&str>)> {
    let (text, prefixed_states) = match text.strip_prefix('g') {
        Some(rest) => {
            let lists_start = rest.find(['b', 's'])?;
            let (states, lists) = rest.split_at_checked(lists_start)?;
            (lists, Some(states))
        }
        None => (text, None),
    };
    let (first, second, states) = match Vec::from_iter(text.split(['/', '_']))[..] {
        [both] if both.starts_with(['b', 's']) => {
            let second_start = both[1..].find(['b', 's']).map_or(both.len(), |at| at + 1);
            let (first, second) = both.split_at(second_start);
            (first, second, prefixed_states)
        }
        [first, second] => (first, second, prefixed_states),
        [first, second, states] if prefixed_states.is_none() => {
            (first, second, Some(states.strip_prefix(['c', 'g']).unwrap_or(states)))
        }
        _ => return None,
    };
    let birth_is_first = first.starts_with('b') || second.starts_with('s');
    let (birth, survival) = if birth_is_first { (first, second) } else { (second, first) };
    let birth = birth.strip_prefix('b').unwrap_or(birth);
    let survival = survival.strip_prefix('s').unwrap_or(survival);
    let begins_with_count = |part: &str| part.chars().next().is_none_or(|first| first.is_ascii_digit());
    (begins_with_count(birth) && begins_with_count(survival)).then_some((birth, survival, states))
}

fn parse_states(text: &str) -> Parsed<u16> {
    let states = text.parse().ok().filter(|states| (2..=Rule::MAX_STATES).contains(states));
    states.ok_or_else(|| format!("the number of states must be from 2 to {}", Rule::MAX_STATES))
}

/// A rule is written in the first notation that can say it: by counts and
/// letters, by Wolfram's number, or as a `MAP`.
impl fmt::Display for SquareRule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let birth = hensel::write(&self.table, 0, self.neighbourhood);
        let survival = hensel::write(&self.table, CENTRE, self.neighbourhood);
        let suffix = match self.neighbourhood {
            Neighbourhood::Moore => "",
            Neighbourhood::Hexagonal => "H",
            Neighbourhood::VonNeumann => "V",
        };
        match (birth.zip(survival).filter(|_| !self.stays_a_map), self.states) {
            (Some((birth, survival)), 2) => write!(out, "B{birth}/S{survival}{suffix}"),
            (Some((birth, survival)), states) => write!(out, "{survival}/{birth}/{states}{suffix}"),
            (None, 2) => match wolfram::number_of(self) {
                Some(number) => write!(out, "W{number}"),
                None => write!(out, "MAP{}", map::write(self)),
            },
            (None, states) => write!(out, "MAP{}/{states}", map::write(self)),
        }
    }
}
