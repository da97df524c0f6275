//! The commands that change the universe, or go to another moment of its history.

use lifescope_core::error::Result;
use lifescope_core::grid::Topology;
use lifescope_core::rule::Rule;
use lifescope_core::text::counted;
use lifescope_simulator::edit::Edit;
use lifescope_simulator::{EngineChoice, Simulator};

use super::Worker;
use crate::simulation::Reply;

impl Worker {
    pub(super) fn reshape(&mut self, topology: Topology) -> Result<()> {
        let mut dropped = 0;
        if topology != self.simulator.topology() {
            self.revise("Resizing", |simulator| simulator.fit_into(topology).map(|count| dropped = count))?;
        }
        self.outbox.send(Reply::Fit);
        if dropped > 0 {
            let cells = counted(dropped, "cell");
            self.outbox.send(Reply::Notice(format!(
                "The grid has no room for {cells} of the pattern. Undo brings them back."
            )));
        }
        Ok(())
    }

    pub(super) fn set_rule(&mut self, rule: Rule) -> Result<()> {
        if rule == *self.simulator.rule() {
            return Ok(());
        }
        self.revise("Changing the rule", |simulator| simulator.set_rule(&rule))
    }

    pub(super) fn switch_engine(&mut self, choice: EngineChoice) -> Result<()> {
        self.revise("Moving the cells", |simulator| simulator.set_engine(choice))
    }

    pub(super) fn reset(&mut self) -> Result<()> {
        self.revise("Resetting", Simulator::reset)?;
        // The next run draws the graph afresh.
        self.reporter.curve.forget_from(self.generation());
        self.reporter.send_status(&mut self.simulator)
    }

    pub(super) fn keep_up(&mut self, generation: u64) -> Result<()> {
        let generation = generation.max(self.simulator.span().first);
        if generation < self.generation() {
            return self.travel("Replaying", |simulator| simulator.go_to(generation));
        }
        self.goal = generation;
        Ok(())
    }

    pub(super) fn go_to(&mut self, generation: u64) -> Result<()> {
        self.travel("Replaying", |simulator| simulator.go_to(generation.min(simulator.span().last)))?;
        self.jump_to(generation);
        Ok(())
    }

    /// Does `work` with a progress display, and shows the outcome even if it stopped halfway.
    pub(super) fn revise(
        &mut self,
        label: &'static str,
        work: impl FnOnce(&mut Simulator) -> Result<()>,
    ) -> Result<()> {
        let done = self.outbox.task(label, || work(&mut self.simulator));
        done.and(self.replaced())
    }

    /// Does the same for going to another moment, which ends a run. Another pattern is brought into view.
    pub(super) fn travel(
        &mut self,
        label: &'static str,
        work: impl FnOnce(&mut Simulator) -> Result<()>,
    ) -> Result<()> {
        let before = self.simulator.moment();
        self.stop();
        self.revise(label, work)?;
        if !self.simulator.moment().has_same_start(before) {
            self.outbox.send(Reply::Reveal);
        }
        Ok(())
    }

    pub(super) fn edit(&mut self, edit: Edit, make: fn(&mut Simulator, Edit) -> Result<()>) -> Result<()> {
        let erases = edit.erases();
        let made = make(&mut self.simulator, edit);
        self.reporter.edits += 1;
        self.show_edit();
        made.and_then(|()| if erases { self.forget_notes_if_erased() } else { Ok(()) })
    }
}
