//! Runs the window's universe on a thread of its own, so that input never waits for it.
//!
//! May import `engine`, `source` and the layers below them. Knows nothing of the state, winit or egui.

mod messages;
mod outbox;
mod pacing;
mod session;
#[cfg(test)]
mod tests;
mod worker;

use std::sync::atomic::Ordering;
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};

pub(crate) use messages::{Command, Edit, Reply, Setup, Speed, Status, Task, View};
use outbox::{Flags, Outbox};
pub(crate) use session::Engines;
use session::Session;
use worker::Worker;

use crate::engine::EngineKind;
use crate::error::Result;
use crate::grid::Edges;
use crate::source::Source;

/// The handle to the thread. Dropping it stops the thread.
pub(crate) struct Simulation {
    commands: Option<mpsc::Sender<Command>>,
    flags: Arc<Flags>,
    thread: Option<JoinHandle<()>>,
}

impl Simulation {
    /// Starts with an empty plane. `reply` is called from the new thread.
    pub fn start(engines: Engines, engine: EngineKind, reply: impl Fn(Reply) + Send + 'static) -> Result<Self> {
        let empty = Source { edges: Some(Edges::Open), ..Source::default() };
        let session = Session::load(empty, &engines.backend(engine)?, &mut |_| Ok(()))?;
        let (commands, inbox) = mpsc::channel();
        let flags = Arc::new(Flags::default());
        let worker = Worker::new(session, engines, Outbox { reply: Box::new(reply), flags: flags.clone() });
        Ok(Self { commands: Some(commands), flags, thread: Some(thread::spawn(move || worker.run(&inbox))) })
    }

    pub fn send(&self, command: Command) {
        if let Some(commands) = &self.commands {
            _ = commands.send(command);
        }
    }

    /// Calls off the task under way, which no queued command could reach.
    pub fn cancel(&self) {
        self.flags.cancelled.store(true, Ordering::Relaxed);
    }
}

impl Drop for Simulation {
    fn drop(&mut self) {
        self.flags.closing.store(true, Ordering::Relaxed);
        self.commands = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}
