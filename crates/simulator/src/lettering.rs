//! Turns text into pixels, for the labels in a film and for words made of cells.

use ab_glyph::{Font, FontRef, ScaleFont, point};
use lifescope_core::grid::Point;

#[derive(Clone, Copy)]
pub(crate) enum Typeface {
    /// This is what the window shows labels in.
    Light,
    /// Its strokes are thick enough to become whole cells.
    Sturdy,
}

impl Typeface {
    fn font(self) -> FontRef<'static> {
        let file = match self {
            Self::Light => epaint_default_fonts::UBUNTU_LIGHT,
            Self::Sturdy => epaint_default_fonts::HACK_REGULAR,
        };
        FontRef::try_from_slice(file).expect("the font is built in")
    }

    /// Finds a letter of `text` that it cannot draw.
    pub fn first_missing(self, text: &str) -> Option<char> {
        let font = self.font();
        text.chars().find(|&letter| !letter.is_whitespace() && font.glyph_id(letter).0 == 0)
    }

    /// Centres the lines on the origin, each `height` pixels high. `plot` is told how much of each pixel is covered.
    pub fn draw(self, text: &str, height: f32, mut plot: impl FnMut(Point, f32)) {
        let font = self.font().into_scaled(height);
        let top = -height * text.lines().count() as f32 / 2.0;
        for (row, line) in text.lines().enumerate() {
            // Letters that begin on whole pixels look alike wherever they are.
            let advance = |letter: char| font.h_advance(font.glyph_id(letter)).round();
            let mut x = (-line.chars().map(advance).sum::<f32>() / 2.0).round();
            let baseline = (top + row as f32 * height + font.ascent()).round();
            for letter in line.chars() {
                let glyph = font.glyph_id(letter).with_scale_and_position(height, point(x, baseline));
                x += advance(letter);
                let Some(outline) = font.outline_glyph(glyph) else { continue };
                let corner = outline.px_bounds().min;
                outline.draw(|across, down, covered| {
                    plot(
                        Point::new(corner.x as i64 + i64::from(across), corner.y as i64 + i64::from(down)),
                        covered.min(1.0),
                    );
                });
            }
        }
    }
}
