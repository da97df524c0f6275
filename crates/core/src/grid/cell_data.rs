//! Cells in either of the two forms in which they travel between files, engines and edits.

use std::sync::Arc;

use super::tree::Tree;
use super::{Cells, Frame, Mirror, Picture, Point, Rect, StateMap, Tally, Turn};
use crate::error::{Error, Result};

/// The most blocks of 64×64 cells that are held outside an engine, which take 2 GiB.
const MAX_HELD_BLOCKS: f32 = (1 << 22) as f32;
/// A tree with no more blocks than this is as handy when it is expanded.
const FEW_BLOCKS: f32 = (1 << 16) as f32;

#[derive(Clone, Debug)]
pub enum CellData {
    Blocks(Cells),
    Tree(Arc<Tree>),
}

impl CellData {
    /// Copies a tree, or expands it if it has few blocks.
    pub fn of_tree(tree: &Tree) -> Result<Self> {
        if tree.summary().blocks <= FEW_BLOCKS {
            return Ok(Self::Blocks(tree.cells_within(Tree::AREA)));
        }
        Ok(tree.copied()?.into())
    }

    pub fn population(&self) -> u128 {
        match self {
            Self::Blocks(cells) => cells.population().into(),
            Self::Tree(tree) => tree.summary().population,
        }
    }

    pub fn bounds(&self) -> Option<Rect> {
        match self {
            Self::Blocks(cells) => cells.bounds(),
            Self::Tree(tree) => tree.bounds(),
        }
    }

    pub fn picture(&self, frame: Frame) -> Picture {
        match self {
            Self::Blocks(cells) => Tally::of(cells, frame).finish(),
            Self::Tree(tree) => tree.picture(frame),
        }
    }

    /// Returns about the memory that they take.
    pub fn bytes(&self) -> u64 {
        match self {
            Self::Blocks(cells) => cells.bytes(),
            Self::Tree(tree) => tree.forest.bytes(),
        }
    }

    /// Expands a tree, unless it is too large to hold.
    pub fn into_cells(self) -> Result<Cells> {
        match self {
            Self::Blocks(cells) => Ok(cells),
            Self::Tree(tree) => {
                check_can_be_held(tree.summary().blocks)?;
                Ok(tree.cells_within(Tree::AREA))
            }
        }
    }

    /// Adds the next part of a pattern, unless the whole is too large to hold.
    pub fn absorb(&mut self, part: Self) -> Result<()> {
        if part.bytes() == 0 {
            return Ok(());
        }
        let mut cells = std::mem::take(self).into_cells()?;
        *self = match part {
            Self::Tree(tree) if cells.block_count() == 0 => Self::of_tree(&tree)?,
            part => {
                cells.absorb(part.into_cells()?);
                check_can_be_held(cells.block_count() as f32)?;
                Self::Blocks(cells)
            }
        };
        Ok(())
    }

    pub fn with_states(&self, new_states: &StateMap) -> Result<Self> {
        Ok(match self {
            Self::Blocks(cells) => cells.with_states(new_states).into(),
            Self::Tree(tree) => tree.copied_into(tree.forest.budget().reservation(), Some(new_states))?.into(),
        })
    }

    /// Moves what lies at `from` to `to`.
    pub fn moved(&self, from: Point, to: Point) -> Result<Self> {
        let dx = to.x - from.x;
        let dy = to.y - from.y;
        Ok(match self {
            Self::Blocks(cells) => Self::Blocks(cells.moved(dx, dy)),
            Self::Tree(tree) => tree.moved(dx, dy)?.into(),
        })
    }

    /// Turns the cells, which lie within `area`, and puts the turned area's corner at `corner`.
    pub fn turned(&self, turn: Turn, mut area: Rect, corner: Point) -> Result<Self> {
        let mut turned = None;
        for &mirror in turn.mirrors() {
            turned = Some(turned.as_ref().unwrap_or(self).mirrored(mirror)?);
            area = mirror.image_of(area);
        }
        turned.as_ref().unwrap_or(self).moved(area.corner(), corner)
    }

    fn mirrored(&self, mirror: Mirror) -> Result<Self> {
        Ok(match self {
            Self::Blocks(cells) => Self::Blocks(cells.mirrored(mirror)),
            Self::Tree(tree) => tree.mirrored(mirror)?.into(),
        })
    }
}

/// Fails if so many blocks are too many to hold outside an engine.
pub fn check_can_be_held(blocks: f32) -> Result<()> {
    if blocks > MAX_HELD_BLOCKS {
        return Err(Error::TooLarge("the pattern is too large to expand: it would take more than 2 GiB".into()));
    }
    Ok(())
}

impl Default for CellData {
    fn default() -> Self {
        Self::Blocks(Cells::new())
    }
}

impl From<Cells> for CellData {
    fn from(cells: Cells) -> Self {
        Self::Blocks(cells)
    }
}

impl From<Tree> for CellData {
    fn from(tree: Tree) -> Self {
        Self::Tree(Arc::new(tree))
    }
}

/// A tree is equal only to itself.
impl PartialEq for CellData {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Blocks(ours), Self::Blocks(theirs)) => ours == theirs,
            (Self::Tree(ours), Self::Tree(theirs)) => Arc::ptr_eq(ours, theirs),
            _ => false,
        }
    }
}

impl Eq for CellData {}
