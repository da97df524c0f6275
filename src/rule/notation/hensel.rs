//! Lists of neighbour counts, such as `23`, with Alan Hensel's letters for arrangements: `2-a3ik`.

use super::Parsed;
use crate::rule::Neighbourhood;
use crate::rule::truth_table::{CENTRE, FULL, Square, TruthTable};

const NW: Square = 1;
const N: Square = 1 << 1;
const NE: Square = 1 << 2;
const W: Square = 1 << 3;
const E: Square = 1 << 5;
const SW: Square = 1 << 6;
const S: Square = 1 << 7;
const SE: Square = 1 << 8;

/// Each letter for one to four neighbours has an example here. Five to seven are the complements.
#[rustfmt::skip]
const EXAMPLES: [&[(char, Square)]; 4] = [
    &[('c', NE), ('e', N)],
    &[('a', N | NE), ('c', NE | SE), ('e', N | E), ('i', N | S), ('k', N | SE), ('n', NE | SW)],
    &[
        ('a', N | NE | E), ('c', NE | SE | SW), ('e', N | E | S), ('i', NE | E | SE), ('j', N | E | SE),
        ('k', N | E | SW), ('n', N | NE | SE), ('q', N | NE | SW), ('r', N | NE | S), ('y', N | SE | SW),
    ],
    &[
        ('a', N | NE | E | SE), ('c', NE | SE | SW | NW), ('e', N | E | S | W), ('i', N | NE | SE | S),
        ('j', N | E | S | SW), ('k', N | E | SE | SW), ('n', NE | E | SE | SW), ('q', N | NE | E | SW),
        ('r', N | NE | E | S), ('t', N | SE | S | SW), ('w', NE | E | S | SW), ('y', N | NE | SE | SW),
        ('z', N | NE | S | SW),
    ],
];

/// One way in which live neighbours can lie around a cell, with its rotations and reflections.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Arrangement {
    pub letter: char,
    pub example: Square,
}

impl Arrangement {
    /// Lists those of this many neighbours. There are none unless the count has letters.
    pub fn all(count: u32, neighbourhood: Neighbourhood) -> Vec<Self> {
        if neighbourhood != Neighbourhood::Moore || count.is_multiple_of(8) {
            return Vec::new();
        }
        let complement = if count > 4 { FULL ^ CENTRE } else { 0 };
        let examples = EXAMPLES[count.min(8 - count) as usize - 1].iter();
        examples.map(|&(letter, example)| Self { letter, example: example ^ complement }).collect()
    }

    /// Returns the squares that it stands for, with either centre.
    pub(in crate::rule) fn squares(self) -> TruthTable {
        images_of(self.example)
    }
}

/// Lists each letter of a count, with the squares that it stands for.
fn letters(count: u32, neighbourhood: Neighbourhood) -> Vec<(char, TruthTable)> {
    let arrangements = Arrangement::all(count, neighbourhood).into_iter();
    arrangements.map(|arrangement| (arrangement.letter, arrangement.squares())).collect()
}

/// Returns the rotations and reflections of `neighbours`, with either centre.
fn images_of(neighbours: Square) -> TruthTable {
    // These give the place that each cell of a square moves to.
    const ROTATION: [usize; 9] = [2, 5, 8, 1, 4, 7, 0, 3, 6];
    const REFLECTION: [usize; 9] = [2, 1, 0, 5, 4, 3, 8, 7, 6];
    let moved = |square: Square, to: [usize; 9]| (0..9).map(|cell| (square >> cell & 1) << to[cell]).sum::<Square>();
    let mut images = Vec::new();
    let mut rotated = neighbours;
    for _ in 0..4 {
        images.push(rotated);
        images.push(moved(rotated, REFLECTION));
        rotated = moved(rotated, ROTATION);
    }
    TruthTable::from_fn(|square| images.contains(&(square & !CENTRE)))
}

fn with_count(count: u32, neighbourhood: Neighbourhood) -> TruthTable {
    TruthTable::from_fn(|square| (square & neighbourhood.cells()).count_ones() == count)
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
