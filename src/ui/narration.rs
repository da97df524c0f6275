//! Tells in words what the window shows. A web page gives these to screen readers.

use lifescope_core::text::grouped;
use lifescope_engine::EngineKind;
use lifescope_window::state::State;
use lifescope_window::tron::{Direction, Game, Phase};

/// These change all the time, and are read only on request.
pub(crate) fn figures(state: &State) -> String {
    if let Some(game) = &state.game {
        return figures_of_game(game);
    }
    let generation = grouped(state.status.generation);
    let population = grouped(state.status.census.exact_population);
    let motion = if state.running { "Running" } else { "Paused" };
    let rule = &state.setup.rule;
    format!("{motion}. Generation {generation}. Population {population}. Rule {rule}. {}.", engine(state))
}

/// This is read out whenever it changes.
pub(crate) fn news(state: &State) -> String {
    let lines = [
        state.task.map(|task| format!("{}.", task.label)),
        state.comparison.progress.map(|_| "Comparing the engines.".into()),
        state.notice.as_ref().map(|notice| notice.text.clone()),
        state.orphans.last().map(|_| "There is unsaved work to restore.".into()),
    ];
    Vec::from_iter(lines.into_iter().flatten()).join(" ")
}

pub(super) fn engine(state: &State) -> String {
    let engine = match state.setup.engine {
        EngineKind::Gpu => "GPU engine",
        EngineKind::Cpu => "CPU engine",
        EngineKind::HashLife => "HashLife",
        EngineKind::Reference => "Reference engine",
    };
    let how = if state.setup.is_automatic { "Auto: " } else { "" };
    format!("{how}{engine} on {}", state.setup.hardware)
}

fn figures_of_game(game: &Game) -> String {
    let phase = match game.phase() {
        Phase::Countdown(_) => "Get ready",
        Phase::Riding => "Riding",
        Phase::Paused => "Paused",
        Phase::Over => "The round is over",
    };
    let heading = match game.round.riders[0].heading {
        Direction::Up => "up",
        Direction::Right => "right",
        Direction::Down => "down",
        Direction::Left => "left",
    };
    format!("Tron, round {}. {phase}. Heading {heading}. Score {}.", game.number, grouped(game.players_score()))
}
