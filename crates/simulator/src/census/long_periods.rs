//! Looks again, and for longer, at what the first survey has left: for large objects, and those with long periods.
//!
//! Such an object may include what was counted as an object of its own, like the blocks of a shuttle.

use lifescope_core::error::{ProgressFn, Result};
use lifescope_core::grid::{Bits, Point, Rect};
use lifescope_core::memory::Reservation;

use super::catalogue::{Catalogue, MAX_SIDE, Object};
use super::cluster::Cluster;
use super::evolution::Evolution;
use super::field::{Field, LooseCells, Rim};
use super::inventory::Inventory;
use super::patch::Patch;
use super::stepper::{Method, Stepper};
use super::{COUNTING, CensusOptions, short_periods};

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
    memory: &mut Reservation,
    on_progress: ProgressFn,
) -> Result<()> {
    let rim = Rim::new(field.topology());
    let mut search =
        PeriodFinder { field, rim, catalogue: Catalogue::new(stepper), objects: Vec::new(), claimed: Bits::default() };
    for period in PERIODS.into_iter().filter(|&period| period <= longest_period) {
        if inventory.unsettled.block_count() as u128 * search.cost(Rect::new(0, 0, 1, 1), period) > BUDGET {
            break;
        }
        memory.resize_for(inventory.bytes() + inventory.unsettled.bytes(), COUNTING)?;
        let is_complete = search.look(&inventory.unsettled, period, on_progress)?;
        inventory.unsettled.remove(&search.claimed);
        if !is_complete {
            break;
        }
        inventory.longest_period = period;
    }
    let mut claimed =
        LooseCells { cells: search.claimed, topology: search.field.topology(), generation: search.field.generation() };
    let all_places = CensusOptions { places: usize::MAX, ..CensusOptions::default() };
    inventory.retract(&short_periods::survey(&mut claimed, stepper, all_places, memory, on_progress)?);
    inventory.add_objects(
        &Vec::from_iter(search.objects.iter().map(|&(_, object)| object)),
        &search.catalogue.kinds,
        rim,
    );
    Ok(())
}

struct PeriodFinder<'a> {
    field: &'a mut dyn Field,
    rim: Rim,
    catalogue: Catalogue<'a>,
    /// Each object is listed with a cell of its cluster.
    objects: Vec<(Point, Object)>,
    /// These are the cells of all those objects.
    claimed: Bits,
}

impl PeriodFinder<'_> {
    /// Returns whether the budget was enough for all of the `unsettled` cells.
    fn look(&mut self, unsettled: &Bits, period: u64, on_progress: ProgressFn) -> Result<bool> {
        let mut spent = 0;
        let mut untried = unsettled.clone();
        for block in unsettled.bitmaps() {
            let mut area = block.bounds().expect("a block has cells");
            while let Some(cell) = Patch::of_bits(&untried, block.area()).cells().next() {
                on_progress(1.0)?;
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
        let live = Patch::of_bits(&self.rim.read_unrolled(window, |area| self.field.read(area))?, window);
        let mut envelope =
            Evolution::new(stepper, live.clone(), generation).between(self.rim.walls).envelope(&live, period);
        let mut cluster = Cluster::default();
        cluster.lift(&mut envelope, cell, stepper);
        let mut shape = Patch::default();
        let bounds = cluster.copy_out(&live, &mut shape);

        let is_seen_whole = self.field_of_view(area).encloses(bounds);
        if is_seen_whole || bounds.width().max(bounds.height()) > MAX_SIDE {
            untried.remove(&self.rolled_up(&shape));
            let walls = self.rim.read_unrolled(window, |area| self.field.read_walls(area))?;
            if is_seen_whole
                && !cluster.has_cells_in(&Patch::of_bits(&stepper.next_to(&walls), window))
                && !self.claim(cell, &shape, period)
            {
                let ship = self.catalogue.whole_spaceship(&shape, generation, period);
                if let Some(ship) = ship.filter(|ship| ship.cells().all(|cell| live.contains(cell))) {
                    self.claim(cell, &ship, period);
                }
            }
            return Ok(area);
        }
        Ok(bounds)
    }

    /// Counts the objects of the cluster that has `cell`, and returns whether it repeats.
    fn claim(&mut self, cell: Point, shape: &Patch, period: u64) -> bool {
        let cells = self.rolled_up(shape);
        // A cluster that meets itself around a torus is endless.
        if cells.count() < shape.population() {
            return false;
        }
        let at_origin = Patch { corner: Point::default(), ..shape.clone() };
        let Some(objects) = self.catalogue.objects_in(&at_origin, self.field.generation(), period) else {
            return false;
        };
        let objects = Vec::from_iter(objects.iter().map(|object| (cell, object.moved_by(shape.corner))));
        if objects.iter().all(|(_, object)| self.rim.interior.encloses(object.trajectory.sweep)) {
            // A shorter look may have found a part of this cluster.
            self.objects.retain(|&(earlier, _)| !cells.contains(earlier));
            self.objects.extend(objects);
            self.claimed.add(&cells);
        }
        true
    }

    /// Returns the cells of the grid that those of `shape` stand for.
    fn rolled_up(&self, shape: &Patch) -> Bits {
        let mut cells = Bits::default();
        for cell in shape.cells() {
            cells.insert_run(self.rim.rolled_up(cell), 1);
        }
        cells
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
