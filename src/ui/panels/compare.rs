//! Runs the benchmark and charts throughput against grid size.

use egui::{Color32, ProgressBar, Ui};
use egui_plot::{GridInput, GridMark, Line, Points};
use lifescope_core::text::metric;
use lifescope_simulator::bench::{DEFAULT_SIZES, Report, Rung};
use lifescope_window::state::{Action, Comparing, State};

use crate::ui::operations::COPY_COMPARISON;
use crate::ui::widgets::{Emit, dot, note, primary, reveal_result, section, still_plot};
use crate::ui::{Actions, style};

/// Each engine has a colour, in the order of [`Rung::LADDER`].
const COLOURS: [Color32; 5] = [
    style::MUTED,
    Color32::from_rgb(0xfd, 0xe0, 0x47),
    Color32::from_rgb(0xff, 0x8f, 0x4d),
    Color32::from_rgb(0x7a, 0x9c, 0xff),
    style::ACCENT,
];

pub(super) fn show(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let comparison = &state.comparison;
    section(ui, "GPU against CPU");
    note(
        ui,
        "Steps the same soup on every engine, under the current rule, and then times batches and a search of Life. It checks that the engines agree, and takes about a minute. Your grid is paused and left as it is.",
    );
    ui.horizontal(|ui| {
        if let Some(share) = comparison.progress {
            ui.button("Cancel comparison").emits(actions, Action::Compare(Comparing::Cancel));
            ui.add(ProgressBar::new(share as f32).show_percentage());
            return;
        }
        primary(ui, "Start comparison").emits(actions, Action::Compare(Comparing::Start));
        if comparison.report.is_some() && ui.button("Copy table").clicked() {
            actions.push((COPY_COMPARISON.action)(state));
        }
    });
    if let Some(report) = &comparison.report {
        if comparison.is_complete {
            reveal_result(ui, "comparison", report.measurements.len() as u64);
            ui.colored_label(style::ACCENT, "All engines agreed, to the cell.");
        } else if comparison.progress.is_none() {
            ui.colored_label(style::RARE, "The comparison did not finish. These figures are of its first part.");
        }
        if report.adapter.is_err() {
            ui.label("There is no graphics card to use, so only the CPU is timed.");
        } else if report.software {
            ui.label(
                "There is no graphics card to use. The shader runs on a software adapter, which is the CPU again.",
            );
        }
        section(ui, "Cell updates a second");
        chart(ui, report);
        legend(ui, report);
        for (heading, figures) in report.other_work() {
            section(ui, heading);
            for (label, figure) in figures {
                ui.horizontal(|ui| labelled_figure(ui, label, figure));
            }
        }
        note(ui, &report.processor);
        note(ui, report.adapter.clone().unwrap_or_else(|reason| reason));
    }
}

/// Both axes are logarithmic.
fn chart(ui: &mut Ui, report: &Report) {
    let mark = |value: f64| GridMark { value, step_size: 8.0 };
    let sides = DEFAULT_SIZES.map(|[side, _]| (side as f64).log2());
    still_plot("throughput")
        .height(240.0)
        .default_x_bounds(sides[0] - 0.7, sides[sides.len() - 1] + 0.9)
        .include_y(8.0)
        .include_y(12.0)
        .x_axis_label("grid side")
        .y_axis_min_width(44.0)
        .x_grid_spacer(move |_| sides.map(mark).into())
        .y_grid_spacer(move |input: GridInput| {
            (input.bounds.0.ceil() as i32..=input.bounds.1 as i32).map(|power| mark(power.into())).collect()
        })
        .x_axis_formatter(|mark, _| mark.value.exp2().round().to_string())
        .y_axis_formatter(|mark, _| metric(10f64.powf(mark.value)).replace(".00", "").replace(".0", ""))
        .show(ui, |plot| {
            for (rung, colour) in Rung::LADDER.into_iter().zip(COLOURS) {
                let results = report.measurements.iter().filter(|result| result.rung == rung);
                let points =
                    Vec::from_iter(results.map(|result| [(result.size[0] as f64).log2(), result.median.log10()]));
                plot.line(Line::new(report.label(rung), points.clone()).color(colour).width(2.0));
                plot.points(Points::new(report.label(rung), points).color(colour).radius(3.0));
            }
        });
}

fn labelled_figure(ui: &mut Ui, label: String, figure: String) {
    ui.small(label);
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| ui.small(figure));
}

/// Lists each engine with its best rate.
fn legend(ui: &mut Ui, report: &Report) {
    ui.spacing_mut().interact_size.y = 16.0;
    for (rung, colour) in Rung::LADDER.into_iter().zip(COLOURS).rev() {
        let rates = report.measurements.iter().filter(|result| result.rung == rung).map(|result| result.median);
        let Some(best) = rates.reduce(f64::max) else { continue };
        ui.horizontal(|ui| {
            dot(ui, colour);
            labelled_figure(ui, report.label(rung), format!("up to {}", metric(best)));
        });
    }
}
