//! A name for the cells at one point of a simulator's history.

/// Two equal moments have the same cells. A moment holds no cells itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment {
    // These four are the numbers of events.
    pub(super) start: u64,
    pub(super) last_edit: u64,
    pub(super) last_change: u64,
    /// This leaves out changes of the name and the comments.
    pub(super) last_change_of_cells: u64,
    pub generation: u64,
}

impl Moment {
    /// Tells whether stepping alone makes `other` of this moment.
    pub fn leads_to(self, other: Self) -> bool {
        self.has_same_changes(other) && self.generation <= other.generation
    }

    /// Tells whether both come from one loading of a pattern.
    pub fn has_same_start(self, other: Self) -> bool {
        self.start == other.start
    }

    /// Tells whether both have had the same edits. The rule or the grid may have been changed since.
    pub fn has_same_edits(self, other: Self) -> bool {
        self.last_edit == other.last_edit
    }

    /// Tells whether stepping alone makes the cells of one into those of the other, whatever their names and comments.
    pub fn has_same_course(self, other: Self) -> bool {
        self.last_change_of_cells == other.last_change_of_cells
    }

    /// Tells whether only the generation differs.
    pub fn has_same_changes(self, other: Self) -> bool {
        self.last_change == other.last_change
    }
}
