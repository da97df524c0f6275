//! `lifescope info`: what a pattern file holds.

use std::path::PathBuf;

use lifescope_core::error::Result;
use lifescope_core::text::grouped;
use lifescope_formats::{Format, ReadOptions};
use lifescope_simulator::EngineOptions;
use lifescope_simulator::source::{Source, Summary};
use serde_json::json;

use super::output::{bounds_as_json, bounds_as_text, json_line_with_population, labelled, print, warn_of};
use super::progress::{context_for, with_progress};
use super::source_arguments::content_at;

pub(super) fn info(file: PathBuf, reading: ReadOptions, as_json: bool) -> Result<()> {
    let source = Source { content: content_at(file), reading, ..Source::default() };
    let context = context_for(&EngineOptions::default());
    let Summary { metadata, rule, topology, generation, census, .. } =
        with_progress("Loading", || context.summarise(&source))?;
    let rule_and_grid = format!("{rule}{}", topology.suffix());
    warn_of(metadata.warnings);
    let format = metadata.format.map(Format::name);
    if as_json {
        let info = json!({
            "format": format,
            "name": metadata.name,
            "author": metadata.author,
            "comments": metadata.comments,
            "rule": rule_and_grid,
            "states": rule.states(),
            "generation": generation,
            "bounds": bounds_as_json(census.bounds),
        });
        return print(&json_line_with_population(info, census));
    }
    let lines = [
        ("format", format.map(String::from)),
        ("name", metadata.name),
        ("author", metadata.author),
        ("rule", Some(rule_and_grid)),
        ("generation", Some(grouped(generation))),
        ("bounds", Some(bounds_as_text(census.bounds))),
        ("population", Some(grouped(census.population))),
    ];
    print(&labelled(&Vec::from_iter(lines.into_iter().filter_map(|(label, value)| Some((label, value?))))))
}
