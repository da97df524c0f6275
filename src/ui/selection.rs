//! The bar that floats over the canvas while there is a selection or a ghost.

use egui::{Align2, Area, Button, Frame, Id, Order, Popup, Rect, RichText, Slider, Ui, vec2};
use lifescope_core::grid::{PasteMode, Symmetry};
use lifescope_window::state::{Action, Editing, State};
use lifescope_window::storage::Settings;
use lucide_icons::Icon;

use super::operations::{
    COLLISIONS, COPY, CUT, ERASE, FILL_SELECTION, FLIP, IDENTIFY, INVERT, KEEP, LET_GO, MIRROR, NEXT_MODE, NEXT_PHASE,
    SHRINK, STAMP, STEP_OUTSIDE, STEP_WITHIN, TURN_LEFT, TURN_RIGHT, buttons, holds_something,
};
use super::screen_kind::is_a_phone;
use super::widgets::{Emit, bar_slider, divider, icon_button, note, percent, tooltip};
use super::{Actions, phone, style};

const MARGIN: f32 = 10.0;

const SYMMETRIES: [(Symmetry, &str); 6] = [
    (Symmetry::None, "No symmetry"),
    (Symmetry::Mirror, "One mirror"),
    (Symmetry::TwoMirrors, "Two mirrors"),
    (Symmetry::HalfTurn, "Half turn"),
    (Symmetry::QuarterTurn, "Quarter turn, in a square"),
    (Symmetry::Eightfold, "Eightfold, in a square"),
];

const MODES: [(PasteMode, &str, &str); 4] = [
    (PasteMode::Or, "Or", "Add the paste's live cells"),
    (PasteMode::Copy, "Copy", "Replace everything in the paste's rectangle"),
    (PasteMode::Xor, "Xor", "Add its live cells, but kill those that are alive in both"),
    (PasteMode::And, "And", "In its rectangle, keep only what is alive in both"),
];

/// The bar lies in the bottom left corner of `room`.
pub(super) fn show(ui: &Ui, room: Rect, state: &State, settings: &mut Settings, actions: &mut Actions) {
    if !holds_something(state) {
        return;
    }
    let has_ghost = state.document.painting.ghost.is_some();
    let bar = Area::new(Id::unique(("selection", has_ghost))).order(Order::Foreground).pivot(Align2::LEFT_BOTTOM);
    bar.fixed_pos(room.left_bottom() + vec2(MARGIN, -MARGIN)).show(ui.ctx(), |ui| {
        Frame::popup(ui.style()).inner_margin(4).show(ui, |ui| {
            ui.set_max_width(room.width() - 3.0 * MARGIN);
            ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
            ui.spacing_mut().button_padding.x = 7.0;
            ui.spacing_mut().interact_size.y = style::target(ui, 30.0);
            ui.horizontal_wrapped(|ui| {
                if is_a_phone(ui.ctx()) {
                    in_one_row(ui, state, settings, actions);
                } else {
                    buttons(ui, &[TURN_LEFT, TURN_RIGHT, MIRROR, FLIP], state, actions);
                    if has_ghost { for_ghost(ui, state, settings, actions) } else { for_selection(ui, state, actions) }
                }

                LET_GO.button(ui, state, actions);
            });
        });
    });
}

/// On a phone, what is needed less often is in a menu.
fn in_one_row(ui: &mut Ui, state: &State, settings: &mut Settings, actions: &mut Actions) {
    let has_ghost = state.document.painting.ghost.is_some();
    buttons(ui, &[TURN_RIGHT, MIRROR], state, actions);
    buttons(ui, if has_ghost { &[NEXT_PHASE, COLLISIONS] } else { &[COPY, ERASE] }, state, actions);
    phone::menu(&icon_button(ui, Icon::Ellipsis, "More for these cells", true, false), |ui| {
        if has_ghost {
            phone::operation_tiles(ui, &[TURN_LEFT, FLIP, STAMP], state, actions);
            ui.horizontal(|ui| modes(ui, settings));
            ui.horizontal(|ui| future(ui, state, settings));
        } else {
            let others = [TURN_LEFT, FLIP, CUT, INVERT, SHRINK, STEP_WITHIN, IDENTIFY, KEEP];
            phone::operation_tiles(ui, &others, state, actions);
        }
    });
}

fn for_ghost(ui: &mut Ui, state: &State, settings: &mut Settings, actions: &mut Actions) {
    NEXT_PHASE.button(ui, state, actions);
    divider(ui);
    modes(ui, settings);
    divider(ui);
    future(ui, state, settings);
    divider(ui);
    buttons(ui, &[COLLISIONS, STAMP], state, actions);
}

fn modes(ui: &mut Ui, settings: &mut Settings) {
    for (mode, name, help) in MODES {
        let button =
            ui.add(Button::selectable(mode == settings.paste_mode, name).min_size(vec2(style::target(ui, 0.0), 0.0)));
        if button.on_hover_ui(|ui| tooltip(ui, name, &NEXT_MODE.key_name(), help)).clicked() {
            settings.paste_mode = mode;
        }
    }
}

fn future(ui: &mut Ui, state: &State, settings: &mut Settings) {
    let value = match settings.look_ahead {
        0 => "off".into(),
        _ if state.document.pictures.future.as_ref().is_some_and(|future| future.sketch.is_none()) => "n/a".into(),
        generations => format!("+{generations}"),
    };
    ui.label(RichText::new("Future").size(13.0).color(style::colour(state.palette().heat())));
    let help =
        "Dots show the paste and its surroundings this many generations on. There are none if that is too much work.";
    bar_slider(
        ui,
        "Future",
        Slider::new(&mut settings.look_ahead, 0..=Settings::MAX_LOOK_AHEAD).step_by(2.0),
        100.0,
        &value,
        4,
    )
    .on_hover_ui(|ui| tooltip(ui, "Future", "", help));
}

fn for_selection(ui: &mut Ui, state: &State, actions: &mut Actions) {
    divider(ui);
    buttons(ui, &[CUT, COPY, ERASE, INVERT], state, actions);
    let random = icon_button(ui, FILL_SELECTION.icon, "Random", true, false).on_hover_text(FILL_SELECTION.name);
    Popup::menu(&random).show(|ui| {
        note(ui, format!("{}% alive, as set under Grid", percent(state.forms.density)));
        for (symmetry, name) in SYMMETRIES {
            ui.button(name).emits(actions, Action::Edit(Editing::Fill(symmetry, fastrand::u64(..))));
        }
    });
    divider(ui);
    buttons(ui, &[SHRINK, STEP_WITHIN, STEP_OUTSIDE, IDENTIFY], state, actions);
    divider(ui);
}
