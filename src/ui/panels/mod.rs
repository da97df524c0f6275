//! The rail of buttons and the sidebar beside it, one file to a panel.

mod about;
mod arrangements;
mod census;
mod colours;
mod compare;
mod explore;
mod files;
mod folders;
mod grid;
mod identify;
mod kinds;
mod patterns;
mod post;
mod rule;
mod search;
mod sweep;

pub(super) use colours::COLOURINGS;
use egui::{Align2, Color32, FontId, Panel, Rect, ScrollArea, Ui, vec2};
pub(super) use grid::ENGINES;
use lifescope_window::state::{Forms, State};
use lifescope_window::storage::{Section, Settings};
use lucide_icons::Icon;
pub(super) use patterns::opening;
pub(super) use rule::rule_fault;

use super::widgets::{choice, flat_button, paint_icon, tooltip};
use super::{Actions, frame};
use crate::ui::screen_kind::is_a_phone;
use crate::ui::style;

/// A button of the rail has this size with its name, which it has only in a window with room to spare.
const NAMED_BUTTON: egui::Vec2 = vec2(54.0, 46.0);
const BARE_BUTTON: egui::Vec2 = vec2(36.0, 36.0);

pub(super) struct PanelButton {
    pub panel: Section,
    pub name: &'static str,
    pub icon: Icon,
    pub help: &'static str,
}

const fn button(panel: Section, name: &'static str, icon: Icon, help: &'static str) -> PanelButton {
    PanelButton { panel, name, icon, help }
}

const PANELS: [PanelButton; 12] = [
    button(Section::Patterns, "Patterns", Icon::Shapes, "Presets to open or stamp"),
    button(Section::Folders, "Folders", Icon::FolderTree, "Browse pattern files, such as Golly's collection"),
    button(Section::Rule, "Rule", Icon::Dna, "Change the rule, or roam the atlas"),
    button(Section::Grid, "Grid", Icon::Grid3x3, "Random fill, size, edges and the engine"),
    button(Section::Colours, "Colours", Icon::Palette, "Themes and colour modes"),
    button(
        Section::Explore,
        "Explore",
        Icon::Compass,
        "Go to a place or a generation, count neighbours, and graph the population",
    ),
    button(
        Section::Measure,
        "Identify",
        Icon::Microscope,
        "What the pattern does, with its period, heat and range of rules",
    ),
    button(Section::Census, "Census", Icon::ListOrdered, "Count the objects"),
    button(Section::Search, "Search", Icon::Telescope, "Search small soups for rare objects, or sweep their densities"),
    button(Section::Compare, "Compare", Icon::Gauge, "GPU against CPU"),
    button(Section::Post, "Post", Icon::MessageSquareShare, "Name, comments and labels; copy a post or a link"),
    button(Section::Files, "Files", Icon::Clapperboard, "Open, save, and record films"),
];

/// Lists the panels that are of use on this host.
pub(super) fn panels_for(state: &State) -> impl Iterator<Item = &'static PanelButton> {
    PANELS.iter().filter(|button| button.panel != Section::Folders || state.host.has_folders())
}

pub(super) fn button_of(panel: Section) -> &'static PanelButton {
    let panel = if panel == Section::Sweep { Section::Search } else { panel };
    PANELS.iter().find(|button| button.panel == panel).expect("every other panel has a button")
}

pub(super) fn rail(ui: &mut Ui, state: &State, settings: &mut Settings) {
    let room = ui.available_size();
    let count = panels_for(state).count() as f32;

    let has_room = room.y >= count * (NAMED_BUTTON.y + 2.0) + 8.0 && room.x >= 1000.0;
    // A finger gets no tooltip.
    let has_names = has_room || style::is_for_fingers(ui.ctx());
    let size = if has_names { NAMED_BUTTON } else { BARE_BUTTON };
    Panel::left("rail").resizable(false).exact_size(size.x + 8.0).frame(frame(4, 4)).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ScrollArea::vertical().show(ui, |ui| panels_for(state).for_each(|button| button.show(ui, size, settings)));
    });
}

impl PanelButton {
    /// A click on the open panel's button folds the sidebar away.
    fn show(&self, ui: &mut Ui, size: egui::Vec2, settings: &mut Settings) {
        let is_open = settings.show_sidebar && button_of(settings.tab).panel == self.panel;
        let face = |ui: &Ui, rect: Rect, ink: Color32| self.paint(ui, rect, ink, size == NAMED_BUTTON);
        let response = flat_button(ui, self.name, size, true, is_open, face);
        if response.on_hover_ui(|ui| tooltip(ui, self.name, "", self.help)).clicked() {
            settings.tab = self.panel;
            settings.show_sidebar = !is_open;
        }
    }

    fn paint(&self, ui: &Ui, rect: Rect, ink: Color32, has_name: bool) {
        if !has_name {
            return paint_icon(ui, self.icon, rect.center(), 18.0, ink);
        }
        paint_icon(ui, self.icon, rect.center() - vec2(0.0, 7.0), 18.0, ink);
        ui.painter().text(
            rect.center_bottom() - vec2(0.0, 4.0),
            Align2::CENTER_BOTTOM,
            self.name,
            FontId::proportional(11.0),
            ink,
        );
    }
}

pub(super) fn show(ui: &mut Ui, state: &State, forms: &mut Forms, settings: &mut Settings, actions: &mut Actions) {
    let panel = state.settings.tab;
    // What is said of the pattern stays in view while these two are scrolled.
    if matches!(panel, Section::Patterns | Section::Folders) && !is_a_phone(ui.ctx()) {
        about::show(ui, state, &mut forms.stamping);
    }
    if matches!(panel, Section::Search | Section::Sweep) {
        settings.tab = choice(ui, panel, &[(Section::Search, "For objects"), (Section::Sweep, "By density")])
            .unwrap_or(settings.tab);
    }
    if panel == Section::Folders {
        return folders::show(ui, state, actions);
    }
    ScrollArea::vertical().id_salt(panel as u8).auto_shrink(false).show(ui, |ui| match panel {
        Section::Patterns => patterns::show(ui, state, forms, actions),
        Section::Folders => {}
        Section::Grid => grid::show(ui, state, forms, actions),
        Section::Rule => rule::show(ui, state, forms, actions),
        Section::Colours => colours::show(ui, settings),
        Section::Explore => explore::show(ui, state, forms, settings, actions),
        Section::Measure => identify::show(ui, state, actions),
        Section::Post => post::show(ui, state, forms, settings, actions),
        Section::Files => files::show(ui, state, forms, actions),
        Section::Compare => compare::show(ui, state, actions),
        Section::Census => census::show(ui, state, actions),
        Section::Search => search::show(ui, state, &mut forms.experiments, actions),
        Section::Sweep => sweep::show(ui, state, &mut forms.experiments, actions),
    });
}
