//! The scores, and who plays where.

use egui::{ScrollArea, Ui};
use lifescope_core::text::grouped;
use lifescope_window::state::{Action, Playing, State};
use lifescope_window::tron::{Arena, Game, Lineup, Phase, Skill};

use super::announcements;
use crate::ui::Actions;
use crate::ui::widgets::{Emit, choice, note, primary, section};

pub(super) fn show(ui: &mut Ui, state: &State, game: &Game, actions: &mut Actions) {
    let play = Action::Play;
    ui.horizontal(|ui| {
        let proceed = match game.phase() {
            Phase::Paused => "Resume",
            Phase::Over => "Next round",
            _ => "Pause",
        };
        primary(ui, proceed).on_hover_text("Space").emits(actions, play(Playing::Proceed));
        ui.button("Restart").on_hover_text("R").emits(actions, play(Playing::Restart));
        ui.button("Leave").on_hover_text("Back to the pattern (Esc)").emits(actions, play(Playing::Leave));
    });
    ui.separator();
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let lineup = lineup(ui, game.lineup);
        if lineup != game.lineup {
            actions.push(play(Playing::Choose(lineup)));
        }
        ui.checkbox(&mut state.settings.muted.clone(), "Mute (M)").emits(actions, play(Playing::ToggleMute));
        section(ui, &format!("Round {}", game.number));
        scores(ui, state, game);
    });
}

fn lineup(ui: &mut Ui, mut lineup: Lineup) -> Lineup {
    section(ui, "Arena");
    let arenas = [(Arena::Classic, "Classic"), (Arena::Devour, "Devour"), (Arena::Living, "Living")];
    lineup.arena = choice(ui, lineup.arena, &arenas).unwrap_or(lineup.arena);
    note(
        ui,
        match lineup.arena {
            Arena::Classic => "Walls and trails are fatal. The last rider alive wins the round.",
            Arena::Devour => "Eat more of the page than anyone else. What has been eaten is fatal.",
            Arena::Living => {
                "Eat settled cells. Red diamonds kill, and rings are about to. Your trail thaws into more."
            }
        },
    );
    section(ui, "Players");
    lineup.players = choice(ui, lineup.players, &[(1, "One: arrows"), (2, "Two: and WASD")]).unwrap_or(lineup.players);
    section(ui, "Bots");
    let counts: [_; Lineup::MAX_BOTS as usize + 1] = [(0, "0"), (1, "1"), (2, "2"), (3, "3"), (4, "4"), (5, "5")];
    lineup.bots = choice(ui, lineup.bots, &counts).unwrap_or(lineup.bots);
    lineup.skill = choice(ui, lineup.skill, &[(Skill::Easy, "Easy"), (Skill::Hard, "Hard")]).unwrap_or(lineup.skill);
    lineup
}

fn scores(ui: &mut Ui, state: &State, game: &Game) {
    announcements::scores(ui, state, game, &Vec::from_iter(0..game.round.riders.len()));
    ui.add_space(4.0);
    ui.label(format!("Best score in this arena: {}", grouped(state.settings.best.of(game.lineup.arena))));
    if let Some(seconds) = game.round.seconds_left() {
        ui.label(format!("{seconds:.0} seconds left"));
    }
}
