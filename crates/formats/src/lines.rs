//! Splits a stream into lines, whatever their endings, without holding more than one. Once a pattern
//! has begun, the lines end with the code block that it is in.

use std::io::{self, BufRead, BufReader, Read, Seek};

use super::fault::{Parsed, malformed};
use super::input::spooled;
use super::tags::CodeBlock;

/// A longer line comes in several pieces.
const MAX_PIECE: usize = 1 << 20;
/// What is read with the header is kept in memory, and may take this many bytes.
const MAX_PREAMBLE: u64 = 1 << 24;
/// Each line before the cells is looked at closely, so very short ones would take seconds to fill the preamble.
const MAX_PREAMBLE_LINES: u64 = 1_000_000;

enum Stage {
    BeforePattern,
    InPattern(CodeBlock),
    AfterClosingTag,
}

pub(super) struct Lines<'a> {
    input: Box<dyn BufRead + 'a>,
    piece: Vec<u8>,
    /// Lines are numbered from 1, and this is the current one.
    pub number: u64,
    /// This is true if the current piece carries on from the one before.
    pub continued: bool,
    /// This is true if the current line begins with `#` or `!`.
    pub is_comment: bool,
    pub follows_blank_line: bool,
    /// Bytes and lines are counted from where the search for a pattern began.
    bytes_read: u64,
    lines_read: u64,
    repeat: bool,
    /// This byte ended the current piece, unless the piece stops short of a line ending.
    ending: Option<u8>,
    stage: Stage,
    /// Recognises the header of any format. It is passed in, so that no format need know the others.
    is_header: fn(&str) -> bool,
}

impl<'a> Lines<'a> {
    pub fn new(input: Box<dyn BufRead + 'a>, is_header: fn(&str) -> bool) -> Self {
        Self {
            input,
            piece: Vec::new(),
            number: 0,
            continued: false,
            is_comment: false,
            follows_blank_line: false,
            bytes_read: 0,
            lines_read: 0,
            repeat: false,
            ending: Some(b'\n'),
            stage: Stage::BeforePattern,
            is_header,
        }
    }

    /// Moves to the next line, or to the next piece of a very long one. Returns false at the end.
    pub fn advance(&mut self) -> io::Result<bool> {
        if self.repeat {
            self.repeat = false;
            return Ok(true);
        }
        if matches!(self.stage, Stage::AfterClosingTag) || !self.read_piece()? {
            return Ok(false);
        }
        if !self.continued {
            self.number += 1;
            self.lines_read += 1;
            self.is_comment = matches!(self.trimmed(), [b'#' | b'!', ..]);
        }
        if let Stage::InPattern(block) = self.stage
            && let Some(end) = block.end_in(&self.piece, self.is_comment)
        {
            self.piece.truncate(end);
            self.stage = Stage::AfterClosingTag;
        }
        Ok(true)
    }

    fn read_piece(&mut self) -> io::Result<bool> {
        if self.ending == Some(b'\r') && self.input.fill_buf()?.first() == Some(&b'\n') {
            self.input.consume(1);
        }
        self.continued = self.ending.is_none();
        self.follows_blank_line = self.trimmed().is_empty();
        self.ending = None;
        self.piece.clear();
        while self.ending.is_none() && self.piece.len() < MAX_PIECE {
            let available = self.input.fill_buf()?;
            if available.is_empty() {
                break;
            }
            let available = &available[..available.len().min(MAX_PIECE)];
            let length = memchr::memchr2(b'\n', b'\r', available).unwrap_or(available.len());
            self.ending = available.get(length).copied();
            self.piece.extend_from_slice(&available[..length]);
            let used = length + usize::from(self.ending.is_some());
            self.input.consume(used);
            self.bytes_read += used as u64;
        }
        Ok(self.ending.is_some() || !self.piece.is_empty())
    }

    /// Advances among lines that are held in memory.
    pub fn advance_in_preamble(&mut self) -> Parsed<bool> {
        if self.bytes_read > MAX_PREAMBLE {
            return Err(malformed!("there is no end to the header within {} MiB", MAX_PREAMBLE >> 20));
        }
        if self.lines_read > MAX_PREAMBLE_LINES {
            return Err(malformed!("there is no end to the header within {MAX_PREAMBLE_LINES} lines"));
        }
        Ok(self.advance()?)
    }

    /// Returns what has not been read, for a format that has no lines.
    pub fn rest(&mut self) -> &mut dyn BufRead {
        &mut self.input
    }

    /// Lets `look` read the lines that follow, which are then still to be read.
    pub fn look_ahead<T>(&mut self, look: impl FnOnce(&mut Lines) -> Parsed<T>) -> Parsed<T> {
        let mut spool = spooled(&mut self.input, u64::MAX)?;
        let mut ahead = Lines::new(Box::new(BufReader::new(&mut spool)), self.is_header);
        ahead.number = self.number;
        ahead.ending = self.ending;
        let seen = look(&mut ahead)?;
        drop(ahead);
        spool.rewind()?;
        self.input = Box::new(BufReader::new(spool));
        Ok(seen)
    }

    /// Makes the next advance stay on this line.
    pub fn repeat(&mut self) {
        self.repeat = true;
    }

    /// Goes back to read `text`, which begins on line `number` and ends where the current piece does.
    pub fn begin_pattern(&mut self, number: u64, text: String, block: CodeBlock) {
        self.put_back(number, text.into_bytes());
        self.stage = Stage::InPattern(block);
        self.bytes_read = 0;
        self.lines_read = 0;
    }

    /// Makes `text` the next to be read. It begins on line `number`, and ends where the current piece does.
    pub fn put_back(&mut self, number: u64, mut text: Vec<u8>) {
        text.extend(self.ending);
        let rest = std::mem::replace(&mut self.input, Box::new(io::empty()));
        self.input = Box::new(io::Cursor::new(text).chain(rest));
        self.number = number.saturating_sub(1);
        self.ending = Some(b'\n');
    }

    /// Goes on to whatever follows the pattern, and returns whether a closing tag has ended it.
    pub fn end_pattern(&mut self) -> bool {
        self.bytes_read = 0;
        self.lines_read = 0;
        matches!(std::mem::replace(&mut self.stage, Stage::BeforePattern), Stage::AfterClosingTag)
    }

    /// Tells whether the current line can only be the start of a pattern.
    pub fn is_header(&self) -> bool {
        (self.is_header)(&self.text())
    }

    fn without_byte_order_mark(&self) -> &[u8] {
        self.piece.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.piece)
    }

    /// Returns the current piece with its indentation.
    pub fn untrimmed_text(&self) -> String {
        printable(self.without_byte_order_mark())
    }

    pub fn text(&self) -> String {
        printable(self.trimmed()).trim().to_owned()
    }

    /// Returns the current piece without indentation, the `>` of a quotation, trailing blanks or a byte-order mark.
    pub fn trimmed(&self) -> &[u8] {
        let mut line = self.without_byte_order_mark().trim_ascii();
        while let [b'>', quoted @ ..] = line {
            line = quoted.trim_ascii_start();
        }
        line
    }
}

/// Returns `text` without indentation, the `>` of a quotation or trailing blanks.
pub(super) fn unquoted(text: &str) -> &str {
    text.trim_start_matches(|letter: char| letter == '>' || letter.is_whitespace()).trim_end()
}

/// Returns the start of a line, for a message.
pub(super) fn excerpt(line: &[u8]) -> String {
    printable(line).chars().take(30).collect()
}

/// Makes spaces of control characters. The bytes have been decoded, but a very long line may be cut within a character.
fn printable(bytes: &[u8]) -> String {
    let text = String::from_iter(bytes.utf8_chunks().map(|chunk| chunk.valid()));
    text.replace(|letter: char| letter.is_control() || letter == '\u{a0}', " ")
}

pub(super) fn starts_with_in_any_case(text: &str, prefix: &str) -> bool {
    text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}
