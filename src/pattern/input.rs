//! Undoes whatever a pattern is wrapped in: gzip, and UTF-16.

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Read};
use std::rc::Rc;

const BUFFER: usize = 1 << 16;
/// A gzip stream may give this many bytes, and [`MAX_RATIO`] more for each of its own.
const FREE_BYTES: u64 = 1 << 26;
const MAX_RATIO: u64 = 100;
/// This much of a gzip file is expanded at once, so that a bomb is refused before its cells take time and memory.
const LOOK_AHEAD: u64 = 1 << 20;

pub(super) type Input<'a> = Box<dyn BufRead + 'a>;

/// How many bytes of the file itself have been read.
pub(super) type Odometer = Rc<Cell<u64>>;

struct Counted<R>(R, Odometer);

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&count| self.1.set(self.1.get() + count as u64))
    }
}

struct Inflated<R> {
    decoder: flate2::bufread::MultiGzDecoder<R>,
    produced: u64,
    consumed: Odometer,
}

impl<R: BufRead> Read for Inflated<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self
            .decoder
            .read(buffer)
            .map_err(|cause| io::Error::other(format!("the gzip data is cut off or damaged ({cause})")))?;
        self.produced += count as u64;
        if self.produced > FREE_BYTES + MAX_RATIO * self.consumed.get() {
            return Err(io::Error::other(format!(
                "the gzip data expands more than {MAX_RATIO} times; unpack it first if that is intended"
            )));
        }
        Ok(count)
    }
}

/// The contents, and whether they were compressed.
pub(super) fn unpack<'a>(file: impl Read + 'a, odometer: &Odometer) -> io::Result<(Input<'a>, bool)> {
    let input = buffered(Counted(file, odometer.clone()))?;
    if !input.get_ref().get_ref().0.get_ref().starts_with(&[0x1f, 0x8b]) {
        return Ok((Box::new(input), false));
    }
    let decoder = flate2::bufread::MultiGzDecoder::new(input);
    let (mut inflated, mut start) = (Inflated { decoder, produced: 0, consumed: odometer.clone() }, Vec::new());
    while odometer.get() < LOOK_AHEAD && inflated.by_ref().take(BUFFER as u64).read_to_end(&mut start)? > 0 {}
    Ok((Box::new(buffered(io::Cursor::new(start).chain(inflated))?), true))
}

/// A reader whose first `fill_buf` holds enough to recognise a format, even from a slow pipe.
fn buffered<R: Read>(mut input: R) -> io::Result<BufReader<io::Chain<io::Cursor<Vec<u8>>, R>>> {
    let mut start = Vec::new();
    input.by_ref().take(16).read_to_end(&mut start)?;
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
