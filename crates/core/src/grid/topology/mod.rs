//! The extent of a universe and what lies past its edges.

mod suffix;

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
    /// Opposite edges are joined, and one pair of them in reverse.
    KleinBottle,
    /// Opposite edges are joined, both pairs in reverse.
    CrossSurface,
    /// The top edge is joined to the left one, and the bottom edge to the right one. The grid is square.
    Sphere,
}

/// The shape of a universe: the open plane, or a grid centred on the origin.
///
/// Every shape is parsed from what follows the colon in a Golly rule, such as `T30+5,20`, `K30*,20` or `P0,64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Topology {
    edges: Edges,
    /// Along an endless axis, this is as long as the open plane.
    extent: Rect,
    seam: Seam,
}

/// Sets one pair of edges apart: the shifted pair of a torus, or the reversed pair of a Klein bottle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Seam {
    /// Whether the pair is the top and the bottom, and not the left and the right.
    is_horizontal: bool,
    /// Whatever crosses the seam moves this many cells along it.
    shift: i64,
}

impl Seam {
    const PLAIN: Self = Self { is_horizontal: false, shift: 0 };
}

impl Topology {
    /// The endless plane.
    pub const OPEN: Self = Self { edges: Edges::Open, extent: Rect::EVERYTHING, seam: Seam::PLAIN };

    /// A grid of the given size, each side from 1 to 2×10^9. Open edges ignore the size. A Klein bottle's left and
    /// right edges are the reversed ones.
    pub fn new(width: u64, height: u64, edges: Edges) -> Result<Self> {
        if edges == Edges::Open {
            return Ok(Self::OPEN);
        }
        let sides = 1..=Self::MAX_SIDE;
        if !sides.contains(&width) || !sides.contains(&height) {
            let most = Self::MAX_SIDE;
            return Err(invalid!("a grid cannot be {width}x{height}: sides run from 1 to {most}"));
        }
        if edges == Edges::Sphere && width != height {
            return Err(invalid!("a sphere cannot be {width}x{height}: its sides must be equal"));
        }
        Ok(Self { edges, extent: Rect::centred(width as i64, height as i64), seam: Seam::PLAIN })
    }

    /// What lies past the edges.
    pub fn edges(&self) -> Edges {
        self.edges
    }

    /// The cells of a bounded grid, or `None` if the universe is endless along either axis.
    #[inline]
    pub fn grid(&self) -> Option<Rect> {
        self.sides().iter().all(Option::is_some).then_some(self.extent)
    }
}

#[doc(hidden)]
impl Topology {
    /// No side of a bounded grid may be longer than this, as in Golly.
    pub const MAX_SIDE: u64 = 2_000_000_000;

    /// Returns the width and height of a bounded grid.
    pub fn size(&self) -> Option<[u64; 2]> {
        let [width, height] = self.sides();
        Some([width?, height?])
    }

    /// Returns the width and the height, each unless it is endless.
    #[inline]
    pub fn sides(&self) -> [Option<u64>; 2] {
        [self.extent.width(), self.extent.height()].map(|side| Some(side as u64).filter(|&side| side <= Self::MAX_SIDE))
    }

    /// Returns the area in which cells may be put.
    #[inline]
    pub fn extent(&self) -> Rect {
        self.extent
    }

    /// Tells whether edges are joined in any other way than straight across.
    pub fn is_twisted(&self) -> bool {
        matches!(self.edges, Edges::KleinBottle | Edges::CrossSurface | Edges::Sphere) || self.seam.shift != 0
    }

    /// Returns a grid with dead edges that is one cell larger all round.
    pub fn with_border(&self) -> Self {
        Self { edges: Edges::Dead, extent: self.extent.grown(1), seam: Seam::PLAIN }
    }

    /// Returns the cell that `point` stands for: itself, one across a joined edge, or none beyond a dead edge.
    /// On a twisted grid, `point` is at most one cell outside.
    #[inline]
    pub fn wrapped(&self, point: Point) -> Option<Point> {
        if self.extent.contains(point) { Some(point) } else { self.across_the_edge(point) }
    }

    /// Few cells are outside, and keeping them apart lets the compiler inline the test for all the others.
    #[cold]
    fn across_the_edge(&self, point: Point) -> Option<Point> {
        let grid = self.extent;
        let Point { x, y } = self.joined_to(point.x - grid.left, point.y - grid.top)?;
        Some(Point::new(grid.left + x.rem_euclid(grid.width()), grid.top + y.rem_euclid(grid.height())))
    }

    /// Both cells are counted from the grid's corner, and the result is still to be reduced by the grid's size.
    fn joined_to(&self, x: i64, y: i64) -> Option<Point> {
        let last = Point::new(self.extent.width() - 1, self.extent.height() - 1);
        // These are -1 before the grid, 0 within it and 1 after it.
        let across = i64::from(x > last.x) - i64::from(x < 0);
        let down = i64::from(y > last.y) - i64::from(y < 0);
        let Seam { is_horizontal, shift } = self.seam;
        let (x, y) = match self.edges {
            Edges::Dead | Edges::Open => return None,
            Edges::Wrap if is_horizontal => (x + down * shift, y),
            Edges::Wrap => (x, y + across * shift),
            Edges::KleinBottle if is_horizontal && down != 0 => (last.x - x - shift, y),
            Edges::KleinBottle if !is_horizontal && across != 0 => (x, last.y - y - shift),
            Edges::KleinBottle => (x, y),
            // In the remaining two, a corner cell is its own diagonal neighbour.
            _ if across != 0 && down != 0 => (x - across, y - down),
            Edges::CrossSurface if down != 0 => (last.x - x, y),
            Edges::CrossSurface => (x, last.y - y),
            Edges::Sphere => (y - down, x - across),
        };
        Some(Point { x, y })
    }

    /// Refuses an area that sticks out of the universe, so that nothing is clipped unnoticed.
    pub fn check_fits(&self, area: Rect) -> Result<()> {
        if self.extent.encloses(area) {
            return Ok(());
        }
        let width = area.width();
        let height = area.height();
        let Rect { left, top, .. } = area;
        let start = self.grid().map(|grid| format!(", which begins at ({}, {})", grid.left, grid.top));
        Err(invalid!("{width}x{height} cells at ({left}, {top}) do not fit the {self}{}", start.unwrap_or_default()))
    }
}

impl fmt::Display for Topology {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let band = if self.edges == Edges::Wrap { "cylinder" } else { "strip" };
        let shape = match self.edges {
            Edges::Wrap if self.seam.shift != 0 => "shifted torus",
            Edges::Wrap => "torus",
            Edges::Dead | Edges::Open => "grid with dead edges",
            Edges::KleinBottle => "Klein bottle",
            Edges::CrossSurface => "cross-surface",
            Edges::Sphere => "sphere",
        };
        match self.sides() {
            [Some(width), Some(height)] => write!(out, "{width}x{height} {shape}"),
            [Some(width), None] => write!(out, "{band} of {width} columns"),
            [None, Some(height)] => write!(out, "{band} of {height} rows"),
            [None, None] => write!(out, "open plane"),
        }
    }
}
