//! The threads of one CPU store.

use std::sync::Arc;

use rayon::ThreadPool;
use rayon::prelude::*;

use super::CpuOptions;
use crate::error::Result;

/// With one thread there is no pool, since handing small jobs to another thread takes longer than doing them.
#[derive(Clone)]
pub(super) struct Threads(Option<Arc<ThreadPool>>);

impl Threads {
    pub fn new(options: CpuOptions) -> Result<Self> {
        Ok(Self((options.threads.get() > 1).then(|| options.thread_pool()).transpose()?.map(Arc::new)))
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
