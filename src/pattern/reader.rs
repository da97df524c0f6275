//! Reads a pattern in two stages: its header, and then its cells a chunk at a time.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::canvas::{Canvas, Sink, States};
use super::fault::Fault;
use super::formats::{self, Body};
use super::input::{BytesRead, unpack};
use super::lines::Lines;
use super::{About, Format, Halftone, Header};
use crate::error::{Result, invalid};
use crate::grid::{Cells, Contents, Topology};
use crate::rule::Rule;

/// Each of these endings gives a two-state rule more states for bookkeeping, and this many in all.
const ANNOTATIONS: [(&str, u32); 2] = [("history", 7), ("super", 26)];

pub(crate) struct Reader<'a> {
    pub header: Header,
    pub halftone: Halftone,
    name: String,
    length: u64,
    bytes_read: BytesRead,
    is_compressed: bool,
    annotated_states: Option<u32>,
    lines: Lines<'a>,
    body: Body,
}

impl<'a> Reader<'a> {
    pub fn open(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let file = File::open(path).map_err(|error| Fault::Input(error).at(&name, 0))?;
        let length = file.metadata().map_or(0, |metadata| metadata.len());
        Self::new(name, file, length)
    }

    pub fn from_bytes(name: &str, bytes: &'a [u8]) -> Result<Self> {
        Self::new(name.to_owned(), bytes, bytes.len() as u64)
    }

    /// `length` is only for telling progress, and is 0 if unknown.
    pub fn new(name: String, file: impl Read + 'a, length: u64) -> Result<Self> {
        let bytes_read = BytesRead::default();
        let (input, is_compressed) = unpack(file, &bytes_read).map_err(|error| Fault::Input(error).at(&name, 0))?;
        let (mut header, body, lines) = formats::open(input).map_err(|(fault, line)| fault.at(&name, line))?;
        let annotated_states = drop_annotation(&mut header);
        Ok(Self {
            header,
            halftone: Halftone::default(),
            name,
            length,
            bytes_read,
            is_compressed,
            annotated_states,
            lines,
            body,
        })
    }

    pub fn rule(&self) -> Result<Rule> {
        self.header.rule().map_err(|error| invalid!("{}: {error}", self.name))
    }

    pub fn topology(&self) -> Result<Topology> {
        self.header.topology().map_err(|error| invalid!("{}: {error}", self.name))
    }

    /// Reads all cells at once, on the file's own grid and under its own rule.
    pub fn read_all(self) -> Result<(Contents, About)> {
        let rule = self.rule()?;
        let topology = self.topology()?;
        let mut contents = Contents::default();
        let about = self.read_cells(topology, &rule, &mut |part, _| contents.absorb(part))?;
        Ok((contents, about))
    }

    /// Places the cells on `topology`. A cell outside it, or in a state that `rule` lacks, is an error.
    /// Returns what there is to tell of the pattern, with any notices that reading it gave.
    pub fn read_cells(self, topology: Topology, rule: &Rule, sink: Sink) -> Result<About> {
        let Self { header, halftone, name, length, bytes_read, is_compressed, annotated_states, mut lines, body } =
            self;
        let states = annotated_states.map_or(States::Own(rule.states().into()), States::Annotated);
        let corner = header.corner(topology);
        let mut canvas = Canvas {
            topology,
            corner,
            states,
            halftone,
            has_cells: false,
            notices: Vec::new(),
            cells: Cells::new(),
            pending: Default::default(),
            bytes_read,
            length,
            sink,
        };
        let is_text = header.about.format.is_some_and(Format::is_text);
        let read_to_end = || {
            body(&mut lines, &mut canvas)?;
            if is_text && let Some(line) = formats::find_another_pattern(&mut lines)? {
                canvas.notices.push(format!("Only the first pattern is opened. Another begins on line {line}."));
            }
            // The checksum of a gzip file comes last, so the rest is read to verify it.
            if is_compressed {
                io::copy(lines.rest(), &mut io::sink())?;
            }
            canvas.pass_on()
        };
        read_to_end().map_err(|fault| fault.at(&name, lines.number))?;
        let mut about = header.about;
        about.notices.append(&mut canvas.notices);
        Ok(about)
    }
}

/// If the rule is one such as LifeHistory, makes it the plain one, says so, and returns its number of states.
fn drop_annotation(header: &mut Header) -> Option<u32> {
    let (written, suffix) = header.rule_and_suffix();
    let (rule, states) = ANNOTATIONS.into_iter().find_map(|(ending, states)| {
        let rule = two_state_rule_before(ending, written)?;
        Some((rule, states))
    })?;
    let name = rule.named().map_or_else(|| rule.to_string(), |named| named.name.into());
    let written = written.trim();
    let notice =
        format!("This {written} pattern is opened as {name}: odd states are alive, and marks and walls are dropped.");
    header.rule = Some(format!("{rule}:{suffix}"));
    header.about.notices.push(notice);
    Some(states)
}

/// Returns the rule that `written` names before `ending`, if it ends so and that rule has two states.
fn two_state_rule_before(ending: &str, written: &str) -> Option<Rule> {
    let plain_length = written.trim_end().len().checked_sub(ending.len())?;
    let (plain, rest) = written.split_at_checked(plain_length)?;
    if !rest.trim().eq_ignore_ascii_case(ending) {
        return None;
    }
    let rule: Rule = plain.parse().ok()?;
    (rule.states() == 2).then_some(rule)
}
