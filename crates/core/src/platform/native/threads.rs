//! Threads, and the ways in which they wait.

pub use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Mutex, MutexGuard, PoisonError};
pub use std::thread::{JoinHandle, sleep, spawn};

pub use pollster::block_on;

/// Gives `None` if the system will not start another thread.
pub(crate) fn try_spawn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Option<JoinHandle<T>> {
    std::thread::Builder::new().spawn(work).ok()
}

/// Does work for the window's thread that has to wait for something. Here that thread may wait, so it is done at once.
pub fn spawn_local(work: impl FnOnce() + 'static) {
    work();
}

/// Locks a mutex whose holder may wait for something.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Lets the window's frames come before this thread, and before those that it starts.
pub fn lower_priority() {
    // Elsewhere this would affect the whole process.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(10);
}

/// The system shares out the processor by itself.
#[inline]
pub fn yield_now() {}

pub fn without_turns<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// A program goes on working behind other windows.
pub fn is_hidden() -> bool {
    false
}

pub fn wait_while_hidden() {}
