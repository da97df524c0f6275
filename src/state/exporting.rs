//! The part of the update that exports the population curve, a picture or a film.

use std::path::PathBuf;

use super::update::{Applied, Update};
use crate::export::{Film, Medium};
use crate::numbers::parse_whole;
use crate::simulation::Command;

impl Update<'_> {
    pub fn export_curve(&mut self, path: PathBuf) {
        self.command(Command::SaveCurve(path));
    }

    /// A picture is recorded as a film of one frame.
    pub fn export_picture(&mut self, path: PathBuf) -> Applied {
        Medium::for_path(&path)?;
        self.record_canvas(1, 1, path);
        Ok(())
    }

    pub fn export_film(&mut self, path: PathBuf) -> Applied {
        Medium::for_path(&path)?;
        let frames = parse_whole(&self.state.forms.frames)?;
        let step = parse_whole(&self.state.forms.step)?;
        if frames == 0 {
            return Err("A film needs at least one frame.".into());
        }
        self.record_canvas(frames, step, path);
        Ok(())
    }

    /// Records what the canvas shows, with `step` generations from one frame to the next.
    fn record_canvas(&mut self, frames: u32, step: u64, path: PathBuf) {
        let film = Film { camera: self.state.viewport.camera, appearance: self.state.appearance(), frames, step };
        self.command(Command::Record(film, path));
    }
}
