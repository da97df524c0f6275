//! Finds the adapter for a native window.

use std::sync::Arc;

use lifescope_core::error::Result;
use lifescope_graphics::gpu::{self, failure};
use wgpu::{Adapter, Backends, Instance, InstanceDescriptor, Surface};
use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

/// Gives `open` the adapter that `wanted` names, or the best that can draw in the window.
pub(in crate::app) fn with_adapter<T>(
    window: &Arc<Window>,
    display: &OwnedDisplayHandle,
    wanted: Option<&str>,
    open: impl Fn(Instance, Surface<'static>, Adapter) -> Result<T>,
) -> Result<T> {
    let among = |apis: Backends| {
        let descriptor = InstanceDescriptor::new_with_display_handle_from_env(Box::new(display.clone()));
        let (instance, adapters) = gpu::start_apis(descriptor, apis)?;
        // Without any adapter the surface fails too, but less helpfully.
        gpu::choose_adapter(adapters.clone(), wanted)?;
        let surface = instance.create_surface(window.clone()).map_err(failure)?;
        let usable = adapters.into_iter().filter(|adapter| wanted.is_some() || adapter.is_surface_supported(&surface));
        let adapter = gpu::choose_adapter(usable.collect(), wanted)?;
        open(instance, surface, adapter)
    };
    let [first, last] = gpu::API_GROUPS;
    among(first).or_else(|_| among(first | last))
}

/// Returns a function that finds the window's adapter again, for another device.
pub(in crate::app) fn finder_of(adapter: &Adapter) -> impl Fn() -> Result<Adapter> + use<> {
    let adapter = adapter.clone();
    move || Ok(adapter.clone())
}

/// A native device tells of its loss by itself.
pub(in crate::app) fn has_lost_context() -> bool {
    false
}
