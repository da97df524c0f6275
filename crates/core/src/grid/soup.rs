//! Random fill that depends on nothing but seed, density and position.
//!
//! `shaders/edit/edit.wgsl` computes the same function on the GPU. Users rely on a seed giving the same
//! cells in every release, so neither may change.

use super::{Bitmap, Bits, Cells, Point, Rect, Topology};
use crate::error::{Result, invalid};

/// The density is a fraction of this many bits.
const DENSITY_BITS: u32 = 24;

/// A rectangle of random cells, the same on every engine and machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Soup {
    area: Rect,
    /// Each cell is alive with this chance, in units of 2^-24.
    chance: u32,
    seed: u64,
}

impl Soup {
    /// A soup over `area` in which each cell is alive with probability `density`, from 0 to 1.
    pub fn new(area: Rect, density: f64, seed: u64) -> Result<Self> {
        if !(0.0..=1.0).contains(&density) {
            return Err(invalid!("a density runs from 0 to 1, and {density} does not"));
        }
        Topology::OPEN.check_fits(area)?;
        let width = area.width();
        let height = area.height();
        let most = Topology::MAX_SIDE as i64;
        if !(1..=most).contains(&width) || !(1..=most).contains(&height) {
            return Err(invalid!("a soup cannot be {width}x{height}: sides run from 1 to {most}"));
        }
        let chance = (density * f64::from(1 << DENSITY_BITS)).round() as u32;
        Ok(Self { area, chance, seed })
    }

    /// Returns a soup over the same area with no cell alive.
    pub fn emptied(&self) -> Self {
        Self { chance: 0, ..*self }
    }

    pub fn area(&self) -> Rect {
        self.area
    }

    pub fn chance(&self) -> u32 {
        self.chance
    }

    pub fn seed_halves(&self) -> [u32; 2] {
        [self.seed as u32, (self.seed >> 32) as u32]
    }

    pub fn is_alive(&self, cell: Point) -> bool {
        let x = cell.x - self.area.left;
        let [cells] = self.toss((x >> 5) as u32, (cell.y - self.area.top) as u32);
        cells >> (x & 31) & 1 == 1
    }

    pub fn cells_within(&self, area: Rect) -> Cells {
        let Some(area) = area.intersection(self.area) else { return Cells::new() };
        let mut cells = Bits::default();
        for Point { x, y } in area.in_units_of(512, 64).points() {
            let corner = Point::new(512 * x, 64 * y);
            let rows: [_; 64] = std::array::from_fn(|row| self.row_at(Point::new(corner.x, corner.y + row as i64)));
            cells.insert_bitmap(Bitmap { corner, words_per_row: 8, words: rows.as_flattened() }, area);
        }
        cells.into()
    }

    /// Returns the 512 cells from `start` rightward, carrying on past the soup's area.
    #[inline(always)]
    pub fn row_at(&self, start: Point) -> [u64; 8] {
        let x = start.x - self.area.left;
        let parts: [u32; 17] = self.toss((x >> 5) as u32, (start.y - self.area.top) as u32);
        let part = |index: usize| u128::from(parts[index]);
        std::array::from_fn(|word| {
            let window = part(2 * word) | part(2 * word + 1) << 32 | part(2 * word + 2) << 64;
            (window >> (x & 31)) as u64
        })
    }

    /// Tosses coins for `N` groups of 32 cells. Taking the binary digits of the chance from the
    /// lowest up, a one ORs fresh random bits in and a zero ANDs them, which leaves each bit set
    /// with that chance.
    #[inline(always)]
    fn toss<const N: usize>(&self, first_group: u32, row: u32) -> [u32; N] {
        if self.chance >> DENSITY_BITS != 0 {
            return [u32::MAX; N];
        }
        let [low, high] = self.seed_halves();
        let row_key = mix(mix(row ^ mix(low ^ 0x9e37_79b9)).wrapping_add(high));
        let keys: [u32; N] = std::array::from_fn(|index| {
            let group = first_group.wrapping_add(index as u32);
            mix(row_key ^ group.wrapping_mul(0x85eb_ca6b))
        });
        let mut groups = [0; N];
        for digit in self.chance.trailing_zeros()..DENSITY_BITS {
            for (cells, key) in groups.iter_mut().zip(keys) {
                let coins = mix(key.wrapping_add(row_key.rotate_left(digit)).wrapping_add(digit));
                *cells = if self.chance >> digit & 1 == 1 { *cells | coins } else { *cells & coins };
            }
        }
        groups
    }
}

/// This is Chris Wellons's public-domain integer hash, lowbias32.
#[inline]
fn mix(mut value: u32) -> u32 {
    value = (value ^ value >> 16).wrapping_mul(0x7feb_352d);
    value = (value ^ value >> 15).wrapping_mul(0x846c_a68b);
    value ^ value >> 16
}
