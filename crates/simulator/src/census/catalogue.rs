//! Works out which objects a cluster is made of, and remembers the answer by the cluster's shape.

use std::hash::BuildHasher;
use std::ops::Range;

use lifescope_core::grid::{Point, Rect, Trajectory};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::apgcode::CodeFinder;
use super::evolution::successor;
use super::patch::Patch;
use super::splitting::split;
use super::stepper::Stepper;

/// Nearly every object of a soup repeats within this many generations.
pub(super) const SHORT_PERIOD: u64 = 4;

/// The shapes are forgotten when they have this many objects in all.
const MAX_REMEMBERED: usize = 1 << 19;

/// A cluster that grows beyond this, across or down, is not followed any further.
pub(super) const MAX_SIDE: i64 = 1024;

#[derive(Clone, Copy)]
pub(super) struct Object {
    /// This is an index into the catalogue's kinds.
    pub kind: usize,
    pub bounds: Rect,
    pub trajectory: Trajectory,
}

impl Object {
    #[inline]
    pub fn moved_by(&self, Point { x, y }: Point) -> Self {
        Self { kind: self.kind, bounds: self.bounds.moved(x, y), trajectory: self.trajectory.moved(x, y) }
    }
}

pub(super) struct Kind {
    pub apgcode: String,
    pub period: u64,
}

#[derive(Clone)]
struct Entry {
    /// The objects are known to leave each other alone once they have done so for this long.
    generations: u64,
    objects: Range<usize>,
}

pub(super) struct Catalogue<'a> {
    pub stepper: &'a Stepper,
    pub kinds: Vec<Kind>,
    kinds_by_code: FxHashMap<String, usize>,
    /// The keys have their corner at the origin. There is a map for each phase of a flashing background.
    entries: [FxHashMap<Patch, Entry>; 2],
    objects: Vec<Object>,
}

impl<'a> Catalogue<'a> {
    pub fn new(stepper: &'a Stepper) -> Self {
        Self {
            stepper,
            kinds: Vec::new(),
            kinds_by_code: FxHashMap::default(),
            entries: Default::default(),
            objects: Vec::new(),
        }
    }

    /// Returns about the memory that it takes.
    pub fn bytes(&self) -> u64 {
        const BYTES_PER_SHAPE_OR_KIND: usize = 256;
        let shapes: usize = self.entries.iter().map(FxHashMap::len).sum();
        ((shapes + self.kinds.len()) * BYTES_PER_SHAPE_OR_KIND + size_of_val(&self.objects[..])) as u64
    }

    /// Returns the number of objects in all the shapes that it remembers.
    pub fn object_count(&self) -> usize {
        self.objects.len()
    }

    /// Lists the shapes of even generations that it has learnt since it had so many objects.
    pub fn shapes_from(&self, object_count: usize) -> impl Iterator<Item = (&Patch, &[Object])> {
        let later = self.entries[0].iter().filter(move |(_, entry)| entry.objects.start >= object_count);
        later.map(|(shape, entry)| (shape, &self.objects[entry.objects.clone()]))
    }

    /// Lists the objects of a trimmed `shape` whose corner is the origin, if it repeats within `longest_period`.
    #[inline]
    pub fn objects_in(&mut self, shape: &Patch, generation: u64, longest_period: u64) -> Option<&[Object]> {
        if self.objects.len() > MAX_REMEMBERED {
            self.entries = Default::default();
            self.objects.clear();
        }
        let entry = self.entry(shape, generation & (self.stepper.beat() - 1), longest_period)?;
        Some(&self.objects[entry.objects])
    }

    #[inline]
    fn entry(&mut self, shape: &Patch, phase: u64, longest_period: u64) -> Option<Entry> {
        let entry = match self.entries[phase as usize].get(shape) {
            Some(entry) => entry.clone(),
            None => self.add_entry(shape, phase, longest_period)?,
        };
        (entry.generations <= longest_period).then_some(entry)
    }

    #[cold]
    fn add_entry(&mut self, shape: &Patch, phase: u64, longest_period: u64) -> Option<Entry> {
        let (phases, repeats) = self.follow(shape, phase, longest_period)?;
        let mut generations = phases.len() as u64 - 1;
        if !repeats {
            // It may be a spaceship that is passing something else.

            generations = SHORT_PERIOD;
            if phases.get(SHORT_PERIOD as usize)?.population() != shape.population() {
                return None;
            }
        }
        let parts = split(&phases, phase, repeats, self.stepper);
        let objects = match parts.len() {
            1 if repeats => vec![self.single_object(&phases, phase)],
            1 => return None,
            _ => self.objects_in_parts(parts, phase, generations)?,
        };
        let first = self.objects.len();
        self.objects.extend(objects);
        let entry = Entry { generations, objects: first..self.objects.len() };
        self.entries[phase as usize].insert(shape.clone(), entry.clone());
        Some(entry)
    }

    /// Returns the phases of `shape` on its own, and whether the last is the first again. If it does not repeat, only
    /// the first few are given. Returns `None` if it dies.
    fn follow(&self, shape: &Patch, phase: u64, longest_period: u64) -> Option<(Vec<Patch>, bool)> {
        let mut first_phases = vec![shape.clone()];
        for (age, next) in (1..=longest_period).zip(self.later_phases(shape, phase)) {
            let next = next?;
            if age % self.stepper.beat() == 0 && next.has_shape_of(shape) {
                let later = self.later_phases(shape, phase).take(age as usize).flatten();
                return Some((Vec::from_iter([shape.clone()].into_iter().chain(later)), true));
            }
            if age <= SHORT_PERIOD {
                first_phases.push(next);
            }
        }
        Some((first_phases, false))
    }

    /// Lists what `shape` becomes on its own. The list ends with `None` when it dies, or simply ends when it grows too large.
    fn later_phases(&self, shape: &Patch, phase: u64) -> impl Iterator<Item = Option<Patch>> {
        let stepper = self.stepper;
        let mut latest = Some(shape.clone());
        (phase..).map_while(move |generation| {
            let small = latest.take().filter(|cells| cells.area().width().max(cells.area().height()) <= MAX_SIDE)?;
            latest = successor(stepper, &small, generation);
            Some(latest.clone())
        })
    }

    /// A spaceship may have left sparks behind that it no longer touches. If `shape` turns into a spaceship within
    /// `longest_period`, this returns the phase that such a ship would be in now, with its sparks.
    pub fn whole_spaceship(&self, shape: &Patch, generation: u64, longest_period: u64) -> Option<Patch> {
        let beat = self.stepper.beat();
        let phase = generation & (beat - 1);
        let mut seen: FxHashMap<u64, (u64, Point)> = FxHashMap::default();
        for (age, cells) in (1..=2 * longest_period).zip(self.later_phases(shape, phase)) {
            let cells = cells?;
            let key = FxBuildHasher.hash_one((&cells.words, cells.words_per_row, age % beat));
            let Some((earlier_age, earlier_corner)) = seen.insert(key, (age, cells.corner)) else { continue };
            let period = age - earlier_age;
            let periods = age / period;
            let shift = Point::new(cells.corner.x - earlier_corner.x, cells.corner.y - earlier_corner.y);
            let mut ship = self.later_phases(shape, phase).nth((periods * period - 1) as usize)??;
            ship.corner =
                Point::new(ship.corner.x - periods as i64 * shift.x, ship.corner.y - periods as i64 * shift.y);
            return (shift != Point::default() && shape.cells().all(|cell| ship.contains(cell))).then_some(ship);
        }
        None
    }

    fn objects_in_parts(&mut self, parts: Vec<Patch>, phase: u64, longest_period: u64) -> Option<Vec<Object>> {
        let mut objects = Vec::new();
        for mut part in parts {
            let corner = std::mem::take(&mut part.corner);
            let entry = self.entry(&part, phase, longest_period)?;
            objects.extend(self.objects[entry.objects].iter().map(|object| object.moved_by(corner)));
        }
        Some(objects)
    }

    /// The last of `phases` is the first again.
    fn single_object(&mut self, phases: &[Patch], phase: u64) -> Object {
        let period = phases.len() - 1;
        let bounds = Vec::from_iter(phases.iter().filter_map(|phase| phase.bitmap().bounds()));
        let sweep = bounds.iter().copied().fold(bounds[0], Rect::union);
        let trajectory = Trajectory { sweep, shift: phases[period].corner, period: period as u64 };
        let on_a_dark_background = phases[..period].iter().skip(phase as usize).step_by(self.stepper.beat() as usize);
        let mut finder = CodeFinder::default();
        for (phase, bounds) in on_a_dark_background.filter_map(|phase| Some((phase, phase.bitmap().bounds()?))) {
            finder.add_phase(bounds, phase.cells().map(|cell| (cell, 1)), &self.stepper.orientations);
        }
        let apgcode = finder.finish(trajectory.period, trajectory.moves(), phases[0].population());
        let kind = *self.kinds_by_code.entry(apgcode).or_insert_with_key(|apgcode| {
            self.kinds.push(Kind { apgcode: apgcode.clone(), period: trajectory.period });
            self.kinds.len() - 1
        });
        Object { kind, bounds: bounds[0], trajectory }
    }
}
