//! Turns a picture of densities into pixels. Knows nothing of engines, winit or egui.

mod appearance;
mod offscreen;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::sync::Arc;

pub(crate) use appearance::Appearance;
use bytemuck::{Pod, Zeroable};
pub(crate) use offscreen::Offscreen;
use wgpu::{BindGroup, BindingResource, Buffer, BufferUsages, RenderPipeline, Texture, TextureFormat, TextureUsages};

use crate::gpu::Gpu;
use crate::grid::{Camera, Picture, Point, Rect};
use crate::palette::Colour;
use crate::rule::Rule;

const SHADER: &str = include_str!("../../shaders/canvas.wgsl");

/// Every tenth grid line is heavy. The shader has the same constant.
const CELLS_PER_HEAVY_LINE: i64 = 10;
/// Grid lines show once a cell is more than this many pixels wide.
const ZOOM_FOR_LINES: f64 = 4.0;
/// An edge of the grid is drawn at most this many pixels away, where single precision is still exact enough.
const FARTHEST_EDGE: f64 = 1e5;
/// The least brightness of a sample with anything alive grows by this with each level, so that sparse cells still show.
const FAINTEST_PER_LEVEL: f32 = 0.09;
const MAX_FAINTEST: f32 = 0.3;
/// Activity is drawn this much brighter than its density when a sample is more than one cell.
const ZOOMED_OUT_ACTIVITY_GAIN: f32 = 1.8;

/// All of these pictures cover the same frame.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Pictures {
    pub cells: Option<Arc<Picture>>,
    pub activity: Option<Arc<Picture>>,
    /// This is the memory of an [`Afterimage`](crate::grid::Afterimage).
    pub memory: Option<Arc<Picture>>,
}

/// A scene is what to draw. Its pictures may have been made for an earlier camera.
pub(crate) struct Scene<'a> {
    pub pictures: &'a Pictures,
    pub camera: Camera,
    pub extent: Rect,
    pub appearance: &'a Appearance,
    pub rule: &'a Rule,
}

/// Mirrors `View` in the shader.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct View {
    live: [f32; 4],
    dead: [f32; 4],
    lines: [f32; 4],
    ember: [f32; 4],
    extent: [f32; 4],
    size: [f32; 2],
    first_sample: [f32; 2],
    first_cell: [f32; 2],
    samples: [f32; 2],
    samples_per_pixel: f32,
    pixels_per_cell: f32,
    faintest: f32,
    activity_gain: f32,
    state_colours: [[f32; 4]; 256],
}

impl View {
    fn new(scene: &Scene) -> Self {
        let Scene { camera, extent, appearance, rule, .. } = *scene;
        let palette = appearance.palette_for(rule);
        let colour = |Colour([red, green, blue]): Colour| [red, green, blue, 255].map(|part| f32::from(part) / 255.0);
        // Everything is counted from the canvas in double precision first, so nothing far out blurs.
        let to_pixels = |cells: f64| (cells * camera.zoom()).clamp(-FARTHEST_EDGE, FARTHEST_EDGE) as f32;
        let [left, top] = camera.cells_to(extent.corner()).map(to_pixels);
        let [right, bottom] = camera.cells_to(Point::new(extent.right, extent.bottom)).map(to_pixels);
        let cells_since = |cell: Point| camera.cells_to(cell).map(|cells| -cells);
        let corner = camera.cell_at([0.0; 2]);
        let round_down = |coordinate: i64| coordinate - coordinate.rem_euclid(CELLS_PER_HEAVY_LINE);
        let heavy_line = Point::new(round_down(corner.x), round_down(corner.y));
        let mut view = Self {
            live: colour(palette.live),
            dead: colour(palette.dead),
            lines: colour(palette.lines),
            ember: colour(palette.ember()),
            extent: [left, top, right, bottom],
            size: camera.size().map(|side| side as f32),
            first_cell: cells_since(heavy_line).map(|cells| cells as f32),
            samples_per_pixel: 1.0,
            pixels_per_cell: camera.zoom() as f32,
            ..Self::zeroed()
        };
        for state in 0..rule.states() {
            view.state_colours[usize::from(state)] = colour(appearance.colour_of(rule, state as u8));
        }
        if let Some(frame) = scene.pictures.cells.as_ref().map(|picture| picture.frame) {
            let cells_per_sample = (1u64 << frame.level) as f64;
            view.first_sample = cells_since(frame.cells().corner()).map(|cells| (cells / cells_per_sample) as f32);
            view.samples = [frame.samples.width() as f32, frame.samples.height() as f32];
            view.samples_per_pixel = (1.0 / (camera.zoom() * cells_per_sample)) as f32;
            view.faintest = (FAINTEST_PER_LEVEL * frame.level as f32).min(MAX_FAINTEST);
            view.activity_gain = if frame.level == 0 { 1.0 } else { ZOOMED_OUT_ACTIVITY_GAIN };
        }
        view
    }
}

/// The texture follows a picture, and does not shrink while there is one.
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
        let Some(picture) = picture else {
            if self.shown.is_some() {
                *self = Self::new(gpu, [1, 1]);
            }
            return;
        };
        if self.shown.as_ref().is_some_and(|shown| Arc::ptr_eq(shown, picture)) {
            return;
        }
        let width = picture.frame.samples.width() as u32;
        let height = picture.frame.samples.height() as u32;
        if width > self.texture.width() || height > self.texture.height() {
            *self = Self::new(gpu, [width.max(self.texture.width()), height.max(self.texture.height())]);
        }
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(width), ..Default::default() };
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        gpu.queue.write_texture(self.texture.as_image_copy(), &picture.densities, layout, size);
        self.shown = Some(picture.clone());
    }
}

/// These are the values of the shader's `override` constants.
type Switches = [(&'static str, u8); 7];

/// Draws one scene per frame.
pub(crate) struct Painter {
    format: TextureFormat,
    shader: wgpu::ShaderModule,
    pipelines: HashMap<Switches, RenderPipeline>,
    view: Buffer,
    sampler: wgpu::Sampler,
    textures: [PictureTexture; 3],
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
            textures: [(); 3].map(|()| PictureTexture::new(gpu, [1, 1])),
            prepared: None,
        }
    }

    pub fn prepare(&mut self, gpu: &Gpu, scene: &Scene) {
        let Pictures { cells, activity, memory } = scene.pictures;
        for (texture, picture) in self.textures.iter_mut().zip([cells, activity, memory]) {
            texture.show(gpu, picture.as_ref());
        }
        gpu.queue.write_buffer(&self.view, 0, bytemuck::bytes_of(&View::new(scene)));
        let views = self.textures.each_ref().map(|picture| picture.texture.create_view(&Default::default()));
        let resources = [self.view.as_entire_binding(), BindingResource::Sampler(&self.sampler)];
        let resources = resources.into_iter().chain(views.iter().map(BindingResource::TextureView));
        let switches = self.switches_for(scene);
        let pipeline =
            self.pipelines.entry(switches).or_insert_with(|| compile(gpu, &self.shader, self.format, switches));
        let bindings = gpu.bind(&pipeline.get_bind_group_layout(0), resources);
        self.prepared = Some((pipeline.clone(), bindings));
    }

    fn switches_for(&self, scene: &Scene) -> Switches {
        let Scene { pictures, appearance, camera, rule, .. } = *scene;
        let is_zoomed_out = pictures.cells.as_ref().is_some_and(|picture| picture.frame.level > 0);
        let colouring = if pictures.memory.is_some() { appearance.colouring as u8 } else { 0 };
        let shows_lines = appearance.lines && camera.zoom() > ZOOM_FOR_LINES;
        [
            ("ZOOMED_OUT", is_zoomed_out.into()),
            ("HEXAGONAL", camera.is_hexagonal().into()),
            ("MANY_STATES", (rule.states() > 2 || rule.as_table().is_some()).into()),
            ("COLOURING", colouring),
            ("SHOW_LINES", shows_lines.into()),
            ("SHOW_ACTIVITY", pictures.activity.is_some().into()),
            ("TARGET_IS_SRGB", self.format.is_srgb().into()),
        ]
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
