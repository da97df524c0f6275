//! Lets egui call the fragment shader for the canvas and the minimap.

use egui::{PaintCallbackInfo, Rect, Shape};
use egui_wgpu::{Callback, CallbackResources, CallbackTrait};

use crate::gpu::Gpu;
use crate::render::{Appearance, Painter, Pictures, Scene};
use crate::state::State;
use crate::tron::Arena;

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
        if let Some(game) = &state.game {
            let (camera, extent) = super::game::camera_for(state, game);
            let pictures = &Pictures { cells: game.picture.clone(), ..Pictures::default() };
            let appearance = Appearance { lines: game.lineup.arena != Arena::Devour, ..state.appearance() };
            return self.canvas.prepare(gpu, &Scene { pictures, camera, extent, appearance, states: 2 });
        }
        let (extent, states, appearance) =
            (state.setup.topology.extent(), state.setup.rule.states(), state.appearance());
        let scene =
            Scene { pictures: &state.pictures.canvas, camera: state.viewport.camera, extent, appearance, states };
        self.canvas.prepare(gpu, &scene);
        if let Some(camera) = state.minimap() {
            let appearance = Appearance { lines: false, ..appearance };
            self.minimap.prepare(gpu, &Scene { pictures: &state.pictures.minimap, camera, appearance, ..scene });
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
