//! Records a universe as a picture or a film, through the window's own fragment shader.
//!
//! It needs no display.

mod backwards;
mod counts;
mod encoders;
mod ffmpeg;
mod table;
mod texts;
mod tracking;

use std::path::Path;
use std::sync::Arc;

pub use encoders::Medium;
use lifescope_core::error::{ProgressFn, Result, invalid};
use lifescope_core::grid::Rect;
use lifescope_core::platform::threads::block_on;
use lifescope_engine::{Layer, Universe};
use lifescope_graphics::gpu::Gpu;
use lifescope_graphics::render::{Afterimage, Appearance, Camera, Offscreen, Pictures, Scene, eased};
pub use table::{write_csv, write_sweep};
use tracking::Track;

use crate::measure::{CellForecast, forecast};
use crate::script::{Script, ScriptTime};

/// A side of a frame is at most this many pixels long.
pub const MAX_SIDE: u64 = 8192;
/// A pixel is held as a sample, in a texture, on its way back from there, and by the encoder.
const BYTES_PER_PIXEL: u64 = 16;

/// This is filmed where nothing lives.
const VIEW_OF_NOTHING: Rect = Rect::centred(64, 64);

#[derive(Clone, Debug, PartialEq)]
pub struct Film {
    /// The width and the height of a frame, in pixels.
    pub size: [f64; 2],
    /// The view glides from the first of these to the second. Without them, it shows the whole grid, or on the open
    /// plane everywhere that the pattern goes.
    pub views: Option<[Camera; 2]>,
    /// Whether the view moves along with the pattern. Without `views`, it is also fitted to it in each frame.
    pub follows: bool,
    pub appearance: Appearance,
    pub shows_activity: bool,
    /// Neighbour counts are drawn in the frames that are close enough.
    pub shows_counts: bool,
    pub frames: u32,
    /// This many generations pass from one frame to the next.
    pub step: u64,
    pub frames_per_second: u16,
    pub is_backwards: bool,
    pub script: Option<FilmScript>,
}

/// The part that a pattern's script has in a film. Its labels and captions always show.
#[derive(Clone, Debug, PartialEq)]
pub struct FilmScript {
    pub script: Arc<Script>,
    /// The script counts generations from this one.
    pub first_generation: u64,
    /// A point of the script has this many pixels.
    pub scale: f64,
    /// Whether it gives the view, in place of the film's own.
    pub steers: bool,
    /// Whether it gives the generation of each frame, in place of the film's step.
    pub paces: bool,
}

impl Film {
    pub const DEFAULT_FRAMES_PER_SECOND: u16 = 25;

    /// Returns a single picture of everything, which is this many pixels wide and high.
    pub fn picture(size: [f64; 2], appearance: Appearance) -> Self {
        Self {
            size,
            views: None,
            follows: false,
            appearance,
            shows_activity: false,
            shows_counts: false,
            frames: 1,
            step: 1,
            frames_per_second: Self::DEFAULT_FRAMES_PER_SECOND,
            is_backwards: false,
            script: None,
        }
    }

    /// Returns a camera of a frame's size.
    pub fn camera(&self) -> Camera {
        let mut camera = Camera::default();
        camera.resize(self.size);
        camera
    }

    /// Does the same as [`record`](Self::record), and leaves `universe` as it is.
    pub(crate) fn record_copy(
        &self,
        universe: &mut Universe,
        gpu: &Arc<Gpu>,
        path: &Path,
        on_progress: ProgressFn,
    ) -> Result<()> {
        if self.frames == 1 {
            return self.record(universe, gpu, path, on_progress);
        }
        self.record(&mut universe.copied(on_progress)?, gpu, path, on_progress)
    }

    /// Steps `universe` to the last frame.
    pub(crate) fn record(
        &self,
        universe: &mut Universe,
        gpu: &Arc<Gpu>,
        path: &Path,
        on_progress: ProgressFn,
    ) -> Result<()> {
        let medium = Medium::for_path(path)?;
        medium.check_rate(self.frames_per_second)?;
        let size = self.size.map(|side| side as u32);
        if !size.iter().all(|&side| (1..=MAX_SIDE).contains(&side.into())) {
            return Err(invalid!("a frame cannot be {}x{}: sides run from 1 to {MAX_SIDE} pixels", size[0], size[1]));
        }
        if self.frames == 0 {
            return Err(invalid!("a film needs at least one frame"));
        }
        let frame_bytes = BYTES_PER_PIXEL * u64::from(size[0]) * u64::from(size[1]);
        let _frames = universe.backend().memory().buffer_of(frame_bytes, "drawing a frame")?;

        let steering = self.script.as_ref().filter(|script| script.steers);
        let view_in = if steering.is_none() { Some(self.plan_views(universe, on_progress)?) } else { None };
        let memory = universe.backend().memory().clone();
        let mut offscreen = Offscreen::new(gpu.clone(), size);
        let mut afterimage = None;
        let mut times = self.times_from(universe.generation());
        let frames = (0..self.frames).map(|frame| {
            let time = self.advance(universe, frame, &mut times, on_progress)?;
            let mut camera = view_in.as_ref().map_or(self.camera(), |view_in| view_in(frame));
            if let Some(FilmScript { script, scale, .. }) = steering {
                camera.set_hexagonal(universe.rule().is_hexagonal());
                camera = script.camera_at(time, camera, *scale, universe.census()?.bounds);
            }
            let mut pixels = self.draw(universe, camera, &mut afterimage, &mut offscreen)?;
            if let Some(FilmScript { script, scale, .. }) = &self.script {
                let background = self.appearance.colour_of(universe.rule(), 0);
                texts::draw_texts(pixels.as_chunks_mut().0, size, &script.texts(time, &camera, *scale), background);
            }
            Ok(pixels)
        });
        if self.is_backwards {
            return medium.write(path, size, self.frames_per_second, backwards::reversed(frames, &memory)?);
        }
        medium.write(path, size, self.frames_per_second, frames)
    }

    /// Lists the time of each frame, as the script counts it. The first is in `generation`.
    fn times_from(&self, generation: u64) -> Box<dyn Iterator<Item = ScriptTime> + '_> {
        let first = generation.saturating_sub(self.first_generation());
        match &self.script {
            Some(FilmScript { script, paces: true, .. }) => Box::new(script.times(first, self.frames_per_second)),
            _ => {
                let generations = std::iter::successors(Some(first), |generation| generation.checked_add(self.step));
                Box::new(generations.map(|generation| ScriptTime { generation, waited: 0.0 }))
            }
        }
    }

    fn first_generation(&self) -> u64 {
        self.script.as_ref().map_or(0, |script| script.first_generation)
    }

    /// Returns a function that gives the view in each frame.
    fn plan_views(&self, universe: &mut Universe, on_progress: ProgressFn) -> Result<Box<dyn Fn(u32) -> Camera>> {
        let mut first = self.views.map_or(self.camera(), |[first, _]| first);
        first.set_hexagonal(universe.rule().is_hexagonal());
        Ok(match self.views {
            None if !self.follows => {
                match universe.topology().grid() {
                    Some(grid) => first.fill_with(grid),
                    None => first.fit(
                        self.rehearse(universe, on_progress)?
                            .into_iter()
                            .reduce(Rect::union)
                            .unwrap_or(VIEW_OF_NOTHING)
                            .grown(1),
                    ),
                }
                Box::new(move |_| first)
            }
            None => {
                let views = Track::new(self.rehearse(universe, on_progress)?).fitted_views(first);
                Box::new(move |frame| views[frame as usize])
            }
            Some([_, mut last]) => {
                last.set_hexagonal(first.is_hexagonal());
                let track = self.follows.then(|| self.rehearse(universe, on_progress)).transpose()?.map(Track::new);
                let last_frame = f64::from((self.frames - 1).max(1));
                Box::new(move |frame| {
                    let mut view = first.toward(&last, eased(f64::from(frame) / last_frame));
                    if let Some(track) = &track {
                        view.shift(track.travel(frame as usize));
                    }
                    view
                })
            }
        })
    }

    /// Returns the pattern's bounds in each frame. Once it has died, they stay as they last were.
    fn rehearse(&self, universe: &mut Universe, on_progress: ProgressFn) -> Result<Vec<Rect>> {
        let mut latest = universe.census()?.bounds.unwrap_or(VIEW_OF_NOTHING);
        let mut bounds = vec![latest];
        if self.frames > 1 {
            let mut rehearsal = universe.copied(on_progress)?;
            let mut times = self.times_from(rehearsal.generation()).skip(1);
            for frame in 1..self.frames {
                self.advance(&mut rehearsal, frame, &mut times, on_progress)?;
                latest = rehearsal.census()?.bounds.unwrap_or(latest);
                bounds.push(latest);
            }
        }
        Ok(bounds)
    }

    /// Steps `universe` to the next of the `times`, which is that of `frame`, and returns it.
    fn advance(
        &self,
        universe: &mut Universe,
        frame: u32,
        times: &mut dyn Iterator<Item = ScriptTime>,
        on_progress: ProgressFn,
    ) -> Result<ScriptTime> {
        let time = times.next().ok_or_else(|| invalid!("the film goes past generation 2^64 - 1"))?;
        let generations = time.generation - universe.generation().saturating_sub(self.first_generation());
        let share_of_film = |share_of_frame: f64| (f64::from(frame) + share_of_frame) / f64::from(self.frames);
        on_progress(share_of_film(0.0))?;
        universe.advance_with_progress(generations, &mut |share| on_progress(share_of_film(share)))?;
        Ok(time)
    }

    /// Returns rows of red, green and blue.
    fn draw(
        &self,
        universe: &mut Universe,
        camera: Camera,
        afterimage: &mut Option<Afterimage>,
        offscreen: &mut Offscreen,
    ) -> Result<Vec<u8>> {
        let extent = universe.topology().extent();
        let appearance = &self.appearance;
        let mut pictures = Pictures::default();
        if let Some(frame) = camera.frame(extent) {
            let cells = Arc::new(universe.picture(frame, Layer::Cells)?);
            *afterimage = Afterimage::after(afterimage.take(), appearance.colouring, universe.generation(), &cells);
            pictures.memory = afterimage.as_ref().map(|afterimage| afterimage.memory.clone());
            pictures.cells = Some(cells);
            if self.shows_activity {
                pictures.activity = Some(Arc::new(universe.picture(frame, Layer::Activity)?));
            } else if appearance.glows
                && let Some(glow) = universe.ask_for_glow(frame)
            {
                pictures.glow = Some(Arc::new(block_on(glow)?));
            }
        }
        let mut pixels =
            offscreen.draw(&Scene { pictures: &pictures, camera, extent, appearance, rule: universe.rule() })?;
        if self.shows_counts && camera.zoom() >= CellForecast::LEAST_ZOOM {
            let cell_forecasts = forecast(universe, camera.visible().grown(1))?;
            counts::draw_counts(pixels.as_chunks_mut().0, &camera, &cell_forecasts, appearance.palette);
        }
        Ok(pixels)
    }
}
