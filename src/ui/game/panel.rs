//! The scores, and who plays where.

use egui::{Color32, Panel, Response, RichText, ScrollArea, TextWrapMode, Ui, vec2};
use lifescope_core::text::grouped;
use lifescope_window::state::{Action, Playing, State};
use lifescope_window::tron::{Arena, Game, Lineup, Phase, Skill};
use lucide_icons::Icon;

use super::announcements;
use super::riders::{colour_of, name_of};
use crate::ui::widgets::{Emit, choice, icon_button, note, primary, section, tooltip, with_key};
use crate::ui::{Actions, frame, phone, style};

pub(super) fn show(ui: &mut Ui, state: &State, game: &Game, actions: &mut Actions) {
    ui.horizontal(|ui| controls(ui, game, actions));
    ui.separator();
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        choices(ui, state, game, actions);
        section(ui, &format!("Round {}", game.number));
        scores(ui, state, game);
    });
}

/// The scores and the clock are always in view, and the choices are in a menu.
pub(super) fn show_on_a_phone(ui: &mut Ui, state: &State, game: &Game, actions: &mut Actions) {
    phone::bar(ui, Panel::bottom("game bar"), |ui| {
        ui.spacing_mut().item_spacing.x = 6.0;
        controls(ui, game, actions);
        let button = icon_button(ui, Icon::Menu, "Arena and bots", true, false);
        if button.clicked() {
            actions.push(Action::Play(Playing::Pause));
        }
        phone::menu(&button, |ui| {
            let room = ui.ctx().content_rect().height() - 80.0;
            ScrollArea::vertical()
                .max_height(room)
                .min_scrolled_height(room)
                .show(ui, |ui| choices(ui, state, game, actions));
        });
    });
    Panel::top("score").frame(frame(8, 4)).show(ui, |ui| {
        ui.spacing_mut().interact_size.y = 20.0;
        ui.spacing_mut().item_spacing = vec2(12.0, 0.0);
        ui.style_mut().wrap_mode = Some(TextWrapMode::Extend);
        ui.horizontal_wrapped(|ui| {
            if let Some(seconds) = game.round.seconds_left() {
                ui.monospace(format!("{seconds:2.0} s"));
            }
            for index in 0..game.round.riders.len() {
                let colour = colour_of(index, state.palette()).lerp_to_gamma(Color32::WHITE, 0.3);
                // A score that took more room as it grew would move the arena.
                let text = format!("{}: {:<5}", name_of(index, game), game.round.score(index));
                ui.label(RichText::new(text).monospace().color(colour));
            }
        });
    });
}

fn controls(ui: &mut Ui, game: &Game, actions: &mut Actions) {
    let proceed = match game.phase() {
        Phase::Paused => "Resume",
        Phase::Over => "Next round",
        _ => "Pause",
    };
    let mut offer = |button: Response, name: &str, key: &str, event: Playing| {
        button.on_hover_ui(|ui| tooltip(ui, name, key, "")).emits(actions, Action::Play(event));
    };
    offer(primary(ui, proceed), proceed, "Space", Playing::Proceed);
    offer(ui.button("Restart"), "Restart", "R", Playing::Restart);
    offer(ui.button("Leave"), "Back to the pattern", "Esc", Playing::Leave);
}

fn choices(ui: &mut Ui, state: &State, game: &Game, actions: &mut Actions) {
    let lineup = lineup(ui, game.lineup);
    if lineup != game.lineup {
        actions.push(Action::Play(Playing::Choose(lineup)));
    }
    ui.checkbox(&mut state.settings.muted.clone(), with_key(ui, "Mute", "M"))
        .emits(actions, Action::Play(Playing::ToggleMute));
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
    // The second player needs keys.
    if !style::is_for_fingers(ui.ctx()) {
        section(ui, "Players");
        lineup.players =
            choice(ui, lineup.players, &[(1, "One: arrows"), (2, "Two: and WASD")]).unwrap_or(lineup.players);
    }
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
