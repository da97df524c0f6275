//! The tunable parameters of the step kernel, and their defaults for each kind of adapter.

use serde::{Deserialize, Serialize};
use wgpu::{AdapterInfo, DeviceType};

use crate::engine::tiled::{BAND_HEIGHT, TILE_HEIGHT};
use crate::gpu::is_software;
use crate::rule::{Basis, Program};

const NVIDIA: u32 = 0x10de;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Variant {
    /// The most generations per dispatch: one of [`Self::DEPTHS`].
    pub depth: u32,
    /// Tiles are shared out among more threads, with fewer rows each, until there are this many.
    pub threads: u32,
    pub basis: Basis,
    /// Shaped for a software adapter, which has few wide threads and runs both sides of a branch.
    pub software: bool,
}

impl Variant {
    /// A deeper pipeline moves less memory, but needs more registers and a wider halo.
    pub const DEPTHS: [u32; 2] = [6, 12];

    pub const DISCRETE: Self = Self { depth: 6, threads: 1 << 13, basis: Basis::Fused, software: false };
    pub const SOFTWARE: Self = Self { depth: 12, threads: 64, basis: Basis::TwoInput, software: true };

    pub fn default_for(info: &AdapterInfo) -> Self {
        match info.device_type {
            _ if is_software(info) => {
                let cores = std::thread::available_parallelism().map_or(1, |cores| cores.get() as u32);
                Self { threads: 32 * cores, ..Self::SOFTWARE }
            }
            _ if info.vendor == NVIDIA => Self { basis: Basis::ThreeInput, threads: 1 << 14, ..Self::DISCRETE },
            DeviceType::DiscreteGpu => Self::DISCRETE,
            _ => Self { threads: 1 << 12, ..Self::DISCRETE },
        }
    }

    /// The generations per dispatch for a rule. Every stage of the pipeline repeats its circuits
    /// and holds its planes, so a large rule would not fit the registers or compile in good time.
    pub(super) fn depth_for(&self, program: &Program) -> u32 {
        match (program.planes, program.size()) {
            (4.., _) => 2,
            (3, _) | (_, 40..) => 6,
            _ => self.depth,
        }
    }

    /// A bit of each component is four cells.
    pub(super) fn halo_bits(&self) -> u32 {
        self.depth.div_ceil(4)
    }

    pub(super) fn tile_width(&self) -> i64 {
        128 - 8 * i64::from(self.halo_bits())
    }

    pub(super) fn workgroup_size(&self) -> u32 {
        if self.software { 16 } else { 64 }
    }

    /// As many rows as still leaves enough threads: each thread repeats `2 * depth` rows of halo.
    pub(super) fn rows_per_thread(&self, jobs: usize) -> u32 {
        let least = if self.software { TILE_HEIGHT / 2 } else { BAND_HEIGHT };
        let parts = self.threads.div_ceil(jobs.max(1) as u32).next_power_of_two();
        (TILE_HEIGHT as u32 / parts).max(least as u32)
    }
}
