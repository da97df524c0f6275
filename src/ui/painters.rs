//! Lets egui call the fragment shader for the canvas and the minimap.

use egui::{PaintCallbackInfo, Rect, Shape};
use egui_wgpu::{Callback, CallbackResources, CallbackTrait};

use crate::gpu::Gpu;
use crate::render::{Painter, Scene};
use crate::state::State;

/// Lives among the egui renderer's callback resources.
pub(crate) struct Painters {
    canvas: Painter,
    minimap: Painter,
}

impl Painters {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        Self { canvas: Painter::new(gpu, format), minimap: Painter::new(gpu, format) }
    }

    pub fn prepare(&mut self, gpu: &Gpu, state: &State) {
        let (pictures, extent, palette) = (&state.pictures, state.setup.topology.extent(), state.palette);
        let (cells, activity) = (pictures.cells.as_ref(), pictures.activity.as_ref());
        let (camera, states) = (state.viewport.camera, state.setup.rule.states());
        let scene = Scene { cells, activity, camera, extent, palette, lines: state.show_lines, states };
        self.canvas.prepare(gpu, &scene);
        if let Some(camera) = state.minimap() {
            self.minimap.prepare(
                gpu,
                &Scene { cells: pictures.minimap.as_ref(), activity: None, camera, lines: false, ..scene },
            );
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Surface {
    Canvas,
    Minimap,
}

impl Surface {
    pub fn at(self, rect: Rect) -> Shape {
        Callback::new_paint_callback(rect, self).into()
    }
}

impl CallbackTrait for Surface {
    fn paint(&self, _: PaintCallbackInfo, pass: &mut wgpu::RenderPass<'static>, resources: &CallbackResources) {
        let Some(painters) = resources.get::<Painters>() else { return };
        match self {
            Self::Canvas => painters.canvas.draw(pass),
            Self::Minimap => painters.minimap.draw(pass),
        }
    }
}
