//! Sets of rows within a tile, in bands of eight.

use std::ops::{BitAnd, BitOr, BitOrAssign, Range};

use lifescope_core::grid::bit_span;

pub const BAND_HEIGHT: i64 = 8;

/// Bit n stands for rows 8n to 8n + 7.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bands(pub u64);

impl Bands {
    pub const NONE: Self = Self(0);

    /// The bands that hold any of `rows`.
    pub fn covering(rows: Range<i64>) -> Self {
        if rows.is_empty() { Self::NONE } else { Self(bit_span(rows.start >> 3, (rows.end + 7) >> 3)) }
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn count(self) -> u64 {
        self.0.count_ones().into()
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// From the first row to the last, gaps included.
    pub fn span(self) -> Range<i64> {
        BAND_HEIGHT * i64::from(self.0.trailing_zeros())..BAND_HEIGHT * i64::from(64 - self.0.leading_zeros())
    }

    /// Each stretch of consecutive rows.
    pub fn runs(mut self) -> impl Iterator<Item = Range<i64>> {
        std::iter::from_fn(move || {
            let after_run = self.0 & self.0.wrapping_add(self.0 & self.0.wrapping_neg());
            let run = (!self.is_empty()).then(|| Self(self.0 ^ after_run).span());
            self.0 = after_run;
            run
        })
    }

    /// These bands and those within `rows` of them.
    pub fn widened(self, rows: i64) -> Self {
        let mut bands = self.0;
        let mut remaining = (rows as u64).div_ceil(BAND_HEIGHT as u64).min(63);
        // Each run of bands doubles in length, so it can next be shifted twice as far without a gap.
        let mut shift = 1;
        while remaining > 0 {
            shift = remaining.min(shift);
            bands |= bands << shift | bands >> shift;
            remaining -= shift;
            shift *= 2;
        }
        Self(bands)
    }
}

impl BitAnd for Bands {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Bands {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Bands {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

/// Where a tile differs from what it was one pass earlier. Saying too much only costs time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ChangedBands {
    pub anywhere: Bands,
    /// Within [`edge_width`](super::Properties::edge_width) of the western neighbour.
    pub west: Bands,
    /// As near to the eastern neighbour.
    pub east: Bands,
}

impl ChangedBands {
    /// A change that may be anywhere in the width of these bands.
    pub fn across(bands: Bands) -> Self {
        Self { anywhere: bands, west: bands, east: bands }
    }

    /// Does the same to all three sets of bands.
    #[inline]
    pub fn map(self, transform: impl Fn(Bands) -> Bands) -> Self {
        let anywhere = transform(self.anywhere);
        let side = |bands: Bands| if bands == self.anywhere { anywhere } else { transform(bands) };
        Self { anywhere, west: side(self.west), east: side(self.east) }
    }
}

impl BitOrAssign for ChangedBands {
    fn bitor_assign(&mut self, other: Self) {
        self.anywhere |= other.anywhere;
        self.west |= other.west;
        self.east |= other.east;
    }
}
