//! Shares work out among threads.
//!
//! With one thread, rayon is left out. Handing small jobs to another thread takes longer than doing them, and in a
//! browser a thread that waits within rayon would leave it jobs on a suspended stack.

use std::num::NonZeroUsize;
use std::sync::{Arc, LazyLock, Mutex};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Error, Result};
use crate::platform::threads::lock;

pub fn all_cores() -> NonZeroUsize {
    std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN)
}

/// Returns the threads for work that belongs to no engine. Rayon's own pool would hang in a forked process.
pub fn on_all_cores() -> &'static Threads {
    static THREADS: LazyLock<Threads> = LazyLock::new(|| Threads::new(all_cores()).unwrap_or(Threads(None)));
    &THREADS
}

/// A pool of threads that is started again in a forked process, which inherits none.
pub struct Pool {
    count: usize,
    /// The threads belong to the process with this number.
    started: Mutex<(u32, Arc<ThreadPool>)>,
}

impl Pool {
    pub fn new(count: usize) -> Result<Self> {
        let pool = start(count)?;
        Ok(Self { count: pool.current_num_threads(), started: Mutex::new((std::process::id(), pool)) })
    }

    /// Returns `None` if a forked process cannot start the threads.
    pub fn get(&self) -> Option<Arc<ThreadPool>> {
        let mut started = lock(&self.started);
        if started.0 != std::process::id() {
            // Dropping the old pool would take locks that its lost threads may hold.
            std::mem::forget(std::mem::replace(&mut *started, (std::process::id(), start(self.count).ok()?)));
        }
        Some(started.1.clone())
    }
}

fn start(count: usize) -> Result<Arc<ThreadPool>> {
    let pool = ThreadPoolBuilder::new().num_threads(count).build();
    pool.map(Arc::new).map_err(|error| Error::TooLarge(format!("cannot start {count} threads: {error}")))
}

/// Starts each number of threads only once. Clones share the threads.
#[derive(Clone, Default)]
pub struct ThreadPools(Arc<Mutex<Vec<Threads>>>);

impl ThreadPools {
    pub fn get(&self, count: NonZeroUsize) -> Result<Threads> {
        let mut pools = lock(&self.0);
        if let Some(threads) = pools.iter().find(|threads| threads.count() == count.get()) {
            return Ok(threads.clone());
        }
        let threads = Threads::new(count)?;
        pools.push(threads.clone());
        Ok(threads)
    }
}

/// A chosen number of threads. Clones share them.
#[derive(Clone)]
pub struct Threads(Option<Arc<Pool>>);

impl Threads {
    pub fn new(count: NonZeroUsize) -> Result<Self> {
        Ok(Self((count.get() > 1).then(|| Pool::new(count.get())).transpose()?.map(Arc::new)))
    }

    pub fn count(&self) -> usize {
        self.0.as_ref().map_or(1, |pool| pool.count)
    }

    /// Runs `work` where its parallel iterators use these threads.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match self.pool() {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    /// Does `work` on the calling thread, while these do `other_work`.
    pub fn beside<T>(&self, other_work: impl FnOnce() + Send, work: impl FnOnce() -> T) -> T {
        let Some(pool) = self.pool() else {
            other_work();
            return work();
        };
        pool.in_place_scope(|scope| {
            scope.spawn(|_| other_work());
            work()
        })
    }

    /// The results are in the order of the items.
    pub fn map<T: Send, R: Send>(&self, items: impl Iterator<Item = T>, work: impl Fn(T) -> R + Send + Sync) -> Vec<R> {
        let items = Vec::from_iter(items);
        match (items.len() > 1).then(|| self.pool()).flatten() {
            Some(pool) => pool.install(|| items.into_par_iter().map(work).collect()),
            None => items.into_iter().map(work).collect(),
        }
    }

    fn pool(&self) -> Option<Arc<ThreadPool>> {
        self.0.as_ref()?.get()
    }
}
