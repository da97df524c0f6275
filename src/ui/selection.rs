//! The bar that floats over the canvas while there is a selection or a ghost.

use egui::{Align2, Area, Frame, Id, Order, Rect, Ui, vec2};

use super::Actions;
use super::widgets::{Emit, note, percent, with_key_names};
use crate::grid::{Symmetry, Turn};
use crate::numbers::grouped;
use crate::state::{Action, Editing, State};

const TURNS: [(Turn, &str, &str); 4] = [
    (Turn::Anticlockwise, "Turn left", "<"),
    (Turn::Clockwise, "Turn right", "R or >"),
    (Turn::LeftRight, "Mirror", "Left to right (X)"),
    (Turn::UpDown, "Flip", "Upside down (Y)"),
];

const SYMMETRIES: [(Symmetry, &str); 6] = [
    (Symmetry::None, "No symmetry"),
    (Symmetry::Mirror, "One mirror"),
    (Symmetry::TwoMirrors, "Two mirrors"),
    (Symmetry::HalfTurn, "Half turn"),
    (Symmetry::QuarterTurn, "Quarter turn, in a square"),
    (Symmetry::Eightfold, "Eightfold, in a square"),
];

pub(super) fn show(ui: &Ui, canvas: Rect, state: &State, actions: &mut Actions) {
    let painting = &state.painting;
    let ghost = painting.ghost.as_ref().map(|ghost| ghost.area_at(Default::default()));
    let Some(area) = ghost.or(painting.selection) else { return };
    let bar = Area::new(Id::unique("selection")).order(Order::Foreground).pivot(Align2::LEFT_BOTTOM);
    bar.fixed_pos(canvas.left_bottom() + vec2(10.0, -10.0)).show(ui.ctx(), |ui| {
        Frame::popup(ui.style()).inner_margin(6).show(ui, |ui| {
            ui.set_max_width(canvas.width() - 34.0);
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.spacing_mut().button_padding.x = 7.0;
            ui.horizontal_wrapped(|ui| {
                let size = format!("{} × {}", grouped(area.width()), grouped(area.height()));
                note(ui, if ghost.is_some() { format!("Click to stamp {size}") } else { size });
                for (turn, name, help) in TURNS {
                    ui.button(name).on_hover_text(help).emits(actions, Action::Edit(Editing::Turn(turn)));
                }
                if ghost.is_none() {
                    commands(ui, state, actions);
                }
                ui.button("Done").on_hover_text("Esc").emits(actions, Action::Edit(Editing::Deselect));
            });
        });
    });
}

fn commands(ui: &mut Ui, state: &State, actions: &mut Actions) {
    ui.button("Cut").on_hover_text(with_key_names("Ctrl+X")).emits(actions, Action::Edit(Editing::Cut));
    ui.button("Erase").on_hover_text("Delete").emits(actions, Action::Edit(Editing::Clear));
    ui.button("Invert").emits(actions, Action::Edit(Editing::Invert));
    ui.menu_button("Random", |ui| {
        note(ui, format!("{}% alive, as set under Grid", percent(state.forms.density)));
        for (symmetry, name) in SYMMETRIES {
            ui.button(name).emits(actions, Action::Edit(Editing::Fill(symmetry, fastrand::u64(..))));
        }
    });
    ui.button("Identify").on_hover_text("What it does if left alone (I)").emits(actions, Action::Identify);
}
