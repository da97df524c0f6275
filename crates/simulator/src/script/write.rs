//! Writes commands into a pattern's comments. Whatever else the comments say stays as it is.

use std::ops::Range;

use lifescope_core::colour::Colour;
use lifescope_core::grid::{Point, Rect};
use lifescope_core::presentation::Speed;
use lifescope_core::rule::Rule;
use lifescope_formats::Metadata;
use lifescope_graphics::render::{Appearance, Camera};

use super::tour::middle_of;
use super::words::{CLOSING, OPENING, quoted};
use super::{Label, Script};

/// LifeViewer takes no more than these.
const CLOSEST_ZOOM: f64 = 64.0;
const FARTHEST_ZOOM: f64 = 1.0 / 32.0;
const MOST_STEPS_PER_SECOND: u64 = 60;
const LONGEST_STEP: u64 = 64;

/// How a pattern is being shown when it is copied as a post.
#[derive(Clone, Debug, PartialEq)]
pub struct PostView {
    pub camera: Camera,
    /// A point has this many pixels.
    pub scale: f64,
    pub follows: bool,
    pub runs: bool,
    pub speed: Speed,
    pub appearance: Appearance,
}

/// Returns the comments with a label at `cell`, which is best read at `zoom` points a cell.
pub fn with_label(metadata: &Metadata, cell: Point, zoom: f64, text: &str) -> Vec<String> {
    let corner = metadata.script_area.map(|area| area.corner()).unwrap_or_default();
    let label = format!("LABEL {} {} {} {}", cell.x - corner.x, cell.y - corner.y, zoom_as_text(zoom), quoted(text));
    metadata.comments.iter().cloned().chain([bracketed(&label)]).collect()
}

/// Returns the comments without the label that has this place in the script's list.
pub fn without_label(metadata: &Metadata, index: usize) -> Vec<String> {
    let label = Script::of(metadata).and_then(|script| script.labels.into_iter().nth(index));
    edited(&metadata.comments, label.map(|label| (label.place, String::new())))
}

/// A file's labels count from the corner of its cells. This keeps them in place when that corner is now another.
pub(crate) fn for_cells_in(metadata: &Metadata, bounds: Option<Rect>) -> Metadata {
    let area = bounds.unwrap_or(Rect::new(0, 0, 0, 0));
    let Some(script) = Script::of(metadata).filter(|script| script.area.corner() != area.corner()) else {
        return metadata.clone();
    };
    let shift = [script.area.left - area.left, script.area.top - area.top].map(|cells| cells as f64);
    let comments = with_labels_moved(&metadata.comments, &script, |_| shift);
    Metadata { comments, script_area: Some(area), ..metadata.clone() }
}

/// A file's script begins in the generation that is saved. This puts moving labels where so many generations have taken them.
pub(crate) fn after(metadata: &Metadata, generations: u64) -> Metadata {
    let Some(script) = Script::of(metadata) else { return metadata.clone() };
    let way_of = |label: &Label| label.style.velocity.map(|speed| speed * generations as f64);
    Metadata { comments: with_labels_moved(&metadata.comments, &script, way_of), ..metadata.clone() }
}

fn with_labels_moved(comments: &[String], script: &Script, shift_of: impl Fn(&Label) -> [f64; 2]) -> Vec<String> {
    let moved = |label: &Label| {
        let shift = shift_of(label);
        [0, 1].map(|axis| (label.offset_places[axis].clone(), rounded(label.offset[axis] + shift[axis])))
    };
    edited(comments, script.labels.iter().filter(|label| shift_of(label) != [0.0; 2]).flat_map(moved))
}

/// Returns the metadata with a script that shows cells within `bounds` as `view` does. One with waypoints stays as it is.
pub(crate) fn as_post(metadata: &Metadata, bounds: Rect, rule: &Rule, view: &PostView) -> Metadata {
    let mut metadata = for_cells_in(metadata, Some(bounds));
    let script = Script::of(&metadata);
    if !script.as_ref().is_some_and(Script::has_waypoints) {
        let outdated = script.into_iter().flat_map(|script| script.opening).map(|place| (place, String::new()));
        let lines = [view_commands(bounds, view), colour_commands(rule, &view.appearance)];
        let lines = lines.iter().filter(|commands| !commands.is_empty()).map(|commands| bracketed(&commands.join(" ")));
        let (prose, scripts): (Vec<_>, Vec<_>) = split_before_script(edited(&metadata.comments, outdated));
        metadata.comments = prose.into_iter().chain(lines).chain(scripts).collect();
    }
    metadata
}

/// The new commands go ahead of the others, where no point of interest can take them for its own.
fn split_before_script(mut comments: Vec<String>) -> (Vec<String>, Vec<String>) {
    let first = comments.iter().position(|line| super::is_in(&[line])).unwrap_or(comments.len());
    let rest = comments.split_off(first);
    (comments, rest)
}

fn view_commands(bounds: Rect, view: &PostView) -> Vec<String> {
    let [x, y] = view.camera.middle_from(middle_of(bounds)).map(rounded);
    let zoom = zoom_as_text((view.camera.zoom() / view.scale).clamp(FARTHEST_ZOOM, CLOSEST_ZOOM));
    let rate = if let Speed::PerSecond(rate) = view.speed { rate } else { u64::MAX };
    let step = rate.div_ceil(MOST_STEPS_PER_SECOND).clamp(1, LONGEST_STEP);
    let commands = [
        Some(if view.follows { "AUTOFIT".into() } else { format!("ZOOM {zoom} X {x} Y {y}") }),
        Some(format!("GPS {}", (rate / step).clamp(1, MOST_STEPS_PER_SECOND))),
        (step > 1).then(|| format!("STEP {step}")),
        view.runs.then(|| "AUTOSTART".into()),
        view.appearance.lines.then(|| "GRID".into()),
    ];
    commands.into_iter().flatten().collect()
}

/// LifeViewer has colours of its own for the states of a table.
fn colour_commands(rule: &Rule, appearance: &Appearance) -> Vec<String> {
    let command = |what: &str, Colour([red, green, blue]): Colour| format!("COLOR {what} {red} {green} {blue}");
    if rule.as_table().is_some() {
        return appearance.chosen.iter().map(|(state, &colour)| command(&state.to_string(), colour)).collect();
    }
    let [dead, live] = [0, 1].map(|state| appearance.colour_of(rule, state));
    let colours = [("ALIVE", live), ("BACKGROUND", dead), ("DEAD", dead), ("GRID", appearance.palette.lines)];
    colours.map(|(what, colour)| command(what, colour)).into()
}

/// Replaces parts of the joined comments, which come in order. A line whose script becomes empty goes.
fn edited(comments: &[String], replacements: impl IntoIterator<Item = (Range<usize>, String)>) -> Vec<String> {
    let text = comments.join("\n");
    let mut edited = String::new();
    let mut copied = 0;
    for (place, new) in replacements {
        let is_removed = new.is_empty() && text[place.end..].starts_with(' ');
        edited.extend([&text[copied..place.start], &new]);
        copied = place.end + usize::from(is_removed);
    }
    if copied == 0 {
        return comments.into();
    }
    edited += &text[copied..];
    edited.split('\n').filter(|line| !line.split_whitespace().eq([OPENING, CLOSING])).map(String::from).collect()
}

fn bracketed(commands: &str) -> String {
    format!("{OPENING} {commands} {CLOSING}")
}

fn zoom_as_text(zoom: f64) -> String {
    rounded(if zoom >= 1.0 { zoom } else { -1.0 / zoom })
}

fn rounded(number: f64) -> String {
    // Adding 0 takes the sign from a negative zero.
    ((100.0 * number).round() / 100.0 + 0.0).to_string()
}
