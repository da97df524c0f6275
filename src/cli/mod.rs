//! The command line. Each command has a file, and does its work through the `lifescope-simulator` crate.

mod arguments;
mod bench;
mod census;
mod census_arguments;
mod choices;
mod destinations;
mod hardware;
mod haul_report;
mod identify;
mod info;
mod output;
mod progress;
mod render;
mod report;
mod run;
mod saving;
mod search;
mod selftest;
mod source_arguments;
mod sweep;
mod usage;
mod values;

use std::process::ExitCode;

use arguments::{Command, TronArguments, WindowArguments};
use lifescope_core::error::{Error, Result};
use lifescope_graphics::gpu;
use lifescope_simulator::search::search_shader;
use lifescope_simulator::{EngineChoice, step_shader};
use lifescope_window::tron::Arena;
use output::{print, warn};

use crate::app::{self, GameOptions, Launch, WindowError};

/// Runs the `lifescope` command: 0 for success, 1 for a failure, 2 for wrong usage, and 130 after a signal.
pub fn main() -> ExitCode {
    let arguments = usage::parse_arguments();
    crate::signals::survive_file_size_limit();
    let outcome = match arguments.command {
        Some(Command::Run(arguments)) => run::run(arguments),
        Some(Command::Render(arguments)) => render::render(arguments),
        Some(Command::Census(arguments)) => census::census(arguments),
        Some(Command::Identify(arguments)) => identify::identify(arguments),
        Some(Command::Search(arguments)) => search::search(arguments),
        Some(Command::Merge { files, json }) => search::merge(&files, json),
        Some(Command::Sweep(arguments)) => sweep::sweep(arguments),
        Some(Command::Tron(TronArguments { arena, players, bots, skill, game_seed, window: arguments })) => {
            let arena = arena.or(arguments.source.is_given().then_some(Arena::Devour));
            window(arguments, Some(GameOptions { arena, players, bots, skill, seed: game_seed }))
        }
        Some(Command::Info { file, reading, json }) => info::info(file, reading.into(), json),
        Some(Command::Bench(arguments)) => bench::bench(arguments),
        Some(Command::Selftest { adapter, json }) => selftest::selftest(adapter, json),
        Some(Command::Adapters) => adapters(),
        Some(Command::Shader { rule, vendor, search: false }) => print(&step_shader(vendor, &rule)),
        Some(Command::Shader { rule, vendor, search: true }) => {
            search_shader(vendor, rule).and_then(|source| print(&source))
        }
        None => window(arguments.window, None),
    };
    match outcome {
        Ok(()) | Err(Error::OutputClosed) => ExitCode::SUCCESS,
        Err(Error::Cancelled) => ExitCode::from(crate::signals::INTERRUPTED),
        Err(error) => {
            warn(&format!("error: {error}"));
            app::show_if_there_is_no_console(&error);
            ExitCode::FAILURE
        }
    }
}

fn window(arguments: WindowArguments, game: Option<GameOptions>) -> Result<()> {
    let WindowArguments { source, colours, engine, resources } = arguments;
    let is_bare = !source.is_given() && game.is_none();
    let presentation = source.link().and_then(Result::ok).map(|link| link.presentation);
    let source = usage::source_from(source);
    let launch = Launch {
        source: source.clone(),
        presentation,
        game,
        live: colours.live_color,
        dead: colours.dead_color,
        options: resources.options(engine, 0),
    };
    match app::open(launch) {
        Ok(()) => Ok(()),
        Err(WindowError::Failed(error)) => Err(error),
        Err(WindowError::Unavailable(reason)) if is_bare => {
            warn(&format!("No window can open: {reason}\nStepping a random soup without one instead."));
            run::demonstrate(source, &resources.options(EngineChoice::Auto, u64::MAX))
        }
        Err(WindowError::Unavailable(reason)) => {
            Err(Error::Gpu(format!("no window can open: {reason}\n`lifescope run` steps a pattern without one")))
        }
    }
}

fn adapters() -> Result<()> {
    let adapters = gpu::all_adapters();
    let best = match gpu::choose_adapter(adapters.clone(), None) {
        Ok(best) => adapters.iter().position(|adapter| adapter.get_info() == best.get_info()),
        Err(reason) => return print(&format!("{reason}\n")),
    };
    for (index, adapter) in adapters.iter().enumerate() {
        let info = adapter.get_info();
        let default = if Some(index) == best { " (default)" } else { "" };
        let driver = format!("{} {}", info.driver, info.driver_info);
        print(&format!("{index}: {}{default}\n   driver: {}\n", gpu::describe(&info), driver.trim()))?;
    }
    Ok(())
}
