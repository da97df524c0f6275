//! Steps a patch of cells.
//!
//! The words of a patch are taken as one long line, so the right edge of a row touches the left edge of the next.
//! Wrong cells creep in from there as they do from any edge, and callers leave a margin for them.

use std::ops::Range;
use std::rc::Rc;

use lifescope_core::grid::{Point, Rect};
use lifescope_core::rule::{AND, AND_NOT, Basis, Inputs, LineSums, Logic, OR, Program, Sum, XOR, conway};
use rustc_hash::FxHashMap;

use super::patch::Patch;
use super::stepper::{Method, Stepper};

pub(super) struct Evolution<'a> {
    stepper: &'a Stepper,
    pub cells: Patch,
    generation: u64,
    /// No cell lives outside these.
    walls: Option<Rect>,
    /// These are the two bits of the sum of each cell with those to its left and right.
    sums: Sum<Vec<u64>>,
}

impl<'a> Evolution<'a> {
    pub fn new(stepper: &'a Stepper, cells: Patch, generation: u64) -> Self {
        let sums = [vec![0; cells.words.len()], vec![0; cells.words.len()]];
        Self { stepper, cells, generation, walls: None, sums }
    }

    pub fn between(self, walls: Rect) -> Self {
        Self { walls: (!walls.encloses(self.cells.area())).then_some(walls), ..self }
    }

    /// Steps up to this many generations, and returns every cell that has lived. It stops if the cells repeat.
    pub fn envelope(&mut self, start: &Patch, generations: u64) -> Patch {
        let mut envelope = start.clone();
        for age in 1..=generations {
            self.step();
            if age % 2 == 0 && self.cells.words == start.words {
                break;
            }
            for (all, word) in envelope.words.iter_mut().zip(&self.cells.words) {
                *all |= word;
            }
        }
        envelope
    }

    pub fn step(&mut self) {
        if let Some(words) = self.words_that_may_change() {
            match &self.stepper.method {
                Method::Conway => self.step_life(words),
                Method::Circuits(program) => self.step_with_circuit(program, words),
                Method::CellByCell => self.step_cell_by_cell(),
            }
        }
        if let Some(walls) = self.walls {
            self.cells.keep_within(walls);
        }
        self.generation = self.generation.wrapping_add(1);
    }

    /// The first and last rows stay as they are, so that every word has neighbours above and below.
    fn words_that_may_change(&self) -> Option<Range<usize>> {
        let words = &self.cells.words;
        let row = self.cells.words_per_row;
        let first = words.iter().position(|&word| word != 0)?;
        let last = words.iter().rposition(|&word| word != 0)?;
        Some(first.saturating_sub(row + 1).max(row)..(last + row + 2).min(words.len() - row))
    }

    fn step_life(&mut self, changing: Range<usize>) {
        let row = self.cells.words_per_row;
        let summed = changing.start - row..changing.end + row;
        let [low, high] = self.sums.each_mut().map(|sums| &mut sums[summed.clone()]);
        sum_across(&self.cells.words[summed], low, high);
        let cells = &mut self.cells.words[changing];
        let lines = |line: usize| [&low[line * row..][..cells.len()], &high[line * row..][..cells.len()]];
        let [above, middle, below] = [lines(0), lines(1), lines(2)];
        for (index, cell) in cells.iter_mut().enumerate() {
            let sum = |[low, high]: Sum<&[u64]>| [low[index], high[index]];
            *cell =
                conway(&mut Words, LineSums { shared: [sum(above), sum(middle)], outer: sum(below), centre: *cell });
        }
    }

    /// Each gate works on all words before the next one does, so that interpreting the circuit costs little.
    fn step_with_circuit(&mut self, program: &Program, changing: Range<usize>) {
        let row = self.cells.words_per_row;
        let cells = &self.cells.words[changing.start - row..changing.end + row];
        let line = |words: &[u64], line: usize| Rc::<[u64]>::from(&words[line * row..][..changing.len()]);
        let inputs = match program.inputs {
            Inputs::LineSums => {
                let [low, high] = self.sums.each_mut().map(|sums| &mut sums[..cells.len()]);
                sum_across(cells, low, high);
                let sums = (0..3).flat_map(|index| [line(low, index), line(high, index)]);
                Vec::from_iter(sums.chain([line(cells, 1)]))
            }
            Inputs::Cells => {
                let beside = |side: usize| Vec::from_iter((0..cells.len()).map(|index| three_at(cells, index)[side]));
                let columns = [beside(0), beside(1), beside(2)];
                Vec::from_iter((0..9).map(|cell| line(&columns[cell % 3], cell / 3)))
            }
        };
        let fate = &program.next_state_circuits[self.generation as usize % program.next_state_circuits.len()];
        let lives =
            fate.apply(&inputs, |table, [a, b, _]| a.iter().zip(&*b).map(|(&a, &b)| gate(table, a, b)).collect());
        self.cells.words[changing].copy_from_slice(&lives[0]);
    }

    fn step_cell_by_cell(&mut self) {
        let mut live_around: FxHashMap<Point, Vec<Point>> = FxHashMap::default();
        for cell in self.cells.cells() {
            for offset in self.stepper.neighbourhood() {
                live_around.entry(Point::new(cell.x - offset.x, cell.y - offset.y)).or_default().push(offset);
            }
        }
        self.cells.words.fill(0);
        for (cell, live) in live_around {
            if self.cells.area().contains(cell) && self.stepper.lives(&live, self.generation) {
                self.cells.add_word(cell, 1);
            }
        }
    }
}

/// Returns the cells that follow `cells` on the open plane, unless they have all died.
pub(super) fn successor(stepper: &Stepper, cells: &Patch, generation: u64) -> Option<Patch> {
    let room = cells.bitmap().bounds()?.grown(stepper.reach + 1);
    let mut evolution = Evolution::new(stepper, cells.reframed(room), generation);
    evolution.step();
    evolution.cells.trimmed()
}

fn sum_across(cells: &[u64], low: &mut [u64], high: &mut [u64]) {
    let sum = |[left, middle, right]: [u64; 3]| Words.add(left, middle, right);
    let last = cells.len() - 1;
    for end in [0, last] {
        [low[end], high[end]] = sum(three_at(cells, end));
    }
    for ((words, low), high) in cells.windows(3).zip(&mut low[1..last]).zip(&mut high[1..last]) {
        [*low, *high] = sum(three_of(words[0], words[1], words[2]));
    }
}

fn three_at(cells: &[u64], index: usize) -> [u64; 3] {
    let word = |index: usize| cells.get(index).copied().unwrap_or(0);
    three_of(word(index.wrapping_sub(1)), cells[index], word(index + 1))
}

/// Returns the left neighbours of the cells in `word`, those cells, and their right neighbours.
#[inline(always)]
fn three_of(before: u64, word: u64, after: u64) -> [u64; 3] {
    [word << 1 | before >> 63, word, word >> 1 | after << 63]
}

/// These gates work on plain words.
struct Words;

impl Logic for Words {
    type Wire = u64;

    fn basis(&self) -> Basis {
        Basis::TwoInput
    }

    #[inline(always)]
    fn gate<const TABLE: i32>(&mut self, a: u64, b: u64, _: u64) -> u64 {
        gate(TABLE as u8, a, b)
    }
}

#[inline(always)]
fn gate(table: u8, a: u64, b: u64) -> u64 {
    match table {
        AND => a & b,
        OR => a | b,
        XOR => a ^ b,
        AND_NOT => a & !b,
        _ => unreachable!("not a two-input gate"),
    }
}
