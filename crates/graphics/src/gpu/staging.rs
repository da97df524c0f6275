//! Keeps the buffers through which bytes come back from a device, so that they can be used again.

use std::sync::{Mutex, PoisonError};

use wgpu::{Buffer, BufferUsages};

use super::Owned;

const SMALLEST_STAGING_BUFFER: u64 = 1 << 12;
/// The most memory that is kept in staging buffers while they are not in use.
const MAX_SPARE_BYTES: u64 = 48 << 20;

/// Staging buffers that wait to be used again, the most recently used last.
#[derive(Default)]
pub(super) struct StagingPool(Mutex<Vec<Owned<Buffer>>>);

impl StagingPool {
    pub fn take(&self, device: &wgpu::Device, bytes: u64) -> Owned<Buffer> {
        // Few sizes make it likely that one is spare. A buffer too large to keep gets its exact size.
        let rounded = bytes.max(SMALLEST_STAGING_BUFFER).next_power_of_two();
        let size = if rounded <= MAX_SPARE_BYTES { rounded } else { bytes };
        let mut spare = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match spare.iter().rposition(|buffer| buffer.size() == size) {
            Some(index) => spare.remove(index),
            None => {
                let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
                Owned(device.create_buffer(&wgpu::BufferDescriptor {
                    label: None,
                    size,
                    usage,
                    mapped_at_creation: false,
                }))
            }
        }
    }

    pub fn give_back(&self, buffer: Owned<Buffer>) {
        let mut spare = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        spare.push(buffer);
        while spare.iter().map(|buffer| buffer.size()).sum::<u64>() > MAX_SPARE_BYTES {
            spare.remove(0);
        }
    }
}
