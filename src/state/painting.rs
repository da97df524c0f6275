//! Turns presses and drags on the canvas into edits and pans.

use std::collections::VecDeque;

use super::{Button, Navigation, Pointer};
use crate::engine::Ink;
use crate::grid::{Brush, Camera, Pixel, Point};
use crate::simulation::Edit;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Drag {
    /// The left button is down and has not left this cell, so it may yet be a click.
    Click(Point),
    Stroke(Point, Ink),
    Pan(Pixel),
}

pub(super) enum Gesture {
    Edit(Edit),
    Navigate(Navigation),
}

#[derive(Clone, Debug)]
pub(crate) struct Painting {
    pub brush: Brush,
    /// Where the pointer is, while it is over the canvas or dragging on it.
    pub pointer: Option<Pixel>,
    /// Edits that no picture shows yet. The canvas sketches them, so a busy engine is not felt.
    pub unconfirmed: VecDeque<Edit>,
    confirmed: u64,
    drag: Option<(Button, Drag)>,
}

impl Default for Painting {
    fn default() -> Self {
        Self { brush: Brush::new(1), pointer: None, unconfirmed: VecDeque::new(), confirmed: 0, drag: None }
    }
}

impl Painting {
    /// The button that is dragging.
    pub fn held(&self) -> Option<Button> {
        self.drag.map(|(button, _)| button)
    }

    pub(super) fn handle(&mut self, event: Pointer, camera: &Camera) -> Option<Gesture> {
        let gesture = self.interpret(event, camera);
        if let Some(Gesture::Edit(edit)) = gesture {
            self.unconfirmed.push_back(edit);
        }
        gesture
    }

    /// A picture has arrived that shows this many edits in all.
    pub(super) fn confirm(&mut self, edits: u64) {
        let shown = edits.saturating_sub(std::mem::replace(&mut self.confirmed, edits)) as usize;
        self.unconfirmed.drain(..shown.min(self.unconfirmed.len()));
    }

    fn interpret(&mut self, event: Pointer, camera: &Camera) -> Option<Gesture> {
        let brush = self.brush;
        match event {
            Pointer::Pressed(button, pixel) if self.drag.is_none() => {
                let cell = camera.cell_at(pixel);
                let drag = match button {
                    Button::Left => Drag::Click(cell),
                    Button::Right => Drag::Stroke(cell, Ink::Dead),
                    Button::Middle => Drag::Pan(pixel),
                };
                (self.pointer, self.drag) = (Some(pixel), Some((button, drag)));
                (button == Button::Right).then_some(Gesture::Edit(Edit::Stroke {
                    brush,
                    from: cell,
                    to: cell,
                    ink: Ink::Dead,
                }))
            }
            Pointer::Pressed(..) => None,
            Pointer::Moved(pixel) => {
                self.pointer = Some(pixel);
                let ((_, drag), to) = (self.drag.as_mut()?, camera.cell_at(pixel));
                let (from, ink) = match *drag {
                    Drag::Click(from) => (from, Ink::Live),
                    Drag::Stroke(from, ink) => (from, ink),
                    Drag::Pan(from) => {
                        // Whole pixels, so that a zoomed-out picture moves without shimmering.
                        let moved = [0, 1].map(|axis| (pixel[axis] - from[axis]).round());
                        *drag = Drag::Pan([from[0] + moved[0], from[1] + moved[1]]);
                        return Some(Gesture::Navigate(Navigation::Pan(moved)));
                    }
                };
                (from != to).then(|| {
                    *drag = Drag::Stroke(to, ink);
                    Gesture::Edit(Edit::Stroke { brush, from, to, ink })
                })
            }
            Pointer::Released(button) => match self.drag.take_if(|(held, _)| *held == button)? {
                (_, Drag::Click(at)) => Some(Gesture::Edit(Edit::Toggle { brush, at })),
                _ => None,
            },
            Pointer::Left => {
                (self.pointer, self.drag) = (None, None);
                None
            }
        }
    }
}
