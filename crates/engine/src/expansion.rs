//! Estimates what cells take once they are laid out flat, and refuses at once a tree that is too large for that.

use lifescope_core::error::{Error, Result};
use lifescope_core::grid::Cells;
use lifescope_core::grid::tree::Tree;
use lifescope_core::memory::MemoryBudget;
use lifescope_core::text::metric;
use rustc_hash::FxHashSet;

/// A dense engine holds every block of 64×64 cells twice.
const BYTES_PER_BLOCK: f64 = 1024.0;
/// The CPU engine takes about this much for each square of 512×512 cells that has a live one.
const BYTES_PER_TILE: f64 = 65536.0;
/// The GPU engine's tiles are narrower, so it may need as little as this share of that.
const LEAST_SHARE_OF_A_TILE: f64 = 0.2;
/// A tree of this many blocks has a digest on every machine.
const BLOCKS_WITH_A_DIGEST: f32 = (1 << 24) as f32;
/// Tiles that take no more than this are always affordable.
pub(super) const SMALL_BYTES: f64 = (16 << 20) as f64;

/// Returns about the memory that the CPU engine needs for a tree.
pub(super) fn bytes_as_tiles(tree: &Tree) -> f64 {
    f64::from(tree.summary().tiles) * BYTES_PER_TILE * tree.forest.planes() as f64
}

/// Tells whether tiles would take far more memory than the cells do in their present form.
pub(super) fn are_wasteful_as_tiles(cells: &Cells) -> bool {
    let tiles = cells.positions().bitmaps().map(|block| (block.corner.x >> 9, block.corner.y >> 9));
    let bytes = FxHashSet::from_iter(tiles).len() as f64 * BYTES_PER_TILE;
    bytes > SMALL_BYTES.max(8.0 * cells.bytes() as f64)
}

/// Refuses a tree whose blocks would not fit in this machine's memory.
pub(super) fn check_expandable(tree: &Tree) -> Result<()> {
    check_within(f64::from(tree.summary().blocks) * BYTES_PER_BLOCK, MemoryBudget::default().limit())
}

/// Refuses a tree that cannot fit in the tiles of a dense engine with this limit.
pub(super) fn check_fits_tiles(tree: &Tree, limit: u64) -> Result<()> {
    check_within(bytes_as_tiles(tree) * LEAST_SHARE_OF_A_TILE, limit)
}

/// A digest costs by the cells, so there is none for a tree that no dense engine on this machine could hold.
pub(super) fn check_has_digest(tree: &Tree) -> Result<()> {
    let blocks = tree.summary().blocks;
    if blocks > BLOCKS_WITH_A_DIGEST && check_expandable(tree).is_err() {
        let blocks = metric(blocks.into());
        return Err(Error::TooLarge(format!(
            "the cells are too many for a digest: they fill {blocks} blocks of 64x64"
        )));
    }
    Ok(())
}

fn check_within(bytes: f64, limit: u64) -> Result<()> {
    if bytes <= limit as f64 {
        return Ok(());
    }
    Err(Error::TooLarge(format!(
        "the tree is too large to expand: its cells would take {:.1e} bytes, and there is room for {:.1e}. HashLife \
         can run it, and .mc and .lifescope files can hold it",
        bytes, limit as f64
    )))
}
