//! The chunks of a plane, and which of them are awake.

use arrayvec::ArrayVec;
use bytemuck::Zeroable;
use lifescope_core::grid::{Bitmap, Point, Rect, SmallBitmaps};
use rustc_hash::FxHashMap;

use super::chunk::{ChunkCells, SIDE};
use super::squares::{AwakeSquares, Squares};
use super::window::{self, PASS, Window};
use crate::Ink;
use crate::cpu::lanes::RowLogic;

/// A chunk has its corner here, across and down. Then a pattern that starts at the origin seldom leaves that chunk.
const ORIGIN: i64 = -112;

pub(super) const BYTES_PER_CHUNK: usize = size_of::<Chunk>() + size_of::<[ChunkCells; 2]>();

pub(super) type Slot = usize;

/// A pass steps from one side to the other. A square that is asleep is the same on both.
#[derive(Clone)]
struct Chunk {
    corner: Point,
    cells: Box<[ChunkCells; 2]>,
    /// These must be stepped from each side.
    awake: [AwakeSquares; 2],
}

impl Chunk {
    fn area(&self) -> Rect {
        Rect::new(self.corner.x, self.corner.y, SIDE, SIDE)
    }

    #[inline(always)]
    fn read<const PARTS: usize>(&self, lanes: impl RowLogic<PARTS>, side: usize, corner: Point) -> Window {
        self.cells[side].read(lanes, seen_from(self.corner, corner))
    }

    /// Returns the part of `area` that lies in the chunk, counted from its corner.
    #[inline(always)]
    fn part_of(&self, area: Option<Rect>) -> Option<Rect> {
        Some(area?.intersection(self.area())?.moved(-self.corner.x, -self.corner.y))
    }

    /// Returns where the grid of squares of a side begins.
    #[inline(always)]
    fn first_square(&self, side: usize) -> Point {
        Point::new(self.corner.x + PASS * side as i64, self.corner.y + PASS * side as i64)
    }
}

/// A window, and the chunks that it overlaps.
pub(super) struct Placement {
    corner: Point,
    slots: ArrayVec<Slot, 4>,
}

impl Placement {
    #[inline(always)]
    fn middle(&self) -> Point {
        Point::new(self.corner.x + PASS, self.corner.y + PASS)
    }
}

#[derive(Clone, Default)]
pub(super) struct Chunks {
    all: Vec<Chunk>,
    /// The keys are places counted in chunks.
    slots: FxHashMap<Point, Slot>,
    /// This side has the present generation.
    side: usize,
    /// These are the chunks with squares that are awake, for each side.
    awake: [Vec<Slot>; 2],
    /// No cell has lived outside this area.
    extent: Option<Rect>,
}

impl Chunks {
    pub fn clear(&mut self) {
        self.all.clear();
        self.slots.clear();
        self.awake[self.side].clear();
        self.extent = None;
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn is_asleep(&self) -> bool {
        self.awake[self.side].is_empty()
    }

    /// Tells whether any cell has ever lived within `area`, as far as a rectangle around them all can tell.
    #[inline(always)]
    pub fn may_have_cells_in(&self, area: Rect) -> bool {
        self.extent.is_some_and(|extent| extent.intersection(area).is_some())
    }

    /// Places the next window of this pass, unless all that is awake has had one.
    #[inline(always)]
    pub fn next_window<const PARTS: usize>(&mut self, lanes: impl RowLogic<PARTS>) -> Option<Placement> {
        let side = self.side;
        let (slot, middle) = loop {
            let slot = *self.awake[side].last()?;
            match self.all[slot].awake[side].next_middle() {
                Some(middle) => break (slot, middle),
                None => self.awake[side].pop(),
            };
        };
        let first_square = self.all[slot].first_square(side);
        let corner = Point::new(first_square.x + middle.x - PASS, first_square.y + middle.y - PASS);
        let Point { x, y } = seen_from(self.all[slot].corner, corner);
        let is_inside = [x, y].iter().all(|start| (0..=SIDE - window::SIDE).contains(start));
        let placement =
            Placement { corner, slots: if is_inside { ArrayVec::from_iter([slot]) } else { self.slots_under(corner) } };
        for &slot in &placement.slots {
            let chunk = &mut self.all[slot];
            let middle = seen_from(chunk.first_square(side), placement.middle());
            chunk.awake[side].remove(lanes, Squares::MIDDLE, middle);
        }
        Some(placement)
    }

    #[inline(always)]
    pub fn read<const PARTS: usize>(&self, lanes: impl RowLogic<PARTS>, placement: &Placement) -> Window {
        let (&first, others) = placement.slots.split_first().expect("a window lies on a chunk");
        let mut window = self.all[first].read(lanes, self.side, placement.corner);
        for &slot in others {
            window::add(lanes, &mut window, &self.all[slot].read(lanes, self.side, placement.corner));
        }
        window
    }

    /// Stores a stepped window on the other side, and wakes what is near the `changed` squares of its middle.
    /// Returns the area of those.
    #[inline(always)]
    pub fn write<const PARTS: usize>(
        &mut self,
        lanes: impl RowLogic<PARTS>,
        placement: &Placement,
        stepped: &Window,
        changed: Squares,
    ) -> Option<Rect> {
        let side = 1 - self.side;
        let middle = placement.middle();
        for &slot in &placement.slots {
            let chunk = &mut self.all[slot];
            let was_asleep = chunk.awake[side].is_empty();
            chunk.awake[side].add(lanes, changed.spread(), seen_from(chunk.first_square(side), placement.corner));
            if was_asleep && !chunk.awake[side].is_empty() {
                self.awake[side].push(slot);
            }
            chunk.cells[side].write(lanes, seen_from(chunk.corner, middle), stepped);
        }
        let area = changed.area()?.moved(middle.x, middle.y);
        self.extend_over(area);
        Some(area)
    }

    pub fn end_pass(&mut self) {
        self.side = 1 - self.side;
    }

    /// Returns the window at `corner`, whose top is a multiple of four. It is as it was so many `passes_ago`: 0 or 1.
    #[inline(always)]
    pub fn window_at<const PARTS: usize>(
        &self,
        lanes: impl RowLogic<PARTS>,
        corner: Point,
        passes_ago: usize,
    ) -> Window {
        let mut window = window::EMPTY;
        let Rect { left, top, right, bottom } = keys_under(window_area(corner));
        for y in top..bottom {
            for x in left..right {
                let Some(&slot) = self.slots.get(&Point::new(x, y)) else { continue };
                window::add(lanes, &mut window, &self.all[slot].read(lanes, self.side ^ passes_ago, corner));
            }
        }
        window
    }

    /// Makes the cells of `bitmap`, which is one word wide, alive or dead. They lie within `bounds`.
    pub fn paint(&mut self, bitmap: Bitmap, bounds: Rect, ink: Ink) {
        self.extend_over(bounds);
        self.wake(bounds);
        for key in keys_under(bounds).points() {
            let slot = self.slot_for(key);
            let chunk = &mut self.all[slot];
            for y in bounds.top.max(chunk.corner.y)..bounds.bottom.min(chunk.corner.y + SIDE) {
                let start = seen_from(chunk.corner, Point::new(bitmap.corner.x, y));
                chunk.cells[self.side].paint(start, bitmap.words[(y - bitmap.corner.y) as usize], ink);
            }
        }
    }

    /// Has the next pass step all that a change in `area` can affect.
    pub fn wake(&mut self, area: Rect) {
        let woken = area.grown(PASS);
        // On one side, a chunk's last squares stick out of it.
        for key in keys_under(woken.grown(PASS)).points() {
            let slot = self.slot_for(key);
            let chunk = &mut self.all[slot];
            let was_asleep = chunk.awake[self.side].is_empty();
            let first_square = chunk.first_square(self.side);
            chunk.awake[self.side].add_area(woken.moved(-first_square.x, -first_square.y));
            if was_asleep && !chunk.awake[self.side].is_empty() {
                self.awake[self.side].push(slot);
            }
        }
    }

    #[inline(always)]
    pub fn population(&self) -> u64 {
        let mut population = 0;
        for chunk in &self.all {
            if let Some(area) = chunk.part_of(self.extent) {
                population += chunk.cells[self.side].population(area);
            }
        }
        population
    }

    pub fn copy_to(&self, cells: &mut SmallBitmaps) {
        for chunk in &self.all {
            if let Some(area) = chunk.part_of(self.extent) {
                chunk.cells[self.side].copy_to(area, chunk.corner, cells);
            }
        }
    }

    /// Frees the chunks that are empty and asleep, such as those behind a spaceship.
    pub fn drop_empty(&mut self) {
        let side = self.side;
        self.all.retain(|chunk| {
            !chunk.awake[side].is_empty() || chunk.cells[side].population(Rect::new(0, 0, SIDE, SIDE)) > 0
        });
        self.slots = self.all.iter().map(|chunk| keys_under(chunk.area()).corner()).zip(0..).collect();
        self.awake[side] = (0..self.all.len()).filter(|&slot| !self.all[slot].awake[side].is_empty()).collect();
    }

    #[inline(always)]
    fn extend_over(&mut self, area: Rect) {
        self.extent = Some(self.extent.map_or(area, |extent| extent.union(area)));
    }

    #[inline(never)]
    fn slots_under(&mut self, corner: Point) -> ArrayVec<Slot, 4> {
        keys_under(window_area(corner)).points().map(|key| self.slot_for(key)).collect()
    }

    /// Makes the chunk if it is absent.
    fn slot_for(&mut self, key: Point) -> Slot {
        *self.slots.entry(key).or_insert_with(|| {
            let corner = Point::new(ORIGIN + key.x * SIDE, ORIGIN + key.y * SIDE);
            self.all.push(Chunk { corner, cells: bytemuck::zeroed_box(), awake: Zeroable::zeroed() });
            self.all.len() - 1
        })
    }
}

#[inline(always)]
fn window_area(corner: Point) -> Rect {
    Rect::new(corner.x, corner.y, window::SIDE, window::SIDE)
}

#[inline(always)]
fn keys_under(area: Rect) -> Rect {
    area.moved(-ORIGIN, -ORIGIN).in_units_of(SIDE, SIDE)
}

#[inline(always)]
fn seen_from(origin: Point, point: Point) -> Point {
    Point::new(point.x - origin.x, point.y - origin.y)
}
