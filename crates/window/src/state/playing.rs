//! The part of the update that runs the game.

use super::update::Update;
use super::{Effect, Playing};
use crate::simulation::Command;
use crate::sound::Sound;
use crate::tron::{Phase, RoundEvent};

/// Time beyond this in one frame was a stall, in which the player could not steer.
const MAX_FRAME_SECONDS: f64 = 0.5;

fn sound_of(event: RoundEvent) -> Sound {
    match event {
        RoundEvent::Bite => Sound::Waka,
        RoundEvent::Crash => Sound::Crash,
    }
}

impl Update<'_> {
    pub fn play(&mut self, event: Playing) {
        let state = &mut *self.state;
        // A score counts however its round ends.
        let abandons_round = matches!(event, Playing::Leave | Playing::Restart | Playing::Choose(_));
        if abandons_round && let Some(game) = &state.game {
            state.settings.best.record(game.lineup.arena, game.players_score());
        }
        match (event, &mut state.game) {
            (Playing::Begin { seed }, _) => {
                self.run(false);
                self.replace(Command::Survey { seed });
            }
            (_, None) => {}
            (Playing::Leave, game) => {
                *game = None;
                self.effects.push(Effect::Silence);
            }
            (Playing::Choose(lineup), Some(game)) => {
                *game = game.with_lineup(lineup);
                state.settings.tron = lineup;
            }
            (Playing::Steer { player, direction }, Some(game)) => game.steer(player, direction),
            (Playing::Restart, Some(game)) => game.restart(),
            (Playing::Proceed, Some(game)) if game.phase() == Phase::Over => game.restart(),
            (Playing::Proceed, Some(game)) => game.set_paused(game.is_moving()),
            (Playing::Pause, Some(game)) => game.set_paused(true),
            (Playing::ToggleMute, _) => {
                state.settings.muted = !state.settings.muted;
                self.effects.push(Effect::Silence);
            }
            (Playing::Tick(seconds), Some(game)) => {
                let round_events = game.pass(seconds.min(MAX_FRAME_SECONDS));
                if !state.settings.muted {
                    for round_event in round_events {
                        self.effects.push(Effect::Sound(sound_of(round_event)));
                    }
                }
                if game.phase() == Phase::Over || !game.has_player() {
                    state.settings.best.record(game.lineup.arena, game.players_score());
                }
            }
        }
    }
}
