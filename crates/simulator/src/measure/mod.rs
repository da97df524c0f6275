//! What can be learnt by watching a universe.

mod atlas;
mod collisions;
mod curve;
mod cycle;
mod cycles;
mod dispersal;
mod following;
mod forecast;
mod growth;
mod identification;
mod identify;
mod leaping;
mod live_cells;
mod look_ahead;
mod objects;
mod outcome;
mod progress;
mod quick_look;
mod repeating;
mod series;
mod sweep;
#[cfg(test)]
mod tests;
mod verdict;

pub use atlas::{Atlas, AtlasTile, check_has_atlas};
pub use collisions::{Collision, Collisions};
pub(crate) use collisions::{collisions_around, outcome_of};
pub use curve::{CSV_HEADER, Curve};
pub use cycle::{CellsOfPeriod, CountRange, Cycle};
pub use forecast::{CellForecast, Fate};
pub(crate) use forecast::{explain, forecast};
pub use identification::Identification;
pub(crate) use identify::{Identified, identify};
pub use objects::Pointed;
pub(crate) use objects::{object_at, objects_of};
pub use outcome::Outcome;
pub use sweep::{Spread, Sweep, SweepRow};
pub(crate) use verdict::speed_of;
pub use verdict::{Behaviour, Verdict};
