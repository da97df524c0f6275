//! Where the nodes of a tree lie on the plane.
//!
//! As in Golly's files, the tree's rows are one off: the four quarters of a root meet between the columns -1 and 0,
//! and between the rows 0 and 1. So a file's tree is taken as it is.

use super::forest::{Forest, Full, Node};
use super::leaf::LEAF_LEVEL;
use crate::grid::{Point, Rect};

/// Every root has this level, which is twice as wide as the plane that can be addressed.
pub const ROOT_LEVEL: u32 = 62;
/// A node of this level is four leaves, and as large as a block of [`Cells`](crate::grid::Cells).
pub const BLOCK_LEVEL: u32 = LEAF_LEVEL + 1;
/// A node of this level is about as large as a tile of the dense engines.
pub(super) const TILE_LEVEL: u32 = 9;
/// The top row of every node is this much more than a multiple of its side.
pub(super) const ROW_OFFSET: i64 = 1;

/// The place of a node.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub corner: Point,
    pub level: u32,
}

impl Place {
    pub const ROOT: Self = {
        let half = 1 << (ROOT_LEVEL - 1);
        Self { corner: Point::new(-half, ROW_OFFSET - half), level: ROOT_LEVEL }
    };

    pub const fn area(self) -> Rect {
        let side = 1 << self.level;
        Rect::new(self.corner.x, self.corner.y, side, side)
    }

    pub fn quarters(self) -> [Self; 4] {
        let level = self.level - 1;
        let half = 1 << level;
        let Point { x, y } = self.corner;
        [(0, 0), (half, 0), (0, half), (half, half)].map(|(dx, dy)| Self { corner: Point::new(x + dx, y + dy), level })
    }
}

/// A branch of any level, whose middle is that of the plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Centred {
    pub node: Node,
    pub level: u32,
}

impl Centred {
    pub fn root(node: Node) -> Self {
        Self { node, level: ROOT_LEVEL }
    }

    /// Adds empty space all round, until the branch has at least this level.
    pub fn grown_to(self, level: u32, forest: &mut Forest) -> Result<Self, Full> {
        if self.level >= level {
            return Ok(self);
        }
        let mut quarters = forest.quarters(self.node);
        for _ in self.level..level {
            for (index, quarter) in quarters.iter_mut().enumerate() {
                let mut parts = [Node::EMPTY; 4];
                parts[opposite(index)] = *quarter;
                *quarter = forest.join(parts)?;
            }
        }
        Ok(Self { node: forest.join(quarters)?, level })
    }

    /// Takes away the empty space all round, as far as it can be halved.
    pub fn shrunk(self, forest: &mut Forest) -> Result<Self, Full> {
        let (quarters, level) = self.shrunk_quarters(forest);
        Ok(Self { node: forest.join(quarters)?, level })
    }

    /// Returns the quarters and the level of the shrunk branch, without making it.
    pub(super) fn shrunk_quarters(self, forest: &Forest) -> ([Node; 4], u32) {
        let mut quarters = forest.quarters(self.node);
        let mut level = self.level;
        while level > BLOCK_LEVEL {
            let parts = quarters.map(|quarter| forest.quarters(quarter));
            let rim_is_empty =
                |index: usize| (0..4).all(|part| part == opposite(index) || parts[index][part].is_empty());
            if !(0..4).all(rim_is_empty) {
                break;
            }
            quarters = std::array::from_fn(|index| parts[index][opposite(index)]);
            level -= 1;
        }
        (quarters, level)
    }
}

/// Returns the quarter that lies diagonally across.
fn opposite(quarter: usize) -> usize {
    3 - quarter
}
