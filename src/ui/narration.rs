//! Tells in words what the window shows. A web page gives these to screen readers.

use lifescope_core::text::grouped;
use lifescope_simulator::EngineKind;
use lifescope_window::state::State;
use lifescope_window::tron::{Direction, Game, Phase};

/// These change all the time, and are read only on request.
pub(crate) fn figures(state: &State) -> String {
    if let Some(game) = &state.game {
        return figures_of_game(game);
    }
    let generation = grouped(state.document.status.generation);
    let population = grouped(state.document.status.census.population);
    let motion = if state.document.running { "Running" } else { "Paused" };
    let rule = &state.document.setup.rule;
    format!("{motion}. Generation {generation}. Population {population}. Rule {rule}. {}.", engine(state))
}

/// This is read out whenever it changes.
pub(crate) fn news(state: &State) -> String {
    let lines = [
        state.document.task.map(|task| format!("{}.", task.label)),
        state.comparison.progress.map(|_| "Comparing the engines.".into()),
        state.notice.as_ref().map(|notice| notice.text.clone()),
        state.show_command_search.then(|| "Type an action, a preset or a rule.".into()),
        state.chooser.as_ref().map(|_| "Type the name of the file.".into()),
        state
            .orphans
            .last()
            .filter(|_| !state.has_put_off_recovery)
            .map(|_| "There is unsaved work to restore.".into()),
    ];
    Vec::from_iter(lines.into_iter().flatten()).join(" ")
}

pub(super) fn engine(state: &State) -> String {
    let engine = match state.document.setup.engine {
        EngineKind::Gpu => "GPU engine",
        EngineKind::Cpu => "CPU engine",
        EngineKind::HashLife => "HashLife",
        EngineKind::Reference => "Reference engine",
    };
    let how = if state.document.setup.is_automatic { "Auto: " } else { "" };
    format!("{how}{engine} on {}", state.document.setup.hardware)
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
