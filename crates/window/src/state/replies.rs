//! The part of the update that takes in what the simulation reports.

use lifescope_core::error::Error;
use lifescope_core::text::grouped;
use lifescope_core::warning::{Warning, WarningKind};
use lifescope_graphics::render::Pictures;
use lifescope_simulator::{Moment, Notes};

use super::document::Closing;
use super::linking::{ShownLink, WayBack};
use super::update::{Applied, Update};
use super::{Document, Effect, Navigation, Notice, State};
use crate::simulation::{Copied, Reply, Setup, Status};
use crate::storage::FileRequest;
use crate::tron::Game;

impl Update<'_> {
    pub fn receive(&mut self, reply: Reply) -> Applied {
        let state = &mut *self.state;
        match reply {
            Reply::Setup(setup) => self.set_up(*setup),
            Reply::Notes(metadata) => self.take_metadata(*metadata),
            Reply::Loaded(presentation) => {
                let has_its_own_tab = std::mem::take(&mut state.document.closing) == Closing::IfLoadingFails;
                let way_back = if has_its_own_tab { WayBack::CloseTheTab } else { WayBack::Undo };
                if std::mem::take(&mut state.document.awaits_a_link) {
                    state.shown_link = ShownLink::to(&state.document, Some(way_back));
                }
                state.atlas = None;
                self.present(presentation);
            }
            Reply::NotLoaded(error) => {
                state.document.give_up_loading();
                if error != Error::Cancelled {
                    return Err(error.into());
                }
                self.inform("Nothing was opened.".into());
            }
            Reply::Halted(generation) => self.take_halt(generation),
            Reply::Refilled { runs } => {
                let document = &mut state.document;
                document.viewport.keep_fitted &= !std::mem::take(&mut document.presentation.follows);
                document.playback.start();
                state.atlas = None;
                if runs || document.running {
                    self.run(true);
                }
            }
            Reply::Fit => self.navigate(Navigation::Fit),
            Reply::Reveal => {
                let visible = state.document.viewport.camera.visible();
                if state.document.status.census.bounds.is_some_and(|bounds| bounds.intersection(visible).is_none()) {
                    self.navigate(Navigation::Fit);
                }
            }
            Reply::Status(status) => self.take_status(status),
            Reply::Curve(samples) => state.document.curve = samples,
            Reply::Canvas { generation, pictures, cell_forecasts, edits } => {
                state.document.pictures.generation = generation;
                state.document.pictures.canvas =
                    Pictures { glow: state.document.pictures.canvas.glow.take(), ..pictures };
                state.document.pictures.cell_forecasts = cell_forecasts;
                state.document.painting.confirm(edits);
            }
            Reply::Minimap(picture) => state.document.pictures.minimap.cells = Some(picture),
            Reply::Glow(picture) => state.document.pictures.canvas.glow = picture,
            Reply::Future(future) => state.document.pictures.future = Some(future),
            Reply::Collisions(stamp, found) => state.document.pictures.collisions = Some((stamp, found)),
            Reply::Atlas(tiles) => {
                if let Some(atlas) = &mut state.atlas {
                    atlas.tiles = tiles;
                }
            }
            Reply::Selected(_, number) if number != state.document.painting.selection_number => {}
            Reply::Selected(area, _) => state.document.painting.selection = area,
            Reply::Arrived(generation) => self.arrive(generation),
            Reply::Notice(text) => self.inform(text),
            Reply::StencilStepped { old, new, corner } => self.take_stepped_stencil(&old, new, corner),
            Reply::Task(task) => state.document.task = task,
            Reply::Activity(Some(area)) => self.navigate(Navigation::FlyTo(area)),
            Reply::Activity(None) => self.inform("Everything has settled.".into()),
            Reply::Settled(verdict, moment) => {
                let nothing = |generation| format!("Nothing was seen to repeat by generation {}.", grouped(generation));
                let text = verdict.map_or_else(nothing, |verdict| verdict.to_string());
                state.notice = Some(Notice { text, is_error: false, moment: Some(moment) });
            }
            Reply::Identified(identified) => state.document.identified = Some(identified),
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
            Reply::PostToEmbed(post) => self.copy_embed_code(&post),
            Reply::PickedUp(picked_up) => {
                self.hold(picked_up.stencil, picked_up.rule, picked_up.brings_its_rule);
                self.add_warnings(&picked_up.warnings);
            }
            Reply::Kept(preset) => self.request_file_work(FileRequest::AddPreset(preset)),
            Reply::Archive(choice) => {
                state.document.give_up_loading();
                state.archive = Some(*choice);
            }
            Reply::Opened(path) => {
                state.folder = path.parent().unwrap_or(&path).into();
                self.remember(path);
            }
            Reply::LinkMade(fragment) => self.share_link(&fragment),
            Reply::Exported(path) => self.inform(format!("Wrote {}.", path.display())),
            Reply::FoundRules(path) => {
                state.document.give_up_loading();
                self.request_file_work(FileRequest::InstallRule(path));
            }
            Reply::Saved { path, warnings } => {
                state.has_tried_to_close = false;
                let verb = match warnings.iter().any(|warning| warning.kind == WarningKind::Lossy) {
                    true => "Exported",
                    false if state.host.has_folders() => "Saved",
                    false => "Began the download of",
                };
                self.inform(format!("{verb} {}.", path.display()));
                self.add_warnings(&warnings);
                self.remember(path);
            }
            Reply::SafeToClose(kept) => self.take_leave(kept)?,
            Reply::Failed { message, stopped } => {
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
            self.inform(if copied.is_a_post { "Copied as a post." } else { "Copied as RLE." }.into());
        }
    }

    fn add_warnings(&mut self, warnings: &[Warning]) {
        for warning in warnings {
            self.add_notice(&warning.message, false);
        }
    }

    fn take_status(&mut self, status: Status) {
        let room = self.state.room();
        let State { document, notice, .. } = &mut *self.state;
        let has_changed = |then: Moment| {
            let had_the_same_course = document.status.moment.is_some_and(|before| before.has_same_course(then));
            had_the_same_course && status.moment.is_some_and(|now| !now.has_same_course(then))
        };
        notice.take_if(|notice| notice.moment.is_some_and(has_changed));
        // A result stays on show while a search runs ahead.
        document.status = Status { moment: status.moment.or(document.status.moment), ..status };
        document.pictures.generation = status.generation;
        // A view that moved under the brush would bend the stroke.
        if let Some(bounds) = status.census.bounds.filter(|_| document.painting.held().is_none()) {
            document.viewport.follow(bounds, room);
        }
    }

    fn set_up(&mut self, setup: Setup) {
        let State { forms, document: Document { setup: old, .. }, .. } = &mut *self.state;
        if setup.topology != old.topology {
            forms.show_grid(setup.topology);
        }
        if setup.metadata != old.metadata {
            forms.notes = Notes::of(&setup.metadata);
            if (&setup.metadata.warnings, &setup.metadata.file) != (&old.metadata.warnings, &old.metadata.file) {
                self.add_warnings(&setup.metadata.warnings);
            }
            self.take_metadata(setup.metadata.clone());
        }
        self.show_rule(setup.rule.clone());
        self.state.document.setup = setup;
    }
}
