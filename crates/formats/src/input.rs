//! Unpacks gzip, and holds input that has to be read twice.

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::rc::Rc;

use lifescope_core::platform::fs::{Spool, new_spool};
use lifescope_core::platform::threads::yield_now;
use lifescope_core::text::decoded;

const BUFFER: usize = 1 << 16;
const GZIP_SIGNATURE: [u8; 2] = [0x1f, 0x8b];
/// This many bytes are enough to recognise any binary format.
pub(super) const SIGNATURE_LENGTH: usize = 512;
/// This much of a gzip file is expanded at once, so that a bomb is refused before its cells take time and memory.
const BATCH: u64 = 1 << 20;
const MAX_EXPANDED_BATCH: u64 = 100 << 20;

pub(super) type Input<'a> = Box<dyn BufRead + 'a>;

/// Counts how many bytes of the file itself have been read.
pub(super) type BytesRead = Rc<Cell<u64>>;

struct Counted<R> {
    input: R,
    bytes_read: BytesRead,
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        yield_now();
        let count = self.input.read(buffer)?;
        self.bytes_read.set(self.bytes_read.get() + count as u64);
        Ok(count)
    }
}

struct Inflated<R> {
    decoder: flate2::bufread::MultiGzDecoder<R>,
    batch: Spool,
    bytes_read: BytesRead,
}

impl<R: BufRead> Inflated<R> {
    fn expand_batch(&mut self) -> io::Result<()> {
        let damaged = |cause| io::Error::other(format!("the gzip data is cut off or damaged ({cause})"));
        let end = self.bytes_read.get() + BATCH;
        let mut part = Vec::new();
        let mut expanded = 0;
        self.batch = new_spool();
        while self.bytes_read.get() < end
            && self.decoder.by_ref().take(BUFFER as u64).read_to_end(&mut part).map_err(damaged)? > 0
        {
            expanded += part.len() as u64;
            if expanded > MAX_EXPANDED_BATCH {
                return Err(io::Error::other(format!(
                    "a MiB of the gzip data expands to more than {} MiB; unpack it first if that is intended",
                    MAX_EXPANDED_BATCH >> 20
                )));
            }
            self.batch.write_all(&part)?;
            part.clear();
        }
        self.batch.rewind()
    }
}

impl<R: BufRead> Read for Inflated<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        yield_now();
        match self.batch.read(buffer)? {
            0 if !buffer.is_empty() => self.expand_batch().and_then(|()| self.batch.read(buffer)),
            count => Ok(count),
        }
    }
}

/// Returns the contents, and whether they were compressed.
pub(super) fn unpack<'a>(file: impl Read + 'a, bytes_read: &BytesRead) -> io::Result<(Input<'a>, bool)> {
    let input = buffered(Counted { input: file, bytes_read: bytes_read.clone() })?;
    let (start, _) = input.get_ref().get_ref();
    if !start.get_ref().starts_with(&GZIP_SIGNATURE) {
        return Ok((Box::new(input), false));
    }
    let decoder = flate2::bufread::MultiGzDecoder::new(input);
    let inflated = Inflated { decoder, batch: new_spool(), bytes_read: bytes_read.clone() };
    Ok((Box::new(buffered(inflated)?), true))
}

/// Makes a reader whose first `fill_buf` holds enough to recognise a format, even from a slow pipe.
fn buffered<R: Read>(mut input: R) -> io::Result<BufReader<io::Chain<io::Cursor<Vec<u8>>, R>>> {
    let mut start = Vec::new();
    input.by_ref().take(SIGNATURE_LENGTH as u64).read_to_end(&mut start)?;
    Ok(BufReader::with_capacity(BUFFER, io::Cursor::new(start).chain(input)))
}

pub(super) fn as_text(input: Input) -> Input {
    Box::new(BufReader::with_capacity(BUFFER, decoded(input)))
}

/// Copies all of `input` to where it can be read again, and fails as soon as that is more than `limit` bytes.
pub(super) fn spooled(input: impl Read, limit: u64) -> io::Result<Spool> {
    let mut spool = new_spool();
    check_length(io::copy(&mut input.take(limit.saturating_add(1)), &mut spool)?, limit)?;
    spool.rewind()?;
    Ok(spool)
}

/// Reads a text of at most `limit` bytes.
pub(super) fn whole_text(input: impl Read, limit: u64) -> io::Result<String> {
    let text = io::read_to_string(decoded(input).take(limit + 1))?;
    check_length(text.len() as u64, limit).map(|()| text)
}

fn check_length(length: u64, limit: u64) -> io::Result<()> {
    if length > limit { Err(io::Error::other(format!("it passes the limit of {} MiB", limit >> 20))) } else { Ok(()) }
}
