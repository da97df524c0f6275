//! Finds the small objects with short periods, which are nearly all. It goes through a field region by region.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use lifescope_core::error::{ProgressFn, Result};
use lifescope_core::grid::{Bits, Rect, Strip};
use lifescope_core::memory::Reservation;
use lifescope_core::platform::parallel::on_all_cores;
use lifescope_core::platform::threads::yield_now;

use super::field::{Field, Rim};
use super::inventory::Inventory;
use super::patch::Patch;
use super::sorter::Sorter;
use super::stepper::Stepper;
use super::{COUNTING, CensusOptions};

/// With so much around a region, it sees all of any small cluster that it has a part of, and no wrong cells near that.
/// The margin grows with the rule's reach.
const MARGIN: i64 = 64;

const REGION_WIDTH: i64 = 1024;
const REGION_HEIGHT: i64 = 512;

#[derive(Default)]
struct StripCells {
    live: Bits,
    next_to_walls: Bits,
}

pub(super) fn survey(
    field: &mut dyn Field,
    stepper: &Stepper,
    options: CensusOptions,
    memory: &mut Reservation,
    on_progress: ProgressFn,
) -> Result<Inventory> {
    let rim = Rim::new(field.topology());
    let generation = field.generation();
    let mut sorters = Vec::from_iter((0..options.threads).map(|_| Sorter::new(stepper, rim)));
    let mut inventory = Inventory::new(options);
    let extent = field.topology().extent();
    let strips = joined(&field.strips()?, memory.room() / 16);
    // Two strips are held at once, each with its margins.
    let reading_bytes = 3 * strips.iter().map(|strip| strip.bytes).max().unwrap_or(0);
    memory.resize_for(reading_bytes, COUNTING)?;
    let strips = Vec::from_iter(strips.into_iter().filter_map(|strip| strip.area.intersection(extent)));
    let mut read = |index: usize| -> Result<StripCells> {
        let Some(area) = strips.get(index).map(|strip| strip.grown(MARGIN * stepper.reach)) else {
            return Ok(StripCells::default());
        };
        let walls = rim.read_unrolled(area, |area| field.read_walls(area))?;
        Ok(StripCells {
            live: rim.read_unrolled(area, |area| field.read(area))?,
            next_to_walls: stepper.next_to(&walls),
        })
    };
    let mut cells = read(0)?;
    for (index, &strip) in strips.iter().enumerate() {
        on_progress(index as f64 / strips.len() as f64)?;
        memory
            .resize_for(reading_bytes + inventory.bytes() + sorters.iter().map(Sorter::bytes).sum::<u64>(), COUNTING)?;
        let survey = |sorter: &mut Sorter, region: Rect| survey_region(sorter, &cells, region, generation, options);
        let mut count = || {
            for part in share_out(&regions_in(strip, &cells.live), &mut sorters, survey) {
                inventory.absorb(part);
            }
        };
        // Reading is mostly the work of one thread, so it goes on while the others count.
        let next_cells = if options.threads > 1 && index + 1 < strips.len() {
            on_all_cores().beside(count, || read(index + 1))
        } else {
            count();
            read(index + 1)
        };
        cells = next_cells?;
    }
    Ok(inventory)
}

/// An engine reads whole tiles, so a margin costs as much as a strip. Taller strips have fewer margins, and these are
/// still a small part of the field.
fn joined(strips: &[Strip], handy_bytes: u64) -> Vec<Strip> {
    let largest = strips.iter().map(|strip| strip.bytes).max().unwrap_or(0).max(1);
    let count = (strips.len() / 4).min((handy_bytes / largest).min(8) as usize).max(1);
    let join =
        |first: Strip, second: Strip| Strip { area: first.area.union(second.area), bytes: first.bytes + second.bytes };
    strips.chunks(count).filter_map(|strips| strips.iter().copied().reduce(join)).collect()
}

/// Divides the occupied blocks of `strip` into areas that do not overlap.
fn regions_in(strip: Rect, cells: &Bits) -> Vec<Rect> {
    let mut regions: BTreeMap<(i64, i64), Rect> = BTreeMap::new();
    for block in cells.bitmaps().filter_map(|block| block.area().intersection(strip)) {
        let key = ((block.top - strip.top) / REGION_HEIGHT, block.left.div_euclid(REGION_WIDTH));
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
    let alone = sorters.len() == 1 || regions.len() <= 1;
    let results: BTreeMap<usize, Inventory> = match sorters {
        [only, ..] if alone => take_regions(only).into_iter().collect(),
        _ => on_all_cores().map(sorters.iter_mut(), take_regions).into_iter().flatten().collect(),
    };
    results.into_values()
}

fn survey_region(
    sorter: &mut Sorter,
    cells: &StripCells,
    region: Rect,
    generation: u64,
    options: CensusOptions,
) -> Inventory {
    yield_now();
    let window = region.grown(MARGIN * sorter.catalogue.stepper.reach);
    // Whole words are the quickest to copy.
    let window = Rect { left: window.left & !63, ..window };
    let mut live = Patch::of_bits(&cells.live, window);
    let next_to_walls = (cells.next_to_walls.block_count() > 0).then(|| Patch::of_bits(&cells.next_to_walls, window));
    let mut inventory = Inventory::new(options);
    sorter.objects.clear();
    inventory.cells_on_edges = sorter.sort(&mut live, next_to_walls.as_ref(), region, generation);
    inventory.add_objects(&sorter.objects, &sorter.catalogue.kinds, sorter.rim);
    live.keep_within(region);
    if !live.is_empty() {
        inventory.unsettled.insert_bitmap(live.bitmap(), region);
    }
    inventory
}
