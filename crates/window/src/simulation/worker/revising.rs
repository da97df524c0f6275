//! The commands that change the universe, or go to another moment of its history.

use std::sync::Arc;

use lifescope_core::error::{ProgressFn, Result};
use lifescope_core::grid::Topology;
use lifescope_core::rule::Rule;
use lifescope_engine::EngineChoice;

use super::Worker;
use crate::simulation::history::Revision;
use crate::simulation::{Edit, Reply, Session};

impl Worker {
    pub(super) fn reshape(&mut self, topology: Topology) -> Result<()> {
        if topology != self.session.universe().topology() {
            self.revise("Resizing", |session, on_progress| session.change(Revision::Reshape(topology), on_progress))?;
        }
        self.outbox.send(Reply::Fit);
        Ok(())
    }

    pub(super) fn set_rule(&mut self, rule: Rule) -> Result<()> {
        if rule == *self.session.universe().rule() {
            return Ok(());
        }
        self.revise("Changing the rule", |session, on_progress| session.change(Revision::Rule(rule), on_progress))
    }

    pub(super) fn switch_engine(&mut self, choice: EngineChoice) -> Result<()> {
        let backend = self.engines.backend(choice)?;
        self.revise("Moving the cells", |session, on_progress| session.switch_engine(&backend, on_progress))
    }

    pub(super) fn step_back(&mut self) -> Result<()> {
        let generation = self.generation().saturating_sub(1).max(self.session.start().generation);
        self.travel("Going back", |session, on_progress| session.seek(generation, on_progress))
    }

    pub(super) fn go_to(&mut self, generation: u64) -> Result<()> {
        self.travel("Replaying", |session, on_progress| session.seek(generation, on_progress))?;
        self.jump_to(generation);
        Ok(())
    }

    /// Does `work` with a progress display, and shows the outcome even if it stopped halfway.
    pub(super) fn revise(
        &mut self,
        label: &'static str,
        work: impl FnOnce(&mut Session, ProgressFn) -> Result<()>,
    ) -> Result<()> {
        let done = self.outbox.task(label, |on_progress| work(&mut self.session, on_progress));
        done.and(self.replaced())
    }

    /// Does the same for going to another moment, which ends a run. Another pattern is brought into view.
    pub(super) fn travel(
        &mut self,
        label: &'static str,
        work: impl FnOnce(&mut Session, ProgressFn) -> Result<()>,
    ) -> Result<()> {
        let start = self.session.start().clone();
        self.stop();
        self.revise(label, work)?;
        if !Arc::ptr_eq(&start, self.session.start()) {
            self.reporter.forget();
            self.outbox.send(Reply::Reveal);
        }
        Ok(())
    }

    pub(super) fn edit(
        &mut self,
        edit: Edit,
        make: fn(&mut Session, Revision, ProgressFn) -> Result<()>,
    ) -> Result<()> {
        let made = make(&mut self.session, Revision::Edit(edit), &mut |_| Ok(()));
        self.reporter.edits += 1;
        self.show_edit();
        made
    }
}
