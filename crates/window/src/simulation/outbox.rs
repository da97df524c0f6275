//! How the simulation thread reports to the window, and hears that work is called off.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use lifescope_core::platform::threads::{lock, sleep};
use lifescope_core::progress::Progress;
use web_time::Instant;

use super::{Reply, Task};

/// Shorter work shows no progress.
const PATIENCE: Duration = Duration::from_millis(150);

/// How the window reaches a thread that is too busy to read its commands.
#[derive(Default)]
pub(super) struct Flags {
    /// The work that is reporting its progress.
    task: Mutex<Option<RunningTask>>,
    /// This counts the requests that the thread has not answered.
    pub requests_to_close: AtomicU32,
    /// The window is drawing a frame with the cores that the engine would use.
    pub gives_way: AtomicBool,
    /// These are the changes to the drawing.
    pub backlog: Backlog,
}

struct RunningTask {
    label: &'static str,
    /// Whether it is still wanted when the window closes.
    is_lasting: bool,
    next_report: Instant,
}

impl RunningTask {
    fn new(label: &'static str, is_lasting: bool) -> Self {
        Self { label, is_lasting, next_report: Instant::now() + PATIENCE }
    }
}

impl Flags {
    /// Tells the window of the task's progress now and then, and whether the task is to go on.
    fn report(&self, share: f64, reply: &dyn Fn(Reply)) -> ControlFlow<()> {
        let mut task = lock(&self.task);
        // Only the rescue from a failed GPU reports without having been begun as a task.
        let task = task.get_or_insert_with(|| RunningTask::new("Recovering", false));
        if Instant::now() >= task.next_report {
            task.next_report = Instant::now() + PATIENCE;
            reply(Reply::Task(Some(Task { label: task.label, share })));
        }
        let is_closing = self.requests_to_close.load(Ordering::Relaxed) > 0;
        if is_closing && !task.is_lasting { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// Counts changes, and how many of them a recovery file has.
#[derive(Default)]
pub(super) struct Backlog {
    made: AtomicU64,
    kept: AtomicU64,
}

impl Backlog {
    pub fn add(&self) {
        self.made.fetch_add(1, Ordering::Relaxed);
    }

    pub fn made(&self) -> u64 {
        self.made.load(Ordering::Relaxed)
    }

    /// Notes that the first `count` changes need no more keeping.
    pub fn settle(&self, count: u64) {
        self.kept.fetch_max(count, Ordering::Relaxed);
    }

    pub fn is_empty(&self) -> bool {
        self.kept.load(Ordering::Relaxed) >= self.made()
    }
}

#[derive(Clone)]
pub(super) struct Outbox {
    reply: Arc<dyn Fn(Reply) + Send + Sync>,
    pub flags: Arc<Flags>,
    pub progress: Progress,
}

impl Outbox {
    pub fn new(reply: impl Fn(Reply) + Send + Sync + 'static) -> Self {
        let reply = Arc::new(reply);
        let flags = Arc::new(Flags::default());
        let listener = {
            let reply = reply.clone();
            let flags = flags.clone();
            move |share| flags.report(share, &*reply)
        };
        Self { reply, flags, progress: Progress::with_listener(listener) }
    }

    pub fn send(&self, reply: Reply) {
        (self.reply)(reply);
    }

    /// Waits while the window needs the cores, but not for so long that a run would stall.
    pub fn give_way(&self) {
        const LONGEST_WAIT: Duration = Duration::from_millis(80);
        let started = Instant::now();
        while self.flags.gives_way.load(Ordering::Relaxed) && started.elapsed() < LONGEST_WAIT {
            sleep(Duration::from_millis(1));
        }
    }

    /// Runs `work` with a progress display. It ends if it is cancelled or the window closes.
    pub fn task<T>(&self, label: &'static str, work: impl FnOnce() -> T) -> T {
        self.run(RunningTask::new(label, false), work)
    }

    /// Does the same for work that is still wanted when the window closes.
    pub fn lasting_task<T>(&self, label: &'static str, work: impl FnOnce() -> T) -> T {
        self.run(RunningTask::new(label, true), work)
    }

    pub fn end_task(&self) {
        if lock(&self.flags.task).take().is_some() {
            self.send(Reply::Task(None));
        }
    }

    fn run<T>(&self, task: RunningTask, work: impl FnOnce() -> T) -> T {
        self.progress.reset();
        *lock(&self.flags.task) = Some(task);
        let result = work();
        self.end_task();
        result
    }
}
