//! What a pattern file says besides its cells.

use super::Format;
use crate::error::Result;
use crate::grid::{Point, Rect, Topology};
use crate::rule::Rule;

/// What there is to tell of a pattern in words.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct About {
    pub name: Option<String>,
    pub author: Option<String>,
    pub comments: Vec<String>,
    /// What it was read from.
    pub format: Option<Format>,
    /// Anything that the user should know of how it was read.
    pub notices: Vec<String>,
    /// Whether its rule file came with it, and so should go on with it.
    pub carries_rule: bool,
}

impl About {
    /// Takes a comment, which may give the name or the author.
    pub(super) fn add(&mut self, comment: &str) {
        match comment.split_once(':') {
            Some(("Name", name)) if self.name.is_none() => self.name = Some(name.trim().to_owned()),
            Some(("Author", author)) if self.author.is_none() => self.author = Some(author.trim().to_owned()),
            _ => self.comments.push(comment.to_owned()),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.name.is_none() && self.author.is_none() && self.comments.is_empty()
    }
}

/// The text of a rule file within a pattern's own file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct CarriedRule {
    pub text: String,
    pub first_line: u64,
}

/// All that a file holds but its cells.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Header {
    pub about: About,
    /// As written, with any grid suffix. It is parsed late, since the user may override it.
    pub rule: Option<String>,
    /// This is what `rule` stands for, where that is known without looking for a file.
    pub known_rule: Option<Rule>,
    pub carried_rule: Option<CarriedRule>,
    pub generation: u64,
    /// Where the first cell goes, if the file says.
    pub position: Option<Point>,
    /// The width and height that the file claims, which may be wrong.
    pub size: [u64; 2],
}

impl Header {
    /// For writing cells that have these `bounds`.
    pub fn new(about: About, rule: &Rule, topology: Topology, generation: u64, bounds: Option<Rect>) -> Self {
        Self {
            about,
            rule: Some(format!("{rule}{}", topology.suffix())),
            known_rule: Some(rule.clone()),
            carried_rule: None,
            generation,
            position: bounds.map(|bounds| bounds.corner()),
            size: bounds.map_or([0, 0], |bounds| [bounds.width() as u64, bounds.height() as u64]),
        }
    }

    pub fn topology(&self) -> Result<Topology> {
        self.rule_and_suffix().1.parse()
    }

    pub fn rule(&self) -> Result<Rule> {
        self.known_rule.clone().map_or_else(|| self.rule_and_suffix().0.parse(), Ok)
    }

    /// Returns the text of a rule file for the rule, if it needs one.
    pub(super) fn definition(&self) -> Option<&str> {
        self.known_rule.as_ref()?.definition()
    }

    /// Whether its cells can be in more states than dead and alive.
    pub(super) fn has_many_states(&self) -> bool {
        self.rule().is_ok_and(|rule| rule.states() > 2)
    }

    /// Where Golly puts the first cell.
    pub fn corner(&self, topology: Topology) -> Point {
        if let Some(position) = self.position.or((topology == Topology::OPEN).then(Point::default)) {
            return position;
        }
        let sides = topology.sides();
        let fits = |axis: usize| (1..=sides[axis].unwrap_or(Topology::MAX_SIDE)).contains(&self.size[axis]);
        // What does not fit goes in the corner, which along an endless axis is 0.
        let size = if fits(0) && fits(1) { self.size } else { sides.map(Option::unwrap_or_default) };
        Point::new(-(size[0] as i64 / 2), -(size[1] as i64 / 2))
    }

    /// Lengthens the grid's sides to the least that Larger than Life needs, as Golly does even with an endless one.
    pub(super) fn enlarge_grid_for_range(&mut self) {
        let (name, suffix) = self.rule_and_suffix();
        let Some(grid) = suffix.parse::<Topology>().ok().filter(|grid| *grid != Topology::OPEN && !grid.is_twisted())
        else {
            return;
        };
        let Some(rule) = self.rule().ok().filter(|rule| rule.as_range().is_some()) else { return };
        let [width, height] = grid.sides().map(|side| side.unwrap_or(0).max(rule.least_side()));
        if let Some(enlarged) = Topology::new(width, height, grid.edges()).ok().filter(|enlarged| *enlarged != grid) {
            self.rule = Some(format!("{name}{}", enlarged.suffix()));
            self.about.notices.push(format!("The {grid} is too small for the rule's range, and becomes a {enlarged}."));
        }
    }

    pub(super) fn rule_and_suffix(&self) -> (&str, &str) {
        let text = self.rule.as_deref().unwrap_or("B3/S23");
        text.split_once(':').unwrap_or((text, ""))
    }
}

/// Reads a rule that needs no file as a header gives it, such as `B3/S23:T30,20`. There is a grid if it has a suffix.
pub(crate) fn parse_rule_and_grid(text: &str) -> Result<(Rule, Option<Topology>)> {
    let (rule, grid) = split_off_grid(text)?;
    Ok((rule.parse()?, grid))
}

/// Does the same, but leaves the rule as text.
pub(crate) fn split_off_grid(text: &str) -> Result<(&str, Option<Topology>)> {
    match text.split_once(':') {
        Some((rule, suffix)) => Ok((rule, Some(suffix.trim().parse()?))),
        None => Ok((text, None)),
    }
}
