//! What can be learnt by watching a universe.

mod atlas;
mod curve;
mod cycles;
mod dispersal;
mod following;
mod forecast;
mod growth;
mod identify;
mod leaping;
mod live_cells;
mod look_ahead;
mod objects;
mod progress;
mod quick_look;
mod repeating;
mod series;
mod sweep;
#[cfg(test)]
mod tests;
mod verdict;

pub use atlas::{Atlas, AtlasTile, check_has_atlas};
pub use curve::{CSV_HEADER, Curve};
pub(crate) use forecast::forecast;
pub use forecast::{CellForecast, Fate};
pub(crate) use identify::{Identified, identify};
pub use objects::Label;
pub(crate) use objects::{label_at, objects_of};
pub use sweep::{Spread, Sweep, SweepRow};
pub(crate) use verdict::speed_of;
pub use verdict::{Behaviour, Verdict};
