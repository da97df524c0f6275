//! The row of open patterns above the canvas. It shows once there are two.

use egui::{Align, Color32, Layout, Rect, ScrollArea, Ui, vec2};
use lifescope_window::state::{Action, Document, DocumentAction, DocumentId, State};
use lucide_icons::Icon;

use super::operations::{NEW_TAB, SIDE_BY_SIDE, buttons};
use super::widgets::{Emit, flat_button, icon_button, paint_icon, paint_text};
use super::{Actions, style};

const HEIGHT: f32 = 30.0;
/// A tab's name gets between these many points. If the tabs do not fit even then, they scroll.
const NAME_WIDTHS: [f32; 2] = [72.0, 170.0];

pub(super) fn show(ui: &mut Ui, state: &State, actions: &mut Actions) {
    ui.spacing_mut().item_spacing.x = 0.0;
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            buttons(ui, &[SIDE_BY_SIDE, NEW_TAB], state, actions);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| tabs(ui, state, actions));
        });
    });
}

fn tabs(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let documents = state.documents();
    let width = (ui.available_width() / documents.len() as f32 - style::target(ui, HEIGHT) - 4.0)
        .clamp(NAME_WIDTHS[0], NAME_WIDTHS[1]);
    ScrollArea::horizontal().show(ui, |ui| {
        for document in documents {
            ui.push_id(document.id, |ui| tab(ui, state, document, width, actions));
            ui.add_space(4.0);
        }
    });
}

pub(super) fn title_of(document: &Document) -> String {
    document.name().unwrap_or("Untitled".into())
}

fn tab(ui: &mut Ui, state: &State, document: &Document, width: f32, actions: &mut Actions) {
    let act = |action: DocumentAction| Action::Documents(action);
    let title = title_of(document);
    let is_in_front = document.id == state.document.id;
    let is_beside = state.document_beside().is_some_and(|beside| beside.id == document.id);
    let face = |ui: &Ui, rect: Rect, ink: Color32| {
        let mark = if is_beside { Some(Icon::Columns2) } else { document.running.then_some(Icon::Play) };
        if let Some(icon) = mark {
            paint_icon(ui, icon, rect.left_center() + vec2(13.0, 0.0), 12.0, style::ACCENT);
        }
        let star = if document.status.span.has_unsaved_edits { "*" } else { "" };
        let room = rect
            .shrink2(vec2(4.0, rect.height() / 2.0 - 8.0))
            .with_min_x(rect.left() + if mark.is_some() { 25.0 } else { 10.0 });
        paint_text(ui, &format!("{star}{title}"), room, 13.5, ink, 1);
    };
    let response =
        flat_button(ui, &format!("Tab: {title}"), vec2(width, style::target(ui, HEIGHT)), true, is_in_front, face);
    if !is_in_front {
        response.context_menu(|ui| {
            ui.button("Put it beside").emits(actions, act(DocumentAction::PutBeside(Some(document.id))))
        });
    } else if may_be_out_of_sight(ui, document.id) {
        response.scroll_to_me(None);
    }
    if response.middle_clicked() {
        actions.push(act(DocumentAction::Close(document.id)));
    }
    response.on_hover_text(&title).emits(actions, act(DocumentAction::Show(document.id)));
    icon_button(ui, Icon::X, &format!("Close {title}"), true, false)
        .emits(actions, act(DocumentAction::Close(document.id)));
}

/// Tells whether this tab has just come to the front, or the row has changed its width.
fn may_be_out_of_sight(ui: &Ui, id: DocumentId) -> bool {
    let now = (id, ui.clip_rect().width());
    ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(egui::Id::unique("tab in front")), now) != now)
}
