//! Snapshots (`.lifescope`): packed blocks or a tree, for universes that text is too slow for.
//!
//! `docs/formats.md` gives the layout. Users keep these files, so every version must always open.

mod blocks;
mod nodes;

use std::io::{self, BufReader, BufWriter, Read, Write};

use flate2::Compression;
use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;
use lifescope_core::files::WriteResult;
use lifescope_core::grid::Point;
use serde::{Deserialize, Serialize};

use super::{Body, Parts};
use crate::canvas::Canvas;
use crate::fault::{Fault, Parsed, malformed};
use crate::input::Input;
use crate::lines::Lines;
use crate::{CarriedRule, Header, Metadata};

pub(super) const SIGNATURE: &[u8; 12] = b"\x89LIFESCOPE\r\n";
/// Blocks are still written as the first version, so that older programs can open them.
const BLOCKS_VERSION: u32 = 1;
const TREE_VERSION: u32 = 2;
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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rule_file: Option<String>,
}

fn damaged(cause: impl std::fmt::Display) -> Fault {
    malformed!("the snapshot is cut off or damaged ({cause})")
}

fn read_bytes<const N: usize>(input: &mut dyn Read) -> Parsed<[u8; N]> {
    let mut bytes = [0; N];
    input.read_exact(&mut bytes).map(|()| bytes).map_err(damaged)
}

pub(super) fn read_header(input: &mut Input) -> Parsed<(Header, Body)> {
    read_bytes::<{ SIGNATURE.len() }>(input)?;
    let version = u32::from_le_bytes(read_bytes(input)?);
    let read_cells = match version {
        BLOCKS_VERSION => blocks::read,
        TREE_VERSION => nodes::read,
        _ => return Err(malformed!("this snapshot has version {version}, and needs a newer Lifescope")),
    };
    let description = serde_json::from_reader(BufReader::new(GzDecoder::new(input).take(MAX_DESCRIPTION)));
    let Description { rule, generation, name, author, comments, rule_file } = description.map_err(damaged)?;
    let mut metadata = Metadata { name, author, comments, ..Metadata::default() };
    for text in metadata.name.iter_mut().chain(&mut metadata.author).chain(&mut metadata.comments) {
        *text = text.replace(char::is_control, " ");
    }
    let carried_rules = Vec::from_iter(rule_file.map(|text| CarriedRule { text, first_line: 1 }));
    let mut header =
        Header { metadata, rule, carried_rules, generation, position: Some(Point::default()), ..Header::default() };
    // A snapshot carries any rule file that it needs, so no other file may take the place of a built-in rule.
    if header.carried_rules.is_empty() {
        header.known_rule = header.rule().ok();
    }
    let body = move |lines: &mut Lines, canvas: &mut Canvas| {
        let input = &mut BufReader::with_capacity(BUFFER, GzDecoder::new(lines.rest()));
        read_cells(input, canvas)
    };
    Ok((header, Box::new(body)))
}

/// Reading on to the end verifies the checksum.
fn check_at_end(input: &mut dyn Read) -> Parsed<()> {
    let is_at_end = input.read(&mut [0]).map_err(damaged)? == 0;
    if is_at_end { Ok(()) } else { Err(damaged("a record is malformed")) }
}

pub(super) fn write(out: &mut dyn Write, header: &Header, parts: Parts) -> WriteResult {
    out.write_all(SIGNATURE)?;
    out.write_all(&if let Parts::Tree(_) = parts { TREE_VERSION } else { BLOCKS_VERSION }.to_le_bytes())?;
    let Metadata { name, author, comments, .. } = header.metadata.clone();
    let rule_file = header.rule_file().map(String::from);
    let description =
        Description { rule: header.rule.clone(), generation: header.generation, name, author, comments, rule_file };
    let mut member = GzEncoder::new(out, Compression::default());
    member.write_all(&serde_json::to_vec(&description).map_err(io::Error::from)?)?;

    let out = member.finish()?;
    let mut member = BufWriter::with_capacity(BUFFER, GzEncoder::new(out, Compression::fast()));
    match parts {
        Parts::Tree(tree) => nodes::write(&mut member, tree)?,
        Parts::Blocks(pieces) => {
            let planes = header.rule().map_or(MAX_PLANES.into(), |rule| rule.planes());
            for piece in pieces {
                blocks::write(&mut member, &piece?, planes)?;
            }
        }
    }
    // A record that begins with 0 marks the end.
    member.write_all(&[0])?;
    member.into_inner().map_err(io::IntoInnerError::into_error)?.finish()?;
    Ok(())
}
