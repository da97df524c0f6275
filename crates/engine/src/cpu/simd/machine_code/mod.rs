//! Loads what the assembler has written, and calls it.

#[cfg_attr(target_family = "wasm", path = "browser.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "native.rs")]
mod loading;

use std::mem::MaybeUninit;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use lifescope_core::platform::threads::lock;
use lifescope_core::rule::Program;
use loading::{Function, LoadedCode};

use super::Isa;
use crate::cpu::assembler::{Assembly, WORKSPACE_ROWS, assemble};
use crate::cpu::plane::{Plane, SCRATCH_ROWS};
use crate::cpu::row::Row;
use crate::cpu::trace::Turn;

/// The latest kernels are kept, since assembling one takes far longer than stepping a small pattern.
const KEPT_KERNELS: usize = 16;

/// A kernel assembled at run time.
pub(in crate::cpu) struct MachineCode {
    code: LoadedCode,
    planes: usize,
    rows_per_turn: usize,
    held_rows: usize,
}

impl MachineCode {
    /// Makes a kernel for each of the program's fates. Returns `None` if the instruction set has no
    /// assembler, if the workspace is too small, or if the system does not allow executable memory.
    pub fn assemble(isa: Isa, program: &Program, turn: Turn) -> Option<Arc<[Self]>> {
        type Kept = (Isa, Turn, Program, Arc<[MachineCode]>);
        static KEPT: Mutex<Vec<Kept>> = Mutex::new(Vec::new());
        if let Some((.., code)) = lock(&KEPT).iter().find(|kept| (kept.0, kept.1, &kept.2) == (isa, turn, program)) {
            return Some(code.clone());
        }
        let code: Arc<[Self]> = assemble(isa, program, turn)?.into_iter().map(Self::load).collect::<Option<_>>()?;
        let mut kept = lock(&KEPT);
        kept.truncate(KEPT_KERNELS - 1);
        kept.insert(0, (isa, turn, program.clone(), code.clone()));
        Some(code)
    }

    /// This must stay private, so that only code for an instruction set that is present can be run.
    fn load(assembly: Assembly) -> Option<Self> {
        Some(Self {
            code: LoadedCode::new(assembly.bytes())?,
            planes: assembly.planes(),
            rows_per_turn: assembly.rows_per_turn(),
            held_rows: assembly.held_rows(),
        })
    }

    /// Steps `rows` of every plane by one generation, in place.
    #[inline(always)]
    pub fn run(&self, planes: &mut [Plane], rows: Range<usize>) {
        assert!(!rows.is_empty() && rows.len().is_multiple_of(self.rows_per_turn));
        assert!(planes.len() == self.planes && rows.end <= SCRATCH_ROWS);
        let mut workspace = [MaybeUninit::<Row>::uninit(); WORKSPACE_ROWS];
        workspace[..self.held_rows].fill(MaybeUninit::new(Row::EMPTY));
        let first = planes.as_flattened_mut().as_mut_ptr();
        // SAFETY: only `Self::assemble` makes a `MachineCode`, from an `Isa` that proves its
        // instructions, and only the assembler makes an `Assembly`. The code is a function of this
        // type that touches whole turns of `rows` in each plane, and the workspace, where it reads
        // only the held rows and what it has written itself. `rows` lie within a plane.
        unsafe {
            let function = std::mem::transmute::<*const u8, Function>(self.code.address());
            function(first.add(rows.start), first.add(rows.end), workspace.as_mut_ptr().cast());
        }
    }
}
