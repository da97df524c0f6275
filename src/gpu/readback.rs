//! Brings buffers back from a device: asked for now, and collected later.

use std::sync::{Arc, Mutex, PoisonError};

use futures_channel::oneshot;
use wgpu::{Buffer, BufferAsyncError, BufferUsages, CommandEncoder, SubmissionIndex};

use super::Gpu;
use crate::error::Result;

const SMALLEST_STAGING_BUFFER: u64 = 1 << 12;
/// The most memory that is kept in staging buffers while they are not in use.
const MAX_SPARE_BYTES: u64 = 48 << 20;

/// Staging buffers that wait to be used again, the most recently used last.
#[derive(Default)]
pub(super) struct StagingPool(Mutex<Vec<Buffer>>);

impl StagingPool {
    fn take(&self, gpu: &Gpu, bytes: u64) -> Buffer {
        // Few sizes make it likely that one is spare. A buffer too large to keep gets its exact size.
        let rounded = bytes.max(SMALLEST_STAGING_BUFFER).next_power_of_two();
        let size = if rounded <= MAX_SPARE_BYTES { rounded } else { bytes };
        let mut spare = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match spare.iter().rposition(|buffer| buffer.size() == size) {
            Some(index) => spare.remove(index),
            None => gpu.zeroed::<u8>(size as usize, BufferUsages::MAP_READ | BufferUsages::COPY_DST),
        }
    }

    fn give_back(&self, buffer: Buffer) {
        let mut spare = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        spare.push(buffer);
        while spare.iter().map(Buffer::size).sum::<u64>() > MAX_SPARE_BYTES {
            spare.remove(0);
        }
    }
}

/// Bytes that are on their way from the device.
pub(crate) struct Readback {
    gpu: Arc<Gpu>,
    staging: Buffer,
    bytes: u64,
    submission: SubmissionIndex,
    mapped: oneshot::Receiver<std::result::Result<(), BufferAsyncError>>,
}

impl Readback {
    /// Submits `encoder`, and asks for what will then be in `buffers`, one after another.
    pub fn ask(gpu: &Arc<Gpu>, mut encoder: CommandEncoder, buffers: &[&Buffer]) -> Self {
        let staging = gpu.staging.take(gpu, buffers.iter().map(|buffer| buffer.size()).sum());
        let mut bytes = 0;
        for buffer in buffers {
            encoder.copy_buffer_to_buffer(buffer, 0, &staging, bytes, buffer.size());
            bytes += buffer.size();
        }
        let submission = gpu.submit(encoder);
        let (sender, mapped) = oneshot::channel();
        staging.map_async(wgpu::MapMode::Read, ..bytes, move |result| _ = sender.send(result));
        Self { gpu: gpu.clone(), staging, bytes, submission, mapped }
    }

    /// Waits for the bytes, but not for any work that was submitted after them.
    pub async fn collect<T>(self, decode: impl FnOnce(&[u8]) -> T) -> Result<T> {
        let Self { gpu, staging, bytes, submission, mapped } = self;
        gpu.poll(wgpu::PollType::Wait { submission_index: Some(submission), timeout: None })?;
        let mapping = mapped.await.map_err(|error| gpu.fail(error))?;
        mapping.map_err(|error| gpu.fail(error))?;
        let view = staging.get_mapped_range(..bytes).map_err(|error| gpu.fail(error))?;
        let decoded = decode(&view);
        drop(view);
        staging.unmap();
        gpu.staging.give_back(staging);
        Ok(decoded)
    }
}
