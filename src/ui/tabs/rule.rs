//! The rule in plain words, its toggles, and the named rules.

use egui::{Button, RichText, Ui, vec2};

use crate::rule::{NAMED_RULES, Rule};
use crate::state::{Action, State};
use crate::ui::widgets::{Emit, note, section, share_of_row};
use crate::ui::{Actions, style};

pub(super) fn show(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let rule = &state.setup.rule;
    ui.horizontal_wrapped(|ui| {
        ui.heading(rule.name().unwrap_or("Your own rule"));
        ui.label(RichText::new(rule.to_string()).monospace().color(style::MUTED));
    });
    for (title, sentence) in in_words(rule) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(5.0, 0.0);
            ui.set_row_height(18.0);
            ui.colored_label(style::ACCENT, title);
            ui.label(sentence);
        });
    }
    for (alive, title) in [(false, "Born with"), (true, "Survives with")] {
        section(ui, &format!("{title} neighbours"));
        toggles(ui, rule, alive, title, actions);
    }
    section(ui, "Named rules");
    let size = vec2(share_of_row(ui, 2), 26.0);
    for row in NAMED_RULES.chunks(2) {
        ui.horizontal(|ui| {
            for (named, parsed) in row.iter().filter_map(|named| Some((named, named.notation.parse::<Rule>().ok()?))) {
                ui.add_sized(size, Button::new(named.name).selected(parsed == *rule))
                    .on_hover_text(format!("{}: {}", named.notation, named.character))
                    .emits(actions, Action::SetRule(parsed));
            }
        });
    }
    NAMED_RULES.iter().filter(|named| Some(named.name) == rule.name()).for_each(|named| note(ui, named.character));
}

fn toggles(ui: &mut Ui, rule: &Rule, alive: bool, title: &str, actions: &mut Actions) {
    ui.horizontal(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (4.0, 4.0);
        let size = vec2(share_of_row(ui, 9), 28.0);
        for neighbours in 0..=8 {
            let (is_on, is_allowed) = (rule.lives(alive, neighbours), rule.toggled(alive, neighbours).is_ok());
            let button = ui.add_enabled_ui(is_allowed, |ui| {
                ui.add_sized(size, Button::new(neighbours.to_string()).selected(is_on))
            });
            let name = format!("{title} {neighbours}");
            button.inner.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, is_allowed, is_on, &name));
            button
                .inner
                .on_disabled_hover_text("Birth with no neighbours is not supported")
                .emits(actions, Action::ToggleRule { alive, neighbours });
        }
    });
}

/// The four rules of Life, as they read under `rule`.
fn in_words(rule: &Rule) -> [(&'static str, String); 4] {
    let [births, survivals, deaths] =
        [(false, true), (true, true), (true, false)].map(|(alive, next)| Vec::from_iter(rule.counts(alive, next)));
    let (too_few, too_many) =
        deaths.split_at(deaths.partition_point(|&count| survivals.first().is_none_or(|&least| count < least)));
    let sentence = |counts: &[u32], cell: &str, outcome: &str, never: &str| match list(counts) {
        Some(list) => format!("A {cell} cell with {list} neighbour{} {outcome}.", if counts == [1] { "" } else { "s" }),
        None => never.to_owned(),
    };
    [
        ("Loneliness", sentence(too_few, "live", "dies", "No cell dies of too few neighbours.")),
        ("Survival", sentence(&survivals, "live", "lives on", "No cell lives on.")),
        ("Crowding", sentence(too_many, "live", "dies", "No cell dies of too many neighbours.")),
        ("Birth", sentence(&births, "dead", "comes to life", "No cell is ever born.")),
    ]
}

/// Such as `0, 2 or 5 to 8`.
fn list(counts: &[u32]) -> Option<String> {
    let runs = counts.chunk_by(|a, b| a + 1 == *b).flat_map(|run| match run {
        [first, _, .., last] => vec![format!("{first} to {last}")],
        _ => run.iter().map(u32::to_string).collect(),
    });
    let runs = Vec::from_iter(runs);
    let (last, others) = runs.split_last()?;
    Some(if others.is_empty() { last.clone() } else { format!("{} or {last}", others.join(", ")) })
}
