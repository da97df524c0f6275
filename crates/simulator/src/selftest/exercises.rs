//! What the cases of the self-test do to a universe.

use std::num::NonZeroUsize;
use std::time::Duration;

use lifescope_core::error::Result;
use lifescope_core::grid::{Cells, Frame, Point, Rect, Run, Soup, SoupSymmetry};
use lifescope_engine::{Backend, BatchOutput, Frames, Grids, Ink, Layer, Sampling, StepRequest, Universe, step_batch};
use lifescope_formats::Pattern;

use super::comparison::{Checked, Failure, SideBySide};
use crate::search::{Haul, SearchSpec, search};

/// A soup on the open plane covers this, which is two tiles each way.
const OPEN_SOUP: Rect = Rect::new(-20, 200, 130, 80);

fn fill_with_soup(universe: &mut Universe) -> Result<()> {
    universe.fill(&Soup::new(universe.topology().grid().unwrap_or(OPEN_SOUP), 0.37, 1)?)
}

fn preset_at(name: &str, x: i64, y: i64) -> Result<Cells> {
    Ok(Pattern::preset(name)?.cells().moved(x, y))
}

/// Takes whole passes only, and so needs only one kernel.
pub(super) fn whole_passes(engines: &mut SideBySide) -> Checked {
    engines.check(fill_with_soup)?;
    engines.check(|universe| universe.advance(12))?;
    engines.check(|universe| universe.advance(36))
}

/// Goes on from odd generations too, and for long enough that cells with many states finish dying.
pub(super) fn uneven_steps(engines: &mut SideBySide) -> Checked {
    engines.check(fill_with_soup)?;
    engines.check(|universe| universe.advance(3))?;
    let generations = u64::from(engines.tested.rule().states()) + 24;
    engines.check(|universe| universe.advance(generations))
}

/// A soup has only state 1, with which a rule table may do nothing.
pub(super) fn every_state(engines: &mut SideBySide) -> Checked {
    let states = engines.tested.rule().states();
    let mut random = fastrand::Rng::with_seed(1);
    let cell = |start: Point| random.bool().then(|| Run { start, length: 1, state: random.u16(1..states) as u8 });
    let cells = Cells::from_runs(engines.tested.topology().grid().unwrap_or(OPEN_SOUP).points().filter_map(cell));
    engines.check(|universe| universe.insert(&cells))?;
    engines.check(|universe| universe.advance(1))?;
    engines.check(|universe| universe.advance(12))
}

/// A large range keeps the reference busy, so this takes few generations.
pub(super) fn few_steps(engines: &mut SideBySide) -> Checked {
    engines.check(fill_with_soup)?;
    engines.check(|universe| universe.advance(1))?;
    engines.check(|universe| universe.advance(2))
}

/// Gliders fly into ash that has gone to sleep, and new tiles are made and freed on their way.
pub(super) fn sleeping(engines: &mut SideBySide) -> Checked {
    let ash = ["block", "blinker", "pulsar"].into_iter().cycle().zip((0..400).step_by(40));
    let ash = ash.map(|(name, x)| preset_at(name, x, 300)).collect::<Result<Vec<_>>>()?;
    engines.check(|universe| ash.iter().try_for_each(|object| universe.insert(object)))?;
    engines.check(|universe| universe.advance(4800))?;
    let updates = engines.tested.updates();
    engines.check(|universe| universe.advance(600))?;
    if engines.tested.updates() > updates {
        return Err(Failure { message: "settled cells did not go to sleep".into(), wrong_cell: None });
    }
    for x in [-300, -181, 500] {
        engines.check(|universe| universe.insert(&preset_at("glider", x, 0)?))?;
    }
    engines.check(|universe| universe.advance(1501))
}

/// Paints, erases and changes the rule, each while passes are partly done or still in flight.
pub(super) fn edits(engines: &mut SideBySide) -> Checked {
    let stroke: Cells = (-150..150).map(|x| Point::new(x, 250 + x / 7)).collect();
    let after_a_start = |universe: &mut Universe| {
        let goal = universe.generation() + 24;
        while universe.generation() < goal {
            universe.advance_toward(StepRequest::new(goal, Duration::ZERO))?;
        }
        Ok(())
    };
    engines.check(fill_with_soup)?;
    for ink in [Ink::Live, Ink::Dead] {
        engines.check(|universe| after_a_start(universe).and_then(|()| universe.paint(&stroke, ink)))?;
    }
    engines.check(|universe| after_a_start(universe).and_then(|()| universe.set_rule(&"B36/S23".parse()?)))?;
    engines.check(after_a_start)
}

/// Takes pictures of the cells and of their activity, near the origin and far from it.
pub(super) fn pictures(engines: &mut SideBySide) -> Checked {
    engines.check(fill_with_soup)?;
    engines.check(|universe| universe.insert(&preset_at("glider", -(1 << 40), 1 << 33)?))?;
    for level in [0, 2, 3, 5, 11, 40] {
        engines.check_picture(Frame { level, samples: Rect::new(-61, -20, 200, 300) })?;
    }
    for level in [1, 4] {
        let activity = engines.tested.picture(Frame::covering(OPEN_SOUP, level), Layer::Activity)?;
        if activity.densities.iter().all(|&density| density == 0) {
            return Err(Failure {
                message: format!("a fresh soup shows no activity at level {level}"),
                wrong_cell: None,
            });
        }
    }
    engines.check(|universe| universe.advance(12))
}

/// Counts the population of many generations in one trip.
pub(super) fn populations(engines: &mut SideBySide) -> Checked {
    engines.check(fill_with_soup)?;
    for every in [1, 7, 12] {
        engines.check_answers(&format!("the population of every {every} generations"), |universe| {
            let first = universe.generation();
            let request = StepRequest {
                sampling: Some(Sampling { first, every }),
                ..StepRequest::new(first + 120, StepRequest::SLICE)
            };
            while universe.generation() < request.goal {
                universe.advance_toward(request)?;
            }
            Ok(universe.take_samples())
        })?;
    }
    Ok(())
}

/// Runs a search, in which the card must count many soups itself, and compares its result with the CPU's.
pub(super) fn soups(engines: &mut SideBySide) -> Checked {
    const FIRST_SOUPS: u64 = 300;
    const ENOUGH_COUNTED: u64 = 100;
    let fail = |message: String| Err(Failure { message, wrong_cell: None });
    // No other thread is to take soups from the card.
    let gpu = engines.tested.backend().clone().with_threads(NonZeroUsize::MIN);
    let spec =
        SearchSpec { root: "selftest_".into(), symmetry: SoupSymmetry::NONE, rule: engines.tested.rule().clone() };
    let run = |haul: Haul, end: u64, backend: &Backend| search(haul, 0..end, backend, &mut |_| Ok(()));
    // The card counts only the kinds whose first soups are known.
    let first = run(Haul::new(spec), FIRST_SOUPS, &Backend::cpu())?.haul;
    // A fast card may be through a short search before the host has told it any shapes.
    for soups in [600, 6000, 60_000] {
        let expected = run(first.clone(), FIRST_SOUPS + soups, &Backend::cpu())?.haul;
        let mut found = run(first.clone(), FIRST_SOUPS + soups, &gpu)?;
        if let Some(warning) = found.warnings.pop() {
            return fail(warning.message);
        }
        found.haul.time = expected.time;
        if found.haul != expected {
            return fail(format!("the census of {soups} soups differs from the cpu engine's"));
        }
        if found.gpu.is_some_and(|gpu| gpu.soups() - gpu.handed_back() >= ENOUGH_COUNTED) {
            return Ok(());
        }
    }
    fail("nearly all soups were handed back".into())
}

/// Steps small grids of the universe's shape as a batch: under its rule, and then with a rule for each.
pub(super) fn batches(engines: &mut SideBySide) -> Checked {
    const GRIDS: usize = 37;
    let topology = engines.tested.topology();
    let rule = engines.tested.rule();
    let life_like = ["B3/S23", "B36/S23", "B013/S25", "B2/S", "B3678/S34678"].into_iter().cycle().take(GRIDS);
    for rules in [vec![rule.clone()], life_like.map(str::parse).collect::<Result<_>>()?] {
        let mut random = fastrand::Rng::with_seed(1);
        let states = rules[0].states();
        let state = |_| if random.bool() { random.u8(..2) } else { random.u16(..states) as u8 };
        let cells = Vec::from_iter((0..GRIDS * topology.extent().area() as usize).map(state));
        let frames = Frames { first: 1, interval: 7, count: 3 };
        let step_on = |backend: &Backend| {
            let mut stepped = vec![0; frames.count * cells.len()];
            let grids = Grids { topology, rules: &rules, generation: 0 };
            step_batch(backend, grids, &cells, frames, BatchOutput::Cells(&mut stepped), &mut |_| Ok(()))
                .map(|()| stepped)
        };
        if step_on(engines.tested.backend())? != step_on(&Backend::reference())? {
            let message = format!("a batch under {} rules differs from the reference's", rules.len());
            return Err(Failure { message, wrong_cell: None });
        }
    }
    Ok(())
}
