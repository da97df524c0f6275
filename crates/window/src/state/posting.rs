//! The part of the update that deals with posts: a pattern's notes, its labels and its script.

use std::sync::Arc;

use lifescope_core::presentation::Presentation;
use lifescope_core::text::parse_whole;
use lifescope_formats::Metadata;
use lifescope_simulator::script::{PostView, Script};

use super::update::{Applied, Update};
use super::{Effect, Navigation, Posting};
use crate::simulation::Command;

impl Update<'_> {
    pub fn post(&mut self, event: Posting) -> Applied {
        let state = &mut *self.state;
        match event {
            Posting::Copy => {
                let viewport = &state.document.viewport;
                let view = PostView {
                    camera: viewport.camera,
                    scale: viewport.scale,
                    follows: viewport.keep_fitted,
                    runs: state.document.running,
                    speed: state.speed(),
                    appearance: state.appearance(),
                };
                self.command(Command::Copy(Some(Box::new(view))));
            }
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
        // The page around an embedded viewer gives it its size.
        if let Some(warning) = script.and_then(|script| script.warning(self.state.host.is_embedded)) {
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
