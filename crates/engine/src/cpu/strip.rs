//! Steps rows of one tile: gathers them with a halo, runs the generations, and writes them back.
//!
//! The halo is as wide as the stride is long. What is wrong at its rim eats inward by a cell a
//! generation and is just used up at the end, so a tile needs its neighbours only once a pass.

use std::cell::RefCell;
use std::ops::Range;

use lifescope_core::grid::{Edges, Rect};

use super::comparing::compare;
use super::kernel::Kernel;
use super::lanes::{RowLogic, VectorCode};
use super::pass::{Pass, Task};
use super::plane::Plane;
use super::row::{HALO, PAYLOAD, Row, Shift};
use super::side::Rows;
use super::simd::prefetch;
use crate::tiled::{Bands, Rim, Slot, TILE_HEIGHT};

/// A strip is a tile together with the eight tiles around it, from which its halo comes.
pub(super) struct Strip<'a> {
    around: [[&'a [Rows]; 3]; 3],
    /// These cells of the tile belong to the universe.
    pub valid: Rect,
    rim: Rim,
    stride: i64,
    /// This many rows lie between this tile's corner and those of the tiles above and below.
    north_distance: i64,
    south_distance: i64,
    /// These shifts place a neighbour that lies across a seam. There is one for each lap around the torus.
    west_seam: Vec<Shift>,
    east_seam: Vec<Shift>,
    walled: bool,
    /// The next tile will need these rows, so they are fetched while this one computes.
    upcoming: &'a [Rows],
}

impl<'a> Strip<'a> {
    pub fn new(pass: &Pass<'a>, slot: Slot) -> Self {
        let Pass { tiles, source, stride, .. } = *pass;
        let tile = &tiles[slot];
        let lattice = &tiles.lattice;
        let rim = lattice.rim(tile.key);
        let seam = lattice.seam();
        let placements = |at_seam: bool, distance: i64| {
            let laps = if at_seam && lattice.edges == Edges::Wrap { lattice.laps(HALO) } else { 0 };
            (1..=laps).map(|lap| Shift::new(lap * distance - HALO)).collect()
        };
        let east = &tiles[tile.around[1][2]];
        Self {
            around: tile.around.map(|row| row.map(|slot| &source[slot])),
            valid: lattice.valid(tile.key),
            rim,
            stride,
            north_distance: if rim.north { seam.y } else { TILE_HEIGHT },
            south_distance: if rim.south { seam.y } else { TILE_HEIGHT },
            west_seam: placements(rim.west, seam.x),
            east_seam: placements(rim.east, -seam.x),
            // The open plane too ends somewhere.
            walled: lattice.edges != Edges::Wrap && (rim.west || rim.north || rim.east || rim.south),
            upcoming: &source[east.around[1][2]],
        }
    }

    /// Does a task under a rule that has been compiled to circuits.
    pub fn step(&self, kernel: &Kernel, pass: &Pass, task: Task) {
        thread_local!(static SCRATCH: RefCell<Vec<Plane>> = const { RefCell::new(Vec::new()) });
        SCRATCH.with_borrow_mut(|scratch| {
            scratch.resize_with(task.target.len(), || [Row::EMPTY; _]);
            kernel.isa.run(StepStrip { strip: self, kernel, scratch, pass, task });
        });
    }

    /// Returns the tile's planes as they are before the pass.
    pub(crate) fn old_planes(&self) -> &[Rows] {
        self.around[1][1]
    }

    /// Lists the stretches of rows that are both in `bands` and in the universe.
    pub fn runs(&self, bands: Bands) -> impl Iterator<Item = Range<i64>> {
        bands.runs().map(|run| run.start.max(self.valid.top)..run.end.min(self.valid.bottom))
    }

    /// Returns the cells of the tile and its halo that are not beyond a dead edge.
    pub(crate) fn within_walls(&self) -> Rect {
        let margin = |is_edge: bool| if self.walled && is_edge { 0 } else { HALO };
        Rect {
            left: self.valid.left - margin(self.rim.west),
            top: self.valid.top - margin(self.rim.north),
            right: self.valid.right + margin(self.rim.east),
            bottom: self.valid.bottom + margin(self.rim.south),
        }
    }

    /// Fills `rows` from row `top` on. Cell x of the tile lands at x + [`HALO`].
    #[inline(always)]
    pub fn gather<const PARTS: usize>(
        &self,
        lanes: impl RowLogic<PARTS>,
        plane: usize,
        mut top: i64,
        mut rows: &mut [Row],
    ) {
        while !rows.is_empty() {
            let (tiles, first, count) = self.source_of(top);
            let length = rows.len().min(count as usize);
            let run = rows.split_off_mut(..length).expect("the run is no longer than the rest");
            let [west, own, east] = tiles.map(|tile| &tile[plane][first as usize..][..run.len()]);
            for (index, row) in run.iter_mut().enumerate() {
                let from_west = place::<{ PAYLOAD - HALO }>(&west[index], &self.west_seam);
                let from_east = place::<{ -PAYLOAD - HALO }>(&east[index], &self.east_seam);
                let from_own = own[index].starting_at::<{ -HALO }>();
                *row = lanes.either(lanes.either(from_west, from_east), from_own);
            }
            top += run.len() as i64;
        }
    }

    /// Returns the three tiles that hold row `y`, its index in them, and how many rows follow on there.
    #[inline(always)]
    fn source_of(&self, y: i64) -> ([&'a [Rows]; 3], i64, i64) {
        let Rect { top, bottom, .. } = self.valid;
        if (top..bottom).contains(&y) {
            (self.around[1], y, bottom - y)
        } else if self.rim.north && self.rim.south {
            // The grid may be lower than the halo, and so wrap more than once.
            let wrapped = top + (y - top).rem_euclid(bottom - top);
            (self.around[0], wrapped, bottom - wrapped)
        } else if y < top {
            (self.around[0], y + self.north_distance, top - y)
        } else {
            (self.around[2], y - self.south_distance, HALO)
        }
    }

    /// Spreads the memory traffic of a busy grid over the generations, where it costs no time.
    #[inline(always)]
    fn prefetch_share(&self, generation: usize, target: &[Rows]) {
        const SHARE: usize = (TILE_HEIGHT as usize).div_ceil(HALO as usize);
        for rows in target.iter().chain(self.upcoming) {
            let share = rows.iter().skip((generation - 1) * SHARE).take(SHARE);
            for row in share {
                prefetch(row);
            }
        }
    }

    /// Kills what was born beyond a dead edge, which shows in the first plane only.
    /// `rows` begin at tile row `top` and cell `left`.
    #[inline(always)]
    fn enforce_walls<const PARTS: usize>(&self, lanes: impl RowLogic<PARTS>, rows: &mut [Row], left: i64, top: i64) {
        if self.rim.west || self.rim.east {
            let start = if self.rim.west { self.valid.left - left } else { 0 };
            let end = if self.rim.east { self.valid.right - left } else { 512 };
            let inside = Row::span(start, end);
            for row in rows.iter_mut() {
                *row = lanes.both(*row, inside);
            }
        }
        for (is_wall, y) in [(self.rim.north, self.valid.top - 1), (self.rim.south, self.valid.bottom)] {
            if is_wall && let Some(row) = rows.get_mut((y - top) as usize) {
                *row = Row::EMPTY;
            }
        }
    }

    /// Writes the stepped rows, which begin at tile row `top`.
    #[inline(always)]
    fn scatter<const PARTS: usize>(&self, lanes: impl RowLogic<PARTS>, stepped: &[Row], top: i64, target: &mut Rows) {
        let inside = Row::span(self.valid.left, self.valid.right);
        let rows = target[top as usize..].iter_mut().zip(stepped);
        // A full stride drifts the cells right back to where they are stored.
        if self.stride == HALO {
            for (row, stepped) in rows {
                *row = lanes.both(*stepped, inside);
            }
        } else {
            let shift = Shift::new(HALO - self.stride);
            for (row, stepped) in rows {
                *row = lanes.both(shift.apply(stepped), inside);
            }
        }
    }
}

/// Moves a neighbour's row to where it belongs, which is at `OFFSET`, unless it lies across a seam.
#[inline(always)]
fn place<const OFFSET: i64>(row: &Row, seam: &[Shift]) -> Row {
    if seam.is_empty() {
        return row.starting_at::<OFFSET>();
    }
    let mut placed = Row::EMPTY;
    for shift in seam {
        placed = placed | shift.apply(row);
    }
    placed
}

/// This holds the arguments of [`Strip::step`], to be run with any instruction set.
struct StepStrip<'a> {
    strip: &'a Strip<'a>,
    kernel: &'a Kernel,
    scratch: &'a mut [Plane],
    pass: &'a Pass<'a>,
    task: Task<'a>,
}

impl VectorCode for StepStrip<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: RowLogic<PARTS>, const PARTS: usize>(self, lanes: L) {
        let Self { strip, kernel, scratch, pass, task: Task { job, target, outcome } } = self;
        let stride = strip.stride as usize;
        for run in strip.runs(job.bands) {
            let top = run.start - strip.stride;
            let total = (run.end - run.start) as usize + 2 * stride;
            for (plane, rows) in scratch.iter_mut().enumerate() {
                strip.gather(lanes, plane, top, &mut rows[..total]);
            }

            let mut live = 0..total;
            for generation in 1..=stride {
                // Empty rows at either end stay empty, and two rows at the top go stale each time.
                live.start = live.start.max(2 * (generation - 1));
                while !live.is_empty() && is_empty(scratch, live.start) {
                    live.start += 1;
                }
                while !live.is_empty() && is_empty(scratch, live.end - 1) {
                    live.end -= 1;
                }
                if live.is_empty() {
                    break;
                }
                live.end = total.min(live.end + 2);
                let rows = kernel.step(lanes, scratch, live.clone(), pass.generation + generation as u64 - 1);
                if strip.walled {
                    let drift = generation as i64;
                    let first_column = drift - HALO;
                    let first_row = top + live.start as i64 - drift;
                    strip.enforce_walls(lanes, &mut scratch[0][rows], first_column, first_row);
                }
                if total > TILE_HEIGHT as usize {
                    strip.prefetch_share(generation, target);
                }
            }

            for ((stepped, old), new) in scratch.iter().zip(strip.old_planes()).zip(&mut *target) {
                strip.scatter(lanes, &stepped[2 * stride..total], run.start, new);
                if pass.compares {
                    compare(lanes, strip.valid, run.clone(), [old, new], outcome);
                }
            }
        }
    }
}

#[inline(always)]
fn is_empty(planes: &[Plane], row: usize) -> bool {
    planes[0][row].is_empty() && planes[1..].iter().all(|rows| rows[row].is_empty())
}
