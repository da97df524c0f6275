//! Decides whether a full forest grows or is collected, and how much a collection keeps.

use lifescope_core::grid::tree::{Forest, Full, Node};

/// Unless the user allows a certain amount, the first collection comes at this much memory.
const FIRST_BUDGET: u64 = 1 << 30;
/// A collection that leaves the forest fuller than this was not worth its time, and the budget doubles.
const WORTHWHILE_FULLNESS: f64 = 0.25;
/// After a collection that leaves the forest fuller than this, the next drops the remembered successors.
const CROWDED_FULLNESS: f64 = 0.6;
/// If even that leaves it fuller than this, the step would do little but collect.
const HOPELESS_FULLNESS: f64 = 0.95;

/// The step under way does not fit in memory.
pub(super) struct OutOfRoom;

pub(super) struct Room {
    pub limit: u64,
    /// The forest grows to this many bytes before it is collected.
    budget: u64,
    keeps_successors: bool,
    /// There is a collection for this kind of node, whose outcome has yet to be looked at.
    collecting_for: Option<Full>,
}

impl Room {
    pub fn new(limit: u64, limit_is_the_users: bool) -> Self {
        let budget = if limit_is_the_users { limit } else { limit.min(FIRST_BUDGET) };
        Self { limit, budget, keeps_successors: true, collecting_for: None }
    }

    /// Grows the forest, or else begins a collection and returns true.
    pub fn make(&mut self, forest: &mut Forest, kind: Full, in_use: Vec<Node>) -> bool {
        if forest.grow(kind, self.budget) {
            return false;
        }
        forest.begin_collection(in_use, self.keeps_successors);
        self.collecting_for = Some(kind);
        true
    }

    /// To be called when the forest's upkeep is done. The step under way has needed this many `collections`.
    pub fn review_collection(&mut self, forest: &Forest, collections: u32) -> Result<(), OutOfRoom> {
        let Some(kind) = self.collecting_for.take() else { return Ok(()) };
        let fullness = forest.fullness(kind);
        if self.budget < self.limit && (fullness > WORTHWHILE_FULLNESS || collections > 1) {
            self.budget = self.limit.min(2 * self.budget.max(forest.bytes()));
            return Ok(());
        }
        if !self.keeps_successors && fullness > HOPELESS_FULLNESS {
            return Err(OutOfRoom);
        }
        self.keeps_successors = fullness <= CROWDED_FULLNESS;
        Ok(())
    }
}
