//! The part of the update that takes in what the simulation reports.

use lifescope_core::text::grouped;
use lifescope_core::warning::{Warning, WarningKind};
use lifescope_graphics::render::Pictures;

use super::update::{Applied, Update};
use super::{Effect, Navigation};
use crate::simulation::{Copied, Reply, Setup};
use crate::storage::FileRequest;
use crate::tron::Game;

impl Update<'_> {
    pub fn receive(&mut self, reply: Reply) -> Applied {
        let state = &mut *self.state;
        match reply {
            Reply::Setup(setup) => self.set_up(*setup),
            Reply::Fit => self.fit_as_shown(),
            Reply::Reveal => {
                let visible = state.document.viewport.camera.visible();
                if state.document.status.census.bounds.is_some_and(|bounds| bounds.intersection(visible).is_none()) {
                    self.navigate(Navigation::Fit);
                }
            }
            Reply::Status(status) => {
                state.document.status = status;
                if let Some(bounds) = status.census.bounds {
                    state.document.viewport.follow(bounds, state.room());
                }
            }
            Reply::Curve(samples) => state.document.curve = samples,
            Reply::Canvas { pictures, cell_forecasts, edits } => {
                state.document.pictures.canvas =
                    Pictures { glow: state.document.pictures.canvas.glow.take(), ..pictures };
                state.document.pictures.cell_forecasts = cell_forecasts;
                state.document.painting.confirm(edits);
            }
            Reply::Minimap(picture) => state.document.pictures.minimap.cells = Some(picture),
            Reply::Glow(picture) => state.document.pictures.canvas.glow = picture,
            Reply::Future(sketch) => state.document.pictures.future = Some(sketch),
            Reply::Atlas(tiles) => {
                if let Some(atlas) = &mut state.atlas {
                    atlas.tiles = tiles;
                }
            }
            Reply::Selected(area) => self.select(self.state.document.painting.selection.and(Some(area))),
            Reply::SelectionStepped(area) => self.take_stepped_selection(area),
            Reply::StencilStepped { old, new, corner } => self.take_stepped_stencil(&old, new, corner),
            Reply::Task(task) => state.document.task = task,
            Reply::Activity(Some(area)) => self.navigate(Navigation::FlyTo(area)),
            Reply::Activity(None) => self.inform("Everything has settled.".into()),
            Reply::Identified(Ok(verdict)) => self.inform(verdict.to_string()),
            Reply::Identified(Err(generation)) => {
                self.inform(format!("Nothing was seen to repeat by generation {}.", grouped(generation)))
            }
            Reply::Counted(census) => {
                state.document.objects = Default::default();
                state.document.objects.census = Some(census);
            }
            Reply::Pointed(label) => state.document.objects.pointed = label,
            Reply::Surveyed { pattern, seed } => {
                state.game = Some(Game::new(state.settings.tron, pattern, seed));
                state.document.painting.pointer = None;
            }
            Reply::Copied(copied) => self.receive_copy(copied),
            Reply::PickedUp(picked_up) => {
                self.hold(picked_up.stencil, picked_up.rule);
                self.add_warnings(&picked_up.warnings);
            }
            Reply::Kept(preset) => self.request_file_work(FileRequest::AddPreset(preset)),
            Reply::Archive(choice) => state.archive = Some(*choice),
            Reply::Opened(path) => {
                state.folder = path.parent().unwrap_or(&path).into();
                self.remember(path);
            }
            Reply::LinkOpened(link) => self.show_link(*link),
            Reply::LinkMade(fragment) => self.share_link(&fragment),
            Reply::Exported(path) => self.inform(format!("Wrote {}.", path.display())),
            Reply::FoundRules(path) => self.request_file_work(FileRequest::InstallRule(path)),
            Reply::Saved { path, warnings } => {
                state.has_tried_to_close = false;
                let verb = if warnings.iter().any(|warning| warning.kind == WarningKind::Lossy) {
                    "Exported"
                } else {
                    "Saved"
                };
                self.inform(format!("{verb} {}.", path.display()));
                self.add_warnings(&warnings);
                self.remember(path);
            }
            Reply::SafeToClose(Ok(())) => self.effects.push(Effect::Quit),
            Reply::SafeToClose(Err(cause)) => {
                return Err(
                    format!("Save your edits, or close again to lose them. They cannot be kept: {cause}").into()
                );
            }
            Reply::Failed { message, stopped } => {
                state.document.painting.steps_owed = 0;
                if stopped {
                    state.document.running = false;
                }
                return Err(message.into());
            }
        }
        Ok(())
    }

    fn receive_copy(&mut self, copied: Copied) {
        self.effects.push(Effect::WriteClipboard(copied.text.clone()));
        if copied.stencil.is_some() {
            self.state.copied = Some(copied);
            self.inform("Copied for this window only: it is too much for text.".into());
        } else {
            self.state.copied = None;
            self.inform("Copied as RLE.".into());
        }
    }

    fn add_warnings(&mut self, warnings: &[Warning]) {
        for warning in warnings {
            self.add_notice(&warning.message, false);
        }
    }

    fn set_up(&mut self, setup: Setup) {
        let forms = &mut self.state.forms;
        let old = &self.state.document.setup;
        if setup.topology != old.topology {
            forms.edges = setup.topology.edges();
            if let Some(size) = setup.topology.size() {
                forms.size = size.map(|side| side.to_string());
            }
        }
        if setup.metadata != old.metadata {
            self.add_warnings(&setup.metadata.warnings);
        }
        self.show_rule(setup.rule.clone());
        self.state.document.setup = setup;
        self.select(self.state.document.painting.selection);
    }
}
