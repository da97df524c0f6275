//! The ways in which live neighbours can lie around a cell, and the letters for them: Alan Hensel's among squares, and three among hexagons.

use super::Neighbourhood;
use super::truth_table::{CENTRE, Square, TruthTable};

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

/// These are a hexagon's neighbours, clockwise.
const HEXAGON: [Square; 6] = [N, E, SE, S, W, NW];

/// The letters for two and three of them are from chemistry: ortho, meta and para. Four are the complements of two.
const HEXAGONAL_EXAMPLES: [&[(char, Square)]; 2] =
    [&[('o', N | E), ('m', N | SE), ('p', N | S)], &[('o', N | E | SE), ('m', N | E | S), ('p', N | SE | W)]];

/// One way in which live neighbours can lie around a cell, with its rotations and reflections.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arrangement {
    pub letter: char,
    pub example: Square,
    is_hexagonal: bool,
}

impl Arrangement {
    /// Lists those of this many neighbours. A count that has no letters has none.
    pub fn all(count: u32, neighbourhood: Neighbourhood) -> Vec<Self> {
        let size = neighbourhood.size();
        let is_hexagonal = neighbourhood == Neighbourhood::Hexagonal;
        let examples = match (neighbourhood, count.min(size.saturating_sub(count)) as usize) {
            (Neighbourhood::Moore, fewer @ 1..) => EXAMPLES[fewer - 1],
            (Neighbourhood::Hexagonal, fewer @ 2..) => HEXAGONAL_EXAMPLES[fewer - 2],
            _ => &[],
        };
        let complement = if 2 * count > size { neighbourhood.cells() } else { 0 };
        examples.iter().map(|&(letter, example)| Self { letter, example: example ^ complement, is_hexagonal }).collect()
    }

    /// Returns the squares that it stands for, with either centre.
    pub(super) fn squares(self) -> TruthTable {
        if self.is_hexagonal { hexagonal_images_of(self.example) } else { images_of(self.example) }
    }
}

/// Does the same as [`images_of`] on a grid of hexagons.
pub(super) fn hexagonal_images_of(neighbours: Square) -> TruthTable {
    let live_places = || (0..6).filter(|&place| neighbours & HEXAGON[place] != 0);
    let turned = |turn: usize| live_places().map(|place| HEXAGON[(turn + place) % 6]).sum::<Square>();
    let reflected = |turn: usize| live_places().map(|place| HEXAGON[(turn + 6 - place) % 6]).sum::<Square>();
    let images = Vec::from_iter((0..6).flat_map(|turn| [turned(turn), reflected(turn)]));
    TruthTable::from_fn(|square| images.contains(&(square & Neighbourhood::Hexagonal.cells())))
}

/// Returns the rotations and reflections of `neighbours`, with either centre.
pub(super) fn images_of(neighbours: Square) -> TruthTable {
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
