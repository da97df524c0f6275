//! `lifescope render`: a picture or a film of a pattern, without a window.

use super::arguments::{EngineChoice, RenderArguments};
use super::destinations::{Output, settle_destinations};
use super::output::warn_of;
use super::progress::{catch_interrupts, with_progress};
use super::stepping::Stepper;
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
    let source = source.into_source();
    settle_destinations(&source, &[Output { option: "-o", path: Some(&output), continues_the_input: false }])?;
    let drawing_backend = resources.backend(EngineChoice::Gpu)?;
    let filmed = step.saturating_mul(u64::from(frames) - 1);
    let engines = resources.engine_plan(engine, &source, generations.saturating_add(filmed))?;
    let (universe, about) = with_progress("Loading", |watch| source.load(&engines.first, watch))?;
    warn_of(&about.notices);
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
    with_progress("Recording", |watch| film.record(&mut universe, &drawing_backend, &output, watch))
}
