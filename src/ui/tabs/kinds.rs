//! A sortable list of kinds of object, as a census or a search gives it.

use std::cmp::Reverse;
use std::sync::Arc;

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, Color32, FontId, Id, Rect, Ui, vec2};
use lifescope_core::rule::Rule;
use lifescope_core::sorting::sort_by_key;
use lifescope_core::text::{grouped, share_of};
use lifescope_formats::Pattern;
use lifescope_simulator::census::{is_rare, name_of};
use lifescope_simulator::edit::Sketch;
use lifescope_window::state::{Action, Counting, Order, SortKey, State};

use crate::ui::thumbnail::sketch_mesh;
use crate::ui::widgets::{Emit, note, share_of_row, tile};
use crate::ui::{Actions, style};

const ROW_HEIGHT: f32 = 46.0;
/// A list shows at most this many kinds. Reversing it shows the other end.
const MAX_ROWS: usize = 500;

pub(super) struct Kind<'a> {
    pub apgcode: &'a str,
    pub count: u64,
    /// A kind is highlighted if it has a remark.
    pub remark: Option<String>,
}

/// Returns the place in `kinds` of one that was clicked.
pub(super) fn show(ui: &mut Ui, state: &State, kinds: &[Kind], rule: &Rule, actions: &mut Actions) -> Option<usize> {
    let order = state.document.objects.order;
    sorting_row(ui, order, actions);
    let total = kinds.iter().map(|kind| kind.count).sum();
    let mut rows = Vec::from_iter(kinds.iter().enumerate().map(|(index, kind)| Row::new(index, kind, rule, total)));
    match order.key {
        SortKey::Count => sort_by_key(&mut rows, |row| Reverse(row.kind.count)),
        SortKey::Name => sort_by_key(&mut rows, |row| row.title),
        SortKey::Cells => sort_by_key(&mut rows, |row| Reverse(picture_of(ui, row.kind.apgcode).cells)),
    }
    if order.is_reversed {
        rows.reverse();
    }
    ui.spacing_mut().item_spacing.y = 4.0;
    let mut clicked = None;
    for row in rows.iter().take(MAX_ROWS) {
        let size = vec2(ui.available_width(), ROW_HEIGHT);
        let response = tile(ui, row.title, size, row.kind.remark.is_some(), |ui, rect| row.paint(ui, rect, state));
        if response.on_hover_text(row.kind.apgcode).clicked() {
            clicked = Some(row.index);
        }
    }
    if rows.len() > MAX_ROWS {
        note(ui, format!("There are {} more kinds.", grouped(rows.len() - MAX_ROWS)));
    }
    clicked
}

fn sorting_row(ui: &mut Ui, order: Order, actions: &mut Actions) {
    let keys = [
        (SortKey::Count, ["Commonest", "Rarest"]),
        (SortKey::Name, ["A to Z", "Z to A"]),
        (SortKey::Cells, ["Largest", "Smallest"]),
    ];
    let size = vec2(share_of_row(ui, keys.len()), 26.0);
    ui.horizontal(|ui| {
        ui.spacing_mut().button_padding.x = 2.0;
        for (key, labels) in keys {
            let is_current = key == order.key;
            let button = egui::Button::new(labels[usize::from(is_current && order.is_reversed)]).selected(is_current);
            ui.add_sized(size, button)
                .on_hover_text("Click again to reverse")
                .emits(actions, Action::Count(Counting::SortBy(key)));
        }
    });
}

struct Row<'a> {
    index: usize,
    kind: &'a Kind<'a>,
    title: &'a str,
    is_rare: bool,
    /// There are this many objects of all kinds.
    total: u64,
}

impl<'a> Row<'a> {
    fn new(index: usize, kind: &'a Kind, rule: &Rule, total: u64) -> Self {
        let title = name_of(kind.apgcode, rule).unwrap_or(kind.apgcode);
        Self { index, kind, title, is_rare: is_rare(kind.apgcode, rule, kind.count, total), total }
    }

    fn paint(&self, ui: &Ui, rect: Rect, state: &State) {
        let painter = ui.painter_at(rect);
        let palette = state.settings.palette;
        let (picture, words) = rect.split_left_right_at_x(rect.left() + ROW_HEIGHT);
        painter.rect_filled(rect, style::RADIUS, style::BASE);
        painter.rect_filled(picture, style::RADIUS, style::colour(palette.dead));
        let sketch = &picture_of(ui, self.kind.apgcode).sketch;
        painter.add(sketch_mesh(sketch, picture, style::colour(palette.live), ui.pixels_per_point()));

        let words = words.shrink2(vec2(9.0, 6.0));
        let small = FontId::proportional(12.0);
        let count = painter.text(
            words.right_top(),
            Align2::RIGHT_TOP,
            grouped(self.kind.count),
            FontId::proportional(14.0),
            style::TEXT,
        );
        let share = share_of(self.kind.count, self.total);
        let share = painter.text(words.right_bottom(), Align2::RIGHT_BOTTOM, share, small.clone(), style::MUTED);
        let truncated = |text: &str, font: FontId, colour: Color32, until: Rect| {
            let mut job = LayoutJob::simple_singleline(text.into(), font, colour);
            job.wrap = TextWrapping::truncate_at_width(until.left() - words.left() - 8.0);
            painter.galley(egui::pos2(words.left(), until.top()), painter.layout_job(job), colour);
        };
        truncated(self.title, FontId::proportional(14.0), if self.is_rare { style::RARE } else { style::TEXT }, count);
        match &self.kind.remark {
            Some(remark) => truncated(remark, small, style::ACCENT, share),
            None if self.is_rare => {
                truncated(&format!("Rare {}", class_of(self.kind.apgcode)), small, style::RARE, share)
            }
            None => truncated(&class_of(self.kind.apgcode), small, style::MUTED, share),
        }
    }
}

/// Says in words what the beginning of a code means.
fn class_of(apgcode: &str) -> String {
    let prefix = apgcode.trim_start_matches("ov_").trim_start_matches('x').split('_').next().unwrap_or_default();
    match prefix.split_at_checked(1) {
        Some(("s", cells)) => format!("still life of {cells} cells"),
        Some(("p", period)) => format!("oscillator, period {period}"),
        Some(("q", period)) => format!("spaceship, period {period}"),
        _ => "endless growth".into(),
    }
}

#[derive(Default)]
struct Picture {
    sketch: Sketch,
    cells: u64,
}

/// A code holds its object's picture, unless the object is huge or grows. Each is read only once.
fn picture_of(ui: &Ui, apgcode: &str) -> Arc<Picture> {
    let read = || {
        let pattern = Pattern::parse(apgcode).ok().filter(|_| apgcode.starts_with('x'))?;
        let bounds = pattern.cells().bounds()?;
        let cells = pattern.cells().moved(-bounds.left, -bounds.top);
        Some(Picture { sketch: Sketch::of_cells(&cells), cells: cells.population() })
    };
    ui.data_mut(|data| {
        data.get_temp_mut_or_insert_with(Id::unique(("kind", apgcode)), || Arc::new(read().unwrap_or_default())).clone()
    })
}
