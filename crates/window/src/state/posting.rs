//! The part of the update that deals with posts: a pattern's notes, its labels and its script.

use std::sync::Arc;

use lifescope_core::presentation::Presentation;
use lifescope_core::text::parse_whole;
use lifescope_formats::Metadata;
use lifescope_simulator::script::{PostView, Script};

use super::update::{Applied, Update};
use super::{Document, Effect, Navigation, Posting};
use crate::simulation::Command;

/// The cells of an embedded viewer have this many points, unless it is given another size.
const VIEWER_SIZE: [f64; 2] = [480.0, 316.0];

impl Update<'_> {
    pub fn post(&mut self, event: Posting) -> Applied {
        let state = &mut *self.state;
        match event {
            Posting::Copy => self.command(Command::Copy(Some(self.post_view()))),
            Posting::CopyEmbedCode => self.command(Command::Embed(self.view_for_a_viewer())),
            Posting::OpenClipboard => {
                state.opens_the_clipboard = true;
                self.effects.push(Effect::ReadClipboard);
            }
            Posting::PlayScript => {
                let first = state.document.status.span.first;
                state.document.status.generation = first;
                self.travel(Command::GoTo(first));
                self.present(Presentation { runs: true, ..Presentation::default() });
            }
            Posting::HoldLabel => {
                let text =
                    Some(state.forms.words.trim()).filter(|text| !text.is_empty()).ok_or("Type some words first.")?;
                state.document.painting.label = Some(text.into());
                state.document.painting.ghost = None;
                state.show_words = false;
            }
            Posting::RemoveLabel(index) => self.command(Command::RemoveLabel(index)),
            Posting::SetGeneration => {
                let generation = parse_whole(&state.forms.new_generation)?;
                self.travel(Command::SetGeneration(generation));
            }
        }
        Ok(())
    }

    pub fn copy_embed_code(&mut self, post: &str) {
        let page = self.state.page_address().to_owned();
        let folder =
            page.split(['?', '#']).next().unwrap_or_default().trim_end_matches("index.html").trim_end_matches('/');
        let code = format!(
            "<script defer src=\"{}/embed.js\"></script>\n<life-scope>\n{}</life-scope>\n",
            html_escape::encode_double_quoted_attribute(folder),
            html_escape::encode_text(post)
        );
        self.effects.push(Effect::WriteClipboard(code));
        self.inform(format!("Copied HTML that shows this pattern in any page, with the Lifescope at {page}."));
    }

    /// A viewer is smaller than most windows, so it zooms out until it has the cells that are in view here.
    fn view_for_a_viewer(&self) -> Box<PostView> {
        let mut view = self.post_view();
        let mut viewer = view.camera;
        viewer.resize(VIEWER_SIZE.map(|points| points * view.scale));
        let in_view =
            self.state.document.status.census.bounds.and_then(|bounds| bounds.intersection(view.camera.visible()));
        if let Some(area) = in_view.filter(|&area| !viewer.shows(area)) {
            viewer.fit(area);
            view.camera = viewer;
        }
        view
    }

    fn post_view(&self) -> Box<PostView> {
        let Document { viewport, running, .. } = &self.state.document;
        Box::new(PostView {
            camera: viewport.camera,
            scale: viewport.scale,
            follows: viewport.keep_fitted,
            runs: *running,
            speed: self.state.speed(),
            appearance: self.state.appearance(),
        })
    }

    /// Shows a pattern that has just been opened. Its script gives whatever `presentation` leaves open.
    pub fn present(&mut self, presentation: Presentation) {
        let document = &mut self.state.document;
        document.playback.start();
        let script = document.playback.script.clone();
        document.playback.steers &=
            presentation.view_rect.is_none() || script.as_deref().is_some_and(Script::has_waypoints);
        document.playback.paces = presentation.speed.is_none() || script.as_deref().is_some_and(Script::has_waypoints);
        let presentation =
            presentation.or(script.as_ref().map(|script| script.presentation.clone()).unwrap_or_default());
        let Presentation { view_rect, follows, runs, speed, shows_counts, keeps_the_view, .. } = presentation;
        let followed = std::mem::replace(&mut document.presentation, presentation).follows;
        document.viewport.keep_fitted = follows || (document.viewport.keep_fitted && !followed && view_rect.is_none());
        document.speed = speed.or(document.speed);
        self.state.show_counts |= shows_counts;
        match view_rect {
            Some(view_rect) => self.state.document.viewport.show(view_rect),
            None if keeps_the_view => {}
            None => self.navigate(Navigation::Fit),
        }
        if runs || self.state.document.running {
            self.run(true);
        }
        // A notice would cover a small viewer, so that has one only if the cells are not as the author meant.
        let is_embedded = self.state.host.is_embedded;
        let script = script.filter(|script| !is_embedded || script.would_change_cells());
        if let Some(warning) = script.and_then(|script| script.warning(is_embedded)) {
            self.add_notice(&warning.message, false);
        }
    }

    pub fn take_metadata(&mut self, metadata: Metadata) {
        let document = &mut self.state.document;
        let old = std::mem::replace(&mut document.setup.metadata, metadata);
        let new = &document.setup.metadata;
        if (&old.comments, old.script_area) != (&new.comments, new.script_area) {
            document.playback.script = Script::of(new).map(Arc::new);
        }
    }
}
