//! The gallery of presets, the user's own among them.

use std::path::PathBuf;
use std::sync::LazyLock;

use egui::text::{LayoutJob, TextWrapping};
use egui::{FontId, Rect, Response, Ui, vec2};
use lifescope_formats::{PRESETS, Preset, SOUP_PRESETS, SoupPreset};
use lifescope_simulator::edit::Sketch;
use lifescope_simulator::source::SourceKind;
use lifescope_window::state::{Action, Editing, Forms, State};
use lifescope_window::storage::{FileRequest, OwnPreset};

use crate::ui::screen_kind::is_a_phone;
use crate::ui::thumbnail::sketch_mesh;
use crate::ui::widgets::{Emit, field, note, section, share_of_row, tile};
use crate::ui::{Actions, style};

const LEAST_CARD_WIDTH: f32 = 92.0;
const CAPTION_HEIGHT: f32 = 20.0;

static CLASSICS: LazyLock<Vec<(&Preset, Sketch)>> =
    LazyLock::new(|| PRESETS.iter().map(|preset| (preset, Sketch::of_cells(&preset.cells()))).collect());

enum Part {
    Own,
    Soups,
    Classics,
}

/// A card describes one tile of the gallery.
struct Card<'a> {
    heading: &'static str,
    name: &'a str,
    caption: String,
    description: String,
    sketch: &'a Sketch,
    content: SourceKind,
}

pub(super) fn show(ui: &mut Ui, state: &State, forms: &mut Forms, actions: &mut Actions) {
    let is_a_phone = is_a_phone(ui.ctx());
    ui.horizontal(|ui| {
        let room = if is_a_phone { ui.available_width() - 140.0 } else { f32::INFINITY };
        field(ui, "Filter", &mut forms.search, room);
        if is_a_phone {
            forms.stamping ^= ui.add(egui::Button::new("Stamp").selected(forms.stamping)).clicked();
        }
    });
    let wanted = forms.search.trim().to_lowercase();
    let has_wanted = |text: &str| text.to_lowercase().contains(&wanted);
    let matches = |card: &Card| [card.name, card.heading, &card.description].into_iter().any(has_wanted);
    let own = Vec::from_iter(state.own_presets.iter().map(Card::own).filter(matches));
    let classics = Vec::from_iter(CLASSICS.iter().map(Card::classic).filter(matches));
    let soups = Vec::from_iter(
        SOUP_PRESETS.iter().filter(|soup| [soup.name, "soups", soup.remark].into_iter().any(has_wanted)),
    );
    if own.is_empty() && classics.is_empty() && soups.is_empty() {
        note(ui, "No pattern matches.");
    }
    // A phone shows only the first two rows, so there the pictures come first.
    let order = if !is_a_phone {
        [Part::Own, Part::Soups, Part::Classics]
    } else if own.is_empty() {
        [Part::Classics, Part::Soups, Part::Own]
    } else {
        [Part::Own, Part::Classics, Part::Soups]
    };
    for part in order {
        match part {
            Part::Own if wanted.is_empty() || !own.is_empty() => {
                section(ui, "Your own");
                gallery(ui, &own, state, forms, actions);
                naming_row(ui, state, forms, actions);
            }
            Part::Soups if !soups.is_empty() && !forms.stamping => {
                section(ui, "Soups");
                soup_buttons(ui, &soups, actions);
            }
            Part::Classics => {
                for kind in classics.chunk_by(|a, b| a.heading == b.heading) {
                    section(ui, kind[0].heading);
                    gallery(ui, kind, state, forms, actions);
                }
            }
            Part::Own | Part::Soups => {}
        }
    }
}

/// Returns the action that opens a classic, or the file of one of the user's own presets.
pub(in crate::ui) fn opening(content: SourceKind) -> Action {
    if let SourceKind::File(path) = content { Action::OpenOwnPreset(path) } else { Action::Load(content) }
}

fn soup_buttons(ui: &mut Ui, soups: &[&'static SoupPreset], actions: &mut Actions) {
    let size = vec2(share_of_row(ui, 2), style::target(ui, 26.0));
    for row in soups.chunks(2) {
        ui.horizontal(|ui| {
            for &soup in row {
                let button = ui.add_sized(size, egui::Button::new(soup.name).truncate());
                button.on_hover_text(soup.remark).emits(actions, Action::LoadSoup(soup));
            }
        });
    }
}

impl<'a> Card<'a> {
    fn classic((preset, sketch): &'a (&'static Preset, Sketch)) -> Self {
        // The heading above already says that these are spaceships.
        let caption =
            preset.name.trim_end_matches(" spaceship").replace(" glider gun", " gun").replace(" bee shuttle", " bee");
        let heading = preset.heading();
        let description = preset.description();
        Self { heading, name: preset.name, caption, description, sketch, content: SourceKind::Preset(preset) }
    }

    fn own(OwnPreset { path, name, rule, thumbnail }: &'a OwnPreset) -> Self {
        let caption = name.clone();
        let description = format!("For {rule}. Its menu renames or deletes it.");
        Self {
            heading: "Your own",
            name,
            caption,
            description,
            sketch: thumbnail,
            content: SourceKind::File(path.clone()),
        }
    }
}

fn gallery(ui: &mut Ui, cards: &[Card], state: &State, forms: &mut Forms, actions: &mut Actions) {
    let columns = ((ui.available_width() / LEAST_CARD_WIDTH) as usize).max(1);
    let size = vec2(share_of_row(ui, columns), 78.0);
    for row in cards.chunks(columns) {
        ui.horizontal(|ui| {
            for card in row {
                let is_loaded = state.document.setup.metadata.name.as_deref() == Some(card.name);
                let response = tile(ui, card.name, size, is_loaded, |ui, rect| thumbnail(ui, rect, card, state));
                let open = opening(card.content.clone());
                let stamp = Action::Edit(Editing::PickUp(card.content.clone()));
                menu(&response, card, [open.clone(), stamp.clone()], &mut forms.renaming, actions);
                let response = response.on_hover_text(format!("{}\n{}", card.name, card.description));
                response.emits(actions, if forms.stamping { stamp } else { open });
            }
        });
    }
}

fn menu(
    tile: &Response,
    card: &Card,
    [open, stamp]: [Action; 2],
    renaming: &mut Option<(PathBuf, String)>,
    actions: &mut Actions,
) {
    tile.context_menu(|ui| {
        ui.button("Open it").emits(actions, open);
        ui.button("Stamp it").emits(actions, stamp);
        if let SourceKind::File(path) = &card.content {
            if ui.button("Rename").clicked() {
                *renaming = Some((path.clone(), card.name.into()));
            }
            ui.button("Delete").emits(actions, Action::FileRequest(FileRequest::DeletePreset(path.clone())));
        }
    });
}

/// Asks for the name of a new preset, or of the one being renamed.
fn naming_row(ui: &mut Ui, state: &State, forms: &mut Forms, actions: &mut Actions) {
    ui.horizontal(|ui| {
        let Some((path, name)) = &mut forms.renaming else {
            let verb = if state.document.painting.selection.is_some() { "Keep selection" } else { "Keep pattern" };
            let entered = field(ui, "Name", &mut forms.preset_name, 104.0);
            if ui.button(verb).clicked() || entered {
                actions.push(Action::Edit(Editing::Keep));
            }
            return;
        };
        let entered = field(ui, "New name", name, 124.0);
        if ui.button("Rename").clicked() || entered {
            let name = name.trim();
            if !name.is_empty() {
                actions.push(Action::FileRequest(FileRequest::RenamePreset(path.clone(), name.into())));
            }
            forms.renaming = None;
        }
    });
}

fn thumbnail(ui: &Ui, rect: Rect, card: &Card, state: &State) {
    let painter = ui.painter_at(rect);
    let palette = state.palette();
    let (picture, caption) = rect.split_top_bottom_at_y(rect.bottom() - CAPTION_HEIGHT);
    let top_corners = egui::CornerRadius { sw: 0, se: 0, ..style::RADIUS.into() };
    let bottom_corners = egui::CornerRadius { nw: 0, ne: 0, ..style::RADIUS.into() };
    painter.rect_filled(caption, bottom_corners, style::CONTROL);
    painter.rect_filled(picture, top_corners, style::colour(palette.dead));

    painter.add(sketch_mesh(card.sketch, picture, style::colour(palette.live), ui.pixels_per_point()));
    let mut job = LayoutJob::simple_singleline(card.caption.clone(), FontId::proportional(11.5), style::TEXT);
    job.wrap = TextWrapping::truncate_at_width(caption.width() - 4.0);
    let text = painter.layout_job(job);
    painter.galley(caption.center() - text.size() / 2.0, text, style::TEXT);
}
