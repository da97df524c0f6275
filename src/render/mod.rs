//! Turns a picture of densities into pixels. Knows nothing of engines, winit or egui.

mod offscreen;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
pub(crate) use offscreen::Offscreen;
use wgpu::{BindGroup, BindingResource, Buffer, BufferUsages, RenderPipeline, Texture, TextureFormat, TextureUsages};

use crate::gpu::Gpu;
use crate::grid::{Camera, Colouring, Picture, Point, Rect};
use crate::palette::{Colour, Palette};

const SHADER: &str = include_str!("../../shaders/canvas.wgsl");

/// How the user wants cells to look.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Appearance {
    pub palette: Palette,
    pub colouring: Colouring,
    /// Whether grid lines show close up.
    pub lines: bool,
}

/// All in one frame.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Pictures {
    pub cells: Option<Arc<Picture>>,
    pub activity: Option<Arc<Picture>>,
    /// That of an [`Afterimage`](crate::grid::Afterimage).
    pub memory: Option<Arc<Picture>>,
}

/// What to draw. The pictures may have been made for an earlier camera.
pub(crate) struct Scene<'a> {
    pub pictures: &'a Pictures,
    pub camera: Camera,
    pub extent: Rect,
    pub appearance: Appearance,
    /// Of the rule.
    pub states: u16,
}

/// Mirrors `View` in the shader.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct View {
    live: [f32; 4],
    dead: [f32; 4],
    lines: [f32; 4],
    extent: [f32; 4],
    size: [f32; 2],
    first_sample: [f32; 2],
    first_cell: [f32; 2],
    samples: [f32; 2],
    samples_per_pixel: f32,
    pixels_per_cell: f32,
    faintest: f32,
    activity_gain: f32,
    states: f32,
    padding: [f32; 3],
}

impl View {
    fn new(scene: &Scene) -> Self {
        let Scene { camera, extent, appearance: Appearance { palette, .. }, .. } = *scene;
        let colour = |Colour([red, green, blue]): Colour| [red, green, blue, 255].map(|part| f32::from(part) / 255.0);
        // Everything is counted from the canvas in double precision first, so nothing far out blurs.
        let edge = |cell: Point| camera.cells_to(cell).map(|cells| (cells * camera.zoom()).clamp(-1e5, 1e5) as f32);
        let ([left, top], [right, bottom]) = (edge(extent.corner()), edge(Point::new(extent.right, extent.bottom)));
        let cells_since = |cell: Point| camera.cells_to(cell).map(|cells| -cells);
        let corner = camera.cell_at([0.0; 2]);
        let heavy_line = Point::new(corner.x - corner.x.rem_euclid(10), corner.y - corner.y.rem_euclid(10));
        let mut view = Self {
            live: colour(palette.live),
            dead: colour(palette.dead),
            lines: colour(palette.lines),
            extent: [left, top, right, bottom],
            size: camera.size().map(|side| side as f32),
            first_cell: cells_since(heavy_line).map(|cells| cells as f32),
            samples_per_pixel: 1.0,
            pixels_per_cell: camera.zoom() as f32,
            states: scene.states.into(),
            ..Self::default()
        };
        if let Some(frame) = scene.pictures.cells.as_ref().map(|picture| picture.frame) {
            let cells_per_sample = (1u64 << frame.level) as f64;
            view.first_sample = cells_since(frame.cells().corner()).map(|cells| (cells / cells_per_sample) as f32);
            view.samples = [frame.samples.width() as f32, frame.samples.height() as f32];
            view.samples_per_pixel = (1.0 / (camera.zoom() * cells_per_sample)) as f32;
            view.faintest = (0.09 * frame.level as f32).min(0.3);
            view.activity_gain = if frame.level == 0 { 1.0 } else { 1.8 };
        }
        view
    }
}

/// A texture that follows a picture, and does not shrink while there is one.
struct PictureTexture {
    texture: Texture,
    shown: Option<Arc<Picture>>,
}

impl PictureTexture {
    fn new(gpu: &Gpu, size: [u32; 2]) -> Self {
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        Self { texture: gpu.texture(size, TextureFormat::R8Unorm, usage), shown: None }
    }

    fn show(&mut self, gpu: &Gpu, picture: Option<&Arc<Picture>>) {
        if picture.is_none() && self.shown.is_some() {
            *self = Self::new(gpu, [1, 1]);
        }
        let is_new = |picture: &&Arc<Picture>| !self.shown.as_ref().is_some_and(|shown| Arc::ptr_eq(shown, picture));
        let Some(picture) = picture.filter(is_new) else { return };
        let (width, height) = (picture.frame.samples.width() as u32, picture.frame.samples.height() as u32);
        if width > self.texture.width() || height > self.texture.height() {
            *self = Self::new(gpu, [width.max(self.texture.width()), height.max(self.texture.height())]);
        }
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(width), ..Default::default() };
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        gpu.queue.write_texture(self.texture.as_image_copy(), &picture.densities, layout, size);
        self.shown = Some(picture.clone());
    }
}

/// The values of the shader's `override` constants.
type Switches = [(&'static str, u8); 7];

/// Draws one scene per frame.
pub(crate) struct Painter {
    format: TextureFormat,
    shader: wgpu::ShaderModule,
    pipelines: HashMap<Switches, RenderPipeline>,
    view: Buffer,
    sampler: wgpu::Sampler,
    layers: [PictureTexture; 3],
    prepared: Option<(RenderPipeline, BindGroup)>,
}

impl Painter {
    pub fn new(gpu: &Gpu, format: TextureFormat) -> Self {
        Self {
            format,
            shader: gpu.shader("canvas", SHADER),
            pipelines: HashMap::new(),
            view: gpu.zeroed::<View>(1, BufferUsages::UNIFORM | BufferUsages::COPY_DST),
            sampler: gpu.device.create_sampler(&Default::default()),
            layers: [(); 3].map(|()| PictureTexture::new(gpu, [1, 1])),
            prepared: None,
        }
    }

    pub fn prepare(&mut self, gpu: &Gpu, scene: &Scene) {
        let Scene { pictures, appearance, camera, .. } = *scene;
        for (layer, picture) in self.layers.iter_mut().zip([&pictures.cells, &pictures.activity, &pictures.memory]) {
            layer.show(gpu, picture.as_ref());
        }
        gpu.queue.write_buffer(&self.view, 0, bytemuck::bytes_of(&View::new(scene)));
        let views = self.layers.each_ref().map(|layer| layer.texture.create_view(&Default::default()));
        let resources = [self.view.as_entire_binding(), BindingResource::Sampler(&self.sampler)];
        let resources = resources.into_iter().chain(views.iter().map(BindingResource::TextureView));
        let switches = [
            ("ZOOMED_OUT", pictures.cells.as_ref().is_some_and(|picture| picture.frame.level > 0).into()),
            ("HEXAGONAL", camera.is_hexagonal().into()),
            ("MANY_STATES", (scene.states > 2).into()),
            ("COLOURING", if pictures.memory.is_some() { appearance.colouring as u8 } else { 0 }),
            ("SHOW_LINES", (appearance.lines && camera.zoom() > 4.0).into()),
            ("SHOW_ACTIVITY", pictures.activity.is_some().into()),
            ("TARGET_IS_SRGB", self.format.is_srgb().into()),
        ];
        let pipeline =
            self.pipelines.entry(switches).or_insert_with(|| compile(gpu, &self.shader, self.format, switches));
        self.prepared = Some((pipeline.clone(), gpu.bind(&pipeline.get_bind_group_layout(0), resources)));
    }

    /// Fills the pass's viewport, which must be the size of the scene's camera.
    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        let Some((pipeline, bindings)) = &self.prepared else { return };
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, bindings, &[]);
        pass.draw(0..3, 0..1);
    }
}

fn compile(gpu: &Gpu, module: &wgpu::ShaderModule, format: TextureFormat, switches: Switches) -> RenderPipeline {
    let constants = &switches.map(|(name, value)| (name, f64::from(value)));
    let compilation_options = wgpu::PipelineCompilationOptions { constants, ..Default::default() };
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("canvas"),
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers: &[] },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options,
            targets: &[Some(format.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

/// Begins a pass that clears `target` and draws in it.
pub(crate) fn begin_pass<'a>(encoder: &'a mut wgpu::CommandEncoder, target: &Texture) -> wgpu::RenderPass<'a> {
    let view = &target.create_view(&Default::default());
    let attachment =
        wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops: Default::default() };
    encoder
        .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() })
}
