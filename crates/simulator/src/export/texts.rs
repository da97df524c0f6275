//! Writes a script's labels and captions over the pixels of a frame.

use lifescope_core::colour::Colour;
use lifescope_core::grid::{Point, Rect};

use crate::lettering::Typeface;
use crate::script::ShownText;

pub(super) fn draw_texts(pixels: &mut [[u8; 3]], [width, height]: [u32; 2], texts: &[ShownText], background: Colour) {
    let frame = Rect::new(0, 0, width.into(), height.into());
    for text in texts {
        let [ink, shadow] = text.colours_on(background);
        let [x, y] = text.middle.map(|pixels| pixels.round() as i64);
        for (colour, shift) in [(shadow, 1), (ink, 0)] {
            Typeface::Light.draw(text.text, text.height as f32, |offset, covered| {
                let place = Point::new(x + offset.x + shift, y + offset.y + shift);
                if frame.contains(place) {
                    let pixel = &mut pixels[(place.y * frame.width() + place.x) as usize];
                    // The root makes thin strokes about as strong as the window shows them.
                    *pixel = Colour(*pixel).mixed(colour, covered.sqrt() * text.opacity as f32).0;
                }
            });
        }
    }
}
