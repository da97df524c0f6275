//! The extent of a universe and what lies past its edges.

use std::fmt;

use super::{Point, Rect};
use crate::error::{Result, invalid};

/// What a cell at the rim of the universe has for neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Edges {
    /// Opposite edges are joined: a torus.
    Wrap,
    /// Everything outside stays dead.
    Dead,
    /// There is no rim: the plane goes on.
    Open,
}

/// The shape of a universe: the open plane, or a bounded grid centred on the origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Topology {
    edges: Edges,
    extent: Rect,
}

impl Topology {
    /// The endless plane.
    pub const OPEN: Self = Self { edges: Edges::Open, extent: Rect::EVERYTHING };

    /// No side of a bounded grid may be longer than this, as in Golly.
    pub(crate) const MAX_SIDE: u64 = 2_000_000_000;

    /// A grid of the given size, each side from 1 to 2×10^9. Open edges ignore the size.
    pub fn new(width: u64, height: u64, edges: Edges) -> Result<Self> {
        if edges == Edges::Open {
            return Ok(Self::OPEN);
        }
        let sides = 1..=Self::MAX_SIDE;
        if !sides.contains(&width) || !sides.contains(&height) {
            let most = Self::MAX_SIDE;
            return Err(invalid!("a grid cannot be {width}x{height}: sides run from 1 to {most}"));
        }
        Ok(Self { edges, extent: Rect::centred(width as i64, height as i64) })
    }

    /// What lies past the edges.
    pub fn edges(&self) -> Edges {
        self.edges
    }

    /// The cells of a bounded grid, or `None` for the open plane.
    pub fn grid(&self) -> Option<Rect> {
        (self.edges != Edges::Open).then_some(self.extent)
    }

    /// Returns the width and height of a bounded grid.
    pub(crate) fn size(&self) -> Option<[u64; 2]> {
        self.grid().map(|grid| [grid.width() as u64, grid.height() as u64])
    }

    /// Returns the area in which cells may be put.
    pub(crate) fn extent(&self) -> Rect {
        self.extent
    }

    /// Returns the cell that `point` stands for: itself, one across a torus, or none beyond a dead edge.
    #[inline]
    pub(crate) fn wrapped(&self, point: Point) -> Option<Point> {
        let grid = self.extent;
        if grid.contains(point) {
            return Some(point);
        }
        (self.edges == Edges::Wrap).then(|| Point {
            x: grid.left + (point.x - grid.left).rem_euclid(grid.width()),
            y: grid.top + (point.y - grid.top).rem_euclid(grid.height()),
        })
    }

    /// Refuses an area that sticks out of the universe, so that nothing is clipped unnoticed.
    pub(crate) fn check_fits(&self, area: Rect) -> Result<()> {
        if self.extent.encloses(area) {
            return Ok(());
        }
        let width = area.width();
        let height = area.height();
        let Rect { left, top, .. } = area;
        Err(invalid!("{width}x{height} cells at ({left}, {top}) do not fit the {self}"))
    }

    /// Reads what follows the colon in a Golly rule, such as `T30,20`.
    pub(crate) fn from_suffix(suffix: &str) -> Result<Self> {
        let unsupported = |what: &str| invalid!("the grid ':{suffix}' is {what}, which is not supported");
        let mut letters = suffix.chars();
        let edges = match letters.next().map(|letter| letter.to_ascii_uppercase()) {
            None => return Ok(Self::OPEN),
            Some('T') => Edges::Wrap,
            Some('P') => Edges::Dead,
            Some('K') => return Err(unsupported("a Klein bottle")),
            Some('C') => return Err(unsupported("a cross-surface")),
            Some('S') => return Err(unsupported("a sphere")),
            Some(_) => return Err(invalid!("':{suffix}' is not a grid such as ':T30,20'")),
        };
        let sizes = letters.as_str();
        if sizes.contains(['+', '-']) {
            return Err(unsupported("a shifted torus"));
        }
        let (width, height) = sizes.split_once(',').unwrap_or((sizes, ""));
        let side = |text: &str, default: u64| match text.trim() {
            "" => Ok(default),
            text => text.parse().map_err(|_| invalid!("'{text}' in ':{suffix}' is not a grid size")),
        };
        let width = side(width, 0)?;
        let height = side(height, width)?;
        match (width, height) {
            (0, 0) => Ok(Self::OPEN),
            (0, _) | (_, 0) => Err(unsupported("endless on one side only")),
            (width, height) => Self::new(width, height, edges),
        }
    }

    /// Returns what Golly appends to a rule for this grid, colon included.
    pub(crate) fn suffix(&self) -> String {
        let width = self.extent.width();
        let height = self.extent.height();
        match self.edges {
            Edges::Wrap => format!(":T{width},{height}"),
            Edges::Dead => format!(":P{width},{height}"),
            Edges::Open => String::new(),
        }
    }
}

impl fmt::Display for Topology {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.extent.width();
        let height = self.extent.height();
        match self.edges {
            Edges::Wrap => write!(out, "{width}x{height} torus"),
            Edges::Dead => write!(out, "{width}x{height} grid with dead edges"),
            Edges::Open => write!(out, "open plane"),
        }
    }
}
