//! The commands that change what a pattern says of itself.

use std::time::Duration;

use lifescope_core::error::Result;
use lifescope_simulator::Notes;

use super::Worker;
use crate::simulation::Reply;

impl Worker {
    /// Each letter comes by itself, and a run of them is undone as one.
    pub(super) fn type_notes(&mut self, notes: Notes) -> Result<()> {
        let continues = self.notes_typed == Some(self.simulator.last_moment());
        self.simulator.set_notes(notes, continues)?;
        self.notes_typed = Some(self.simulator.last_moment());
        self.changed(Duration::ZERO);
        self.outbox.send(Reply::Notes(Box::new(self.simulator.metadata().clone())));
        Ok(())
    }

    pub(super) fn set_comments(&mut self, comments: Vec<String>) -> Result<()> {
        self.simulator.set_comments(&comments.join("\n"))?;
        self.show_notes();
        Ok(())
    }

    pub(super) fn forget_notes_if_erased(&mut self) -> Result<()> {
        if self.simulator.forget_notes_if_erased()? {
            self.show_notes();
        }
        Ok(())
    }

    fn show_notes(&mut self) {
        self.changed(Duration::ZERO);
        self.send_setup();
    }
}
