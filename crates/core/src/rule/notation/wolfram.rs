//! Wolfram's one-dimensional rules, such as `W30`. Each row produces the row below, and live cells stay alive.

use super::{Parsed, Parts};
use crate::rule::truth_table::{CENTRE, Square, TruthTable};
use crate::rule::{Neighbourhood, SquareRule};

/// Returns which bit of a rule's number decides whether the centre of `square` is born.
fn bit_of(square: Square) -> usize {
    let [north_west, north, north_east] = [0, 1, 2].map(|cell| square >> cell & 1);
    4 * north_west + 2 * north + north_east
}

fn table_of(number: u8) -> TruthTable {
    TruthTable::from_fn(|square| square & CENTRE != 0 || number >> bit_of(square) & 1 == 1)
}

/// Returns what follows the `w` of a lower-case rule, if that begins with a digit. Other words may name a rule table.
pub(super) fn strip_prefix(text: &str) -> Option<&str> {
    text.strip_prefix('w').filter(|rest| rest.starts_with(|first: char| first.is_ascii_digit()))
}

/// Reads what follows `W`.
pub(super) fn parse(digits: &str) -> Parsed<Parts> {
    let number: u8 = digits.parse().map_err(|_| "W must be followed only by an even number from 0 to 254")?;
    if number % 2 == 1 {
        return Err("a Wolfram rule's number must be even, because an odd one brings empty space to life".into());
    }
    Ok(Parts { table: table_of(number), neighbourhood: Neighbourhood::Moore, states: 2 })
}

/// Returns the number that follows `W`, if the rule has one.
pub(super) fn number_of(rule: &SquareRule) -> Option<u8> {
    if rule.neighbourhood != Neighbourhood::Moore || rule.states != 2 {
        return None;
    }
    // The first eight squares have live cells only in their top row.
    let births = (0..8).filter(|&square| rule.table.get(square));
    let number: u8 = births.map(|square| 1 << bit_of(square)).sum();
    (number.is_multiple_of(2) && rule.table == table_of(number)).then_some(number)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rule::truth_table::CENTRE;
    use crate::rule::{Neighbourhood, SquareRule};

    #[test]
    fn a_table_that_golly_would_not_read_as_a_wolfram_rule_stays_a_map() {
        let born_below =
            |north: bool| TruthTable::from_fn(|square| square & CENTRE != 0 || (square & 0b010 != 0) == north);
        for (table, neighbourhood, states) in [
            (born_below(false), Neighbourhood::Moore, 2),
            (born_below(true), Neighbourhood::Hexagonal, 2),
            (born_below(true), Neighbourhood::Moore, 3),
        ] {
            let text = SquareRule::new(table, neighbourhood, states).unwrap().to_string();
            assert!(text.starts_with("MAP"), "{text}");
        }
    }
}
