//! Records a universe as a picture or a film, through the window's own fragment shader.
//!
//! May import `engine` and `render`. Needs no display, and knows nothing of winit or egui.

mod encoders;

use std::path::Path;
use std::sync::Arc;

pub(crate) use encoders::Medium;

use crate::engine::{Backend, Layer, Universe};
use crate::error::{Result, Watch, invalid};
use crate::grid::{Afterimage, Camera, Rect};
use crate::render::{Appearance, Offscreen, Pictures, Scene};

/// A side of a frame is at most this many pixels long.
pub(crate) const MAX_SIDE: u64 = 8192;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Film {
    /// The camera's size is that of a frame.
    pub camera: Camera,
    pub appearance: Appearance,
    pub frames: u32,
    /// This many generations pass from one frame to the next.
    pub step: u64,
}

impl Film {
    /// Aims the camera at the whole grid, or else at everywhere that the pattern goes in the film.
    pub fn frame_subject(&mut self, universe: &mut Universe, watch: Watch) -> Result<()> {
        self.camera.set_hexagonal(universe.rule().is_hexagonal());
        if let Some(grid) = universe.topology().grid() {
            self.camera.fill_with(grid);
            return Ok(());
        }
        let mut bounds = universe.census()?.bounds;
        if self.frames > 1 {
            let mut rehearsal = universe.copied(watch)?;
            for frame in 1..self.frames {
                self.advance(&mut rehearsal, frame, watch)?;
                if let Some(reached) = rehearsal.census()?.bounds {
                    bounds = Some(bounds.map_or(reached, |bounds| bounds.union(reached)));
                }
            }
        }
        let view_of_nothing = Rect::centred(64, 64);
        self.camera.fit(bounds.unwrap_or(view_of_nothing).grown(1));
        Ok(())
    }

    /// Steps `universe` to the last frame. `drawing_backend` has the adapter that draws.
    pub fn record(&self, universe: &mut Universe, drawing_backend: &Backend, path: &Path, watch: Watch) -> Result<()> {
        let camera = self.camera;
        let medium = Medium::for_path(path)?;
        let size = camera.size().map(|side| side as u32);
        if !size.iter().all(|&side| (1..=MAX_SIDE).contains(&side.into())) {
            return Err(invalid!("a frame cannot be {}x{}: sides run from 1 to {MAX_SIDE} pixels", size[0], size[1]));
        }
        let gpu = drawing_backend.device().ok_or_else(|| invalid!("drawing needs a graphics adapter"))?;
        let mut offscreen = Offscreen::new(gpu.clone(), size);
        let mut afterimage = None;
        let extent = universe.topology().extent();
        let rule = &universe.rule().clone();
        let draw = |frame: u32| {
            self.advance(universe, frame, watch)?;
            let cells = match camera.frame(extent) {
                Some(view) => Some(Arc::new(universe.picture(view, Layer::Cells)?)),
                None => None,
            };
            let last = afterimage.take();
            if let Some(cells) = &cells {
                afterimage = Afterimage::after(last, self.appearance.colouring, universe.generation(), cells);
            }
            let memory = afterimage.as_ref().map(|afterimage| afterimage.memory.clone());
            let pictures = &Pictures { cells, activity: None, memory };
            offscreen.draw(&Scene { pictures, camera, extent, appearance: &self.appearance, rule })
        };
        medium.write(path, size, (0..self.frames).map(draw))
    }

    /// Steps `universe` from the frame before to `frame`.
    fn advance(&self, universe: &mut Universe, frame: u32, watch: Watch) -> Result<()> {
        let generations = if frame == 0 { 0 } else { self.step };
        let share_of_film = |share_of_frame: f64| (f64::from(frame) + share_of_frame) / f64::from(self.frames);
        universe.advance_watched(generations, &mut |share| watch(share_of_film(share)))
    }
}
