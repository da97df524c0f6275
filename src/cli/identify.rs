//! `lifescope identify`: what a pattern does, with the figures of one period. Scripts depend on the JSON's keys.

use clap::Args;
use lifescope_core::error::Result;
use lifescope_core::text::parse_whole;
use lifescope_simulator::EngineChoice;
use lifescope_simulator::measure::{Cycle, Identification};
use serde_json::{Value, json};

use super::hardware::Resources;
use super::output::{json_line, print, warn_of};
use super::progress::{catch_interrupts, context_for, load, with_progress};
use super::report::verdict_as_json;
use super::source_arguments::SourceArguments;
use super::usage::source_from;

#[derive(Args)]
#[command(mut_group("content", |group| group.required(true)))]
pub(super) struct IdentifyArguments {
    #[command(flatten)]
    source: SourceArguments,
    /// How many generations to look ahead
    #[arg(short, long, value_name = "N", default_value = "65536", value_parser = parse_whole::<u64>, allow_negative_numbers = true)]
    generations: u64,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    resources: Resources,
}

pub(super) fn identify(IdentifyArguments { source, generations, json, resources }: IdentifyArguments) -> Result<()> {
    let context = context_for(&resources.options(EngineChoice::Auto, 0));
    let mut simulator = load(&context, &source_from(source))?;
    catch_interrupts();
    let found = with_progress("Identifying", || simulator.identify_in_full(None, generations))?;
    warn_of(simulator.take_notices());
    if json {
        return print(&json_line(as_json(&found, simulator.rule_and_grid())));
    }
    print(&found.to_string())
}

/// Every key is always there, and is null where it does not apply.
fn as_json(found: &Identification, rule: String) -> Value {
    let cycle = found.cycle.as_ref();
    let rule_at = |end: usize| found.rule_range.as_ref().map(|rules| rules[end].to_string());
    let cells = |part: usize| Some(cycle?.rotor_and_stator()?[part]);
    let cell_periods = |cycle: &Cycle| {
        Vec::from_iter(cycle.cell_periods.iter().map(|cells| json!({"period": cells.period, "cells": cells.count})))
    };
    let mut result = json!({
        "rule": rule,
        "looked_to": found.reached,
        "mod": cycle.map(|cycle| cycle.modulus.0),
        "mod_turn": cycle.and_then(|cycle| cycle.modulus.1),
        "population": cycle.map(|cycle| cycle.population),
        "box": cycle.and_then(|cycle| cycle.size).map(|[width, height]| json!({"width": width, "height": height})),
        "heat": cycle.map(|cycle| cycle.heat),
        "volatility": cycle.and_then(Cycle::volatility),
        "strict_volatility": cycle.and_then(Cycle::strict_volatility),
        "temperature": cycle.and_then(Cycle::temperature),
        "rotor": cells(0),
        "stator": cells(1),
        "cell_periods": cycle.map(cell_periods),
        "apgcode": found.apgcode,
        "name": found.name,
        "min_rule": rule_at(0),
        "max_rule": rule_at(1),
    });
    let verdict = found.verdict.map(verdict_as_json).unwrap_or_default();
    for key in ["kind", "period", "since", "dx", "dy", "speed", "proved", "followed_to"] {
        result[key] = verdict[key].clone();
    }
    result
}
