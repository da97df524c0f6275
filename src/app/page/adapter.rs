//! Finds the adapters of a web page: WebGPU's, or else WebGL2's, which only draws.

use std::sync::Arc;

use lifescope_core::error::Result;
use lifescope_core::platform::threads::block_on;
use lifescope_graphics::gpu::{can_compute, failure};
use web_sys::OffscreenCanvas;
use wgpu::{Adapter, Backends, Instance, InstanceDescriptor, RequestAdapterOptions, Surface, SurfaceTarget};
use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

use super::dom;

/// Gives `open` the best adapter that can draw in the window. A browser does not let us choose.
pub(in crate::app) fn with_adapter<T>(
    _: &Arc<Window>,
    _: &OwnedDisplayHandle,
    _wanted: Option<&str>,
    open: impl Fn(Instance, Surface<'static>, Adapter) -> Result<T>,
) -> Result<T> {
    let on_canvas =
        |instance: &Instance| instance.create_surface(SurfaceTarget::Canvas(dom::canvas())).map_err(failure);
    // A canvas keeps the API that it is first used with, so it is left alone until WebGPU has an adapter.
    let with_webgpu = || {
        let instance = start(Backends::BROWSER_WEBGPU);
        let adapter = request(&instance, None)?;
        let surface = on_canvas(&instance)?;
        open(instance, surface, adapter)
    };
    let with_webgl = || {
        let instance = start(Backends::GL);
        let surface = on_canvas(&instance)?;
        let adapter = request(&instance, Some(&surface))?;
        open(instance, surface, adapter)
    };
    with_webgpu().or_else(|_| with_webgl())
}

/// Returns a function that finds the window's adapter again. A browser's adapter opens only one device.
pub(in crate::app) fn finder_of(adapter: &Adapter) -> fn() -> Result<Adapter> {
    if can_compute(adapter) { || request(&start(Backends::BROWSER_WEBGPU), None) } else { webgl_out_of_sight }
}

/// Every device of WebGL's belongs to a canvas.
fn webgl_out_of_sight() -> Result<Adapter> {
    let canvas = OffscreenCanvas::new(1, 1).map_err(|_| failure("this browser cannot draw out of sight"))?;
    let instance = start(Backends::GL);
    let surface = instance.create_surface(SurfaceTarget::OffscreenCanvas(canvas)).map_err(failure)?;
    request(&instance, Some(&surface))
}

fn start(backends: Backends) -> Instance {
    Instance::new(InstanceDescriptor { backends, ..InstanceDescriptor::new_without_display_handle() })
}

fn request(instance: &Instance, compatible_surface: Option<&Surface>) -> Result<Adapter> {
    let power_preference = wgpu::PowerPreference::HighPerformance;
    let options = RequestAdapterOptions { power_preference, compatible_surface, ..Default::default() };
    block_on(instance.request_adapter(&options)).map_err(failure)
}
