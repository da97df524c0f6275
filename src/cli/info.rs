//! `lifescope info`: what a pattern file holds.

use std::path::PathBuf;

use serde_json::json;

use super::arguments::content_at;
use super::output::{bounds_as_json, bounds_as_text, labelled, print, warn};
use super::progress::with_progress;
use crate::engine::Backend;
use crate::error::Result;
use crate::numbers::grouped;
use crate::pattern::Format;
use crate::source::Source;

pub(super) fn info(file: PathBuf, as_json: bool) -> Result<()> {
    let (mut universe, about) =
        with_progress("Loading", |watch| Source::new(content_at(file)).load(&Backend::cpu(), watch))?;
    about.notice.iter().for_each(|notice| warn(notice));
    let (census, format) = (universe.census()?, about.format.map(Format::name));
    if as_json {
        let info = json!({
            "format": format,
            "name": about.name,
            "author": about.author,
            "comments": about.comments,
            "rule": universe.rule_and_grid(),
            "states": universe.rule().states(),
            "generation": universe.generation(),
            "bounds": bounds_as_json(census.bounds),
            "population": census.population,
        });
        return print(&format!("{info}\n"));
    }
    let lines = [
        ("format", format.map(String::from)),
        ("name", about.name),
        ("author", about.author),
        ("rule", Some(universe.rule_and_grid())),
        ("generation", Some(grouped(universe.generation()))),
        ("bounds", Some(bounds_as_text(census.bounds))),
        ("population", Some(grouped(census.population))),
    ];
    print(&labelled(&Vec::from_iter(lines.into_iter().filter_map(|(label, value)| Some((label, value?))))))
}
