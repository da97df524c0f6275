//! Looks again, and for longer, at what the first survey has left: for large objects, and those with long periods.
//!
//! Such an object may include what was counted as an object of its own, like the blocks of a shuttle.

use super::catalogue::{Catalogue, MAX_SIDE, Object};
use super::cluster::Cluster;
use super::evolution::Evolution;
use super::field::{Field, LooseCells, Rim};
use super::inventory::Inventory;
use super::patch::Patch;
use super::stepper::{Method, Stepper};
use super::{CensusOptions, short_periods};
use crate::error::{Result, Watch};
use crate::grid::{Bits, Point, Rect};

/// Each look follows the cells for this many generations.
const PERIODS: [u64; 3] = [32, 256, 1024];

/// A look may cost as much as stepping this many words once, which takes about a second. A soup that is still
/// boiling would take far longer, and show nothing.
const BUDGET: u128 = 1 << 29;

pub(super) fn complete(
    inventory: &mut Inventory,
    field: &mut dyn Field,
    stepper: &Stepper,
    longest_period: u64,
    watch: Watch,
) -> Result<()> {
    let rim = Rim::new(field.topology());
    let mut search =
        Search { field, rim, catalogue: Catalogue::new(stepper), objects: Vec::new(), claimed: Bits::default() };
    for period in PERIODS.into_iter().filter(|&period| period <= longest_period) {
        let is_complete = search.look(&inventory.unsettled, period, watch)?;
        inventory.unsettled.remove(&search.claimed);
        if !is_complete {
            break;
        }
        inventory.longest_period = period;
    }
    let mut claimed =
        LooseCells { cells: search.claimed, topology: search.field.topology(), generation: search.field.generation() };
    let all_places = CensusOptions { places: usize::MAX, ..CensusOptions::default() };
    inventory.retract(&short_periods::survey(&mut claimed, stepper, all_places, watch)?);
    inventory.add_objects(
        &Vec::from_iter(search.objects.iter().map(|&(_, object)| object)),
        &search.catalogue.kinds,
        rim,
    );
    Ok(())
}

struct Search<'a> {
    field: &'a mut dyn Field,
    rim: Rim,
    catalogue: Catalogue<'a>,
    /// Each object is listed with a cell of its cluster.
    objects: Vec<(Point, Object)>,
    /// These are the cells of all those objects.
    claimed: Bits,
}

impl Search<'_> {
    /// Returns whether the budget was enough for all of the `unsettled` cells.
    fn look(&mut self, unsettled: &Bits, period: u64, watch: Watch) -> Result<bool> {
        let least_cost = self.cost(Rect::new(0, 0, 1, 1), period);
        if unsettled.block_count() as u128 * least_cost > BUDGET {
            return Ok(false);
        }
        let mut spent = 0;
        let mut untried = unsettled.clone();
        for block in unsettled.bitmaps() {
            let mut area = block.bounds().expect("a block has cells");
            while let Some(cell) = Patch::of_bits(&untried, block.area()).cells().next() {
                watch(1.0)?;
                spent += self.cost(area, period);
                if spent > BUDGET {
                    return Ok(false);
                }
                area = area.union(self.look_around(cell, area, period, &mut untried)?);
            }
        }
        Ok(true)
    }

    /// Tries the cluster of `cell`, if it lies near enough to `area`. Returns how far the cluster was seen to reach.
    fn look_around(&mut self, cell: Point, area: Rect, period: u64, untried: &mut Bits) -> Result<Rect> {
        let stepper = self.catalogue.stepper;
        let generation = self.field.generation();
        let window = self.window(area, period);
        let live = Patch::of_bits(&self.rim.read_unrolled(self.field, window)?, window);
        let mut envelope =
            Evolution::new(stepper, live.clone(), generation).between(self.rim.walls).envelope(&live, period);
        let mut cluster = Cluster::default();
        cluster.lift(&mut envelope, cell, stepper);
        let mut shape = Patch::default();
        let bounds = cluster.copy_out(&live, &mut shape);

        let is_seen_whole = self.field_of_view(area).encloses(bounds);
        if is_seen_whole || bounds.width().max(bounds.height()) > MAX_SIDE {
            let mut cells = Bits::default();
            for cell in shape.cells() {
                cells.insert_run(self.rim.rolled_up(cell), 1);
            }
            untried.remove(&cells);
            // A cluster that meets itself around a torus is endless.
            if is_seen_whole && cells.count() == shape.population() {
                self.claim(cell, &cells, shape, period);
            }
            return Ok(area);
        }
        Ok(bounds)
    }

    /// Counts the objects of a cluster, if it repeats. `cells` are those of `shape`, within the grid.
    fn claim(&mut self, cell: Point, cells: &Bits, mut shape: Patch, period: u64) {
        let corner = std::mem::take(&mut shape.corner);
        let Some(objects) = self.catalogue.objects_in(&shape, self.field.generation(), period) else { return };
        let objects = Vec::from_iter(objects.iter().map(|object| (cell, object.moved_by(corner))));
        if objects.iter().all(|(_, object)| self.rim.interior.encloses(object.course.sweep)) {
            // A shorter look may have found a part of this cluster.
            self.objects.retain(|&(earlier, _)| !cells.contains(earlier));
            self.objects.extend(objects);
            self.claimed.add(cells);
        }
    }

    /// What happens here in a look at `area` is exact.
    fn field_of_view(&self, area: Rect) -> Rect {
        area.grown(32 * self.catalogue.stepper.reach)
    }

    fn window(&self, area: Rect, period: u64) -> Rect {
        self.field_of_view(area).grown(period as i64 * self.catalogue.stepper.reach)
    }

    fn cost(&self, area: Rect, period: u64) -> u128 {
        /// Reading a copy of a small torus takes as long as stepping this many words.
        const WORDS_PER_LAP: u128 = 4096;
        let window = self.window(area, period);
        let slowness = if matches!(self.catalogue.stepper.method, Method::Conway) { 1 } else { 2 };
        slowness * window.area() / 64 * u128::from(period) + WORDS_PER_LAP * self.rim.laps_to(window).count() as u128
    }
}
