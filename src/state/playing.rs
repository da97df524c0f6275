//! The part of the update that runs the game.

use super::update::Update;
use super::{Effect, Playing};
use crate::simulation::Command;
use crate::sound::Sound;
use crate::tron::{Happening, Phase};

/// Time beyond this in one frame was a stall, in which the player could not steer.
const MAX_FRAME_SECONDS: f64 = 0.5;

impl Update<'_> {
    pub fn play(&mut self, event: Playing) {
        let state = &mut *self.state;
        // A score counts however its round ends.
        if let Some(game) =
            state.game.as_ref().filter(|_| matches!(event, Playing::Leave | Playing::Restart | Playing::Choose(_)))
        {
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
            (Playing::Choose(lineup), Some(game)) => (*game, state.settings.tron) = (game.with_lineup(lineup), lineup),
            (Playing::Steer { player, direction }, Some(game)) => game.steer(player, direction),
            (Playing::Restart, Some(game)) => game.restart(),
            (Playing::Proceed, Some(game)) if game.phase() == Phase::Over => game.restart(),
            (Playing::Proceed, Some(game)) => game.set_paused(game.is_moving()),
            (Playing::Pause, Some(game)) => game.set_paused(true),
            (Playing::ToggleMute, _) => {
                state.settings.muted ^= true;
                self.effects.push(Effect::Silence);
            }
            (Playing::Tick(seconds), Some(game)) => {
                let happenings = game.pass(seconds.min(MAX_FRAME_SECONDS));
                let sound =
                    |happening| Effect::Sound(if happening == Happening::Bite { Sound::Waka } else { Sound::Crash });
                self.effects.extend(happenings.into_iter().filter(|_| !state.settings.muted).map(sound));
                if game.phase() == Phase::Over || !game.has_player() {
                    state.settings.best.record(game.lineup.arena, game.players_score());
                }
            }
        }
    }
}
