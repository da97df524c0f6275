//! The part of the update that exports the population curve, a picture or a film.

use std::path::PathBuf;

use lifescope_core::text::parse_whole;
use lifescope_graphics::render::{Camera, Pixel};
use lifescope_simulator::export::{Film, FilmScript, Medium};

use super::Document;
use super::update::{Applied, Update};
use crate::simulation::Command;

impl Update<'_> {
    pub fn export_curve(&mut self, path: PathBuf) {
        self.command(Command::SaveCurve(path));
    }

    pub fn export_picture(&mut self, path: PathBuf) -> Applied {
        Medium::for_path(&path)?;
        self.command(Command::Record(Box::new(self.picture_of_view()?), path));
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
        let picture = self.picture_of_view()?;
        let views = state.forms.marked_views.map(|marked| self.view_in_frame(marked, picture.size));
        let is_fitted = state.document.viewport.keep_fitted && state.forms.marked_views == [None; 2];
        let views = (!is_fitted).then_some(views);
        let follows = is_fitted || state.forms.film_follows;
        let steers = state.document.playback.steers && state.forms.marked_views == [None; 2];
        let script = picture.script.clone().map(|script| FilmScript {
            steers,
            paces: steers && script.script.has_waypoints(),
            ..script
        });
        let is_backwards = state.forms.film_is_backwards;
        let film = Film { views, follows, frames, step, frames_per_second, is_backwards, script, ..picture };
        self.command(Command::Record(Box::new(film), path));
        Ok(())
    }

    fn picture_of_view(&self) -> Applied<Film> {
        let state = &*self.state;
        let Document { viewport, playback, status, .. } = &state.document;
        let canvas = viewport.camera.size();
        let side =
            |text: &String| (!text.trim().is_empty()).then(|| parse_whole::<u16>(text).map(f64::from)).transpose();
        // A side that is left out follows from the shape of the canvas.
        let size = match [side(&state.forms.film_size[0])?, side(&state.forms.film_size[1])?] {
            [Some(width), Some(height)] => [width, height],
            [Some(width), None] => [width, (width * canvas[1] / canvas[0]).round()],
            [None, Some(height)] => [(height * canvas[0] / canvas[1]).round(), height],
            [None, None] => canvas,
        };
        let camera = self.view_in_frame(None, size);
        let scale = viewport.scale * camera.zoom() / viewport.camera.zoom();
        let film_script =
            |script| FilmScript { script, first_generation: status.span.first, scale, steers: false, paces: false };
        Ok(Film {
            views: Some([camera; 2]),
            shows_activity: state.show_activity,
            shows_counts: state.show_counts,
            script: playback.script.clone().map(film_script),
            ..Film::picture(size, state.appearance())
        })
    }

    /// A frame of any size shows all that the canvas does in the marked view, or else in the present one.
    fn view_in_frame(&self, marked: Option<Camera>, size: Pixel) -> Camera {
        let present = self.state.document.viewport.camera;
        let canvas = present.size();
        let mut view = marked.unwrap_or(present);
        view.resize(size);
        let factor = f64::min(size[0] / canvas[0], size[1] / canvas[1]);
        if size == canvas || !factor.is_normal() { view } else { view.with_zoom(view.zoom() * factor) }
    }
}
