//! Steers the first player by swipes.

use egui::{Id, Pos2, Rect, Ui, Vec2};
use lifescope_window::state::{Action, Playing};
use lifescope_window::tron::{Direction, Game, Phase};

use crate::ui::Actions;
use crate::ui::fingers::{self, Gesture};

/// A finger steers each time that it has gone this many points, so one stroke can turn several corners.
const SWIPE_LENGTH: f32 = 20.0;

/// A tap in `arena` resumes a game that is paused.
pub(super) fn read(ui: &Ui, arena: Rect, game: &Game, actions: &mut Actions) {
    let id = Id::unique("swipe");
    for gesture in fingers::gestures(ui, |position| arena.contains(position)).unwrap_or_default() {
        match (gesture, ui.data(|data| data.get_temp::<Pos2>(id))) {
            (Gesture::Tap(_), _) if game.phase() == Phase::Paused => actions.push(Action::Play(Playing::Proceed)),
            (Gesture::Began(from), _) => _ = ui.data_mut(|data| data.insert_temp(id, from)),
            (Gesture::Moved(to), Some(from)) if from.distance(to) >= SWIPE_LENGTH => {
                actions.push(Action::Play(Playing::Steer { player: 0, direction: direction_of(to - from) }));
                ui.data_mut(|data| data.insert_temp(id, to));
            }
            _ => {}
        }
    }
}

fn direction_of(swipe: Vec2) -> Direction {
    match swipe.x.abs() > swipe.y.abs() {
        true if swipe.x > 0.0 => Direction::Right,
        true => Direction::Left,
        false if swipe.y > 0.0 => Direction::Down,
        false => Direction::Up,
    }
}
