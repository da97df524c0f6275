//! `lifescope census`: separates a pattern into objects, and counts each kind. Scripts depend on the JSON's keys.

use std::time::{Duration, Instant};

use lifescope_core::error::Result;
use lifescope_core::grid::Point;
use lifescope_core::text::{grouped, share_of};
use lifescope_simulator::Simulator;
use lifescope_simulator::census::{Inventory, KindCount, is_rare, name_of};
use lifescope_simulator::export::write_csv;
use serde_json::{Value, json};

use super::census_arguments::CensusArguments;
use super::destinations::{Output, settle_destinations};
use super::output::{json_line, labelled, table, warn_of};
use super::progress::{catch_interrupts, context_for, load, with_progress};
use super::report::StabilityResult;
use super::run::look_for_repetition;
use super::usage::source_from;

pub(super) fn census(arguments: CensusArguments) -> Result<()> {
    let CensusArguments { source, generations, until_stable, json, csv, engine, resources } = arguments;
    let source = source_from(source);
    let output = Output { option: "--csv", path: csv.as_deref(), continues_the_input: false };
    let report_stream = settle_destinations(&source, &[output])?;
    let options = resources.options(engine, generations.filter(|_| !until_stable).unwrap_or(0));
    let mut simulator = load(&context_for(&options), &source)?;
    // A rule that has no census is refused before any stepping.
    simulator.check_objects()?;
    catch_interrupts();

    let (generations, stability, looked) = if until_stable {
        look_for_repetition(&mut simulator, generations.unwrap_or(u64::MAX), true)
    } else {
        (generations.unwrap_or(0), StabilityResult::NotAskedFor, Ok(()))
    };
    looked?;
    with_progress("Stepping", || simulator.step(generations))?;
    let started = Instant::now();
    let inventory = with_progress("Counting", || simulator.settled_objects())?;
    let time = started.elapsed();
    warn_of(simulator.take_notices());

    let report = CensusReport { simulator: &simulator, inventory, time, stability };
    // The report is given even if the file cannot be written, since it has the same result.
    let written = csv.map_or(Ok(()), |path| write_csv(&path, &report.as_csv()));
    report_stream.write(&if json { json_line(report.as_json()) } else { report.as_text() }).and(written)
}

struct CensusReport<'a> {
    simulator: &'a Simulator,
    inventory: Inventory,
    /// The time spent on counting.
    time: Duration,
    stability: StabilityResult,
}

impl CensusReport<'_> {
    fn as_json(&self) -> Value {
        let inventory = &self.inventory;
        let total = inventory.total();
        let position = |Point { x, y }: Point| json!({"x": x, "y": y});
        let object = |kind: &KindCount| {
            json!({
                "apgcode": kind.apgcode,
                "name": self.name_of(kind),
                "count": kind.count,
                "position": position(kind.places[0].corner()),
                "rare": is_rare(&kind.apgcode, self.simulator.rule(), kind.count, total),
            })
        };
        let mut result = json!({
            "generation": self.simulator.generation(),
            "rule": self.simulator.rule_and_grid(),
            "objects": Vec::from_iter(inventory.kinds().into_iter().map(object)),
            "total": total,
            "unsettled": {"cells": inventory.unsettled.count(), "position": inventory.first_unsettled().map(position)},
            "cells_on_edges": inventory.cells_on_edges,
            "longest_period": inventory.longest_period,
            "seconds": self.time.as_secs_f64(),
            "objects_per_second": total as f64 / self.time.as_secs_f64().max(1e-9),
        });
        self.stability.add_to_json(&mut result);
        result
    }

    /// Cells that are in no object get a row each for the two reasons, with no code.
    fn as_csv(&self) -> Vec<[String; 5]> {
        let row = |apgcode: &str, name: &str, count: u64, position: Option<Point>| {
            let [x, y] = position.map(|cell| [cell.x.to_string(), cell.y.to_string()]).unwrap_or_default();
            [apgcode.into(), name.into(), count.to_string(), x, y]
        };
        let mut rows = vec![["apgcode", "name", "count", "x", "y"].map(String::from)];
        for kind in self.inventory.kinds() {
            rows.push(row(&kind.apgcode, self.name_of(kind).unwrap_or(""), kind.count, Some(kind.places[0].corner())));
        }
        if let Some(first) = self.inventory.first_unsettled() {
            rows.push(row("", "unsettled cells", self.inventory.unsettled.count(), Some(first)));
        }
        if self.inventory.cells_on_edges > 0 {
            rows.push(row("", "cells on edges", self.inventory.cells_on_edges, None));
        }
        rows
    }

    fn as_text(&self) -> String {
        let inventory = &self.inventory;
        let total = inventory.total();
        let mut rows = vec![["count", "share", "name", "one is at", "apgcode"].map(String::from)];
        for kind in inventory.kinds() {
            let Point { x, y } = kind.places[0].corner();
            let name = self.name_of(kind).unwrap_or("").into();
            rows.push([
                grouped(kind.count),
                share_of(kind.count, total),
                name,
                format!("{x}, {y}"),
                kind.apgcode.clone(),
            ]);
        }
        let mut lines = vec![
            ("generation", grouped(self.simulator.generation())),
            ("rule", format!("{}, {}", self.simulator.rule(), self.simulator.topology())),
            ("objects", grouped(total)),
        ];
        lines.extend(inventory.unsettled_in_words().map(|words| ("unsettled", words)));
        lines.extend(inventory.edges_in_words().map(|words| ("on edges", words)));
        lines.extend(self.stability.as_line());
        if total == 0 { labelled(&lines) } else { format!("{}\n{}", table(&rows, 2), labelled(&lines)) }
    }

    fn name_of(&self, kind: &KindCount) -> Option<&'static str> {
        name_of(&kind.apgcode, self.simulator.rule())
    }
}
