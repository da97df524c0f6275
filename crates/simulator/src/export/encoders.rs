//! Encodes frames of pixels into a PNG, GIF or MP4 file.

use std::cmp::Reverse;
use std::io::{self, Write};
use std::path::Path;

use lifescope_core::colour::Colour;
use lifescope_core::error::{Result, invalid};
use lifescope_core::files::{WriteResult, write_atomically, write_atomically_by_name};
use lifescope_core::sorting::sort_by_key;
use rustc_hash::{FxHashMap, FxHashSet};

use super::ffmpeg::write_mp4;

const MAX_RATE: u16 = 240;
/// Browsers slow down a GIF that is faster than this.
const MAX_GIF_RATE: u16 = 50;
const MAX_GIF_COLOURS: usize = 256;
const EXACT_GIF_COLOURS: usize = 16;

/// Each frame is rows of red, green and blue.
pub(super) trait Frames: ExactSizeIterator<Item = Result<Vec<u8>>> {}

impl<T: ExactSizeIterator<Item = Result<Vec<u8>>>> Frames for T {}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    /// A PNG is animated if there are several frames.
    Png,
    Gif,
    Mp4,
}

impl Medium {
    pub fn for_path(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::Png);
        }
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        match extension.as_str() {
            "png" => Ok(Self::Png),
            "gif" => Ok(Self::Gif),
            "mp4" => Ok(Self::Mp4),
            _ => Err(invalid!("cannot tell what to make of {}: end the name in .png, .gif or .mp4", path.display())),
        }
    }

    /// A rate is in frames a second.
    pub fn check_rate(self, rate: u16) -> Result<()> {
        let (kind, most) = if self == Self::Gif { ("GIF", MAX_GIF_RATE) } else { ("film", MAX_RATE) };
        if !(1..=most).contains(&rate) {
            return Err(invalid!("a {kind} can have 1 to {most} frames a second, and not {rate}"));
        }
        Ok(())
    }

    pub(super) fn write(self, path: &Path, size: [u32; 2], rate: u16, frames: impl Frames) -> Result<()> {
        match self {
            Self::Png => write_atomically(path, |file| write_png(file, size, rate, frames)),
            Self::Gif => write_atomically(path, |file| write_gif(file, size, rate, frames)),
            Self::Mp4 => write_atomically_by_name(path, |draft| write_mp4(draft, size, rate, frames)),
        }
    }
}

fn write_png(file: &mut dyn Write, [width, height]: [u32; 2], rate: u16, frames: impl Frames) -> WriteResult {
    let mut encoder = png::Encoder::new(file, width, height);
    encoder.set_color(png::ColorType::Rgb);
    if frames.len() > 1 {
        encoder.set_animated(frames.len() as u32, 0).map_err(io::Error::from)?;
        encoder.set_frame_delay(1, rate).map_err(io::Error::from)?;
    }
    let mut writer = encoder.write_header().map_err(io::Error::from)?;
    for frame in frames {
        writer.write_image_data(&frame?).map_err(io::Error::from)?;
    }
    Ok(writer.finish().map_err(io::Error::from)?)
}

fn write_gif(file: &mut dyn Write, size: [u32; 2], rate: u16, frames: impl Frames) -> WriteResult {
    let [width, height] = size.map(|side| side as u16);
    let mut encoder = gif::Encoder::new(file, width, height, &[]).map_err(io::Error::other)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
    // GIF counts in hundredths of a second. Rounding each frame's start keeps the whole film in time.
    let start_of = |frame: u64| 100 * frame / u64::from(rate);
    for (index, pixels) in (0..).zip(frames) {
        let delay = (start_of(index + 1) - start_of(index)) as u16;
        let (palette, indices) = indexed(pixels?.as_chunks().0);
        let frame = gif::Frame::from_palette_pixels(width, height, indices, palette.into_flattened(), None);
        encoder.write_frame(&gif::Frame { delay, ..frame }).map_err(io::Error::other)?;
    }
    encoder.into_inner().map_err(io::Error::other)?;
    Ok(())
}

/// Returns a palette, and the nearest of its colours for each pixel. A frame is a few colours and blends of them. This
/// keeps the commonest exact, which a general quantiser would not.
fn indexed(pixels: &[[u8; 3]]) -> (Vec<[u8; 3]>, Vec<u8>) {
    let runs = || pixels.chunk_by(|a, b| a == b);
    let mut counts: FxHashMap<[u8; 3], usize> = FxHashMap::default();
    for run in runs() {
        *counts.entry(run[0]).or_default() += run.len();
    }
    let mut palette = Vec::from_iter(counts.keys().copied());
    sort_by_key(&mut palette, |colour| (Reverse(counts[colour]), *colour));
    // Of colours that differ only in their low bits, the commonest stands for all, so that a rare hue keeps its place.
    for low_bits in 1..8 {
        if palette.len() > MAX_GIF_COLOURS {
            let blends = palette.split_off(EXACT_GIF_COLOURS);
            let mut seen = FxHashSet::default();
            palette.extend(blends.into_iter().filter(|colour| seen.insert(colour.map(|part| part >> low_bits))));
        }
    }
    let nearest = |colour: [u8; 3]| {
        (0..palette.len()).min_by_key(|&index| Colour(palette[index]).distance(Colour(colour))).unwrap_or(0) as u8
    };
    let index_of: FxHashMap<[u8; 3], u8> = counts.into_keys().map(|colour| (colour, nearest(colour))).collect();
    let indices = runs().flat_map(|run| std::iter::repeat_n(index_of[&run[0]], run.len())).collect();
    (palette, indices)
}

#[test]
fn a_gif_keeps_a_rare_hue_beside_many_common_shades() {
    let shades = (0..2000u32).map(|shade| [(shade % 10) as u8, (shade / 10) as u8, 90]);
    let pixels = Vec::from_iter(shades.flat_map(|shade| [shade; 2]).chain([[255, 150, 0]]));
    let (palette, indices) = indexed(&pixels);
    assert!(palette.len() <= MAX_GIF_COLOURS);
    assert_eq!(palette[usize::from(indices[4000])], [255, 150, 0]);
}
