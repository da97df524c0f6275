//! Turns touches into gestures: a tap, the drag of one finger, and the pan and pinch of two.

use egui::{Event, Id, Pos2, TouchId, TouchPhase, Ui, Vec2};

/// A finger that stays within this many points has not begun to drag, so a second can still join it for a pinch.
const SLOP: f32 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Gesture {
    Tap(Pos2),
    /// A drag has begun, and this is where the finger came down.
    Began(Pos2),
    Moved(Pos2),
    /// The finger has been lifted here.
    Ended(Pos2),
    /// It was no drag after all: a second finger has joined it, or the browser has taken it over.
    Withdrawn,
    Pinch {
        middle: Pos2,
        shift: Vec2,
        factor: f32,
    },
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Mode {
    /// One finger rests where it came down.
    #[default]
    Undecided,
    Dragging,
    /// This lasts until all fingers have been lifted, so that the last one does not paint.
    Pinching,
}

#[derive(Clone, Default)]
struct Fingers {
    /// These are in the order in which they came down.
    down: Vec<(TouchId, Pos2)>,
    mode: Mode,
}

/// Returns this frame's gestures of the fingers that came down where `is_ours` holds, or `None` if no finger is at work.
pub(super) fn gestures(ui: &Ui, is_ours: impl Fn(Pos2) -> bool) -> Option<Vec<Gesture>> {
    let id = Id::unique("fingers");
    let mut fingers: Fingers = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_default();
    let mut gestures = (!fingers.down.is_empty()).then(Vec::new);
    for event in ui.input(|input| input.events.clone()) {
        let Event::Touch { id, phase, pos, .. } = event else { continue };
        gestures.get_or_insert_default().extend(match phase {
            TouchPhase::Start if is_ours(pos) => fingers.put_down(id, pos),
            TouchPhase::Start => Vec::new(),
            TouchPhase::Move => fingers.slide(id, pos),
            TouchPhase::End => fingers.lift(id, true),
            TouchPhase::Cancel => fingers.lift(id, false),
        });
    }
    // A finger may have been lifted while another view was showing.
    if ui.input(|input| input.any_touches()) {
        ui.data_mut(|data| data.insert_temp(id, fingers));
    }
    gestures
}

impl Fingers {
    fn put_down(&mut self, id: TouchId, position: Pos2) -> Vec<Gesture> {
        let drag = (self.mode == Mode::Dragging && !self.down.is_empty()).then_some(Gesture::Withdrawn);
        self.mode = if self.down.is_empty() { Mode::Undecided } else { Mode::Pinching };
        self.down.push((id, position));
        Vec::from_iter(drag)
    }

    fn slide(&mut self, id: TouchId, to: Pos2) -> Vec<Gesture> {
        let Some(index) = self.down.iter().position(|&(known, _)| known == id) else { return Vec::new() };
        let from = self.down[index].1;
        if self.mode == Mode::Undecided && from.distance(to) < SLOP {
            return Vec::new();
        }
        self.down[index].1 = to;
        match self.mode {
            Mode::Undecided => {
                self.mode = Mode::Dragging;
                vec![Gesture::Began(from), Gesture::Moved(to)]
            }
            Mode::Dragging => vec![Gesture::Moved(to)],
            Mode::Pinching if index < 2 && self.down.len() >= 2 => {
                let other = self.down[1 - index].1;
                let factor = other.distance(to).max(SLOP) / other.distance(from).max(SLOP);
                vec![Gesture::Pinch { middle: other.lerp(to, 0.5), shift: (to - from) / 2.0, factor }]
            }
            Mode::Pinching => Vec::new(),
        }
    }

    fn lift(&mut self, id: TouchId, is_meant: bool) -> Vec<Gesture> {
        let Some(index) = self.down.iter().position(|&(known, _)| known == id) else { return Vec::new() };
        let (_, position) = self.down.remove(index);
        match self.mode {
            Mode::Undecided if is_meant => vec![Gesture::Tap(position)],
            Mode::Dragging => vec![if is_meant { Gesture::Ended(position) } else { Gesture::Withdrawn }],
            _ => Vec::new(),
        }
    }
}
