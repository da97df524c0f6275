//! `lifescope render`: a picture or a film of a pattern, without a window.

use lifescope_core::error::Result;
use lifescope_core::grid::Point;
use lifescope_engine::EngineChoice;
use lifescope_graphics::render::Appearance;
use lifescope_simulator::export::{Film, Framing, Medium};

use super::arguments::RenderArguments;
use super::destinations::{Output, settle_destinations};
use super::output::warn_of;
use super::progress::{catch_interrupts, load, with_progress};
use super::usage::source_from;

const DEFAULT_FRAMES: u32 = 100;

pub(super) fn render(arguments: RenderArguments) -> Result<()> {
    let film = film_for(&arguments)?;
    let RenderArguments { source, generations, output, engine, resources, .. } = arguments;
    let source = source_from(source);
    settle_destinations(&source, &[Output { option: "-o", path: Some(&output), continues_the_input: false }])?;
    let filmed_generations = film.step.saturating_mul(u64::from(film.frames) - 1);
    let options = resources.options(engine, generations.saturating_add(filmed_generations));
    let drawing_backend = options.backend(EngineChoice::Gpu)?;
    let mut simulator = load(&source, &options)?;
    // From here on a signal ends the work, and the unfinished file is cleared away.
    catch_interrupts();
    with_progress("Stepping", |on_progress| simulator.step_watched(generations, on_progress))?;
    warn_of(simulator.take_notices());
    with_progress("Recording", |on_progress| simulator.record_and_end(&film, &drawing_backend, &output, on_progress))
}

fn film_for(arguments: &RenderArguments) -> Result<Film> {
    let medium = Medium::for_path(&arguments.output)?;
    medium.check_rate(arguments.fps)?;
    let picture = Film::picture(arguments.pixels.map(|side| side as f64), appearance_for(arguments));
    let camera_on = |(centre, width): (Point, u64)| {
        let mut camera = picture.camera;
        camera.show_across(centre, width);
        camera
    };
    let framing = match arguments.view_end.or(arguments.view) {
        Some(last) => Framing::Given { last: camera_on(last), follows: arguments.follow },
        None if arguments.follow => Framing::Fitted,
        None => Framing::Everything,
    };
    Ok(Film {
        camera: arguments.view.map_or(picture.camera, camera_on),
        framing,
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
