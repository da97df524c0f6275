//! Brings buffers back from a device: asked for now, and collected later.

use std::sync::Arc;

use bytemuck::Pod;
use futures_channel::oneshot;
use lifescope_core::error::Result;
use wgpu::{Buffer, BufferAsyncError, BufferSlice, CommandEncoder, SubmissionIndex};

use super::Gpu;

/// Bytes that are on their way from the device.
pub struct Readback {
    gpu: Arc<Gpu>,
    staging: super::Owned<Buffer>,
    bytes: u64,
    submission: SubmissionIndex,
    mapped: oneshot::Receiver<std::result::Result<(), BufferAsyncError>>,
}

impl Readback {
    /// Submits `encoder`, and asks for what will then be in `slices`, one after another.
    pub fn ask(gpu: &Arc<Gpu>, mut encoder: CommandEncoder, slices: &[BufferSlice]) -> Self {
        let staging = gpu.staging.take(&gpu.device, slices.iter().map(|slice| slice.size()).sum());
        let mut bytes = 0;
        for slice in slices {
            encoder.copy_buffer_to_buffer(slice.buffer(), slice.offset(), &staging, bytes, slice.size());
            bytes += slice.size();
        }
        let submission = gpu.submit(encoder);
        let (sender, mapped) = oneshot::channel();
        staging.map_async(wgpu::MapMode::Read, ..bytes, move |result| _ = sender.send(result));
        Self { gpu: gpu.clone(), staging, bytes, submission, mapped }
    }

    /// Waits for the bytes, but not for any work that was submitted after them.
    pub async fn collect<T>(self, decode: impl FnOnce(&[u8]) -> T) -> Result<T> {
        let Self { gpu, staging, bytes, submission, mapped } = self;
        let until_submission = wgpu::PollType::Wait { submission_index: Some(submission), timeout: None };
        let mapping = gpu.receive(mapped, until_submission).await?;
        mapping.map_err(|error| gpu.fail(error))?;
        let view = staging.get_mapped_range(..bytes).map_err(|error| gpu.fail(error))?;
        let decoded = decode(&view);
        drop(view);
        staging.unmap();
        gpu.staging.give_back(staging);
        Ok(decoded)
    }
}

impl Gpu {
    /// Submits `encoder`, and returns what is then in `buffer`.
    pub async fn read<T: Pod>(self: &Arc<Self>, encoder: CommandEncoder, buffer: &Buffer) -> Result<Vec<T>> {
        Readback::ask(self, encoder, &[buffer.slice(..)]).collect(bytemuck::pod_collect_to_vec).await
    }
}
