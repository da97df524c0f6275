//! Writes extended RLE, which keeps the position and the generation.

use std::io::{self, Write};

use lifescope_core::files::WriteResult;
use lifescope_core::grid::{Point, Run};

use super::body::CAPITALS;
use crate::Header;
use crate::codecs::{Runs, placement, safe_lines};

const LINE_WIDTH: usize = 70;

pub fn write(out: &mut dyn Write, header: &Header, runs: Runs) -> WriteResult {
    let corner = header.position.unwrap_or_default();
    write_header(out, header, corner)?;
    let has_many_states = header.has_many_states();
    let mut body = Encoder { out, line: Vec::new(), has_many_states, left: corner.x, at: corner, live: 0, state: 1 };
    runs(&mut |run| body.run(run))?;
    body.finish()?;
    if let Some(rule_file) = header.rule_file() {
        write!(out, "\n{rule_file}")?;
    }
    Ok(())
}

fn write_header(out: &mut dyn Write, header: &Header, corner: Point) -> io::Result<()> {
    if header.position.is_some() || header.generation > 0 {
        writeln!(out, "#CXRLE {}", placement::fields(corner, header.generation))?;
    }
    let metadata = &header.metadata;
    if let Some(name) = &metadata.name {
        write_comment(out, "N", name)?;
    }
    if let Some(author) = &metadata.author {
        write_comment(out, "O", author)?;
    }
    for comment in &metadata.comments {
        write_comment(out, "C", comment)?;
    }
    let [width, height] = header.size;
    writeln!(out, "x = {width}, y = {height}, rule = {}", header.rule.as_deref().unwrap_or("B3/S23"))
}

/// A text that is too long for one line goes on as ordinary comments.
fn write_comment(out: &mut dyn Write, mut tag: &str, text: &str) -> io::Result<()> {
    for piece in safe_lines(text) {
        let line = format!("#{tag} {piece}");
        writeln!(out, "{}", line.trim_end())?;
        tag = "C";
    }
    Ok(())
}

struct Encoder<'a> {
    out: &'a mut dyn Write,
    line: Vec<u8>,
    has_many_states: bool,
    left: i64,
    /// This is the cell after the last live one.
    at: Point,
    /// This many live cells are not yet written, since the run may go on in the next word.
    live: i64,
    state: u8,
}

impl Encoder<'_> {
    fn run(&mut self, Run { start, length, state }: Run) -> io::Result<()> {
        if start != self.at || state != self.state {
            self.flush_live()?;
            self.item(start.y - self.at.y, b"$")?;
            let gap_start = if start.y == self.at.y { self.at.x } else { self.left };
            let dead = if self.has_many_states { b"." } else { b"b" };
            self.item(start.x - gap_start, dead)?;
        }
        self.live += length;
        self.state = state;
        self.at = Point::new(start.x + length, start.y);
        Ok(())
    }

    fn flush_live(&mut self) -> io::Result<()> {
        let live = std::mem::take(&mut self.live);
        if !self.has_many_states {
            return self.item(live, b"o");
        }
        let capital = b'A' + (self.state - 1) % CAPITALS;
        match (self.state - 1) / CAPITALS {
            0 => self.item(live, &[capital]),
            high => self.item(live, &[b'o' + high, capital]),
        }
    }

    #[inline]
    fn item(&mut self, count: i64, symbol: &[u8]) -> io::Result<()> {
        let before = self.line.len();
        match count {
            0 => return Ok(()),
            1 => {}
            2..=9 => self.line.push(b'0' + count as u8),
            _ => write!(self.line, "{count}")?,
        }
        self.line.extend_from_slice(symbol);
        if self.line.len() > LINE_WIDTH {
            self.out.write_all(&self.line[..before])?;
            self.out.write_all(b"\n")?;
            self.line.drain(..before);
        }
        Ok(())
    }

    fn finish(mut self) -> io::Result<()> {
        self.flush_live()?;
        self.item(1, b"!")?;
        self.out.write_all(&self.line)?;
        writeln!(self.out)
    }
}
