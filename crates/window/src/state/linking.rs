//! The part of the update that makes and opens links.

use lifescope_core::colour::Palette;
use lifescope_core::presentation::Presentation;
use lifescope_graphics::render::Appearance;
use lifescope_simulator::Moment;
use lifescope_simulator::link::{Link, address_of};

use super::update::Update;
use super::{Document, DocumentAction, DocumentId, Effect, State};
use crate::simulation::Command;
use crate::state::update::Applied;

/// The pattern that the browser's address leads to.
#[derive(Clone, Copy, Debug)]
pub(super) struct ShownLink {
    document: DocumentId,
    moment: Moment,
    /// A link that has only been copied has replaced nothing.
    way_back: Option<WayBack>,
    /// It is out of the address bar for as long as another pattern is in front.
    is_hidden: bool,
}

/// What brings back the pattern that was there before a link.
#[derive(Clone, Copy, Debug)]
pub(super) enum WayBack {
    CloseTheTab,
    Undo,
}

impl ShownLink {
    pub fn to(document: &Document, way_back: Option<WayBack>) -> Option<Self> {
        Some(Self { document: document.id, moment: document.status.moment?, way_back, is_hidden: false })
    }

    fn leads_to(self, document: &Document) -> bool {
        document.id == self.document && document.status.moment.is_some_and(|now| now.has_same_changes(self.moment))
    }
}

impl State {
    pub(super) fn page_address(&self) -> &str {
        self.host.page_address.as_ref().unwrap_or(&self.settings.page_address)
    }
}

impl Update<'_> {
    /// To be called at the end of every update. An address must not promise another pattern than the one in front.
    pub fn keep_address_true(&mut self) {
        let State { shown_link, document, .. } = &mut *self.state;
        let Some(link) = shown_link.as_mut().filter(|_| !document.awaits_a_link) else { return };
        let is_outdated = !link.leads_to(document);
        if std::mem::replace(&mut link.is_hidden, is_outdated) != is_outdated {
            self.effects.push(Effect::HideAddress(is_outdated));
        }
    }

    /// Brings back what was there before the link.
    pub fn leave_link(&mut self) -> Applied {
        match self.state.shown_link.take().filter(|link| !link.is_hidden).and_then(|link| link.way_back) {
            Some(WayBack::CloseTheTab) => self.act_on_documents(DocumentAction::Close(self.state.document.id))?,
            Some(WayBack::Undo) => self.travel(Command::UndoLoad),
            None => {}
        }
        Ok(())
    }

    pub fn ask_for_link(&mut self) {
        let state = &*self.state;
        let Appearance { palette: Palette { live, dead, lines }, colouring, chosen, .. } = state.appearance();
        // The link has the script, which must keep whatever it is in charge of.
        let playback = &state.document.playback;
        self.command(Command::MakeLink(Presentation {
            view_rect: (!playback.steers).then(|| state.document.viewport.camera.view_rect()),
            follows: state.document.viewport.keep_fitted,
            runs: state.document.running,
            speed: (!playback.sets_the_speed()).then(|| state.speed()),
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
        self.state.shown_link = ShownLink::to(&self.state.document, None);
        let page = self.state.page_address();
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
        self.state.document.awaits_a_link = true;
        self.state.forms.show_soup(&content);
        Ok(())
    }
}
