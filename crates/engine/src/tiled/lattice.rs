//! How a universe is cut into tiles.
//!
//! A bounded grid sits in the middle of its tiles, so that the first and the last of a row are
//! both about half full at least. Whatever can reach a tile within a pass then lies in its eight
//! neighbours. Tile corners are multiples of 8, so bytes and small samples never straddle two.

use std::ops::Range;

use lifescope_core::grid::{Edges, Point, Rect, Topology};

pub const TILE_HEIGHT: i64 = 512;

#[derive(Clone, Copy, Debug)]
pub struct Lattice {
    pub tile_width: i64,
    pub edges: Edges,
    /// The cells of the universe.
    pub extent: Rect,
    /// The tiles, by column and row.
    pub keys: Rect,
    /// The top-left cell of tile (0, 0).
    origin: Point,
}

/// Which edges of the universe a tile lies on.
#[derive(Clone, Copy, Debug)]
pub struct Rim {
    pub west: bool,
    pub north: bool,
    pub east: bool,
    pub south: bool,
}

/// Consecutive columns, or rows, that lie in one column or row of tiles.
#[derive(Clone)]
pub(super) struct Span {
    pub key: i64,
    /// These are counted from the tile's corner.
    pub cells: Range<i64>,
    /// The tile's corner is seen here, which on a torus may be some laps from where it is.
    pub corner: i64,
}

impl Lattice {
    pub fn new(topology: Topology, tile_width: i64) -> Self {
        let extent = topology.extent();
        let first_corner = |start: i64, end: i64, tile: i64| match topology.edges() {
            // Small patterns start near the origin, and are cheapest inside one tile.
            Edges::Open => -(tile / 2) & !7,
            _ => {
                let spare = ((start & !7) - end).rem_euclid(tile);
                (start & !7) - ((spare / 2) & !7)
            }
        };
        let origin = Point {
            x: first_corner(extent.left, extent.right, tile_width),
            y: first_corner(extent.top, extent.bottom, TILE_HEIGHT),
        };
        let keys = extent.moved(-origin.x, -origin.y).in_units_of(tile_width, TILE_HEIGHT);
        Self { tile_width, edges: topology.edges(), extent, keys, origin }
    }

    /// The cells that a tile has room for.
    pub fn area(&self, key: Point) -> Rect {
        let corner = Point::new(self.origin.x + key.x * self.tile_width, self.origin.y + key.y * TILE_HEIGHT);
        Rect::new(corner.x, corner.y, self.tile_width, TILE_HEIGHT)
    }

    /// The part of `cells` within a tile, counted from the tile's corner.
    pub fn local(&self, key: Point, cells: Rect) -> Option<Rect> {
        let area = self.area(key);
        area.intersection(cells).map(|shared| shared.moved(-area.left, -area.top))
    }

    /// The part of a tile that belongs to the universe. The rest is kept dead.
    pub fn valid(&self, key: Point) -> Rect {
        self.local(key, self.extent).expect("every tile holds a part of the universe")
    }

    pub fn keys_touching(&self, cells: Rect) -> Option<Rect> {
        let cells = cells.intersection(self.extent)?.moved(-self.origin.x, -self.origin.y);
        Some(cells.in_units_of(self.tile_width, TILE_HEIGHT))
    }

    /// The tile one step away, or `None` beyond a dead edge.
    pub fn neighbour(&self, key: Point, dx: i64, dy: i64) -> Option<Point> {
        let next = Point::new(key.x + dx, key.y + dy);
        match self.edges {
            _ if self.keys.contains(next) => Some(next),
            Edges::Wrap => {
                Some(Point::new(next.x.rem_euclid(self.keys.width()), next.y.rem_euclid(self.keys.height())))
            }
            _ => None,
        }
    }

    /// Cuts the columns and the rows of `area` where they pass from one tile to another, however often they go around
    /// a torus. Beyond a dead edge they lie in tiles that do not exist, or where a tile is kept dead.
    pub(super) fn spans(&self, area: Rect) -> [Vec<Span>; 2] {
        let Self { extent, origin, .. } = *self;
        [
            self.spans_along(area.left..area.right, extent.left..extent.right, origin.x, self.tile_width),
            self.spans_along(area.top..area.bottom, extent.top..extent.bottom, origin.y, TILE_HEIGHT),
        ]
    }

    fn spans_along(&self, mut wanted: Range<i64>, grid: Range<i64>, origin: i64, tile: i64) -> Vec<Span> {
        let mut spans = Vec::new();
        while !wanted.is_empty() {
            let mut cell = wanted.start;
            let mut length = wanted.end - wanted.start;
            if self.edges == Edges::Wrap {
                cell = grid.start + (cell - grid.start).rem_euclid(grid.end - grid.start);
                length = length.min(grid.end - cell);
            }
            let first = (cell - origin).rem_euclid(tile);
            let cells = first..tile.min(first + length);
            let corner = wanted.start - first;
            wanted.start = corner + cells.end;
            spans.push(Span { key: (cell - origin).div_euclid(tile), cells, corner });
        }
        spans
    }

    pub fn rim(&self, key: Point) -> Rim {
        let Rect { left, top, right, bottom } = self.keys;
        Rim { west: key.x == left, north: key.y == top, east: key.x == right - 1, south: key.y == bottom - 1 }
    }

    /// How far the first tile's corner is from the last one's when the edges are joined. Between
    /// any other neighbours it is the size of a tile.
    pub fn seam(&self) -> Point {
        Point {
            x: self.extent.width() - (self.keys.width() - 1) * self.tile_width,
            y: self.extent.height() - (self.keys.height() - 1) * TILE_HEIGHT,
        }
    }

    /// How many times `halo` cells go around a torus sideways: once, unless it is narrower.
    pub fn laps(&self, halo: i64) -> i64 {
        if self.edges == Edges::Wrap { (halo - 1) / self.extent.width() + 1 } else { 1 }
    }
}
