//! What can be learnt by watching a universe. May import `census` and `engine`; knows nothing of files or egui.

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
mod series;
mod sweep;
#[cfg(test)]
mod tests;
mod verdict;

pub use curve::{CSV_HEADER, Curve};
pub use forecast::{CellForecast, Fate, forecast};
pub use identify::{Identified, identify};
pub use objects::{Label, TIME_TO_TAKE_SHAPE, label_at, objects_of};
pub use sweep::{Spread, Sweep, SweepRow};
pub use verdict::{Behaviour, Verdict};
