//! Writes neighbour counts over the pixels of a frame, as the window shows them.

use lifescope_core::colour::{Colour, Palette};
use lifescope_core::grid::Point;
use lifescope_graphics::render::{Camera, Pixel};

use crate::measure::CellForecast;

/// Each digit is five rows of three dots, from the top left.
const DIGITS: [u16; 10] = [
    0b111_101_101_101_111,
    0b010_110_010_010_111,
    0b111_001_111_100_111,
    0b111_001_111_001_111,
    0b101_101_111_001_001,
    0b111_100_111_001_111,
    0b111_100_111_101_111,
    0b111_001_001_001_001,
    0b111_101_111_101_111,
    0b111_101_111_001_111,
];
const MINUS: u16 = 0b000_000_111_000_000;

/// `pixels` are the rows of a frame that `camera` has seen.
pub(super) fn draw_counts(pixels: &mut [[u8; 3]], camera: &Camera, cell_forecasts: &[CellForecast], palette: Palette) {
    let mut frame = Frame { pixels, size: camera.size() };
    for cell_forecast in cell_forecasts {
        let Point { x, y } = cell_forecast.cell;
        let [corner, opposite] = [cell_forecast.cell, Point::new(x + 1, y + 1)].map(|corner| camera.pixel_of(corner));
        let centre = [0, 1].map(|axis| (corner[axis] + opposite[axis]) / 2.0);
        let (disc, ink) = cell_forecast.fate.colours(palette);
        if let Some(colour) = disc {
            let radius = CellForecast::DISC_RADIUS * camera.zoom();
            frame.fill(centre, [radius; 2], colour, |[x, y]| x.hypot(y) <= radius);
        }
        frame.write(&cell_forecast.neighbours.to_string(), centre, camera.zoom(), ink);
    }
}

struct Frame<'a> {
    pixels: &'a mut [[u8; 3]],
    size: Pixel,
}

impl Frame<'_> {
    fn write(&mut self, number: &str, centre: Pixel, cell_side: f64, colour: Colour) {
        let glyphs = Vec::from_iter(
            number.chars().map(|digit| digit.to_digit(10).map_or(MINUS, |digit| DIGITS[digit as usize])),
        );
        // A column of dots is left empty between two digits.
        let columns = (4 * glyphs.len() - 1) as f64;
        let dot = (cell_side / f64::max(10.0, columns + 2.0)).floor().max(1.0);
        let reach = [columns * dot / 2.0, 2.5 * dot];
        let is_inked = |offset: Pixel| {
            let [column, row] = [0, 1].map(|axis| ((offset[axis] + reach[axis]) / dot) as usize);
            column % 4 < 3 && row < 5 && glyphs[column / 4] >> (14 - 3 * row - column % 4) & 1 == 1
        };
        self.fill(centre, reach, colour, is_inked);
    }

    /// Colours those pixels within `reach` of `centre` whose offset from it `is_covered`.
    fn fill(&mut self, centre: Pixel, reach: Pixel, colour: Colour, is_covered: impl Fn(Pixel) -> bool) {
        let span = |axis: usize| {
            let [start, end] =
                [-reach[axis], reach[axis]].map(|by| (centre[axis] + by).round().clamp(0.0, self.size[axis]) as usize);
            start..end
        };
        let columns = span(0);
        for y in span(1) {
            for x in columns.clone() {
                if is_covered([x as f64 + 0.5 - centre[0], y as f64 + 0.5 - centre[1]]) {
                    self.pixels[y * self.size[0] as usize + x] = colour.0;
                }
            }
        }
    }
}
