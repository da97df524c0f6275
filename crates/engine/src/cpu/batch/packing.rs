//! Turns a byte for each cell into planes of bits, and back, 64 cells at a time.

use crate::batch::bits::{self, Planes};
use crate::cpu::Isa;
use crate::cpu::lanes::{RowLogic, VectorCode};

/// Replaces the cells of `planes`.
pub(crate) fn pack(isa: Isa, cells: &[u8], planes: &mut Planes) {
    bits::clear(planes, cells.len());
    isa.run(Pack { cells, planes });
}

pub(crate) fn unpack(isa: Isa, planes: &Planes, cells: &mut [u8]) {
    isa.run(Unpack { planes, cells });
}

struct Pack<'a> {
    cells: &'a [u8],
    planes: &'a mut Planes,
}

impl VectorCode for Pack<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: RowLogic<PARTS>, const PARTS: usize>(self, lanes: L) {
        let (whole, rest) = self.cells.as_chunks::<64>();
        let mut last = [0; 64];
        last[..rest.len()].copy_from_slice(rest);
        for (index, plane) in self.planes.iter_mut().enumerate() {
            for (word, &states) in plane.iter_mut().zip(whole) {
                *word = packed(lanes, states, 1 << index);
            }
            plane[whole.len()] = packed(lanes, last, 1 << index);
        }
    }
}

#[inline(always)]
fn packed<const PARTS: usize>(lanes: impl RowLogic<PARTS>, mut states: [u8; 64], bit: u8) -> u64 {
    for state in &mut states {
        *state = if *state & bit == bit { u8::MAX } else { 0 };
    }
    lanes.packed(states)
}

struct Unpack<'a> {
    planes: &'a Planes,
    cells: &'a mut [u8],
}

impl VectorCode for Unpack<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: RowLogic<PARTS>, const PARTS: usize>(self, lanes: L) {
        let (whole, rest) = self.cells.as_chunks_mut::<64>();
        for (word, states) in whole.iter_mut().enumerate() {
            *states = unpacked(lanes, self.planes, word);
        }
        rest.copy_from_slice(&unpacked(lanes, self.planes, whole.len())[..rest.len()]);
    }
}

#[inline(always)]
fn unpacked<const PARTS: usize>(lanes: impl RowLogic<PARTS>, planes: &Planes, word: usize) -> [u8; 64] {
    let mut states = [0; 64];
    for plane in planes.iter().rev() {
        for (state, bit) in states.iter_mut().zip(lanes.unpacked(plane[word])) {
            *state = *state << 1 | bit;
        }
    }
    states
}
