//! The places on timelines that undo and redo go to.

use std::collections::VecDeque;
use std::sync::Arc;

use super::Bookmark;

const MAX_UNDO_STEPS: usize = 1000;
/// Undo keeps at most this much of the files and pastes of patterns that have since been replaced.
const MAX_UNDO_BYTES: u64 = 256 << 20;

#[derive(Default)]
pub(crate) struct Undo {
    pub back: VecDeque<Bookmark>,
    pub forward: Vec<Bookmark>,
}

impl Undo {
    /// Notes the moment before something that can be undone.
    pub fn mark(&mut self, before: Bookmark) {
        self.forward.clear();
        self.back.push_back(before);
        if self.back.len() > MAX_UNDO_STEPS {
            // Mere steps go first, since the timeline reaches those too.
            let is_step = |&at: &usize| Arc::ptr_eq(&self.back[at].tip, &self.back[at + 1].tip);
            self.back.remove((0..MAX_UNDO_STEPS / 2).find(is_step).unwrap_or(0));
        }
        while self.bytes_of_replaced() > MAX_UNDO_BYTES {
            self.back.pop_front();
        }
    }

    fn bytes_of_replaced(&self) -> u64 {
        let pairs = self.back.iter().zip(self.back.iter().skip(1));
        pairs.filter(|(old, new)| !Arc::ptr_eq(&old.tip.start, &new.tip.start)).map(|(old, _)| old.tip.bytes).sum()
    }
}
