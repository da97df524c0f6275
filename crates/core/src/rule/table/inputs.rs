//! The cells that a table looks at, and their order.

/// This is how far a cell is to the right of another, and below it.
pub type Offset = (i64, i64);

/// The centre is first, since it rules out the most. Then they go round, since tables mostly ask about neighbours that
/// lie together.
const WITH_CORNERS: [Offset; 9] = [(0, 0), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1)];
const WITHOUT_CORNERS: [Offset; 5] = [(0, 0), (-1, 0), (0, -1), (1, 0), (0, 1)];

pub(super) fn order(has_corners: bool) -> &'static [Offset] {
    if has_corners { &WITH_CORNERS } else { &WITHOUT_CORNERS }
}
