//! The result of a census.

use std::collections::BTreeMap;
use std::ops::Range;

use lifescope_core::grid::{Bits, Point, Rect, Trajectory};
use lifescope_core::sorting::sort_by_key;
use lifescope_core::text::{common_period, grouped};

use super::CensusOptions;
use super::catalogue::{Kind, Object, SHORT_PERIOD};
use super::field::Rim;

/// The objects of one kind in a census.
#[derive(Clone, Debug, PartialEq)]
pub struct KindCount {
    /// The code that Catagolue knows the kind by, such as `xs4_33`.
    pub apgcode: String,
    /// The generations after which it repeats.
    pub period: u64,
    /// How many there are.
    pub count: u64,
    /// These are the bounds of the first few. There is always one.
    pub places: Vec<Rect>,
}

/// The objects that a pattern is made of.
#[derive(Clone, Debug, PartialEq)]
pub struct Inventory {
    kinds: BTreeMap<String, KindCount>,
    places_kept: usize,
    #[doc(hidden)]
    pub spaceships: Vec<Trajectory>,
    /// All other objects stay within this area.
    #[doc(hidden)]
    pub resting_area: Option<Rect>,
    /// If it was asked for, this has the area within which each of those stays.
    #[doc(hidden)]
    pub resting_sweeps: Option<Vec<Rect>>,
    /// These cells are in no object.
    #[doc(hidden)]
    pub unsettled: Bits,
    /// This many more cells lean on a wall, and would not last without it, or lie at a twisted edge.
    pub cells_on_edges: u64,
    /// Any object with a longer period than this is among the unsettled cells.
    pub longest_period: u64,
}

impl Inventory {
    /// Lists the kinds, commonest first.
    pub fn kinds(&self) -> Vec<&KindCount> {
        let mut kinds = Vec::from_iter(self.kinds.values());
        sort_by_key(&mut kinds, |kind| std::cmp::Reverse(kind.count));
        kinds
    }

    /// The number of objects.
    pub fn total(&self) -> u64 {
        self.kinds.values().map(|kind| kind.count).sum()
    }

    /// Returns the period of all objects together.
    pub fn period(&self) -> u64 {
        common_period(self.kinds.values().map(|kind| kind.period))
    }

    /// Whether every cell is in an object.
    pub fn is_settled(&self) -> bool {
        self.unsettled.block_count() == 0
    }

    /// One of the cells that are in no object.
    pub fn first_unsettled(&self) -> Option<Point> {
        let (start, word) = self.unsettled.words().next()?;
        Some(Point::new(start.x + i64::from(word.trailing_zeros()), start.y))
    }

    /// A sentence on the cells that are in no object, if there are any.
    pub fn unsettled_in_words(&self) -> Option<String> {
        let Point { x, y } = self.first_unsettled()?;
        let cells = grouped(self.unsettled.count());
        let period = grouped(self.longest_period);
        Some(format!("{cells} cells are in no object with a period of up to {period}. The first is at {x}, {y}."))
    }

    /// A sentence on the cells that lean on an edge, if there are any.
    pub fn edges_in_words(&self) -> Option<String> {
        let cells = grouped(self.cells_on_edges);
        (self.cells_on_edges > 0).then(|| format!("{cells} cells lean on an edge of the grid, and so have no code."))
    }
}

#[doc(hidden)]
impl Inventory {
    pub(super) fn new(options: CensusOptions) -> Self {
        Self {
            kinds: BTreeMap::new(),
            places_kept: options.places,
            resting_sweeps: options.keeps_sweeps.then(Vec::new),
            spaceships: Vec::new(),
            resting_area: None,
            unsettled: Bits::default(),
            cells_on_edges: 0,
            longest_period: SHORT_PERIOD,
        }
    }

    /// Returns about the memory that it takes.
    pub(super) fn bytes(&self) -> u64 {
        let kind_bytes =
            |kind: &KindCount| 2 * (size_of::<KindCount>() + kind.apgcode.len()) + size_of_val(&kind.places[..]);
        let sweep_bytes = self.resting_sweeps.as_deref().map_or(0, size_of_val);
        let listed =
            self.kinds.values().map(kind_bytes).sum::<usize>() + size_of_val(&self.spaceships[..]) + sweep_bytes;
        listed as u64 + self.unsettled.bytes()
    }

    pub fn spaceships_keep_formation(&self) -> bool {
        self.spaceships.windows(2).all(|pair| pair[0].relative_velocity(&pair[1]) == [0.0; 2])
    }

    /// Lists the generations from now in which a spaceship may come within `distance` of anything else.
    pub fn encounters(&self, distance: i64) -> impl Iterator<Item = Range<u64>> {
        let resting = self.resting_area.map(Trajectory::at_rest);
        self.spaceships.iter().enumerate().flat_map(move |(index, ship)| {
            let others = self.spaceships[..index].iter().copied().chain(resting);
            others.filter_map(move |other| ship.encounter(&other, distance))
        })
    }

    /// Counts `objects`, whose kinds are among `kinds`.
    pub(super) fn add_objects(&mut self, objects: &[Object], kinds: &[Kind], rim: Rim) {
        let mut found: Vec<Option<KindCount>> = vec![None; kinds.len()];
        for object in objects {
            let counted = found[object.kind].get_or_insert_with(|| {
                let Kind { apgcode, period } = &kinds[object.kind];
                KindCount { apgcode: apgcode.clone(), period: *period, count: 0, places: Vec::new() }
            });
            counted.count += 1;
            let corner = rim.rolled_up(object.bounds.corner());
            let placed = object.moved_by(Point::new(corner.x - object.bounds.left, corner.y - object.bounds.top));
            if counted.places.len() < self.places_kept {
                counted.places.push(placed.bounds);
            }
            if placed.trajectory.moves() {
                self.spaceships.push(placed.trajectory);
            } else {
                self.include_resting(placed.trajectory.sweep);
                if let Some(sweeps) = &mut self.resting_sweeps {
                    sweeps.push(placed.trajectory.sweep);
                }
            }
        }
        for counted in found.into_iter().flatten() {
            self.add_kind(counted);
        }
    }

    /// Adds the census of another part of the same field.
    pub(super) fn absorb(&mut self, other: Self) {
        for counted in other.kinds.into_values() {
            self.add_kind(counted);
        }
        self.spaceships.extend(other.spaceships);
        if let Some(area) = other.resting_area {
            self.include_resting(area);
        }
        if let Some((sweeps, more)) = self.resting_sweeps.as_mut().zip(other.resting_sweeps) {
            sweeps.extend(more);
        }
        self.unsettled.add(&other.unsettled);
        self.cells_on_edges += other.cells_on_edges;
    }

    /// Takes back what has turned out to be a part of larger objects. `parts` has all of its places.
    pub(super) fn retract(&mut self, parts: &Self) {
        for (apgcode, retracted) in &parts.kinds {
            let Some(counted) = self.kinds.get_mut(apgcode) else { continue };
            counted.count = counted.count.saturating_sub(retracted.count);
            let last_resort = counted.places[0];
            counted.places.retain(|place| !retracted.places.contains(place));
            if counted.places.is_empty() {
                counted.places.push(last_resort);
            }
        }
        self.kinds.retain(|_, counted| counted.count > 0);
        self.spaceships.retain(|ship| !parts.spaceships.contains(ship));
    }

    fn add_kind(&mut self, added: KindCount) {
        match self.kinds.get_mut(&added.apgcode) {
            Some(counted) => {
                counted.count += added.count;
                counted.places.extend(added.places.iter().take(self.places_kept.saturating_sub(counted.places.len())));
            }
            None => _ = self.kinds.insert(added.apgcode.clone(), added),
        }
    }

    fn include_resting(&mut self, area: Rect) {
        self.resting_area = Some(self.resting_area.map_or(area, |resting| resting.union(area)));
    }
}
