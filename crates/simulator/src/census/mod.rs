//! Separates cells into objects as Catagolue does, and names them.
//!
//! The cells are stepped a few generations, and those that ever live make the **envelope**. Its connected parts are
//! **clusters**. A cluster that repeats on its own is split into the **objects** that do not need each other.

mod apgcode;
mod ash;
mod catalogue;
mod class;
mod cluster;
mod evolution;
mod field;
mod inventory;
mod long_periods;
mod names;
mod orientation;
mod patch;
mod short_periods;
mod small_cluster;
mod sorter;
mod splitting;
mod stepper;
#[cfg(test)]
mod tests;
mod whole_code;

pub use ash::{AshSorter, KnownShape, merge_nearby, stepped_bitmaps};
pub(crate) use class::canonical_code;
pub use class::{Class, Motion, pattern_of};
pub use field::{Field, LooseCells};
pub use inventory::{Inventory, KindCount};
use lifescope_core::error::{ProgressFn, Result};
pub use names::{is_rare, name_of, rarity_of};
pub(crate) use orientation::Orientation;
pub use stepper::Stepper;
pub(crate) use whole_code::code_of_whole;

const COUNTING: &str = "counting the objects";

/// How thorough a census is, and what it may use.
#[derive(Clone, Copy)]
pub struct CensusOptions {
    pub threads: usize,
    /// The places of this many objects of each kind are kept.
    pub places: usize,
    /// No period beyond this is looked for. Below 32, only small objects with a period of up to 4 are found.
    pub longest_period: u64,
    /// Whether the area of every resting object is kept, and not only that of all together.
    pub keeps_sweeps: bool,
}

impl Default for CensusOptions {
    fn default() -> Self {
        Self { threads: 1, places: 1000, longest_period: u64::MAX, keeps_sweeps: false }
    }
}

/// Lists the objects in `field`.
pub fn take_census(
    field: &mut dyn Field,
    stepper: &Stepper,
    options: CensusOptions,
    on_progress: ProgressFn,
) -> Result<Inventory> {
    let mut memory = field.memory().buffer();
    let mut inventory = short_periods::survey(field, stepper, options, &mut memory, on_progress)?;
    long_periods::complete(&mut inventory, field, stepper, options.longest_period, &mut memory, &mut |_| {
        on_progress(1.0)
    })?;
    Ok(inventory)
}
