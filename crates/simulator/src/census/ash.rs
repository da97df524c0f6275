//! The census of one small soup's ash, which a search takes many thousands of times a second.

use std::ops::Range;

use lifescope_core::grid::{Bitmap, Rect, SmallBitmaps, Topology};

use super::catalogue::{Object, SHORT_PERIOD};
use super::evolution::Evolution;
use super::field::Rim;
use super::patch::Patch;
use super::sorter::Sorter;
use super::stepper::Stepper;

/// It knows only small objects with short periods. Ash with any others needs a [full census](super::take_census).
pub struct AshSorter<'a> {
    sorter: Sorter<'a>,
    /// The catalogue had so many objects when its new shapes were last taken.
    objects_taken: usize,
}

/// The cells of a cluster in an even generation, and the objects that they are.
pub struct KnownShape {
    cells: Patch,
    pub apgcodes: Vec<String>,
}

impl KnownShape {
    pub fn bitmap(&self) -> Bitmap<'_> {
        self.cells.bitmap()
    }
}

impl<'a> AshSorter<'a> {
    pub fn new(stepper: &'a Stepper) -> Self {
        Self { sorter: Sorter::new(stepper, Rim::new(Topology::OPEN)), objects_taken: 0 }
    }

    /// Finds the objects of `ash`, and returns whether they are all of it.
    pub fn sort(&mut self, ash: &SmallBitmaps, generation: u64) -> bool {
        self.sorter.objects.clear();
        // That is room to step the cells, and for the board around a small cluster.
        let room = (SHORT_PERIOD as i64 + 4) * self.sorter.catalogue.stepper.reach;
        lone_patches(ash, room).all(|(bounds, mut live)| {
            self.sorter.sort(&mut live, None, bounds, generation);
            live.is_empty()
        })
    }

    /// Lists the kind of each object found. The numbers are small, and stay the same from one soup to the next.
    pub fn kinds(&self) -> impl Iterator<Item = usize> {
        self.sorter.objects.iter().map(|object| object.kind)
    }

    pub fn apgcode(&self, kind: usize) -> &str {
        &self.sorter.catalogue.kinds[kind].apgcode
    }

    /// Lists the shapes that it has met since the last call.
    pub fn take_new_shapes(&mut self) -> Vec<KnownShape> {
        let catalogue = &self.sorter.catalogue;
        let known = |(cells, objects): (&Patch, &[Object])| KnownShape {
            cells: cells.clone(),
            apgcodes: objects.iter().map(|object| catalogue.kinds[object.kind].apgcode.clone()).collect(),
        };
        let first = std::mem::replace(&mut self.objects_taken, catalogue.object_count());
        if first == self.objects_taken { Vec::new() } else { catalogue.shapes_from(first).map(known).collect() }
    }

    pub fn periods(&self) -> impl Iterator<Item = u64> {
        self.sorter.objects.iter().map(|object| object.trajectory.period)
    }

    /// Lists the generations from now in which a spaceship may run into another object.
    pub fn encounters(&self) -> impl Iterator<Item = Range<u64>> {
        let distance = self.sorter.catalogue.stepper.linking_distance();
        let trajectories = self.sorter.objects.iter().map(|object| &object.trajectory);
        let spaceships = trajectories.clone().filter(|trajectory| trajectory.moves());
        spaceships.flat_map(move |ship| trajectories.clone().filter_map(move |other| ship.encounter(other, distance)))
    }
}

/// Returns `cells` a few generations later.
pub fn stepped_bitmaps(cells: &SmallBitmaps, stepper: &Stepper, generation: u64, generations: u64) -> SmallBitmaps {
    let mut stepped = SmallBitmaps::default();
    for (_, live) in lone_patches(cells, (generations as i64 + 1) * stepper.reach) {
        let mut evolution = Evolution::new(stepper, live, generation);
        for _ in 0..generations {
            evolution.step();
        }
        stepped.add(evolution.cells.bitmap());
    }
    stepped
}

/// Puts the cells into patches that do not overlap, each with `room` around the bounds that come with it.
fn lone_patches(cells: &SmallBitmaps, room: i64) -> impl Iterator<Item = (Rect, Patch)> {
    let groups = merge_nearby(cells.with_bounds().map(|(_, bounds)| bounds), 2 * room);
    groups.into_iter().map(move |group| {
        let mut patch = Patch::covering(group.grown(room));
        for (bitmap, _) in cells.with_bounds().filter(|&(_, bounds)| group.encloses(bounds)) {
            patch.add(bitmap);
        }
        (group, patch)
    })
}

/// Joins areas until there are at least `gap` cells between any two.
pub fn merge_nearby(areas: impl Iterator<Item = Rect>, gap: i64) -> Vec<Rect> {
    let mut groups: Vec<Rect> = Vec::new();
    for mut area in areas {
        while let Some(near) = groups.iter().position(|group| group.grown(gap).intersection(area).is_some()) {
            area = area.union(groups.swap_remove(near));
        }
        groups.push(area);
    }
    groups
}
