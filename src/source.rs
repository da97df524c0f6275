//! Turns what the user asked for into a universe, and a universe into a file.
//!
//! This is where `pattern` and `engine` meet; neither knows of the other. Knows nothing of egui.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::atomic_file::write_atomically;
use crate::engine::{Backend, Universe};
use crate::error::{Error, Result, Watch};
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

impl Content {
    /// `None` if it is not a pattern but is made up.
    pub fn reader(&self) -> Result<Option<Reader<'_>>> {
        Ok(Some(match self {
            Self::Empty | Self::Soup { .. } => return Ok(None),
            Self::Preset(preset) => preset.reader(),
            Self::File(path) => Reader::open(path)?,
            Self::Stdin => Reader::new("standard input".into(), std::io::stdin().lock(), 0)?,
            Self::Bytes { name, bytes } => Reader::from_bytes(name, bytes)?,
        }))
    }

    /// The same in a form that can be loaded again, whatever becomes of a file of up to `kept_size` bytes.
    pub fn kept(self, kept_size: u64) -> Result<Self> {
        /// A pipe or a device has no length to check beforehand.
        const MAX_STREAM: u64 = 1 << 28;
        let (name, input): (String, io::Result<Box<dyn Read>>) = match &self {
            Self::Stdin => ("standard input".into(), Ok(Box::new(io::stdin()))),
            Self::File(path) if !path.metadata().is_ok_and(|file| file.len() > kept_size) => {
                (path.display().to_string(), File::open(path).map(|file| Box::new(file) as _))
            }
            _ => return Ok(self),
        };
        let (mut bytes, most) = (Vec::new(), kept_size.max(MAX_STREAM));
        match input.and_then(|input| input.take(most + 1).read_to_end(&mut bytes)) {
            Ok(length) if length as u64 <= most => Ok(Self::Bytes { name, bytes: bytes.into() }),
            Ok(_) => {
                Err(Error::File(format!("{name} gives more than {} MiB: save it to a file and open that", most >> 20)))
            }
            Err(error) => Err(Error::File(format!("cannot read {name}: {error}"))),
        }
    }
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

    /// A pipe can be read only once.
    pub fn can_be_loaded_again(&self) -> bool {
        match &self.content {
            Content::Stdin => false,
            Content::File(path) => path.is_file(),
            _ => true,
        }
    }

    /// How many cells it fills, if it is a soup.
    pub fn soup_cells(&self) -> Option<u128> {
        let [width, height] = self.size.unwrap_or(DEFAULT_SIZE);
        matches!(self.content, Content::Soup { .. }).then_some(u128::from(width) * u128::from(height))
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
        let Some(mut reader) = self.content.reader()? else {
            return Ok((self.generate(backend, watch)?, About::default()));
        };
        let rule = self.rule.clone().map_or_else(|| reader.rule(), Ok)?;
        let topology = self.topology_for(&reader)?;
        let mut universe = Universe::new(backend, topology, &rule)?;
        universe.set_generation(reader.header.generation);
        reader.halftone = self.halftone;
        let mut chunks = 0;
        let about = reader.read_cells(topology, &rule, &mut |cells, share| {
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
    let header = Header::new(about.clone(), universe.rule(), universe.topology(), universe.generation(), bounds);
    let strips = universe.strips();
    let count = strips.len() as f64;
    let strips = strips.enumerate().map(|(index, strip)| watch(index as f64 / count).and(strip));
    write_atomically(path, |file| target.write(file, &header, strips))?;
    Ok(target.losses(&header))
}
