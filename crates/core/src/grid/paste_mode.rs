//! What a paste does with the cells that are there already.

use serde::{Deserialize, Serialize};

use super::Cells;

/// How a paste meets the cells that are there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PasteMode {
    /// The paste's live cells are added.
    #[default]
    Or,
    /// The paste's dead cells are copied too.
    Copy,
    /// The paste's live cells are added, but kill any that have the same state.
    Xor,
    /// Only the cells that have the same state in both stay alive.
    And,
}

#[doc(hidden)]
impl PasteMode {
    pub const ALL: [Self; 4] = [Self::Or, Self::Copy, Self::Xor, Self::And];

    pub fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()]
    }

    /// Returns what becomes of the `old` cells within the paste's rectangle.
    pub fn blend(self, old: &Cells, pasted: &Cells) -> Cells {
        let mut both = old.clone();
        both.absorb(pasted.clone());
        match self {
            Self::Or => both,
            Self::Copy => pasted.clone(),
            Self::Xor => both.without(&both.positions().without(&old.differences_from(pasted))),
            Self::And => both.without(&old.differences_from(pasted)),
        }
    }
}
