//! What the card has done in a search, and what that has cost.

use std::time::Duration;

use lifescope_core::text::grouped;
use lifescope_engine::gpu::SoupTotals;
use serde_json::{Value, json};

/// The card's part in a search. Apart from the times, the figures for each soup hardly depend on the adapter.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GpuWork {
    pub(super) totals: SoupTotals,
    /// The host's processor has spent this long on adding up counts, and on soups that were handed back.
    pub(super) host_time: Duration,
    /// It has spent this long on submitting work, if the system tells.
    pub(super) driver_time: Option<Duration>,
}

impl GpuWork {
    /// The soups that the card has counted or handed back.
    pub fn soups(&self) -> u64 {
        self.totals.soups
    }

    /// The soups that the card has handed back for the CPU to count.
    pub fn handed_back(&self) -> u64 {
        self.totals.handed_back
    }
}

#[doc(hidden)]
impl GpuWork {
    /// Returns what has been done since an `earlier` moment of the same search.
    pub fn since(&self, earlier: &Self) -> Self {
        let (now, then) = (self.totals, earlier.totals);
        Self {
            totals: SoupTotals {
                soups: now.soups - then.soups,
                handed_back: now.handed_back - then.handed_back,
                tile_steps: now.tile_steps - then.tile_steps,
                threads: now.threads - then.threads,
                bytes_read: now.bytes_read - then.bytes_read,
            },
            host_time: self.host_time - earlier.host_time,
            driver_time: self.driver_time.map(|time| time - earlier.driver_time.unwrap_or_default()),
        }
    }

    /// Lists the figures for each soup, with their labels.
    pub fn figures(&self) -> Vec<(&'static str, String)> {
        let SoupTotals { handed_back, tile_steps, bytes_read, .. } = self.totals;
        let mut figures = vec![
            ("tile steps a soup", grouped(self.for_each_soup(tile_steps as f64).round() as u64)),
            ("threads busy", format!("{:.1}%", 100.0 * self.threads_busy())),
            ("soups handed back", format!("{:.2}%", 100.0 * self.for_each_soup(handed_back as f64))),
            ("bytes read a soup", format!("{:.0}", self.for_each_soup(bytes_read as f64))),
            ("host's time a soup", format!("{:.2} µs", self.microseconds(self.host_time))),
        ];
        figures.extend(
            self.driver_time.map(|time| ("driver's time a soup", format!("{:.2} µs", self.microseconds(time)))),
        );
        figures
    }

    pub fn to_json(&self) -> Value {
        let SoupTotals { soups, handed_back, tile_steps, bytes_read, .. } = self.totals;
        json!({
            "soups": soups,
            "tile_steps": self.for_each_soup(tile_steps as f64),
            "threads_busy": self.threads_busy(),
            "handed_back": self.for_each_soup(handed_back as f64),
            "bytes_read": self.for_each_soup(bytes_read as f64),
            "host_microseconds": self.microseconds(self.host_time),
            "driver_microseconds": self.driver_time.map(|time| self.microseconds(time)),
        })
    }

    fn threads_busy(&self) -> f64 {
        self.totals.tile_steps as f64 / self.totals.threads.max(1) as f64
    }

    fn microseconds(&self, time: Duration) -> f64 {
        self.for_each_soup(time.as_secs_f64() * 1e6)
    }

    fn for_each_soup(&self, total: f64) -> f64 {
        total / self.totals.soups.max(1) as f64
    }
}
