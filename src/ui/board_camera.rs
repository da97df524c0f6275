//! Fits the game's board to the canvas, so that the shader and the riders agree on where it is.

use lifescope_core::grid::Rect;
use lifescope_graphics::render::Camera;
use lifescope_window::state::State;
use lifescope_window::tron::{BOARD, Game};

/// Returns the camera for the game's picture on the canvas, and the extent of that picture.
pub(super) fn board_camera(state: &State, game: &Game) -> (Camera, Rect) {
    let extent = game.picture.as_ref().map_or(BOARD, |picture| picture.frame.samples);
    let mut camera = Camera::default();
    camera.resize(state.document.viewport.camera.size());
    camera.fit(extent);
    (camera, extent)
}
