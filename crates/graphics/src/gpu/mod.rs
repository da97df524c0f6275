//! Adapters, devices and readback.

mod adapters;
#[cfg(target_family = "wasm")]
mod browser;
mod checked_queue;
mod device;
mod forking;
mod owned;
mod readback;
mod staging;

use adapters::name_of;
pub use adapters::{
    API_GROUPS, all_adapters, can_compute, choose_adapter, describe, find_adapter, is_software, start_apis,
};
pub use checked_queue::CheckedQueue;
pub use device::{Gpu, failure};
pub use forking::check_not_forked;
pub use owned::Owned;
pub use readback::Readback;

/// These are the makers' numbers on the PCI bus.
pub const NVIDIA_ID: u32 = 0x10de;
pub const AMD_ID: u32 = 0x1002;
