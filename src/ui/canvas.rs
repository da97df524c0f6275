//! The cells, and the pointer on them.

use egui::{CursorIcon, Event, MouseWheelUnit, PointerButton, Pos2, Rect, Ui};

use super::placement::{Placement, allocate};
use super::surface::Surface;
use super::{Actions, messages, minimap, overlay, selection};
use crate::home::Tool;
use crate::state::{Action, Button, Navigation, Pointer, State};

/// The zoom of one notch of the wheel: three double it.
const ZOOM_PER_LINE: f64 = 1.26;
const POINTS_PER_LINE: f32 = 50.0;

pub(super) fn show(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let Some(placement @ Placement { rect, .. }) = allocate(ui, state, actions) else { return };
    ui.allocate_rect(rect, egui::Sense::hover())
        .on_hover_cursor(cursor(state))
        .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Canvas"));
    let painter = ui.painter_at(rect);
    painter.add(Surface::Canvas.at(rect));
    overlay::show(&painter, placement, state);
    let minimap = minimap::show(ui, rect, state, actions);
    read_pointer(ui, placement, minimap, state, actions);
    selection::show(ui, rect, state, actions);
    messages::show(ui, rect, state, actions);
}

/// Goes through the raw events in order, since a whole drag can arrive within one frame.
fn read_pointer(ui: &Ui, placement: Placement, minimap: Option<Rect>, state: &State, actions: &mut Actions) {
    let is_over = |position: Pos2| {
        let is_covered = ui.ctx().layer_id_at(position).is_some_and(|layer| layer != ui.layer_id());
        placement.rect.contains(position) && !is_covered && !minimap.is_some_and(|minimap| minimap.contains(position))
    };
    let (mut held, mut pointer) = (state.painting.held(), state.painting.pointer);
    for event in ui.input(|input| input.events.clone()) {
        let action = match event {
            Event::PointerButton { pos, button, pressed, .. } => {
                let button = match button {
                    PointerButton::Primary => Button::Left,
                    PointerButton::Secondary => Button::Right,
                    PointerButton::Middle => Button::Middle,
                    _ => continue,
                };
                // A click that closes a popup is not meant for the cells.
                let begins = pressed && is_over(pos) && !egui::Popup::is_any_open(ui.ctx());
                if begins && held.is_none() {
                    held = Some(button);
                    Action::Pointer(Pointer::Pressed(button, placement.pixel_at(pos)))
                } else if !pressed && held.take_if(|held| *held == button).is_some() {
                    Action::Pointer(Pointer::Released(button))
                } else {
                    continue;
                }
            }
            Event::PointerMoved(position) if held.is_some() || is_over(position) => {
                Action::Pointer(Pointer::Moved(*pointer.insert(placement.pixel_at(position))))
            }
            Event::PointerGone if held.is_some() => continue,
            Event::PointerMoved(_) | Event::PointerGone | Event::WindowFocused(false) if pointer.take().is_some() => {
                Action::Pointer(Pointer::Left)
            }
            Event::MouseWheel { unit, delta, .. } if pointer.is_some() => Action::Navigate(match unit {
                MouseWheelUnit::Point => {
                    Navigation::Pinch(ZOOM_PER_LINE.powf((delta.y / POINTS_PER_LINE).into()), pointer)
                }
                _ => Navigation::Zoom(ZOOM_PER_LINE.powf(delta.y.into()), pointer),
            }),
            Event::Zoom(factor) if pointer.is_some() => Action::Navigate(Navigation::Pinch(factor.into(), pointer)),
            _ => continue,
        };
        actions.push(action);
    }
}

fn cursor(state: &State) -> CursorIcon {
    let cell = state.painting.pointer.map(|pixel| state.viewport.camera.cell_at(pixel));
    let is_on_selection = state.painting.selection.zip(cell).is_some_and(|(area, cell)| area.contains(cell));
    match state.settings.tool {
        _ if state.painting.ghost.is_some() => CursorIcon::Copy,
        Tool::Pan => CursorIcon::Grab,
        Tool::Select if is_on_selection => CursorIcon::Move,
        Tool::Select => CursorIcon::Crosshair,
        _ => CursorIcon::Default,
    }
}
