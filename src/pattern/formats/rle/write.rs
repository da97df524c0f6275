//! Writes extended RLE, which keeps the position and the generation.

use std::io::{self, Write};

use crate::atomic_file::WriteResult;
use crate::grid::{Point, Run};
use crate::pattern::Header;
use crate::pattern::formats::{Runs, safe_lines};

const LINE_WIDTH: usize = 70;

pub(in crate::pattern) fn write(out: &mut dyn Write, header: &Header, runs: Runs) -> WriteResult {
    let corner = header.position.unwrap_or_default();
    write_header(out, header, corner)?;
    let has_many_states = header.has_many_states();
    let mut body = Encoder { out, line: Vec::new(), has_many_states, left: corner.x, at: corner, live: 0, state: 1 };
    runs(&mut |run| body.run(run))?;
    Ok(body.finish()?)
}

fn write_header(out: &mut dyn Write, header: &Header, corner: Point) -> io::Result<()> {
    if header.position.is_some() || header.generation > 0 {
        let generation = if header.generation > 0 { format!(" Gen={}", header.generation) } else { String::new() };
        writeln!(out, "#CXRLE Pos={},{}{generation}", corner.x, corner.y)?;
    }
    let about = &header.about;
    let titles =
        [("N", &about.name), ("O", &about.author)].into_iter().filter_map(|(tag, text)| Some((tag, text.as_ref()?)));
    for (mut tag, text) in titles.chain(about.comments.iter().map(|comment| ("C", comment))) {
        for line in safe_lines(text) {
            writeln!(out, "{}", format!("#{tag} {line}").trim_end())?;
            tag = "C";
        }
    }
    let [width, height] = header.size;
    writeln!(out, "x = {width}, y = {height}, rule = {}", header.rule.as_deref().unwrap_or("B3/S23"))
}

struct Encoder<'a> {
    out: &'a mut dyn Write,
    line: Vec<u8>,
    has_many_states: bool,
    left: i64,
    /// The cell after the last live one.
    at: Point,
    /// Live cells not yet written, since the run may go on in the next word.
    live: i64,
    state: u8,
}

impl Encoder<'_> {
    fn run(&mut self, Run { start, length, state }: Run) -> io::Result<()> {
        if start != self.at || state != self.state {
            self.flush_live()?;
            self.item(start.y - self.at.y, b"$")?;
            let gap = start.x - if start.y == self.at.y { self.at.x } else { self.left };
            self.item(gap, if self.has_many_states { b"." } else { b"b" })?;
        }
        (self.live, self.state) = (self.live + length, state);
        self.at = Point::new(start.x + length, start.y);
        Ok(())
    }

    fn flush_live(&mut self) -> io::Result<()> {
        let (live, high, letter) =
            (std::mem::take(&mut self.live), (self.state - 1) / 24, b'A' + (self.state - 1) % 24);
        match high {
            _ if !self.has_many_states => self.item(live, b"o"),
            0 => self.item(live, &[letter]),
            _ => self.item(live, &[b'o' + high, letter]),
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
