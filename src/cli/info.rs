//! `lifescope info`: what a pattern file holds.

use std::path::PathBuf;

use lifescope_core::error::{ProgressFn, Result, invalid};
use lifescope_core::grid::CellData;
use lifescope_core::text::grouped;
use lifescope_engine::Census;
use lifescope_formats::{Format, Metadata, ReadOptions, Reader};
use serde_json::json;

use super::output::{bounds_as_json, bounds_as_text, json_line_with_population, labelled, print, warn_of};
use super::progress::with_progress;
use super::source_arguments::content_at;

pub(super) fn info(file: PathBuf, options: &ReadOptions, as_json: bool) -> Result<()> {
    let content = content_at(file);
    let reader = content.reader(options)?.ok_or_else(|| invalid!("there is no file to read"))?;
    let rule = reader.rule()?;
    let rule_and_grid = format!("{rule}{}", reader.topology()?.suffix());
    let generation = reader.header.generation;
    let (census, metadata) = with_progress("Loading", |on_progress| count_cells(reader, on_progress))?;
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
        ("population", Some(grouped(census.exact_population))),
    ];
    print(&labelled(&Vec::from_iter(lines.into_iter().filter_map(|(label, value)| Some((label, value?))))))
}

/// Counts the cells as they are read. No engine holds them, since scattered cells would cost a tile each.
fn count_cells(reader: Reader, on_progress: ProgressFn) -> Result<(Census, Metadata)> {
    let rule = reader.rule()?;
    let topology = reader.topology()?;
    let may_repeat_cells = reader.header.metadata.format.is_some_and(Format::may_repeat_cells);
    let mut census = Census::default();
    let mut kept = CellData::default();
    let metadata = reader.read_cells(topology, &rule, &mut |cells, share| {
        if may_repeat_cells {
            kept.absorb(cells)?;
        } else {
            census = census.merge(Census::of(&cells));
        }
        on_progress(share)
    })?;
    Ok((census.merge(Census::of(&kept)), metadata))
}
