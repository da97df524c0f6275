//! The tabs: which patterns are open, which is in front, and which stands beside it.

use lifescope_core::sorting::sort_by_key;
use lifescope_simulator::Moment;

use super::document::Closing;
use super::update::{Applied, Update};
use super::{Document, DocumentAction, DocumentId, Effect, Navigation, Playing, State};
use crate::simulation::Command;

/// Each has a thread of its own.
const MAX_DOCUMENTS: usize = 32;

/// A pattern that stands beside the one in front, and goes on by as many generations as that does.
#[derive(Clone, Copy, Debug)]
pub struct Beside {
    id: DocumentId,
    /// It is to be this many generations ahead.
    lead: i128,
    /// It has last been told to go to this generation. There is none until it has told where it is.
    goal: Option<u64>,
    /// The lead holds for as long as the pattern in front has the start of this moment.
    since: Option<Moment>,
}

impl State {
    /// Lists the open patterns in the order of their tabs.
    pub fn documents(&self) -> Vec<&Document> {
        let mut all = Vec::from_iter(self.others.iter().chain([&self.document]));
        sort_by_key(&mut all, |document| document.id);
        all
    }

    pub fn document_beside(&self) -> Option<&Document> {
        self.others.iter().find(|other| Some(other.id) == self.beside.map(|beside| beside.id))
    }

    /// Returns the tab that was in front before this one.
    pub fn last_shown(&self) -> Option<DocumentId> {
        self.others.last().map(|other| other.id)
    }
}

impl Update<'_> {
    pub fn act_on_documents(&mut self, action: DocumentAction) -> Applied {
        match action {
            DocumentAction::New => {
                self.add_document()?;
                self.navigate(Navigation::Fit);
            }
            DocumentAction::Show(id) => self.show_document(id),
            DocumentAction::Cycle { backwards } => {
                let ids = Vec::from_iter(self.state.documents().iter().map(|document| document.id));
                let present = ids.partition_point(|&id| id < self.state.document.id);
                self.show_document(ids[(present + if backwards { ids.len() - 1 } else { 1 }) % ids.len()]);
            }
            DocumentAction::Close(id) => self.in_document(id, |update| {
                update.close_document();
                Ok(())
            })?,
            DocumentAction::PutBeside(None) => self.split_the_pair(),
            DocumentAction::PutBeside(Some(id)) => self.put_beside(id)?,
        }
        Ok(())
    }

    /// To be called before something is opened, which never takes the place of unsaved work.
    pub fn make_room_to_open(&mut self) -> Applied {
        self.state.notice = None;
        if self.state.document.has_unsaved_edits() {
            self.add_document()?;
            self.state.document.closing = Closing::IfLoadingFails;
        }
        Ok(())
    }

    /// Does `work` as if this pattern were in front. What belongs to the one that really is stays as it is.
    pub fn in_document(&mut self, id: DocumentId, work: impl FnOnce(&mut Self) -> Applied) -> Applied {
        if id == self.state.document.id {
            return work(self);
        }
        // A reply may come after its tab has closed.
        let Some(index) = self.state.others.iter().position(|other| other.id == id) else { return Ok(()) };
        let forms = self.state.forms.clone();
        let atlas = self.state.atlas.take();
        std::mem::swap(&mut self.state.document, &mut self.state.others[index]);
        let applied = work(self);
        std::mem::swap(&mut self.state.document, &mut self.state.others[index]);
        self.state.forms = forms;
        self.state.atlas = atlas;
        applied
    }

    pub fn in_each_document(&mut self, mut work: impl FnMut(&mut Self)) {
        for id in Vec::from_iter(self.state.documents().iter().map(|document| document.id)) {
            _ = self.in_document(id, |update| {
                work(update);
                Ok(())
            });
        }
    }

    /// The first attempt asks each simulation whether edits would be lost. The second quits regardless.
    pub fn close_window(&mut self) {
        self.play(Playing::Leave);
        if std::mem::replace(&mut self.state.has_tried_to_close, true) {
            return self.effects.push(Effect::Quit);
        }
        self.in_each_document(|update| {
            update.state.document.running = false;
            update.state.document.closing = Closing::No;
            update.command(Command::Close);
        });
    }

    /// Takes the answer of a simulation that has been asked to close.
    pub fn take_leave(&mut self, kept: Result<(), String>) -> Applied {
        let state = &mut *self.state;
        let closes_the_tab = state.document.closing == Closing::Tab;
        if let Err(cause) = kept {
            state.document.closing = if closes_the_tab { Closing::Refused } else { Closing::No };
            let name = state.document.name().map(|name| format!(" of {name}")).unwrap_or_default();
            return Err(
                format!("Save your edits{name}, or close again to lose them. They cannot be kept: {cause}").into()
            );
        }
        state.document.closing = if closes_the_tab { Closing::Done } else { Closing::IsReady };
        if closes_the_tab && state.document.has_unsaved_edits() {
            self.inform("Its edits were not saved. “Restore unsaved work” brings them back.".into());
        } else if state.documents().iter().all(|document| document.closing == Closing::IsReady) {
            self.effects.push(Effect::Quit);
        }
        Ok(())
    }

    /// To be called at the end of every update.
    pub fn tidy_documents(&mut self) {
        if self.state.document.closing == Closing::Done {
            self.split_the_pair();
            match self.state.last_shown() {
                Some(id) => self.show_document(id),
                None => _ = self.act_on_documents(DocumentAction::New),
            }
        }
        for closed in self.state.others.extract_if(.., |other| other.closing == Closing::Done) {
            self.state.beside.take_if(|beside| beside.id == closed.id);
            // Its work is among the orphans from now on, and is not to be offered at once.
            self.state.has_put_off_recovery |= self.state.orphans.is_empty();
            self.effects.push(Effect::EndSimulation(closed.id));
        }
        self.step_together();
    }

    fn add_document(&mut self) -> Applied {
        let state = &mut *self.state;
        if state.others.len() + 1 >= MAX_DOCUMENTS {
            return Err(format!("There can be {MAX_DOCUMENTS} tabs. Close one first.").into());
        }
        state.latest_id.0 += 1;
        state.document.speed = Some(state.speed());
        let speed = Some(state.settings.speed());
        let id = state.latest_id;
        state.others.push(Document { id, speed, viewport: state.document.viewport.blank(), ..Document::default() });
        self.show_document(id);
        if self.state.others.iter().any(|other| other.closing != Closing::Done) {
            self.in_each_document(|update| update.command(Command::KeepForRecovery));
        }
        Ok(())
    }

    fn show_document(&mut self, id: DocumentId) {
        let Some(index) = self.state.others.iter().position(|other| other.id == id) else { return };
        let beside = self.state.beside.take_if(|beside| beside.id == id && beside.goal.is_some());
        self.split_the_pair();
        let hands_over_the_run = beside.is_some() && self.state.document.running;
        if hands_over_the_run {
            self.run(false);
        }
        let state = &mut *self.state;
        let mut old = std::mem::replace(&mut state.document, state.others.remove(index));
        // What is held goes along, so that it can be carried from one pattern to another.
        state.document.painting.ghost = old.painting.ghost.take();
        old.painting.lose_the_pointer();
        old.finds_collisions = false;
        let since = state.document.status.moment;
        state.beside =
            beside.map(|beside| Beside { id: old.id, lead: -beside.lead, goal: Some(old.pictures.generation), since });
        let old_rule = old.setup.rule.clone();
        state.others.push(old);
        state.atlas = None;
        state.notice.take_if(|notice| notice.moment.is_some());
        state.forms.show_document(&state.document.setup);
        self.tell_if_the_ghost_is_foreign(&old_rule);
        if hands_over_the_run {
            self.run(true);
        }
    }

    fn close_document(&mut self) {
        let document = &mut self.state.document;
        document.running = false;
        document.closing = if document.closing == Closing::Refused { Closing::Done } else { Closing::Tab };
        self.command(Command::Close);
    }

    /// A hidden pattern reports nothing, so it is asked where it has got to.
    fn put_beside(&mut self, id: DocumentId) -> Applied {
        self.split_the_pair();
        let State { others, document: front, beside, .. } = &mut *self.state;
        others.iter_mut().find(|other| other.id == id).ok_or("Open another tab first.")?.running = false;
        *beside =
            Some(Beside { id, lead: -i128::from(front.pictures.generation), goal: None, since: front.status.moment });
        self.effects.push(Effect::Simulate(id, Command::Halt));
        Ok(())
    }

    pub fn take_halt(&mut self, generation: u64) {
        let id = self.state.document.id;
        if let Some(beside) = self.state.beside.as_mut().filter(|beside| beside.id == id && beside.goal.is_none()) {
            beside.lead += i128::from(generation);
            beside.goal = Some(generation);
        }
    }

    /// The pattern beside may still be on its way to a far generation.
    fn split_the_pair(&mut self) {
        if let Some(beside) = self.state.beside.take() {
            self.effects.push(Effect::Simulate(beside.id, Command::Run(None)));
        }
    }

    fn step_together(&mut self) {
        let State { beside: Some(Beside { id, lead, goal: Some(last_goal), since }), document, .. } = &mut *self.state
        else {
            return;
        };
        let generation = i128::from(document.pictures.generation);
        // Another pattern in front has generations of its own.
        if document.status.moment.zip(*since).is_some_and(|(now, then)| !now.has_same_start(then)) {
            *lead = i128::from(*last_goal) - generation;
        }
        *since = document.status.moment.or(*since);
        let goal = (generation + *lead).clamp(0, u64::MAX.into()) as u64;
        if std::mem::replace(last_goal, goal) != goal {
            self.effects.push(Effect::Simulate(*id, Command::KeepUp(goal)));
        }
    }
}
