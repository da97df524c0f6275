//! Pattern files and presets. May import `grid` and `rule`; knows nothing of engines or egui.

mod canvas;
mod fault;
mod formats;
mod input;
mod lines;
mod presets;
mod reader;
mod tags;
#[cfg(test)]
mod tests;

use std::path::Path;

pub(crate) use formats::{Format, Halftone, Target};
pub(crate) use presets::{PRESETS, Preset};
pub(crate) use reader::Reader;

use crate::error::Result;
use crate::grid::{Cells, Point, Rect, Topology};
use crate::rule::Rule;

/// What there is to tell of a pattern in words.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct About {
    pub name: Option<String>,
    pub author: Option<String>,
    pub comments: Vec<String>,
    /// What it was read from.
    pub format: Option<Format>,
    /// Anything that the user should know of how it was read.
    pub notices: Vec<String>,
}

impl About {
    /// Takes a comment, which may give the name or the author.
    fn add(&mut self, comment: &str) {
        match comment.split_once(':') {
            Some(("Name", name)) if self.name.is_none() => self.name = Some(name.trim().to_owned()),
            Some(("Author", author)) if self.author.is_none() => self.author = Some(author.trim().to_owned()),
            _ => self.comments.push(comment.to_owned()),
        }
    }

    fn is_empty(&self) -> bool {
        self.name.is_none() && self.author.is_none() && self.comments.is_empty()
    }
}

/// All that a file holds but its cells.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Header {
    pub about: About,
    /// As written, with any grid suffix. It is parsed late, since the user may override it.
    pub rule: Option<String>,
    pub generation: u64,
    /// Where the first cell goes, if the file says.
    pub position: Option<Point>,
    /// The width and height that the file claims, which may be wrong.
    pub size: [u64; 2],
}

impl Header {
    /// For writing cells that have these `bounds`.
    pub fn new(about: About, rule: &Rule, topology: Topology, generation: u64, bounds: Option<Rect>) -> Self {
        Self {
            about,
            rule: Some(format!("{rule}{}", topology.suffix())),
            generation,
            position: bounds.map(|bounds| bounds.corner()),
            size: bounds.map_or([0, 0], |bounds| [bounds.width() as u64, bounds.height() as u64]),
        }
    }

    pub fn topology(&self) -> Result<Topology> {
        Topology::from_suffix(self.rule_and_suffix().1)
    }

    pub fn rule(&self) -> Result<Rule> {
        self.rule_and_suffix().0.parse()
    }

    /// Whether its cells can be in more states than dead and alive.
    fn has_many_states(&self) -> bool {
        self.rule().is_ok_and(|rule| rule.states() > 2)
    }

    /// Where Golly puts the first cell.
    pub fn corner(&self, topology: Topology) -> Point {
        self.position.unwrap_or_else(|| match (topology.size(), self.size) {
            (None, _) => Point::default(),
            (Some([across, down]), [width, height])
                if (1..=across).contains(&width) && (1..=down).contains(&height) =>
            {
                Point::new(-(width as i64 / 2), -(height as i64 / 2))
            }
            _ => topology.extent().corner(),
        })
    }

    fn rule_and_suffix(&self) -> (&str, &str) {
        let text = self.rule.as_deref().unwrap_or("B3/S23");
        text.split_once(':').unwrap_or((text, ""))
    }
}

/// Reads a rule as a header gives it, such as `B3/S23:T30,20`. There is a grid if it has a suffix.
pub(crate) fn parse_rule_and_grid(text: &str) -> Result<(Rule, Option<Topology>)> {
    let (rule, suffix) = text.split_once(':').map_or((text, None), |(rule, suffix)| (rule, Some(suffix.trim())));
    Ok((rule.parse()?, suffix.map(Topology::from_suffix).transpose()?))
}

/// A pattern held in memory, with the rule and the grid that its file names.
///
/// Its cells are laid out flat, in at most 2 GiB. A [`Simulator`](crate::Simulator) opens larger trees.
#[derive(Clone, Debug)]
pub struct Pattern {
    cells: Cells,
    rule: Rule,
    topology: Topology,
    generation: u64,
    notices: Vec<String>,
}

impl Pattern {
    /// Reads a pattern file.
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

    /// Sentences for the user on anything doubtful in the file, such as that it seems to be cut off.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    pub(crate) fn collect(reader: Reader) -> Result<Self> {
        let rule = reader.rule()?;
        let topology = reader.topology()?;
        let generation = reader.header.generation;
        let (contents, about) = reader.read_all()?;
        let cells = contents.into_cells()?;
        Ok(Self { cells, rule, topology, generation, notices: about.notices })
    }
}
