//! Steps a row of grids of which each has its own Life-like rule. It drifts as the [kernel](crate::cpu::kernel) does.

use std::ops::Range;

use lifescope_core::rule::SquareRule;

use crate::cpu::lanes::RowLogic;
use crate::cpu::row::Row;

/// These are the columns in which a cell lives next, by its state and by the number of live cells in its whole square.
type Fates = [[Row; 10]; 2];

/// There are fates for even and for odd generations.
#[derive(Clone)]
pub(super) struct OwnRules(Box<[Fates; 2]>);

impl OwnRules {
    /// Each rule comes with its columns.
    pub fn new<'a>(rules: impl Iterator<Item = (&'a SquareRule, Range<i64>)>) -> Self {
        let mut fates: Box<[Fates; 2]> = bytemuck::zeroed_box();
        for (rule, columns) in rules {
            let columns = Row::span(columns.start, columns.end);
            for (generation, fates) in (0..).zip(fates.iter_mut()) {
                for (state, counts) in rule.living_counts(generation).into_iter().enumerate() {
                    for neighbours in (0..9).filter(|neighbours| counts >> neighbours & 1 == 1) {
                        fates[state][neighbours + state] = fates[state][neighbours + state] | columns;
                    }
                }
            }
        }
        Self(fates)
    }

    #[inline(always)]
    pub fn step<const PARTS: usize>(&self, lanes: impl RowLogic<PARTS>, rows: &mut [Row], generation: u64) {
        let [dead, alive] = &self.0[generation as usize % 2];
        let [mut above, mut level] = [[Row::EMPTY; 2]; 2];
        let mut centre = Row::EMPTY;
        for row in rows {
            let middle = lanes.moved_left(*row, 1);
            let below = lanes.add_rows([*row, middle, lanes.moved_left(*row, 2)]);
            let [ones, carry] = lanes.add_rows([above[0], level[0], below[0]]);
            let [low_twos, low_fours] = lanes.add_rows([above[1], level[1], below[1]]);
            let [twos, more_fours] = lanes.add_rows([carry, low_twos, Row::EMPTY]);
            let [fours, eights] = lanes.add_rows([low_fours, more_fours, Row::EMPTY]);

            // Each bit of the count halves the fates that are left.
            let mut pairs = [Row::EMPTY; 5];
            for (count, pair) in (0..).step_by(2).zip(&mut pairs) {
                *pair = chosen(
                    lanes,
                    ones,
                    chosen(lanes, centre, dead[count], alive[count]),
                    chosen(lanes, centre, dead[count + 1], alive[count + 1]),
                );
            }
            let below_eight =
                chosen(lanes, fours, chosen(lanes, twos, pairs[0], pairs[1]), chosen(lanes, twos, pairs[2], pairs[3]));
            *row = chosen(lanes, eights, below_eight, pairs[4]);
            [above, level] = [level, below];
            centre = middle;
        }
    }
}

#[inline(always)]
fn chosen<const PARTS: usize>(lanes: impl RowLogic<PARTS>, choice: Row, if_unset: Row, if_set: Row) -> Row {
    lanes.difference(if_unset, lanes.both(choice, lanes.difference(if_unset, if_set)))
}
