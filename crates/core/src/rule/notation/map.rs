//! `MAP` strings: a rule's whole table in base 64.

use super::{Parsed, Parts, parse_states};
use crate::rule::truth_table::{Square, TruthTable};
use crate::rule::{Neighbourhood, SquareRule};

const ALPHABET: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
/// Each neighbourhood takes this many digits. The longest must be tried first.
const LENGTHS: [(usize, Neighbourhood); 3] =
    [(86, Neighbourhood::Moore), (22, Neighbourhood::Hexagonal), (6, Neighbourhood::VonNeumann)];

/// Lists the cells of a square that make up an entry's number, from its highest bit down.
fn order(neighbourhood: Neighbourhood, states: u16) -> &'static [usize] {
    match neighbourhood {
        Neighbourhood::Moore => &[0, 1, 2, 3, 4, 5, 6, 7, 8],
        // Golly 3.3 has one order in its two-state algorithms and another for Generations.
        Neighbourhood::Hexagonal if states == 2 => &[7, 8, 3, 4, 5, 0, 1],
        Neighbourhood::Hexagonal => &[0, 1, 3, 4, 5, 7, 8],
        Neighbourhood::VonNeumann => &[1, 3, 4, 5, 7],
    }
}

fn entry_of(square: Square, order: &[usize]) -> usize {
    order.iter().fold(0, |entry, cell| entry << 1 | square >> cell & 1)
}

/// Reads what follows `MAP`.
pub(super) fn parse(text: &str) -> Parsed<Parts> {
    // A slash is a digit too, so only the length tells where the number of states begins.
    let fitting = LENGTHS.into_iter().find_map(|(length, neighbourhood)| {
        let (digits, rest) = text.split_at_checked(length)?;
        let rest = rest.strip_prefix("==").unwrap_or(rest);
        let states = if rest.is_empty() { "2" } else { rest.strip_prefix('/').filter(|states| states.len() < 6)? };
        Some((digits, neighbourhood, states))
    });
    let (digits, neighbourhood, states) = fitting.ok_or("MAP must be followed by 86, 22 or 6 characters")?;
    let value = |digit: char| {
        let value = ALPHABET.iter().position(|&known| char::from(known) == digit);
        value.ok_or_else(|| format!("'{}' is not a base-64 character", digit.escape_debug()))
    };
    let values = digits.chars().map(value).collect::<Parsed<Vec<_>>>()?;
    let states = parse_states(states)?;
    let order = order(neighbourhood, states);
    let table = TruthTable::from_fn(|square| {
        // A digit holds six entries, with the first in its highest bit.
        let entry = entry_of(square, order);
        values[entry / 6] >> (5 - entry % 6) & 1 == 1
    });
    Ok(Parts { table, neighbourhood, states })
}

/// Writes the digits that follow `MAP`.
pub(super) fn write(rule: &SquareRule) -> String {
    let order = order(rule.neighbourhood, rule.states);
    let mut values = vec![0; (1usize << order.len()).div_ceil(6)];
    for square in (0..512).filter(|&square| rule.table.get(square)) {
        let entry = entry_of(square, order);
        values[entry / 6] |= 1 << (5 - entry % 6);
    }
    values.into_iter().map(|value: usize| char::from(ALPHABET[value])).collect()
}
