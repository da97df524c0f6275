//! `lifescope sweep`: how long soups of each density live, and what they leave. Scripts depend on the JSON's keys.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use lifescope_core::error::{Error, Result};
use lifescope_core::grid::{Edges, Topology};
use lifescope_core::rule::Rule;
use lifescope_core::text::{grouped, parse_share};
use lifescope_core::warning::WarningKind;
use lifescope_simulator::EngineOptions;
use lifescope_simulator::export::write_sweep;
use lifescope_simulator::measure::{Spread, Sweep, SweepRow};
use lifescope_simulator::source::Source;
use serde_json::json;

use super::destinations::{Output, settle_destinations};
use super::output::{json_line, table, warn_of};
use super::progress::{catch_interrupts, context_for, with_progress};
use super::values::{find_rule, parse_count, parse_size, parse_threads};

const MAX_DENSITIES: f64 = 10_000.0;

#[derive(Args)]
pub(super) struct SweepArguments {
    /// From, to and step, or a list such as 0.1,0.375,50%
    #[arg(long, value_name = "FROM:TO:STEP", default_value = "0.05:0.95:0.05", value_parser = parse_densities)]
    densities: Densities,
    /// How many soups of each density
    #[arg(long, value_name = "N", default_value = "10", value_parser = parse_count::<u32>)]
    seeds: u32,
    /// The torus that each soup fills [default: 256x256]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<[u64; 2]>,
    /// The rule to run
    #[arg(long, default_value = "B3/S23", value_parser = find_rule)]
    rule: Rule,
    /// Count a soup as unsettled if it lives longer than this
    #[arg(short, long, value_name = "N", default_value_t = Sweep::DEFAULT_LIMIT, value_parser = parse_count::<u64>)]
    generations: u64,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    /// Write the table to this file; - is standard output
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// How many soups run at once [default: all cores]
    #[arg(long, value_name = "N", value_parser = parse_threads)]
    threads: Option<NonZeroUsize>,
}

#[derive(Clone)]
struct Densities(Vec<f64>);

fn parse_densities(text: &str) -> std::result::Result<Densities, String> {
    let shares = |separator: char| text.split(separator).map(parse_share).collect::<std::result::Result<Vec<f64>, _>>();
    if !text.contains(':') {
        return shares(',').map(Densities);
    }
    match shares(':')?[..] {
        [from, to, step] if from <= to && step * MAX_DENSITIES >= to - from && step >= 1e-9 => {
            Ok(Densities(Sweep::densities(from, to, step)))
        }
        _ => Err(format!(
            "expected FROM:TO:STEP in rising order and with at most {MAX_DENSITIES} steps, such as 0.1:0.9:0.1"
        )),
    }
}

pub(super) fn sweep(arguments: SweepArguments) -> Result<()> {
    let SweepArguments { densities: Densities(densities), seeds, size, rule, generations, json, csv, threads } =
        arguments;
    let output = Output { option: "--csv", path: csv.as_deref(), continues_the_input: false };
    let report_stream = settle_destinations(&Source::empty(), &[output])?;
    let [width, height] = size.unwrap_or(Sweep::DEFAULT_SIZE);
    let topology = Topology::new(width, height, Edges::Wrap)?;
    let sweep = Sweep { densities, seeds: seeds.into(), topology, rule, limit: generations };
    catch_interrupts();
    let mut rows = Vec::new();
    let mut options = EngineOptions::default();
    options.threads = threads;
    let ending = with_progress("Sweeping", || sweep.run(&context_for(&options), &mut |row| rows.push(row)));
    if ending == Err(Error::Cancelled) {
        warn_of([WarningKind::Interrupted.saying(format!(
            "Interrupted after {} of {} densities.",
            rows.len(),
            sweep.densities.len()
        ))]);
    } else if rows.is_empty() {
        ending.clone()?;
    }
    // The report is given even if the file cannot be written, since it has the same result.
    let written = csv.map_or(Ok(()), |path| write_sweep(&path, &rows));
    let as_json = || {
        let rule = sweep.rule.to_string();
        json!({"rule": rule, "width": width, "height": height, "seeds": seeds, "limit": generations, "rows": rows})
    };
    report_stream.write(&if json { json_line(as_json()) } else { as_text(&rows) })?;
    written.and(ending)
}

fn as_text(rows: &[SweepRow]) -> String {
    let heading =
        ["density", "lifetime", "deviation", "shortest", "longest", "final density", "deviation", "unsettled"];
    let line = |row: &SweepRow| {
        let lifetime =
            |figure: fn(Spread) -> f64| row.lifetime.map_or("-".into(), |spread| grouped(figure(spread).round()));
        let density =
            |figure: fn(Spread) -> f64| row.final_density.map_or("-".into(), |spread| format!("{:.5}", figure(spread)));
        [
            row.density.to_string(),
            lifetime(|spread| spread.mean),
            lifetime(|spread| spread.deviation),
            lifetime(|spread| spread.min),
            lifetime(|spread| spread.max),
            density(|spread| spread.mean),
            density(|spread| spread.deviation),
            format!("{} of {}", row.unsettled, row.soups),
        ]
    };
    table(&Vec::from_iter(std::iter::once(heading.map(String::from)).chain(rows.iter().map(line))), heading.len())
}
