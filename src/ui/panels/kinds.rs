//! A list of kinds of object, as a census or a search gives it, which can be filtered, sorted and exported.

use std::sync::Arc;

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, Color32, FontId, Id, Rect, Ui, vec2};
use lifescope_core::text::{counted, grouped, share_of};
use lifescope_simulator::census::{Class, pattern_of};
use lifescope_simulator::edit::Sketch;
use lifescope_window::state::{
    Action, Choosing, Experiment, Experimenting, KindAction, KindFilter, KindList, KindRow, ListView, Purpose, SortKey,
    State,
};

use crate::ui::thumbnail::sketch_mesh;
use crate::ui::widgets::{Emit, choice, note, reveal_result, share_of_row, tile};
use crate::ui::{Actions, style};

const ROW_HEIGHT: f32 = 46.0;
/// A list shows at most this many kinds. Reversing it shows the other end.
const MAX_ROWS: usize = 500;

/// A kind is highlighted if there is a remark on it. Returns one that was clicked.
pub(super) fn show(
    ui: &mut Ui,
    state: &State,
    list: KindList,
    remark_on: &dyn Fn(&KindRow) -> Option<String>,
    actions: &mut Actions,
) -> Option<KindRow> {
    let kinds = state.shown_kinds(list)?;
    let view = state.list_view(list);
    let filters = [
        (KindFilter::All, "All"),
        (KindFilter::StillLifes, "Still lifes"),
        (KindFilter::Oscillators, "Oscillators"),
        (KindFilter::Spaceships, "Ships"),
    ];
    actions.extend(choice(ui, view.filter, &filters).map(|filter| Action::Kinds(list, KindAction::Filter(filter))));
    sorting_row(ui, list, view, actions);
    ui.horizontal(|ui| {
        let export = ui.button("Export CSV…").on_hover_text("The list as it is filtered and sorted");
        export.emits(actions, Action::Choose(Choosing::Begin(Purpose::Kinds(list))));
        note(ui, counted(kinds.rows.len(), "kind"));
    });
    ui.spacing_mut().item_spacing.y = 4.0;
    if list == KindList::Census || state.experiments.progress(Experiment::Search).is_none() {
        reveal_result(ui, if list == KindList::Census { "census" } else { "search" }, kinds.total);
    }
    let mut clicked = None;
    for row in kinds.rows.iter().take(MAX_ROWS) {
        let size = vec2(ui.available_width(), ROW_HEIGHT);
        let remark = remark_on(row);
        let face = |ui: &Ui, rect: Rect| paint(ui, rect, state, row, kinds.total, remark.as_deref());
        // The menu must stay with its kind while a search reorders the rows.
        let response = ui.push_id(&row.apgcode, |ui| tile(ui, row.title(), size, remark.is_some(), face)).inner;
        response.context_menu(|ui| menu(ui, list, row, actions));
        if response.on_hover_text(format!("{}\nIts menu copies it, or opens it alone.", row.apgcode)).clicked() {
            clicked = Some(row.clone());
        }
    }
    if kinds.rows.len() > MAX_ROWS {
        note(ui, format!("And {}.", counted(kinds.rows.len() - MAX_ROWS, "more kind")));
    }
    clicked
}

fn sorting_row(ui: &mut Ui, list: KindList, view: ListView, actions: &mut Actions) {
    let keys = [
        (SortKey::Count, ["Most", "Fewest"]),
        (SortKey::Rarity, ["Rarest", "Common"]),
        (SortKey::Name, ["A to Z", "Z to A"]),
        (SortKey::Cells, ["Largest", "Smallest"]),
    ];
    let size = vec2(share_of_row(ui, keys.len()), style::target(ui, 26.0));
    ui.horizontal(|ui| {
        ui.spacing_mut().button_padding.x = 2.0;
        for (key, labels) in keys {
            let is_current = key == view.key;
            let button = egui::Button::new(labels[usize::from(is_current && view.is_reversed)]).selected(is_current);
            ui.add_sized(size, button)
                .on_hover_text("Once more reverses it")
                .emits(actions, Action::Kinds(list, KindAction::SortBy(key)));
        }
    });
}

fn menu(ui: &mut Ui, list: KindList, row: &KindRow, actions: &mut Actions) {
    let on_kind = |action: fn(String) -> KindAction| Action::Kinds(list, action(row.apgcode.clone()));
    ui.add_enabled_ui(sketch_of(ui, &row.apgcode).is_some(), |ui| {
        ui.button("Open it alone").emits(actions, on_kind(KindAction::OpenAlone));
        ui.button("Copy as RLE").emits(actions, on_kind(KindAction::CopyRle));
    });
    ui.button("Copy apgcode").emits(actions, on_kind(KindAction::CopyCode));
    if !row.soups.is_empty() {
        ui.menu_button("Open a soup that makes it", |ui| {
            for &soup in &row.soups {
                ui.button(format!("Soup {soup}")).emits(actions, Action::Experiment(Experimenting::OpenFind(soup)));
            }
        });
    }
}

/// There are `total` objects of all kinds.
fn paint(ui: &Ui, rect: Rect, state: &State, row: &KindRow, total: u64, remark: Option<&str>) {
    let painter = ui.painter_at(rect);
    let palette = state.palette();
    let (picture, words) = rect.split_left_right_at_x(rect.left() + ROW_HEIGHT);
    painter.rect_filled(rect, style::RADIUS, style::BASE);
    painter.rect_filled(picture, style::RADIUS, style::colour(palette.dead));
    if let Some(sketch) = sketch_of(ui, &row.apgcode) {
        painter.add(sketch_mesh(&sketch, picture, style::colour(palette.live), ui.pixels_per_point()));
    }

    let words = words.shrink2(vec2(9.0, 6.0));
    let large = FontId::proportional(14.0);
    let small = FontId::proportional(12.0);
    let count = painter.text(words.right_top(), Align2::RIGHT_TOP, grouped(row.count), large.clone(), style::TEXT);
    let share = share_of(row.count, total);
    let share = painter.text(words.right_bottom(), Align2::RIGHT_BOTTOM, share, small.clone(), style::MUTED);
    let truncated = |text: &str, font: FontId, colour: Color32, until: Rect| {
        let mut job = LayoutJob::simple_singleline(text.into(), font, colour);
        job.wrap = TextWrapping::truncate_at_width(until.left() - words.left() - 8.0);
        painter.galley(egui::pos2(words.left(), until.top()), painter.layout_job(job), colour);
    };
    truncated(row.title(), large, if row.is_rare { style::RARE } else { style::TEXT }, count);
    match remark {
        Some(remark) => truncated(remark, small, style::ACCENT, share),
        None if row.is_rare => truncated(&format!("Rare {}", class_in_words(&row.apgcode)), small, style::RARE, share),
        None => truncated(&class_in_words(&row.apgcode), small, style::MUTED, share),
    }
}

fn class_in_words(apgcode: &str) -> String {
    match Class::of(apgcode) {
        Some(Class::StillLife { cells }) => format!("still life of {}", counted(cells, "cell")),
        Some(Class::Oscillator { period }) => format!("oscillator, period {period}"),
        Some(Class::Spaceship { period }) => format!("spaceship, period {period}"),
        Some(Class::Growth { .. }) => "endless growth".into(),
        None => "object".into(),
    }
}

/// Each code is read only once.
fn sketch_of(ui: &Ui, apgcode: &str) -> Option<Arc<Sketch>> {
    let read = || {
        let pattern = pattern_of(apgcode)?;
        let bounds = pattern.cells().bounds()?;
        Some(Arc::new(Sketch::of_cells(&pattern.cells().moved(-bounds.left, -bounds.top))))
    };
    ui.data_mut(|data| data.get_temp_mut_or_insert_with(Id::unique(("kind", apgcode)), read).clone())
}
