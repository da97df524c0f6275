//! Macrocell (`.mc`): a quadtree in which equal squares are written once. It is read and written as a tree.
//!
//! The top-left cell of a root of level k is (-2^(k-1), 1 - 2^(k-1)).

mod read;
mod write;

pub(super) use read::read_header;
pub(super) use write::write;

/// In a file with two states, the smallest square has this level and holds 8×8 cells.
const BITMAP_LEVEL: u32 = 3;
/// The lines of a rule file begin with this, and so are comments to Golly.
const RULE_FILE_MARK: &str = "#@";
