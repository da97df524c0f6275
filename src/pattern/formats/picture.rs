//! PNG and JPEG pictures, a cell to a pixel. Dark is alive, and transparent is dead.

use std::io::{Cursor, Read};

use image::{DynamicImage, ImageDecoder, ImageReader};

use super::Body;
use crate::grid::Point;
use crate::pattern::Header;
use crate::pattern::canvas::Canvas;
use crate::pattern::fault::{Parsed, malformed};
use crate::pattern::input::Input;
use crate::pattern::lines::Lines;

const MAX_PIXELS: u64 = 1 << 26;
const MAX_FILE: u64 = 1 << 28;

/// How the greys of a picture become cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Halftone {
    /// Alive where the brightness, from 0 to 1, is below this.
    Threshold(f64),
    /// As many cells alive as the picture is dark.
    Dither,
}

impl Default for Halftone {
    fn default() -> Self {
        Self::Threshold(0.5)
    }
}

pub(super) fn is_picture(start: &[u8]) -> bool {
    start.starts_with(b"\x89PNG") || start.starts_with(&[0xff, 0xd8, 0xff])
}

pub(super) fn read_header(input: &mut Input) -> Parsed<(Header, Body)> {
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
    let picture = picture.into_luma_alpha8();
    let mut greys = image::GrayImage::from_fn(picture.width(), picture.height(), |x, y| {
        let [grey, alpha] = picture.get_pixel(x, y).0.map(u32::from);
        image::Luma([(255 - (255 - grey) * alpha / 255) as u8])
    });

    let header = Header { size: [greys.width().into(), greys.height().into()], ..Header::default() };
    let paint = move |_: &mut Lines, canvas: &mut Canvas| {
        let threshold = match canvas.halftone {
            Halftone::Threshold(threshold) => 255.0 * threshold,
            // Error diffusion needs a neighbour on each side.
            Halftone::Dither if greys.width().min(greys.height()) < 2 => 127.5,
            Halftone::Dither => {
                image::imageops::dither(&mut greys, &image::imageops::BiLevel);
                127.5
            }
        };
        for (x, y, _) in greys.enumerate_pixels().filter(|(.., grey)| f64::from(grey.0[0]) < threshold) {
            canvas.run(Point::new(x.into(), y.into()), 1)?;
        }
        Ok(())
    };
    Ok((header, Box::new(paint)))
}
