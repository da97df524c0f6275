//! Turns a traced kernel into x86-64 machine code, so that any rule runs as if it were compiled in.
//! Interpreting it is several times slower.
//!
//! The code is a loop over turns of rows whose body has no branch: `registers` places its values,
//! and `encoding` writes the bytes.

mod encoding;
mod registers;
#[cfg(test)]
mod tests;

use encoding::{Emitter, Width};

use super::kernel::ROWS_PER_TURN;
use super::simd::Isa;
use super::trace::Trace;
use crate::rule::{Circuit, Program};

/// The workspace begins with what one turn leaves for the next. The rest takes spilled values.
pub(super) const WORKSPACE_ROWS: usize = 128;

/// A complete function: see `MachineCode::run` for its contract.
pub(super) struct Assembly {
    bytes: Vec<u8>,
    planes: usize,
    held_rows: usize,
}

impl Assembly {
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn planes(&self) -> usize {
        self.planes
    }

    pub fn held_rows(&self) -> usize {
        self.held_rows
    }
}

/// A function for each of the rule's fates. `None` for an instruction set that has no assembler,
/// or if the workspace is too small.
pub(super) fn assemble(isa: Isa, program: &Program) -> Option<Vec<Assembly>> {
    match isa {
        Isa::Avx512(_) => assemble_for(Width::Zmm, program),
        Isa::Avx2(_) => assemble_for(Width::Ymm, program),
        Isa::Portable => None,
    }
}

/// The result may only be run on a processor that has vectors of this width.
fn assemble_for(width: Width, program: &Program) -> Option<Vec<Assembly>> {
    let record = if width == Width::Zmm { Trace::<1>::record } else { Trace::<2>::record };
    let assemble = |fate: &Circuit| {
        let turn = record(program, fate, ROWS_PER_TURN);
        let mut emitter = Emitter::new(width);
        registers::allocate(&turn, &mut emitter)?;
        Some(Assembly { bytes: emitter.close_loop(), planes: turn.planes, held_rows: turn.held_rows })
    };
    program.fates.iter().map(assemble).collect()
}
