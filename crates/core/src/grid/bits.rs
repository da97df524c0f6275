//! One bit for each cell of the plane, kept only in the 64×64 blocks that have one set.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::{Bitmap, Mirror, Point, Rect, bit_span};

const SIDE: i64 = 64;
/// A block takes about this much memory, with its place in the map.
pub const BYTES_PER_BLOCK: u64 = 576;

/// A block is a square of 64×64 cells, with one word a row. An empty block is never stored.
type Block = Box<[u64; SIDE as usize]>;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bits {
    /// The key is (block row, block column), which is reading order.
    blocks: BTreeMap<(i64, i64), Block>,
}

impl Bits {
    #[inline]
    pub fn contains(&self, point: Point) -> bool {
        self.word_at(point) >> (point.x & 63) & 1 == 1
    }

    /// Returns the word that holds `point`.
    #[inline]
    pub fn word_at(&self, point: Point) -> u64 {
        self.blocks.get(&(point.y >> 6, point.x >> 6)).map_or(0, |rows| rows[(point.y & 63) as usize])
    }

    /// Returns the rows of the block that holds `point`.
    #[inline]
    pub fn block_at(&self, point: Point) -> [u64; SIDE as usize] {
        self.blocks.get(&(point.y >> 6, point.x >> 6)).map_or([0; SIDE as usize], |rows| **rows)
    }

    pub fn count(&self) -> u64 {
        let words = self.blocks.values().flat_map(|rows| rows.iter());
        words.map(|word| u64::from(word.count_ones())).sum()
    }

    pub fn bounds(&self) -> Option<Rect> {
        self.bitmaps().filter_map(|block| block.bounds()).reduce(Rect::union)
    }

    /// Sets `length` cells from `start` rightward, and returns whether any was set before.
    #[inline]
    pub fn insert_run(&mut self, start: Point, length: i64) -> bool {
        let last_x = start.x + length - 1;
        let mut overlaps = false;
        for column in start.x >> 6..=last_x >> 6 {
            let x = column * SIDE;
            let word = bit_span(start.x - x, start.x - x + length);
            overlaps |= self.insert_word(Point::new(x, start.y), word);
        }
        overlaps
    }

    /// Sets these cells of the word that holds `start`, and returns whether any was set before.
    pub fn insert_word(&mut self, start: Point, word: u64) -> bool {
        if word == 0 {
            return false;
        }
        let block = self.block_mut(Point::new(start.x >> 6, start.y >> 6));
        let held = &mut block[(start.y & 63) as usize];
        let overlaps = *held & word != 0;
        *held |= word;
        overlaps
    }

    pub fn insert_area(&mut self, area: Rect) {
        for key in area.in_units_of(SIDE, SIDE).points() {
            let corner = Point::new(key.x * SIDE, key.y * SIDE);
            self.insert_bitmap(Bitmap { corner, words_per_row: 1, words: &[u64::MAX; SIDE as usize] }, area);
        }
    }

    /// Adds the live cells of `bitmap` that lie within `clip`.
    #[inline]
    pub fn insert_bitmap(&mut self, bitmap: Bitmap, clip: Rect) {
        let Some(area) = bitmap.area().intersection(clip) else { return };
        for key in area.in_units_of(SIDE, SIDE).points() {
            let left = key.x * SIDE;
            let top = key.y * SIDE;
            let columns = bit_span(area.left - left, area.right - left);
            let mut rows = [0; SIDE as usize];
            for y in area.top.max(top)..area.bottom.min(top + SIDE) {
                rows[(y - top) as usize] = bitmap.word_at(left, y) & columns;
            }
            if rows != [0; SIDE as usize] {
                self.add_to_block(key, &rows);
            }
        }
    }

    /// Adds the cells within `area` to `words`, which are rows of `words_per_row` words.
    pub fn copy_to(&self, area: Rect, words_per_row: usize, words: &mut [u64]) {
        let keys = area.in_units_of(SIDE, SIDE);
        let blocks = (keys.top..keys.bottom).flat_map(|row| self.blocks.range((row, keys.left)..(row, keys.right)));
        for block in blocks.map(bitmap_of) {
            let Some(shared) = block.area().intersection(area) else { continue };
            let local = shared.moved(-area.left, -area.top);
            let is_aligned = area.left & 63 == 0;
            for index in local.left / 64..=(local.right - 1) / 64 {
                let inside = bit_span(0, area.width() - 64 * index);
                for y in shared.top..shared.bottom {
                    let word = if is_aligned {
                        block.words[(y & 63) as usize]
                    } else {
                        block.word_at(area.left + 64 * index, y)
                    };
                    words[(y - area.top) as usize * words_per_row + index as usize] |= word & inside;
                }
            }
        }
    }

    pub fn add(&mut self, other: &Self) {
        for (&(row, column), block) in &other.blocks {
            self.add_to_block(Point::new(column, row), block);
        }
    }

    pub fn remove(&mut self, other: &Self) {
        for (&key, block) in &other.blocks {
            if let Entry::Occupied(mut held) = self.blocks.entry(key) {
                for (held_row, row) in held.get_mut().iter_mut().zip(block.iter()) {
                    *held_row &= !row;
                }
                if **held.get() == [0; SIDE as usize] {
                    held.remove();
                }
            }
        }
    }

    pub fn without(&self, other: &Self) -> Self {
        let mut rest = self.clone();
        rest.remove(other);
        rest
    }

    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// Returns about the memory that they take.
    pub fn bytes(&self) -> u64 {
        BYTES_PER_BLOCK * self.blocks.len() as u64
    }

    pub fn bitmaps(&self) -> impl Iterator<Item = Bitmap<'_>> {
        self.blocks.iter().map(bitmap_of)
    }

    /// Lists the non-empty words in reading order, each with the position of its first cell.
    pub fn words(&self) -> impl Iterator<Item = (Point, u64)> + '_ {
        let mut blocks = self.bitmaps().peekable();
        // A band is the blocks of one block row.
        let bands = std::iter::from_fn(move || {
            let top = blocks.peek()?.corner.y;
            let mut band = Vec::new();
            while let Some(block) = blocks.next_if(|block| block.corner.y == top) {
                band.push(block);
            }
            Some(band)
        });
        let words = bands.flat_map(|band| {
            Rect::new(0, 0, band.len() as i64, SIDE).points().map(move |Point { x: index, y }| {
                let Bitmap { corner, words, .. } = band[index as usize];
                (Point::new(corner.x, corner.y + y), words[y as usize])
            })
        });
        words.filter(|&(_, word)| word != 0)
    }

    pub fn cropped(&self, area: Rect) -> Self {
        let mut cropped = Self::default();
        let keys = area.in_units_of(SIDE, SIDE);
        let from_the_top = self.blocks.range((keys.top, keys.left)..);
        for block in from_the_top.take_while(|((row, _), _)| *row < keys.bottom).map(bitmap_of) {
            cropped.insert_bitmap(block, area);
        }
        cropped
    }

    pub fn moved(&self, dx: i64, dy: i64) -> Self {
        let mut moved = Self::default();
        for block in self.bitmaps() {
            let block = Bitmap { corner: Point::new(block.corner.x + dx, block.corner.y + dy), ..block };
            moved.insert_bitmap(block, block.area());
        }
        moved
    }

    pub fn mirrored(&self, mirror: Mirror) -> Self {
        match mirror {
            Mirror::LeftRight => {
                self.rearranged(|(row, column)| (row, !column), |rows| *rows = rows.map(u64::reverse_bits))
            }
            Mirror::UpDown => self.rearranged(|(row, column)| (!row, column), |rows| rows.reverse()),
            Mirror::Diagonal => self.rearranged(|(row, column)| (column, row), transpose),
        }
    }

    /// Moves each block to the key that `place` gives, and applies `change` to its rows.
    fn rearranged(&self, place: fn((i64, i64)) -> (i64, i64), change: fn(&mut [u64; SIDE as usize])) -> Self {
        let mut blocks = BTreeMap::from_iter(self.blocks.iter().map(|(&key, rows)| (place(key), rows.clone())));
        for rows in blocks.values_mut() {
            change(rows);
        }
        Self { blocks }
    }

    fn add_to_block(&mut self, key: Point, rows: &[u64; SIDE as usize]) {
        for (held, row) in self.block_mut(key).iter_mut().zip(rows) {
            *held |= row;
        }
    }

    fn block_mut(&mut self, key: Point) -> &mut Block {
        self.blocks.entry((key.y, key.x)).or_insert_with(|| Box::new([0; SIDE as usize]))
    }
}

/// Swaps the two off-diagonal quarters of the block, then those of each quarter, and so on.
fn transpose(rows: &mut [u64; SIDE as usize]) {
    for half in [32, 16, 8, 4, 2, 1] {
        let left_halves = u64::MAX / ((1 << half) + 1);
        for upper in (0..SIDE as usize).filter(|row| row & half == 0) {
            let swapped = (rows[upper] >> half ^ rows[upper + half]) & left_halves;
            rows[upper] ^= swapped << half;
            rows[upper + half] ^= swapped;
        }
    }
}

fn bitmap_of<'a>((&(row, column), rows): (&(i64, i64), &'a Block)) -> Bitmap<'a> {
    Bitmap { corner: Point::new(column * SIDE, row * SIDE), words_per_row: 1, words: &rows[..] }
}
