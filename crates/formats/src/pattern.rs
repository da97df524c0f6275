//! A pattern as a value, apart from any engine.

use std::path::Path;

use lifescope_core::error::{Result, invalid};
use lifescope_core::grid::{CellData, Cells, PasteMode, Point, Rect, Topology, Turn};
use lifescope_core::rule::Rule;
use lifescope_core::warning::Warning;

use crate::{Preset, Reader};

/// A pattern held in memory, with the rule and the grid that its file names.
///
/// Its cells are laid out flat, in at most 2 GiB. A `Simulator` opens larger trees.
#[derive(Clone, Debug)]
pub struct Pattern {
    cells: Cells,
    rule: Rule,
    topology: Topology,
    generation: u64,
    warnings: Vec<Warning>,
}

impl Pattern {
    /// Reads a pattern file. A rule file that it needs is looked for as `Source` does.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::collect(Reader::open(path.as_ref())?)
    }

    /// Reads the contents of a pattern file.
    pub fn parse(contents: impl AsRef<[u8]>) -> Result<Self> {
        Self::collect(Reader::from_bytes("pattern", contents.as_ref())?)
    }

    /// One of the built-in classics, by a name such as `glider` or `gosper-glider-gun`.
    pub fn preset(name: &str) -> Result<Self> {
        Self::collect(Preset::find(name)?.reader())
    }

    /// The live cells, placed as Golly places them.
    pub fn cells(&self) -> &Cells {
        &self.cells
    }

    /// The rule, which is Life if the file names none.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The grid, which is the open plane if the file names none.
    pub fn topology(&self) -> Topology {
        self.topology
    }

    /// The generation that the file was saved at.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// Anything doubtful in the file, such as that it holds another pattern too.
    pub fn notices(&self) -> &[Warning] {
        &self.warnings
    }

    /// The same pattern, `dx` cells further right and `dy` further down.
    pub fn moved(&self, dx: i64, dy: i64) -> Result<Self> {
        let stays_on_the_plane = |bounds: Rect| Rect::EVERYTHING.encloses(bounds.moved(dx, dy));
        if !Rect::EVERYTHING.contains(Point::new(dx, dy)) || !self.cells.bounds().is_none_or(stays_on_the_plane) {
            return Err(invalid!("cells must lie within 2^60 of the origin"));
        }
        Ok(self.holding(self.cells.moved(dx, dy)))
    }

    /// The same pattern, turned or flipped. The top-left corner of its bounds stays where it is.
    pub fn turned(&self, turn: Turn) -> Result<Self> {
        let Some(bounds) = self.cells.bounds() else { return Ok(self.clone()) };
        let turned = CellData::from(self.cells.clone()).turned(turn, bounds, Point::default())?;
        self.holding(turned.into_cells()?).moved(bounds.left, bounds.top)
    }

    /// This pattern with `other` pasted where that lies, as `mode` says. With [`PasteMode::And`], only what both have
    /// is left. It fails if `other` has a state that this one's rule lacks.
    pub fn combined(&self, other: &Self, mode: PasteMode) -> Result<Self> {
        if !other.cells.fits_states(self.rule.states()) {
            return Err(invalid!("some of the cells are in a state that the rule {} does not have", self.rule));
        }
        if mode != PasteMode::Copy {
            return Ok(self.holding(mode.blend(&self.cells, &other.cells)));
        }
        let covered = other.cells.bounds().map(|bounds| self.cells.cropped(bounds)).unwrap_or_default();
        let uncovered = PasteMode::Xor.blend(&self.cells, &covered);
        Ok(self.holding(PasteMode::Or.blend(&uncovered, &other.cells)))
    }

    #[doc(hidden)]
    pub fn with_cells(cells: Cells, rule: Rule, topology: Topology, generation: u64) -> Self {
        Self { cells, rule, topology, generation, warnings: Vec::new() }
    }

    fn holding(&self, cells: Cells) -> Self {
        Self::with_cells(cells, self.rule.clone(), self.topology, self.generation)
    }

    pub(crate) fn collect(reader: Reader) -> Result<Self> {
        let rule = reader.rule()?;
        let topology = reader.topology()?;
        let generation = reader.header.generation;
        let (contents, metadata) = reader.read_all()?;
        let cells = contents.into_cells()?;
        Ok(Self { cells, rule, topology, generation, warnings: metadata.warnings })
    }
}
