//! The ways in which live neighbours can lie around a cell, and Alan Hensel's letters for them.

use super::truth_table::{CENTRE, FULL, Square, TruthTable};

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
pub struct Arrangement {
    pub letter: char,
    pub example: Square,
}

impl Arrangement {
    /// Lists those of this many neighbours. None and all eight have no letters.
    pub fn all(count: u32) -> Vec<Self> {
        if count.is_multiple_of(8) {
            return Vec::new();
        }
        let complement = if count > 4 { FULL ^ CENTRE } else { 0 };
        let examples = EXAMPLES[count.min(8 - count) as usize - 1].iter();
        examples.map(|&(letter, example)| Self { letter, example: example ^ complement }).collect()
    }

    /// Returns the squares that it stands for, with either centre.
    pub(super) fn squares(self) -> TruthTable {
        images_of(self.example)
    }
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
