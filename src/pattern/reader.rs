//! Reads a pattern in two stages: its header, and then its cells a chunk at a time.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::canvas::{Canvas, Sink};
use super::fault::Fault;
use super::formats::{self, Body};
use super::input::{Odometer, unpack};
use super::lines::Lines;
use super::{Halftone, Header};
use crate::error::{Result, invalid};
use crate::grid::{Cells, Topology};
use crate::rule::Rule;

/// Rules that are Life with extra states for bookkeeping, and how many states they have.
const ANNOTATED_LIFE: [(&str, u32); 2] = [("LifeHistory", 7), ("LifeSuper", 26)];

pub(crate) struct Reader<'a> {
    pub header: Header,
    pub halftone: Halftone,
    name: String,
    length: u64,
    odometer: Odometer,
    is_compressed: bool,
    states: u32,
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
        let odometer = Odometer::default();
        let (input, is_compressed) = unpack(file, &odometer).map_err(|error| Fault::Input(error).at(&name, 0))?;
        let (mut header, body, lines) = formats::open(input).map_err(|(fault, line)| fault.at(&name, line))?;
        let states = as_plain_life(&mut header).unwrap_or(2);
        Ok(Self { header, halftone: Halftone::default(), name, length, odometer, is_compressed, states, lines, body })
    }

    pub fn rule(&self) -> Result<Rule> {
        self.header.rule().map_err(|error| invalid!("{}: {error}", self.name))
    }

    pub fn topology(&self) -> Result<Topology> {
        self.header.topology().map_err(|error| invalid!("{}: {error}", self.name))
    }

    /// Places the cells on `topology`. One that falls outside it is an error.
    pub fn read_cells(self, topology: Topology, sink: Sink) -> Result<()> {
        let Self { header, halftone, name, length, odometer, is_compressed, states, mut lines, body } = self;
        let corner = header.corner(topology);
        let mut canvas = Canvas { topology, corner, states, halftone, cells: Cells::new(), odometer, length, sink };
        let read = body(&mut lines, &mut canvas).and_then(|()| {
            // The checksum comes last.
            while is_compressed && lines.advance()? {}
            canvas.pass_on()
        });
        read.map_err(|fault| fault.at(&name, lines.number))
    }
}

/// If the rule is an annotated Life, makes it Life, says so, and returns its number of states.
fn as_plain_life(header: &mut Header) -> Option<u32> {
    let (rule, suffix) = header.rule_and_suffix();
    let (name, states) = ANNOTATED_LIFE.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(rule.trim()))?;
    header.rule = Some(format!("{}:{suffix}", Rule::LIFE));
    header.about.notice =
        Some(format!("This {name} pattern is opened as Life: odd states are alive, and marks and walls are dropped."));
    Some(states)
}
