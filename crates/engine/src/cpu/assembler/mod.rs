//! Turns a traced kernel into x86-64 machine code, so that any rule runs as if it were compiled in.
//! Interpreting it is several times slower.
//!
//! The code is a loop that steps a few rows on each turn, and whose body has no branch. `registers`
//! places its values, and `encoding` writes the bytes.

mod encoding;
mod registers;
#[cfg(test)]
mod tests;

use encoding::Emitter;
pub(super) use encoding::Width;
use lifescope_core::rule::{Circuit, Program};

use super::trace::{Trace, Turn};

/// The workspace begins with what one turn of the loop leaves for the next. The rest takes spilled values.
pub(super) const WORKSPACE_ROWS: usize = 128;

/// The bytes of a complete function. `MachineCode::run` states its contract.
pub(super) struct Assembly {
    bytes: Vec<u8>,
    planes: usize,
    rows_per_turn: usize,
    held_rows: usize,
}

impl Assembly {
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn planes(&self) -> usize {
        self.planes
    }

    pub fn rows_per_turn(&self) -> usize {
        self.rows_per_turn
    }

    pub fn held_rows(&self) -> usize {
        self.held_rows
    }
}

/// Assembles a function for each of the program's fates, or returns `None` if the workspace is too
/// small. The result may only be run on a processor that has vectors of this width.
pub(super) fn assemble_for(width: Width, program: &Program, turn: Turn) -> Option<Vec<Assembly>> {
    let record = if width == Width::Zmm { Trace::<1>::record } else { Trace::<2>::record };
    let assemble = |fate: &Circuit| {
        let body = record(program, fate, turn);
        let mut emitter = Emitter::new(width);
        registers::allocate(&body, &mut emitter)?;
        Some(Assembly {
            bytes: emitter.close_loop(turn.rows),
            planes: body.planes,
            rows_per_turn: turn.rows,
            held_rows: body.held_rows,
        })
    };
    program.next_state_circuits.iter().map(assemble).collect()
}
