//! Steps each grid of a batch as a universe. That suits any rule and any size, and is the quickest way for large grids.

use std::ops::Range;

use lifescope_core::error::Result;
use lifescope_core::grid::{Bitmap, Bits, Cells};

use super::bits::{Planes, copy_bits};
use super::{Grids, GroupStepper};
use crate::{Backend, StepRequest, Universe};

pub(super) struct Universes<'a> {
    backend: Backend,
    grids: Grids<'a>,
    universe: Option<Universe>,
}

impl<'a> Universes<'a> {
    pub fn new(backend: Backend, grids: Grids<'a>) -> Self {
        Self { backend, grids, universe: None }
    }

    fn universe(&mut self) -> &mut Universe {
        self.universe.as_mut().expect("a grid has been loaded")
    }

    /// Returns the words in each row of a plane, and room for a plane with a spare word.
    fn empty_plane(&self) -> (usize, Vec<u64>) {
        let words_per_row = self.grids.width().div_ceil(64);
        (words_per_row, vec![0; words_per_row * self.grids.height() + 1])
    }
}

impl GroupStepper for Universes<'_> {
    fn capacity(&self) -> usize {
        1
    }

    fn load(&mut self, numbers: Range<usize>, cells: &Planes) -> Result<()> {
        self.universe = None;
        let Grids { topology, generation, .. } = self.grids;
        let mut universe = Universe::new(&self.backend, topology, self.grids.rule_of(numbers.start))?;
        universe.set_generation(generation);
        let width = self.grids.width();
        let bits_of = |plane: &Vec<u64>| {
            let (words_per_row, mut words) = self.empty_plane();
            for y in 0..self.grids.height() {
                copy_bits(plane, y * width, &mut words, 64 * y * words_per_row, width);
            }
            words.pop();
            let mut bits = Bits::default();
            bits.insert_bitmap(
                Bitmap { corner: topology.extent().corner(), words_per_row, words: &words },
                topology.extent(),
            );
            bits
        };
        universe.insert(&Cells::from_planes(cells.iter().map(bits_of).collect()))?;
        self.universe = Some(universe);
        Ok(())
    }

    fn advance(&mut self, generations: u64) -> Result<u64> {
        let universe = self.universe();
        let before = universe.generation();
        universe.advance_toward(StepRequest::new(universe.goal_after(generations)?, StepRequest::SLICE))?;
        Ok(universe.generation() - before)
    }

    fn read(&mut self, cells: &mut Planes) -> Result<()> {
        let extent = self.grids.topology.extent();
        let width = self.grids.width();
        let found = self.universe().read(extent)?;
        for (index, plane) in cells.iter_mut().enumerate() {
            let (words_per_row, mut words) = self.empty_plane();
            found.plane(index).copy_to(extent, words_per_row, &mut words[..words_per_row * self.grids.height()]);
            for y in 0..self.grids.height() {
                copy_bits(&words, 64 * y * words_per_row, plane, y * width, width);
            }
        }
        Ok(())
    }
}
