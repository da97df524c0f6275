//! The one place that decides what `auto` means. The change between HashLife and a dense engine is the engine's own.

use std::time::Duration;

use lifescope_core::error::Result;
use lifescope_core::platform::threads::lock;
use lifescope_engine::{Backend, Frames, Universe};

use super::payoff::{card_pays_for_rest, card_pays_for_soup};
use super::{Context, EngineChoice};
use crate::search::MANY_SOUPS;

/// Graphics drivers take about this much memory once they are loaded.
const DRIVER_BYTES: u64 = 128 << 20;

/// When `auto` uses the GPU.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CardUse {
    /// The user has named an adapter, so `auto` means the GPU engine and no other.
    Always,
    /// A window has loaded the drivers already, so a card costs little to open.
    FromTheStart,
    /// The work must be long enough to pay for opening a card.
    WhenItPays,
    /// The adapter is known to be slower than the CPU.
    Never,
}

impl Context {
    /// Tells whether `auto` is known to leave the GPU alone.
    #[doc(hidden)]
    pub fn prefers_cpu(&self) -> bool {
        self.card_use == CardUse::Never
    }

    /// Returns the backend that a universe starts on. Only a soup, of `soup_cells`, is known beforehand to pay for a card.
    pub(crate) fn first_backend(&self, soup_cells: Option<u128>) -> Result<Backend> {
        Ok(match (self.options.engine, self.card_use) {
            (EngineChoice::Gpu, _) | (EngineChoice::Auto, CardUse::Always) => self.gpu()?,
            (EngineChoice::Cpu, _) => self.cpu.clone(),
            (EngineChoice::HashLife, _) => self.cpu.as_hashlife(),
            (EngineChoice::Reference, _) => Backend::reference().with_resources_of(&self.cpu),
            (EngineChoice::Auto, CardUse::FromTheStart) => self.gpu()?.automatic(),
            (EngineChoice::Auto, CardUse::Never) => self.cpu.on_auto(),
            (EngineChoice::Auto, CardUse::WhenItPays) => {
                let generations = self.options.expected_generations;
                let large_soup =
                    soup_cells.filter(|&cells| card_pays_for_soup(cells, generations, self.threads().get()));
                let bytes = large_soup.map(|cells| (cells / 4).try_into().unwrap_or(u64::MAX));
                bytes.and_then(|bytes| self.open_card(bytes)).unwrap_or_else(|| self.cpu.on_auto())
            }
        })
    }

    /// Returns the backend for a search of this many soups.
    pub(crate) fn search_backend(&self, soups: u64) -> Result<Backend> {
        let may_take_a_card = self.options.engine == EngineChoice::Auto && self.card_use == CardUse::WhenItPays;
        let card = (may_take_a_card && soups >= MANY_SOUPS).then(|| self.open_card(0)).flatten();
        card.map_or_else(|| self.first_backend(None), Ok)
    }

    /// Returns the backend for a batch of so many cells.
    pub(crate) fn batch_backend(&self, cells: u128, frames: Frames) -> Result<Backend> {
        // Each frame is a wait for the card, and is unpacked by one thread.
        const GENERATIONS_PER_FRAME: u64 = 256;
        let generations = frames.generations();
        let card_pays = generations / frames.count as u64 >= GENERATIONS_PER_FRAME
            && card_pays_for_soup(cells, generations, self.threads().get());
        match (self.options.engine, self.card_use) {
            (EngineChoice::Auto, CardUse::FromTheStart | CardUse::WhenItPays) if card_pays => {
                Ok(self.open_card(0).unwrap_or_else(|| self.cpu.clone()))
            }
            (EngineChoice::Auto, CardUse::FromTheStart | CardUse::WhenItPays) => Ok(self.cpu.clone()),
            _ => self.first_backend(None),
        }
    }

    /// Returns the backend for copies that are followed a generation at a time, at which the CPU is quicker than a card.
    pub(crate) fn following_backend(&self) -> Backend {
        if self.options.engine == EngineChoice::Cpu { self.cpu.clone() } else { self.cpu.on_auto() }
    }

    /// Tells whether the `remaining` generations pay for a card, when the CPU has just stepped `done` of them in `time`.
    pub(crate) fn card_pays(&self, universe: &Universe, done: u64, time: Duration, remaining: u64) -> bool {
        self.options.engine == EngineChoice::Auto
            && self.card_use == CardUse::WhenItPays
            && !universe.backend().may_use_a_gpu()
            && universe.stays_dense()
            && card_pays_for_rest(done, time, remaining, universe.packed_size())
    }

    /// Merely looking for a card loads the drivers. That is not done if it would crowd out cells that take `bytes`.
    pub(crate) fn open_card(&self, bytes: u64) -> Option<Backend> {
        let memory = self.cpu.memory();
        // By default the cells need no room here, since a card has its own.
        let has_room = memory.is_default() || memory.spare().saturating_sub(bytes) >= 4 * DRIVER_BYTES;
        if !has_room || !lock(&self.drivers).resize(DRIVER_BYTES) {
            return None;
        }
        Some(self.gpu.card()?.with_resources_of(&self.cpu).automatic())
    }
}
