//! The tunable parameters of the step kernel, and their defaults for each kind of adapter.

use lifescope_core::platform::parallel::all_cores;
use lifescope_core::rule::{Basis, Program};
use lifescope_graphics::gpu::{AMD_ID, NVIDIA_ID, is_software};
use serde::{Deserialize, Serialize};
use wgpu::{AdapterInfo, DeviceType};

use crate::tiled::TILE_HEIGHT;

/// The maker of a card, as far as the kernel cares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vendor {
    Nvidia,
    Amd,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Variant {
    /// The most generations in a dispatch, which is one of [`Self::DEPTHS`]. The halo is as many cells wide.
    pub depth: u32,
    /// About how many threads the hardware runs at once.
    pub threads: u32,
    pub workgroup_size: u32,
    pub basis: Basis,
    /// Whether a thread asks for its next rows before it steps the present ones.
    pub loads_ahead: bool,
    /// Whether the turns that fill the pipeline have code of their own, which is quicker but much longer.
    pub unrolls_warm_up: bool,
    /// Whether it is shaped for a software adapter, which has few wide threads on the host's own cores.
    pub software: bool,
}

impl Variant {
    /// A deeper pipeline moves less memory, but needs more registers and a wider halo.
    pub const DEPTHS: [u32; 2] = [6, 12];

    pub const SOFTWARE: Self = Self {
        depth: 12,
        threads: 64,
        workgroup_size: 16,
        basis: Basis::TwoInput,
        loads_ahead: false,
        unrolls_warm_up: false,
        software: true,
    };

    /// What a discrete card of this make gets.
    pub const fn for_card(vendor: Vendor) -> Self {
        let any_card = Self {
            depth: 6,
            threads: 1 << 16,
            workgroup_size: 64,
            unrolls_warm_up: true,
            software: false,
            ..Self::SOFTWARE
        };
        match vendor {
            Vendor::Nvidia => Self { basis: Basis::ThreeInput, workgroup_size: 32, loads_ahead: true, ..any_card },
            Vendor::Amd => Self { basis: Basis::Fused, ..any_card },
            Vendor::Other => any_card,
        }
    }

    pub fn default_for(info: &AdapterInfo) -> Self {
        if is_software(info) {
            return Self { threads: 32 * all_cores().get() as u32, ..Self::SOFTWARE };
        }
        let mut variant = Self::for_card(match info.vendor {
            NVIDIA_ID => Vendor::Nvidia,
            AMD_ID => Vendor::Amd,
            _ => Vendor::Other,
        });
        if info.device_type == DeviceType::IntegratedGpu {
            variant.threads /= 4;
        }
        // Without a DXC library, DirectX falls back on FXC, which takes 15 s for the long kernel and 4 s for the short.
        variant.unrolls_warm_up = info.backend != wgpu::Backend::Dx12;
        variant
    }

    /// The generations in a dispatch for a rule. Every stage of the pipeline repeats its circuits
    /// and holds its planes, so a large rule would not fit the registers or compile in good time.
    pub(super) fn depth_for(&self, program: &Program) -> u32 {
        if program.planes >= 3 || program.size() >= 40 { Self::DEPTHS[0] } else { self.depth }
    }

    /// Loading ahead takes 24 registers a plane, and beyond two planes a thread has none to spare.
    pub(super) fn loads_ahead_with(&self, planes: usize) -> bool {
        self.loads_ahead && planes <= 2
    }

    /// A bit of each component is four cells.
    pub(super) fn halo_bits(&self) -> u32 {
        self.depth.div_ceil(4)
    }

    pub(crate) fn tile_width(&self) -> i64 {
        128 - 8 * i64::from(self.halo_bits())
    }

    /// How many rows each thread steps, when a dispatch has `awake_rows` in all its tiles.
    ///
    /// Each thread repeats `2 * depth` rows of halo, so it takes as many rows as still fill the hardware.
    pub(crate) fn rows_per_thread(&self, awake_rows: u64) -> u32 {
        let tile_height = TILE_HEIGHT as u32;
        let (fewest, most) = if self.software { (tile_height / 2, tile_height) } else { (16, tile_height / 2) };
        let fills_the_hardware = |rows: u32| {
            // A card idles while its last threads finish, so long strips must fill it twice over.
            let fillings = if rows > 32 && !self.software { 2 } else { 1 };
            awake_rows / u64::from(rows) >= fillings * u64::from(self.threads)
        };
        let mut rows = most;
        while rows > fewest && !fills_the_hardware(rows) {
            rows /= 2;
        }
        rows
    }
}
