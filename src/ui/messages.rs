//! Progress, notices and the offer to recover work, over the top of the canvas.

use egui::{Align2, Area, Frame, Id, Order, ProgressBar, Rect, ScrollArea, Ui, vec2};
use lifescope_core::text::grouped;
use lifescope_window::state::{Action, State};
use lifescope_window::storage::Orphan;

use super::widgets::{Emit, primary};
use super::{Actions, style};

const MINUTES_PER_DAY: u64 = 24 * 60;
/// The offer to recover work shows at most this many characters of its name.
const MAX_NAME_LENGTH: usize = 60;

pub(super) fn show(ui: &Ui, canvas: Rect, state: &State, actions: &mut Actions) {
    // In a game, the offer waits, so that the universe stays as it was left.
    let orphan = state.orphans.last().filter(|_| state.game.is_none() && !state.has_put_off_recovery);
    if state.document.task.is_none() && state.notice.is_none() && orphan.is_none() {
        return;
    }
    let area = Area::new(Id::unique("messages")).order(Order::Foreground).pivot(Align2::CENTER_TOP);
    area.fixed_pos(canvas.center_top() + vec2(0.0, 14.0)).show(ui.ctx(), |ui| {
        Frame::popup(ui.style()).inner_margin(12).show(ui, |ui| {
            ui.set_width(f32::min(380.0, ui.ctx().content_rect().width() - 48.0));
            if let Some(task) = state.document.task {
                ui.add(ProgressBar::new(task.share as f32).text(format!("{}: {:.0}%", task.label, 100.0 * task.share)));
                ui.button("Cancel").emits(actions, Action::Cancel);
            }
            if let Some(notice) = &state.notice {
                let colour = if notice.is_error { style::ERROR } else { style::TEXT };
                let height = f32::max(canvas.height(), ui.ctx().content_rect().height() / 2.0) / 2.0;
                ScrollArea::vertical()
                    .max_height(height)
                    .min_scrolled_height(height)
                    .show(ui, |ui| ui.colored_label(colour, &notice.text));
                ui.button("Dismiss").emits(actions, Action::DismissNotice);
            }
            if let Some(orphan) = orphan {
                offer(ui, orphan, state.orphans.len(), actions);
            }
        });
    });
}

/// There are `count` on offer in all.
fn offer(ui: &mut Ui, orphan: &Orphan, count: usize, actions: &mut Actions) {
    let age = match orphan.age.as_secs() / 60 {
        0..2 => "a moment".into(),
        minutes @ ..120 => format!("{minutes} minutes"),
        minutes if minutes < 2 * MINUTES_PER_DAY => format!("{} hours", minutes / 60),
        minutes => format!("{} days", minutes / MINUTES_PER_DAY),
    };
    let name = match &orphan.name {
        Some(name) => format!("Work on “{}”", String::from_iter(name.chars().take(MAX_NAME_LENGTH))),
        None => "Work".into(),
    };
    ui.label(format!("{name} from {age} ago was not saved. It is at generation {}.", grouped(orphan.generation)));
    ui.horizontal_wrapped(|ui| {
        primary(ui, "Restore").emits(actions, Action::Recover(true));
        if count > 1 {
            ui.button(format!("Restore all {count}")).emits(actions, Action::RecoverAll);
        }
        ui.button("Discard").emits(actions, Action::Recover(false));
        ui.button("Later").emits(actions, Action::PutOffRecovery);
    });
}
