//! `lifescope render`: a picture or a film of a pattern, without a window.

use lifescope_core::error::Result;
use lifescope_core::grid::Point;
use lifescope_graphics::render::Appearance;
use lifescope_simulator::export::{Film, Medium};

use super::arguments::RenderArguments;
use super::destinations::{Output, settle_destinations};
use super::output::warn_of;
use super::progress::{catch_interrupts, context_for, load, with_progress};
use super::usage::source_from;

const DEFAULT_FRAMES: u32 = 100;

pub(super) fn render(arguments: RenderArguments) -> Result<()> {
    let film = film_for(&arguments)?;
    let RenderArguments { source, generations, output, engine, resources, .. } = arguments;
    let source = source_from(source);
    settle_destinations(&source, &[Output { option: "-o", path: Some(&output), continues_the_input: false }])?;
    let filmed_generations = film.step.saturating_mul(u64::from(film.frames) - 1);
    let options = resources.options(engine, generations.saturating_add(filmed_generations));
    let context = context_for(&options);
    // Without an adapter to draw with, there is no use in stepping.
    context.device()?;
    let mut simulator = load(&context, &source)?;
    // From here on a signal ends the work, and the unfinished file is cleared away.
    catch_interrupts();
    with_progress("Stepping", || simulator.step(generations))?;
    warn_of(simulator.take_notices());
    with_progress("Recording", || simulator.record_and_end(&film, &output))
}

fn film_for(arguments: &RenderArguments) -> Result<Film> {
    let medium = Medium::for_path(&arguments.output)?;
    medium.check_rate(arguments.fps)?;
    let picture = Film::picture(arguments.pixels.map(|side| side as f64), appearance_for(arguments));
    let camera_on = |(centre, width): (Point, u64)| {
        let mut camera = picture.camera();
        camera.show_across(centre, width);
        camera
    };
    Ok(Film {
        views: arguments.view.map(|first| [first, arguments.view_end.unwrap_or(first)].map(camera_on)),
        follows: arguments.follow,
        frames: arguments.frames.unwrap_or(if medium == Medium::Png { 1 } else { DEFAULT_FRAMES }),
        step: arguments.step,
        frames_per_second: arguments.fps,
        ..picture
    })
}

fn appearance_for(arguments: &RenderArguments) -> Appearance {
    let colours = &arguments.colours;
    // Colours that are asked for come before a rule's own.
    let chosen = [(0, colours.dead_color), (1, colours.live_color)].into_iter();
    Appearance {
        palette: arguments.theme.recoloured(colours.live_color, colours.dead_color),
        colouring: arguments.color_mode,
        lines: false,
        glows: !arguments.no_glow,
        chosen: chosen.filter_map(|(state, colour)| Some((state, colour?))).collect(),
    }
}
