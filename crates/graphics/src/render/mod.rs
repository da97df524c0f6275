//! Turns a picture of densities into pixels.

mod afterimage;
mod appearance;
mod camera;
mod offscreen;
mod picture_texture;
mod shading;

mod view;

use std::collections::HashMap;
use std::sync::Arc;

pub use afterimage::Afterimage;
pub use appearance::Appearance;
pub use camera::{Camera, Pixel, eased};
use lifescope_core::colour::Colour;
use lifescope_core::grid::{Picture, Rect};
use lifescope_core::rule::Rule;
use lifescope_shaders::Wgsl;
pub use offscreen::Offscreen;
use picture_texture::PictureTexture;
use shading::{emptiness_of, glow_of, shades_of};
use view::View;
use wgpu::{BindGroup, BindingResource, Buffer, BufferUsages, FilterMode, RenderPipeline, Texture, TextureFormat};

use crate::gpu::Gpu;

/// Grid lines show once a cell is more than this many pixels wide.
const ZOOM_FOR_LINES: f64 = 4.0;

/// All of these pictures but the glow cover the same frame.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pictures {
    pub cells: Option<Arc<Picture>>,
    pub activity: Option<Arc<Picture>>,
    /// This is the memory of an [`Afterimage`](crate::render::Afterimage).
    pub memory: Option<Arc<Picture>>,
    /// This is the activity that glows when the view is zoomed out. It may be older than the others.
    pub glow: Option<Arc<Picture>>,
}

/// A scene is what to draw. Its pictures may have been made for an earlier camera.
pub struct Scene<'a> {
    pub pictures: &'a Pictures,
    pub camera: Camera,
    pub extent: Rect,
    pub appearance: &'a Appearance,
    pub rule: &'a Rule,
}

/// These are the values of the shader's `override` constants.
type Switches = [(&'static str, u8); 8];

/// Draws one scene per frame.
pub struct Painter {
    format: TextureFormat,
    shader: wgpu::ShaderModule,
    pipelines: HashMap<Switches, RenderPipeline>,
    view: Buffer,
    sampler: wgpu::Sampler,
    /// These hold the cells, the activity, the memory, the shades and the glow.
    textures: [PictureTexture; 5],
    emptiness: f32,
    prepared: Option<(RenderPipeline, BindGroup)>,
}

impl Painter {
    pub fn new(gpu: &Gpu, format: TextureFormat) -> Self {
        Self {
            format,
            shader: gpu.shader("canvas", Wgsl::file("render/canvas")),
            pipelines: HashMap::new(),
            view: gpu.zeroed::<View>(1, BufferUsages::UNIFORM | BufferUsages::COPY_DST),
            sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: FilterMode::Linear,
                min_filter: FilterMode::Linear,
                ..Default::default()
            }),
            textures: std::array::from_fn(|_| PictureTexture::new(gpu)),
            emptiness: 1.0,
            prepared: None,
        }
    }

    pub fn prepare(&mut self, gpu: &Gpu, scene: &Scene) {
        let pictures = scene.pictures;
        let [cells, activity, memory, shades, glow] = &mut self.textures;
        cells.show(gpu, pictures.cells.as_ref(), None);
        activity.show(gpu, pictures.activity.as_ref(), None);
        memory.show(gpu, pictures.memory.as_ref(), None);
        glow.show(gpu, pictures.glow.as_ref(), Some(glow_of));
        let zoomed_out = pictures.cells.as_ref().filter(|picture| picture.frame.level > 0);
        if shades.show(gpu, zoomed_out, Some(shades_of)) {
            self.emptiness = zoomed_out.map_or(1.0, |picture| emptiness_of(&picture.densities));
        }
        let view = View::new(scene, [cells.frame, glow.frame], self.emptiness);
        gpu.queue.write_buffer(&self.view, 0, bytemuck::bytes_of(&view));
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
            ("SHOW_GLOW", (is_zoomed_out && pictures.glow.is_some()).into()),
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
pub fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    target: &Texture,
    background: Colour,
) -> wgpu::RenderPass<'a> {
    let view = &target.create_view(&Default::default());
    let [r, g, b] = background
        .0
        .map(|part| f64::from(part) / 255.0)
        .map(|part| if target.format().is_srgb() { linear(part) } else { part });
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 }), ..Default::default() };
    let attachment = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
    encoder
        .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() })
}

/// Undoes the sRGB curve.
fn linear(part: f64) -> f64 {
    if part <= 0.04045 { part / 12.92 } else { ((part + 0.055) / 1.055).powf(2.4) }
}
