//! Sorts the small clusters of a patch into objects with short periods.

use lifescope_core::grid::{Point, Rect, bit_span};
use rustc_hash::FxHashMap;

use super::catalogue::{Catalogue, Object, SHORT_PERIOD};
use super::cluster::Cluster;
use super::evolution::Evolution;
use super::field::Rim;
use super::patch::Patch;
use super::small_cluster::{Board, SmallCluster};
use super::stepper::Stepper;

/// A cluster whose envelope is longer than this, times the rule's reach, is left for later.
const LONGEST_SIDE: i64 = 48;

const MAX_BOARDS: usize = 1 << 16;

/// Each thread has a sorter of its own.
pub(super) struct Sorter<'a> {
    pub catalogue: Catalogue<'a>,
    /// The objects found are added to these.
    pub objects: Vec<Object>,
    pub rim: Rim,
    /// These are the objects on each board in each phase, counted from the board's corner.
    boards: FxHashMap<(Board, u64), Vec<Object>>,
    cluster: Cluster,
    shape: Patch,
}

impl<'a> Sorter<'a> {
    pub fn new(stepper: &'a Stepper, rim: Rim) -> Self {
        let catalogue = Catalogue::new(stepper);
        Self {
            catalogue,
            objects: Vec::new(),
            rim,
            boards: FxHashMap::default(),
            cluster: Cluster::default(),
            shape: Patch::default(),
        }
    }

    /// Returns about the memory of the shapes that it remembers.
    pub fn bytes(&self) -> u64 {
        let board_bytes = size_of::<((Board, u64), Vec<Object>)>() + 2 * size_of::<Object>();
        (self.boards.capacity() * board_bytes) as u64 + self.catalogue.bytes()
    }

    /// Erases from `live` what has settled within `region`, and returns how many of those cells lean on an edge.
    /// Any patch of the cells `next_to_walls` has the same area.
    pub fn sort(&mut self, live: &mut Patch, next_to_walls: Option<&Patch>, region: Rect, generation: u64) -> u64 {
        let stepper = self.catalogue.stepper;
        let mut evolution = Evolution::new(stepper, live.clone(), generation).between(self.rim.walls);
        let mut envelope = evolution.envelope(live, SHORT_PERIOD);
        // What touches a wall does not behave as it would alone, so it is left unsettled.
        for cell in next_to_walls.iter().flat_map(|patch| patch.cells()) {
            if envelope.contains(cell) {
                self.cluster.lift(&mut envelope, cell, stepper);
            }
        }
        let mut cells_on_edges = 0;
        let Rect { left, top, right, bottom } = region.moved(-live.corner.x, -live.corner.y);
        let mut index = top as usize * live.words_per_row;
        let end = bottom as usize * live.words_per_row;
        // What has been lifted is gone from the envelope or from the live cells.
        while let Some(skipped) = live.words[index..end].iter().position(|&word| word != 0) {
            index += skipped;
            let row = (index as u32 / live.words_per_row as u32) as usize;
            let column = index - row * live.words_per_row;
            let in_region = bit_span(left - 64 * column as i64, right - 64 * column as i64);
            let unvisited = live.words[index] & envelope.words[index] & in_region;
            if unvisited == 0 {
                index += 1;
                continue;
            }
            let start = live.start_of(row, column);
            let cell = Point::new(start.x + i64::from(unvisited.trailing_zeros()), start.y);
            if self.sort_small_cluster(cell, live, &envelope, region, generation).is_none() {
                self.cluster.lift(&mut envelope, cell, stepper);
                cells_on_edges += self.sort_cluster(live, &evolution.cells, region, generation);
            }
        }
        cells_on_edges
    }

    /// Deals with the cluster of `cell` if it is small, made of objects, and away from any edge.
    #[inline]
    fn sort_small_cluster(
        &mut self,
        cell: Point,
        live: &mut Patch,
        envelope: &Patch,
        region: Rect,
        generation: u64,
    ) -> Option<()> {
        if self.catalogue.stepper.links_corners {
            return None;
        }
        let cluster =
            SmallCluster::around(cell, live, envelope).filter(|cluster| self.rim.interior.encloses(cluster.area))?;
        let key = (cluster.live, generation & (self.catalogue.stepper.beat() - 1));
        let objects = match self.boards.get(&key) {
            Some(objects) => objects,
            None => {
                let objects = objects_on_board(&mut self.catalogue, &cluster, generation)?;
                if self.boards.len() >= MAX_BOARDS {
                    self.boards.clear();
                }
                self.boards.entry(key).or_insert(objects)
            }
        };
        if region.contains(cluster.first_cell()) {
            for object in objects {
                self.objects.push(object.moved_by(cluster.area.corner()));
            }
        }
        cluster.erase_from(live);
        Some(())
    }

    /// Erases the cluster lifted if it has settled, and returns how many of its cells lean on an edge. A cluster is
    /// counted only in the region that has its first cell.
    #[inline]
    fn sort_cluster(&mut self, live: &mut Patch, later: &Patch, region: Rect, generation: u64) -> u64 {
        let reach = self.catalogue.stepper.reach;
        let extent = self.cluster.extent(live);
        if extent.width().max(extent.height()) > LONGEST_SIDE * reach {
            return 0;
        }
        let bounds = self.cluster.copy_out(live, &mut self.shape);
        self.shape.corner = Point::default();
        let is_own = region.encloses(bounds) || region.contains(first_cell(&self.shape, bounds));
        let is_free = |object: &Object| self.rim.interior.encloses(object.moved_by(bounds.corner()).trajectory.sweep);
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

#[cold]
fn objects_on_board(catalogue: &mut Catalogue, cluster: &SmallCluster, generation: u64) -> Option<Vec<Object>> {
    let mut shape = cluster.to_patch();
    let corner = std::mem::take(&mut shape.corner);
    let on_board = Point::new(corner.x - cluster.area.left, corner.y - cluster.area.top);
    Some(
        catalogue
            .objects_in(&shape, generation, SHORT_PERIOD)?
            .iter()
            .map(|object| object.moved_by(on_board))
            .collect(),
    )
}
