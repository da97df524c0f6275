//! The host's copy of the hash table of shapes that the card can count.

use lifescope_core::grid::Bitmap;

use super::layout::{KnownShape, MAX_SHAPES, Shape};

const SIDE: i64 = 16;

pub(super) const ENTRIES: usize = 2 * MAX_SHAPES;

pub(super) struct ShapeTable {
    entries: Vec<Option<Shape>>,
    count: usize,
}

impl ShapeTable {
    pub fn new() -> Self {
        Self { entries: vec![None; ENTRIES], count: 0 }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// Adds the shape of some cells, and returns its entry with the index. It does not if the shape is there already,
    /// if it is too large, or if the table is full.
    pub fn add(&mut self, cells: Bitmap) -> Option<(usize, KnownShape)> {
        let bounds = cells.bounds().filter(|bounds| bounds.width().max(bounds.height()) <= SIDE)?;
        let mut shape = Shape::default();
        for (line, y) in (bounds.top..bounds.bottom).enumerate() {
            shape[line / 2] |= (cells.word_at(bounds.left, y) as u32) << (16 * (line % 2));
        }
        // This is the hash of `note_shape` in `clusters.wgsl`.
        let hash = shape.iter().fold(0u32, |hash, word| (hash ^ hash >> 15 ^ word).wrapping_mul(0x9e37_79b1));
        let mut probes = (hash as usize >> 16..).map(|index| index % ENTRIES);
        let index = probes.find(|&index| self.entries[index].is_none_or(|other| other == shape))?;
        if self.entries[index].is_some() || self.count == MAX_SHAPES {
            return None;
        }
        self.entries[index] = Some(shape);
        self.count += 1;
        Some((index, KnownShape { shape, number: self.count as u32 }))
    }
}
