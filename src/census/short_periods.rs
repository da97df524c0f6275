//! Finds the small objects with short periods, which are nearly all. It goes through a field region by region.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::CensusOptions;
use super::catalogue::{Catalogue, Object, SHORT_PERIOD};
use super::cluster::Cluster;
use super::evolution::Evolution;
use super::field::{Field, Rim};
use super::inventory::Inventory;
use super::patch::Patch;
use super::stepper::Stepper;
use crate::error::{Result, Watch};
use crate::grid::{Bits, Point, Rect, bit_span};

// These lengths are for a rule that reaches one cell, and grow with the reach.

/// A cluster is small if its envelope is no longer than this, across or down.
const SMALL_SIDE: i64 = 48;
/// With so much around a region, it sees all of any small cluster that it has a part of, and no wrong cells near it.
const MARGIN: i64 = 64;
/// A patch needs so much room around its cells to step them.
pub(super) const ROOM_TO_STEP: i64 = SHORT_PERIOD as i64 + 1;

const REGION_WIDTH: i64 = 1024;
const REGION_HEIGHT: i64 = 512;

pub(super) fn survey(
    field: &mut dyn Field,
    stepper: &Stepper,
    options: CensusOptions,
    watch: Watch,
) -> Result<Inventory> {
    let rim = Rim::new(field.topology());
    let generation = field.generation();
    let mut sorters = Vec::from_iter((0..options.threads).map(|_| Sorter::new(stepper, rim)));
    let mut inventory = Inventory::new(options.places);
    let strips = field.strips()?;
    for (index, &strip) in strips.iter().enumerate() {
        watch(index as f64 / strips.len() as f64)?;
        let Some(strip) = strip.intersection(field.topology().extent()) else { continue };
        let cells = rim.read_unrolled(field, strip.grown(MARGIN * stepper.reach))?;
        let survey_region =
            |sorter: &mut Sorter, region: Rect| sorter.survey(&cells, region, generation, options.places);
        for part in share_out(&regions_in(strip, &cells), &mut sorters, survey_region) {
            inventory.absorb(part);
        }
    }
    Ok(inventory)
}

/// Divides the occupied blocks of `strip` into areas that do not overlap.
fn regions_in(strip: Rect, cells: &Bits) -> Vec<Rect> {
    let mut regions: BTreeMap<(i64, i64), Rect> = BTreeMap::new();
    let first_row = strip.top.div_euclid(64) * 64;
    for block in cells.bitmaps().filter_map(|block| block.area().intersection(strip)) {
        // A strip that is as high as a region but begins within a block still makes one row of them.
        let row = ((block.top - first_row - 64).max(0)) / REGION_HEIGHT;
        let key = (row, block.left.div_euclid(REGION_WIDTH));
        regions.entry(key).and_modify(|region| *region = region.union(block)).or_insert(block);
    }
    regions.into_values().collect()
}

/// Has each sorter take regions on a thread of its own. The results are in the order of the regions.
fn share_out(
    regions: &[Rect],
    sorters: &mut [Sorter],
    survey: impl Fn(&mut Sorter, Rect) -> Inventory + Sync,
) -> impl Iterator<Item = Inventory> {
    let next = AtomicUsize::new(0);
    let take_regions = |sorter: &mut Sorter| {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        Vec::from_iter(indices.map_while(|index| Some((index, survey(sorter, *regions.get(index)?)))))
    };
    let results: BTreeMap<usize, Inventory> = match sorters {
        [only] => take_regions(only).into_iter().collect(),
        _ => sorters.par_iter_mut().flat_map_iter(take_regions).collect(),
    };
    results.into_values()
}

/// Sorts the clusters of patches into objects. One thread has it.
pub(super) struct Sorter<'a> {
    pub catalogue: Catalogue<'a>,
    /// The objects found are added to these.
    pub objects: Vec<Object>,
    rim: Rim,
    cluster: Cluster,
    shape: Patch,
}

impl<'a> Sorter<'a> {
    pub fn new(stepper: &'a Stepper, rim: Rim) -> Self {
        let catalogue = Catalogue::new(stepper);
        Self { catalogue, objects: Vec::new(), rim, cluster: Cluster::default(), shape: Patch::default() }
    }

    fn survey(&mut self, cells: &Bits, region: Rect, generation: u64, places: usize) -> Inventory {
        let mut live = Patch::of_bits(cells, region.grown(MARGIN * self.catalogue.stepper.reach));
        let mut inventory = Inventory::new(places);
        self.objects.clear();
        inventory.cells_on_edges = self.sort(&mut live, region, generation);
        inventory.add_objects(&self.objects, &self.catalogue.kinds, self.rim);
        live.keep_within(region);
        if let Some(bounds) = live.bitmap().bounds() {
            inventory.unsettled.insert_bitmap(live.bitmap(), bounds);
        }
        inventory
    }

    /// Erases from `live` what has settled within `region`, and returns how many of those cells lean on an edge.
    pub fn sort(&mut self, live: &mut Patch, region: Rect, generation: u64) -> u64 {
        let stepper = self.catalogue.stepper;
        let mut evolution = Evolution::new(stepper, live.clone(), generation).between(self.rim.walls);
        let mut envelope = evolution.envelope(live, SHORT_PERIOD);
        let mut cells_on_edges = 0;
        let Rect { left, top, right, bottom } = region.moved(-live.corner.x, -live.corner.y);
        for row in top as usize..bottom as usize {
            for column in left as usize / 64..(right as usize).div_ceil(64) {
                let index = row * live.words_per_row + column;
                while live.words[index] & envelope.words[index] != 0 {
                    let in_region = bit_span(left - 64 * column as i64, right - 64 * column as i64);
                    let unvisited = live.words[index] & envelope.words[index] & in_region;
                    if unvisited == 0 {
                        break;
                    }
                    self.cluster.lift(&mut envelope, [row, column], unvisited, stepper);
                    cells_on_edges += self.sort_cluster(live, &evolution.cells, region, generation);
                }
            }
        }
        cells_on_edges
    }

    /// Does the same for the cluster lifted. It is counted only in the region that has its first cell.
    #[inline]
    fn sort_cluster(&mut self, live: &mut Patch, later: &Patch, region: Rect, generation: u64) -> u64 {
        let reach = self.catalogue.stepper.reach;
        let extent = self.cluster.extent(live);
        if extent.width().max(extent.height()) > SMALL_SIDE * reach {
            return 0;
        }
        let bounds = self.cluster.copy_out(live, &mut self.shape);
        self.shape.corner = Point::default();
        let is_own = region.encloses(bounds) || region.contains(first_cell(&self.shape, bounds));
        let is_free = |object: &Object| self.rim.interior.encloses(object.moved_by(bounds.corner()).course.sweep);
        let is_near_an_edge = !self.rim.interior.encloses(extent.grown(reach));
        let objects = self.catalogue.objects_in(&self.shape, generation, SHORT_PERIOD);
        if let Some(objects) = objects.filter(|objects| !is_near_an_edge || objects.iter().all(is_free)) {
            if is_own {
                self.objects.extend(objects.iter().map(|object| object.moved_by(bounds.corner())));
            }
            self.cluster.erase_from(live);
        } else if is_near_an_edge && (self.rim.hides_cells() || self.cluster.is_the_same_in(live, later)) {
            self.cluster.erase_from(live);
            return if is_own { self.shape.population() } else { 0 };
        }
        0
    }
}

fn first_cell(shape: &Patch, bounds: Rect) -> Point {
    let first = shape.cells().next().expect("a shape has cells");
    Point::new(bounds.left + first.x, bounds.top + first.y)
}
