//! The commands that nudge, step and shrink a selection, and step a paste.

use std::sync::{Arc, Weak};
use std::time::Duration;

use lifescope_core::error::{Result, invalid};
use lifescope_core::grid::{CellData, PasteMode, Point, Rect};

use super::Worker;
use crate::simulation::edit::read_selection;
use crate::simulation::excerpt::stepped_alone;
use crate::simulation::history::{Event, Revision};
use crate::simulation::{Edit, Reply, Session, Stamp, Stencil};

/// A selection that is being nudged floats over the other cells, so that it does not sweep them along.
pub(super) struct Floating {
    area: Rect,
    carried: Arc<Stencil>,
    /// These cells were in the area before the selection came.
    beneath: Arc<Stencil>,
    /// It has come to rest once there has been another edit or generation than these.
    last_edit: Weak<Event>,
    generation: u64,
}

impl Worker {
    pub(super) fn nudge(&mut self, area: Rect, to: Point) -> Result<()> {
        let generation = self.generation();
        let last_edit = Arc::as_ptr(self.session.timeline.applied());
        let still_floats = |floating: &Floating| {
            floating.area == area && floating.generation == generation && floating.last_edit.as_ptr() == last_edit
        };
        let (carried, beneath) = match self.floating.take().filter(still_floats) {
            Some(floating) => (floating.carried, floating.beneath),
            None => {
                let carried = stencil_of(&mut self.session, area)?;
                // A run of nudges is undone as one.
                self.session.mark();
                (carried, Stencil::of_area(&CellData::default(), area)?)
            }
        };
        self.extend(Edit::Stamp(Stamp { stencil: beneath, at: area.corner(), mode: PasteMode::Copy }))?;
        let area = carried.area_at(to);
        let beneath = stencil_of(&mut self.session, area)?;
        self.extend(Edit::Stamp(Stamp { stencil: carried.clone(), at: to, mode: PasteMode::Or }))?;
        let last_edit = Arc::downgrade(self.session.timeline.applied());
        self.floating = Some(Floating { area, carried, beneath, last_edit, generation });
        Ok(())
    }

    /// The selection grows with its cells.
    pub(super) fn step_selection(&mut self, area: Rect) -> Result<()> {
        let universe = self.session.universe();
        let bounds = stepped_alone(&read_selection(universe, area)?, universe)?.bounds();
        self.session.change(Revision::Edit(Edit::StepWithin(area)), &mut |_| Ok(()))?;
        self.show_edit();
        self.outbox.send(Reply::SelectionStepped(bounds.map_or(area, |bounds| bounds.union(area))));
        Ok(())
    }

    pub(super) fn shrink_selection(&mut self, area: Rect) -> Result<()> {
        let bounds = read_selection(self.session.universe(), area)?.bounds();
        self.outbox.send(Reply::Selected(bounds.ok_or_else(|| invalid!("The selection has no live cells."))?));
        Ok(())
    }

    pub(super) fn step_stencil(&mut self, old: Arc<Stencil>) -> Result<()> {
        let stepped = stepped_alone(&old.contents, self.session.universe())?;
        let bounds = stepped.bounds().ok_or_else(|| invalid!("The paste would die in the next generation."))?;
        let new = Stencil::of_area(&stepped, bounds)?;
        self.outbox.send(Reply::StencilStepped { old, new, corner: bounds.corner() });
        Ok(())
    }

    fn extend(&mut self, edit: Edit) -> Result<()> {
        self.session.extend(Revision::Edit(edit), &mut |_| Ok(()))?;
        self.show_edit();
        Ok(())
    }

    pub(super) fn show_edit(&mut self) {
        self.changed(Duration::ZERO);
        self.reporter.hurry_canvas();
    }
}

fn stencil_of(session: &mut Session, area: Rect) -> Result<Arc<Stencil>> {
    Stencil::of_area(&read_selection(session.universe(), area)?, area)
}
