//! Snapshots (`.lifescope`): packed blocks, for universes that text is too slow for.
//!
//! `docs/formats.md` gives the layout. Users keep these files, so version 1 must always open.

use std::io::{self, BufReader, BufWriter, Read, Write};

use flate2::bufread::GzDecoder;
use flate2::{Compression, write::GzEncoder};
use serde::{Deserialize, Serialize};

use super::Body;
use crate::atomic_file::WriteResult;
use crate::error::Result;
use crate::grid::{Bitmap, Bits, Cells, Point, Rect};
use crate::pattern::canvas::Canvas;
use crate::pattern::fault::{Fault, Parsed, malformed};
use crate::pattern::input::Input;
use crate::pattern::lines::Lines;
use crate::pattern::{About, Header};

pub(super) const SIGNATURE: &[u8; 12] = b"\x89LIFESCOPE\r\n";
const VERSION: u32 = 1;
const MAX_DESCRIPTION: u64 = 1 << 26;
const BUFFER: usize = 1 << 16;
/// A state is a byte, and a block has a plane for each bit of it that is used.
const MAX_PLANES: u8 = 8;

#[derive(Serialize, Deserialize)]
struct Description {
    rule: Option<String>,
    generation: u64,
    name: Option<String>,
    author: Option<String>,
    comments: Vec<String>,
}

fn damaged(cause: impl std::fmt::Display) -> Fault {
    malformed!("the snapshot is cut off or damaged ({cause})")
}

fn read_bytes<const N: usize>(input: &mut impl Read) -> Parsed<[u8; N]> {
    let mut bytes = [0; N];
    input.read_exact(&mut bytes).map(|()| bytes).map_err(damaged)
}

pub(super) fn read_header(input: &mut Input) -> Parsed<(Header, Body)> {
    read_bytes::<{ SIGNATURE.len() }>(input)?;
    let version = u32::from_le_bytes(read_bytes(input)?);
    if version != VERSION {
        return Err(malformed!("this snapshot has version {version}, and needs a newer Lifescope"));
    }
    let description = serde_json::from_reader(BufReader::new(GzDecoder::new(input).take(MAX_DESCRIPTION)));
    let Description { rule, generation, name, author, comments } = description.map_err(damaged)?;
    let mut about = About { name, author, comments, ..About::default() };
    for text in about.name.iter_mut().chain(&mut about.author).chain(&mut about.comments) {
        *text = text.replace(char::is_control, " ");
    }
    let header = Header { about, rule, generation, position: Some(Point::default()), size: [0; 2] };
    Ok((header, Box::new(read_blocks)))
}

fn read_blocks(lines: &mut Lines, canvas: &mut Canvas) -> Parsed<()> {
    let input = &mut BufReader::with_capacity(BUFFER, GzDecoder::new(lines.rest()));
    while let [plane_count @ 1..=MAX_PLANES] = read_bytes(input)? {
        let x = i64::from_le_bytes(read_bytes(input)?);
        let y = i64::from_le_bytes(read_bytes(input)?);
        let corner = Point::new(x, y);
        if !Rect::EVERYTHING.contains(corner) {
            return Err(damaged("a block lies off the plane"));
        }
        let planes = (0..plane_count).map(|_| read_plane(input, corner)).collect::<Parsed<_>>()?;
        canvas.add(Cells::from_planes(planes))?;
    }
    // Reading on to the end verifies the checksum.
    let is_at_end = input.read(&mut [0]).map_err(damaged)? == 0;
    if is_at_end { Ok(()) } else { Err(damaged("a block is malformed")) }
}

/// Reads one bit of each cell in a block of 64×64.
fn read_plane(input: &mut impl Read, corner: Point) -> Parsed<Bits> {
    let bytes = read_bytes(input)?;
    let words = bytemuck::cast::<[u8; 512], [u64; 64]>(bytes).map(u64::from_le);
    let mut plane = Bits::default();
    plane.insert_bitmap(Bitmap { corner, words_per_row: 1, words: &words }, Rect::EVERYTHING);
    Ok(plane)
}

pub(super) fn write(out: &mut dyn Write, header: &Header, strips: impl Iterator<Item = Result<Cells>>) -> WriteResult {
    out.write_all(SIGNATURE)?;
    out.write_all(&VERSION.to_le_bytes())?;
    let About { name, author, comments, .. } = header.about.clone();
    let description = Description { rule: header.rule.clone(), generation: header.generation, name, author, comments };
    let mut member = GzEncoder::new(out, Compression::default());
    member.write_all(&serde_json::to_vec(&description).map_err(io::Error::from)?)?;

    let out = member.finish()?;
    let mut member = BufWriter::with_capacity(BUFFER, GzEncoder::new(out, Compression::fast()));
    let count = header.rule().map_or(MAX_PLANES.into(), |rule| rule.planes());
    for strip in strips {
        let strip = strip?;
        let planes = Vec::from_iter((0..count).map(|plane| strip.plane(plane)));
        for Bitmap { corner, .. } in strip.positions().bitmaps() {
            member.write_all(&[count as u8])?;
            member.write_all([corner.x, corner.y].map(i64::to_le_bytes).as_flattened())?;
            for plane in &planes {
                let rows = plane.block_at(corner).map(u64::to_le_bytes);
                member.write_all(rows.as_flattened())?;
            }
        }
    }
    // A block with no planes marks the end.
    member.write_all(&[0])?;
    member.into_inner().map_err(io::IntoInnerError::into_error)?.finish()?;
    Ok(())
}
