//! Undoes whatever a pattern is wrapped in: gzip, and UTF-16.

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Read};
use std::rc::Rc;

use crate::platform::threads::take_turns;

const BUFFER: usize = 1 << 16;
const GZIP_SIGNATURE: [u8; 2] = [0x1f, 0x8b];
/// This many bytes are enough to recognise any binary format or encoding.
const SIGNATURE_LENGTH: u64 = 16;
/// This much of a gzip file is expanded at once, so that a bomb is refused before its cells take time and memory.
const BATCH: u64 = 1 << 20;
const MAX_EXPANDED_BATCH: usize = 100 << 20;

pub(super) type Input<'a> = Box<dyn BufRead + 'a>;

/// Counts how many bytes of the file itself have been read.
pub(super) type BytesRead = Rc<Cell<u64>>;

struct Counted<R> {
    input: R,
    bytes_read: BytesRead,
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        take_turns();
        let count = self.input.read(buffer)?;
        self.bytes_read.set(self.bytes_read.get() + count as u64);
        Ok(count)
    }
}

struct Inflated<R> {
    decoder: flate2::bufread::MultiGzDecoder<R>,
    batch: io::Cursor<Vec<u8>>,
    bytes_read: BytesRead,
}

impl<R: BufRead> Inflated<R> {
    fn expand_batch(&mut self) -> io::Result<()> {
        let damaged = |cause| io::Error::other(format!("the gzip data is cut off or damaged ({cause})"));
        self.batch.set_position(0);
        let end = self.bytes_read.get() + BATCH;
        let batch = self.batch.get_mut();
        batch.clear();
        loop {
            let expanded = self.decoder.by_ref().take(BUFFER as u64).read_to_end(batch).map_err(damaged)?;
            if expanded == 0 {
                break;
            }
            if batch.len() > MAX_EXPANDED_BATCH {
                return Err(io::Error::other(format!(
                    "a MiB of the gzip data expands to more than {} MiB; unpack it first if that is intended",
                    MAX_EXPANDED_BATCH >> 20
                )));
            }
            if self.bytes_read.get() >= end {
                break;
            }
        }
        Ok(())
    }
}

impl<R: BufRead> Read for Inflated<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        take_turns();
        if self.batch.fill_buf()?.is_empty() {
            self.expand_batch()?;
        }
        self.batch.read(buffer)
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
    let inflated = Inflated { decoder, batch: io::Cursor::default(), bytes_read: bytes_read.clone() };
    Ok((Box::new(buffered(inflated)?), true))
}

/// Makes a reader whose first `fill_buf` holds enough to recognise a format, even from a slow pipe.
fn buffered<R: Read>(mut input: R) -> io::Result<BufReader<io::Chain<io::Cursor<Vec<u8>>, R>>> {
    let mut start = Vec::new();
    input.by_ref().take(SIGNATURE_LENGTH).read_to_end(&mut start)?;
    Ok(BufReader::with_capacity(BUFFER, io::Cursor::new(start).chain(input)))
}

/// Text in UTF-16, with or without a byte-order mark, becomes UTF-8. Other bytes pass unchanged.
pub(super) fn as_text(mut input: Input) -> io::Result<Input> {
    let encoding = match input.fill_buf()? {
        [0xff, 0xfe, ..] | [1..0x80, 0, 1..0x80, 0, ..] => encoding_rs::UTF_16LE,
        [0xfe, 0xff, ..] | [0, 1..0x80, 0, 1..0x80, ..] => encoding_rs::UTF_16BE,
        _ => return Ok(input),
    };
    let decoder = encoding_rs_io::DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(input);
    Ok(Box::new(BufReader::with_capacity(BUFFER, decoder)))
}

/// Reads all of `input`, and fails as soon as that is more than `limit` bytes.
pub(super) fn read_at_most(input: impl Read, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if input.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        return Err(io::Error::other(format!("it passes the limit of {} MiB", limit >> 20)));
    }
    Ok(bytes)
}

/// Reads a text of at most `limit` bytes.
pub(super) fn whole_text(input: impl Read, limit: u64) -> io::Result<String> {
    let bytes = read_at_most(as_text(Box::new(buffered(input)?))?, limit)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
