//! Finds what a paste makes of the cells around it: where it is, or in every place and phase nearby.
//!
//! The paste and its surroundings run alone on the open plane. So do the surroundings without it, and whatever comes out
//! the same in both is no part of the outcome. That way a gun or a distant block does not hide it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use lifescope_core::error::{Result, invalid};
use lifescope_core::grid::{Bits, Cells, PasteMode, Point, Rect, SmallBitmaps, Topology};
use lifescope_core::platform::threads::yield_now;
use lifescope_core::rule::{Effort, Rule};
use lifescope_core::sorting::sort_by_key;
use lifescope_engine::Universe;
use lifescope_engine::cpu::{SmallKernel, SmallPlane};
use rustc_hash::FxHashSet;

use super::Outcome;
use super::live_cells::{live_cells, walls};
use crate::census::{AshSorter, CensusOptions, LooseCells, Stepper, stepped_bitmaps, take_census};
use crate::edit::{Stamp, Stencil};

/// The surroundings are the cells this near to the paste.
const SURROUNDINGS: i64 = 128;
/// Neither they nor the paste may have more cells than this, and a run is given up at twice as many.
const MOST_CELLS: u64 = 2500;
/// About this many places and phases are tried.
const TRIES: i64 = 1200;
const LONGEST_PASTE_PERIOD: u64 = 32;
const LONGEST_PERIOD: u64 = 64;
/// The cells are looked at in multiples of this many generations, which nearly every period divides.
const LEAP: u64 = 120;
/// After its first look, a run gets this many more generations to settle.
const EXTRA_TIME: [u64; 3] = [0, 6 * LEAP, 20 * LEAP];
/// The furthest places are left out if the others have taken this long.
const PATIENCE: Duration = Duration::from_secs(3);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Collision {
    pub stamp: Stamp,
    pub outcome: Outcome,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Collisions {
    /// The outcomes with the fewest objects come first, and of equal ones the nearest. Misses are left out.
    pub hits: Vec<Collision>,
    pub tried: usize,
}

pub(crate) fn outcome_of(universe: &mut Universe, stamp: &Stamp) -> Result<Outcome> {
    let stepper = stepper_for(universe.rule())?;
    let mut scene = Scene::around(universe, stamp, 0, &stepper)?;
    let paste = live_cells_of(&stamp.stencil, universe.rule())?.moved(stamp.at.x, stamp.at.y);
    let beneath = Cells::from(scene.surroundings.cropped(stamp.area()));
    let mut cells = scene.surroundings.without(beneath.positions());
    cells.add(stamp.mode.blend(&beneath, &paste.into()).positions());
    scene.outcome_of(&cells, &[])
}

pub(crate) fn collisions_around(universe: &mut Universe, stamp: &Stamp) -> Result<Collisions> {
    let clock = universe.clock();
    let started = clock.now();
    let stepper = stepper_for(universe.rule())?;
    let phases = phases_of(live_cells_of(&stamp.stencil, universe.rule())?, &stepper, universe);
    let reach = ((TRIES / phases.len() as i64).isqrt() / 2).max(3);
    let mut scene = Scene::around(universe, stamp, reach, &stepper)?;
    if scene.surroundings.count() == 0 {
        return Err(invalid!("there is nothing within {SURROUNDINGS} cells for the paste to meet"));
    }
    let mut pastes = Vec::new();
    for cells in phases {
        let Some(stencil) = Stencil::around(&Cells::from(cells.clone()).into())? else { continue };
        pastes.push((scene.futures_of(&cells), cells, stencil));
    }
    let mut offsets = Vec::from_iter(Rect::new(0, 0, 1, 1).grown(reach).points());
    sort_by_key(&mut offsets, |offset| offset.x.pow(2) + offset.y.pow(2));
    let mut found = Collisions { hits: Vec::new(), tried: 0 };
    for offset in offsets.into_iter().take_while(|_| clock.since(started) < PATIENCE) {
        yield_now();
        let Point { x, y } = Point::new(stamp.at.x + offset.x, stamp.at.y + offset.y);
        for (futures, cells, stencil) in &pastes {
            let mut cells = cells.moved(x, y);
            let at = cells.bounds().expect("a phase has cells").corner();
            let stamp = Stamp { stencil: Arc::clone(stencil), at, mode: PasteMode::Or };
            if scene.touches(&cells) {
                continue;
            }
            cells.add(&scene.surroundings);
            let outcome = scene.outcome_of(&cells, &Vec::from_iter(futures.iter().map(|future| future.moved(x, y))))?;
            found.tried += 1;
            if !outcome.misses {
                found.hits.push(Collision { stamp, outcome });
            }
        }
    }
    sort_by_key(&mut found.hits, |Collision { outcome, .. }| {
        (outcome.objects.unwrap_or(u64::MAX), outcome.name.clone())
    });
    Ok(found)
}

fn stepper_for(rule: &Rule) -> Result<Stepper> {
    let plain = rule.plain().unwrap_or_else(|| rule.clone());
    if plain.as_square().is_none_or(|square| square.states() > 2) {
        return Err(invalid!("collisions are named under rules with two states on the 3×3 square, and their History"));
    }
    Stepper::new(&plain)
}

fn live_cells_of(stencil: &Stencil, rule: &Rule) -> Result<Bits> {
    if stencil.contents.population() > MOST_CELLS.into() {
        return Err(invalid!("the paste has more than {MOST_CELLS} cells"));
    }
    let cells = stencil.contents.clone().into_cells()?;
    Ok(if rule.plain().is_some() { cells.plane(0).into_owned() } else { cells.into_positions() })
}

/// Lists the phases of a paste that repeats soon, or else only the paste itself.
fn phases_of(first: Bits, stepper: &Stepper, universe: &Universe) -> Vec<Bits> {
    let placeless = |cells: &Bits| cells.bounds().map(|bounds| cells.moved(-bounds.left, -bounds.top));
    let beat = 1 + u64::from(universe.rule().alternates());
    let mut phases = vec![first];
    for _ in 0..LONGEST_PASTE_PERIOD {
        let last = SmallBitmaps::of_bits(&phases[phases.len() - 1]);
        let next = stepped_bitmaps(&last, stepper, universe.phase(), beat).to_bits();
        if placeless(&next) == placeless(&phases[0]) {
            return phases;
        }
        phases.push(next);
    }
    phases.truncate(1);
    phases
}

/// The cells around a paste, and what becomes of them without it.
struct Scene<'a> {
    stepper: &'a Stepper,
    sorter: AshSorter<'a>,
    plane: SmallPlane,
    rule: Rule,
    phase: u64,
    surroundings: Bits,
    /// The cells are looked at after so many generations. By the first, a glider has crossed the scene.
    looks: [u64; EXTRA_TIME.len()],
    /// These are the surroundings at each look, for as long as they stay few enough.
    undisturbed: Vec<Bits>,
}

impl<'a> Scene<'a> {
    /// The paste may be moved by up to `reach`.
    fn around(universe: &mut Universe, stamp: &Stamp, reach: i64, stepper: &'a Stepper) -> Result<Self> {
        let too_much = || invalid!("there are more than {MOST_CELLS} cells within {SURROUNDINGS} of the paste");
        let places = stamp.area().grown(reach);
        if places.width().max(places.height()) > 8 * SURROUNDINGS
            || !Rect::EVERYTHING.grown(-(1 << 20)).encloses(places)
        {
            return Err(invalid!("the paste is too large, or too near the edge of the plane"));
        }
        let area = places.grown(SURROUNDINGS);
        let surroundings =
            Some(live_cells(universe, area)?).filter(|cells| cells.count() <= MOST_CELLS).ok_or_else(too_much)?;
        if walls(universe, area)?.count() > 0 {
            return Err(invalid!("collisions near walls are not named"));
        }
        let all = surroundings.bounds().map_or(places, |bounds| bounds.union(places));
        let first_look = (4 * all.width().max(all.height()) as u64 + LEAP).next_multiple_of(LEAP);
        let rule = universe.rule().plain().unwrap_or_else(|| universe.rule().clone());
        let square = rule.as_square().expect("it has a stepper");
        let kernel = SmallKernel::new(universe.backend().cpu_options().isa, square, Effort::Quick);
        let mut scene = Self {
            stepper,
            sorter: AshSorter::new(stepper),
            plane: SmallPlane::new(&kernel),
            phase: universe.phase(),
            rule,
            surroundings: surroundings.clone(),
            looks: EXTRA_TIME.map(|extra| first_look + extra),
            undisturbed: Vec::new(),
        };
        scene.undisturbed = scene.futures_of(&surroundings);
        Ok(scene)
    }

    /// Cells that are this near have a neighbour in common, so they could not have come there on their own.
    fn touches(&self, cells: &Bits) -> bool {
        let is_near =
            |cell: Point| Rect::spanning(cell, cell).grown(2).points().any(|near| self.surroundings.contains(near));
        Cells::from(cells.clone()).iter().any(is_near)
    }

    fn futures_of(&mut self, cells: &Bits) -> Vec<Bits> {
        self.plane.load(&SmallBitmaps::of_bits(cells), self.phase);
        self.looks.into_iter().map_while(|look| self.advance_to(look)).collect()
    }

    /// Returns the cells, unless they have become too many.
    fn advance_to(&mut self, look: u64) -> Option<Bits> {
        while self.plane.generation() < self.phase + look {
            self.plane.advance_to(self.plane.generation() + LEAP);
            if self.plane.population() > 2 * MOST_CELLS {
                return None;
            }
        }
        let mut cells = SmallBitmaps::default();
        self.plane.copy_to(&mut cells);
        Some(cells.to_bits())
    }

    /// `paste_alone` is what the paste would be at each look. Without it, no outcome counts as a miss.
    fn outcome_of(&mut self, cells: &Bits, paste_alone: &[Bits]) -> Result<Outcome> {
        self.plane.load(&SmallBitmaps::of_bits(cells), self.phase);
        let mut changed = Bits::default();
        for index in 0..self.undisturbed.len() {
            let Some(now) = self.advance_to(self.looks[index]) else { break };
            let undisturbed = &self.undisturbed[index];
            let changed_before = std::mem::replace(&mut changed, what_differs(&now, undisturbed));
            if index > 0
                && changed == changed_before
                && let Some(outcome) = self.outcome_at_rest(&now, index)?
            {
                return Ok(outcome);
            }
            let undisturbed = &self.undisturbed[index];
            let is_harmless = undisturbed.count() > 0 && now.count() == changed.count() + undisturbed.count();
            let misses = is_harmless && paste_alone.get(index) == Some(&changed);
            let counts = self.count_objects(&changed, index + 1 == self.undisturbed.len())?;
            if counts.is_some() || misses {
                let outcome = Outcome { misses, ..Outcome::of(&changed.into(), counts, &self.rule) };
                return Ok(if is_harmless { outcome.harmless() } else { outcome });
            }
        }
        Ok(Outcome::of(&changed.into(), None, &self.rule))
    }

    /// An eater in a stream may be in the middle of a meal at every look. This tries the generations after one.
    fn outcome_at_rest(&mut self, cells: &Bits, look: usize) -> Result<Option<Outcome>> {
        let mut both = [cells, &self.undisturbed[look]].map(SmallBitmaps::of_bits);
        // A flashing background is the same again after two generations.
        for _ in 0..LEAP / 2 {
            both = both.map(|cells| stepped_bitmaps(&cells, self.stepper, self.phase, 2));
            let changed = what_differs(&both[0].to_bits(), &both[1].to_bits());
            if let Some(counts) = self.count_objects(&changed, false)? {
                return Ok(Some(Outcome::of(&changed.into(), Some(counts), &self.rule)));
            }
        }
        Ok(None)
    }

    /// Returns `None` if the cells have not settled. Only a thorough look finds long periods.
    fn count_objects(&mut self, cells: &Bits, is_thorough: bool) -> Result<Option<BTreeMap<String, u64>>> {
        let mut counts = BTreeMap::new();
        if self.sorter.sort(&SmallBitmaps::of_bits(cells), self.phase) {
            for kind in self.sorter.kinds() {
                *counts.entry(self.sorter.apgcode(kind).into()).or_default() += 1;
            }
            return Ok(self.sorter.encounters().next().is_none().then_some(counts));
        }
        if !is_thorough {
            return Ok(None);
        }
        let mut field = LooseCells { cells: cells.clone(), topology: Topology::OPEN, generation: self.phase };
        let options = CensusOptions { places: 1, longest_period: LONGEST_PERIOD, ..CensusOptions::default() };
        let inventory = take_census(&mut field, self.stepper, options, &mut |_| Ok(()))?;
        counts.extend(inventory.kinds().into_iter().map(|kind| (kind.apgcode.clone(), kind.count)));
        let has_encounters = inventory.encounters(self.stepper.linking_distance()).next().is_some();
        Ok((inventory.is_settled() && !has_encounters).then_some(counts))
    }
}

/// Returns the groups of `cells` that are not just the same in `undisturbed`.
fn what_differs(cells: &Bits, undisturbed: &Bits) -> Bits {
    let mut changed = cells.without(undisturbed);
    let mut shared = FxHashSet::from_iter(Cells::from(cells.without(&changed)).iter());
    let mut differences = undisturbed.without(cells);
    differences.add(&changed);
    let mut waiting = Vec::from_iter(Cells::from(differences).iter());
    while let Some(cell) = waiting.pop().filter(|_| !shared.is_empty()) {
        for near in Rect::spanning(cell, cell).grown(2).points().filter(|near| shared.remove(near)) {
            changed.insert_run(near, 1);
            waiting.push(near);
        }
    }
    changed
}
