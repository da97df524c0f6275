//! The part of the update that makes and opens links.

use lifescope_core::colour::Palette;
use lifescope_core::presentation::Presentation;
use lifescope_simulator::link::{Link, address_of};

use super::Effect;
use super::update::Update;
use crate::simulation::Command;
use crate::storage::{FileRequest, Settings};

impl Update<'_> {
    pub fn ask_for_link(&mut self) {
        let state = &*self.state;
        let Palette { live, dead, lines } = state.settings.palette;
        self.command(Command::MakeLink(Presentation {
            view_rect: Some(state.document.viewport.camera.view_rect()),
            room: None,
            follows: state.document.viewport.keep_fitted,
            runs: state.document.running,
            speed: Some(state.speed()),
            live: Some(live),
            dead: Some(dead),
            lines: Some(lines),
            colouring: Some(state.settings.colouring),
            state_colours: state.appearance().chosen,
        }));
    }

    pub fn share_link(&mut self, fragment: &str) {
        let state = &*self.state;
        let page = state.host.page_address.as_ref().unwrap_or(&state.settings.page_address);
        let address = address_of(page, fragment);
        self.inform(format!("Copied a link to {page} with this pattern in it."));
        self.effects.push(Effect::ShowAddress(address.clone()));
        self.effects.push(Effect::WriteClipboard(address));
    }

    /// This only pauses until the pattern has been loaded, so a faulty link leaves the visitor's own work as it is.
    pub fn open_link(&mut self, link: Box<Link>) {
        self.play(super::Playing::Leave);
        self.travel(Command::OpenLink(link));
    }

    pub fn show_link(&mut self, Link { source, presentation }: Link) {
        self.forget_findings();
        let state = &mut *self.state;
        state.document.painting.selection = None;
        state.document.presentation = source.content.presentation().filter(|_| presentation.view_rect.is_none());
        state.document.lent_colours = Some((state.document.setup.rule.clone(), presentation.state_colours));
        state.document.viewport.keep_fitted = presentation.follows;
        state.forms.show_soup(&source.content);

        let Presentation { live, dead, lines, .. } = presentation;
        let mut settings = state.settings.clone();
        settings.palette = settings.palette.recoloured(live, dead);
        settings.palette.lines = lines.unwrap_or(settings.palette.lines);
        settings.colouring = presentation.colouring.unwrap_or(settings.colouring);
        if let Some(speed) = presentation.speed.or(state.document.presentation.as_ref().and_then(|preset| preset.speed))
        {
            settings.set_speed(speed);
        }
        self.borrow_settings(settings);

        match presentation.view_rect {
            Some(view_rect) => self.state.document.viewport.show(view_rect),
            None => self.fit_as_shown(),
        }
        self.run(presentation.runs);
    }

    /// Uses these settings without saving them.
    fn borrow_settings(&mut self, settings: Settings) {
        self.state.settings = settings.clone();
        self.reported_settings = settings.clone();
        self.request_file_work(FileRequest::OverlookSettings(settings));
    }
}
