//! The commands that work on the selection, and step a paste.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use lifescope_core::error::{Result, invalid};
use lifescope_core::grid::{CellData, PasteMode, Point, Rect, Soup};
use lifescope_simulator::edit::{Edit, Stamp, Stencil};
use lifescope_simulator::{Moment, Simulator};

use super::Worker;
use crate::simulation::{Reply, SelectionEdit};

/// Undo finds the selection floating again for this many moves.
const MOVES_REMEMBERED: usize = 100;

/// The simulator has the selected area itself.
#[derive(Default)]
pub(super) struct Selection {
    /// The window has given it this number.
    number: u64,
    /// The latest is last.
    moves: VecDeque<Floating>,
}

/// A selection that has been moved or turned floats over the other cells, so that it does not sweep them along.
#[derive(Clone)]
struct Floating {
    area: Rect,
    carried: Arc<Stencil>,
    /// These cells were in the area before the selection came.
    beneath: Arc<Stencil>,
    /// It has been put down once there has been another edit or generation since this.
    moment: Moment,
    was_nudged: bool,
}

impl Worker {
    pub(super) fn select(&mut self, area: Option<Rect>, number: u64) {
        self.selection = Selection { number, moves: VecDeque::new() };
        self.simulator.select(area);
    }

    pub(super) fn send_selection(&self) {
        self.outbox.send(Reply::Selected(self.simulator.selected_area(), self.selection.number));
    }

    /// Returns the selected cells without those that they float over, or else all cells.
    pub(super) fn selected_cells(&mut self) -> Result<CellData> {
        match self.floating() {
            Some(Floating { area, carried, .. }) => carried.contents.moved(Point::default(), area.corner()),
            None => self.simulator.selection(self.simulator.selected_area().unwrap_or(Rect::EVERYTHING)),
        }
    }

    pub(super) fn edit_selection(&mut self, edit: SelectionEdit) -> Result<()> {
        let area = self.simulator.selected_area().ok_or_else(|| invalid!("Select some cells first."))?;
        let made = self.make_selection_edit(area, edit);
        self.show_edit();
        self.send_selection();
        made
    }

    pub(super) fn step_stencil(&mut self, old: Arc<Stencil>) -> Result<()> {
        let stepped = self.simulator.stepped_alone(&old.contents)?;
        let bounds = stepped.bounds().ok_or_else(|| invalid!("The paste would die in the next generation."))?;
        let new = Stencil::of_area(&stepped, bounds)?;
        self.outbox.send(Reply::StencilStepped { old, new, corner: bounds.corner() });
        Ok(())
    }

    pub(super) fn show_edit(&mut self) {
        self.changed(Duration::ZERO);
        self.reporter.hurry_canvas();
    }

    fn make_selection_edit(&mut self, area: Rect, edit: SelectionEdit) -> Result<()> {
        match edit {
            SelectionEdit::Nudge(by) | SelectionEdit::Drag(by) => self.carry(area, area.moved(by.x, by.y), edit)?,
            SelectionEdit::Turn(turn) => self.carry(area, turn.area_after(area), edit)?,
            SelectionEdit::Clear | SelectionEdit::Cut => {
                let clearing = self
                    .floating()
                    .map_or(Edit::Clear(area), |floating| stamp(floating.beneath, area, PasteMode::Copy));
                self.simulator.edit(clearing)?;
                if edit == SelectionEdit::Clear {
                    self.forget_notes_if_erased()?;
                }
            }
            SelectionEdit::Invert => self.simulator.edit(Edit::Invert(area))?,
            SelectionEdit::Fill { symmetry, density, seed } => {
                self.simulator.edit(Edit::Fill(Soup::new(symmetry.area_within(area), density, seed)?, symmetry))?;
            }
            SelectionEdit::Shrink => {
                let bounds =
                    self.selected_cells()?.bounds().ok_or_else(|| invalid!("The selection has no live cells."))?;
                self.simulator.select(Some(bounds));
            }
            SelectionEdit::StepWithin => {
                let cells = self.simulator.selection(area)?;
                let bounds = self.simulator.stepped_alone(&cells)?.bounds();
                self.simulator.edit(Edit::StepWithin(area))?;
                // The selection grows with its cells.
                self.simulator.select(Some(bounds.map_or(area, |bounds| bounds.union(area))));
            }
            SelectionEdit::StepOutside => self.simulator.edit(Edit::StepOutside(area))?,
        }
        Ok(())
    }

    fn floating(&self) -> Option<Floating> {
        let now = self.simulator.moment();
        let is_now = |moment: Moment| moment.has_same_course(now) && moment.generation == now.generation;
        let is_present =
            |floating: &&Floating| Some(floating.area) == self.simulator.selected_area() && is_now(floating.moment);
        self.selection.moves.iter().rfind(is_present).cloned()
    }

    /// Takes the selected cells from one area to another, and leaves behind what was beneath them.
    fn carry(&mut self, from: Rect, to: Rect, edit: SelectionEdit) -> Result<()> {
        self.simulator.topology().check_fits(to)?;
        let is_nudged = matches!(edit, SelectionEdit::Nudge(_));
        let (mut carried, left_behind, was_nudged) = match self.floating() {
            Some(floating) => (floating.carried, floating.beneath, floating.was_nudged),
            None => (stencil_of(&mut self.simulator, from)?, Stencil::of_area(&CellData::default(), from)?, false),
        };
        if let SelectionEdit::Turn(turn) = edit {
            carried = carried.turned(turn)?;
        }
        let lifting = stamp(left_behind, from, PasteMode::Copy);
        if is_nudged && was_nudged && !self.simulator.span().can_redo {
            self.simulator.extend_edit(lifting)?;
            self.selection.moves.pop_back();
        } else {
            self.simulator.edit(lifting)?;
        }
        let beneath = stencil_of(&mut self.simulator, to)?;
        self.simulator.extend_edit(stamp(carried.clone(), to, PasteMode::Or))?;
        self.simulator.select(Some(to));
        let moves = &mut self.selection.moves;
        moves.push_back(Floating {
            area: to,
            carried,
            beneath,
            moment: self.simulator.moment(),
            was_nudged: is_nudged,
        });
        if moves.len() > MOVES_REMEMBERED {
            moves.pop_front();
        }
        Ok(())
    }
}

fn stamp(stencil: Arc<Stencil>, area: Rect, mode: PasteMode) -> Edit {
    Edit::Stamp(Stamp { stencil, at: area.corner(), mode })
}

fn stencil_of(simulator: &mut Simulator, area: Rect) -> Result<Arc<Stencil>> {
    Stencil::of_area(&simulator.selection(area)?, area)
}
