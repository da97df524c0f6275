//! Prepares what the fragment shader needs to draw the canvas and the minimap.

use lifescope_core::rule::Rule;
use lifescope_graphics::gpu::Gpu;
use lifescope_graphics::render::{Appearance, Painter, Pictures, Scene};
use lifescope_window::state::{Document, State};
use lifescope_window::tron::Arena;

use super::board_camera::board_camera;

/// The painters live among the egui renderer's callback resources.
pub(crate) struct Painters {
    pub(super) canvas: Painter,
    pub(super) beside: Painter,
    pub(super) minimap: Painter,
}

impl Painters {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        Self {
            canvas: Painter::new(gpu, format),
            beside: Painter::new(gpu, format),
            minimap: Painter::new(gpu, format),
        }
    }

    pub fn prepare(&mut self, gpu: &Gpu, state: &State) {
        if let Some(game) = &state.game {
            let (camera, extent) = board_camera(state, game);
            let pictures = &Pictures { cells: game.picture.clone(), ..Pictures::default() };
            let lines = game.lineup.arena != Arena::Devour;
            let appearance = &Appearance { palette: state.palette(), lines, ..Appearance::default() };
            return self.canvas.prepare(gpu, &Scene { pictures, camera, extent, appearance, rule: &Rule::LIFE });
        }
        if let Some(other) = state.document_beside() {
            self.beside.prepare(gpu, &scene_of(other, &state.appearance_of(other)));
        }
        let appearance = &state.appearance();
        let scene = scene_of(&state.document, appearance);
        self.canvas.prepare(gpu, &scene);
        if let Some(camera) = state.document.minimap() {
            let appearance = &Appearance { lines: false, ..appearance.clone() };
            self.minimap
                .prepare(gpu, &Scene { pictures: &state.document.pictures.minimap, camera, appearance, ..scene });
        }
    }
}

fn scene_of<'a>(document: &'a Document, appearance: &'a Appearance) -> Scene<'a> {
    let Document { setup, viewport, pictures, .. } = document;
    Scene {
        pictures: &pictures.canvas,
        camera: viewport.camera,
        extent: setup.topology.extent(),
        appearance,
        rule: &setup.rule,
    }
}
