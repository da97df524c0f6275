//! Where a census gets its cells from.

use lifescope_core::error::Result;
use lifescope_core::grid::{Bits, Edges, Point, Rect, Strip, Topology};
use lifescope_core::memory::MemoryBudget;

/// Cells that can be read a part at a time, so that they are never all held twice.
pub trait Field {
    fn topology(&self) -> Topology;

    fn generation(&self) -> u64;

    /// Lists areas that hold all live cells between them, from top to bottom, and share no row.
    fn strips(&self) -> Result<Vec<Strip>>;

    /// Reads the live cells.
    fn read(&mut self, area: Rect) -> Result<Bits>;

    /// Reads the walls of a History or Super pattern.
    fn read_walls(&mut self, _area: Rect) -> Result<Bits> {
        Ok(Bits::default())
    }

    fn memory(&self) -> MemoryBudget {
        MemoryBudget::default()
    }
}

/// Cells that no engine holds.
pub struct LooseCells {
    pub cells: Bits,
    pub topology: Topology,
    pub generation: u64,
}

impl Field for LooseCells {
    fn topology(&self) -> Topology {
        self.topology
    }

    fn generation(&self) -> u64 {
        self.generation
    }

    fn strips(&self) -> Result<Vec<Strip>> {
        Ok(Vec::from_iter(self.cells.bounds().map(|area| Strip { area, bytes: self.cells.bytes() })))
    }

    fn read(&mut self, area: Rect) -> Result<Bits> {
        Ok(self.cells.cropped(area))
    }
}

/// What the edges of a grid mean to the objects near them.
#[derive(Clone, Copy)]
pub(super) struct Rim {
    topology: Topology,
    /// No cell lives outside these.
    pub walls: Rect,
    /// An object that stays within this area behaves as it would on the open plane.
    pub interior: Rect,
}

impl Rim {
    pub fn new(topology: Topology) -> Self {
        let endless = Rect::EVERYTHING.grown(1 << 20);
        let extent = topology.extent();
        let (walls, interior) = match topology.edges() {
            _ if topology.is_twisted() => (extent, extent.grown(-1)),
            Edges::Dead => (extent, extent),
            _ => (endless, endless),
        };
        Self { topology, walls, interior }
    }

    /// The census does not look across a twisted edge.
    pub fn hides_cells(&self) -> bool {
        self.topology.is_twisted()
    }

    /// Reads `area` as if a torus were a plane on which its cells repeat.
    pub fn read_unrolled(&self, area: Rect, mut read: impl FnMut(Rect) -> Result<Bits>) -> Result<Bits> {
        let mut cells = read(area)?;
        for Point { x, y } in self.laps_to(area).filter(|&lap| lap != Point::default()) {
            cells.add(&read(area.moved(-x, -y))?.moved(x, y));
        }
        Ok(cells)
    }

    /// Lists the offsets of the copies of an unrolled grid that `area` touches.
    pub fn laps_to(&self, area: Rect) -> impl Iterator<Item = Point> + use<> {
        let grid = self.topology.extent();
        let laps = if self.wraps() {
            area.moved(-grid.left, -grid.top).in_units_of(grid.width(), grid.height())
        } else {
            Rect::new(0, 0, 1, 1)
        };
        laps.points().map(move |lap| Point::new(lap.x * grid.width(), lap.y * grid.height()))
    }

    /// Returns the cell of the grid that a cell of the unrolled plane stands for.
    #[inline]
    pub fn rolled_up(&self, cell: Point) -> Point {
        if self.wraps() { self.topology.wrapped(cell).unwrap_or(cell) } else { cell }
    }

    fn wraps(&self) -> bool {
        self.topology.edges() == Edges::Wrap && !self.topology.is_twisted()
    }
}
