//! One object for following long work and for calling it off.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use crate::error::{Error, Result};
use crate::platform::threads::{wait_while_hidden, yield_now};

type Listener = Box<dyn Fn(f64) -> ControlFlow<()> + Send + Sync>;

/// Tells how far long work has got, and cancels it. Clones are the same object, so any thread can hold one.
#[derive(Clone, Default)]
pub struct Progress(Arc<Shared>);

#[derive(Default)]
struct Shared {
    /// The bits of an `f64`.
    share: AtomicU64,
    is_cancelled: AtomicBool,
    listener: Option<Listener>,
}

impl Progress {
    /// Makes one that calls `listener` with each share, on the thread that does the work. If the listener breaks,
    /// that one piece of work is cancelled.
    pub fn with_listener(listener: impl Fn(f64) -> ControlFlow<()> + Send + Sync + 'static) -> Self {
        Self(Arc::new(Shared { listener: Some(Box::new(listener)), ..Shared::default() }))
    }

    /// The share of the present work that is done, from 0 to 1.
    pub fn share(&self) -> f64 {
        f64::from_bits(self.0.share.load(Ordering::Relaxed))
    }

    /// Ends the present work with [`Error::Cancelled`], and all later work until [`reset`](Self::reset) is called.
    pub fn cancel(&self) {
        self.0.is_cancelled.store(true, Ordering::Relaxed);
    }

    /// Whether it has been cancelled since it was last reset.
    pub fn is_cancelled(&self) -> bool {
        self.0.is_cancelled.load(Ordering::Relaxed)
    }

    /// Makes it ready for new work.
    pub fn reset(&self) {
        self.0.is_cancelled.store(false, Ordering::Relaxed);
        self.0.share.store(0, Ordering::Relaxed);
    }

    /// Long work calls this often, and stops if it fails. In a web page, this is also where the browser gets its turn.
    pub fn report(&self, share: f64) -> Result<()> {
        self.0.share.store(share.to_bits(), Ordering::Relaxed);
        let has_broken = self.0.listener.as_ref().is_some_and(|listener| listener(share).is_break());
        yield_now();
        wait_while_hidden();
        if has_broken || self.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }
}
