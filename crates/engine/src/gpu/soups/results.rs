//! What comes back from the card.

use std::ops::Range;

use lifescope_core::grid::{Point, SmallBitmaps};

use super::layout::{BATCHES, DIRECTORY_SIDE, PASS, Record, SIDE};

/// A soup has its corner here, across and down. Then the smallest fits one tile in the middle of the directory.
pub(super) const ORIGIN: i64 = (DIRECTORY_SIDE / 2 - 1) * SIDE as i64 + PASS as i64;

/// A soup that the host has to finish and count.
pub struct HandedBack {
    pub soup: u64,
    /// If this is 0, the card has had no room to make the soup, and the cells are missing.
    pub generation: u64,
    pub cells: SmallBitmaps,
}

/// A batch whose soups have all been counted or handed back.
pub struct FinishedBatch {
    pub soups: Range<u64>,
    /// These are in the order in which the shapes were added.
    pub counts: Vec<u32>,
}

/// The soups of a batch are handed back no later than the batch is finished.
#[derive(Default)]
pub struct SoupResults {
    pub handed_back: Vec<HandedBack>,
    pub finished: Vec<FinishedBatch>,
}

/// What the card has done so far.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SoupTotals {
    /// These have been counted or handed back.
    pub soups: u64,
    pub handed_back: u64,
    /// In each, a tile goes on four generations.
    pub tile_steps: u64,
    /// These are the threads of the workgroups that have stepped tiles, whether or not they had one.
    pub threads: u64,
    pub bytes_read: u64,
}

/// What a status has shown to be ready. Only that much is read, with a later submission.
#[derive(Default)]
pub(super) struct Ready {
    pub records: Range<u32>,
    /// This has the first soup of each batch, as they were then.
    pub first_soups: [u64; BATCHES],
    /// Each has its index among the batches.
    pub batches: Vec<(usize, Range<u64>)>,
    pub shapes: usize,
}

impl Ready {
    /// The bytes are the records, and then the counts of each batch.
    pub fn decode(self, bytes: &[u8]) -> SoupResults {
        let (records, counts) = bytes.split_at(self.records.len() * size_of::<Record>());
        let records: Vec<Record> = bytemuck::pod_collect_to_vec(records);
        let counts: Vec<u32> = bytemuck::pod_collect_to_vec(counts);
        let soup_of = |records: &[Record]| {
            let mut cells = SmallBitmaps::default();
            for record in records {
                let corner = Point::new(i64::from(record.left) - ORIGIN, i64::from(record.top) - ORIGIN);
                cells.push(corner, &record.lines.map(u64::from));
            }
            let Record { batch, soup, generation, .. } = records[0];
            HandedBack {
                soup: self.first_soups[batch as usize] + u64::from(soup),
                generation: generation.into(),
                cells,
            }
        };
        let batch_of = |(index, (_, soups)): (usize, &(usize, Range<u64>))| FinishedBatch {
            soups: soups.clone(),
            counts: counts[index * self.shapes..][..self.shapes].into(),
        };
        SoupResults {
            handed_back: records.chunk_by(|a, b| (a.batch, a.soup) == (b.batch, b.soup)).map(soup_of).collect(),
            finished: self.batches.iter().enumerate().map(batch_of).collect(),
        }
    }
}
