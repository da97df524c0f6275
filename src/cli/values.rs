//! Reads the values of options.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use lifescope_core::error::invalid;
use lifescope_core::grid::{Edges, Point, Rect, Topology};
use lifescope_core::rule::Rule;
use lifescope_core::text::{parse_sides, parse_whole};
use lifescope_formats::{RuleLibrary, split_off_grid};
use lifescope_simulator::export::MAX_SIDE;

const MAX_THREADS: usize = 1024;
const LEAST_MEMORY: f64 = 1024.0 * 1024.0;

type Parsed<T> = Result<T, String>;

pub(super) fn parse_size(text: &str) -> Parsed<[u64; 2]> {
    let size = parse_sides(text)?;
    Topology::new(size[0], size[1], Edges::Wrap).map(|_| size).map_err(|error| error.to_string())
}

pub(super) fn parse_folder(text: &str) -> Parsed<PathBuf> {
    Some(PathBuf::from(text)).filter(|path| path.is_dir()).ok_or("there is no such folder".into())
}

pub(super) fn find_rule(text: &str) -> crate::Result<Rule> {
    match split_off_grid(text)? {
        (rule, Some(_)) => Err(invalid!("this command chooses its own grid, so give only the rule: {rule}")),
        (rule, None) => RuleLibrary::default().find(rule),
    }
}

/// The rule is left as text, since other options say where to look for it.
pub(super) fn parse_rule_name(text: &str) -> crate::Result<(String, Option<Topology>)> {
    split_off_grid(text).map(|(rule, grid)| (rule.to_owned(), grid))
}

pub(super) fn parse_threads(text: &str) -> Parsed<NonZeroUsize> {
    let threads = text.parse().ok().filter(|threads: &NonZeroUsize| threads.get() <= MAX_THREADS);
    threads.ok_or(format!("expected a number from 1 to {MAX_THREADS}"))
}

pub(super) fn parse_bytes(text: &str) -> Parsed<u64> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.to_uppercase();
    let prefix = unit.trim_end_matches("IB").trim_end_matches('B');
    let power = ["", "K", "M", "G", "T"].iter().position(|&known| known == prefix);
    let bytes = power.zip(number.trim().parse::<f64>().ok()).map(|(power, number)| number * 1024f64.powi(power as i32));
    bytes
        .filter(|&bytes| bytes >= LEAST_MEMORY)
        .map(|bytes| bytes as u64)
        .ok_or("expected at least 1M, such as 512M or 8G".into())
}

pub(super) fn parse_pixels(text: &str) -> Parsed<[u64; 2]> {
    let size = parse_size(text).ok().filter(|size| size.iter().all(|&side| side <= MAX_SIDE));
    size.ok_or(format!("expected WIDTHxHEIGHT, each from 1 to {MAX_SIDE}"))
}

/// Returns the cell in the middle of a view, and its width in cells.
pub(super) fn parse_view(text: &str) -> Parsed<(Point, u64)> {
    let [x, y, width] = Vec::from_iter(text.split(','))[..] else {
        return Err("expected X,Y,WIDTH in whole cells, such as -20,35,400".into());
    };
    let centre = Point::new(parse_whole(x)?, parse_whole(y)?);
    let width = parse_count(width)?;
    if !Rect::EVERYTHING.contains(centre) || width > Rect::EVERYTHING.width() as u64 {
        return Err("the plane ends 2^60 cells from the origin".into());
    }
    Ok((centre, width))
}

/// A whole number from 1 up.
pub(super) fn parse_count<T: TryFrom<i128>>(text: &str) -> Parsed<T> {
    if parse_whole::<i128>(text)? < 1 { Err("expected 1 or more".into()) } else { parse_whole(text) }
}
