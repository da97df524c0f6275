//! Turns a traced kernel into code for this processor, so that any rule runs as if it were compiled in.
//! Interpreting it is several times slower.
//!
//! The code is a loop that steps a few rows on each turn, and whose body has no branch. For `x86` and `neon`,
//! `registers` places its values. WebAssembly has a local for each.

#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod registers;
#[cfg(all(test, target_arch = "x86_64"))]
mod tests;
#[cfg(target_feature = "simd128")]
mod wasm;
#[cfg(target_arch = "x86_64")]
mod x86;

use lifescope_core::rule::{Circuit, Program};

use super::Isa;
use super::trace::{LoopBody, Trace, Turn};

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

/// Assembles a function for each of the program's fates. Returns `None` if the instruction set has no assembler, or if
/// the workspace is too small.
pub(super) fn assemble(isa: Isa, program: &Program, turn: Turn) -> Option<Vec<Assembly>> {
    match isa {
        #[cfg(target_arch = "x86_64")]
        Isa::Avx512(_) => assemble_with::<1>(program, turn, |body| x86::emit(x86::Width::Zmm, body)),
        #[cfg(target_arch = "x86_64")]
        Isa::Avx2(_) => assemble_with::<2>(program, turn, |body| x86::emit(x86::Width::Ymm, body)),
        #[cfg(target_arch = "aarch64")]
        Isa::Neon(_) => assemble_with::<4>(program, turn, neon::emit),
        #[cfg(target_feature = "simd128")]
        Isa::Simd128 => assemble_with::<4>(program, turn, |body| Some(wasm::emit(body))),
        #[cfg(not(target_feature = "simd128"))]
        Isa::Portable => None,
    }
}

/// A row is `PARTS` of the vectors that `emit` has instructions for.
fn assemble_with<const PARTS: usize>(
    program: &Program,
    turn: Turn,
    emit: impl Fn(&LoopBody) -> Option<Vec<u8>>,
) -> Option<Vec<Assembly>> {
    let assemble = |fate: &Circuit| {
        let body = Trace::<PARTS>::record(program, fate, turn);
        Some(Assembly { bytes: emit(&body)?, planes: body.planes, rows_per_turn: body.rows, held_rows: body.held_rows })
    };
    program.next_state_circuits.iter().map(assemble).collect()
}
