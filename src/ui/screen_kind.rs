//! Chooses among the layouts.

use egui::{Context, Vec2};

use super::style;

/// Beside a sidebar, a window that is narrower than this would have little room for the cells. Fingers need the second.
const LEAST_WIDTHS_FOR_SIDEBAR: [f32; 2] = [600.0, 900.0];
/// Bars that fit fingers would take too much of a screen that is lower than this.
const LEAST_HEIGHT_FOR_BARS: f32 = 600.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ScreenKind {
    Desktop,
    Upright,
    Sideways,
}

impl ScreenKind {
    /// A page keeps its size while a phone's keyboard is open, so that has no part in this.
    pub fn of(size: Vec2, is_for_fingers: bool) -> Self {
        if size.x < LEAST_WIDTHS_FOR_SIDEBAR[usize::from(is_for_fingers)] && size.x < size.y {
            Self::Upright
        } else if is_for_fingers && size.y < LEAST_HEIGHT_FOR_BARS {
            Self::Sideways
        } else {
            Self::Desktop
        }
    }

    pub(super) fn in_use(context: &Context) -> Self {
        Self::of(context.content_rect().size(), style::is_for_fingers(context))
    }
}

pub(super) fn is_a_phone(context: &Context) -> bool {
    ScreenKind::in_use(context) != ScreenKind::Desktop
}
