//! Finds the apgcode of a whole pattern under any rule, without splitting it into objects.

use lifescope_core::error::{ProgressFn, Result, invalid};
use lifescope_core::grid::{Cells, Rect, Topology};
use lifescope_core::rule::Rule;
use lifescope_engine::{Backend, Universe};

use super::apgcode::CodeFinder;
use super::{Orientation, Stepper};

/// No longer period is looked for.
const LONGEST_PERIOD: u64 = 1 << 16;

/// The pattern is taken to lie on the open plane. That of a History or Super rule is its live cells.
pub(crate) fn code_of_whole(universe: &mut Universe, backend: &Backend, on_progress: ProgressFn) -> Result<String> {
    let mut start = universe.transferred(backend, Topology::OPEN, on_progress)?;
    if let Some(plain) = start.rule().plain() {
        start.set_rule(&plain)?;
    }
    // A code is of the generations with a dark background.
    start.advance(start.phase())?;
    let rule = start.rule().clone();
    let first = start.read(Rect::EVERYTHING)?;
    if first.population() == 0 {
        return Ok("xs0_0".into());
    }
    let (period, moves) = period_of(start.copied(on_progress)?, &first, on_progress)?;
    let orientations = match Stepper::new(&rule) {
        Ok(stepper) => stepper.orientations,
        Err(_) => orientations_that_evolve_alike(&first, &rule, period, backend, on_progress)?,
    };

    let mut finder = CodeFinder::default();
    let beat = 1 + u64::from(rule.alternates());
    for generation in (0..period).step_by(beat as usize) {
        on_progress(generation as f64 / period as f64)?;
        let cells = start.read(Rect::EVERYTHING)?;
        let numbered = cells.iter().map(|cell| (cell, number_of(cells.state(cell), &rule)));
        finder.add_phase(cells.bounds().expect("what repeats has cells"), numbered, &orientations);
        start.advance(beat)?;
    }
    Ok(finder.finish(period, moves, first.population()))
}

/// Returns after how many generations the `first` cells come again, and whether they have moved by then.
fn period_of(mut universe: Universe, first: &Cells, on_progress: ProgressFn) -> Result<(u64, bool)> {
    let backend = universe.backend().clone();
    let verdict = crate::measure::identify(&mut universe, &backend, LONGEST_PERIOD, &mut |_| {}, on_progress)?.verdict;
    let refusal =
        || invalid!("only a still life, an oscillator or a spaceship has an apgcode, and the pattern is none of them");
    let verdict = verdict.filter(|verdict| verdict.since == universe.generation()).ok_or_else(refusal)?;
    let (dx, dy) = verdict.behaviour.shift().unwrap_or_default();
    let period = verdict.period.next_multiple_of(1 + u64::from(universe.rule().alternates()));
    universe.advance_with_progress(period, on_progress)?;
    if universe.read(Rect::EVERYTHING)? != first.moved(dx, dy) {
        return Err(refusal());
    }
    Ok((period, (dx, dy) != (0, 0)))
}

/// A rule with many states is not asked for its symmetries. The pattern is turned, and must have the same future.
fn orientations_that_evolve_alike(
    first: &Cells,
    rule: &Rule,
    period: u64,
    backend: &Backend,
    on_progress: ProgressFn,
) -> Result<Vec<Orientation>> {
    let mut copies = Vec::new();
    for &turn in Orientation::all_for(rule) {
        let mut copy = Universe::new(backend, Topology::OPEN, rule)?;
        copy.insert(&turn.applied_to(first))?;
        copies.push((turn, copy));
    }
    for generation in 0..period {
        on_progress(generation as f64 / period as f64)?;
        // The first is not turned.
        let mut expected: Option<Cells> = None;
        for (turn, mut copy) in std::mem::take(&mut copies) {
            copy.advance(1)?;
            let cells = copy.read(Rect::EVERYTHING)?;
            if turn.applied_to(expected.get_or_insert_with(|| cells.clone())) == cells {
                copies.push((turn, copy));
            }
        }
    }
    Ok(copies.into_iter().map(|(turn, _)| turn).collect())
}

/// Catagolue numbers a dying cell in state s of n as 4(n - s) - 2. Under a rule table, a cell's number is its state.
fn number_of(state: u8, rule: &Rule) -> u32 {
    if state == 1 || rule.as_table().is_some() {
        state.into()
    } else {
        4 * u32::from(rule.states() - u16::from(state)) - 2
    }
}
