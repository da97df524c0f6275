//! The texts that a script puts over the cells: labels on the plane, and the caption of a waypoint.

use std::ops::{Range, RangeInclusive};

use lifescope_core::colour::Colour;
use lifescope_core::grid::Point;
use lifescope_graphics::render::{Camera, Pixel};

use super::{Script, ScriptTime};

/// Unless it says otherwise, a label shows from its own zoom divided by this, to its zoom times this.
const ZOOM_SPAN: f64 = 4.0;
/// These are in points.
const CAPTION_SIZE: f64 = 24.0;
const LARGEST_SIZE: f64 = 256.0;
const LEAST_READABLE_SIZE: f64 = 4.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub text: String,
    /// Its middle is so many columns and rows from the pattern's first cell.
    pub(super) offset: [f64; 2],
    /// At this zoom it has the size of its style.
    pub(super) zoom: f64,
    pub(super) style: LabelStyle,
    /// Its command lies here in the comments, and so do the two numbers of its offset.
    pub(super) place: Range<usize>,
    pub(super) offset_places: [Range<usize>; 2],
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct LabelStyle {
    pub size: f64,
    pub keeps_its_size: bool,
    pub opacity: f64,
    pub colour: Option<Colour>,
    /// It shows in these generations, and takes so many to fade in and out.
    pub generations: Option<(RangeInclusive<u64>, u64)>,
    pub velocity: [f64; 2],
    pub zooms: Option<RangeInclusive<f64>>,
}

impl Default for LabelStyle {
    fn default() -> Self {
        Self {
            size: 18.0,
            keeps_its_size: false,
            opacity: 1.0,
            colour: None,
            generations: None,
            velocity: [0.0; 2],
            zooms: None,
        }
    }
}

/// A text as it is to be drawn now. Its lines are centred.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShownText<'a> {
    pub text: &'a str,
    pub middle: Pixel,
    /// A line is this many pixels high.
    pub height: f64,
    pub opacity: f64,
    colour: Option<Colour>,
}

impl ShownText<'_> {
    /// Returns the colour of the letters, and that of their shadow.
    pub fn colours_on(&self, background: Colour) -> [Colour; 2] {
        let opposite = |colour: Colour| if colour.is_light() { Colour::BLACK } else { Colour::WHITE };
        let ink = self.colour.unwrap_or(opposite(background));
        [ink, opposite(ink)]
    }
}

impl Script {
    /// Lists the labels and the caption that `camera` shows. A point has `scale` pixels.
    pub fn texts(&self, time: ScriptTime, camera: &Camera, scale: f64) -> Vec<ShownText<'_>> {
        let [width, height] = camera.size();
        let is_near = |text: &ShownText| {
            let reach = text.height * text.text.len() as f64;
            (-reach..width + reach).contains(&text.middle[0]) && (-reach..height + reach).contains(&text.middle[1])
        };
        let labels =
            self.labels.iter().filter_map(|label| label.shown(self.area.corner(), time.generation, camera, scale));
        let caption = self.caption_at(time).map(|text| ShownText {
            text,
            middle: [width / 2.0, 0.8 * height],
            height: CAPTION_SIZE * scale,
            opacity: 1.0,
            colour: self.caption_colour,
        });
        labels.filter(is_near).chain(caption).collect()
    }

    /// Returns the cell at which a label begins.
    pub fn cell_of(&self, label: &Label) -> Point {
        Point::new(self.area.left + label.offset[0] as i64, self.area.top + label.offset[1] as i64)
    }
}

impl Label {
    fn shown(&self, corner: Point, generation: u64, camera: &Camera, scale: f64) -> Option<ShownText<'_>> {
        let style = &self.style;
        let zoom = camera.zoom() / scale;
        let zooms = style.zooms.clone().unwrap_or(self.zoom / ZOOM_SPAN..=self.zoom * ZOOM_SPAN);
        let size = if style.keeps_its_size { style.size } else { style.size * zoom / self.zoom };
        let (shown, fade) = style.generations.clone().unwrap_or((0..=u64::MAX, 0));
        if !zooms.contains(&zoom) || !shown.contains(&generation) || size < LEAST_READABLE_SIZE {
            return None;
        }
        let age = generation - shown.start();
        let strength = if fade == 0 { 1.0 } else { (age.min(shown.end() - generation) as f64 / fade as f64).min(1.0) };
        let cells = [0, 1].map(|axis| self.offset[axis] + 0.5 + style.velocity[axis] * age as f64);
        let pixels = camera.leaning(cells.map(|cells| cells * camera.zoom()));
        let origin = camera.pixel_of(corner);
        Some(ShownText {
            text: &self.text,
            middle: [origin[0] + pixels[0], origin[1] + pixels[1]],
            height: size.min(LARGEST_SIZE) * scale,
            opacity: style.opacity * strength,
            colour: style.colour,
        })
    }
}
