//! Copies of past moments, so that going back need not replay from the start.

use std::sync::{Arc, Weak};

use lifescope_core::memory::MemoryBudget;
use lifescope_engine::Checkpoint;

use super::events::Event;

const MAX_COUNT: usize = 200;
const MAX_BYTES: u64 = 512 << 20;

struct KeptCheckpoint {
    /// It shows the universe after this event and before the next.
    after: Weak<Event>,
    checkpoint: Checkpoint,
    bytes: u64,
    serial: u64,
}

/// The oldest checkpoint is first.
#[derive(Default)]
pub(super) struct Checkpoints(Vec<KeptCheckpoint>);

impl Checkpoints {
    pub fn add(&mut self, after: &Arc<Event>, checkpoint: Checkpoint, budget: &MemoryBudget) {
        let serial = self.0.last().map_or(1, |last| last.serial + 1);
        self.0.retain(|kept| kept.after.strong_count() > 0);
        self.0.push(KeptCheckpoint { after: Arc::downgrade(after), bytes: checkpoint.bytes(), checkpoint, serial });
        let max_bytes = MAX_BYTES.min(budget.limit() / 4);
        while self.0.len() > MAX_COUNT || self.0.iter().map(|kept| kept.bytes).sum::<u64>() > max_bytes {
            // The one goes whose loss leaves the least gap for its age, so that the recent past is densest.
            let gap = |index: usize| {
                self.0[index + 1].serial - index.checked_sub(1).map_or(0, |before| self.0[before].serial)
            };
            let worth = |&index: &usize| (gap(index) << 20) / (serial - self.0[index].serial);
            let index = (0..self.0.len() - 1).min_by_key(worth).unwrap_or(0);
            self.0.remove(index);
        }
    }

    /// The latest checkpoint that follows `event` directly and is no later than `generation`.
    pub fn latest(&self, event: &Arc<Event>, generation: u64) -> Option<&Checkpoint> {
        let following =
            self.0.iter().filter(|kept| kept.after.as_ptr() == Arc::as_ptr(event)).map(|kept| &kept.checkpoint);
        following
            .filter(|checkpoint| checkpoint.generation <= generation)
            .max_by_key(|checkpoint| checkpoint.generation)
    }
}
