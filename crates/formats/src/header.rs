//! What a pattern file says besides its cells.

use std::path::PathBuf;
use std::sync::Arc;

use lifescope_core::error::Result;
use lifescope_core::grid::{Point, Rect, Topology};
use lifescope_core::rule::{Rule, RuleFile};
use lifescope_core::warning::{Warning, WarningKind};

use super::Format;

/// What there is to tell of a pattern in words.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Metadata {
    pub name: Option<String>,
    pub author: Option<String>,
    pub comments: Vec<String>,
    /// What it was read from.
    pub format: Option<Format>,
    /// Anything that the user should know of how it was read.
    pub warnings: Vec<Warning>,
    /// It was read from this file.
    pub file: Option<PathBuf>,
    /// That file also holds this, such as "another pattern", which no saved file would.
    pub not_kept: Option<&'static str>,
    /// Its rule came within its file as this text, with the comments and icons that the rule itself leaves out.
    pub rule_text: Option<Arc<(Rule, String)>>,
    /// A script in the comments counts its positions from this area, in which the cells lay when it was read.
    pub script_area: Option<Rect>,
}

impl Metadata {
    /// Takes a comment, which may give the name or the author.
    pub(super) fn add(&mut self, comment: &str) {
        match comment.split_once(':') {
            Some(("Name", name)) if self.name.is_none() => self.name = Some(name.trim().to_owned()),
            Some(("Author", author)) if self.author.is_none() => self.author = Some(author.trim().to_owned()),
            _ => self.comments.push(comment.to_owned()),
        }
    }

    pub(super) fn warn(&mut self, kind: WarningKind, message: impl Into<String>) {
        self.warnings.push(kind.saying(message));
    }

    /// Notes that the file holds something that is not read, or not kept.
    pub(super) fn leave_out(&mut self, what: &'static str) {
        self.not_kept.get_or_insert(what);
    }

    /// Lists the name, the author and the comments.
    pub(super) fn texts(&self) -> impl Iterator<Item = &String> {
        self.name.iter().chain(&self.author).chain(&self.comments)
    }
}

/// The text of a rule file within a pattern's own file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CarriedRule {
    pub text: String,
    pub first_line: u64,
}

impl CarriedRule {
    /// Messages call the pattern's file `origin`.
    pub fn parse<'a>(&'a self, origin: &'a str) -> RuleFile<'a> {
        RuleFile::parse(origin, &self.text, self.first_line)
    }

    pub fn defines(&self, name: &str) -> bool {
        let file = self.parse("");
        file.name() == Some(name.trim()) && file.has_behaviour()
    }
}

/// All that a file holds but its cells.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Header {
    pub metadata: Metadata,
    /// As written, with any grid suffix. It is parsed late, since the user may override it.
    pub rule: Option<String>,
    /// This is what `rule` stands for, where that is known without looking for a file.
    pub known_rule: Option<Rule>,
    pub carried_rules: Vec<CarriedRule>,
    /// An MCell file names the family of its rule.
    pub family: Option<String>,
    pub generation: u64,
    /// Where the first cell goes, if the file says.
    pub position: Option<Point>,
    /// The width and height that the file claims, which may be wrong.
    pub size: [u64; 2],
}

impl Header {
    /// For writing cells that have these `bounds`.
    pub fn new(metadata: Metadata, rule: &Rule, topology: Topology, generation: u64, bounds: Option<Rect>) -> Self {
        let own_text = metadata.rule_text.as_deref().filter(|(own, _)| own == rule).map(|(_, text)| text.as_str());
        let carried = own_text.or(rule.definition()).map(|text| CarriedRule { text: text.into(), first_line: 1 });
        Self {
            metadata,
            rule: Some(format!("{rule}{}", topology.suffix())),
            known_rule: Some(rule.clone()),
            carried_rules: Vec::from_iter(carried),
            family: None,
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

    /// Returns the text of a rule file to write with the cells, if the rule needs one.
    pub(super) fn rule_file(&self) -> Option<&str> {
        self.carried_rules.first().map(|rule| rule.text.as_str())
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
            let message = format!("The {grid} is too small for the rule's range, and becomes a {enlarged}.");
            self.metadata.warn(WarningKind::GridEnlarged, message);
        }
    }

    pub(super) fn rule_and_suffix(&self) -> (&str, &str) {
        let text = self.rule.as_deref().unwrap_or("B3/S23");
        text.split_once(':').unwrap_or((text, ""))
    }
}

/// Reads a rule that needs no file as a header gives it, such as `B3/S23:T30,20`. There is a grid if it has a suffix.
pub fn parse_rule_and_grid(text: &str) -> Result<(Rule, Option<Topology>)> {
    let (rule, grid) = split_off_grid(text)?;
    Ok((rule.parse()?, grid))
}

/// Does the same, but leaves the rule as text.
pub fn split_off_grid(text: &str) -> Result<(&str, Option<Topology>)> {
    match text.split_once(':') {
        Some((rule, suffix)) => Ok((rule, Some(suffix.trim().parse()?))),
        None => Ok((text, None)),
    }
}
