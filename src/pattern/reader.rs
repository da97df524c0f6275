//! Reads a pattern in two stages: its header, and then its cells a chunk at a time.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use super::lines::Lines;
use super::{Header, rle};
use crate::error::{Error, Result, invalid};
use crate::grid::{Cells, Point, Rect, Topology};
use crate::rule::Rule;

/// Cells are passed on when they fill this many blocks of 64×64, which is 8 MiB.
const CHUNK_BLOCKS: usize = 1 << 14;
/// A chunk cannot be passed on within 64 rows, and may reach this many blocks (256 MiB) and one
/// more for every eight bytes read. So a few bytes cannot ask for all of memory at once.
const FREE_BLOCKS: u64 = 1 << 19;

/// Takes each chunk of cells, with the share of the file read so far.
pub(crate) type Sink<'a> = &'a mut dyn FnMut(Cells, f64) -> Result<()>;

/// What stopped a format's reader, short of saying where.
#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("{0}")]
    Malformed(String),
    #[error(transparent)]
    Input(#[from] io::Error),
    /// Not the file's fault: the sink refused.
    #[error(transparent)]
    Sink(Error),
}

pub(super) type Parsed<T> = std::result::Result<T, Fault>;

macro_rules! malformed {
    ($($argument:tt)*) => { $crate::pattern::reader::Fault::Malformed(format!($($argument)*)) };
}
pub(super) use malformed;

pub(crate) struct Reader<'a> {
    pub header: Header,
    name: String,
    length: u64,
    lines: Lines<'a>,
    body: rle::Body,
}

impl<'a> Reader<'a> {
    pub fn open(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let file = File::open(path).map_err(|error| Error::File(format!("cannot read {name}: {error}")))?;
        let length = file.metadata().map_or(0, |metadata| metadata.len());
        Self::new(name, Box::new(BufReader::with_capacity(1 << 16, file)), length)
    }

    pub fn from_bytes(name: &str, bytes: &'a [u8]) -> Result<Self> {
        Self::new(name.to_owned(), Box::new(bytes), bytes.len() as u64)
    }

    /// `length` is only for telling progress, and is 0 if unknown.
    pub fn new(name: String, input: Box<dyn BufRead + 'a>, length: u64) -> Result<Self> {
        let mut lines = Lines::new(input);
        let (header, body) = rle::read_header(&mut lines).map_err(|fault| locate(fault, &name, lines.number))?;
        Ok(Self { header, name, length, lines, body })
    }

    pub fn rule(&self) -> Result<Rule> {
        self.header.rule().map_err(|error| invalid!("{}: {error}", self.name))
    }

    pub fn topology(&self) -> Result<Topology> {
        self.header.topology().map_err(|error| invalid!("{}: {error}", self.name))
    }

    /// Places the cells on `topology`. One that falls outside it is an error.
    pub fn read_cells(mut self, topology: Topology, sink: Sink) -> Result<()> {
        let corner = self.header.corner(topology);
        let mut canvas = Canvas { topology, corner, cells: Cells::new(), bytes_read: 0, length: self.length, sink };
        let read = self.body.read(&mut self.lines, &mut canvas).and_then(|()| canvas.flush());
        read.map_err(|fault| locate(fault, &self.name, self.lines.number))
    }
}

fn locate(fault: Fault, name: &str, line: u64) -> Error {
    match fault {
        Fault::Malformed(cause) => invalid!("{name}, line {}: {cause}", line.max(1)),
        Fault::Input(cause) => Error::File(format!("cannot read {name}: {cause}")),
        Fault::Sink(error) => error,
    }
}

/// Where a format's reader puts cells. It enforces the limits and passes them on in chunks.
pub(super) struct Canvas<'a> {
    topology: Topology,
    corner: Point,
    cells: Cells,
    pub bytes_read: u64,
    length: u64,
    sink: Sink<'a>,
}

impl Canvas<'_> {
    /// Brings a run of cells to life. `start` counts from the pattern's corner.
    pub fn run(&mut self, start: Point, length: i64) -> Parsed<()> {
        let start = Point::new(self.corner.x + start.x, self.corner.y + start.y);
        if !self.topology.extent().encloses(Rect::new(start.x, start.y, length, 1)) {
            let x = if self.topology.extent().contains(start) { self.topology.extent().right } else { start.x };
            return Err(malformed!("the live cell at ({x}, {}) lies outside the {}", start.y, self.topology));
        }
        let blocks = self.cells.block_count() as u64 + length as u64 / 64;
        let most = FREE_BLOCKS + self.bytes_read / 8;
        if blocks > most {
            return Err(malformed!(
                "the pattern is too large: 64 of its rows span more than {most} blocks of 64x64 cells"
            ));
        }
        self.cells.insert_run(start, length);
        Ok(())
    }

    /// To be called between rows. Passes the cells on if there are enough and a row of blocks is done.
    pub fn move_down(&mut self, from: i64, to: i64) -> Parsed<()> {
        let leaves_blocks = (self.corner.y + from) >> 6 != (self.corner.y + to) >> 6;
        if leaves_blocks && self.cells.block_count() >= CHUNK_BLOCKS { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Parsed<()> {
        let share = (self.bytes_read as f64 / self.length.max(1) as f64).min(1.0);
        (self.sink)(std::mem::take(&mut self.cells), share).map_err(Fault::Sink)
    }
}
