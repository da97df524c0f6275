//! Turns a traced kernel into x86-64 machine code, so that any rule runs as if it were compiled in.
//! Interpreting it is several times slower.
//!
//! The code is a loop over turns of rows whose body has no branch: `registers` places its values,
//! and `encoding` writes the bytes.

mod encoding;
mod registers;

use encoding::{Emitter, Width};

use super::kernel::ROWS_PER_TURN;
use super::simd::Isa;
use super::trace::Trace;
use crate::rule::{Basis, Circuit, Program, Rule};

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
pub(super) fn assemble(isa: Isa, rule: &Rule) -> Option<Vec<Assembly>> {
    let (width, basis, record): (_, _, fn(&_, &_, _) -> _) = match isa {
        Isa::Avx512(_) => (Width::Zmm, Basis::ThreeInput, Trace::<1>::record),
        Isa::Avx2(_) => (Width::Ymm, Basis::TwoInput, Trace::<2>::record),
        Isa::Portable => return None,
    };
    let program = Program::compile(rule, basis);
    let assemble = |fate: &Circuit| {
        let (turn, mut emitter) = (record(&program, fate, ROWS_PER_TURN), Emitter::new(width));
        registers::allocate(&turn, &mut emitter)?;
        Some(Assembly { bytes: emitter.close_loop(), planes: turn.planes, held_rows: turn.held_rows })
    };
    program.fates.iter().map(assemble).collect()
}
