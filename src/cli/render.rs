//! `lifescope render`: a picture or a film of a pattern, without a window.

use super::arguments::RenderArguments;
use super::destinations::{Output, settle_destinations};
use super::output::warn_of;
use super::progress::{catch_interrupts, with_progress};
use super::usage::source_from;
use crate::engine::EngineChoice;
use crate::error::Result;
use crate::export::{Film, Medium};
use crate::grid::Camera;
use crate::render::Appearance;
use crate::simulator::Simulator;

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
    let source = source_from(source);
    settle_destinations(&source, &[Output { option: "-o", path: Some(&output), continues_the_input: false }])?;
    let filmed_generations = step.saturating_mul(u64::from(frames) - 1);
    let options = resources.options(engine, generations.saturating_add(filmed_generations));
    let drawing_backend = options.backend(EngineChoice::Gpu)?;
    let mut simulator = with_progress("Loading", |watch| Simulator::load_watched(&source, &options, watch))?;
    warn_of(&simulator.take_notices());
    // From here on a signal ends the work, and the unfinished file is cleared away.
    catch_interrupts();
    with_progress("Stepping", |watch| simulator.step_watched(generations, watch))?;
    warn_of(&simulator.take_notices());

    let mut camera = Camera::default();
    camera.resize(pixels.map(|side| side as f64));
    let palette = theme.recoloured(colours.live_color, colours.dead_color);
    // Colours that are asked for come before a rule's own.
    let chosen = [(0, colours.dead_color), (1, colours.live_color)]
        .into_iter()
        .filter_map(|(state, colour)| Some((state, colour?)));
    let appearance = Appearance { palette, colouring: color_mode, lines: false, chosen: chosen.collect() };
    let film = Film { camera, appearance, frames, step };
    with_progress("Recording", |watch| simulator.record_and_end(film, &drawing_backend, &output, watch))
}
