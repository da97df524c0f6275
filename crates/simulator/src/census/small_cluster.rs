//! Lifts a cluster that fits 7×7 cells, as nine in ten do, in a third of the time that any cluster takes.
//!
//! The 11×11 cells around it fit one number, a **board**, so flooding takes a few shifts and hardly any branches.

use lifescope_core::grid::{Point, Rect};

use super::patch::Patch;

/// Cell (x, y) is bit `11 * y + x`.
pub(super) type Board = u128;

const SIDE: usize = 11;
const ROW: u64 = (1 << SIDE) - 1;

/// The cell that the flood starts from lies here. It is the first live one, so there is little above it.
const START: Point = Point::new(4, 3);

/// Everything that is linked to these cells is on the board.
const INNER: Board = {
    let mut inner = 0;
    let mut y = 2;
    while y < SIDE - 2 {
        inner |= 0b001_1111_1100 << (SIDE * y);
        y += 1;
    }
    inner
};

pub(super) struct SmallCluster {
    /// The board covers this area.
    pub area: Rect,
    /// These cells of the cluster are alive.
    pub live: Board,
}

impl SmallCluster {
    /// Returns the cluster of a live `cell`, if it is small. Cells are linked at a distance of two, but not across corners.
    #[inline]
    pub fn around(cell: Point, live: &Patch, envelope: &Patch) -> Option<Self> {
        let area = Rect::new(cell.x - START.x, cell.y - START.y, SIDE as i64, SIDE as i64);
        let envelope = board_of(envelope, area.corner())?;
        let mut cluster: Board = 1 << (SIDE as i64 * START.y + START.x);
        loop {
            let wider = cluster | cluster << 1 | cluster >> 1;
            let square = wider | wider << SIDE | wider >> SIDE;
            let linked = envelope & (square | square << 1 | square >> 1 | square << SIDE | square >> SIDE);
            if linked & !INNER != 0 {
                return None;
            }
            if linked == cluster {
                return Some(Self { area, live: cluster & board_of(live, area.corner())? });
            }
            cluster = linked;
        }
    }

    #[inline]
    pub fn first_cell(&self) -> Point {
        self.cell_at(self.live.trailing_zeros())
    }

    pub fn to_patch(&self) -> Patch {
        let bits = (0..Board::BITS).filter(|bit| self.live >> bit & 1 == 1);
        Patch::of_cells(&Vec::from_iter(bits.map(|bit| self.cell_at(bit))))
    }

    #[inline]
    pub fn erase_from(&self, live: &mut Patch) {
        let Some((first, shift)) = place_in(live, self.area.corner()) else { return };
        for y in 2..SIDE - 2 {
            let cells = u128::from((self.live >> (SIDE * y)) as u64 & ROW) << shift;
            live.words[first + y * live.words_per_row] &= !(cells as u64);
            live.words[first + y * live.words_per_row + 1] &= !((cells >> 64) as u64);
        }
    }

    fn cell_at(&self, bit: u32) -> Point {
        Point::new(self.area.left + i64::from(bit % SIDE as u32), self.area.top + i64::from(bit / SIDE as u32))
    }
}

/// Returns the word that holds a board's corner and the corner's bit in it, unless the board sticks out of the patch.
#[inline]
fn place_in(patch: &Patch, corner: Point) -> Option<(usize, u32)> {
    let x = usize::try_from(corner.x - patch.corner.x).ok()?;
    let y = usize::try_from(corner.y - patch.corner.y).ok()?;
    let first = y * patch.words_per_row + x / 64;
    let fits = x + SIDE <= 64 * patch.words_per_row && first + (SIDE - 1) * patch.words_per_row + 1 < patch.words.len();
    fits.then_some((first, x as u32 % 64))
}

#[inline]
fn board_of(patch: &Patch, corner: Point) -> Option<Board> {
    let (first, shift) = place_in(patch, corner)?;
    // Three bytes hold any row, and one load across two words is quicker than shifting both.
    const { assert!(cfg!(target_endian = "little")) };
    let bytes = &bytemuck::cast_slice::<u64, u8>(&patch.words[first..])[shift as usize / 8..];
    let mut board = 0;
    for y in 0..SIDE {
        let row = u32::from_le_bytes(*bytes[8 * y * patch.words_per_row..].first_chunk()?) >> (shift % 8);
        board |= Board::from(u64::from(row) & ROW) << (SIDE * y);
    }
    Some(board)
}
