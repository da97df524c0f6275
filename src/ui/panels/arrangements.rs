//! Hensel's letters as diagrams of the neighbourhood, each of which can be toggled.

use egui::{Align2, Color32, FontId, Rect, Ui, Vec2, vec2};
use lifescope_core::rule::{Arrangement, Neighbourhood, Neighbours, SquareRule};
use lifescope_window::state::Action;

use crate::ui::widgets::{Emit, choice, note, section, share_of_row, tile};
use crate::ui::{Actions, style};

const COLUMNS: usize = 7;
const CENTRE: usize = 4;

/// Shows the arrangements of `count` neighbours, and lets another count be chosen.
pub(super) fn show(ui: &mut Ui, rule: &SquareRule, count: &mut u32, actions: &mut Actions) {
    if rule.neighbourhood() != Neighbourhood::Moore {
        return;
    }
    section(ui, "By how the neighbours lie");
    let counts = [(1, "1"), (2, "2"), (3, "3"), (4, "4"), (5, "5"), (6, "6"), (7, "7")];
    *count = choice(ui, *count, &counts).unwrap_or(*count);
    let arrangements = Arrangement::all(*count, rule.neighbourhood());
    for (alive, title) in [(false, "Born with"), (true, "Survives with")] {
        note(ui, format!("{title} {count}"));
        for row in arrangements.chunks(COLUMNS) {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                let width = share_of_row(ui, COLUMNS).min(style::FINGER);
                for &arrangement in row {
                    let neighbours = Neighbours::Arranged(arrangement);
                    let is_on = rule.lives(alive, neighbours) == Some(true);
                    let name = format!("{title} {count}{}", arrangement.letter);
                    tile(ui, &name, vec2(width, width + 13.0), false, |ui, rect| {
                        diagram(ui, rect, arrangement, alive, is_on)
                    })
                    .on_hover_text(&name)
                    .emits(actions, Action::ToggleRule { alive, neighbours });
                }
            });
        }
    }
}

fn diagram(ui: &Ui, rect: Rect, arrangement: Arrangement, alive: bool, is_on: bool) {
    const PITCH: f32 = 9.0;
    let painter = ui.painter();
    let (fill, ink) = if is_on { (style::SELECTED, Color32::WHITE) } else { (style::BASE, style::MUTED) };
    painter.rect_filled(rect, style::RADIUS, fill);
    let middle = rect.center_top() + vec2(0.0, rect.width() / 2.0);
    for place in 0..9 {
        let colour = match place {
            CENTRE if alive => style::RARE,
            _ if arrangement.example >> place & 1 == 1 => ink,
            _ => ink.gamma_multiply(0.14),
        };
        let offset = vec2((place % 3) as f32 - 1.0, (place / 3) as f32 - 1.0);
        painter.rect_filled(Rect::from_center_size(middle + PITCH * offset, Vec2::splat(PITCH - 1.0)), 1, colour);
    }
    painter.text(
        rect.center_bottom() - vec2(0.0, 2.0),
        Align2::CENTER_BOTTOM,
        arrangement.letter,
        FontId::monospace(12.0),
        ink,
    );
}
