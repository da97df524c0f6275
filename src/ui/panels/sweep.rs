//! Runs soups of every density in the background, and plots how long they live and what they leave.

use egui::Ui;
use egui_plot::{Line, Points};
use lifescope_core::text::{counted, grouped};
use lifescope_simulator::measure::{Spread, SweepRow};
use lifescope_window::state::{Action, Choosing, Experiment, ExperimentForms, Purpose, State};

use crate::ui::widgets::{Emit, field, field_pair, note, percent, reveal_result, section, start_or_stop, still_plot};
use crate::ui::{Actions, style};

pub(super) fn show(ui: &mut Ui, state: &State, forms: &mut ExperimentForms, actions: &mut Actions) {
    section(ui, "Soups of every density");
    field_pair(ui, ("Side", &mut forms.sweep_side), ("Soups of each", &mut forms.sweep_seeds), 52.0);
    let [from, to, step] = &mut forms.sweep_percentages;
    ui.horizontal(|ui| {
        for (label, text) in [("From", from), ("to", to), ("% by", step)] {
            field(ui, label, text, 40.0);
        }
    });
    start_or_stop(ui, state, Experiment::Sweep, "sweep", actions);
    let Some(sweep) = &state.experiments.sweep else {
        return note(ui, "Runs soups of each density on a torus, under the current rule, each until it settles.");
    };
    let rows = &state.experiments.rows;
    if state.experiments.progress(Experiment::Sweep).is_none() {
        reveal_result(ui, "sweep", rows.len() as u64);
    }
    section(ui, "Lifetime in generations");
    chart(ui, "lifetime", rows, |row| row.lifetime, grouped);
    section(ui, "Final density");
    chart(ui, "final density", rows, |row| row.final_density, |density| format!("{}%", percent(density)));
    note(
        ui,
        format!(
            "By starting density, under {} on a {}. Bars are a standard deviation each way.",
            sweep.rule, sweep.topology
        ),
    );
    let unsettled: u64 = rows.iter().map(|row| row.unsettled).sum();
    if unsettled > 0 {
        note(
            ui,
            format!(
                "Left out: {} that had not settled by generation {}.",
                counted(unsettled, "soup"),
                grouped(sweep.limit)
            ),
        );
    }
    section(ui, "The means");
    ui.button("Export CSV…").emits(actions, Action::Choose(Choosing::Begin(Purpose::Sweep)));
    values(ui, rows);
}

fn values(ui: &mut Ui, rows: &[SweepRow]) {
    ui.spacing_mut().interact_size.y = 16.0;
    egui::Grid::new("values").min_col_width(76.0).spacing([8.0, 3.0]).show(ui, |ui| {
        ["Density", "Lifetime", "Final density"].into_iter().for_each(|heading| note(ui, heading));
        ui.end_row();
        for row in rows {
            ui.small(format!("{}%", percent(row.density)));
            ui.small(row.lifetime.map_or("-".into(), |spread| grouped(spread.mean.round())));
            ui.small(row.final_density.map_or("-".into(), |spread| format!("{:.2}%", 100.0 * spread.mean)));
            ui.end_row();
        }
    });
}

fn chart(
    ui: &mut Ui,
    name: &str,
    rows: &[SweepRow],
    spread_of: fn(&SweepRow) -> Option<Spread>,
    label: fn(f64) -> String,
) {
    let spreads = Vec::from_iter(rows.iter().filter_map(|row| Some((percent(row.density), spread_of(row)?))));
    let means = Vec::from_iter(spreads.iter().map(|&(density, spread)| [density, spread.mean]));
    still_plot(name)
        .height(160.0)
        .default_x_bounds(-4.0, 108.0)
        .include_y(0.0)
        .y_axis_min_width(44.0)
        .x_grid_spacer(|_| {
            (0..=4).map(|quarter| egui_plot::GridMark { value: 25.0 * f64::from(quarter), step_size: 100.0 }).collect()
        })
        .x_axis_formatter(|mark, _| format!("{}%", mark.value))
        .y_axis_formatter(
            move |mark, _| if mark.value < 0.0 { String::new() } else { label((mark.value * 1e6).round() / 1e6) },
        )
        .show(ui, |plot| {
            for &(density, Spread { mean, deviation, .. }) in &spreads {
                let ends = vec![[density, (mean - deviation).max(0.0)], [density, mean + deviation]];
                plot.line(Line::new("", ends).color(style::MUTED).width(1.0));
            }
            plot.line(Line::new(name, means.clone()).color(style::ACCENT).width(2.0));
            plot.points(Points::new(name, means).color(style::ACCENT).radius(2.5));
        });
}
