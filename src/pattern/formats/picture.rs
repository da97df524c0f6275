//! PNG and JPEG pictures, a cell to a pixel. Dark is alive, and transparent is dead.

use std::io::{Cursor, Read};

use image::{DynamicImage, GrayImage, ImageDecoder, ImageReader};

use super::Body;
use crate::grid::Point;
use crate::pattern::Header;
use crate::pattern::canvas::{Canvas, Halftone};
use crate::pattern::fault::{Parsed, malformed};
use crate::pattern::input::Input;
use crate::pattern::lines::Lines;
use crate::platform::threads::take_turns;

const MAX_PIXELS: u64 = 1 << 26;
const MAX_FILE: u64 = 1 << 28;

/// This brightness lies halfway between black and white.
const MID_GREY: f64 = 127.5;

pub(super) fn is_picture(start: &[u8]) -> bool {
    start.starts_with(b"\x89PNG") || start.starts_with(&[0xff, 0xd8, 0xff])
}

/// A picture is decoded whole with its header, and its greys become cells later.
pub(super) fn read_header(input: &mut Input) -> Parsed<(Header, Body)> {
    let greys = greys_on_white(decode(input)?);
    let header = Header { size: [greys.width().into(), greys.height().into()], ..Header::default() };
    let body = move |_: &mut Lines, canvas: &mut Canvas| paint(greys, canvas);
    Ok((header, Box::new(body)))
}

/// Decodes the picture, and turns it upright.
fn decode(input: &mut Input) -> Parsed<DynamicImage> {
    let mut bytes = Vec::new();
    input.take(MAX_FILE).read_to_end(&mut bytes)?;
    let damaged = |cause: image::ImageError| malformed!("the picture cannot be decoded: {cause}");
    let mut decoder = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?.into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MAX_PIXELS {
        return Err(malformed!("the picture is {width}x{height}, which is more than {MAX_PIXELS} pixels"));
    }
    let orientation = decoder.orientation().map_err(damaged)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    picture.apply_orientation(orientation);
    Ok(picture)
}

/// Lays the picture over white, so that what is transparent is dead.
fn greys_on_white(picture: DynamicImage) -> GrayImage {
    let picture = picture.into_luma_alpha8();
    let mut greys = GrayImage::new(picture.width(), picture.height());
    for (row, grey_row) in picture.rows().zip(greys.rows_mut()) {
        take_turns();
        for (pixel, grey_pixel) in row.zip(grey_row) {
            let [grey, alpha] = pixel.0.map(u32::from);
            let darkness = (255 - grey) * alpha / 255;
            grey_pixel.0 = [(255 - darkness) as u8];
        }
    }
    greys
}

fn paint(mut greys: GrayImage, canvas: &mut Canvas) -> Parsed<()> {
    let threshold = match canvas.halftone {
        Halftone::Threshold(threshold) => 255.0 * threshold,
        // Error diffusion needs a neighbour on each side.
        Halftone::Dither if greys.width().min(greys.height()) < 2 => MID_GREY,
        Halftone::Dither => {
            image::imageops::dither(&mut greys, &image::imageops::BiLevel);
            MID_GREY
        }
    };
    for (_, row) in greys.enumerate_rows() {
        take_turns();
        for (x, y, &image::Luma([grey])) in row {
            if f64::from(grey) < threshold {
                canvas.run(Point::new(x.into(), y.into()), 1)?;
            }
        }
    }
    Ok(())
}
