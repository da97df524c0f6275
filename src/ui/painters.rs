//! Prepares what the fragment shader needs to draw the canvas and the minimap.

use super::board_camera::board_camera;
use crate::gpu::Gpu;
use crate::render::{Appearance, Painter, Pictures, Scene};
use crate::state::State;
use crate::tron::Arena;

/// The painters live among the egui renderer's callback resources.
pub(crate) struct Painters {
    pub(super) canvas: Painter,
    pub(super) minimap: Painter,
}

impl Painters {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        Self { canvas: Painter::new(gpu, format), minimap: Painter::new(gpu, format) }
    }

    pub fn prepare(&mut self, gpu: &Gpu, state: &State) {
        if let Some(game) = &state.game {
            let (camera, extent) = board_camera(state, game);
            let pictures = &Pictures { cells: game.picture.clone(), ..Pictures::default() };
            let appearance = Appearance { lines: game.lineup.arena != Arena::Devour, ..state.appearance() };
            return self.canvas.prepare(gpu, &Scene { pictures, camera, extent, appearance, states: 2 });
        }
        let extent = state.setup.topology.extent();
        let states = state.setup.rule.states();
        let appearance = state.appearance();
        let scene =
            Scene { pictures: &state.pictures.canvas, camera: state.viewport.camera, extent, appearance, states };
        self.canvas.prepare(gpu, &scene);
        if let Some(camera) = state.minimap() {
            let appearance = Appearance { lines: false, ..appearance };
            self.minimap.prepare(gpu, &Scene { pictures: &state.pictures.minimap, camera, appearance, ..scene });
        }
    }
}
