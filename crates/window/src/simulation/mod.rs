//! Runs the window's universe on a thread of its own, so that input never waits for it.
//!
//! May import `engine`, `source` and the layers below them. Knows nothing of the state, winit or egui.

mod atlas;
mod backup;
mod checkpoints;
mod clipboard;
mod edit;
mod excerpt;
mod history;
mod messages;
mod outbox;
mod pacing;
mod preview;
mod reporter;
mod session;
#[cfg(test)]
mod tests;
mod timeline;
mod worker;

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::Ordering;

pub use atlas::{AtlasTile, check_has_atlas};
use backup::Backup;
pub use clipboard::{Copied, PickedUp};
pub use edit::{Edit, Stamp, Stencil};
use lifescope_core::error::Result;
use lifescope_core::memory::MemoryBudget;
use lifescope_core::platform::threads::{self, JoinHandle, Sender};
use lifescope_engine::{Backend, EngineChoice, SharedGpu};
pub use lifescope_formats::Speed;
use lifescope_simulator::source::Source;
pub use messages::{ArchiveChoice, Command, ObjectCensus, Reply, Setup, Span, Status, Task, View};
use outbox::{Flags, Outbox};
pub use preview::Preview;
use session::Session;
use worker::Worker;

use crate::storage::Storage;

/// The engines that the window can switch between.
#[derive(Clone)]
pub struct Engines {
    pub gpu: SharedGpu,
    /// This draws pictures and films. It is the same device, unless the adapter has no compute shaders.
    pub drawing: SharedGpu,
    /// Whether the CPU is the better dense engine, as it is beside a software adapter.
    pub prefers_cpu: bool,
    pub threads: Option<NonZeroUsize>,
    pub memory: MemoryBudget,
}

impl Engines {
    pub fn backend(&self, choice: EngineChoice) -> Result<Backend> {
        let backend = match choice {
            EngineChoice::Auto if self.prefers_cpu => Backend::cpu().automatic(),
            EngineChoice::Auto => self.gpu.backend()?.automatic(),
            EngineChoice::Gpu => self.gpu.backend()?,
            EngineChoice::HashLife => Backend::hashlife(),
            EngineChoice::Reference => Backend::reference(),
            _ => Backend::cpu(),
        };
        Ok(backend.limited(self.threads, &self.memory))
    }
}

/// The handle to the thread. Dropping it stops the thread.
pub struct Simulation {
    commands: Option<Sender<Command>>,
    flags: Arc<Flags>,
    thread: Option<JoinHandle<()>>,
}

impl Simulation {
    /// Starts with an empty plane, and keeps work for recovery in `storage`. `reply` is called from other threads.
    pub fn start(
        engines: Engines,
        engine: EngineChoice,
        storage: Option<&Storage>,
        reply: impl Fn(Reply) + Send + Sync + 'static,
    ) -> Result<Self> {
        let empty = Source::empty();
        let session = Session::new(empty, &engines.backend(engine)?, &mut |_| Ok(()))?;
        let (commands, inbox) = threads::channel();
        let flags = Arc::new(Flags::default());
        let outbox = Outbox { reply: Arc::new(reply), flags: flags.clone() };
        let backup = storage.map(|storage| Backup::new(storage, &outbox));
        let worker = Worker::new(session, engines, outbox, backup);
        let thread = threads::spawn(move || {
            threads::lower_priority();
            worker.run(&inbox);
        });
        Ok(Self { commands: Some(commands), flags, thread: Some(thread) })
    }

    pub fn send(&self, command: Command) {
        if command == Command::Close {
            self.flags.requests_to_close.fetch_add(1, Ordering::Relaxed);
        }
        if let Some(commands) = &self.commands {
            _ = commands.send(command);
        }
    }

    /// While this is set, the thread waits between its slices of work.
    pub fn give_way(&self, gives_way: bool) {
        self.flags.gives_way.store(gives_way, Ordering::Relaxed);
    }

    /// Returns a function that tells whether edits would be lost if the program ended at once.
    pub fn risk_of_loss(&self) -> impl Fn() -> bool + use<> {
        let backlog = self.flags.backlog.clone();
        move || !backlog.is_empty()
    }

    /// Calls off the task under way, which no queued command could reach.
    pub fn cancel(&self) {
        self.flags.cancelled.store(true, Ordering::Relaxed);
    }
}

impl Drop for Simulation {
    fn drop(&mut self) {
        self.flags.requests_to_close.fetch_add(1, Ordering::Relaxed);
        self.commands = None;
        if let Some(thread) = self.thread.take() {
            _ = thread.join();
        }
    }
}
