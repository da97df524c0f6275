//! A device whose failures come back as errors and not as panics.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use bytemuck::Pod;
use futures_channel::oneshot;
use lifescope_core::error::{Error, Result};
use lifescope_core::platform::panics::catch_panic;
use lifescope_core::platform::threads::{block_on, sleep};
use wgpu::{Buffer, BufferUsages, CommandEncoder, ComputePipeline, PollError, PollType, SubmissionIndex};

use super::staging::StagingPool;
use super::{Owned, check_not_forked};

/// Editing a rule compiles a shader with every click, so the cache is emptied at this size.
const MAX_CACHED_PIPELINES: usize = 128;

/// Makes the error for something that wgpu or the window system has refused.
pub fn failure(cause: impl std::fmt::Display) -> Error {
    Error::Gpu(cause.to_string())
}

pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub info: wgpu::AdapterInfo,
    pub(super) staging: StagingPool,
    /// The first thing that went wrong. Later errors are its consequences.
    failure: Arc<OnceLock<String>>,
    /// Explains any failure, even one that was noticed first.
    loss: Arc<OnceLock<String>>,
    /// By source and entry point.
    pipelines: Mutex<HashMap<(String, &'static str), ComputePipeline>>,
}

impl Gpu {
    /// Opens a device with the adapter's real limits.
    pub fn open(adapter: &wgpu::Adapter) -> Result<Self> {
        Self::with_limits(adapter, adapter.limits())
    }

    pub fn with_limits(adapter: &wgpu::Adapter, required_limits: wgpu::Limits) -> Result<Self> {
        let info = adapter.get_info();
        let descriptor = wgpu::DeviceDescriptor { label: Some("lifescope"), required_limits, ..Default::default() };
        let request = || block_on(adapter.request_device(&descriptor)).map_err(|error| error.to_string());
        let (device, queue) = catch_panic(request).flatten().map_err(|cause| {
            // wgpu calls every refusal by a driver a lost device, even of one that never existed.
            let cause = if cause.contains("is lost") { "its driver refused to create a device" } else { &cause };
            Error::Gpu(format!("cannot open {}: {cause}", super::describe(&info)))
        })?;
        let failure = Arc::new(OnceLock::new());
        let loss = Arc::new(OnceLock::new());
        let on_error = failure.clone();
        let on_loss = loss.clone();
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| _ = on_error.set(error.to_string())));
        device.set_device_lost_callback(move |reason, detail| {
            _ = on_loss.set(format!("the device was lost ({reason:?}) {detail}").trim_end().to_owned());
        });
        #[cfg(target_family = "wasm")]
        let info = super::browser::adopt(&device, info);
        Ok(Self {
            adapter: adapter.clone(),
            device,
            queue,
            info,
            staging: StagingPool::default(),
            failure,
            loss,
            pipelines: Mutex::default(),
        })
    }

    /// Fails if anything done with the device has.
    pub fn check(&self) -> Result<()> {
        check_not_forked()?;
        if self.failure.get().is_some() {
            return self.poll(PollType::Poll);
        }
        self.recorded_failure()
    }

    /// Lets the device report finished work, waiting for it if `how_long` says so. Nothing else polls it.
    pub fn poll(&self, how_long: PollType) -> Result<()> {
        check_not_forked()?;
        let poll = |how_long: PollType| {
            self.guard(|| match self.device.poll(how_long) {
                // No wait of ours has a time limit, but WebGL gives up at once.
                Ok(_) | Err(PollError::Timeout) => Ok(()),
                Err(error) => Err(self.fail(error)),
            })
        };
        if poll(how_long).is_err() || self.failure.get().is_some() {
            // A loss is only reported once the device has been polled to the end of its work.
            _ = poll(PollType::wait_indefinitely());
        }
        self.recorded_failure()
    }

    /// Runs `work`, which uses the device. When a driver loses a device, wgpu and egui's renderer
    /// panic, and that becomes the device's failure.
    pub fn guard<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        check_not_forked()?;
        catch_panic(work).unwrap_or_else(|message| Err(self.fail(message)))
    }

    /// Notes that the device can no longer be trusted, and returns the error to report.
    pub(super) fn fail(&self, cause: impl std::fmt::Display) -> Error {
        self.error(self.failure.get_or_init(|| cause.to_string()))
    }

    fn recorded_failure(&self) -> Result<()> {
        match self.loss.get().or(self.failure.get()) {
            Some(cause) => Err(self.error(cause)),
            None => Ok(()),
        }
    }

    /// Without a `layout`, the shader's own bindings give it.
    pub fn pipeline(
        &self,
        source: String,
        entry: &'static str,
        layout: Option<&wgpu::PipelineLayout>,
    ) -> ComputePipeline {
        let mut pipelines = self.pipelines.lock().unwrap_or_else(PoisonError::into_inner);
        if pipelines.len() >= MAX_CACHED_PIPELINES {
            pipelines.clear();
        }
        let compile = |(source, _): &(String, &str)| {
            self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(entry),
                layout,
                module: &self.shader(entry, source),
                entry_point: Some(entry),
                compilation_options: Default::default(),
                cache: None,
            })
        };
        pipelines.entry((source, entry)).or_insert_with_key(compile).clone()
    }

    pub fn shader(&self, label: &str, source: &str) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(source.into());
        self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source })
    }

    /// A bind group whose bindings are numbered from 0.
    pub fn bind<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entries =
            Vec::from_iter((0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }));
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }

    pub fn texture(
        &self,
        [width, height]: [u32; 2],
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> Owned<wgpu::Texture> {
        Owned(self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        }))
    }

    /// Runs `allocate`, and gives `None` if the adapter had no memory for it.
    pub async fn try_allocate<T>(&self, allocate: impl FnOnce() -> T) -> Option<T> {
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let allocated = allocate();
        scope.pop().await.is_none().then_some(allocated)
    }

    pub fn upload<T: Pod>(&self, contents: &[T], usage: BufferUsages) -> Buffer {
        // Not `create_buffer_init`, which panics once the device is lost.
        let buffer = self.zeroed::<T>(contents.len(), usage | BufferUsages::COPY_DST);
        self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(contents));
        buffer
    }

    /// A buffer of `count` zeroed values.
    pub fn zeroed<T: Pod>(&self, count: usize, usage: BufferUsages) -> Buffer {
        let size = (count * size_of::<T>()) as u64;
        self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
    }

    pub fn encoder(&self) -> CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    pub fn submit(&self, encoder: CommandEncoder) -> SubmissionIndex {
        self.queue.submit([encoder.finish()])
    }

    /// Submits `encoder`, and waits for it and everything before it.
    pub async fn finish(&self, encoder: CommandEncoder) -> Result<()> {
        self.submit(encoder);
        let (sender, done) = oneshot::channel();
        self.queue.on_submitted_work_done(move || _ = sender.send(()));
        self.receive(done, PollType::wait_indefinitely()).await
    }

    /// Gives what a callback sends once the device has worked for as long as `how_long` says.
    pub(super) async fn receive<T>(&self, answer: oneshot::Receiver<T>, how_long: PollType) -> Result<T> {
        self.poll(how_long)?;
        if self.info.backend == wgpu::Backend::Gl {
            return self.keep_polling_for(answer);
        }
        let answer = answer.await.map_err(|error| self.fail(error));
        self.recorded_failure().and(answer)
    }

    /// WebGL can neither wait nor call back by itself.
    fn keep_polling_for<T>(&self, mut answer: oneshot::Receiver<T>) -> Result<T> {
        loop {
            if let Some(answer) = answer.try_recv().map_err(|error| self.fail(error))? {
                return Ok(answer);
            }
            sleep(Duration::from_millis(1));
            self.poll(PollType::Poll)?;
        }
    }

    fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::Gpu(format!("{} failed: {cause}", super::name_of(&self.info)))
    }
}
