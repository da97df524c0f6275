//! Reads a pattern in two stages: its header, and then its cells a chunk at a time.

use std::cell::{Cell, OnceCell};
use std::io::{self, Cursor, Read};
use std::path::Path;

use super::archive::{Archive, is_zip};
use super::canvas::{Canvas, Sink, States};
use super::fault::Fault;
use super::formats::{self, Body};
use super::history::drop_bookkeeping;
use super::input::{BytesRead, Input, unpack};
use super::lines::Lines;
use super::{About, Format, Halftone, Header, RuleLibrary};
use crate::error::{Result, invalid};
use crate::grid::{Cells, Contents, Seed, Topology};
use crate::platform::files::{self, File};
use crate::rule::{Rule, RuleFile};

const WALLS_DROPPED: &str = "The pattern has a wall, so it may now evolve differently. --history keeps it.";

/// What the user has asked of reading.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ReadOptions {
    pub halftone: Halftone,
    pub rules: RuleLibrary,
    /// Whether a History or Super pattern keeps its states. A snapshot always does.
    pub keeps_history: bool,
    /// This is the pattern to take from a zip file.
    pub entry: Option<String>,
}

pub(crate) struct Reader<'a> {
    pub header: Header,
    options: ReadOptions,
    name: String,
    length: u64,
    bytes_read: BytesRead,
    is_compressed: bool,
    /// The pattern came from this zip file.
    archive: Option<Archive>,
    /// The rule is kept once it has been found, since a table takes time to compile.
    rule: OnceCell<Result<Rule>>,
    annotated_states: Option<u32>,
    lines: Lines<'a>,
    body: Body,
}

impl<'a> Reader<'a> {
    pub fn open(path: &Path) -> Result<Self> {
        Self::open_with(path, &ReadOptions::default())
    }

    pub fn open_with(path: &Path, options: &ReadOptions) -> Result<Self> {
        let name = path.display().to_string();
        let file = File::open(path).map_err(|error| Fault::Input(error).at(&name, 0))?;
        let length = files::metadata(path).map_or(0, |metadata| metadata.len());
        Self::new(name, file, length, &ReadOptions { rules: options.rules.for_pattern_at(path), ..options.clone() })
    }

    pub fn from_bytes(name: &str, bytes: &'a [u8]) -> Result<Self> {
        Self::new(name.to_owned(), bytes, bytes.len() as u64, &ReadOptions::default())
    }

    /// Reads the soup of a search, which is named after its seed.
    pub fn of_seed(seed: &Seed) -> Result<Self> {
        let cells = Cells::from(seed.soup().to_bits());
        let text =
            cells.iter().fold("#Life 1.06\n".to_owned(), |text, cell| text + &format!("{} {}\n", cell.x, cell.y));
        let mut reader = Self::new("the seed".into(), Cursor::new(text), 0, &ReadOptions::default())?;
        let area = seed.symmetry.area();
        reader.header.size = [area.width() as u64, area.height() as u64];
        let name = format!("Soup {} in {}", seed.text.escape_debug(), seed.symmetry);
        reader.header.about = About { name: Some(name), ..About::default() };
        Ok(reader)
    }

    /// `length` is only for telling progress, and is 0 if unknown.
    pub fn new(name: String, file: impl Read + 'a, length: u64, options: &ReadOptions) -> Result<Self> {
        Self::within(None, name, file, length, options)
    }

    fn within(
        archive: Option<Archive>,
        name: String,
        file: impl Read + 'a,
        length: u64,
        options: &ReadOptions,
    ) -> Result<Self> {
        let bytes_read = BytesRead::default();
        let (mut input, is_compressed) = unpack(file, &bytes_read).map_err(|error| Fault::Input(error).at(&name, 0))?;
        if archive.is_none() && is_archive(&mut input) {
            return Self::from_archive(Archive::read(&name, input)?, options);
        }
        if let Some(entry) = options.entry.as_ref().filter(|_| archive.is_none()) {
            return Err(invalid!("{name} is not a zip file, so it has no entry '{entry}'"));
        }
        let (mut header, body, lines) = formats::open(input).map_err(|(fault, line)| fault.at(&name, line))?;
        let keeps_history = options.keeps_history || header.about.format == Some(Format::Snapshot);
        let annotated_states = if keeps_history { None } else { drop_bookkeeping(&mut header) };
        header.enlarge_grid_for_range();
        let rule_name = header.rule_and_suffix().0.trim();
        header.about.carries_rule =
            header.carried_rule.is_some() || archive.as_ref().is_some_and(|zip| zip.has_rule(rule_name));
        let options = options.clone();
        let rule = OnceCell::new();
        Ok(Self {
            header,
            options,
            name,
            length,
            bytes_read,
            is_compressed,
            archive,
            rule,
            annotated_states,
            lines,
            body,
        })
    }

    fn from_archive(mut archive: Archive, options: &ReadOptions) -> Result<Self> {
        let (name, contents) = archive.take_pattern(options.entry.as_deref())?;
        let has_script = archive.script().is_some();
        let length = contents.len() as u64;
        let mut reader = Self::within(Some(archive), name, Cursor::new(contents), length, options)?;
        if has_script {
            reader.header.about.notices.push("The zip file also holds a script for Golly, which is not run.".into());
        }
        Ok(reader)
    }

    pub fn rule(&self) -> Result<Rule> {
        self.rule.get_or_init(|| self.find_rule()).clone()
    }

    fn find_rule(&self) -> Result<Rule> {
        if let Some(rule) = &self.header.known_rule {
            return Ok(rule.clone());
        }
        self.rule_named(self.header.rule_and_suffix().0)
    }

    /// Looks first in what came with the pattern.
    pub fn rule_named(&self, name: &str) -> Result<Rule> {
        let name = name.trim();
        let carried =
            self.header.carried_rule.as_ref().map(|rule| RuleFile::parse(&self.name, &rule.text, rule.first_line));
        match carried.filter(|file| file.name() == Some(name) && file.has_behaviour()) {
            Some(file) => file.compile(),
            None => self
                .options
                .rules
                .find_with(self.archive.as_ref(), name)
                .map_err(|error| invalid!("{}: {error}", self.name)),
        }
    }

    pub fn topology(&self) -> Result<Topology> {
        self.header.topology().map_err(|error| invalid!("{}: {error}", self.name))
    }

    /// Reads all cells at once, on the file's own grid and under its own rule.
    pub fn read_all(self) -> Result<(Contents, About)> {
        let topology = self.topology()?;
        self.read_all_on(topology)
    }

    pub fn read_all_on(self, topology: Topology) -> Result<(Contents, About)> {
        let rule = self.rule()?;
        let mut contents = Contents::default();
        let about = self.read_cells(topology, &rule, &mut |part, _| contents.absorb(part))?;
        Ok((contents, about))
    }

    /// Places the cells on `topology`. A cell outside it, or in a state that `rule` lacks, is an error.
    /// Returns what there is to tell of the pattern, with any notices that reading it gave.
    pub fn read_cells(self, topology: Topology, rule: &Rule, sink: Sink) -> Result<About> {
        let Self {
            header, options, name, length, bytes_read, is_compressed, annotated_states, mut lines, body, ..
        } = self;
        let states = annotated_states.map_or(States::Own(rule.states().into()), States::Annotated);
        let corner = header.corner(topology);
        let mut canvas = Canvas {
            topology,
            corner,
            states,
            halftone: options.halftone,
            has_dropped_a_wall: Cell::new(false),
            has_cells: false,
            notices: Vec::new(),
            cells: Cells::new(),
            pending: Default::default(),
            bytes_read,
            length,
            sink,
        };
        let may_hold_another = header.about.format.is_some_and(Format::is_text) && header.carried_rule.is_none();
        let read_to_end = || {
            body(&mut lines, &mut canvas)?;
            if may_hold_another && let Some(line) = formats::find_another_pattern(&mut lines)? {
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
        if canvas.has_dropped_a_wall.get() {
            about.notices.push(WALLS_DROPPED.into());
        }
        Ok(about)
    }
}

/// Lists the patterns in a zip file. Any other file has none.
pub(crate) fn patterns_in_archive(path: &Path) -> Vec<String> {
    let file = File::open(path).and_then(|file| unpack(file, &BytesRead::default()));
    let Ok((mut input, _)) = file else { return Vec::new() };
    let archive = is_archive(&mut input).then(|| Archive::read("", input).ok()).flatten();
    archive.iter().flat_map(Archive::patterns).map(String::from).collect()
}

/// An input that cannot be read fails again, with its name, when it is read in earnest.
fn is_archive(input: &mut Input) -> bool {
    input.fill_buf().is_ok_and(is_zip)
}
