//! `lifescope info`: what a pattern file holds.

use std::path::PathBuf;

use lifescope_core::error::{Result, Watch, invalid};
use lifescope_core::grid::Contents;
use lifescope_core::text::grouped;
use lifescope_engine::Census;
use lifescope_formats::{About, Format, ReadOptions, Reader};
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
    let (census, about) = with_progress("Loading", |watch| count_cells(reader, watch))?;
    warn_of(about.warnings);
    let format = about.format.map(Format::name);
    if as_json {
        let info = json!({
            "format": format,
            "name": about.name,
            "author": about.author,
            "comments": about.comments,
            "rule": rule_and_grid,
            "states": rule.states(),
            "generation": generation,
            "bounds": bounds_as_json(census.bounds),
        });
        return print(&json_line_with_population(info, census));
    }
    let lines = [
        ("format", format.map(String::from)),
        ("name", about.name),
        ("author", about.author),
        ("rule", Some(rule_and_grid)),
        ("generation", Some(grouped(generation))),
        ("bounds", Some(bounds_as_text(census.bounds))),
        ("population", Some(grouped(census.exact_population))),
    ];
    print(&labelled(&Vec::from_iter(lines.into_iter().filter_map(|(label, value)| Some((label, value?))))))
}

/// Counts the cells as they are read. No engine holds them, since scattered cells would cost a tile each.
fn count_cells(reader: Reader, watch: Watch) -> Result<(Census, About)> {
    let rule = reader.rule()?;
    let topology = reader.topology()?;
    let may_repeat_cells = reader.header.about.format.is_some_and(Format::may_repeat_cells);
    let mut census = Census::default();
    let mut kept = Contents::default();
    let about = reader.read_cells(topology, &rule, &mut |cells, share| {
        if may_repeat_cells {
            kept.absorb(cells)?;
        } else {
            census = census.merge(Census::of(&cells));
        }
        watch(share)
    })?;
    Ok((census.merge(Census::of(&kept)), about))
}
