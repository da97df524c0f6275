//! What a window asks of a running simulator. An answer is asked for before a slice and collected after it, so that a
//! card never waits for the window.

use lifescope_core::error::{Error, Result};
use lifescope_core::grid::{Frame, Picture, Point, Rect};
use lifescope_core::platform::threads::block_on;
use lifescope_core::rule::TableLines;
use lifescope_engine::{Census, Layer, Pending};

use super::Simulator;
use crate::edit::{Preview, Sketch, Stamp, future_of};
use crate::measure::{
    CellForecast, Collisions, Outcome, Pointed, collisions_around, explain, forecast, object_at, outcome_of,
};

#[doc(hidden)]
impl Simulator {
    pub fn ask_for_picture(&mut self, frame: Frame, layer: Layer) -> Result<Pending<Picture>> {
        self.supervised(|universe| universe.ask_for_picture(frame, layer))
    }

    /// There is no glow where it would be slow to find.
    pub fn ask_for_glow(&mut self, frame: Frame) -> Option<Pending<Picture>> {
        self.timeline.universe.ask_for_glow(frame)
    }

    pub fn ask_for_census(&mut self) -> Pending<Census> {
        self.timeline.universe.ask_for_census()
    }

    /// Waits for an answer. There is none if the GPU has failed, and the CPU has then taken over.
    pub fn collect<T>(&mut self, answer: Pending<T>) -> Result<Option<T>> {
        match block_on(answer) {
            Ok(answer) => Ok(Some(answer)),
            Err(Error::Gpu(_)) if self.universe().backend().device().is_none() => Ok(None),
            Err(error) => self.rescue(error).map(|()| None),
        }
    }

    /// Tells what the next generation does with the cells of a small area.
    pub fn forecast(&mut self, area: Rect) -> Result<Vec<CellForecast>> {
        self.supervised(|universe| forecast(universe, area))
    }

    /// Names the object at or beside `cell`.
    pub fn object_at(&mut self, cell: Point) -> Result<Option<Pointed>> {
        self.supervised(|universe| object_at(universe, cell))
    }

    /// Tells which line of the rule's table decides `cell`.
    pub fn explain(&mut self, lines: &TableLines, cell: Point) -> Result<Option<Pointed>> {
        self.supervised(|universe| explain(universe, lines, cell))
    }

    /// Names what a paste would come to.
    pub fn outcome_of(&mut self, stamp: &Stamp) -> Result<Outcome> {
        self.supervised(|universe| outcome_of(universe, stamp))
    }

    /// Finds what a paste would come to in every place and phase nearby.
    pub fn collisions_around(&mut self, stamp: &Stamp) -> Result<Collisions> {
        self.supervised(|universe| collisions_around(universe, stamp))
    }

    /// Sketches what a paste would come to. It fails if that is too much work.
    pub fn future_of(&mut self, preview: &Preview) -> Result<Sketch> {
        self.supervised(|universe| future_of(preview, universe))
    }

    /// Finds the next cells that have not settled, in reading order after `after`.
    pub fn next_activity(&mut self, after: Option<Point>) -> Result<Option<Rect>> {
        self.supervised(|universe| universe.next_activity(after))
    }
}
