//! Pictures, a cell to a pixel. What is transparent is dead.

use std::io::{BufReader, Read, Seek};

use image::codecs::gif::GifDecoder;
use image::codecs::png::PngDecoder;
use image::{
    AnimationDecoder, DynamicImage, GrayImage, ImageDecoder, ImageFormat, ImageReader, ImageResult, Luma, Pixel, Rgba,
    RgbaImage,
};
use lifescope_core::grid::Point;
use lifescope_core::memory::Reservation;
use lifescope_core::platform::threads::yield_now;
use lifescope_core::sorting::sort_by_key;
use lifescope_core::warning::WarningKind;

use super::Body;
use crate::canvas::Canvas;
use crate::fault::{Parsed, malformed};
use crate::input::{Input, spooled};
use crate::lines::Lines;
use crate::{Halftone, Header, Metadata, ReadOptions};

const MAX_PIXELS: u64 = 1 << 26;
const MAX_FILE: u64 = 1 << 28;
/// This brightness lies halfway between black and white.
const MID_GREY: f64 = 127.5;
const CLEAR: Rgba<u8> = Rgba([0; 4]);

pub(super) fn is_picture(start: &[u8]) -> bool {
    // A bitmap's signature is two letters, with which a post could begin too.
    image::guess_format(start)
        .is_ok_and(|format| format.reading_enabled() && (format != ImageFormat::Bmp || start.contains(&0)))
}

/// A picture is decoded whole with its header, and becomes cells later.
pub(super) fn read_header(input: &mut Input, options: &ReadOptions) -> Parsed<(Header, Body)> {
    let mut file = BufReader::new(spooled(input, MAX_FILE)?);
    let mut memory = options.memory.buffer();
    let picture = decode(&mut file, &mut memory)?;
    let mut header = Header { size: [picture.width().into(), picture.height().into()], ..Header::default() };
    header.metadata.leave_out("a picture");
    let live = live_pixels(picture, options.halftone, &mut header.metadata);
    if is_animated(&mut file).unwrap_or(false) {
        header.metadata.warn(WarningKind::SeveralPatterns, "Only the first frame of the film is opened.");
    }
    memory.set(live.len() as u64);
    Ok((header, Box::new(move |_: &mut Lines, canvas: &mut Canvas| paint(&live, memory, canvas))))
}

/// Decodes the picture, and turns it upright.
fn decode(file: &mut BufReader<impl Read + Seek>, memory: &mut Reservation) -> Parsed<RgbaImage> {
    let damaged = |cause: image::ImageError| malformed!("the picture cannot be decoded: {cause}");
    let mut decoder = ImageReader::new(file).with_guessed_format()?.into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    let pixels = u64::from(width) * u64::from(height);
    if pixels > MAX_PIXELS {
        return Err(malformed!("the picture is {width}x{height}, which is more than {MAX_PIXELS} pixels"));
    }
    // A decoder may hold the picture twice, and then come its colours and its greys.
    memory.resize_for(2 * decoder.total_bytes() + 5 * pixels, "decoding the picture")?;
    let orientation = decoder.orientation().map_err(damaged)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    picture.apply_orientation(orientation);
    Ok(picture.into_rgba8())
}

fn is_animated(file: &mut BufReader<impl Read + Seek>) -> ImageResult<bool> {
    file.rewind()?;
    match ImageReader::new(&mut *file).with_guessed_format()?.format() {
        Some(ImageFormat::Gif) => Ok(GifDecoder::new(file)?.into_frames().nth(1).is_some()),
        Some(ImageFormat::Png) => PngDecoder::new(file)?.is_apng(),
        #[cfg(not(target_family = "wasm"))]
        Some(ImageFormat::WebP) => Ok(image::codecs::webp::WebPDecoder::new(file)?.has_animation()),
        _ => Ok(false),
    }
}

/// Returns a picture that is 1 for each live cell, and else 0.
fn live_pixels(mut picture: RgbaImage, halftone: Halftone, metadata: &mut Metadata) -> GrayImage {
    for pixel in picture.pixels_mut().filter(|pixel| pixel[3] == 0) {
        *pixel = CLEAR;
    }
    if halftone == Halftone::Automatic
        && let Some(colours) = two_colours(&picture)
    {
        let background = background_of(&picture, colours, metadata);
        return mapped(&picture, |pixel| u8::from(pixel != background));
    }
    let mut greys = mapped(&picture, grey_on_white);
    let darkest = f64::from(greys.iter().copied().min().unwrap_or(0));
    let lightest = f64::from(greys.iter().copied().max().unwrap_or(0));
    let threshold = match halftone {
        Halftone::Threshold(threshold) => 255.0 * threshold,
        Halftone::Automatic if darkest < lightest && (darkest > MID_GREY || lightest < MID_GREY) => {
            metadata.warn(
                WarningKind::PictureColours,
                "The picture has little contrast, so its darker half is taken to be alive.",
            );
            darkest.midpoint(lightest)
        }
        // Error diffusion needs a neighbour on each side.
        Halftone::Dither if greys.width().min(greys.height()) > 1 => {
            image::imageops::dither(&mut greys, &image::imageops::BiLevel);
            MID_GREY
        }
        Halftone::Automatic | Halftone::Dither => MID_GREY,
    };
    for grey in greys.iter_mut() {
        *grey = u8::from(f64::from(*grey) < threshold);
    }
    if !greys.contains(&1) {
        metadata.warn(WarningKind::PictureColours, "No pixel of the picture is dark enough to be alive.");
    }
    greys
}

/// If the picture has just two colours, returns the darker and the lighter.
fn two_colours(picture: &RgbaImage) -> Option<[Rgba<u8>; 2]> {
    let mut pixels = picture.pixels().copied();
    let first = pixels.next()?;
    let second = pixels.find(|&pixel| pixel != first)?;
    let mut colours = [first, second];
    sort_by_key(&mut colours, |&colour| (grey_on_white(colour), colour == CLEAR));
    pixels.all(|pixel| colours.contains(&pixel)).then_some(colours)
}

/// The lighter colour is the background, unless the darker fills most of the picture and nearly all of its border.
fn background_of(picture: &RgbaImage, [dark, light]: [Rgba<u8>; 2], metadata: &mut Metadata) -> Rgba<u8> {
    let dark_share = |is_counted: &dyn Fn(u32, u32) -> bool| {
        let counted = || picture.enumerate_pixels().filter(|&(x, y, _)| is_counted(x, y));
        counted().filter(|&(.., &pixel)| pixel == dark).count() as f64 / counted().count() as f64
    };
    let is_on_border = |x: u32, y: u32| x == 0 || y == 0 || x + 1 == picture.width() || y + 1 == picture.height();
    if light == CLEAR || dark_share(&|_, _| true) <= 0.5 || dark_share(&is_on_border) < 0.9 {
        return light;
    }
    let message =
        "The darker of the picture's two colours is taken for its background. A threshold makes it alive instead.";
    metadata.warn(WarningKind::PictureColours, message);
    dark
}

fn grey_on_white(pixel: Rgba<u8>) -> u8 {
    let [grey, alpha] = pixel.to_luma_alpha().0.map(u32::from);
    let darkness = (255 - grey) * alpha / 255;
    (255 - darkness) as u8
}

fn mapped(picture: &RgbaImage, value_of: impl Fn(Rgba<u8>) -> u8) -> GrayImage {
    GrayImage::from_fn(picture.width(), picture.height(), |x, y| {
        if x == 0 {
            yield_now();
        }
        Luma([value_of(picture[(x, y)])])
    })
}

fn paint(live: &GrayImage, _memory: Reservation, canvas: &mut Canvas) -> Parsed<()> {
    for (y, row) in live.enumerate_rows() {
        yield_now();
        for (x, ..) in row.filter(|(.., pixel)| pixel[0] == 1) {
            canvas.run(Point::new(x.into(), y.into()), 1)?;
        }
        canvas.move_down(y.into(), i64::from(y) + 1)?;
    }
    Ok(())
}
