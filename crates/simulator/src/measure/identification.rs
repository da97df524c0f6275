//! All that Identify tells of a pattern: its verdict, and the figures of one period if it repeats as a whole.

use std::fmt;

use lifescope_core::error::{Error, ProgressFn, Result};
use lifescope_core::grid::{Cells, Edges, Point, Rect, Topology};
use lifescope_core::rule::{Rule, Square, SquaresSeen};
use lifescope_core::text::grouped;
use lifescope_engine::{Backend, Universe};
use rustc_hash::FxHashMap;

use super::cycle::Cycle;
use super::live_cells::{wall_areas, without_walls};
use super::{Behaviour, Verdict};
use crate::census::{code_of_whole, name_of};

/// The phases of a period are all held at once, in at most this much memory.
const MAX_PHASE_BYTES: u64 = 256 << 20;
/// The range of rules looks at each live cell of each generation, up to this many.
const MAX_CELLS_LOOKED_AT: u64 = 1 << 25;
/// A code is made of at most this many cells in all phases together.
const MAX_CELLS_IN_A_CODE: f64 = 4e6;

#[derive(Clone, Debug, PartialEq)]
pub struct Identification {
    pub verdict: Option<Verdict>,
    /// This is the last generation that was looked at.
    pub reached: u64,
    /// A still life, an oscillator or a spaceship has this, unless it is too large.
    pub cycle: Option<Cycle>,
    pub apgcode: Option<String>,
    pub name: Option<&'static str>,
    /// The pattern has the same future in every isotropic rule from the first of these to the second.
    pub rule_range: Option<[Rule; 2]>,
}

impl Identification {
    /// `start` is the pattern that `verdict` is of.
    pub(crate) fn of(
        start: &mut Universe,
        verdict: Option<Verdict>,
        reached: u64,
        backend: &Backend,
        on_progress: ProgressFn,
    ) -> Result<Self> {
        let mut found = Self { verdict, reached, cycle: None, apgcode: None, name: None, rule_range: None };
        let Some(verdict) = verdict.filter(|verdict| repeats_as_a_whole(verdict.behaviour)) else { return Ok(found) };
        let is_plain_enough = start.rule().plain().is_some() && wall_areas(start)?.1 == 0;
        let mut copy = if is_plain_enough {
            without_walls(start, backend, on_progress)?
        } else {
            start.transferred(backend, start.topology(), on_progress)?
        };
        found.rule_range = rule_range(copy.copied(on_progress)?, verdict, on_progress)?;
        if verdict.behaviour == Behaviour::Died {
            return Ok(found);
        }
        copy.advance_with_progress(verdict.since.saturating_sub(copy.generation()), on_progress)?;
        let Some(phases) = phases_of(copy.copied(on_progress)?, verdict.period, on_progress)? else { return Ok(found) };
        let cycle = Cycle::of(&phases, verdict, copy.rule(), copy.topology(), on_progress)?;
        let may_have_a_code =
            cycle.size.is_some() && cycle.population.mean * verdict.period as f64 <= MAX_CELLS_IN_A_CODE;
        if may_have_a_code && !needs_its_edges(&mut copy, verdict.period, on_progress)? {
            found.apgcode = match code_of_whole(&mut copy, backend, on_progress) {
                Err(Error::Invalid(_)) => None,
                code => Some(code?),
            };
        }
        found.name = found.apgcode.as_ref().and_then(|code| name_of(code, copy.rule()));
        Ok(Self { cycle: Some(cycle), ..found })
    }

    pub fn sentence(&self) -> String {
        let nothing = || format!("Nothing was seen to repeat by generation {}.", grouped(self.reached));
        self.verdict.map_or_else(nothing, |verdict| verdict.to_string())
    }

    /// Lists the figures for a person to read, each with its label.
    pub fn lines(&self) -> Vec<(&'static str, String)> {
        let repeating = self.verdict.filter(|verdict| verdict.behaviour != Behaviour::Died);
        let rule = |end: usize| self.rule_range.as_ref().map(|rules| rules[end].to_string());
        let first = [
            ("name", self.name.map(String::from)),
            ("period", repeating.map(|verdict| grouped(verdict.period))),
            ("speed", repeating.and_then(|verdict| verdict.speed())),
        ];
        let last = [("apgcode", self.apgcode.clone()), ("min rule", rule(0)), ("max rule", rule(1))];
        let lines = first.into_iter().chain(self.cycle.iter().flat_map(Cycle::lines)).chain(last);
        lines.filter_map(|(label, value)| Some((label, value?))).collect()
    }
}

impl fmt::Display for Identification {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}", self.sentence())?;
        self.lines().iter().try_for_each(|(label, value)| writeln!(out, "{label:<11} {value}"))
    }
}

fn repeats_as_a_whole(behaviour: Behaviour) -> bool {
    matches!(behaviour, Behaviour::Died | Behaviour::Still | Behaviour::Oscillator | Behaviour::Spaceship { .. })
}

/// Returns the cells of each generation of a period, and of the one after it, unless they are too many.
fn phases_of(mut universe: Universe, period: u64, on_progress: ProgressFn) -> Result<Option<Vec<Cells>>> {
    let most = MAX_PHASE_BYTES.min(universe.backend().memory().spare() / 2);
    if universe.census()?.population > u128::from(8 * most / (period + 1)) {
        return Ok(None);
    }
    let mut phases = Vec::new();
    let mut bytes = 0;
    for generation in 0..=period {
        on_progress(generation as f64 / period as f64)?;
        let cells = universe.read(Rect::EVERYTHING)?;
        // Trails and walls are not a part of what repeats.
        let cells = if universe.rule().plain().is_some() { cells.plane(0).into_owned().into() } else { cells };
        bytes += cells.bytes();
        if bytes > most {
            return Ok(None);
        }
        phases.push(cells);
        universe.advance(1)?;
    }
    Ok(Some(phases))
}

/// A code is of the open plane, where cells that the edges have held back might grow without end.
fn needs_its_edges(universe: &mut Universe, period: u64, on_progress: ProgressFn) -> Result<bool> {
    if universe.topology().edges() != Edges::Dead {
        return Ok(false);
    }
    let mut free = universe.transferred(&universe.backend().clone(), Topology::OPEN, on_progress)?;
    for _ in 0..period {
        free.advance_with_progress(1, on_progress)?;
        if free.census()?.bounds.is_some_and(|bounds| !universe.topology().extent().encloses(bounds)) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Goes through every generation up to the end of the first period.
fn rule_range(mut universe: Universe, verdict: Verdict, on_progress: ProgressFn) -> Result<Option<[Rule; 2]>> {
    let topology = universe.topology();
    let Some(mut seen) = SquaresSeen::new(universe.rule()).filter(|_| !topology.is_twisted()) else { return Ok(None) };
    let first = universe.generation();
    // A flashing background has a period of its own.
    let end =
        verdict.since.saturating_add(verdict.period.next_multiple_of(1 + u64::from(universe.rule().alternates())));
    let mut looked_at = 0;
    for generation in first..end {
        on_progress((generation - first) as f64 / (end - first) as f64)?;
        looked_at += universe.census()?.population.max(1);
        if looked_at > MAX_CELLS_LOOKED_AT.into() {
            return Ok(None);
        }
        let cells = universe.read(Rect::EVERYTHING)?;
        seen.note(0, generation);
        for (centre, square) in squares_around(&cells, topology) {
            if cells.state(centre) < 2 {
                seen.note(square, generation);
            }
        }
        universe.advance(1)?;
    }
    Ok(Some(seen.least_and_most()))
}

/// Returns the square around each cell that is in state 1 or beside one.
fn squares_around(cells: &Cells, topology: Topology) -> FxHashMap<Point, Square> {
    let mut squares = FxHashMap::default();
    for cell in Cells::from(cells.only_in_state(1)).iter() {
        for (bit, offset) in Rect::new(-1, -1, 3, 3).points().enumerate() {
            if let Some(centre) = topology.wrapped(Point::new(cell.x - offset.x, cell.y - offset.y)) {
                *squares.entry(centre).or_default() |= 1 << bit;
            }
        }
    }
    squares
}
