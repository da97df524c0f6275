//! Plays a film backwards. Life cannot be stepped that way, so all frames are made first, and kept compressed.

use std::io::{self, Read};

use flate2::Compression;
use flate2::bufread::{DeflateDecoder, DeflateEncoder};
use lifescope_core::error::{Result, invalid};
use lifescope_core::memory::MemoryBudget;

use super::encoders::Frames;

pub(super) fn reversed(frames: impl Frames, memory: &MemoryBudget) -> Result<impl Frames> {
    let mut kept = Vec::new();
    for pixels in frames {
        let packed = read_all(DeflateEncoder::new(&pixels?[..], Compression::fast()))?;
        let mut reservation = memory.reservation();
        reservation.resize_for(packed.len() as u64, "keeping the frames of a film that plays backwards")?;
        kept.push((reservation, packed));
    }
    Ok(kept.into_iter().rev().map(|(_, packed)| read_all(DeflateDecoder::new(&packed[..]))))
}

fn read_all(mut input: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.read_to_end(&mut bytes).map_err(|cause: io::Error| invalid!("cannot keep a frame: {cause}"))?;
    bytes.shrink_to_fit();
    Ok(bytes)
}
