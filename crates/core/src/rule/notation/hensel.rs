//! Lists of neighbour counts, such as `23`, with letters for arrangements: `2-a3ik`, or `2o3-m` among hexagons.

use std::sync::OnceLock;

use super::Parsed;
use crate::rule::truth_table::{CENTRE, Square, TruthTable};
use crate::rule::{Arrangement, Neighbourhood};

/// Lists each letter of a count, with the squares that it stands for.
fn letters(count: u32, neighbourhood: Neighbourhood) -> Vec<(char, TruthTable)> {
    let arrangements = Arrangement::all(count, neighbourhood).into_iter();
    arrangements.map(|arrangement| (arrangement.letter, arrangement.squares())).collect()
}

fn with_count(count: u32, neighbourhood: Neighbourhood) -> TruthTable {
    // A program that handles many small patterns reads and writes their rule again and again.
    static TABLES: [[OnceLock<TruthTable>; 9]; 3] = [const { [const { OnceLock::new() }; 9] }; 3];
    let make = || TruthTable::from_fn(|square| (square & neighbourhood.cells()).count_ones() == count);
    *TABLES[neighbourhood as usize][count as usize].get_or_init(make)
}

/// Returns the squares that a list selects. It must begin with a digit. As in Golly, the letters of a
/// repeated count are pooled.
pub(super) fn parse(list: &str, neighbourhood: Neighbourhood) -> Parsed<TruthTable> {
    let mut modifiers: [Option<String>; 9] = Default::default();
    let mut count = 0;
    let mut follows_digit = false;
    for symbol in list.chars() {
        match symbol.to_digit(10) {
            Some(digit) if digit > neighbourhood.size() => {
                return Err(format!("a cell has {} neighbours, so it cannot have {digit} alive", neighbourhood.size()));
            }
            Some(digit) => count = digit,
            None if symbol == '-' && !follows_digit => return Err("a minus must come right after a digit".into()),
            None => {}
        }
        follows_digit = symbol.is_ascii_digit();
        let of_this_count = modifiers[count as usize].get_or_insert_default();
        if !symbol.is_ascii_digit() {
            of_this_count.push(symbol);
        }
    }
    let mut selected = TruthTable::default();
    for (count, modifiers) in (0..).zip(modifiers) {
        if let Some(modifiers) = modifiers {
            selected = selected | select(count, &modifiers, neighbourhood)?;
        }
    }
    Ok(selected)
}

/// Returns the squares that one count selects, given the letters and minus signs that follow it.
fn select(count: u32, modifiers: &str, neighbourhood: Neighbourhood) -> Parsed<TruthTable> {
    let all = with_count(count, neighbourhood);
    if modifiers.is_empty() {
        return Ok(all);
    }
    let letters = letters(count, neighbourhood);
    let mut named = TruthTable::default();
    for symbol in modifiers.chars().filter(|&symbol| symbol != '-') {
        let Some(&(_, squares)) = letters.iter().find(|&&(letter, _)| letter == symbol) else {
            let known = String::from_iter(letters.iter().map(|&(letter, _)| letter));
            let known = if known.is_empty() { "no letters here".into() } else { format!("only the letters {known}") };
            return Err(format!("'{}' follows {count}, which takes {known}", symbol.escape_debug()));
        };
        named = named | squares;
    }
    let names_exceptions = modifiers.is_empty() || modifiers.contains('-');
    Ok(if names_exceptions { all & !named } else { named })
}

/// Writes the shortest list for the squares with this `centre`, if a list can describe them.
pub(super) fn write(table: &TruthTable, centre: Square, neighbourhood: Neighbourhood) -> Option<String> {
    let table = TruthTable::from_fn(|square| table.get(square & !CENTRE | centre));
    (0..=neighbourhood.size()).map(|count| write_count(table, count, neighbourhood)).collect()
}

/// Writes the part of a list that is about one count, if letters can describe it.
fn write_count(table: TruthTable, count: u32, neighbourhood: Neighbourhood) -> Option<String> {
    let all = with_count(count, neighbourhood);
    let selected = table & all;
    if selected == all {
        return Some(count.to_string());
    }
    if selected == TruthTable::default() {
        return Some(String::new());
    }
    let (present, absent): (Vec<_>, Vec<_>) =
        letters(count, neighbourhood).into_iter().partition(|&(_, squares)| table & squares == squares);
    let covered = present.iter().fold(TruthTable::default(), |covered, &(_, squares)| covered | squares);
    if covered != selected {
        return None;
    }
    let minus_is_shorter = present.len() > absent.len() + 1;
    let sign = if minus_is_shorter { "-" } else { "" };
    let shown = if minus_is_shorter { absent } else { present };
    let shown = String::from_iter(shown.iter().map(|&(letter, _)| letter));
    Some(format!("{count}{sign}{shown}"))
}
