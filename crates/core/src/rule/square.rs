//! Rules that go by which cells of the 3×3 square are alive: Life and its relatives.

use super::arrangement::Arrangement;
use super::truth_table::{CENTRE, FULL, Square, TruthTable};
use super::{aged, planes_for};
use crate::error::{Result, invalid};

/// Which of the eight cells around a cell are its neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Neighbourhood {
    Moore,
    /// All are neighbours but the north-east and south-west ones.
    Hexagonal,
    VonNeumann,
}

impl Neighbourhood {
    pub fn cells(self) -> Square {
        match self {
            Self::Moore => 0b111_101_111,
            Self::Hexagonal => 0b110_101_011,
            Self::VonNeumann => 0b010_101_010,
        }
    }

    pub fn size(self) -> u32 {
        self.cells().count_ones()
    }
}

/// The live neighbours of a cell, as one part of a rule string names them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Neighbours {
    Count(u32),
    Arranged(Arrangement),
}

impl From<u32> for Neighbours {
    fn from(count: u32) -> Self {
        Self::Count(count)
    }
}

/// What becomes of a cell, given the 3×3 square around it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SquareRule {
    /// For each square, this says whether its centre is born or survives.
    pub(super) table: TruthTable,
    pub(super) neighbourhood: Neighbourhood,
    pub(super) states: u16,
    /// Golly reads a hexagonal `MAP`, and not the letters for the same rule. So such a rule keeps that spelling.
    pub(super) stays_a_map: bool,
}

impl SquareRule {
    /// Conway's Life, B3/S23.
    pub const LIFE: Self =
        Self { table: TruthTable::LIFE, neighbourhood: Neighbourhood::Moore, states: 2, stays_a_map: false };

    /// How many states a cell can have. State 0 is dead, 1 is alive, and any others are dying.
    pub fn states(&self) -> u16 {
        self.states
    }

    /// Returns how many bits a state takes.
    pub fn planes(&self) -> usize {
        planes_for(self.states)
    }

    /// Keeps the births and survivals, and cuts dying short if it takes more than `states` states.
    pub fn with_at_most(&self, states: u16) -> Self {
        Self { states: self.states.min(states), ..self.clone() }
    }

    pub fn neighbourhood(&self) -> Neighbourhood {
        self.neighbourhood
    }

    /// Returns the state that follows `generation` for a cell in `state`, if the cells in `square` are in state 1.
    ///
    /// Under a B0 rule the endless background lives too, and as in Golly, state 1 then means
    /// differing from it.
    #[inline]
    pub fn next_state(&self, state: u8, square: Square, generation: u64) -> u8 {
        let background_now = self.background(generation);
        let background_next = self.background(generation.wrapping_add(1));
        let living_cells = if background_now { square ^ FULL } else { square };
        let lives = self.table.get(living_cells) != background_next;
        aged(state, lives, self.states)
    }

    /// Returns whether the background flashes, which makes even and odd generations step differently.
    pub fn alternates(&self) -> bool {
        self.background(0) != self.background(1)
    }

    /// Returns whether the rule goes by the number of neighbours and not by where they are.
    pub fn is_totalistic(&self) -> bool {
        self.table.is_totalistic(self.neighbourhood.cells())
    }

    /// Returns whether the rule goes by the count of all eight cells around. Its circuits are then quick to find.
    pub(super) fn counts_all_eight(&self) -> bool {
        self.table.is_totalistic(Neighbourhood::Moore.cells())
    }

    /// Returns whether it has two states and goes by the count of all eight neighbours.
    pub fn is_life_like(&self) -> bool {
        self.states == 2 && self.counts_all_eight()
    }

    /// For a Life-like rule, returns a bit for each number of neighbours with which a dead and a live cell live after `generation`.
    pub fn living_counts(&self, generation: u64) -> [u32; 2] {
        let lives = |state: u8, neighbours: u32| {
            let first_cells: Square = (1 << neighbours) - 1;
            let around = first_cells & 0xf | (first_cells & 0xf0) << 1;
            self.next_state(state, around | (Square::from(state) * CENTRE), generation) == 1
        };
        [0, 1]
            .map(|state| (0..9).filter(|&neighbours| lives(state, neighbours)).map(|neighbours| 1 << neighbours).sum())
    }

    /// Returns whether a cell with these neighbours lives next, or `None` if it does in only some of those cases.
    pub fn lives(&self, alive: bool, neighbours: impl Into<Neighbours>) -> Option<bool> {
        let squares = self.squares_with(alive, neighbours.into());
        let living = squares & self.table;
        if living == squares {
            Some(true)
        } else if living == TruthTable::default() {
            Some(false)
        } else {
            None
        }
    }

    /// Lists the numbers of neighbours for which [`lives`](Self::lives) gives `outcome`.
    pub fn counts(&self, alive: bool, outcome: Option<bool>) -> impl Iterator<Item = u32> {
        (0..=self.neighbourhood.size()).filter(move |&neighbours| self.lives(alive, neighbours) == outcome)
    }

    /// Returns this rule with the outcome for these neighbours reversed.
    pub fn toggled(&self, alive: bool, neighbours: Neighbours) -> Result<Self> {
        let squares = self.squares_with(alive, neighbours);
        let lived = self.lives(alive, neighbours) == Some(true);
        let table = if lived { self.table & !squares } else { self.table | squares };
        Self::new(table, self.neighbourhood, self.states)
    }

    pub(super) fn new(table: TruthTable, neighbourhood: Neighbourhood, states: u16) -> Result<Self> {
        if states > 2 && table.get(0) {
            return Err(invalid!("a Generations rule cannot have B0 (birth with no neighbours)"));
        }
        Ok(Self { table, neighbourhood, states, stays_a_map: false })
    }

    /// Returns whether the endless background is alive in `generation`.
    #[inline]
    pub(super) fn background(&self, generation: u64) -> bool {
        self.table.get(0) && (self.table.get(FULL) || generation % 2 == 1)
    }

    fn squares_with(&self, alive: bool, neighbours: Neighbours) -> TruthTable {
        let cells = self.neighbourhood.cells();
        let around = match neighbours {
            Neighbours::Count(count) => TruthTable::from_fn(|square| (square & cells).count_ones() == count),
            Neighbours::Arranged(arrangement) => arrangement.squares(),
        };
        around & TruthTable::from_fn(|square| (square & CENTRE != 0) == alive)
    }
}
