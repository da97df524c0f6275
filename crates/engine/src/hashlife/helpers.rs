//! The threads besides the caller's. They are started when they are first needed.

use std::sync::{Mutex, PoisonError};

use lifescope_core::platform::parallel::Pool;

pub(super) struct Helpers {
    count: usize,
    pool: Option<Pool>,
}

impl Helpers {
    pub fn new(count: usize) -> Self {
        Self { count, pool: None }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// If the system will not start them, the caller works alone.
    pub fn are_at_hand(&mut self) -> bool {
        if self.count > 0 && self.pool.is_none() {
            self.pool = Pool::new(self.count).ok();
            self.count = if self.pool.is_some() { self.count } else { 0 };
        }
        self.pool.is_some()
    }

    /// Does `work` on the caller's thread, which is number 0, and on every helper too if it `is_shared`.
    pub fn run<T: Send>(&self, is_shared: bool, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
        let Some(pool) = self.pool.as_ref().filter(|_| is_shared).and_then(Pool::get) else {
            return vec![work(0)];
        };
        let outcomes = Mutex::new(Vec::new());
        let run = |thread: usize| {
            let outcome = work(thread);
            outcomes.lock().unwrap_or_else(PoisonError::into_inner).push(outcome);
        };
        pool.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, helper| run(1 + helper.index()));
            run(0);
        });
        outcomes.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}
