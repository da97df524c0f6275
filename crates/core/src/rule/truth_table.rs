//! A function of nine bits, as its 512 values.

use std::ops::{BitAnd, BitOr, BitXor, Not};

/// A bit is set for each live cell of a 3×3 square. Bit 0 is the north-west one, and so on in reading order.
pub type Square = usize;

pub const CENTRE: Square = 1 << 4;
pub(super) const FULL: Square = 511;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct TruthTable(pub [u64; 8]);

impl TruthTable {
    pub const LIFE: Self = {
        let mut words = [0; 8];
        let mut square = 0;
        while square <= FULL {
            let lives = square.count_ones() == 3 || (square & !CENTRE).count_ones() == 3;
            words[square / 64] |= (lives as u64) << (square % 64);
            square += 1;
        }
        Self(words)
    };

    pub fn from_fn(value: impl Fn(Square) -> bool) -> Self {
        let word_at = |word: usize| (0..64).fold(0, |bits, bit| bits | u64::from(value(64 * word + bit)) << bit);
        Self(std::array::from_fn(word_at))
    }

    /// Returns the truth tables of a circuit's first `count` inputs. Input n is bit n of a case.
    pub fn inputs(count: usize) -> Vec<Self> {
        (0..count).map(|bit| Self::from_fn(|case| case >> bit & 1 == 1)).collect()
    }

    #[inline]
    pub fn get(&self, square: Square) -> bool {
        self.0[square / 64] >> (square % 64) & 1 == 1
    }

    pub fn count(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// Returns whether only the centre and the number of live cells among `neighbours` matter.
    pub fn is_totalistic(&self, neighbours: Square) -> bool {
        let example = |square: Square| square & CENTRE | first_of(neighbours, (square & neighbours).count_ones());
        *self == Self::from_fn(|square| self.get(example(square)))
    }
}

/// Keeps only the first `count` of `cells`, in reading order.
pub(super) fn first_of(cells: Square, count: u32) -> Square {
    (0..9).map(|cell| cells & 1 << cell).filter(|&cell| cell != 0).take(count as usize).sum()
}

macro_rules! word_by_word {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for TruthTable {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self(std::array::from_fn(|word| self.0[word].$method(other.0[word])))
            }
        }
    )*};
}
word_by_word!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Not for TruthTable {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}
