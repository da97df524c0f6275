//! Reads the commands of a script.

use std::ops::RangeInclusive;

use lifescope_core::grid::Rect;
use lifescope_core::presentation::{Presentation, Speed};

use super::Script;
use super::colours::{read_colour, read_theme, set_colour};
use super::labels::{Label, LabelStyle};
use super::tour::Waypoint;
use super::words::{Words, unquoted};

/// No position is further than this from the pattern, so that each is exact to the cell.
const FARTHEST: f64 = (1u64 << 50) as f64;
const POSITIONS: RangeInclusive<f64> = -FARTHEST..=FARTHEST;
const GENERATIONS: RangeInclusive<u64> = 0..=u64::MAX;
/// These are cells a generation.
const VELOCITIES: RangeInclusive<f64> = -2.0..=2.0;
const SIDES: RangeInclusive<u64> = 1..=4096;

/// Every frame goes through the labels and the waypoints, so there are at most this many of each.
const MAX_ITEMS: usize = 4096;
/// A warning names at most this many commands, by at most this many letters.
const MAX_NAMED: usize = 24;

/// These set how the pattern is shown. In a waypoint or a point of interest, they belong to that.
const LOOKS: [&str; 10] = ["ZOOM", "Z", "X", "Y", "THEME", "GRID", "GPS", "STEP", "AUTOFIT", "AUTOSTART"];
/// These look like commands, and are values.
const VALUES: [&str; 12] =
    ["OFF", "ALL", "FIXED", "EVERY", "OR", "XOR", "AND", "COPY", "LEFT", "RIGHT", "CENTER", "INITIAL"];

struct Reader<'a> {
    words: Words<'a>,
    script: Script,
    label_style: LabelStyle,
    /// What follows a point of interest describes that, and not the first view.
    is_in_a_point_of_interest: bool,
}

pub(super) fn read(text: &str, area: Rect) -> Script {
    let script = Script {
        presentation: Presentation::default(),
        labels: Vec::new(),
        size: [None; 2],
        stop: None,
        restart: None,
        not_obeyed: Vec::new(),
        area,
        waypoints: vec![Waypoint::default()],
        track: [0.0; 2],
        caption_colour: None,
        opening: Vec::new(),
    };
    let mut reader =
        Reader { words: Words::of(text), script, label_style: LabelStyle::default(), is_in_a_point_of_interest: false };
    while let Some(command) = reader.words.take() {
        reader.read_command(command);
    }
    let mut script = reader.script;
    script.presentation.follows = script.waypoints.len() == 1 && script.waypoints[0].fits;
    script.presentation.speed = script.waypoints[0].pace().map(|pace| Speed::PerSecond(pace.rate));
    script
}

impl Reader<'_> {
    fn read_command(&mut self, command: &str) {
        let is_a_look = LOOKS.contains(&command);
        if self.is_in_a_point_of_interest && (command.starts_with('"') || (is_a_look && command != "AUTOSTART")) {
            return self.skip_values();
        }
        if matches!(command, "COLOR" | "COLOUR") {
            return self.read_colour_command();
        }
        let start = self.words.last_place().start;
        if self.obey(command).is_none() {
            self.note_not_obeyed(command);
            self.skip_values();
        } else if is_a_look && self.script.waypoints.len() == 1 {
            self.script.opening.push(start..self.words.last_place().end);
        }
    }

    /// Returns `None` if the command is unknown, or its values are wrong.
    fn obey(&mut self, command: &str) -> Option<()> {
        let Self { words, script, .. } = self;
        let is_opening = script.waypoints.len() == 1;
        let waypoint = script.waypoints.last_mut().expect("there is a first waypoint");
        match command {
            "ZOOM" | "Z" => waypoint.set_zoom(read_zoom(words)?),
            "X" => waypoint.set_offset(0, words.number(POSITIONS)?),
            "Y" => waypoint.set_offset(1, words.number(POSITIONS)?),
            "AUTOFIT" => waypoint.fits = !words.skip("OFF"),
            "GPS" => waypoint.steps_per_second = Some(words.whole(1..=1000)?),
            "STEP" => waypoint.step = Some(words.whole(1..=1 << 20)?),
            "LINEAR" | "BEZIER" => waypoint.is_linear = words.take().and(Some(command == "LINEAR"))?,
            "T" => {
                let next = waypoint.followed_in(words.whole(waypoint.generation..=u64::MAX)?, 0.0);
                self.add_waypoint(next)?;
            }
            "PAUSE" => {
                let next = waypoint.followed_in(waypoint.generation, words.number(0.0..=3600.0)?);
                self.add_waypoint(next)?;
            }
            "TRACK" => script.track = [words.number(VELOCITIES)?, words.number(VELOCITIES)?],
            "TRACKLOOP" => {
                let period = words.whole(1..=u64::MAX)?;
                script.track = [words.number(VELOCITIES)?, words.number(VELOCITIES)?];
                script.restart = Some(period);
            }
            "STOP" => script.stop = read_unless_off(words, |words| words.whole(1..=u64::MAX))?,
            "LOOP" => script.restart = read_unless_off(words, |words| words.whole(1..=u64::MAX))?,
            "AUTOSTART" => script.presentation.runs = !words.skip("OFF"),
            "THEME" if is_opening => read_theme(words, &mut script.presentation)?,
            "GRID" => script.presentation.shows_lines = Some(!words.skip("OFF")),
            "GRIDMAJOR" => script.presentation.heavy_lines = Some(words.whole(0..=64)? as u16),
            "WIDTH" => script.size[0] = Some(words.whole(SIDES)? as u32),
            "HEIGHT" => script.size[1] = Some(words.whole(SIDES)? as u32),
            // Nothing here complains of a setting that is given twice.
            "SUPPRESS" => {}
            "POI" => {
                self.is_in_a_point_of_interest = true;
                return None;
            }
            "TITLE" | "PASTEMODE" => return words.take().and(None),
            "LABEL" => self.read_label()?,
            _ if command.starts_with("LABEL") => self.read_label_style(command)?,
            _ => waypoint.caption = unquoted(command)?,
        }
        Some(())
    }

    fn add_waypoint(&mut self, waypoint: Waypoint) -> Option<()> {
        self.is_in_a_point_of_interest = false;
        let waypoints = &mut self.script.waypoints;
        // `T 0` only says that what follows is how the pattern opens.
        if waypoints.len() > 1 || waypoint.generation > 0 || waypoint.pause > 0.0 {
            (waypoints.len() < MAX_ITEMS).then(|| waypoints.push(waypoint))?;
        }
        Some(())
    }

    fn read_label(&mut self) -> Option<()> {
        let words = &mut self.words;
        let start = words.last_place().start;
        let x = words.number(POSITIONS)?;
        let x_place = words.last_place();
        let y = words.number(POSITIONS)?;
        let y_place = words.last_place();
        let zoom = read_zoom(words)?;
        words.skip("FIXED");
        let text = words.text()?;
        let place = start..words.last_place().end;
        let label = Label {
            text,
            offset: [x, y],
            zoom,
            style: self.label_style.clone(),
            place,
            offset_places: [x_place, y_place],
        };
        (self.script.labels.len() < MAX_ITEMS).then(|| self.script.labels.push(label))
    }

    fn read_label_style(&mut self, command: &str) -> Option<()> {
        let Self { words, label_style: style, .. } = self;
        match command {
            "LABELSIZE" => {
                style.size = words.number(4.0..=128.0)?;
                style.keeps_its_size = words.skip("FIXED");
            }
            "LABELALPHA" => style.opacity = words.number(0.0..=1.0)?,
            "LABELT" if words.skip("ALL") => style.generations = None,
            "LABELT" => {
                let shown = words.whole(GENERATIONS)?..=words.whole(GENERATIONS)?;
                style.generations = Some((shown, words.whole(GENERATIONS)?));
            }
            "LABELTRACK" if words.skip("FIXED") => style.velocity = [0.0; 2],
            "LABELTRACK" => style.velocity = [words.number(VELOCITIES)?, words.number(VELOCITIES)?],
            "LABELZOOMRANGE" => {
                style.zooms = read_unless_off(words, |words| Some(read_zoom(words)?..=read_zoom(words)?))?
            }
            _ => return None,
        }
        Some(())
    }

    fn read_colour_command(&mut self) {
        let start = self.words.last_place().start;
        let what = self.words.take().unwrap_or_default();
        match (what, read_colour(&mut self.words)) {
            ("LABEL", colour @ Some(_)) => self.label_style.colour = colour,
            ("TEXT", colour @ Some(_)) => self.script.caption_colour = colour,
            (_, Some(colour)) if set_colour(&mut self.script.presentation, what, colour).is_some() => {
                self.script.opening.push(start..self.words.last_place().end);
            }
            _ => {
                self.note_not_obeyed(&format!("COLOR {what}"));
                self.skip_values();
            }
        }
    }

    fn note_not_obeyed(&mut self, command: &str) {
        let name = String::from_iter(command.chars().filter(|letter| !letter.is_control()).take(MAX_NAMED));
        let named = &mut self.script.not_obeyed;
        if named.len() < MAX_NAMED && !named.contains(&name) {
            named.push(name);
        }
    }

    /// Goes on to the next command or caption.
    fn skip_values(&mut self) {
        let is_a_command = |word: &str| {
            let is_in_capitals = word.bytes().all(|letter| letter.is_ascii_uppercase() || letter.is_ascii_digit());
            is_in_capitals && word.starts_with(|first: char| first.is_ascii_uppercase()) && !VALUES.contains(&word)
        };
        while self.words.peek().is_some_and(|word| !is_a_command(word) && !word.starts_with('"')) {
            self.words.take();
        }
    }
}

/// A zoom is in points a cell, and -n stands for 1/n.
fn read_zoom(words: &mut Words) -> Option<f64> {
    words.number(1.0 / FARTHEST..=128.0).or_else(|| words.number(-FARTHEST..=-1.0).map(|cells| -1.0 / cells))
}

fn read_unless_off<T>(words: &mut Words, read: impl FnOnce(&mut Words) -> Option<T>) -> Option<Option<T>> {
    if words.skip("OFF") { Some(None) } else { read(words).map(Some) }
}
