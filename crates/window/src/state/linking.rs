//! The part of the update that makes and opens links.

use lifescope_core::colour::Palette;
use lifescope_core::presentation::Presentation;
use lifescope_graphics::render::Appearance;
use lifescope_simulator::link::{Link, address_of};

use super::Effect;
use super::update::Update;
use crate::simulation::Command;
use crate::state::update::Applied;

impl Update<'_> {
    pub fn ask_for_link(&mut self) {
        let state = &*self.state;
        let Appearance { palette: Palette { live, dead, lines }, colouring, chosen, .. } = state.appearance();
        self.command(Command::MakeLink(Presentation {
            view_rect: Some(state.document.viewport.camera.view_rect()),
            follows: state.document.viewport.keep_fitted,
            runs: state.document.running,
            speed: Some(state.speed()),
            live: Some(live),
            dead: Some(dead),
            lines: Some(lines),
            colouring: Some(colouring),
            state_colours: chosen,
            shows_counts: state.show_counts,
            ..Presentation::default()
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
    pub fn open_link(&mut self, link: Link) -> Applied {
        self.play(super::Playing::Leave);
        let content = link.source.content.clone();
        self.open_paused(Command::OpenLink(Box::new(link)))?;
        self.state.forms.show_soup(&content);
        Ok(())
    }
}
