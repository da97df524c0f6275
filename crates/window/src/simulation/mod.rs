//! Runs each open pattern on a thread of its own, so that input never waits for it.

mod backup;
mod clipboard;
mod messages;
mod outbox;
mod pacing;
mod reporter;
#[cfg(test)]
mod tests;
mod worker;

use std::sync::atomic::Ordering;

pub(crate) use clipboard::rle_of;
pub use clipboard::{Copied, PickedUp};
use lifescope_core::error::Error;
use lifescope_core::platform::threads::{self, JoinHandle, Receiver, Sender};
use lifescope_simulator::Context;
pub use messages::{
    ArchiveChoice, Command, Future, Identified, ObjectCensus, Reply, Run, SelectionEdit, Setup, Status, Task, View,
};
use outbox::Outbox;
use worker::Worker;

use crate::storage::Storage;

/// The handle to the thread. Dropping it stops the thread.
pub struct Simulation {
    commands: Option<Sender<Command>>,
    outbox: Outbox,
    thread: Option<JoinHandle<()>>,
}

impl Simulation {
    /// Starts with an empty plane, and keeps work for recovery in `storage`. `reply` is called from other threads.
    pub fn start(context: &Context, storage: Option<&Storage>, reply: impl Fn(Reply) + Send + Sync + 'static) -> Self {
        let (commands, inbox) = threads::channel();
        let outbox = Outbox::new(reply);
        let (context, storage, workers_outbox) = (context.clone(), storage.cloned(), outbox.clone());
        let thread = threads::spawn(move || {
            threads::lower_priority();
            match Worker::new(&context, storage.as_ref(), workers_outbox.clone()) {
                Ok(worker) => worker.run(&inbox),
                Err(error) => refuse_all(&inbox, &workers_outbox, &error),
            }
        });
        Self { commands: Some(commands), outbox, thread: Some(thread) }
    }

    pub fn send(&self, command: Command) {
        if command == Command::Close {
            self.outbox.flags.requests_to_close.fetch_add(1, Ordering::Relaxed);
        }
        if let Some(commands) = &self.commands {
            _ = commands.send(command);
        }
    }

    /// While this is set, the thread waits between its slices of work.
    pub fn give_way(&self, gives_way: bool) {
        self.outbox.flags.gives_way.store(gives_way, Ordering::Relaxed);
    }

    /// Tells whether edits would be lost if the program ended at once.
    pub fn risks_loss(&self) -> bool {
        !self.outbox.flags.backlog.is_empty()
    }

    /// Calls off the task under way, which no queued command could reach.
    pub fn cancel(&self) {
        self.outbox.progress.cancel();
    }
}

/// A thread that has no universe still answers, so that its tab and the window can close.
fn refuse_all(inbox: &Receiver<Command>, outbox: &Outbox, error: &Error) {
    while let Ok(command) = inbox.recv() {
        outbox.send(match command {
            Command::Close => Reply::SafeToClose(Ok(())),
            _ => Reply::Failed { message: error.to_string(), stopped: true },
        });
    }
}

impl Drop for Simulation {
    fn drop(&mut self) {
        self.outbox.flags.requests_to_close.fetch_add(1, Ordering::Relaxed);
        self.commands = None;
        if let Some(thread) = self.thread.take() {
            _ = thread.join();
        }
    }
}
