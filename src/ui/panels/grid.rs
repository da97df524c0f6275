//! Random fill, the grid's size and edges, and the engine.

use egui::{Slider, Ui};
use lifescope_core::grid::Edges;
use lifescope_simulator::{EngineChoice, EngineKind};
use lifescope_window::state::{Action, Forms, State};

use crate::ui::Actions;
use crate::ui::widgets::{Emit, choice, field, field_pair, note, primary, section};

pub(in crate::ui) const ENGINES: [(EngineChoice, &str); 4] = [
    (EngineChoice::Auto, "Auto"),
    (EngineChoice::Gpu, "GPU"),
    (EngineChoice::Cpu, "CPU"),
    (EngineChoice::HashLife, "HashLife"),
];

pub(super) fn show(ui: &mut Ui, state: &State, forms: &mut Forms, actions: &mut Actions) {
    section(ui, "Random fill");
    ui.horizontal(|ui| {
        ui.spacing_mut().slider_width = 150.0;
        let label = ui.label("Density");
        let mut percent = 100.0 * forms.density;
        let slider = Slider::new(&mut percent, 0.0..=100.0).suffix("%").max_decimals(1);
        if ui.add(slider).labelled_by(label.id).changed() {
            forms.density = percent / 100.0;
        }
    });
    ui.horizontal(|ui| {
        let entered = field(ui, "Seed", &mut forms.seed, 80.0);
        if primary(ui, "Fill").clicked() || entered {
            actions.push(Action::Fill);
        }
        ui.button("New seed").emits(actions, Action::FillWithSeed(fastrand::u64(..1_000_000)));
    });

    section(ui, "Size and edges");
    let plain = [(Edges::Wrap, "Wrap"), (Edges::Dead, "Dead"), (Edges::Open, "Open")];
    let twisted =
        [(Edges::KleinBottle, "Klein bottle"), (Edges::CrossSurface, "Cross-surface"), (Edges::Sphere, "Sphere")];
    for choices in [plain, twisted] {
        forms.edges = choice(ui, forms.edges, &choices).unwrap_or(forms.edges);
    }
    let [width, height] = &mut forms.size;
    let entered = field_pair(ui, ("Width", width), ("Height", height), 80.0);
    note(
        ui,
        match forms.edges {
            Edges::Wrap => "Opposite edges are joined. A pattern that fits is kept whole.",
            Edges::Dead => "Nothing lives outside. A pattern that fits is kept whole.",
            Edges::Open => "An endless plane. The size is that of a random fill.",
            Edges::KleinBottle => "Opposite edges are joined, the left and the right in reverse.",
            Edges::CrossSurface => "Opposite edges are joined, both pairs in reverse.",
            _ => "The top is joined to the left edge, and the bottom to the right. It must be square.",
        },
    );
    ui.horizontal(|ui| {
        if ui.button("Apply").clicked() || entered {
            actions.push(Action::ApplyGrid);
        }
        note(ui, format!("Now: {}", state.document.setup.topology));
    });

    section(ui, "Engine");
    let chosen = match state.document.setup.engine {
        _ if state.document.setup.is_automatic => EngineChoice::Auto,
        EngineKind::Gpu => EngineChoice::Gpu,
        EngineKind::Cpu => EngineChoice::Cpu,
        EngineKind::HashLife => EngineChoice::HashLife,
        EngineKind::Reference => EngineChoice::Reference,
    };
    if let Some(engine) = choice(ui, chosen, &ENGINES) {
        actions.push(Action::SetEngine(engine));
    }
    note(ui, &state.document.setup.hardware);
}
