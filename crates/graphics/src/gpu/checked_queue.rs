//! Submits compute passes that prove that they ran.
//!
//! On Metal, wgpu counts a failed command buffer as completed. Without the proof, generations would
//! go on advancing over wrong cells.

use std::sync::Arc;

use lifescope_core::error::Result;
use lifescope_shaders::Wgsl;
use wgpu::{BindGroup, Buffer, BufferSlice, BufferUsages, CommandEncoder, ComputePass, ComputePipeline};

use super::{Gpu, Readback};

/// The counter takes this much, so that the results after it stay aligned.
const COUNTER_BYTES: usize = 16;

pub struct CheckedQueue {
    gpu: Arc<Gpu>,
    /// The device adds one to this at the end of each pass.
    counter: Buffer,
    passes_submitted: u32,
    sentinel: ComputePipeline,
    sentinel_arguments: BindGroup,
}

impl CheckedQueue {
    pub fn new(gpu: Arc<Gpu>) -> Self {
        let counter = gpu.zeroed::<u8>(COUNTER_BYTES, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        let sentinel = gpu.pipeline(Wgsl::file("shared/sentinel").into(), "count_pass", None);
        let sentinel_arguments = gpu.bind(&sentinel.get_bind_group_layout(0), [counter.as_entire_binding()]);
        Self { gpu, counter, passes_submitted: 0, sentinel, sentinel_arguments }
    }

    /// Submits the dispatches that `record` makes. The future gives what `decode` makes of the
    /// `results`, laid end to end. It fails if this pass or an earlier one did not run.
    pub fn submit<T, D: FnOnce(&[u8]) -> T>(
        &mut self,
        record: impl FnOnce(&mut ComputePass),
        results: &[BufferSlice],
        decode: D,
    ) -> Receipt<D> {
        let encoder = self.encode(record);
        let buffers = [&[self.counter.slice(..)], results].concat();
        let readback = Readback::ask(&self.gpu, encoder, &buffers);
        Receipt { gpu: self.gpu.clone(), readback, passes_expected: self.passes_submitted, decode }
    }

    fn encode(&mut self, record: impl FnOnce(&mut ComputePass)) -> CommandEncoder {
        let mut encoder = self.gpu.encoder();
        let mut pass = encoder.begin_compute_pass(&Default::default());
        record(&mut pass);
        pass.set_pipeline(&self.sentinel);
        pass.set_bind_group(0, &self.sentinel_arguments, &[]);
        pass.dispatch_workgroups(1, 1, 1);
        drop(pass);
        self.passes_submitted = self.passes_submitted.wrapping_add(1);
        encoder
    }
}

/// Stands for a pass that has been submitted.
pub struct Receipt<D> {
    gpu: Arc<Gpu>,
    readback: Readback,
    passes_expected: u32,
    decode: D,
}

impl<T, D: FnOnce(&[u8]) -> T> Receipt<D> {
    pub async fn collect(self) -> Result<T> {
        let Self { gpu, readback, passes_expected, decode } = self;
        let check_and_decode = |bytes: &[u8]| {
            let (counter, results) = bytes.split_at(COUNTER_BYTES);
            counter.starts_with(&passes_expected.to_le_bytes()).then(|| decode(results))
        };
        let decoded = readback.collect(check_and_decode).await?;
        decoded.ok_or_else(|| gpu.fail("it reported work as done that it had not done"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[ignore = "needs a graphics adapter"]
    fn a_pass_that_never_ran_fails_the_device() {
        let gpu = Arc::new(Gpu::open(&crate::gpu::find_adapter(None).unwrap()).unwrap());
        let mut queue = CheckedQueue::new(gpu.clone());
        assert_eq!(pollster::block_on(queue.submit(|_| {}, &[], |_| ()).collect()), Ok(()));
        drop(queue.encode(|_| {}));
        let error = pollster::block_on(queue.submit(|_| {}, &[], |_| ()).collect()).unwrap_err();
        assert!(error.to_string().contains("had not done") && gpu.check().is_err(), "{error}");
    }
}
