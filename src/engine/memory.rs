//! How much memory an engine may take.

use crate::platform::machine::available_memory;

/// The most memory for cells unless the user says otherwise, on this kind of adapter or on none.
pub(super) fn default_memory_limit(adapter: Option<wgpu::DeviceType>) -> u64 {
    match adapter {
        // The card's own memory is limited by its driver.
        Some(wgpu::DeviceType::DiscreteGpu) => u64::MAX,
        // Systems let an integrated GPU have half of the memory.
        Some(wgpu::DeviceType::IntegratedGpu) => available_memory() / 2,
        _ => available_memory() / 4 * 3,
    }
}
