//! A pattern as a value, apart from any engine.

mod finding;
mod operations;

use std::path::Path;

use lifescope_core::error::{Result, invalid};
use lifescope_core::grid::{Cells, Point, Rect, Topology};
use lifescope_core::rule::Rule;
use lifescope_core::warning::Warning;

use crate::{Header, Metadata, Preset, Reader, Target};

/// A pattern held in memory, with the rule and the grid that its file names.
///
/// Its cells are laid out flat, in at most 2 GiB. A `Simulator` opens larger trees. Patterns are equal if they have the same
/// future: the same cells in the same place, under the same rule and on the same grid.
#[derive(Clone, Debug)]
pub struct Pattern {
    cells: Cells,
    rule: Rule,
    topology: Topology,
    generation: u64,
    warnings: Vec<Warning>,
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        (&self.cells, &self.rule, self.topology, self.phase())
            == (&other.cells, &other.rule, other.topology, other.phase())
    }
}

impl Pattern {
    /// Makes one in generation 0. It fails if a cell lies outside the grid, or is in a state that the rule lacks.
    pub fn new(cells: Cells, rule: Rule, topology: Topology) -> Result<Self> {
        if !cells.fits_states(rule.states()) {
            return Err(invalid!("some of the cells are in a state that the rule {rule} does not have"));
        }
        cells.bounds().map_or(Ok(()), |bounds| topology.check_fits(bounds))?;
        Ok(Self::with_cells(cells, rule, topology, 0))
    }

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

    /// The same pattern in generation 0, or in generation 1 if its background flashes and is lit.
    #[must_use]
    pub fn without_generation(self) -> Self {
        Self { generation: self.phase(), ..self }
    }

    /// The pattern as RLE, from which an equal one is read. With an `area`, it is of just that rectangle.
    pub fn to_rle(&self, area: Option<Rect>) -> Result<String> {
        let cells = area.map_or_else(|| self.cells.clone(), |area| self.cells.cropped(area));
        let bounds = area.or_else(|| cells.bounds());
        let mut header = Header::new(Metadata::default(), &self.rule, self.topology, self.generation, bounds);
        // On the open plane, RLE without a position begins at the origin.
        header.position.take_if(|corner| *corner == Point::default() && self.topology == Topology::OPEN);
        let name = Path::new("pattern.rle");
        let mut bytes = Vec::new();
        Target::for_path(name)?
            .write_contents(&mut bytes, &header, vec![cells.into()])
            .map_err(|error| error.for_file(name))?;
        Ok(String::from_utf8(bytes).expect("RLE is text"))
    }

    fn phase(&self) -> u64 {
        self.generation % 2 * u64::from(self.rule.alternates())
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
        Self::collect_on(reader, topology, rule)
    }

    #[doc(hidden)]
    pub fn collect_on(reader: Reader, topology: Topology, rule: Rule) -> Result<Self> {
        let generation = reader.header.generation;
        let (contents, metadata) = reader.read_all_on(topology, &rule)?;
        let cells = contents.into_cells()?;
        Ok(Self { cells, rule, topology, generation, warnings: metadata.warnings })
    }
}
