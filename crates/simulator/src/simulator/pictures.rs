//! Pictures of a simulator: as densities in memory, or in colours in a file.

use std::path::Path;

use lifescope_core::colour::Palette;
use lifescope_core::error::{Result, invalid};
use lifescope_core::grid::{Frame, Rect};
use lifescope_engine::Layer;
use lifescope_graphics::render::Appearance;

use super::Simulator;
use crate::export::{Film, MAX_SIDE};

/// At this level two pixels span all that can be addressed.
const COARSEST_LEVEL: u32 = 60;

/// A picture without colours.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Densities {
    /// The cells that it shows. They are those asked for, rounded out to whole pixels.
    pub area: Rect,
    /// The cells along each side of a pixel, which are a power of two.
    pub cells_per_pixel: u64,
    /// The pixels in a row.
    pub width: u32,
    /// The rows of pixels.
    pub height: u32,
    /// The share of each pixel that is alive, row by row: 0 only if it is empty, and 255 if it is full.
    /// A pixel that is one dying cell is 254 in state 2, 253 in state 3, and so on.
    pub pixels: Vec<u8>,
}

/// How [`Simulator::render`] draws. Start from the default, and set what matters.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RenderOptions {
    /// The width and height of a frame, each up to 8192. The default is 1024×1024.
    pub pixels: [u32; 2],
    /// How many frames there are. The default is one.
    pub frames: u32,
    /// The generations from one frame to the next. The default is one.
    pub step: u64,
    /// Lagoon, which is the default, or Ember, Phosphor, Orchid, Blueprint or Paper.
    pub theme: String,
}

impl Default for RenderOptions {
    fn default() -> Self {
        Self { pixels: [1024, 1024], frames: 1, step: 1, theme: "Lagoon".into() }
    }
}

impl Simulator {
    /// A picture of `area`, as fine as fits into `max_side` pixels each way, from 2 to 8192. It needs no
    /// graphics adapter.
    pub fn picture(&mut self, area: Rect, max_side: u32) -> Result<Densities> {
        area.check_is_region()?;
        if !(2..=MAX_SIDE).contains(&max_side.into()) {
            return Err(invalid!("a picture's side cannot be {max_side}: it runs from 2 to {MAX_SIDE} pixels"));
        }
        let fits = |frame: &Frame| frame.samples.width().max(frame.samples.height()) <= max_side.into();
        let mut frames = (0..COARSEST_LEVEL).map(|level| Frame::covering(area, level));
        let frame = frames.find(fits).unwrap_or(Frame::covering(area, COARSEST_LEVEL));
        Ok(Densities {
            area: frame.cells(),
            cells_per_pixel: 1 << frame.level,
            width: frame.samples.width() as u32,
            height: frame.samples.height() as u32,
            pixels: self.supervised(|universe| universe.picture(frame, Layer::Cells))?.densities,
        })
    }

    /// Draws the whole grid or pattern into a `.png`, `.gif` or `.mp4` file, and leaves the cells as they are.
    /// It needs a graphics adapter, of which a software one will do, and for MP4 the program `ffmpeg`.
    pub fn render(&mut self, path: impl AsRef<Path>, options: &RenderOptions) -> Result<()> {
        let palette = Palette::theme(&options.theme)?;
        let picture =
            Film::picture(options.pixels.map(f64::from), Appearance { palette, glows: true, ..Appearance::default() });
        let film = Film { frames: options.frames, step: options.step, ..picture };
        self.record(&film, path.as_ref())
    }

    /// Records a film of a copy, so the cells stay as they are.
    #[doc(hidden)]
    pub fn record(&mut self, film: &Film, path: &Path) -> Result<()> {
        let context = self.context.clone();
        let on_progress = &mut self.reporter();
        self.supervised(|universe| film.record_copy(universe, &context.device()?, path, on_progress))
    }

    /// Records a film by stepping the cells themselves, since a huge grid may have no room for a copy.
    #[doc(hidden)]
    pub fn record_and_end(mut self, film: &Film, path: &Path) -> Result<()> {
        let on_progress = &mut self.reporter();
        film.record(&mut self.timeline.universe, &self.context.device()?, path, on_progress)
    }
}
