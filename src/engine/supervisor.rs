//! Chooses the first engine, moves a universe to a card, and rescues it from a GPU that has failed.
//!
//! The library's `Simulator` uses all of that. The window has its device open already, and needs only the rescue.
//! The two differ in how they remember their past, which they offer as a [`Replayable`].

use std::time::Duration;

use super::cpu::CpuOptions;
use super::payoff::{card_pays_for_rest, card_pays_for_soup};
use super::{Backend, EngineChoice, EngineOptions, Universe};
use crate::error::{Error, Result, Watch};

/// A universe together with enough of its past to make it again.
pub(crate) trait Replayable {
    fn universe(&mut self) -> &mut Universe;

    /// Replaces the universe by one on `backend`, in the last generation that it is known to have reached.
    /// Nothing can be read from the old one.
    fn replay_on(&mut self, backend: &Backend, watch: Watch) -> Result<()>;
}

/// Opens a card, if there is one.
pub(crate) type CardOpener = Box<dyn FnOnce() -> Option<Backend> + Send>;

pub(crate) struct Supervisor {
    cpu: Backend,
    /// This is there until the work has moved to a card, if it is to do so once that pays.
    open_card: Option<CardOpener>,
}

impl Supervisor {
    pub fn new(cpu: Backend, open_card: Option<CardOpener>) -> Self {
        Self { cpu, open_card }
    }

    /// Also returns the backend to start on. Only a soup, of `soup_cells`, is known beforehand to pay
    /// for a card. Under `auto`, anything else starts on the CPU.
    pub fn for_options(options: &EngineOptions, soup_cells: Option<u128>) -> Result<(Self, Backend)> {
        let switches = options.engine == EngineChoice::Auto && !options.names_a_gpu();
        let allowed = |backend: Backend| if switches { backend.automatic() } else { backend };
        let cpu = allowed(options.backend(EngineChoice::Cpu)?);
        let threads = options.threads.unwrap_or(CpuOptions::default().threads).get();
        let is_large_soup =
            soup_cells.is_some_and(|cells| card_pays_for_soup(cells, options.expected_generations, threads));
        if !switches || is_large_soup {
            return Ok((Self::new(cpu, None), allowed(options.backend(options.engine)?)));
        }
        let options = options.clone();
        let open_card = move || Backend::card().map(|card| options.limit(card).automatic());
        Ok((Self::new(cpu.clone(), Some(Box::new(open_card))), cpu))
    }

    pub fn cpu(&self) -> &Backend {
        &self.cpu
    }

    /// To be called when the CPU has just stepped `done` generations in `time`. Returns a copy of the
    /// universe on a card, if there is one with room for it and the `remaining` generations pay for it.
    pub fn offer_card(
        &mut self,
        universe: &mut Universe,
        done: u64,
        time: Duration,
        remaining: u64,
    ) -> Option<Universe> {
        let pays = || universe.stays_dense() && card_pays_for_rest(done, time, remaining, universe.packed_size());
        let open_card = self.open_card.take_if(|_| pays())?;
        universe.transferred(&open_card()?, universe.topology(), &mut |_| Ok(())).ok()
    }

    /// If `error` is the GPU's fault, moves the work to the CPU and returns what to tell the user. Any
    /// other error is given back.
    pub fn rescue(&self, work: &mut impl Replayable, error: Error, was_stepping: bool, watch: Watch) -> Result<String> {
        let universe = work.universe();
        let Some(has_failed) = universe.backend().device().map(|gpu| gpu.check().is_err()) else { return Err(error) };
        // A limit that the user has set holds for the CPU as well.
        let has_outgrown_the_card = matches!(error, Error::TooLarge(_)) && was_stepping && !self.cpu.has_memory_limit();
        let cpu = if universe.backend().is_automatic() { self.cpu.clone().automatic() } else { self.cpu.pinned() };
        if has_failed {
            work.replay_on(&cpu, watch).map_err(|cause| match cause {
                Error::Cancelled => cause,
                _ => Error::Gpu(format!("{error}. The CPU engine could not take over: {cause}")),
            })?;
        } else if has_outgrown_the_card {
            *universe = universe.transferred(&cpu, universe.topology(), watch).map_err(|_| error.clone())?;
        } else {
            return Err(error);
        }
        Ok(format!("{error}. The CPU engine has taken over at generation {}.", work.universe().generation()))
    }
}
