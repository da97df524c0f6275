//! Turns what the user asked for into a universe, and a universe into a file.
//!
//! This is where `pattern` and `engine` meet; neither knows of the other. Knows nothing of egui.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::atomic_file::write_atomically;
use crate::engine::{Backend, Universe};
use crate::error::{Result, Watch};
use crate::grid::{Edges, Rect, Soup, Topology};
use crate::pattern::{About, Halftone, Header, Preset, Reader, Target};
use crate::rule::Rule;

/// For a soup or a bounded grid whose size is not given.
pub(crate) const DEFAULT_SIZE: [u64; 2] = [1024, 1024];

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Content {
    #[default]
    Empty,
    Soup {
        density: f64,
        seed: u64,
    },
    Preset(&'static Preset),
    File(PathBuf),
    /// Standard input, which can be read only once.
    Stdin,
    Bytes {
        name: String,
        bytes: Arc<[u8]>,
    },
}

/// Cells, and whatever the user wants otherwise than they say.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Source {
    pub content: Content,
    pub size: Option<[u64; 2]>,
    pub edges: Option<Edges>,
    pub rule: Option<Rule>,
    pub halftone: Halftone,
}

impl Source {
    pub fn new(content: Content) -> Self {
        Self { content, ..Self::default() }
    }

    /// Fails if it names a file that cannot be read or does not begin like a pattern.
    pub fn check(&self) -> Result<()> {
        match &self.content {
            // A pipe can be read only once.
            Content::File(path) if path.is_file() || path.is_dir() || !path.exists() => {
                let reader = Reader::open(path)?;
                self.rule.clone().map_or_else(|| reader.rule(), Ok)?;
                self.topology_for(&reader).map(drop)
            }
            _ => Ok(()),
        }
    }

    pub fn load(&self, backend: &Backend, watch: Watch) -> Result<(Universe, About)> {
        let mut reader = match &self.content {
            Content::Empty | Content::Soup { .. } => return Ok((self.generate(backend, watch)?, About::default())),
            Content::Preset(preset) => preset.reader(),
            Content::File(path) => Reader::open(path)?,
            Content::Stdin => Reader::new("standard input".into(), std::io::stdin().lock(), 0)?,
            Content::Bytes { name, bytes } => Reader::from_bytes(name, bytes)?,
        };
        let rule = self.rule.clone().map_or_else(|| reader.rule(), Ok)?;
        let topology = self.topology_for(&reader)?;
        let mut universe = Universe::new(backend, topology, &rule)?;
        universe.set_generation(reader.header.generation);
        let about = reader.header.about.clone();
        reader.halftone = self.halftone;
        let mut chunks = 0;
        reader.read_cells(topology, &rule, &mut |cells, share| {
            chunks += 1;
            // A file this long probably fills its grid, and growing step by step would copy it.
            if let Some(grid) = topology.grid().filter(|_| chunks == 2) {
                universe.expect(grid)?;
            }
            watch(share)?;
            universe.insert(&cells)
        })?;
        Ok((universe, about))
    }

    fn generate(&self, backend: &Backend, watch: Watch) -> Result<Universe> {
        let [width, height] = self.size.unwrap_or(DEFAULT_SIZE);
        let topology = Topology::new(width, height, self.edges.unwrap_or(Edges::Wrap))?;
        let mut universe = Universe::new(backend, topology, self.rule.as_ref().unwrap_or(&Rule::LIFE))?;
        if let Content::Soup { density, seed } = self.content {
            let area: Rect = Topology::new(width, height, Edges::Dead)?.extent();
            universe.fill_watched(&Soup::new(area, density, seed)?, watch)?;
        }
        Ok(universe)
    }

    fn topology_for(&self, reader: &Reader) -> Result<Topology> {
        let overridden = self.edges == Some(Edges::Open) || (self.edges.is_some() && self.size.is_some());
        let own = if overridden { Topology::OPEN } else { reader.topology()? };
        let edges =
            self.edges.unwrap_or(if own == Topology::OPEN && self.size.is_some() { Edges::Wrap } else { own.edges() });
        let roomy = [0, 1].map(|axis| DEFAULT_SIZE[axis].max(reader.header.size[axis].saturating_mul(2)));
        let [width, height] = self.size.or(own.size()).unwrap_or(roomy);
        Topology::new(width, height, edges)
    }
}

/// Writes the universe, a strip at a time, in the format that `path` suggests. Returns a warning if
/// that format cannot hold all of it.
pub(crate) fn save(universe: &mut Universe, about: &About, path: &Path, watch: Watch) -> Result<Option<String>> {
    let target = Target::for_path(path)?;
    target.check(universe.rule())?;
    let bounds = universe.census()?.bounds;
    let header = Header {
        about: about.clone(),
        rule: Some(universe.rule_and_grid()),
        generation: universe.generation(),
        position: bounds.map(|bounds| bounds.corner()),
        size: bounds.map_or([0, 0], |bounds| [bounds.width() as u64, bounds.height() as u64]),
    };
    let strips = universe.strips();
    let count = strips.len() as f64;
    let strips = strips.enumerate().map(|(index, strip)| watch(index as f64 / count).and(strip));
    write_atomically(path, |file| target.write(file, &header, strips))?;
    Ok(target.losses(&header))
}
