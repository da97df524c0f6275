//! Chooses the first engine, moves a universe to a card, and rescues it from a GPU that has failed.
//!
//! The library's `Simulator` uses all of that. The window has its device open already, and needs only the rescue.
//! The two differ in how they remember their past, which they offer as a [`Replayable`].

use std::time::Duration;

use lifescope_core::error::{Error, ProgressFn, Result};
use lifescope_core::memory::Reservation;
use lifescope_core::warning::{Warning, WarningKind};

use super::payoff::{card_pays_for_rest, card_pays_for_soup};
use super::{Backend, EngineChoice, EngineOptions, Universe};

/// Graphics drivers take about this much memory once they are loaded.
const DRIVER_BYTES: u64 = 128 << 20;

/// A universe together with enough of its past to make it again.
pub trait Replayable {
    fn universe(&mut self) -> &mut Universe;

    /// Replaces the universe by one on `backend`, in the last generation that it is known to have reached.
    /// Nothing can be read from the old one.
    fn replay_on(&mut self, backend: &Backend, on_progress: ProgressFn) -> Result<()>;
}

/// Opens a card, if there is one.
pub type CardOpener = Box<dyn FnOnce() -> Option<Backend> + Send>;

pub struct Supervisor {
    cpu: Backend,
    /// This is there until the work has moved to a card, if it is to do so once that pays.
    open_card: Option<CardOpener>,
    drivers: Reservation,
}

impl Supervisor {
    pub fn new(cpu: Backend, open_card: Option<CardOpener>) -> Self {
        Self { drivers: cpu.memory().reservation(), cpu, open_card }
    }

    /// Also returns the backend to start on. Only a soup, of `soup_cells`, is known beforehand to pay
    /// for a card. Under `auto`, anything else starts on the CPU.
    pub fn for_options(options: &EngineOptions, soup_cells: Option<u128>) -> Result<(Self, Backend)> {
        let switches = options.engine == EngineChoice::Auto && !options.names_a_gpu();
        let allowed = |backend: Backend| if switches { backend.automatic() } else { backend };
        let cpu = allowed(options.backend(EngineChoice::Cpu)?);
        let memory = cpu.memory().clone();
        let threads = cpu.cpu_options().threads;
        let is_large_soup =
            soup_cells.is_some_and(|cells| card_pays_for_soup(cells, options.expected_generations, threads.get()));
        if !switches {
            return Ok((Self::new(cpu, None), options.backend(options.engine)?.with_memory(&memory)));
        }

        let card_memory = memory.clone();
        let open_card = move || Backend::card().map(|card| card.limited(Some(threads), &card_memory).automatic());
        let mut supervisor = Self::new(cpu.clone(), Some(Box::new(open_card)));
        let soup_bytes = soup_cells.map_or(0, |cells| (cells / 4).try_into().unwrap_or(u64::MAX));
        let card =
            if is_large_soup { supervisor.take_opener(soup_bytes).and_then(|open_card| open_card()) } else { None };
        Ok((supervisor, card.unwrap_or(cpu)))
    }

    pub fn cpu(&self) -> &Backend {
        &self.cpu
    }

    /// To be called when the CPU has just stepped `done` generations in `time`. If the `remaining` generations pay for a
    /// card, it returns the means to open one. It does so only once.
    pub fn offer_card(&mut self, universe: &Universe, done: u64, time: Duration, remaining: u64) -> Option<CardOpener> {
        let pays = || universe.stays_dense() && card_pays_for_rest(done, time, remaining, universe.packed_size());
        if self.open_card.is_some() && pays() { self.take_opener(0) } else { None }
    }

    /// Merely looking for a card loads the drivers. That is not done if it would crowd out cells that take `bytes`.
    fn take_opener(&mut self, bytes: u64) -> Option<CardOpener> {
        let open_card = self.open_card.take()?;
        let memory = self.cpu.memory();
        // By default the cells need no room here, since a card has its own.
        let has_room = memory.is_default() || memory.spare().saturating_sub(bytes) >= 4 * DRIVER_BYTES;
        (has_room && self.drivers.resize(DRIVER_BYTES)).then_some(open_card)
    }

    /// If `error` is the GPU's fault, moves the work to the CPU and returns what to tell the user. Any
    /// other error is given back.
    pub fn rescue(
        &self,
        work: &mut impl Replayable,
        error: Error,
        was_stepping: bool,
        on_progress: ProgressFn,
    ) -> Result<Warning> {
        let universe = work.universe();
        let Some(has_failed) = universe.backend().device().map(|gpu| gpu.check().is_err()) else { return Err(error) };
        // A limit that the user has set holds for the CPU as well.
        let has_outgrown_the_card =
            matches!(error, Error::TooLarge(_)) && was_stepping && self.cpu.memory().is_default();
        let cpu = if universe.backend().is_automatic() { self.cpu.clone().automatic() } else { self.cpu.pinned() };
        if has_failed {
            work.replay_on(&cpu, on_progress).map_err(|cause| match cause {
                Error::Cancelled => cause,
                _ => Error::Gpu(format!("{error}. The CPU engine could not take over: {cause}")),
            })?;
        } else if has_outgrown_the_card {
            *universe = universe.transferred(&cpu, universe.topology(), on_progress).map_err(|_| error.clone())?;
        } else {
            return Err(error);
        }
        let generation = work.universe().generation();
        Ok(WarningKind::GpuReplaced
            .saying(format!("{error}. The CPU engine has taken over at generation {generation}.")))
    }
}
