//! The cells, and the pointer on them.

use egui::{Area, CursorIcon, Event, Frame, Id, MouseWheelUnit, Order, Panel, PointerButton, Pos2, Rect, Ui, Vec2};
use lifescope_graphics::render::Pixel;
use lifescope_window::state::{Action, Button, Document, DocumentAction, Navigation, Pointer, State};
use lifescope_window::storage::{Settings, Tool};

use super::fingers::{self, Gesture};
use super::operations::HIDE_PANELS;
use super::placement::{Placement, allocate};
use super::surface::Surface;
use super::widgets::Emit;
use super::{Actions, messages, minimap, overlay, selection, style};

/// One notch of the wheel zooms by this factor, so three notches double the zoom.
const ZOOM_PER_LINE: f64 = 1.26;
/// Scrolling this many points on a touchpad counts as one notch.
const POINTS_PER_LINE: f32 = 50.0;

/// To be called before anything is shown. A tap can come within one frame, and has then closed its menu or left its field
/// before the canvas sees it.
pub(super) fn note_what_a_tap_would_close(ui: &Ui) {
    let has_something_open = egui::Popup::is_any_open(ui.ctx()) || ui.ctx().text_edit_focused();
    ui.data_mut(|data| data.insert_temp(Id::unique("a tap closes"), has_something_open));
}

pub(super) fn show(ui: &mut Ui, state: &State, settings: &mut Settings, actions: &mut Actions) {
    if let Some(other) = state.document_beside() {
        let half = if other.id < state.document.id { Panel::left("left half") } else { Panel::right("right half") };
        let half = half.resizable(false).exact_size(ui.available_width() / 2.0).frame(Frame::NONE);
        half.show(ui, |ui| show_beside(ui, state, other, actions));
    }
    let Some(placement) = allocate(ui, &state.document, actions) else { return };
    let rect = placement.rect;
    ui.allocate_rect(rect, egui::Sense::hover())
        .on_hover_cursor(cursor(state))
        .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Canvas"));
    let painter = ui.painter_at(rect);
    painter.add(Surface::Canvas.at(rect));
    overlay::show(&painter, placement, state);
    if state.document_beside().is_some() {
        overlay::name_plate(&painter, &state.document, style::SELECTED);
    }
    let minimap = minimap::show(ui, rect, state, actions);
    read_pointer(ui, placement, minimap, state, actions);
    let beside_minimap = rect.with_max_x(minimap.map_or(rect.right(), |minimap| minimap.left()));
    selection::show(ui, beside_minimap, state, settings, actions);
    messages::show(ui, rect, state, actions);
    if state.hides_panels {
        let corner = Area::new(Id::unique("way back")).order(Order::Foreground).fixed_pos(rect.min + Vec2::splat(6.0));
        corner.show(ui.ctx(), |ui| HIDE_PANELS.button(ui, state, actions));
    }
}

/// A click brings the other pattern to the front, and the two stay where they are.
fn show_beside(ui: &mut Ui, state: &State, other: &Document, actions: &mut Actions) {
    let Some(placement) = allocate(ui, other, actions) else { return };
    let painter = ui.painter_at(placement.rect);
    painter.add(Surface::Beside.at(placement.rect));
    overlay::texts(&painter, placement, state, other);
    overlay::name_plate(&painter, other, style::CONTROL);
    let response = ui.allocate_rect(placement.rect, egui::Sense::click()).on_hover_cursor(CursorIcon::PointingHand);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, "The pattern beside"));
    response.emits(actions, Action::Documents(DocumentAction::Show(other.id)));
}

/// Goes through the raw events in order, since a whole drag can arrive within one frame.
fn read_pointer(ui: &Ui, placement: Placement, minimap: Option<Rect>, state: &State, actions: &mut Actions) {
    let is_over = |position: Pos2| {
        let is_covered = ui.ctx().layer_id_at(position).is_some_and(|layer| layer != ui.layer_id());
        placement.rect.contains(position) && !is_covered && !minimap.is_some_and(|minimap| minimap.contains(position))
    };
    let closes_something = ui.data(|data| data.get_temp(Id::unique("a tap closes"))).unwrap_or(false);
    // egui also reports a finger as a mouse, which must not count twice.
    if let Some(gestures) = fingers::gestures(ui, |position| is_over(position) && !closes_something) {
        return actions.extend(gestures.into_iter().flat_map(|gesture| actions_for(gesture, placement, state)));
    }
    let mut held = state.document.painting.held();
    let mut pointer = state.document.painting.pointer;
    for event in ui.input(|input| input.events.clone()) {
        let action = match event {
            Event::PointerButton { pos, button, pressed, .. } => {
                let Some(button) = button_of(button) else { continue };
                // A click that closes a popup is not meant for the cells.
                let begins = pressed && is_over(pos) && !egui::Popup::is_any_open(ui.ctx());
                if begins && held.is_none() {
                    held = Some(button);
                    Action::Pointer(Pointer::Pressed(button, placement.pixel_at(pos)))
                } else if !pressed && held == Some(button) {
                    held = None;
                    Action::Pointer(Pointer::Released(button))
                } else {
                    continue;
                }
            }
            Event::PointerMoved(position) if held.is_some() || is_over(position) => {
                let pixel = placement.pixel_at(position);
                pointer = Some(pixel);
                Action::Pointer(Pointer::Moved(pixel))
            }
            Event::PointerGone if held.is_some() => continue,
            Event::PointerMoved(_) | Event::PointerGone | Event::WindowFocused(false) if pointer.is_some() => {
                pointer = None;
                Action::Pointer(Pointer::Left)
            }
            Event::MouseWheel { unit, delta, .. } if pointer.is_some() => {
                Action::Navigate(wheel_zoom(unit, delta.y, pointer))
            }
            Event::Zoom(factor) if pointer.is_some() => Action::Navigate(Navigation::Pinch(factor.into(), pointer)),
            _ => continue,
        };
        actions.push(action);
    }
}

/// One finger is the left button, except that it carries a ghost along and stamps it as it is lifted.
fn actions_for(gesture: Gesture, placement: Placement, state: &State) -> Vec<Action> {
    let press = |position: Pos2| Pointer::Pressed(Button::Left, placement.pixel_at(position));
    let release = Pointer::Released(Button::Left);
    let has_ghost = state.document.painting.ghost.is_some() || state.document.painting.label.is_some();
    let events = match gesture {
        Gesture::Tap(position) => vec![press(position), release, Pointer::Left],
        Gesture::Ended(position) if has_ghost => vec![press(position), release, Pointer::Left],
        Gesture::Began(_) if has_ghost => Vec::new(),
        Gesture::Began(position) => vec![press(position)],
        Gesture::Moved(position) => vec![Pointer::Moved(placement.pixel_at(position))],
        Gesture::Ended(_) => vec![release, Pointer::Left],
        Gesture::Withdrawn => vec![Pointer::Withdrawn, Pointer::Left],
        Gesture::Pinch { middle, shift, factor } => {
            let pixels = [shift.x, shift.y].map(|points| f64::from(points * placement.pixels_per_point));
            let pinch = Navigation::Pinch(factor.into(), Some(placement.pixel_at(middle)));
            return [Navigation::Pan(pixels), pinch].map(Action::Navigate).into();
        }
    };
    events.into_iter().map(Action::Pointer).collect()
}

fn button_of(button: PointerButton) -> Option<Button> {
    match button {
        PointerButton::Primary => Some(Button::Left),
        PointerButton::Secondary => Some(Button::Right),
        PointerButton::Middle => Some(Button::Middle),
        _ => None,
    }
}

/// A touchpad scrolls smoothly, in points, so only the notches of a wheel need a glide.
fn wheel_zoom(unit: MouseWheelUnit, amount: f32, anchor: Option<Pixel>) -> Navigation {
    match unit {
        MouseWheelUnit::Point => Navigation::Pinch(ZOOM_PER_LINE.powf((amount / POINTS_PER_LINE).into()), anchor),
        _ => Navigation::Zoom(ZOOM_PER_LINE.powf(amount.into()), anchor),
    }
}

fn cursor(state: &State) -> CursorIcon {
    let cell = state.document.painting.pointer.map(|pixel| state.document.viewport.camera.cell_at(pixel));
    let is_on_selection = state.document.painting.selection.zip(cell).is_some_and(|(area, cell)| area.contains(cell));
    match state.settings.tool {
        _ if state.document.painting.ghost.is_some() => CursorIcon::Copy,
        Tool::Pan => CursorIcon::Grab,
        Tool::Select if is_on_selection => CursorIcon::Move,
        Tool::Select => CursorIcon::Crosshair,
        _ => CursorIcon::Default,
    }
}
