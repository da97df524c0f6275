//! What a kernel is given: the pass that is under way, and its own task in it.

use rayon::prelude::*;

use super::side::{Rows, Side};
use crate::tiled::{Directory, Job, Outcome};

/// What all tasks of a pass have in common.
pub(super) struct Pass<'a> {
    pub tiles: &'a Directory,
    pub source: &'a Side,
    /// This is the generation that `source` holds.
    pub generation: u64,
    pub stride: i64,
    /// Whether to fill in the outcomes.
    pub compares: bool,
    pub is_parallel: bool,
}

/// A job, and where its results go.
pub(super) struct Task<'a> {
    pub job: Job,
    pub target: &'a mut [Rows],
    pub outcome: &'a mut Outcome,
}

impl Pass<'_> {
    pub fn for_each<T: Send>(&self, work: Vec<T>, step: impl Fn(T) + Send + Sync) {
        if self.is_parallel {
            work.into_par_iter().for_each(step);
        } else {
            work.into_iter().for_each(step);
        }
    }
}
