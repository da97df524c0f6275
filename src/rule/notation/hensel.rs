//! Lists of neighbour counts, such as `23`, with Alan Hensel's letters for arrangements: `2-a3ik`.

use super::Parsed;
use crate::rule::Neighbourhood;
use crate::rule::table::{CENTRE, FULL, Square, Table};

const NW: Square = 1;
const N: Square = 1 << 1;
const NE: Square = 1 << 2;
const W: Square = 1 << 3;
const E: Square = 1 << 5;
const SW: Square = 1 << 6;
const S: Square = 1 << 7;
const SE: Square = 1 << 8;

/// For one to four neighbours, an example of each letter. Five to seven are the complements.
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

/// Each letter of a count, with the squares that it stands for.
fn letters(count: u32, neighbourhood: Neighbourhood) -> Vec<(char, Table)> {
    if neighbourhood != Neighbourhood::Moore || count.is_multiple_of(8) {
        return Vec::new();
    }
    let complement = if count > 4 { FULL ^ CENTRE } else { 0 };
    let examples = EXAMPLES[count.min(8 - count) as usize - 1].iter();
    examples.map(|&(letter, example)| (letter, images_of(example ^ complement))).collect()
}

/// The rotations and reflections of `neighbours`, with either centre.
fn images_of(neighbours: Square) -> Table {
    let moved = |square: Square, to: [usize; 9]| (0..9).map(|cell| (square >> cell & 1) << to[cell]).sum::<Square>();
    let turns = std::iter::successors(Some(neighbours), |&square| Some(moved(square, [2, 5, 8, 1, 4, 7, 0, 3, 6])));
    let images = Vec::from_iter(turns.take(4).flat_map(|square| [square, moved(square, [2, 1, 0, 5, 4, 3, 8, 7, 6])]));
    Table::from_fn(|square| images.contains(&(square & !CENTRE)))
}

fn with_count(count: u32, neighbourhood: Neighbourhood) -> Table {
    Table::from_fn(|square| (square & neighbourhood.cells()).count_ones() == count)
}

/// The squares that a list, which begins with a digit, selects. As in Golly, the letters of a
/// repeated count are pooled.
pub(super) fn parse(list: &str, neighbourhood: Neighbourhood) -> Parsed<Table> {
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
        modifiers[count as usize].get_or_insert_default().extend((!follows_digit).then_some(symbol));
    }
    let mut listed = (0..).zip(modifiers).filter_map(|(count, modifiers)| Some((count, modifiers?)));
    listed.try_fold(Table::default(), |all, (count, modifiers)| Ok(all | select(count, &modifiers, neighbourhood)?))
}

fn select(count: u32, modifiers: &str, neighbourhood: Neighbourhood) -> Parsed<Table> {
    let (all, letters) = (with_count(count, neighbourhood), letters(count, neighbourhood));
    let mut named = Table::default();
    for symbol in modifiers.chars().filter(|&symbol| symbol != '-') {
        let (_, squares) = letters.iter().find(|&&(letter, _)| letter == symbol).ok_or_else(|| {
            let known = String::from_iter(letters.iter().map(|&(letter, _)| letter));
            let known = if known.is_empty() { "no letters here".into() } else { format!("only the letters {known}") };
            format!("'{}' follows {count}, which takes {known}", symbol.escape_debug())
        })?;
        named = named | *squares;
    }
    Ok(if modifiers.is_empty() || modifiers.contains('-') { all & !named } else { named })
}

/// The shortest list for the squares with this `centre`, if a list can describe them.
pub(super) fn write(table: &Table, centre: Square, neighbourhood: Neighbourhood) -> Option<String> {
    let table = Table::from_fn(|square| table.get(square & !CENTRE | centre));
    let item = |count: u32| {
        let all = with_count(count, neighbourhood);
        if table & all == all {
            return Some(count.to_string());
        } else if table & all == Table::default() {
            return Some(String::new());
        }
        let (present, absent): (Vec<_>, Vec<_>) =
            letters(count, neighbourhood).into_iter().partition(|&(_, squares)| table & squares == squares);
        let covered = present.iter().fold(Table::default(), |covered, &(_, squares)| covered | squares);
        let (sign, shown) = if present.len() > absent.len() + 1 { ("-", absent) } else { ("", present) };
        let shown = String::from_iter(shown.iter().map(|&(letter, _)| letter));
        (covered == table & all).then(|| format!("{count}{sign}{shown}"))
    };
    (0..=neighbourhood.size()).map(item).collect()
}
