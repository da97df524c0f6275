//! Shares work out among threads.
//!
//! With one thread, rayon is left out. Handing small jobs to another thread takes longer than doing them, and in a
//! browser a thread that waits within rayon would leave it jobs on a suspended stack.

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Error, Result};
use crate::platform::threads::lock;

pub fn all_cores() -> NonZeroUsize {
    std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN)
}

/// Does `work` on all cores. The results are in the order of the items.
pub(crate) fn map_on_all_cores<T: Send, R: Send>(
    items: impl Iterator<Item = T>,
    work: impl Fn(T) -> R + Send + Sync,
) -> Vec<R> {
    if all_cores().get() > 1 {
        Vec::from_iter(items).into_par_iter().map(work).collect()
    } else {
        items.map(work).collect()
    }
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
pub struct Threads(Option<Arc<ThreadPool>>);

impl Threads {
    pub fn new(count: NonZeroUsize) -> Result<Self> {
        if count.get() == 1 {
            return Ok(Self(None));
        }
        match ThreadPoolBuilder::new().num_threads(count.get()).build() {
            Ok(pool) => Ok(Self(Some(Arc::new(pool)))),
            Err(error) => Err(Error::TooLarge(format!("cannot start {count} threads: {error}"))),
        }
    }

    pub fn count(&self) -> usize {
        self.0.as_ref().map_or(1, |pool| pool.current_num_threads())
    }

    /// Runs `work` where its parallel iterators use these threads.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match &self.0 {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    /// The results are in the order of the items.
    pub fn map<T: Send, R: Send>(&self, items: impl Iterator<Item = T>, work: impl Fn(T) -> R + Send + Sync) -> Vec<R> {
        let items = Vec::from_iter(items);
        match &self.0 {
            Some(pool) if items.len() > 1 => pool.install(|| items.into_par_iter().map(work).collect()),
            _ => items.into_iter().map(work).collect(),
        }
    }
}
