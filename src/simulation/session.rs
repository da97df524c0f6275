//! The universe in the window, and the way back to its start. Every call here finishes its work.

use std::num::NonZeroUsize;
use std::path::Path;

use super::{Edit, Setup};
use crate::engine::{Backend, EngineKind, Ink, Universe};
use crate::error::{Error, Result, Watch, invalid};
use crate::grid::{Brush, Point, Rect, Topology};
use crate::pattern::About;
use crate::source::{Content, Source, save};

/// A file up to this size is kept in memory, so that Reset does not depend on it.
const MAX_KEPT_FILE: u64 = 1 << 26;

/// The engines that the window can switch between.
#[derive(Clone)]
pub(crate) struct Engines {
    pub gpu: Result<Backend>,
    pub threads: Option<NonZeroUsize>,
    pub max_memory: Option<u64>,
}

impl Engines {
    pub fn backend(&self, kind: EngineKind) -> Result<Backend> {
        let backend = match kind {
            EngineKind::Gpu => self.gpu.clone()?,
            EngineKind::Cpu => Backend::cpu(),
            EngineKind::Reference => Backend::reference(),
        };
        Ok(backend.limited(self.threads, self.max_memory))
    }
}

/// A change made before the first step, which Reset makes again.
#[derive(Clone, Copy)]
enum Amendment {
    Edit(Edit),
    Reshape(Topology),
}

pub(super) struct Session {
    pub universe: Universe,
    about: About,
    /// The start is kept as a recipe and not as cells, which for a huge soup would be a second copy.
    source: Source,
    amendments: Vec<Amendment>,
    first_generation: u64,
}

impl Session {
    pub fn load(source: Source, backend: &Backend, watch: Watch) -> Result<Self> {
        let source = Source { content: kept(source.content.clone())?, ..source };
        let (universe, about) = source.load(backend, watch)?;
        Ok(Self { first_generation: universe.generation(), universe, about, source, amendments: Vec::new() })
    }

    /// A session with other content in the same grid, under the same rule.
    pub fn refilled(&self, content: Content, soup_size: [u64; 2], watch: Watch) -> Result<Self> {
        let (topology, rule) = (self.universe.topology(), Some(self.universe.rule().clone()));
        let source = Source {
            content,
            size: topology.size().or(Some(soup_size)),
            edges: Some(topology.edges()),
            rule,
            ..Source::default()
        };
        Self::load(source, self.universe.backend(), watch)
    }

    pub fn setup(&self) -> Setup {
        let (universe, backend) = (&self.universe, self.universe.backend());
        let (topology, rule, about) = (universe.topology(), universe.rule().clone(), self.about.clone());
        Setup { topology, rule, about, engine: backend.kind(), hardware: backend.hardware() }
    }

    /// Brings back the first cells, under the rule and in the grid that are now in force.
    pub fn reset(&mut self, watch: Watch) -> Result<()> {
        let (mut start, _) = self.source.load(self.universe.backend(), watch)?;
        for &amendment in self.amendments.iter().chain([&Amendment::Reshape(self.universe.topology())]) {
            amend(&mut start, amendment, watch)?;
        }
        if start.rule() != self.universe.rule() {
            start.set_rule(self.universe.rule())?;
        }
        self.universe = start;
        // Edits from here on are made in this grid, and must be replayed in it.
        self.amendments.push(Amendment::Reshape(self.universe.topology()));
        Ok(())
    }

    pub fn edit(&mut self, edit: Edit) -> Result<()> {
        self.amend(Amendment::Edit(edit), &mut |_| Ok(()))
    }

    pub fn reshape(&mut self, topology: Topology, watch: Watch) -> Result<()> {
        self.amend(Amendment::Reshape(topology), watch)
    }

    pub fn switch_engine(&mut self, backend: &Backend, watch: Watch) -> Result<()> {
        self.universe = self.universe.transferred(backend, self.universe.topology(), watch)?;
        Ok(())
    }

    /// Resets if `generation` lies in the past, from where it can be stepped to.
    pub fn rewind_for(&mut self, generation: u64, watch: Watch) -> Result<()> {
        if generation < self.first_generation {
            return Err(invalid!("the pattern starts at generation {}", self.first_generation));
        }
        if generation < self.universe.generation() { self.reset(watch) } else { Ok(()) }
    }

    pub fn save(&mut self, path: &Path, watch: Watch) -> Result<Option<String>> {
        let warning = save(&mut self.universe, &self.about, path, watch)?;
        // A file too large to keep in memory was the start, so the start is now what was saved.
        if matches!(&self.source.content, Content::File(start) if start.canonicalize().ok() == path.canonicalize().ok())
        {
            self.source = Source::new(Content::File(path.into()));
            (self.amendments, self.first_generation) = (Vec::new(), self.universe.generation());
        }
        Ok(warning)
    }

    fn amend(&mut self, amendment: Amendment, watch: Watch) -> Result<()> {
        amend(&mut self.universe, amendment, watch)?;
        if self.universe.generation() == self.first_generation {
            self.amendments.push(amendment);
        }
        Ok(())
    }
}

fn amend(universe: &mut Universe, amendment: Amendment, watch: Watch) -> Result<()> {
    match amendment {
        Amendment::Edit(Edit::Stroke { brush, from, to, ink }) => paint(universe, brush, [from, to], ink),
        Amendment::Edit(Edit::Toggle { brush, at }) => {
            let is_alive = universe.read(Rect::new(at.x, at.y, 1, 1))?.contains(at);
            paint(universe, brush, [at, at], if is_alive { Ink::Dead } else { Ink::Live })
        }
        Amendment::Reshape(topology) if topology == universe.topology() => Ok(()),
        Amendment::Reshape(topology) => {
            *universe = universe.transferred(&universe.backend().clone(), topology, watch)?;
            Ok(())
        }
    }
}

fn paint(universe: &mut Universe, brush: Brush, [from, to]: [Point; 2], ink: Ink) -> Result<()> {
    if from.x.abs_diff(to.x).max(from.y.abs_diff(to.y)) > Brush::MAX_STROKE {
        return Err(invalid!("that stroke is more than {} cells long: zoom in to paint", Brush::MAX_STROKE));
    }
    universe.paint(&brush.stroke(from, to).cropped(universe.topology().extent()), ink)
}

/// The same content in a form that can be loaded again.
fn kept(content: Content) -> Result<Content> {
    let is_large = |path: &Path| path.metadata().is_ok_and(|file| file.len() > MAX_KEPT_FILE);
    let (name, input): (String, std::io::Result<Box<dyn std::io::Read>>) = match &content {
        Content::Stdin => ("standard input".into(), Ok(Box::new(std::io::stdin()))),
        Content::File(path) if !is_large(path) => {
            (path.display().to_string(), std::fs::File::open(path).map(|file| Box::new(file) as _))
        }
        _ => return Ok(content),
    };
    let mut bytes = Vec::new();
    // A pipe or a device has no length to check beforehand.
    match input.and_then(|input| std::io::copy(&mut std::io::Read::take(input, 4 * MAX_KEPT_FILE), &mut bytes)) {
        Ok(length) if length < 4 * MAX_KEPT_FILE => Ok(Content::Bytes { name, bytes: bytes.into() }),
        Ok(_) => Err(Error::File(format!("{name} gives more than 256 MiB: save it to a file and open that"))),
        Err(error) => Err(Error::File(format!("cannot read {name}: {error}"))),
    }
}
