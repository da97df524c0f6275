//! Turns presses and drags on the canvas into edits, selections and pans, according to the tool.

use std::collections::VecDeque;

use lifescope_core::grid::{PasteMode, Picture, Point, Rect};
use lifescope_graphics::render::{Camera, Pixel};
use lifescope_simulator::edit::{Brush, Edit, Sketch, Stamp};

use super::{Button, Ghost, Navigation, Pointer};
use crate::storage::Tool;

/// What a held button is doing, and in what state it paints. `from` is where it went down, and `to` where the pointer is.
#[derive(Clone, Debug, PartialEq)]
pub enum Drag {
    /// The left button is down and has not left this cell, so it may yet be a click.
    Click(Point),
    Stroke(Point, u8),
    Spray(Point, u8),
    Line {
        from: Point,
        to: Point,
        state: u8,
    },
    Rectangle {
        from: Point,
        to: Point,
        state: u8,
    },
    Select {
        from: Point,
        to: Point,
    },
    /// `area` is the selection, and `sketch` what was seen in it.
    Move {
        from: Point,
        to: Point,
        area: Rect,
        sketch: Sketch,
    },
    Pan(Pixel),
    /// The button is still down, but does nothing more.
    Spent,
}

pub(super) enum Gesture {
    Edit(Edit),
    /// The edit continues the stroke before it.
    Extend(Edit),
    Select(Option<Rect>),
    /// The selection has been dragged this far.
    Move(Point),
    Label(Point, String),
    LetGo,
    TakeBack,
    Navigate(Navigation),
}

/// A pointer event takes its meaning from these parts of the state.
pub(super) struct PointerContext<'a> {
    pub tool: Tool,
    pub brush: Brush,
    /// The left button paints this state.
    pub state: u8,
    pub paste_mode: PasteMode,
    pub camera: &'a Camera,
    pub picture: Option<&'a Picture>,
}

#[derive(Clone, Debug, Default)]
pub struct Painting {
    /// Where the pointer is, while it is over the canvas or dragging on it.
    pub pointer: Option<Pixel>,
    pub selection: Option<Rect>,
    /// The user has made this many selections. What the simulation says of an earlier one is out of date.
    pub(super) selection_number: u64,
    pub ghost: Option<Ghost>,
    /// This text follows the pointer until it is put on the plane.
    pub label: Option<String>,
    /// No picture shows these edits yet. The canvas sketches them, so a busy engine is not felt.
    pub unconfirmed: VecDeque<Edit>,
    confirmed: u64,
    drag: Option<(Button, Drag)>,
}

impl Painting {
    /// Returns the button that is dragging.
    pub fn held(&self) -> Option<Button> {
        self.drag.as_ref().map(|&(button, _)| button)
    }

    pub fn drag(&self) -> Option<&Drag> {
        self.drag.as_ref().map(|(_, drag)| drag)
    }

    /// Returns what stamping the ghost would do now.
    pub fn stamp(&self, camera: &Camera, mode: PasteMode) -> Option<Stamp> {
        let ghost = self.ghost.as_ref()?;
        Some(Stamp { stencil: ghost.stencil.clone(), at: ghost.corner(self.pointed_cell(camera)), mode })
    }

    /// With the pointer elsewhere, as on a button that turns the ghost, the middle of the view stands in for it.
    pub fn pointed_cell(&self, camera: &Camera) -> Point {
        self.pointer.map_or(camera.middle(), |pixel| camera.cell_at(pixel))
    }

    fn move_pointer(&mut self, pixel: Pixel) {
        self.pointer = Some(pixel);
        if let Some(ghost) = &mut self.ghost {
            ghost.follow(pixel);
        }
    }

    /// A picture has arrived that shows this many edits in all.
    pub(super) fn confirm(&mut self, edits: u64) {
        let shown = edits.saturating_sub(self.confirmed) as usize;
        self.confirmed = edits;
        self.unconfirmed.drain(..shown.min(self.unconfirmed.len()));
    }

    /// Returns whether there was one.
    pub(super) fn give_up_drag(&mut self) -> bool {
        self.drag.as_mut().map(|(_, drag)| *drag = Drag::Spent).is_some()
    }

    pub(super) fn lose_the_pointer(&mut self) {
        self.pointer = None;
        self.drag = None;
    }

    pub(super) fn nudge_ghost(&mut self, by: Point, camera: &Camera) {
        let pointed = self.pointed_cell(camera);
        if let Some(ghost) = &mut self.ghost {
            ghost.nudge(by, pointed, self.pointer);
        }
    }

    pub(super) fn handle(&mut self, event: Pointer, context: &PointerContext) -> Option<Gesture> {
        match event {
            Pointer::Pressed(button, pixel) if self.drag.is_none() => {
                self.move_pointer(pixel);
                let (drag, gesture) = self.press(button, pixel, context);
                self.drag = Some((button, drag));
                gesture
            }
            Pointer::Pressed(..) => None,
            Pointer::Moved(pixel) => {
                self.move_pointer(pixel);
                let seed = self.spray_seed();
                let (_, drag) = self.drag.as_mut()?;
                drag.move_to(pixel, context, seed)
            }
            Pointer::Released(button) => {
                let (_, drag) = self.drag.take_if(|(held, _)| *held == button)?;
                drag.release(context)
            }
            Pointer::Withdrawn => {
                let (_, drag) = self.drag.take()?;
                matches!(drag, Drag::Stroke(..) | Drag::Spray(..)).then_some(Gesture::TakeBack)
            }
            Pointer::Left => {
                self.lose_the_pointer();
                None
            }
        }
    }

    fn press(&mut self, button: Button, pixel: Pixel, context: &PointerContext) -> (Drag, Option<Gesture>) {
        let cell = context.camera.cell_at(pixel);
        if let Some(text) = self.label.take_if(|_| button != Button::Middle) {
            return (Drag::Spent, (button == Button::Left).then_some(Gesture::Label(cell, text)));
        }
        let brush = context.brush;
        let state = if button == Button::Left { context.state } else { 0 };
        // A drag begins and ends in the same cell until the pointer moves.
        let from = cell;
        let to = cell;
        match (button, &self.ghost, context.tool) {
            (Button::Middle, ..) | (_, None, Tool::Pan) => (Drag::Pan(pixel), None),
            (Button::Left, Some(_), _) => {
                (Drag::Spent, self.stamp(context.camera, context.paste_mode).map(Edit::Stamp).map(Gesture::Edit))
            }
            (Button::Right, Some(_), _) | (Button::Right, _, Tool::Select) => (Drag::Spent, Some(Gesture::LetGo)),
            (Button::Left, _, Tool::Brush) => (Drag::Click(cell), None),
            (.., Tool::Brush) => {
                (Drag::Stroke(cell, state), Some(Gesture::Edit(Edit::Stroke { brush, from, to, state })))
            }
            (.., Tool::Spray) => (
                Drag::Spray(cell, state),
                Some(Gesture::Edit(Edit::Spray { brush, from, to, state, seed: self.spray_seed() })),
            ),
            (.., Tool::Line) => (Drag::Line { from, to, state }, None),
            (.., Tool::Rectangle) => (Drag::Rectangle { from, to, state }, None),
            (.., Tool::Select) => match self.selection.filter(|area| area.contains(cell)) {
                Some(area) => {
                    let sketch = context.picture.map(|picture| Sketch::of_picture(picture, area)).unwrap_or_default();
                    (Drag::Move { from, to, area, sketch }, None)
                }
                None => (Drag::Select { from, to }, None),
            },
        }
    }

    /// Every edit gets another seed, so that no two sprays are alike.
    fn spray_seed(&self) -> u64 {
        self.confirmed + self.unconfirmed.len() as u64
    }
}

impl Drag {
    fn move_to(&mut self, pixel: Pixel, context: &PointerContext, seed: u64) -> Option<Gesture> {
        let cell = context.camera.cell_at(pixel);
        let brush = context.brush;
        match self {
            Self::Click(last) | Self::Stroke(last, _) | Self::Spray(last, _) if *last == cell => None,
            &mut Self::Click(from) => {
                *self = Self::Stroke(cell, context.state);
                Some(Gesture::Edit(Edit::Stroke { brush, from, to: cell, state: context.state }))
            }
            Self::Stroke(last, state) => {
                let edit = Edit::Stroke { brush, from: *last, to: cell, state: *state };
                *last = cell;
                Some(Gesture::Extend(edit))
            }
            Self::Spray(last, state) => {
                let edit = Edit::Spray { brush, from: *last, to: cell, state: *state, seed };
                *last = cell;
                Some(Gesture::Extend(edit))
            }
            Self::Line { to, .. } | Self::Rectangle { to, .. } | Self::Select { to, .. } | Self::Move { to, .. } => {
                *to = cell;
                None
            }
            Self::Pan(from) => {
                // The view moves by whole pixels, so that a zoomed-out picture moves without shimmering.
                let moved = [0, 1].map(|axis| (pixel[axis] - from[axis]).round());
                *from = [from[0] + moved[0], from[1] + moved[1]];
                Some(Gesture::Navigate(Navigation::Pan(moved)))
            }
            Self::Spent => None,
        }
    }

    fn release(self, &PointerContext { brush, state, .. }: &PointerContext) -> Option<Gesture> {
        Some(match self {
            Self::Select { from, to } => Gesture::Select((from != to).then(|| Rect::spanning(from, to))),
            Self::Move { from, to, .. } if from != to => Gesture::Move(Point::new(to.x - from.x, to.y - from.y)),
            Self::Click(at) => Gesture::Edit(Edit::Toggle { brush, at, state }),
            _ => Gesture::Edit(self.edit(brush)?),
        })
    }

    /// Returns what would be selected if the button were let go now.
    pub fn selection(&self) -> Option<Rect> {
        match *self {
            Self::Select { from, to } => Some(Rect::spanning(from, to)),
            Self::Move { from, to, area, .. } => Some(area.moved(to.x - from.x, to.y - from.y)),
            _ => None,
        }
    }

    /// What letting go of a line or a rectangle would do.
    pub fn edit(&self, brush: Brush) -> Option<Edit> {
        match *self {
            Self::Line { from, to, state } => Some(Edit::Stroke { brush, from, to, state }),
            Self::Rectangle { from, to, state } => Some(Edit::Rectangle { brush, from, to, state }),
            _ => None,
        }
    }
}
