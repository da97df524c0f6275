//! The library's front: everything that the command line does, for a program.
//!
//! May import `engine`, `source`, `measure` and `export`. Knows nothing of winit, egui or clap.

mod cells;
mod journal;
mod pictures;
mod stepping;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use journal::Journal;
use lifescope_core::error::{Error, ProgressFn, Result};
use lifescope_core::grid::Topology;
use lifescope_core::rule::Rule;
use lifescope_core::warning::{Warning, WarningKind};
use lifescope_engine::{Backend, Census, EngineChoice, EngineOptions, Sample, Supervisor, Universe};
use lifescope_formats::{Metadata, Target};
pub use pictures::{Densities, RenderOptions};

use crate::census::Inventory;
use crate::measure::{Identified, Verdict, identify, objects_of};
use crate::source::{Losses, Source, check_save, header_for, save, write_cells};

/// Told how far long work has got, from 0 to 1. If it breaks, the work ends with [`Error::Cancelled`].
pub type OnProgress<'a> = &'a mut dyn FnMut(f64) -> ControlFlow<()>;

/// Cells that evolve under a rule, on whichever engine suits them.
///
/// Unlike a [`Universe`], it loads and saves files, moves between HashLife, the CPU and a graphics card as that pays, and carries
/// on with the CPU if the card fails. Every call returns when its work is finished.
pub struct Simulator {
    journal: Journal,
    supervisor: Supervisor,
    options: EngineOptions,
    metadata: Metadata,
    /// What the user has yet to be told.
    warnings: Vec<Warning>,
    losses: Losses,
    /// The populations that have been counted on the way and not taken yet.
    samples: Vec<Sample>,
    stepping_time: Duration,
}

impl Simulator {
    /// Loads the cells of `source`.
    pub fn load(source: &Source, options: &EngineOptions) -> Result<Self> {
        Self::load_watched(source, options, &mut |_| Ok(()))
    }

    /// Does the same as [`load`](Self::load), with progress and a way to cancel.
    pub fn load_with_progress(source: &Source, options: &EngineOptions, on_progress: OnProgress) -> Result<Self> {
        Self::load_watched(source, options, &mut watching(on_progress))
    }

    /// Writes the cells in the format that the name ends in: `.rle`, `.cells`, `.lif` or `.mc`, each also
    /// with `.gz`, or `.lifescope`. A failure leaves an older file whole. It is refused if the file would
    /// not open again as the same universe, or would replace the pattern's own file and lose a part of that.
    pub fn save(&mut self, path: impl AsRef<Path>) -> Result<()> {
        self.save_watched(path.as_ref(), &mut |_| Ok(()))
    }

    /// Does the same as [`save`](Self::save), with progress and a way to cancel.
    pub fn save_with_progress(&mut self, path: impl AsRef<Path>, on_progress: OnProgress) -> Result<()> {
        self.save_watched(path.as_ref(), &mut watching(on_progress))
    }

    /// Fails as [`save`](Self::save) would for this format and this name, so that a long run need not be wasted.
    pub fn check_save(&self, path: impl AsRef<Path>) -> Result<()> {
        check_save(self.universe(), &self.metadata, path.as_ref(), self.losses).map(drop)
    }

    /// Lets later saves use a format that does not keep the rule or the grid. Each then gives a [`Warning`].
    pub fn allow_lossy_saves(&mut self) {
        self.losses = Losses::Allowed;
    }

    /// The contents that [`save`](Self::save) would give a file with this ending, such as `rle` or `mc.gz`.
    pub fn to_bytes(&mut self, ending: &str) -> Result<Vec<u8>> {
        let name = PathBuf::from(format!("pattern.{ending}"));
        let metadata = Metadata { file: None, ..self.metadata.clone() };
        let loss = check_save(self.universe(), &metadata, &name, self.losses)?;
        let target = Target::for_path(&name)?;
        let bytes = self.supervised(|universe| {
            let header = header_for(universe, &metadata)?;
            let mut bytes = Vec::new();
            write_cells(universe, &header, target, &mut bytes, &mut |_| Ok(()))
                .map_err(|error| error.for_file(&name))?;
            Ok(bytes)
        })?;
        let doubt = target.warning_for(self.census()?.bounds);
        self.warnings.extend(loss.into_iter().chain(doubt));
        Ok(bytes)
    }

    /// What has come up since the last call: doubts about a file, what a format could not keep, and a rescue from a
    /// failed GPU.
    pub fn take_notices(&mut self) -> Vec<Warning> {
        std::mem::take(&mut self.warnings)
    }

    /// The name that the pattern's file gives it.
    pub fn name(&self) -> Option<&str> {
        self.metadata.name.as_deref()
    }

    /// The author that the pattern's file names.
    pub fn author(&self) -> Option<&str> {
        self.metadata.author.as_deref()
    }

    /// The comments of the pattern's file.
    pub fn comments(&self) -> &[String] {
        &self.metadata.comments
    }

    /// The generation that the cells are in.
    pub fn generation(&self) -> u64 {
        self.universe().generation()
    }

    /// The rule in force.
    pub fn rule(&self) -> &Rule {
        self.universe().rule()
    }

    /// The shape of the universe.
    pub fn topology(&self) -> Topology {
        self.universe().topology()
    }

    /// The engine in use, which is `gpu`, `cpu`, `hashlife` or `reference`.
    pub fn engine(&self) -> &'static str {
        self.universe().backend().kind().name()
    }

    /// The adapter or the processor that does the work.
    pub fn hardware(&self) -> String {
        self.universe().backend().hardware()
    }

    /// The population and its bounds.
    pub fn census(&mut self) -> Result<Census> {
        self.supervised(Universe::census)
    }

    /// A hash of the positions and states of the live cells, the same on every engine. It is not cryptographic.
    ///
    /// It fails with [`Error::TooLarge`] for a tree of more cells than any engine but HashLife could hold.
    pub fn digest(&mut self) -> Result<u64> {
        self.supervised(Universe::digest)
    }

    /// Finds out whether the pattern dies, settles, oscillates, flies or grows evenly within `limit` more generations.
    /// It follows a copy, so the cells stay as they are.
    pub fn identify(&mut self, limit: u64) -> Result<Option<Verdict>> {
        Ok(self.identify_watched(limit, &mut 0, &mut |_| Ok(()))?.verdict)
    }

    /// Does the same as [`identify`](Self::identify), with progress and a way to cancel.
    pub fn identify_with_progress(&mut self, limit: u64, on_progress: OnProgress) -> Result<Option<Verdict>> {
        Ok(self.identify_watched(limit, &mut 0, &mut watching(on_progress))?.verdict)
    }

    pub fn load_watched(source: &Source, options: &EngineOptions, watch: ProgressFn) -> Result<Self> {
        let (supervisor, backend) = Supervisor::for_options(options, source.soup_cells())?;
        Self::start(source, &backend, supervisor, options, watch)
    }

    fn start(
        source: &Source,
        backend: &Backend,
        supervisor: Supervisor,
        options: &EngineOptions,
        watch: ProgressFn,
    ) -> Result<Self> {
        let (journal, metadata) = match Journal::load(source, backend, watch) {
            Err(error @ Error::Gpu(_)) if journal::can_be_loaded_again(source) => {
                let (journal, mut metadata) = Journal::load(source, supervisor.cpu(), watch)?;
                metadata
                    .warnings
                    .push(WarningKind::GpuReplaced.saying(format!("{error}. The CPU engine has taken over.")));
                (journal, metadata)
            }
            loaded => loaded?,
        };
        Ok(Self {
            journal,
            supervisor,
            options: options.clone(),
            warnings: metadata.warnings.clone(),
            losses: Losses::Refused,
            metadata,
            samples: Vec::new(),
            stepping_time: Duration::ZERO,
        })
    }

    pub fn save_watched(&mut self, path: &Path, watch: ProgressFn) -> Result<()> {
        let metadata = self.metadata.clone();
        let losses = self.losses;
        let warnings = self.supervised(|universe| save(universe, &metadata, path, losses, watch))?;
        self.warnings.extend(warnings);
        Ok(())
    }

    /// `reached` is raised to the last generation looked at, even if the search fails.
    pub fn identify_watched(&mut self, limit: u64, reached: &mut u64, watch: ProgressFn) -> Result<Identified> {
        // The CPU is the quicker at single steps.
        let cpu = self.supervisor.cpu().clone();
        let mut observer = |copy: &mut Universe| *reached = copy.generation().max(*reached);
        self.supervised(|universe| identify(universe, &cpu, limit, &mut observer, watch))
    }

    /// Takes a copy that is further on, which took this long to get there, unless the user wants another engine.
    pub fn skip_to(&mut self, copy: Universe, time: Duration) {
        let wants_the_cpu = matches!(self.options.engine, EngineChoice::Auto | EngineChoice::Cpu);
        if wants_the_cpu && !self.universe().backend().may_use_a_gpu() {
            self.journal.universe = copy;
            self.stepping_time += time;
        }
    }

    pub fn objects_watched(&mut self, watch: ProgressFn) -> Result<Inventory> {
        self.supervised(|universe| objects_of(universe, watch))
    }

    pub fn universe(&self) -> &Universe {
        &self.journal.universe
    }

    /// Does `work`, and does it again on the CPU if the GPU fails.
    fn supervised<T>(&mut self, mut work: impl FnMut(&mut Universe) -> Result<T>) -> Result<T> {
        work(&mut self.journal.universe).or_else(|error| {
            self.rescue(error, false)?;
            work(&mut self.journal.universe)
        })
    }

    fn rescue(&mut self, error: Error, was_stepping: bool) -> Result<()> {
        let warning = self.supervisor.rescue(&mut self.journal, error, was_stepping, &mut |_| Ok(()))?;
        self.warnings.push(warning);
        Ok(())
    }
}

fn watching(on_progress: OnProgress) -> impl FnMut(f64) -> Result<()> {
    |share| if on_progress(share).is_break() { Err(Error::Cancelled) } else { Ok(()) }
}
