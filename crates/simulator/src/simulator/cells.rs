//! Reads and writes the cells of a simulator.

use std::sync::Arc;

use lifescope_core::error::{Result, invalid};
use lifescope_core::grid::{Bits, CellData, Cells, PasteMode, Point, Rect};
use lifescope_formats::Pattern;

use super::Simulator;
use crate::edit::{Edit, Stamp, Stencil, read_selection, stepped_alone};
use crate::timeline::Change;

impl Simulator {
    /// The state of one cell: 0 if it is dead, 1 if it is alive, and more if it is dying.
    pub fn cell(&mut self, point: Point) -> Result<u8> {
        Ok(self.read(area_of(point)?)?.state(point))
    }

    /// Sets the state of one cell.
    pub fn set_cell(&mut self, point: Point, state: u8) -> Result<()> {
        self.write_states(area_of(point)?, &[state])
    }

    /// The live cells within `area`. The cost goes by those cells, and not by the area.
    pub fn read(&mut self, area: Rect) -> Result<Cells> {
        self.supervised(|universe| universe.read(area))
    }

    /// The state of every cell in `area`, row by row. The area has at most 2^32 cells.
    pub fn read_states(&mut self, area: Rect) -> Result<Vec<u8>> {
        area.count_bytes()?;
        self.read(area)?.states_within(area)
    }

    /// Replaces `area` by `states`, row by row. It fails, changing nothing, if the area sticks out of a
    /// bounded grid or the rule lacks one of the states.
    pub fn write_states(&mut self, area: Rect, states: &[u8]) -> Result<()> {
        area.count_bytes()?;
        let cells = Cells::from_states(area, states)?;
        self.topology().check_fits(area)?;
        self.edit(Edit::Overwrite(area, Arc::new(cells)))
    }

    /// Gives each of these cells its state, which may be 0. If a cell is listed twice, the last counts. It fails, changing
    /// nothing, if any lies outside a bounded grid or is in a state that the rule lacks.
    pub fn set_cells(&mut self, cells: impl IntoIterator<Item = (Point, u8)>) -> Result<()> {
        let mut cells = Vec::from_iter(cells);
        let mut listed = Bits::default();
        for &(point, _) in &cells {
            area_of(point)?;
        }
        cells.reverse();
        cells.retain(|&(point, _)| !listed.insert_run(point, 1));
        let live = Cells::from_iter(cells);
        let dead = listed.without(live.positions()).into();
        self.edit(Edit::Set { live: Arc::new(live), dead: Arc::new(dead) })
    }

    /// Adds `cells` with their states, moved by `offset`. It fails, changing nothing, if any lies outside
    /// a bounded grid or is in a state that the rule lacks.
    pub fn insert(&mut self, cells: &Cells, offset: Point) -> Result<()> {
        let is_addressable = |area: Rect| Rect::EVERYTHING.encloses(area);
        if !Rect::EVERYTHING.contains(offset) || !cells.bounds().is_none_or(is_addressable) {
            return Err(invalid!("cells and their offset must lie within 2^60 of the origin"));
        }
        self.edit(Edit::Insert(Arc::new(cells.moved(offset.x, offset.y))))
    }

    /// Kills every cell within `area`.
    pub fn clear(&mut self, area: Rect) -> Result<()> {
        self.edit(Edit::Clear(area))
    }

    /// Copies the cells within `area`, where they lie, with the rule, the grid and the generation.
    pub fn copy(&mut self, area: Rect) -> Result<Pattern> {
        let cells = self.selection(area)?.into_cells()?;
        Ok(Pattern::with_cells(cells, self.rule().clone(), self.topology(), self.generation()))
    }

    /// Pastes a pattern with the top-left corner of its bounds at `corner`. It fails, changing nothing, if a cell
    /// would lie outside a bounded grid or is in a state that the rule lacks.
    pub fn paste(&mut self, pattern: &Pattern, corner: Point, mode: PasteMode) -> Result<()> {
        area_of(corner)?;
        let Some(stencil) = Stencil::around(&pattern.cells().clone().into())? else { return Ok(()) };
        self.topology().check_fits(stencil.area_at(corner))?;
        self.edit(Edit::Stamp(Stamp { stencil, at: corner, mode }))
    }
}

/// A window has tools for more kinds of edit.
#[doc(hidden)]
impl Simulator {
    /// If it fails, nothing has changed.
    pub fn edit(&mut self, edit: Edit) -> Result<()> {
        self.change(Change::Edit(edit))
    }

    /// Makes an edit that is undone together with the one before.
    pub fn extend_edit(&mut self, edit: Edit) -> Result<()> {
        self.extend_change(Change::Edit(edit))
    }

    /// Returns the area that the user has selected. Undo and redo restore it.
    pub fn selected_area(&self) -> Option<Rect> {
        self.timeline.selection?.intersection(self.topology().extent())
    }

    pub fn select(&mut self, area: Option<Rect>) {
        self.timeline.selection = area;
    }

    /// Returns the cells within `area`, as a tree if they are many and HashLife has them.
    pub fn selection(&mut self, area: Rect) -> Result<CellData> {
        self.supervised(|universe| read_selection(universe, area))
    }

    /// Returns what `cells` become next under the present rule, alone on the open plane.
    pub fn stepped_alone(&self, cells: &CellData) -> Result<CellData> {
        stepped_alone(cells, self.universe())
    }
}

fn area_of(point: Point) -> Result<Rect> {
    if !Rect::EVERYTHING.contains(point) {
        return Err(invalid!("({}, {}) lies more than 2^60 from the origin", point.x, point.y));
    }
    Ok(Rect::new(point.x, point.y, 1, 1))
}
