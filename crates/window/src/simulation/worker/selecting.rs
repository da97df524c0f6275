//! The commands that nudge, step and shrink a selection, and step a paste.

use std::sync::Arc;
use std::time::Duration;

use lifescope_core::error::{Result, invalid};
use lifescope_core::grid::{CellData, PasteMode, Point, Rect};
use lifescope_simulator::edit::{Edit, Stamp, Stencil};
use lifescope_simulator::{Moment, Simulator};

use super::Worker;
use crate::simulation::Reply;

/// A selection that is being nudged floats over the other cells, so that it does not sweep them along.
pub(super) struct Floating {
    area: Rect,
    carried: Arc<Stencil>,
    /// These cells were in the area before the selection came.
    beneath: Arc<Stencil>,
    /// It has come to rest once there has been another edit or generation since this.
    moment: Moment,
}

impl Worker {
    pub(super) fn nudge(&mut self, area: Rect, to: Point) -> Result<()> {
        let now = self.simulator.moment();
        let still_floats = |floating: &Floating| floating.area == area && floating.moment == now;
        let (carried, beneath) = match self.floating.take().filter(still_floats) {
            Some(floating) => (floating.carried, floating.beneath),
            None => {
                let carried = stencil_of(&mut self.simulator, area)?;
                // A run of nudges is undone as one.
                self.simulator.mark_for_undo(now.generation);
                (carried, Stencil::of_area(&CellData::default(), area)?)
            }
        };
        self.extend(Edit::Stamp(Stamp { stencil: beneath, at: area.corner(), mode: PasteMode::Copy }))?;
        let area = carried.area_at(to);
        let beneath = stencil_of(&mut self.simulator, area)?;
        self.extend(Edit::Stamp(Stamp { stencil: carried.clone(), at: to, mode: PasteMode::Or }))?;

        self.floating = Some(Floating { area, carried, beneath, moment: self.simulator.moment() });
        Ok(())
    }

    /// The selection grows with its cells.
    pub(super) fn step_selection(&mut self, area: Rect) -> Result<()> {
        let selection = self.simulator.selection(area)?;
        let bounds = self.simulator.stepped_alone(&selection)?.bounds();
        self.simulator.edit(Edit::StepWithin(area))?;
        self.show_edit();
        self.outbox.send(Reply::SelectionStepped(bounds.map_or(area, |bounds| bounds.union(area))));
        Ok(())
    }

    pub(super) fn shrink_selection(&mut self, area: Rect) -> Result<()> {
        let bounds = self.simulator.selection(area)?.bounds();
        self.outbox.send(Reply::Selected(bounds.ok_or_else(|| invalid!("The selection has no live cells."))?));
        Ok(())
    }

    pub(super) fn step_stencil(&mut self, old: Arc<Stencil>) -> Result<()> {
        let stepped = self.simulator.stepped_alone(&old.contents)?;
        let bounds = stepped.bounds().ok_or_else(|| invalid!("The paste would die in the next generation."))?;
        let new = Stencil::of_area(&stepped, bounds)?;
        self.outbox.send(Reply::StencilStepped { old, new, corner: bounds.corner() });
        Ok(())
    }

    fn extend(&mut self, edit: Edit) -> Result<()> {
        self.simulator.extend_edit(edit)?;
        self.show_edit();
        Ok(())
    }

    pub(super) fn show_edit(&mut self) {
        self.changed(Duration::ZERO);
        self.reporter.hurry_canvas();
    }
}

fn stencil_of(simulator: &mut Simulator, area: Rect) -> Result<Arc<Stencil>> {
    Stencil::of_area(&simulator.selection(area)?, area)
}
