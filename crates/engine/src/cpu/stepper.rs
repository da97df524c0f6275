//! Hands the tiles of a pass to the kernel of the rule's family, on one thread or on all.

use lifescope_core::rule::{Effort, Family, Rule};

use super::kernel::Kernel;
use super::pass::{Pass, Task};
use super::plane::TURN;
use super::range::{RangeKernel, SmallSquareKernel};
use super::row::{HALO, PAYLOAD};
use super::simd::Isa;
use super::strip::Strip;
use super::table::TableKernel;
use crate::tiled::{Region, most_tiles_in_region};

pub(super) enum Stepper {
    Circuits(Box<Kernel>),
    Table(TableKernel),
    SmallSquare(SmallSquareKernel),
    Range(RangeKernel),
}

impl Stepper {
    pub fn new(isa: Isa, rule: &Rule, effort: Effort) -> Self {
        if let Some(rule) = rule.as_circuits() {
            return Self::Circuits(Box::new(Kernel::new(isa, &rule, effort, TURN)));
        }
        match rule.family() {
            Family::Square(_) => unreachable!("it has circuits"),
            Family::Table(rule) => Self::Table(TableKernel::new(isa, rule.clone())),
            Family::Range(rule) if SmallSquareKernel::suits(rule) => {
                Self::SmallSquare(SmallSquareKernel::new(isa, rule))
            }
            Family::Range(rule) => Self::Range(RangeKernel::new(isa, rule)),
        }
    }

    /// Returns the generations in a full pass.
    pub fn stride(&self) -> u64 {
        if let Self::SmallSquare(_) | Self::Range(_) = self { 1 } else { HALO as u64 }
    }

    /// Returns the memory that each thread works in, where that is more than a few rows.
    pub(crate) fn bytes_per_thread(&self) -> u64 {
        match self {
            Self::Circuits(_) | Self::SmallSquare(_) => 0,
            Self::Table(_) => TableKernel::BYTES_PER_THREAD,
            Self::Range(kernel) => kernel.bytes_per_thread(),
        }
    }

    /// Returns how many jobs one thread takes at a time, at most.
    pub(crate) fn jobs_at_once(&self) -> usize {
        let Self::Range(kernel) = self else { return 1 };
        let [across, down] = most_tiles_in_region(PAYLOAD, kernel.margin());
        (across * down) as usize
    }

    /// Takes better circuits if they have been found, and returns whether it did.
    pub fn improve(&mut self) -> bool {
        if let Self::Circuits(kernel) = self { kernel.improve() } else { false }
    }

    pub fn step(&self, pass: &Pass, tasks: Vec<Task>) {
        match self {
            Self::Circuits(kernel) => {
                pass.for_each(tasks, |task| Strip::new(pass, task.job.slot).step(kernel, pass, task))
            }
            Self::Table(kernel) => pass.for_each(tasks, |task| kernel.step_tile(pass, task)),
            Self::SmallSquare(kernel) => pass.for_each(tasks, |task| kernel.step_tile(pass, task)),
            Self::Range(kernel) => {
                let regions = Region::group(pass.tiles, tasks, |task| task.job, kernel.margin());
                pass.for_each(regions, |region| kernel.step_region(pass, region));
            }
        }
    }
}
