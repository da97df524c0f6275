//! `lifescope render`: a picture or a film of a pattern, without a window.

use std::sync::Arc;

use lifescope_core::error::Result;
use lifescope_core::grid::Point;
use lifescope_core::presentation::Presentation;
use lifescope_graphics::render::Appearance;
use lifescope_simulator::export::{Film, FilmScript, Medium};
use lifescope_simulator::script::Script;

use super::arguments::{Colours, RenderArguments};
use super::destinations::{Output, settle_destinations};
use super::output::warn_of;
use super::progress::{catch_interrupts, context_for, load, with_progress};
use super::usage::source_from;

const DEFAULT_FRAMES: u32 = 100;
const DEFAULT_SIDE: u32 = 1024;
/// A script gets no more frames than this, unless more are asked for.
const MOST_FRAMES_FOR_A_SCRIPT: u32 = 3000;

pub(super) fn render(arguments: RenderArguments) -> Result<()> {
    let medium = Medium::for_path(&arguments.output)?;
    medium.check_rate(arguments.fps)?;
    let source = source_from(arguments.source.clone());
    settle_destinations(
        &source,
        &[Output { option: "-o", path: Some(&arguments.output), continues_the_input: false }],
    )?;
    let plain_film = film_for(&arguments, medium, None, 0);
    let filmed_generations = plain_film.step.saturating_mul(u64::from(plain_film.frames) - 1);
    let options =
        arguments.resources.options(arguments.engine, arguments.generations.saturating_add(filmed_generations));
    let context = context_for(&options);
    // Without an adapter to draw with, there is no use in stepping.
    context.device()?;
    let mut simulator = load(&context, &source)?;
    let script = Script::of(simulator.metadata()).filter(|_| !arguments.no_script);
    warn_of(script.as_ref().and_then(|script| script.warning(true)));
    let film = film_for(&arguments, medium, script, simulator.generation());
    // From here on a signal ends the work, and the unfinished file is cleared away.
    catch_interrupts();
    with_progress("Stepping", || simulator.step(arguments.generations))?;
    warn_of(simulator.take_notices());
    with_progress("Recording", || simulator.record_and_end(&film, &arguments.output))
}

/// The script gives whatever the arguments leave open. It counts from `first_generation`.
fn film_for(arguments: &RenderArguments, medium: Medium, script: Option<Script>, first_generation: u64) -> Film {
    let presentation = script.as_ref().map(|script| script.presentation.clone()).unwrap_or_default();
    let size = script.as_ref().map_or([None; 2], |script| script.size);
    let size = [size[0].or(size[1]), size[1].or(size[0])].map(|side| side.unwrap_or(DEFAULT_SIDE).into());
    let picture = Film::picture(
        arguments.pixels.unwrap_or(size).map(|side| side as f64),
        appearance_for(arguments, &presentation),
    );
    let camera_on = |(centre, width): (Point, u64)| {
        let mut camera = picture.camera();
        camera.show_across(centre, width);
        camera
    };
    let script = script.map(|script| FilmScript {
        steers: script.steers() && arguments.view.is_none() && !arguments.follow,
        paces: script.has_timing() && arguments.step.is_none(),
        script: Arc::new(script),
        first_generation,
        scale: 1.0,
    });
    let pacing = script.as_ref().filter(|script| script.paces);
    let scripted_frames = pacing.and_then(|FilmScript { script, .. }| {
        script.count_frames(arguments.generations, arguments.fps, MOST_FRAMES_FOR_A_SCRIPT)
    });
    Film {
        views: arguments.view.map(|first| [first, arguments.view_end.unwrap_or(first)].map(camera_on)),
        follows: arguments.follow || (presentation.follows && arguments.view.is_none()),
        frames: arguments.frames.unwrap_or(if medium == Medium::Png {
            1
        } else {
            scripted_frames.unwrap_or(DEFAULT_FRAMES)
        }),
        step: arguments.step.unwrap_or(1),
        frames_per_second: arguments.fps,
        is_backwards: arguments.backwards,
        script,
        ..picture
    }
}

fn appearance_for(arguments: &RenderArguments, presentation: &Presentation) -> Appearance {
    let Colours { live_color, dead_color } = arguments.colours;
    let mut appearance = Appearance { glows: !arguments.no_glow, ..Appearance::default() }.with(presentation);
    appearance.palette = arguments.theme.unwrap_or(appearance.palette).recoloured(live_color, dead_color);
    appearance.colouring = arguments.color_mode.unwrap_or(appearance.colouring);
    // Colours that are asked for come before a rule's own.
    let chosen = [(0, dead_color), (1, live_color)].into_iter();
    appearance.chosen.extend(chosen.filter_map(|(state, colour)| Some((state, colour?))));
    appearance
}
