//! Runs a search of small soups in the background, and opens what it finds.

use egui::{CollapsingHeader, ComboBox, Ui};
use lifescope_core::grid::SoupSymmetry;
use lifescope_core::text::{grouped, metric};
use lifescope_simulator::search::Haul;
use lifescope_window::state::{Action, Experiment, ExperimentForms, Experimenting, State};

use super::kinds::{self, Kind};
use crate::ui::Actions;
use crate::ui::widgets::{Emit, field, note, section, start_or_stop};

pub(super) fn show(ui: &mut Ui, state: &State, forms: &mut ExperimentForms, actions: &mut Actions) {
    section(ui, "Search small soups");
    ui.horizontal(|ui| {
        field(ui, "Root", &mut forms.root, 130.0);
        let symmetries = ComboBox::from_id_salt("symmetry").width(76.0).selected_text(forms.symmetry.to_string());
        let symmetries = symmetries.show_ui(ui, |ui| {
            for symmetry in SoupSymmetry::ALL {
                ui.selectable_value(&mut forms.symmetry, symmetry, symmetry.to_string());
            }
        });
        symmetries.response.on_hover_text("The symmetry of the soups");
    });
    ui.horizontal(|ui| field(ui, "Soups", &mut forms.soups, 122.0));
    start_or_stop(ui, state, Experiment::Search, "search", actions);
    ui.horizontal(|ui| {
        let entered = field(ui, "Seed", &mut forms.seed, 130.0);
        if ui.button("Open seed").clicked() || entered {
            actions.push(Action::Experiment(Experimenting::OpenSeed));
        }
    });
    match &state.experiments.haul {
        Some(haul) => results(ui, state, haul, &forms.seed, actions),
        None => note(
            ui,
            "Runs soups as Catagolue makes them, under the current rule, and counts what they leave. A soup's seed is the root \
             and a number. Nothing is uploaded.",
        ),
    }
}

fn results(ui: &mut Ui, state: &State, haul: &Haul, open_seed: &str, actions: &mut Actions) {
    let open = |soup: u64| Action::Experiment(Experimenting::OpenFind(soup));
    let rate = metric(haul.soups_per_second());
    section(ui, "Finds");
    note(
        ui,
        format!("{} soups, {rate} a second. Click a kind to open the first soup that makes it.", grouped(haul.soups())),
    );
    if let Some(unsettled) = haul.unsettled() {
        ui.button(format!("{} did not settle", grouped(unsettled.count))).emits(actions, open(unsettled.first_soup()));
    }
    CollapsingHeader::new("Longest-lived").show(ui, |ui| {
        for lifespan in haul.longest_lived() {
            let label = format!("Soup {}: {} generations", lifespan.soup, grouped(lifespan.generations));
            ui.button(label).emits(actions, open(lifespan.soup));
        }
    });
    let objects = haul.objects();
    let list = Vec::from_iter(objects.iter().map(|&(apgcode, find)| {
        let is_open = haul.spec.seed(find.first_soup()).text == open_seed;
        Kind { apgcode, count: find.count, remark: is_open.then(|| format!("in soup {}", find.first_soup())) }
    }));
    if let Some(index) = kinds::show(ui, state, &list, &haul.spec.rule, actions) {
        actions.push(open(objects[index].1.first_soup()));
    }
}
