//! Cells as a quadtree in which equal squares are held once, so that a regular pattern is small however many
//! cells it has.

mod drawing;
mod editing;
mod expanding;
mod fine;
mod forest;
mod leaf;
mod listing;
mod measuring;
mod moving;
mod node_map;
mod place;
mod summaries;
mod table;
#[cfg(test)]
mod tests;
mod upkeep;

use std::{fmt, io};

pub use editing::{Blend, Keep};
pub use fine::{CopyFailure, FINE_BLOCK_LEVEL, FineForest, FineLeaf};
pub use forest::{Builder, Forest, Full, Memo, Node};
pub use leaf::{FIELDS, FIRST_FIELD, LEAF_LEVEL, LEAF_SIDE, LEAF_WORDS, LeafRows, plane_from_rows};
pub use listing::NodeWriter;
use node_map::NodeMap;
pub use place::{BLOCK_LEVEL, Centred, ROOT_LEVEL};
use place::{Place, ROW_OFFSET};
pub use summaries::Summary;

use super::{BYTES_PER_BLOCK, Cells, Frame, Mirror, Picture, Point, Rect, StateMap, Strip};
use crate::error::{Error, Result, invalid};
use crate::memory::Reservation;

/// A set of live cells with their states.
pub struct Tree {
    /// An engine may keep further nodes here, which are no part of the root.
    pub forest: Forest,
    pub root: Node,
    /// This is a second root that every collection keeps, for work that is to be undone.
    pub pinned: Node,
}

impl Tree {
    /// A root covers this area, which holds the plane with room to spare.
    pub const AREA: Rect = Place::ROOT.area();

    pub fn new(forest: Forest) -> Self {
        Self { forest, root: Node::EMPTY, pinned: Node::EMPTY }
    }

    /// Takes a branch of any level for the root. Returns `None` if a cell lies off the plane.
    pub fn with_root(mut forest: Forest, branch: Centred) -> Result<Option<Self>> {
        let root = branch.shrunk(&mut forest).and_then(|shrunk| shrunk.grown_to(ROOT_LEVEL, &mut forest));
        let Centred { node: root, level } = root.map_err(|_| out_of_memory(&forest))?;
        let tree = Self { forest, root, pinned: Node::EMPTY };
        let is_on_plane = level == ROOT_LEVEL && tree.bounds().is_none_or(|bounds| Rect::EVERYTHING.encloses(bounds));
        Ok(is_on_plane.then_some(tree))
    }

    pub fn summary(&self) -> Summary {
        measuring::summary_of(&self.forest, self.root)
    }

    /// Returns about the memory that the tree would take as [`Cells`].
    pub fn bytes_as_cells(&self) -> u64 {
        (f64::from(self.summary().blocks) * (self.forest.planes() as u64 * BYTES_PER_BLOCK) as f64) as u64
    }

    pub fn bounds(&self) -> Option<Rect> {
        measuring::bounds_of(&self.forest, self.root)
    }

    /// In a picture, all states but 0 count alike.
    pub fn picture(&self, frame: Frame) -> Picture {
        drawing::picture_of(&self.forest, self.root, frame)
    }

    /// The cost goes by the tree's blocks.
    pub fn digest(&self) -> u64 {
        expanding::digest_of(&self.forest, self.root)
    }

    pub fn strips(&self) -> Vec<Strip> {
        expanding::strips_of(&self.forest, self.root)
    }

    /// The cost goes by the blocks that `area` touches and that have a live cell.
    pub fn cells_within(&self, area: Rect) -> Cells {
        expanding::cells_within(&self.forest, self.root, area)
    }

    pub fn write_nodes(&self, writer: &mut dyn NodeWriter) -> io::Result<()> {
        listing::write_nodes(&self.forest, self.root, writer)
    }

    /// The tree must have planes enough for the states of `cells`.
    pub fn blend_cells(&mut self, cells: &Cells, blend: Blend) -> Result<()> {
        self.edit(|forest, root| {
            let other = editing::root_of_cells(forest, cells)?;
            editing::blended(forest, root, other, blend)
        })
    }

    /// Replaces the cells within `area`, if there is one, and adds those of `other`.
    pub fn overlay(&mut self, area: Option<Rect>, other: &Self) -> Result<()> {
        self.edit(|forest, root| {
            let rest = area.map_or(Ok(root), |area| editing::cropped(forest, root, area, Keep::Outside))?;
            let added = moving::copied(forest, &other.forest, other.root, None)?;
            editing::blended(forest, rest, added, Blend::Add)
        })
    }

    /// Leaves alive only the cells in which the root and the pinned root differ.
    pub fn keep_differences_from_pinned(&mut self) -> Result<()> {
        let pinned = self.pinned;
        self.edit(|forest, root| editing::blended(forest, root, pinned, Blend::Differ))
    }

    pub fn crop(&mut self, area: Rect, keep: Keep) -> Result<()> {
        self.edit(|forest, root| editing::cropped(forest, root, area, keep))
    }

    /// Calls `look` with only the cells within `area`, without copying any.
    pub fn with_only<T>(&mut self, area: Rect, look: impl FnOnce(&Self) -> T) -> Result<T> {
        let whole = self.root;
        self.crop(area, Keep::Inside)?;
        let seen = look(self);
        self.root = whole;
        Ok(seen)
    }

    /// Makes a tree of the same cells that holds no other nodes.
    pub fn copied(&self) -> Result<Self> {
        self.copied_into(self.forest.budget().reservation(), None)
    }

    /// Does the same within `memory`, and gives the cells `new_states` if there are any.
    pub fn copied_into(&self, memory: Reservation, new_states: Option<&StateMap>) -> Result<Self> {
        let mut copy = Self::new(Forest::new(self.forest.planes(), memory));
        copy.root = moving::copied(&mut copy.forest, &self.forest, self.root, new_states)
            .map_err(|_| out_of_memory(&copy.forest))?;
        Ok(copy)
    }

    /// Tells whether a rule with this many states has all of the cells' states.
    pub fn fits_states(&self, states: u16) -> bool {
        let has_all_states = states >> self.forest.planes() != 0;
        has_all_states || !measuring::has_state_from(states, &self.forest, self.root, &mut NodeMap::new(&self.forest))
    }

    pub fn moved(&self, dx: i64, dy: i64) -> Result<Self> {
        // A margin is left for the corrections that mirroring makes.
        let room = Self::AREA.grown(-4 * ROW_OFFSET);
        let is_short = room.contains(Point::new(dx, dy));
        if !is_short || self.bounds().is_some_and(|bounds| !room.encloses(bounds.moved(dx, dy))) {
            return Err(invalid!("the cells would lie more than 2^60 from the origin"));
        }
        let mut copy = self.copied()?;
        copy.edit(|forest, root| moving::moved(forest, root, Point::new(dx, dy)))?;
        Ok(copy)
    }

    /// Mirrors the cells as [`Bits::mirrored`](super::Bits::mirrored) does.
    pub fn mirrored(&self, mirror: Mirror) -> Result<Self> {
        // The root's middle is not quite the plane's.
        let correction = match mirror {
            Mirror::LeftRight => Point::new(0, 0),
            Mirror::UpDown => Point::new(0, -2 * ROW_OFFSET),
            Mirror::Diagonal => Point::new(ROW_OFFSET, -ROW_OFFSET),
        };
        let mut copy = Self::new(Forest::new(self.forest.planes(), self.forest.budget().reservation()));
        copy.edit(|forest, _| {
            let root = moving::mirrored(forest, &self.forest, self.root, mirror)?;
            moving::moved(forest, root, correction)
        })?;
        Ok(copy)
    }

    /// Replaces the root by what `change` makes of it. If memory runs out, the unused nodes are freed for a
    /// second try. If that fails too, nothing has changed.
    fn edit(&mut self, change: impl Fn(&mut Forest, Node) -> std::result::Result<Node, Full>) -> Result<()> {
        let changed = change(&mut self.forest, self.root).or_else(|_| {
            self.forest.begin_collection([self.root, self.pinned], false);
            change(&mut self.forest, self.root)
        });
        self.root = changed.map_err(|_| out_of_memory(&self.forest))?;
        Ok(())
    }
}

pub fn out_of_memory(forest: &Forest) -> Error {
    let mebibytes = forest.bytes().div_ceil(1 << 20);
    Error::TooLarge(format!("the cells need more memory than there is (their tree does not fit in {mebibytes} MiB)"))
}

impl fmt::Debug for Tree {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "a tree of {} cells", self.summary().population)
    }
}
