//! Opening and saving, how pictures are read, and exporting.

use egui::{Button, Slider, Ui};
use lifescope_formats::Halftone;
use lifescope_window::state::{Action, Choosing, Forms, Purpose, State};

use crate::ui::widgets::{Emit, choice, field, note, primary, section, share_of_row, tooltip, with_key_names};
use crate::ui::{Actions, style};

/// The slider rounds the threshold to hundredths, so a smaller change than this is not the user's.
const LEAST_THRESHOLD_CHANGE: f64 = 0.004;

pub(super) fn show(ui: &mut Ui, state: &State, forms: &mut Forms, actions: &mut Actions) {
    let begin = |purpose: Purpose| Action::Choose(Choosing::Begin(purpose));
    section(ui, "The pattern");
    ui.horizontal(|ui| {
        ui.button("Open…").emits(actions, begin(Purpose::Open));
        ui.button("Save as…")
            .on_hover_ui(|ui| tooltip(ui, "Save as", &with_key_names("Ctrl+Shift+S"), ""))
            .emits(actions, begin(Purpose::Save));
    });
    if state.host.takes_drops && !style::is_for_fingers(ui.ctx()) {
        note(ui, "You can also drop a pattern or a picture on the window.");
    }

    section(ui, "Cells from a picture");
    halftone(ui, state.reading.halftone, actions);

    section(ui, "Export what is in view");
    ui.horizontal(|ui| {
        field(ui, "Frames", &mut forms.frames, 52.0);
        field(ui, "Generations each", &mut forms.step, 44.0);
    });
    ui.horizontal(|ui| {
        field(ui, "Frames a second", &mut forms.frames_per_second, 40.0);
        ui.checkbox(&mut forms.film_follows, "Follow").on_hover_text("Move along with the pattern");
    });
    let [width, height] = &mut forms.film_size;
    ui.horizontal(|ui| {
        field(ui, "Pixels", width, 44.0);
        field(ui, "by", height, 44.0);
        ui.checkbox(&mut forms.film_is_backwards, "Backwards");
    });
    view_marks(ui, state, forms);
    ui.horizontal(|ui| {
        primary(ui, "Record a film…").emits(actions, begin(Purpose::Film));
        ui.button("Take a picture…").emits(actions, begin(Purpose::Picture));
    });
    note(
        ui,
        "A film runs on from this generation, and leaves the pattern as it is. It glides between the marked views, and takes the present one for any that is not. Without a size, it has that of the canvas.",
    );

    if !state.settings.recent.is_empty() {
        section(ui, "Recent files");
    }
    for path in &state.settings.recent {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        ui.add_sized([ui.available_width(), style::target(ui, 24.0)], Button::new(name).right_text("").truncate())
            .on_hover_text(path.display().to_string())
            .emits(actions, Action::Open(path.clone()));
    }
}

/// A click marks the present view, and another takes the mark away.
fn view_marks(ui: &mut Ui, state: &State, forms: &mut Forms) {
    let size = [share_of_row(ui, 2), style::target(ui, 26.0)];
    ui.horizontal(|ui| {
        for (mark, end) in forms.marked_views.iter_mut().zip(["first", "last"]) {
            let text = if mark.is_some() { format!("Unmark {end} view") } else { format!("Mark {end} view") };
            if ui.add_sized(size, Button::new(text).selected(mark.is_some())).clicked() {
                *mark = mark.xor(Some(state.document.viewport.camera));
            }
        }
    });
}

fn halftone(ui: &mut Ui, current: Halftone, actions: &mut Actions) {
    let by_threshold = if current == Halftone::Dither { Halftone::default() } else { current };
    let options = [(by_threshold, "Dark is alive"), (Halftone::Dither, "Dither greys")];
    if let Some(halftone) = choice(ui, current, &options) {
        actions.push(Action::SetHalftone(halftone));
    }
    let threshold = match current {
        Halftone::Automatic => Halftone::USUAL_THRESHOLD,
        Halftone::Threshold(threshold) => threshold,
        Halftone::Dither => return,
    };
    ui.horizontal(|ui| {
        let label = ui.label("Threshold");
        // A new value makes the picture be read again, so egui holds it until the drag ends.
        let id = ui.scope_id().with("threshold");
        let mut value = ui.data_mut(|data| data.remove_temp(id)).unwrap_or(threshold);
        ui.spacing_mut().slider_width = 140.0;
        if ui.add(Slider::new(&mut value, 0.0..=1.0).fixed_decimals(2)).labelled_by(label.id).dragged() {
            ui.data_mut(|data| data.insert_temp(id, value));
        } else if (value - threshold).abs() > LEAST_THRESHOLD_CHANGE {
            actions.push(Action::SetHalftone(Halftone::Threshold(value)));
        }
    });
}
