//! `lifescope render`: a picture or a film of a pattern, without a window.

use super::arguments::{EngineChoice, RenderArguments};
use super::output::warn;
use super::progress::{catch_interrupts, with_progress};
use super::stepping::Stepper;
use crate::atomic_file::check_writable;
use crate::error::Result;
use crate::export::{Film, Medium};
use crate::grid::Camera;
use crate::render::Appearance;

const DEFAULT_FRAMES: u32 = 100;

pub(super) fn render(arguments: RenderArguments) -> Result<()> {
    let RenderArguments {
        source,
        generations,
        output,
        pixels,
        frames,
        step,
        theme,
        colours,
        color_mode,
        engine,
        resources,
    } = arguments;
    let frames = frames.unwrap_or(if Medium::for_path(&output)? == Medium::Png { 1 } else { DEFAULT_FRAMES });
    check_writable(&output)?;
    let studio = resources.backend(EngineChoice::Gpu)?;
    let source = source.into_source();
    let filmed = step.saturating_mul(u64::from(frames) - 1);
    let engines = resources.engine_plan(engine, &source, generations.saturating_add(filmed))?;
    let (universe, about) = with_progress("Loading", |watch| source.load(&engines.first, watch))?;
    about.notice.iter().for_each(|notice| warn(notice));
    let goal = universe.goal_after(generations)?;
    let mut stepper = Stepper::new(universe, source, engines);
    with_progress("Stepping", |watch| stepper.advance_to(goal, watch))?;
    let mut universe = stepper.universe;

    let mut camera = Camera::default();
    camera.resize(pixels.map(|side| side as f64));
    let palette = theme.recoloured(colours.live_color, colours.dead_color);
    let mut film =
        Film { camera, appearance: Appearance { palette, colouring: color_mode, lines: false }, frames, step };
    with_progress("Framing", |watch| film.frame_subject(&mut universe, watch))?;
    // So that the unfinished file is cleared away.
    catch_interrupts();
    with_progress("Recording", |watch| film.record(&mut universe, &studio, &output, watch))
}
