//! Each cell's number of neighbours, and what the next generation does with it.

use crate::engine::Universe;
use crate::error::Result;
use crate::grid::{Cells, Point, Rect};
use crate::rule::Square;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    StaysDead,
    IsBorn,
    Survives,
    Dies,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Outlook {
    pub cell: Point,
    pub neighbours: u32,
    pub fate: Fate,
}

/// Gives the outlook of the cells in a small `area` that are alive or have a live neighbour.
pub(crate) fn forecast(universe: &mut Universe, area: Rect) -> Result<Vec<Outlook>> {
    let topology = universe.topology();
    let [width, height] = topology.size().unwrap_or_default().map(|side| side as i64);
    let mut cells = Cells::new();
    // On a torus, neighbours may lie at the far side.
    let all_laps = if topology.grid().is_some() { Rect::centred(3, 3) } else { Rect::centred(1, 1) };
    for laps in all_laps.points() {
        cells.absorb(universe.read(area.grown(1).moved(laps.x * width, laps.y * height))?);
    }
    let rule = universe.rule();
    let outlook = |cell: Point| {
        let around = Rect::new(cell.x - 1, cell.y - 1, 3, 3).points();
        let is_alive = |other: Point| topology.wrapped(other).is_some_and(|other| cells.state(other) == 1);
        let square: Square = around.enumerate().map(|(bit, other)| Square::from(is_alive(other)) << bit).sum();
        let state = cells.state(cell);
        let neighbours = (square & rule.neighbourhood().cells()).count_ones();
        let fate = match (state == 1, rule.next_state(state, square, universe.generation()) == 1) {
            (false, false) => Fate::StaysDead,
            (false, true) => Fate::IsBorn,
            (true, true) => Fate::Survives,
            (true, false) => Fate::Dies,
        };
        (neighbours > 0 || state == 1).then_some(Outlook { cell, neighbours, fate })
    };
    Ok(area.intersection(topology.extent()).into_iter().flat_map(Rect::points).filter_map(outlook).collect())
}
