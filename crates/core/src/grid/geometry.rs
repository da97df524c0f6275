//! Points and rectangles of cells, and their mirror images.

/// Cells lie within this distance of the origin, so that differences and sums cannot overflow.
pub const MAX_COORDINATE: i64 = 1 << 60;

/// The position of a cell: x grows to the right and y downward.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Point {
    /// The column.
    pub x: i64,
    /// The row.
    pub y: i64,
}

impl Point {
    /// The cell in column `x` of row `y`.
    pub const fn new(x: i64, y: i64) -> Self {
        Self { x, y }
    }
}

/// A rectangle of cells. `right` and `bottom` lie just outside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    /// The first column.
    pub left: i64,
    /// The first row.
    pub top: i64,
    /// One past the last column.
    pub right: i64,
    /// One past the last row.
    pub bottom: i64,
}

impl Rect {
    /// Every cell that can be addressed: 2^60 in each direction from the origin.
    pub const EVERYTHING: Self = Self::centred(2 * MAX_COORDINATE, 2 * MAX_COORDINATE);

    /// The rectangle of the given size whose top-left cell is (`left`, `top`).
    pub const fn new(left: i64, top: i64, width: i64, height: i64) -> Self {
        Self { left, top, right: left + width, bottom: top + height }
    }

    /// The rectangle of the given size around the origin, placed as Golly places a bounded grid.
    pub const fn centred(width: i64, height: i64) -> Self {
        Self::new(-(width / 2), -(height / 2), width, height)
    }

    /// The number of columns.
    pub const fn width(&self) -> i64 {
        self.right - self.left
    }

    /// The number of rows.
    pub const fn height(&self) -> i64 {
        self.bottom - self.top
    }

    /// Whether `point` lies inside.
    #[inline]
    pub fn contains(&self, point: Point) -> bool {
        (self.left..self.right).contains(&point.x) && (self.top..self.bottom).contains(&point.y)
    }
}

#[doc(hidden)]
impl Rect {
    /// Returns the smallest rectangle that holds both cells.
    pub fn spanning(a: Point, b: Point) -> Self {
        Self::new(a.x, a.y, 1, 1).union(Self::new(b.x, b.y, 1, 1))
    }

    /// Lists the path from one corner of a rectangle around the other three, and back.
    pub fn path_around(from: Point, opposite: Point) -> [Point; 5] {
        [from, Point::new(opposite.x, from.y), opposite, Point::new(from.x, opposite.y), from]
    }

    pub fn corner(&self) -> Point {
        Point::new(self.left, self.top)
    }

    /// Lists the corners clockwise from the top left.
    pub fn corners(&self) -> [Point; 4] {
        let Self { left, top, right, bottom } = *self;
        [Point::new(left, top), Point::new(right, top), Point::new(right, bottom), Point::new(left, bottom)]
    }

    #[inline]
    pub fn encloses(&self, other: Self) -> bool {
        self.union(other) == *self
    }

    #[inline]
    pub fn intersection(&self, other: Self) -> Option<Self> {
        let shared = Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        };
        (shared.left < shared.right && shared.top < shared.bottom).then_some(shared)
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    pub fn moved(&self, dx: i64, dy: i64) -> Self {
        Self::new(self.left + dx, self.top + dy, self.width(), self.height())
    }

    #[inline]
    pub fn grown(&self, margin: i64) -> Self {
        let width = self.width() + 2 * margin;
        let height = self.height() + 2 * margin;
        Self::new(self.left - margin, self.top - margin, width, height)
    }

    /// Returns the boxes of `width` by `height` cells, counted from the origin, that this one touches.
    #[inline]
    pub fn in_units_of(&self, width: i64, height: i64) -> Self {
        Self {
            left: self.left.div_euclid(width),
            top: self.top.div_euclid(height),
            right: (self.right - 1).div_euclid(width) + 1,
            bottom: (self.bottom - 1).div_euclid(height) + 1,
        }
    }

    pub fn area(&self) -> u128 {
        self.width() as u128 * self.height() as u128
    }

    /// Lists every point inside, row by row.
    pub fn points(self) -> impl Iterator<Item = Point> {
        (self.top..self.bottom).flat_map(move |y| (self.left..self.right).map(move |x| Point { x, y }))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mirror {
    /// This takes x to -1 - x.
    LeftRight,
    /// This takes y to -1 - y.
    UpDown,
    /// This swaps x and y.
    Diagonal,
}

impl Mirror {
    pub fn image_of(self, area: Rect) -> Rect {
        let Rect { left, top, right, bottom } = area;
        match self {
            Self::LeftRight => Rect { left: -right, right: -left, ..area },
            Self::UpDown => Rect { top: -bottom, bottom: -top, ..area },
            Self::Diagonal => Rect { left: top, top: left, right: bottom, bottom: right },
        }
    }
}
