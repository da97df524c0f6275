//! The cells, the pointer on them, and the notices over them.

use egui::emath::GuiRounding;
use egui::{
    Align2, Area, Color32, Event, Frame, Id, MouseWheelUnit, Order, Painter, PointerButton, Pos2, ProgressBar, Rect,
    Shape, Stroke, Ui, vec2,
};

use super::painters::Surface;
use super::widgets::Emit;
use super::{Actions, minimap, style};
use crate::engine::Ink;
use crate::grid::{Brush, Camera, Pixel, Point};
use crate::simulation::Edit;
use crate::state::{Action, Button, Navigation, Pointer, State};

/// The zoom of one notch of the wheel: three double it.
const ZOOM_PER_LINE: f64 = 1.26;
const POINTS_PER_LINE: f32 = 50.0;

/// Converts between egui's points and the pixels of a camera shown in `rect`.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub rect: Rect,
    pub camera: Camera,
    pub pixels_per_point: f32,
}

impl Placement {
    pub fn pixel_at(&self, position: Pos2) -> Pixel {
        let offset = (position - self.rect.min) * self.pixels_per_point;
        // The pointer is at a pixel's corner, give or take rounding, and means the whole pixel.
        [offset.x, offset.y].map(|pixels| (f64::from(pixels) + 0.01).floor() + 0.5)
    }

    pub fn position_of(&self, cell: Point) -> Pos2 {
        let [x, y] = self.camera.pixel_of(cell).map(|pixels| pixels.clamp(-1e5, 1e5) as f32);
        self.rect.min + vec2(x, y) / self.pixels_per_point
    }

    pub fn middle_of(&self, cell: Point) -> Pos2 {
        self.position_of(cell).lerp(self.position_of(Point::new(cell.x + 1, cell.y + 1)), 0.5)
    }

    fn points_per_cell(&self) -> f32 {
        self.camera.zoom() as f32 / self.pixels_per_point
    }
}

pub(super) fn show(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let pixels_per_point = ui.pixels_per_point();
    let rect = ui.available_rect_before_wrap().round_to_pixels(pixels_per_point);
    let size = [rect.width(), rect.height()].map(|points| f64::from((points * pixels_per_point).round()));
    if size.iter().any(|&side| side < 1.0) {
        return;
    }
    if size != state.viewport.camera.size() {
        actions.push(Action::Navigate(Navigation::Resize(size)));
    }
    let placement = Placement { rect, camera: state.viewport.camera, pixels_per_point };
    ui.allocate_rect(rect, egui::Sense::hover())
        .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Canvas"));
    let painter = ui.painter_at(rect);
    painter.add(Surface::Canvas.at(rect));
    sketch_unconfirmed(&painter, placement, state);
    if let Some(pixel) = state.painting.pointer {
        outline_brush(&painter, placement, state.painting.brush, placement.camera.cell_at(pixel));
    }
    let minimap = minimap::show(ui, rect, state, actions);
    read_pointer(ui, placement, minimap, state, actions);
    show_messages(ui, rect, state, actions);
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

fn outline_brush(painter: &Painter, placement: Placement, brush: Brush, centre: Point) {
    let width = brush.diameter() as f32 * placement.points_per_cell();
    let rows = Vec::from_iter(brush.rows(centre));
    let edge = |&(start, length): &(Point, i64), right: bool| {
        [0, 1].map(|dy| placement.position_of(Point::new(start.x + if right { length } else { 0 }, start.y + dy)))
    };
    let mut corners = Vec::from_iter(rows.iter().flat_map(|row| edge(row, true)));
    corners.extend(rows.iter().flat_map(|row| edge(row, false)).rev());
    corners.dedup();
    // Dark under light, to show on any colours.
    for stroke in [Stroke::new(3.0, Color32::from_black_alpha(140)), Stroke::new(1.0, Color32::WHITE)] {
        painter.add(if placement.points_per_cell() >= 3.0 && !placement.camera.is_hexagonal() {
            Shape::closed_line(corners.clone(), stroke)
        } else {
            Shape::circle_stroke(Rect::from_points(&corners).center(), (width / 2.0).max(2.5), stroke)
        });
    }
}

fn sketch_unconfirmed(painter: &Painter, placement: Placement, state: &State) {
    let cell = placement.points_per_cell();
    for edit in &state.painting.unconfirmed {
        let Edit::Stroke { brush, from, to, ink } = *edit else { continue };
        let colour = style::colour(if ink == Ink::Live { state.palette.live } else { state.palette.dead });
        let ends = [from, to].map(|end| placement.middle_of(end));
        painter.line_segment(ends, Stroke::new((0.8 * brush.diameter() as f32 * cell).max(2.0), colour));
    }
}

fn show_messages(ui: &Ui, canvas: Rect, state: &State, actions: &mut Actions) {
    if state.task.is_none() && state.notice.is_none() {
        return;
    }
    let area = Area::new(Id::unique("messages")).order(Order::Foreground).pivot(Align2::CENTER_TOP);
    area.fixed_pos(canvas.center_top() + vec2(0.0, 14.0)).show(ui.ctx(), |ui| {
        Frame::popup(ui.style()).inner_margin(12).show(ui, |ui| {
            ui.set_width(380.0);
            if let Some(task) = state.task {
                ui.add(ProgressBar::new(task.share as f32).text(format!("{}: {:.0}%", task.label, 100.0 * task.share)));
                ui.button("Cancel").emits(actions, Action::Cancel);
            }
            if let Some(notice) = &state.notice {
                ui.colored_label(if notice.is_error { style::ERROR } else { style::TEXT }, &notice.text);
                ui.button("Dismiss").emits(actions, Action::DismissNotice);
            }
        });
    });
}
