//! Under a Larger than Life rule, a cell that fails to survive passes through all further states.

use crate::cpu::row::Row;
use crate::cpu::side::Rows;

/// Adds one to the state of each cell that is born, fails to survive or is dying. After the last state comes 0.
#[inline(always)]
pub(super) fn age_row(old: &[Rows], new: &mut [Rows], y: usize, lives: Row, states: u16) {
    let mut dying = Row::EMPTY;
    for plane in &old[1..] {
        dying = dying | plane[y];
    }
    let mut carry = dying | (old[0][y] ^ lives);
    let mut is_a_state = Row::EMPTY;
    for (bit, (old, new)) in old.iter().zip(&mut *new).enumerate() {
        new[y] = old[y] ^ carry;
        carry = carry & old[y];
        is_a_state = is_a_state | if states >> bit & 1 == 1 { !new[y] } else { new[y] };
    }
    for plane in new {
        plane[y] = plane[y] & is_a_state;
    }
}
