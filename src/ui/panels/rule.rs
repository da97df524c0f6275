//! The rule as text and in plain words, its toggles, and the named rules.

use egui::cache::{ComputerMut, FrameCache};
use egui::{Align, Button, Label, Layout, RichText, Stroke, Ui, vec2};
use lifescope_core::rule::{Family, NAMED_RULES, Neighbourhood, Rule, SquareRule};
use lifescope_formats::{RuleLibrary, split_off_grid};
use lifescope_window::state::{Action, Forms, State};

use super::arrangements;
use crate::ui::operations::ATLAS;
use crate::ui::widgets::{Emit, field, note, percent, primary, section, share_of_row};
use crate::ui::{Actions, style};

pub(super) fn show(ui: &mut Ui, state: &State, forms: &mut Forms, actions: &mut Actions) {
    let rule = &state.document.setup.rule;
    let own_name = rule.as_table().map_or("Your own rule", |table| &table.name);
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ATLAS.attach_to(primary(ui, ATLAS.name), state, actions);
            let name = RichText::new(rule.named().map_or(own_name, |named| named.name)).heading();
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(Label::new(name).truncate()));
        });
    });
    editor(ui, &mut forms.rule, actions);
    match rule.family() {
        Family::Square(rule) => toggle_and_explain(ui, rule, &mut forms.arranged_count, actions),
        Family::Range(rule) => _ = ui.label(rule.description()),
        Family::Table(table) => {
            ui.label(format!("A table gives each cell one of {} states.", rule.states()));
            if table.definition.is_some() && !style::is_for_fingers(ui.ctx()) {
                note(ui, "Under a @TABLE, pointing at a cell tells which line decides it.");
            }
        }
    }
    gallery(ui, rule, actions);
}

/// The toggles come first, since the sentences change their height.
fn toggle_and_explain(ui: &mut Ui, rule: &SquareRule, arranged_count: &mut u32, actions: &mut Actions) {
    for (alive, title) in [(false, "Born with"), (true, "Survives with")] {
        section(ui, &format!("{title} neighbours"));
        toggles(ui, rule, alive, title, actions);
    }
    arrangements::show(ui, rule, arranged_count, actions);
    section(ui, "In words");
    for (title, sentence) in in_words(rule) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(5.0, 0.0);
            ui.set_row_height(18.0);
            ui.colored_label(style::ACCENT, title);
            ui.label(sentence);
        });
    }
}

fn editor(ui: &mut Ui, text: &mut String, actions: &mut Actions) {
    let row = ui.horizontal(|ui| {
        let entered = field(ui, "Notation", text, 156.0);
        ui.button("Use").clicked() || entered
    });
    let is_submitted = row.inner;
    match rule_fault(ui, text) {
        Some(fault) => _ = ui.colored_label(style::ERROR, fault),
        None if is_submitted => actions.push(Action::ApplyRule(text.clone())),
        None => {}
    }
}

/// Finds what is wrong with a rule as it is typed.
pub(in crate::ui) fn rule_fault(ui: &Ui, text: &str) -> Option<String> {
    ui.memory_mut(|memory| memory.caches.cache::<FrameCache<Option<String>, Faults>>().get(text).clone())
}

/// Some rules take too long to compile for that to be done in each frame.
#[derive(Default)]
struct Faults;

impl ComputerMut<&str, Option<String>> for Faults {
    fn compute(&mut self, text: &str) -> Option<String> {
        // Whether a name has a file is only found out when it is used.
        let check = |(name, _): (&str, _)| {
            if RuleLibrary::may_need_a_file(name) && Rule::looks_like_a_name(name) {
                Ok(())
            } else {
                name.parse::<Rule>().map(drop)
            }
        };
        split_off_grid(text).and_then(check).err().map(|error| error.to_string())
    }
}

fn gallery(ui: &mut Ui, rule: &Rule, actions: &mut Actions) {
    let size = vec2(share_of_row(ui, 2), style::target(ui, 26.0));
    for family in NAMED_RULES.chunk_by(|a, b| a.family == b.family) {
        section(ui, family[0].family);
        for row in family.chunks(2) {
            ui.horizontal(|ui| {
                for named in row {
                    ui.add_sized(size, Button::new(named.name).selected(named.rule == *rule))
                        .on_hover_text(format!("{}: {}", named.rule, named.character))
                        .emits(actions, Action::SetRule(named.rule.clone()));
                }
            });
            // The current rule is described below its own row, so that it shows wherever the list is scrolled to.
            for named in row.iter().filter(|named| named.rule == *rule) {
                note(ui, named.character);
                if named.density > 0.0 {
                    let percent = percent(named.density);
                    ui.button(format!("Run a {percent}% soup")).emits(actions, Action::RunSoup(named.density));
                }
            }
        }
    }
}

fn toggles(ui: &mut Ui, rule: &SquareRule, alive: bool, title: &str, actions: &mut Actions) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.spacing_mut().button_padding.x = 4.0;
        let size = vec2(style::target(ui, share_of_row(ui, 9)), style::target(ui, 28.0));
        for neighbours in 0..=rule.neighbourhood().size() {
            let lives = rule.lives(alive, neighbours);
            let refusal = rule.toggled(alive, neighbours.into()).err();
            let is_on = lives == Some(true);
            let is_allowed = refusal.is_none();
            // A button is outlined if only some arrangements of that many neighbours count.
            let outline = if lives.is_none() { Stroke::new(1.5, style::ACCENT) } else { Stroke::NONE };
            let button = Button::new(neighbours.to_string()).selected(is_on).stroke(outline);
            let button = ui.add_enabled(is_allowed, button.min_size(size));
            let name = format!("{title} {neighbours}");
            button.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, is_allowed, is_on, &name));
            button
                .on_disabled_hover_text(refusal.map(|error| error.to_string()).unwrap_or_default())
                .emits(actions, Action::ToggleRule { alive, neighbours: neighbours.into() });
        }
    });
}

/// Words the four rules of Life as they read under `rule`, and whatever else sets it apart.
fn in_words(rule: &SquareRule) -> Vec<(&'static str, String)> {
    let counts = |alive: bool, outcome: Option<bool>| Vec::from_iter(rule.counts(alive, outcome));
    let births = counts(false, Some(true));
    let survivals = counts(true, Some(true));
    let deaths = counts(true, Some(false));
    let is_too_few = |&count: &u32| survivals.first().is_none_or(|&least| count < least);
    let (too_few, too_many) = deaths.split_at(deaths.partition_point(is_too_few));
    let sentence = |counts: &[u32], cell: &str, outcome: &str| {
        let plural = if counts == [1] { "" } else { "s" };
        list(counts).map(|list| format!("A {cell} cell with {list} neighbour{plural} {outcome}."))
    };
    let or_never =
        |sentence: Option<String>, never: &str| sentence.or_else(|| rule.is_totalistic().then(|| never.into()));
    let neighbours = match rule.neighbourhood() {
        Neighbourhood::Moore => None,
        Neighbourhood::Hexagonal => Some("Cells are hexagons, with six."),
        Neighbourhood::VonNeumann => Some("Only the four that share a side count."),
    };
    let ageing = (rule.states() > 2).then(|| {
        format!("A dying cell is no neighbour, and blocks birth until its state passes {}.", rule.states() - 1)
    });
    let background = (rule.lives(false, 0) == Some(true))
        .then(|| "Empty space lives too. Cells that differ from it are shown.".into());
    let sentences = [
        ("Neighbours", neighbours.map(String::from)),
        ("Loneliness", or_never(sentence(too_few, "live", "dies"), "No cell dies of too few neighbours.")),
        ("Survival", or_never(sentence(&survivals, "live", "lives on"), "No cell lives on.")),
        ("Crowding", or_never(sentence(too_many, "live", "dies"), "No cell dies of too many neighbours.")),
        ("Birth", or_never(sentence(&births, "dead", "comes to life"), "No cell is ever born.")),
        ("It depends", sentence(&counts(true, None), "live", "lives on in some arrangements")),
        ("It depends", sentence(&counts(false, None), "dead", "is born in some arrangements")),
        ("Ageing", ageing),
        ("Background", background),
    ];
    sentences.into_iter().filter_map(|(title, sentence)| Some((title, sentence?))).collect()
}

/// Writes counts as a list such as `0, 2 or 5 to 8`.
fn list(counts: &[u32]) -> Option<String> {
    let runs = counts.chunk_by(|a, b| a + 1 == *b).flat_map(|run| match run {
        [first, _, .., last] => vec![format!("{first} to {last}")],
        _ => run.iter().map(u32::to_string).collect(),
    });
    let runs = Vec::from_iter(runs);
    let (last, others) = runs.split_last()?;
    Some(if others.is_empty() { last.clone() } else { format!("{} or {last}", others.join(", ")) })
}
