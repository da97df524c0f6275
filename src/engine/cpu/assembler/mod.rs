//! Turns the kernel and a rule's circuit into x86-64 machine code, so that any rule runs nearly as
//! fast as the one compiled in. Interpreting the gates is several times slower.
//!
//! The code is a loop over turns of rows whose body has no branch: `trace` records it by running
//! the ordinary kernel, `registers` places its values, and `encoding` writes the bytes.

mod encoding;
mod registers;
mod trace;

use encoding::{Emitter, Width};
use trace::Trace;

use super::simd::Isa;
use crate::rule::Rule;

/// The workspace begins with what one turn leaves for the next. The rest takes spilled values.
pub(super) const HELD_ROWS: usize = 5;
pub(super) const WORKSPACE_ROWS: usize = 56;

/// A complete function: see `MachineCode::run` for its contract.
pub(super) struct Assembly(Vec<u8>);

impl Assembly {
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }
}

/// `None` for an instruction set that has no assembler, or if the workspace is too small.
pub(super) fn assemble(isa: Isa, rule: &Rule) -> Option<Assembly> {
    let (width, steps) = match isa {
        Isa::Avx512(_) => (Width::Zmm, Trace::record::<1>(Width::Zmm, rule)),
        Isa::Avx2(_) => (Width::Ymm, Trace::record::<2>(Width::Ymm, rule)),
        Isa::Portable => return None,
    };
    let mut emitter = Emitter::new(width);
    registers::allocate(&steps, &mut emitter)?;
    Some(Assembly(emitter.close_loop()))
}
