//! Reads a pattern in two stages: its header, and then its cells a chunk at a time.

use std::cell::OnceCell;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::Path;

use lifescope_core::error::{Result, invalid};
use lifescope_core::grid::{CellData, Seed, StateMap, Topology};
use lifescope_core::platform::fs::{self, File};
use lifescope_core::rule::{Bookkeeping, Rule};
use lifescope_core::warning::WarningKind;

use super::archive::{Archive, is_zip};
use super::canvas::{Canvas, Sink};
use super::codecs::{self, Body};
use super::fault::{Fault, Parsed};
use super::input::{BytesRead, Input, unpack};
use super::lines::Lines;
use super::rule_text::{RuleText, is_rule_file};
use super::{Format, Header, Metadata, ReadOptions};

pub struct Reader<'a> {
    pub header: Header,
    options: ReadOptions,
    name: String,
    length: u64,
    bytes_read: BytesRead,
    is_compressed: bool,
    /// The pattern came from this zip file.
    archive: Option<Archive>,
    /// This is the pattern's number among those of its text.
    number: usize,
    /// The rule is kept once it has been found, since a table takes time to compile.
    rule: OnceCell<Result<Rule>>,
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
        let length = fs::metadata(path).map_or(0, |metadata| metadata.len());
        Self::new(name, file, length, &ReadOptions { rules: options.rules.for_pattern_at(path), ..options.clone() })
    }

    pub fn from_bytes(name: &str, bytes: &'a [u8]) -> Result<Self> {
        Self::new(name.to_owned(), bytes, bytes.len() as u64, &ReadOptions::default())
    }

    /// Reads the soup of a search, which is named after its seed.
    pub fn of_seed(seed: &Seed) -> Result<Self> {
        let (header, body) = codecs::soup_of(seed);
        Ok(Self { header, body, ..Self::new("the seed".into(), Cursor::new("!"), 0, &ReadOptions::default())? })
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
        let number = match options.entry.as_ref().filter(|_| archive.is_none()) {
            Some(entry) => entry.parse().ok().filter(|&number| number > 0).ok_or_else(|| {
                invalid!("{name} is not a zip file, so its patterns go by numbers from 1, and none is '{entry}'")
            })?,
            None => 1,
        };
        let (mut header, body, lines) =
            codecs::open(input, number, options).map_err(|(fault, line)| fault.at(&name, line))?;
        header.enlarge_grid_for_range();
        let options = options.clone();
        let rule = OnceCell::new();
        Ok(Self { header, options, name, length, bytes_read, is_compressed, archive, number, rule, lines, body })
    }

    fn from_archive(mut archive: Archive, options: &ReadOptions) -> Result<Self> {
        let (name, mut contents) = archive.take_pattern(options.entry.as_deref())?;
        let has_script = archive.script().is_some();
        let length = contents.seek(SeekFrom::End(0)).and_then(|length| contents.rewind().map(|()| length));
        let length = length.map_err(|error| Fault::Input(error).at(&name, 0))?;
        let mut reader = Self::within(Some(archive), name, contents, length, options)?;
        let metadata = &mut reader.header.metadata;
        metadata.not_kept = Some("the rest of a zip file");
        if has_script {
            metadata.warn(WarningKind::ScriptNotRun, "The zip file also holds a script for Golly, which is not run.");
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
        self.rule_named(self.header.rule_and_suffix().0).map_err(|error| match &self.header.family {
            Some(family) => invalid!("{}: its rule is of MCell's family '{family}', which cannot be run", self.name),
            None => error,
        })
    }

    /// Looks first in what came with the pattern.
    pub fn rule_named(&self, name: &str) -> Result<Rule> {
        if let Some(carried) = self.header.carried_rules.iter().find(|carried| carried.defines(name)) {
            return carried.parse(&self.name).compile();
        }
        self.options.rules.find_with(self.archive.as_ref(), name).map_err(|error| invalid!("{}: {error}", self.name))
    }

    pub fn topology(&self) -> Result<Topology> {
        self.header.topology().map_err(|error| invalid!("{}: {error}", self.name))
    }

    /// Reads all cells at once, on the file's own grid and under its own rule.
    pub fn read_all(self) -> Result<(CellData, Metadata)> {
        let topology = self.topology()?;
        let rule = self.rule()?;
        self.read_all_on(topology, &rule)
    }

    pub fn read_all_on(self, topology: Topology, rule: &Rule) -> Result<(CellData, Metadata)> {
        let mut contents = CellData::default();
        let mut memory = self.options.memory.buffer();
        let metadata = self.read_cells(topology, rule, &mut |part, _| {
            contents.absorb(part)?;
            let CellData::Blocks(cells) = &contents else { return Ok(()) };
            memory.resize_for(cells.bytes(), "holding the pattern")
        })?;
        Ok((contents, metadata))
    }

    /// Places the cells on `topology`. A cell outside it, or in a state that `rule` lacks, is an error. But the odd
    /// states of a History or Super pattern are alive under any rule. Returns what there is to tell of the pattern.
    pub fn read_cells(self, topology: Topology, rule: &Rule, sink: Sink) -> Result<Metadata> {
        let own_states = Bookkeeping::split(self.header.rule_and_suffix().0).map(|(_, kind)| kind.states());
        let Some((own_states, new_states)) =
            own_states.and_then(|own| Some((own, Bookkeeping::states_under(own, rule)?)))
        else {
            return self.read_in_states(topology, rule, rule.states(), sink);
        };
        let wall = usize::from(Bookkeeping::WALL);
        let dropped_walls: StateMap = std::array::from_fn(|state| u8::from(state == wall && new_states[wall] == 0));
        let mut has_dropped_walls = false;
        let mut metadata = self.read_in_states(topology, rule, own_states, &mut |part, share| {
            has_dropped_walls = has_dropped_walls || part.with_states(&dropped_walls)?.population() > 0;
            sink(part.with_states(&new_states)?, share)
        })?;
        if has_dropped_walls {
            metadata.warn(WarningKind::StatesChanged, format!("The pattern has walls, which {rule} does not have."));
        }
        Ok(metadata)
    }

    fn read_in_states(mut self, topology: Topology, rule: &Rule, states: u16, sink: Sink) -> Result<Metadata> {
        let name_of_rule = self.header.rule_and_suffix().0.to_owned();
        let own_text = self.header.carried_rules.iter().find(|carried| carried.defines(&name_of_rule));
        let is_in_use = self.rule.get().is_some_and(|own| own.as_ref() == Ok(rule));
        self.header.metadata.rule_text =
            own_text.filter(|_| is_in_use).map(|own| (rule.clone(), own.text.clone()).into());
        if self.header.carried_rules.len() > usize::from(self.header.metadata.rule_text.is_some()) {
            self.header.metadata.leave_out("a rule that is not in use");
        }
        let mut canvas = Canvas::new(&self.options, sink);
        canvas.topology = topology;
        canvas.corner = self.header.corner(topology);
        canvas.states = states;
        canvas.has_ageing = rule.as_table().is_none();
        canvas.bytes_read = self.bytes_read;
        canvas.length = self.length;
        canvas.metadata = self.header.metadata;
        let read_to_end = || -> Parsed<()> {
            (self.body)(&mut self.lines, &mut canvas)?;
            if canvas.metadata.format.is_some_and(Format::is_text) {
                let next_entry = self.archive.is_none().then_some(self.number + 1);
                codecs::read_what_follows(&mut self.lines, &mut canvas.metadata, next_entry)?;
            }
            // The checksum of a gzip file comes last, so the rest is read to verify it.
            if self.is_compressed {
                io::copy(self.lines.rest(), &mut io::sink())?;
            }
            canvas.pass_on()
        };
        read_to_end().map_err(|fault| fault.at(&self.name, self.lines.number))?;
        let mut metadata = canvas.metadata;
        if metadata.texts().any(|text| text.contains(char::REPLACEMENT_CHARACTER)) {
            metadata.warn(WarningKind::TextEncoding, "Some of its text is not UTF-8, and shows as \u{fffd}.");
            metadata.leave_out("text that is not UTF-8");
        }
        Ok(metadata)
    }
}

/// Lists the patterns in a zip file. Any other file has none.
pub fn patterns_in_archive(path: &Path) -> Vec<String> {
    archive_at(path).iter().flat_map(Archive::patterns).map(String::from).collect()
}

/// Reads a rule file, or a zip file that has only such. Each rule comes with the text of a `.rule` file that gives it.
/// Any other file has none.
pub fn read_rules_in(path: &Path) -> Result<Vec<(Rule, String)>> {
    if is_rule_file(path) {
        return Ok(vec![RuleText::at(path)?.compile(path)?]);
    }
    let Some(archive) = archive_at(path).filter(Archive::holds_only_rules) else { return Ok(Vec::new()) };
    let mut rules = Vec::new();
    for entry in archive.rule_files() {
        let text = archive.read_rule_file(entry)?;
        if !text.is_only_for_looks() {
            rules.push(text.compile(Path::new(entry))?);
        }
    }
    Ok(rules)
}

fn archive_at(path: &Path) -> Option<Archive> {
    let (mut input, _) = File::open(path).and_then(|file| unpack(file, &BytesRead::default())).ok()?;
    is_archive(&mut input).then(|| Archive::read(&path.display().to_string(), input).ok()).flatten()
}

/// An input that cannot be read fails again, with its name, when it is read in earnest.
fn is_archive(input: &mut Input) -> bool {
    input.fill_buf().is_ok_and(is_zip)
}
