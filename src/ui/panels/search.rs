//! Runs a search of small soups in the background, and opens what it finds.

use egui::{Button, CollapsingHeader, ComboBox, Ui};
use lifescope_core::grid::SoupSymmetry;
use lifescope_core::text::{counted, grouped, metric};
use lifescope_simulator::search::Haul;
use lifescope_window::state::{
    Action, Choosing, Experiment, ExperimentForms, Experimenting, KindList, KindRow, Purpose, State,
};

use super::kinds;
use crate::ui::Actions;
use crate::ui::widgets::{Emit, click, field, note, section, start_or_stop};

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
    ui.horizontal(|ui| {
        field(ui, "Soups", &mut forms.soups, 122.0);
        if forms.soups.trim().is_empty() {
            note(ui, "until stopped");
        }
    });
    start_or_stop(ui, state, Experiment::Search, "search", actions);
    files(ui, state, actions);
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

fn files(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let experiments = &state.experiments;
    let is_running = experiments.progress(Experiment::Search).is_some();
    let has_haul = experiments.haul.is_some();
    let begin = |purpose: Purpose| Action::Choose(Choosing::Begin(purpose));
    ui.horizontal(|ui| {
        let go_on = ui.add_enabled(has_haul && !is_running, Button::new("Continue"));
        go_on
            .on_hover_text("Adds to the finds below")
            .emits(actions, Action::Experiment(Experimenting::ContinueSearch));
        ui.add_enabled(has_haul, Button::new("Save…")).emits(actions, begin(Purpose::SaveSearch));
        ui.add_enabled(!is_running, Button::new("Open saved…")).emits(actions, begin(Purpose::OpenSearch));
    });
    if let Some(file) = &experiments.search_file {
        note(ui, format!("Kept in {} as it goes.", file.path.file_name().unwrap_or_default().display()));
    }
}

fn results(ui: &mut Ui, state: &State, haul: &Haul, open_seed: &str, actions: &mut Actions) {
    let open = |soup: u64| Action::Experiment(Experimenting::OpenFind(soup));
    let rate = metric(haul.soups_per_second());
    section(ui, "Finds");
    note(
        ui,
        format!(
            "{} of the root “{}”, in {} under {}, {rate} a second. {} a kind to open the first soup that makes it.",
            counted(haul.soups(), "soup"),
            haul.spec.root,
            haul.spec.symmetry,
            haul.spec.rule,
            click(ui)
        ),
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
    let open_soup = open_seed.strip_prefix(&haul.spec.root).and_then(|number| number.parse().ok());
    let remark_on =
        |row: &KindRow| open_soup.filter(|soup| row.soups.contains(soup)).map(|soup| format!("in soup {soup}"));
    if let Some(&soup) =
        kinds::show(ui, state, KindList::Search, &remark_on, actions).as_ref().and_then(|row| row.soups.first())
    {
        actions.push(open(soup));
    }
}
