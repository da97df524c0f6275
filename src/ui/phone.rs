//! The layout for a phone: thin bars with menus, and a sheet that holds one panel.

use egui::{Align, Layout, Panel, Popup, PopupCloseBehavior, Rect, Response, Ui, vec2};
use lifescope_core::text::grouped;
use lifescope_window::state::{Action, Editing, Forms, State};
use lifescope_window::storage::Settings;
use lucide_icons::Icon;

use super::operations::*;
use super::screen_kind::ScreenKind;
use super::widgets::{Emit, flat_button, icon_button, note, paint_icon};
use super::{Actions, frame, panels, status, toolbar};

/// A sheet takes this share of the room, up to this many points.
const SHEET_SHARE: f32 = 0.62;
const LARGEST_SHEET: f32 = 460.0;
/// Beside the cells, it is at most this wide.
const WIDEST_SHEET: f32 = 340.0;
/// On a lower screen than this, the sheet takes the room of the drawing tools.
const HEIGHT_FOR_BOTH: f32 = 700.0;

const MENU_COLUMNS: usize = 3;
const MENU_TILE: egui::Vec2 = vec2(92.0, 54.0);
const MENU_WIDTH: f32 = MENU_COLUMNS as f32 * MENU_TILE.x;

const TOOLS: [Operation; 6] = [BRUSH, SPRAY, LINE, RECTANGLE, SELECT, PAN];
/// Everything else is in the panels, and in the palette.
const MORE: [Operation; 12] =
    [PALETTE, NEW_TAB, CLEAR, COPY, PASTE, GRAPH, OPEN, SAVE, KEEP_FITTED, COPY_LINK, COPY_EMBED_CODE, TRON];

pub(super) fn bars(ui: &mut Ui, state: &State, forms: &mut Forms, settings: &mut Settings, actions: &mut Actions) {
    let is_upright = ScreenKind::in_use(ui.ctx()) == ScreenKind::Upright;
    if is_upright && (!state.settings.show_sidebar || ui.available_height() >= HEIGHT_FOR_BOTH) {
        bar(ui, Panel::top("drawing bar"), |ui| {
            drawing(ui, state, forms, settings, actions);
            at_the_right(ui, |ui| {
                more(ui, state, actions);
                buttons(ui, &[COPY_LINK, PALETTE], state, actions);
            });
        });
    }
    bar(ui, Panel::bottom("running bar"), |ui| {
        running(ui, state, actions);
        at_the_right(ui, |ui| {
            panel_menu(ui, state, actions);
            if !is_upright {
                more(ui, state, actions);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| drawing(ui, state, forms, settings, actions));
            }
        });
    });
    Panel::bottom("figures").frame(frame(8, 0)).show(ui, |ui| figures(ui, state));
}

pub(super) fn sheet(ui: &mut Ui, state: &State, forms: &mut Forms, settings: &mut Settings, actions: &mut Actions) {
    let panel = if ScreenKind::in_use(ui.ctx()) == ScreenKind::Upright {
        Panel::bottom("sheet").exact_size(LARGEST_SHEET.min(SHEET_SHARE * ui.available_height()))
    } else {
        Panel::right("side sheet").exact_size(WIDEST_SHEET.min(SHEET_SHARE * ui.available_width()))
    };
    panel.resizable(false).frame(frame(10, 0)).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.heading(panels::button_of(state.settings.tab).name);
            at_the_right(ui, |ui| {
                icon_button(ui, Icon::X, "Close the panel", true, false).emits(actions, Action::ClosePanel);
            });
        });
        panels::show(ui, state, forms, settings, actions);
    });
}

/// Tells whether an action shows something that a sheet would leave too little room for.
pub(super) fn needs_the_room(action: &Action, state: &State) -> bool {
    match action {
        Action::Settle | Action::Atlas(_) | Action::Edit(Editing::PickUp(_) | Editing::FindCollisions(true)) => true,
        Action::Adjust(settings) => settings.show_graph && !state.settings.show_graph,
        _ => false,
    }
}

pub(super) fn bar(ui: &mut Ui, panel: Panel, contents: impl FnOnce(&mut Ui)) {
    panel.resizable(false).frame(frame(4, 2)).show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.horizontal(contents);
    });
}

fn at_the_right(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ui.with_layout(Layout::right_to_left(Align::Center), contents);
}

fn running(ui: &mut Ui, state: &State, actions: &mut Actions) {
    toolbar::run_button(ui, state, actions);
    buttons(ui, &[RESET, BACK, STEP], state, actions);
    let button = icon_button(ui, Icon::Gauge, "Speed and time", true, false);
    menu(&button, |ui| {
        note(ui, "Generations a second");
        toolbar::speed(ui, state, MENU_WIDTH - 70.0, actions);
        note(ui, "Back and forth in time");
        status::timeline(ui, state, actions);
    });
}

fn drawing(ui: &mut Ui, state: &State, forms: &mut Forms, settings: &mut Settings, actions: &mut Actions) {
    let erases = forms.painted_state == 0;
    let tool = TOOLS.iter().find(|tool| (tool.is_on)(state)).map_or(Icon::Stamp, |tool| tool.icon);
    let button = icon_button(ui, if erases { Icon::Eraser } else { tool }, "Tools", true, true);
    menu(&button, |ui| {
        operation_tiles(ui, &TOOLS, state, actions);
        ui.horizontal(|ui| {
            operation_tile(ui, &WORDS, state, actions);
            if menu_tile(ui, Icon::Eraser, "Erase", true, erases).clicked() {
                forms.painted_state = erases.into();
            }
        });
        note(ui, "Brush size");
        toolbar::brush_size(ui, state, MENU_WIDTH - 44.0, settings);
    });
    buttons(ui, &[UNDO, REDO, FIT], state, actions);
}

fn more(ui: &mut Ui, state: &State, actions: &mut Actions) {
    menu(&icon_button(ui, Icon::Ellipsis, "More", true, false), |ui| operation_tiles(ui, &MORE, state, actions));
}

fn panel_menu(ui: &mut Ui, state: &State, actions: &mut Actions) {
    menu(&icon_button(ui, Icon::Menu, "Panels", true, state.settings.show_sidebar), |ui| {
        for row in Vec::from_iter(panels::panels_for(state)).chunks(MENU_COLUMNS) {
            ui.horizontal(|ui| {
                for button in row {
                    if menu_tile(ui, button.icon, button.name, true, state.settings.shows(button.panel)).clicked() {
                        actions.push(Action::OpenPanel(button.panel));
                    }
                }
            });
        }
    });
}

fn figures(ui: &mut Ui, state: &State) {
    ui.spacing_mut().interact_size.y = 18.0;
    ui.horizontal(|ui| {
        let status = &state.document.status;
        status::figure(ui, "Generation", &grouped(status.generation), 5);
        status::figure(ui, "Population", &grouped(status.census.population), 5);
    });
}

/// A slider leaves the menu open, and a tile closes it.
pub(super) fn menu(button: &Response, contents: impl FnOnce(&mut Ui)) {
    // It hangs from a strip of its own width, since beside the button itself there may be no room on either side.
    let screen = button.ctx.content_rect().shrink2(vec2(MENU_WIDTH / 2.0 + 10.0, 0.0));
    let middle = egui::pos2(button.rect.center().x.min(screen.right()).max(screen.left()), button.rect.center().y);
    let strip = Rect::from_center_size(middle, vec2(MENU_WIDTH + 14.0, button.rect.height()));
    let popup = Popup::from_toggle_button_response(button).anchor(strip);
    popup.close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.set_width(MENU_WIDTH);
        ui.spacing_mut().item_spacing = vec2(0.0, 2.0);
        contents(ui);
    });
}

pub(super) fn operation_tiles(ui: &mut Ui, operations: &[Operation], state: &State, actions: &mut Actions) {
    for row in operations.chunks(MENU_COLUMNS) {
        ui.horizontal(|ui| row.iter().for_each(|operation| operation_tile(ui, operation, state, actions)));
    }
}

fn operation_tile(ui: &mut Ui, operation: &Operation, state: &State, actions: &mut Actions) {
    let tile = menu_tile(ui, operation.icon, operation.name, (operation.is_enabled)(state), (operation.is_on)(state));
    operation.attach_to(tile, state, actions);
}

fn menu_tile(ui: &mut Ui, icon: Icon, name: &str, is_enabled: bool, is_on: bool) -> Response {
    let face = |ui: &Ui, rect: Rect, ink: egui::Color32| {
        paint_icon(ui, icon, rect.center() - vec2(0.0, 9.0), 19.0, ink);
        let font = egui::FontId::proportional(11.0);
        ui.painter().text(rect.center_bottom() - vec2(0.0, 6.0), egui::Align2::CENTER_BOTTOM, name, font, ink);
    };
    let tile = flat_button(ui, name, MENU_TILE, is_enabled, is_on, face);
    if tile.clicked() {
        ui.close();
    }
    tile
}
