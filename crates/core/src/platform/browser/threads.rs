//! Threads that take turns on the page's own, with the part of the standard library's interface that we use.

use std::cell::{OnceCell, RefCell};
use std::future::pending;
use std::sync::mpsc::{RecvError, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, TryLockError};
use std::time::Duration;

use futures_channel::mpsc::{self, TrySendError, UnboundedReceiver, UnboundedSender};
use futures_channel::oneshot::{self, Canceled};
use js_sys::futures;
use web_time::Instant;

use super::waiting::{as_a_thread, block_until, may_wait};
pub use super::waiting::{is_hidden, wait_while_hidden, without_turns, yield_now};

type Work = Box<dyn FnOnce()>;

thread_local! {
    static TO_START: OnceCell<UnboundedSender<Work>> = const { OnceCell::new() };
}

/// Makes threads possible, and runs `first` as one. The caller must be an export that is marked `jspi`.
pub fn start_with(first: impl FnOnce() + 'static) {
    let (sender, mut to_start) = mpsc::unbounded::<Work>();
    TO_START.with(|cell| _ = cell.set(sender));
    // A task can be suspended only if its parent can, which the page's events cannot. So this one starts them all.
    futures::spawn_local(async move {
        while let Ok(work) = to_start.recv().await {
            futures::spawn_local(async move { as_a_thread(work) });
        }
    });
    spawn_local(first);
}

/// Does work for the window's thread that has to wait for something. Here that thread may not, so it is done later.
pub fn spawn_local(work: impl FnOnce() + 'static) {
    TO_START.with(|cell| _ = cell.get().expect("threads have been started").unbounded_send(Box::new(work)));
}

pub struct JoinHandle<T> {
    result: oneshot::Receiver<T>,
    /// The thread holds a copy of this for as long as it runs.
    life: Arc<()>,
}

impl<T> JoinHandle<T> {
    pub fn is_finished(&self) -> bool {
        Arc::strong_count(&self.life) == 1
    }

    /// The window's thread cannot wait, so there it fails and leaves the thread to end by itself.
    pub fn join(self) -> Result<T, Canceled> {
        if may_wait() || self.is_finished() { block_on(self.result) } else { Err(Canceled) }
    }
}

pub fn spawn<T: 'static>(work: impl FnOnce() -> T + 'static) -> JoinHandle<T> {
    let (sender, result) = oneshot::channel();
    let life = Arc::new(());
    let copy = life.clone();
    spawn_local(move || {
        _ = sender.send(work());
        drop(copy);
    });
    JoinHandle { result, life }
}

pub(crate) fn try_spawn<T: 'static>(work: impl FnOnce() -> T + 'static) -> Option<JoinHandle<T>> {
    Some(spawn(work))
}

pub fn block_on<F: Future>(future: F) -> F::Output {
    block_until(None, future).expect("there is no deadline")
}

pub fn sleep(time: Duration) {
    block_until(Some(Instant::now() + time), pending::<()>());
}

/// Locks a mutex whose holder may wait for something, and so may be a suspended thread.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    loop {
        match mutex.try_lock() {
            Ok(guard) => return guard,
            Err(TryLockError::Poisoned(poisoned)) => return poisoned.into_inner(),
            Err(TryLockError::WouldBlock) => sleep(Duration::from_millis(1)),
        }
    }
}

/// Threads that take turns have no priorities.
pub fn lower_priority() {}

pub fn channel<T>() -> (Sender<T>, Receiver<T>) {
    let (sender, receiver) = mpsc::unbounded();
    (Sender(sender), Receiver(RefCell::new(receiver)))
}

pub struct Sender<T>(UnboundedSender<T>);

impl<T> Sender<T> {
    pub fn send(&self, message: T) -> Result<(), TrySendError<T>> {
        self.0.unbounded_send(message)
    }
}

pub struct Receiver<T>(RefCell<UnboundedReceiver<T>>);

impl<T> Receiver<T> {
    pub fn recv(&self) -> Result<T, RecvError> {
        block_on(self.0.borrow_mut().recv()).map_err(|_| RecvError)
    }

    pub fn recv_timeout(&self, time: Duration) -> Result<T, RecvTimeoutError> {
        match block_until(Some(Instant::now() + time), self.0.borrow_mut().recv()) {
            Some(received) => received.map_err(|_| RecvTimeoutError::Disconnected),
            None => Err(RecvTimeoutError::Timeout),
        }
    }

    pub fn try_iter(&self) -> impl Iterator<Item = T> {
        std::iter::from_fn(|| self.0.borrow_mut().try_recv().ok())
    }
}
