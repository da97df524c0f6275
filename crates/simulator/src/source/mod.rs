//! Turns what the user asked for into a universe, and a universe into a file.
//!
//! This is where the formats and the engines meet. Neither knows of the other.

mod saving;
mod summary;

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lifescope_core::error::{Error, ProgressFn, Result};
use lifescope_core::grid::{Edges, Rect, Seed, Soup, Topology};
use lifescope_core::platform::fs::{self, File};
use lifescope_core::platform::is_file;
use lifescope_core::presentation::Presentation;
use lifescope_core::rule::Rule;
use lifescope_engine::{Backend, Universe};
use lifescope_formats::{
    Format, Halftone, Metadata, Pattern, Preset, ReadOptions, Reader, RuleLibrary, patterns_in_archive, read_rules_in,
};
pub(crate) use saving::{Losses, check_save, header_for, save, write_cells};
pub use summary::Summary;

use crate::{Context, EngineOptions};

/// A soup or a bounded grid has this size if none is given.
pub const DEFAULT_SIZE: [u64; 2] = [1024, 1024];

#[derive(Clone, Debug, Default, PartialEq)]
pub enum SourceKind {
    #[default]
    Empty,
    Soup {
        density: f64,
        seed: u64,
    },
    /// The small soup of a search.
    Seed(Seed),
    Preset(&'static Preset),
    Pattern(Arc<Pattern>),
    File(PathBuf),
    /// Standard input, which can be read only once.
    Stdin,
    Bytes {
        name: String,
        bytes: Arc<[u8]>,
    },
}

impl SourceKind {
    /// There is no reader for an empty grid, a soup or a pattern in memory.
    pub fn reader(&self, options: &ReadOptions) -> Result<Option<Reader<'_>>> {
        Ok(Some(match self {
            Self::Empty | Self::Soup { .. } | Self::Pattern(_) => return Ok(None),
            Self::Seed(seed) => Reader::of_seed(seed)?,
            Self::Preset(preset) => preset.reader(),
            Self::File(path) => Reader::open_with(path, options)?,
            Self::Stdin => Reader::new("standard input".into(), std::io::stdin().lock(), 0, options)?,
            Self::Bytes { name, bytes } => Reader::new(name.clone(), &bytes[..], bytes.len() as u64, options)?,
        }))
    }

    /// Only a preset says how it is best shown.
    pub fn presentation(&self) -> Option<Presentation> {
        if let Self::Preset(preset) = self { Some(preset.behaviour.presentation()) } else { None }
    }

    /// The content in a form that can be loaded again, whatever becomes of a file of up to `kept_size` bytes.
    fn kept(self, kept_size: u64) -> Result<Self> {
        /// A pipe or a device has no length to check beforehand.
        const MAX_STREAM: u64 = 1 << 28;
        let (name, input): (String, io::Result<Box<dyn Read>>) = match &self {
            Self::Stdin => ("standard input".into(), Ok(Box::new(io::stdin()))),
            Self::File(path) if !fs::metadata(path).is_ok_and(|file| file.len() > kept_size) => {
                (path.display().to_string(), File::open(path).map(|file| Box::new(file) as _))
            }
            _ => return Ok(self),
        };
        let mut bytes = Vec::new();
        let most = kept_size.max(MAX_STREAM);
        match input.and_then(|input| input.take(most + 1).read_to_end(&mut bytes)) {
            Ok(length) if length as u64 <= most => Ok(Self::Bytes { name, bytes: bytes.into() }),
            Ok(_) => Err(Error::file(
                Some(name.as_ref()),
                format!("{name} gives more than {} MiB: save it to a file and open that", most >> 20),
            )),
            Err(error) => Err(Error::cannot_read(name, &error)),
        }
    }
}

/// Where cells come from, and whatever is wanted otherwise than they say.
///
/// A rule file that a pattern needs is looked for within its file, beside it, in the folders given, in the user's own
/// folder, and in those of an installed Golly.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Source {
    #[doc(hidden)]
    pub content: SourceKind,
    #[doc(hidden)]
    pub size: Option<[u64; 2]>,
    #[doc(hidden)]
    pub edges: Option<Edges>,
    /// This gives what the size and the edges cannot say, such as a shift or an endless axis.
    #[doc(hidden)]
    pub grid: Option<Topology>,
    #[doc(hidden)]
    pub rule: Option<Rule>,
    #[doc(hidden)]
    pub reading: ReadOptions,
    /// Loading steps on to this generation, if the cells are of an earlier one.
    #[doc(hidden)]
    pub generation: u64,
}

impl Source {
    /// No cells, on the open plane.
    pub fn empty() -> Self {
        Self::default().with_edges(Edges::Open)
    }

    /// A pattern file, a zip file or a picture. Its format is recognised by its content.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self::new(SourceKind::File(path.into()))
    }

    /// The contents of such a file, or a post that has a pattern in it.
    pub fn bytes(contents: impl AsRef<[u8]>) -> Self {
        Self::new(SourceKind::Bytes { name: "pattern".into(), bytes: contents.as_ref().into() })
    }

    /// One of the built-in classics, by a name such as `glider`.
    pub fn preset(name: &str) -> Result<Self> {
        Ok(Self::new(SourceKind::Preset(Preset::find(name)?)))
    }

    /// A pattern in memory, with its rule, its grid and its generation.
    pub fn pattern(pattern: Pattern) -> Self {
        let grid = Some(pattern.topology()).filter(|&grid| grid != Topology::OPEN);
        let source = Self::default().with_rule(pattern.rule().clone());
        Self { content: SourceKind::Pattern(Arc::new(pattern)), ..grid.into_iter().fold(source, Self::with_topology) }
    }

    /// Random cells with a `density` from 0 to 1. They fill a 1024×1024 torus unless a size or edges are given.
    pub fn soup(density: f64, seed: u64) -> Self {
        Self::new(SourceKind::Soup { density, seed })
    }

    /// Sets the size of the grid. With open edges it is the size of a soup.
    #[must_use]
    pub fn with_size(self, width: u64, height: u64) -> Self {
        Self { size: Some([width, height]), ..self }
    }

    /// Sets what lies beyond the grid.
    #[must_use]
    pub fn with_edges(self, edges: Edges) -> Self {
        Self { edges: Some(edges), ..self }
    }

    /// Sets the whole shape of the grid.
    #[must_use]
    pub fn with_topology(self, topology: Topology) -> Self {
        Self { size: topology.size(), edges: Some(topology.edges()), grid: Some(topology), ..self }
    }

    /// Adds a folder in which to look for rule files.
    #[must_use]
    pub fn with_rule_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.reading.rules.folders.push(folder.into());
        self
    }

    /// Chooses among several patterns: by a number from 1, or in a zip file also by a name.
    #[must_use]
    pub fn with_entry(mut self, name: impl Into<String>) -> Self {
        self.reading.entry = Some(name.into());
        self
    }

    /// Sets a rule in place of the file's. Under a plain rule, the odd states of a History or Super pattern are alive.
    #[must_use]
    pub fn with_rule(self, rule: Rule) -> Self {
        Self { rule: Some(rule), ..self }
    }

    /// Makes the pixels of a picture alive where they are darker than `brightness`, from 0 to 1.
    #[must_use]
    pub fn with_threshold(mut self, brightness: f64) -> Self {
        self.reading.halftone = Halftone::Threshold(brightness);
        self
    }

    /// Turns the greys of a picture into densities.
    #[must_use]
    pub fn with_dithering(mut self) -> Self {
        self.reading.halftone = Halftone::Dither;
        self
    }

    /// Reads its cells as a value. It fails if they would take more than 2 GiB.
    pub fn to_pattern(&self) -> Result<Pattern> {
        let Some(reader) = self.reader()? else {
            return Context::new(&EngineOptions::default()).load(self)?.copy(Rect::EVERYTHING);
        };
        let rule = self.rule.clone().map_or_else(|| reader.rule(), Ok)?;
        let topology = self.topology_for(&reader)?;
        Pattern::collect_on(reader, topology, rule)
    }

    /// Finds a rule by its notation or its name, as if the pattern named it.
    pub fn find_rule(&self, name: &str) -> Result<Rule> {
        // A stream can be read only once, so what it carries does not count.
        let can_be_read_again = matches!(&self.content, SourceKind::File(path) if is_file(path));
        match (can_be_read_again && RuleLibrary::may_need_a_file(name)).then(|| self.reader()) {
            Some(Ok(Some(reader))) => reader.rule_named(name),
            _ => self.rules().find(name),
        }
    }
}

#[doc(hidden)]
impl Source {
    pub fn new(content: SourceKind) -> Self {
        Self { content, ..Self::default() }
    }

    /// A pipe can be read only once.
    pub(crate) fn can_be_loaded_again(&self) -> bool {
        match &self.content {
            SourceKind::Stdin => false,
            SourceKind::File(path) => is_file(path),
            _ => true,
        }
    }

    /// Returns the places in which its rule is looked for.
    pub fn rules(&self) -> RuleLibrary {
        let rules = &self.reading.rules;
        if let SourceKind::File(path) = &self.content { rules.for_pattern_at(path) } else { rules.clone() }
    }

    /// Makes it one that can be loaded again, whatever becomes of a file of up to `kept_size` bytes.
    pub(crate) fn kept(mut self, kept_size: u64) -> Result<Self> {
        self.reading.rules = self.rules();
        Ok(Self { content: self.content.kept(kept_size)?, ..self })
    }

    /// Lists the patterns to choose from, if it is a zip file of several and none has been chosen.
    pub fn choices(&self) -> Option<Vec<String>> {
        let SourceKind::File(path) = &self.content else { return None };
        let is_open_to_choice = self.reading.entry.is_none() && is_file(path);
        is_open_to_choice.then(|| patterns_in_archive(path)).filter(|patterns| patterns.len() > 1)
    }

    /// Returns the path of a rule file, or of a zip file that has only such. It fails if one of them is faulty.
    pub fn rules_to_install(&self) -> Result<Option<&Path>> {
        let SourceKind::File(path) = &self.content else { return Ok(None) };
        let has_rules = self.reading.entry.is_none() && is_file(path) && !read_rules_in(path)?.is_empty();
        Ok(has_rules.then_some(path))
    }

    /// Returns the file that it names.
    pub(crate) fn file_path(&self) -> Option<&Path> {
        if let SourceKind::File(path) = &self.content { Some(path) } else { None }
    }

    /// Returns the file that it reads. Standard input may be one too.
    pub fn path(&self) -> Option<&Path> {
        match &self.content {
            SourceKind::File(path) => Some(path),
            SourceKind::Stdin => Some(Path::new("/dev/stdin")),
            _ => None,
        }
    }

    pub fn reader(&self) -> Result<Option<Reader<'_>>> {
        self.content.reader(&self.reading)
    }

    /// How many cells it fills, if it is a soup.
    pub(crate) fn soup_cells(&self) -> Option<u128> {
        let [width, height] = self.size.unwrap_or(DEFAULT_SIZE);
        matches!(self.content, SourceKind::Soup { .. }).then_some(u128::from(width) * u128::from(height))
    }

    /// Fails if it names a file that cannot be read or does not begin like a pattern.
    pub fn check(&self) -> Result<()> {
        match &self.content {
            _ if self.rules_to_install()?.is_some() || self.choices().is_some() => Ok(()),
            // A pipe can be read only once.
            SourceKind::File(path) if path.is_file() || path.is_dir() || !path.exists() => {
                let Some(reader) = self.reader()? else { return Ok(()) };
                self.rule.clone().map_or_else(|| reader.rule(), Ok)?;
                self.topology_for(&reader).map(drop)
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn load(&self, backend: &Backend, on_progress: ProgressFn) -> Result<(Universe, Metadata)> {
        let (mut universe, metadata) = self.load_cells(backend, on_progress)?;
        universe.advance_with_progress(self.generation.saturating_sub(universe.generation()), on_progress)?;
        Ok((universe, metadata))
    }

    fn load_cells(&self, backend: &Backend, on_progress: ProgressFn) -> Result<(Universe, Metadata)> {
        let Some(reader) =
            self.content.reader(&ReadOptions { memory: backend.memory().clone(), ..self.reading.clone() })?
        else {
            return Ok((self.generate(backend, on_progress)?, Metadata::default()));
        };
        let rule = self.rule.clone().map_or_else(|| reader.rule(), Ok)?;
        let topology = self.topology_for(&reader)?;
        let mut universe = Universe::new(backend, topology, &rule)?;
        universe.set_generation(reader.header.generation);
        let is_rle = reader.header.metadata.format == Some(Format::Rle);
        // RLE may begin with empty rows and columns, which a script counts too.
        let first_cell = is_rle.then(|| reader.header.corner(topology)).map(|cell| Rect::spanning(cell, cell));
        let mut chunks = 0;
        let metadata = reader.read_cells(topology, &rule, &mut |contents, share| {
            chunks += 1;
            // A file this long probably fills its grid, and growing step by step would copy it.
            if let Some(grid) = topology.grid().filter(|_| chunks == 2) {
                universe.expect(grid)?;
            }
            on_progress(share)?;
            universe.add(&contents, on_progress)
        })?;
        let bounds = if crate::script::is_in(&metadata.comments) { universe.census()?.bounds } else { None };
        let script_area = bounds.map(|bounds| first_cell.map_or(bounds, |cell| bounds.union(cell)));
        Ok((universe, Metadata { file: self.path().map(PathBuf::from), script_area, ..metadata }))
    }

    fn generate(&self, backend: &Backend, on_progress: ProgressFn) -> Result<Universe> {
        let [width, height] = self.size.unwrap_or(DEFAULT_SIZE);
        let own = self.grid.unwrap_or(Topology::OPEN);
        // Along an endless axis, the size is only that of the soup.
        let sides =
            if own != Topology::OPEN && own.size().is_none() { own.sides() } else { [Some(width), Some(height)] };
        let is_on_the_plane = matches!(self.content, SourceKind::Pattern(_)) && self.size.is_none();
        let default_edges = if is_on_the_plane { Edges::Open } else { Edges::Wrap };
        let topology = own.changed_to(sides, self.edges.unwrap_or(default_edges))?;
        let mut universe = Universe::new(backend, topology, self.rule.as_ref().unwrap_or(&Rule::LIFE))?;
        if let SourceKind::Soup { density, seed } = self.content {
            let [across, down] = topology.sides();
            let area: Rect = Topology::new(across.unwrap_or(width), down.unwrap_or(height), Edges::Dead)?.extent();
            universe.fill_with_progress(&Soup::new(area, density, seed)?, on_progress)?;
        } else if let SourceKind::Pattern(pattern) = &self.content {
            universe.set_generation(pattern.generation());
            let new_states = pattern.rule().plain().and_then(|_| pattern.rule().states_under(universe.rule()));
            let cells =
                new_states.map_or_else(|| pattern.cells().clone(), |states| pattern.cells().with_states(&states));
            universe.add(&cells.into(), on_progress)?;
        }
        Ok(universe)
    }

    fn topology_for(&self, reader: &Reader) -> Result<Topology> {
        // The grid that a file names may be faulty, which is no matter if it is overridden.
        let overridden = self.edges == Some(Edges::Open) || (self.edges.is_some() && self.size.is_some());
        let own = match self.grid {
            Some(grid) => grid,
            None if overridden => reader.topology().unwrap_or(Topology::OPEN),
            None => reader.topology()?,
        };
        let default_edges = if own == Topology::OPEN && self.size.is_some() { Edges::Wrap } else { own.edges() };
        let edges = self.edges.unwrap_or(default_edges);
        let roomy = [0, 1].map(|axis| DEFAULT_SIZE[axis].max(reader.header.size[axis].saturating_mul(2)));
        let sides = if own == Topology::OPEN { roomy.map(Some) } else { own.sides() };
        own.changed_to(self.size.map_or(sides, |size| size.map(Some)), edges)
    }
}
