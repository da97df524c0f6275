//! The part of the update that exports the population curve, a picture or a film.

use std::path::PathBuf;

use lifescope_core::text::parse_whole;
use lifescope_simulator::export::{Film, Medium};

use super::update::{Applied, Update};
use crate::simulation::Command;

impl Update<'_> {
    pub fn export_curve(&mut self, path: PathBuf) {
        self.command(Command::SaveCurve(path));
    }

    pub fn export_picture(&mut self, path: PathBuf) -> Applied {
        Medium::for_path(&path)?;
        self.command(Command::Record(Box::new(self.picture_of_view()), path));
        Ok(())
    }

    /// A film goes between the marked views. The present view stands in for one that has not been marked.
    pub fn export_film(&mut self, path: PathBuf) -> Applied {
        let state = &*self.state;
        let frames_per_second = parse_whole(&state.forms.frames_per_second)?;
        Medium::for_path(&path)?.check_rate(frames_per_second)?;
        let frames = parse_whole(&state.forms.frames)?;
        let step = parse_whole(&state.forms.step)?;
        if frames == 0 {
            return Err("A film needs at least one frame.".into());
        }
        let present = state.document.viewport.camera;
        let views = state.forms.marked_views.map(|marked| {
            let mut view = marked.unwrap_or(present);
            view.resize(present.size());
            view
        });
        let is_fitted = state.document.viewport.keep_fitted && state.forms.marked_views == [None; 2];
        let views = (!is_fitted).then_some(views);
        let follows = is_fitted || state.forms.film_follows;
        let film = Film { views, follows, frames, step, frames_per_second, ..self.picture_of_view() };
        self.command(Command::Record(Box::new(film), path));
        Ok(())
    }

    fn picture_of_view(&self) -> Film {
        let state = &*self.state;
        let camera = state.document.viewport.camera;
        Film {
            views: Some([camera; 2]),
            shows_activity: state.show_activity,
            shows_counts: state.show_counts,
            ..Film::picture(camera.size(), state.appearance())
        }
    }
}
