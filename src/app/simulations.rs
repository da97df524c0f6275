//! The thread of each open pattern.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use lifescope_core::platform::threads::spawn_local;
use lifescope_simulator::Context;
use lifescope_window::simulation::{Command, Reply, Simulation};
use lifescope_window::state::{Action, DocumentId};
use lifescope_window::storage::{FileRequest, Storage};

use super::mailbox::Mailbox;

pub(super) struct Simulations {
    /// A page asks these whether it may be left.
    running: Rc<RefCell<HashMap<DocumentId, Simulation>>>,
    context: Context,
    storage: Option<Storage>,
    mailbox: Mailbox,
}

impl Simulations {
    pub fn new(context: Context, storage: Option<Storage>, mailbox: Mailbox) -> Self {
        Self { running: Rc::default(), context, storage, mailbox }
    }

    /// Starts the pattern's thread if it has none yet.
    pub fn send(&self, id: DocumentId, command: Command) {
        let mut running = self.running.borrow_mut();
        let simulation = running.entry(id).or_insert_with(|| {
            let mailbox = self.mailbox.clone();
            let post = move |reply: Reply| mailbox.post(Action::InDocument(id, Box::new(Action::Reply(reply))));
            Simulation::start(&self.context, self.storage.as_ref(), post)
        });
        simulation.send(command);
    }

    pub fn cancel(&self, id: DocumentId) {
        if let Some(simulation) = self.running.borrow().get(&id) {
            simulation.cancel();
        }
    }

    /// Its unsaved work can be restored once its thread has ended.
    pub fn end(&self, id: DocumentId) {
        let simulation = self.running.borrow_mut().remove(&id);
        let mailbox = self.mailbox.clone();
        spawn_local(move || {
            drop(simulation);
            mailbox.post(Action::FileRequest(FileRequest::ListOrphans));
        });
    }

    pub fn for_each(&self, work: impl FnMut(&Simulation)) {
        self.running.borrow().values().for_each(work);
    }

    /// Returns a function that tells whether edits would be lost if the program ended at once.
    pub fn risk_of_loss(&self) -> impl Fn() -> bool + use<> {
        let running = self.running.clone();
        move || running.borrow().values().any(Simulation::risks_loss)
    }
}
