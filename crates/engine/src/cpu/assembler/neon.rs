//! The few AArch64 instructions that a kernel needs.

use lifescope_core::rule::{AND, OR, XOR};

use super::registers::{Emitter, Operand, Register, allocate};
use crate::cpu::plane::Plane;
use crate::cpu::row::Row;
use crate::cpu::trace::{Address, Base, LoopBody, Operation};

// The arguments arrive in these registers.
const ROWS: u32 = 0;
const END: u32 = 1;
const WORKSPACE: u32 = 2;

/// A load reaches this far from its base register. So each further stretch of the planes has a base of its own.
const REACH: usize = 1 << 16;
/// The bases are in the registers from this one on, which a function may overwrite.
const FIRST_BASE: u32 = 9;

/// `stp` of d8 to d15, which a function must leave as it found them.
const SAVE_REGISTERS: [u32; 4] = [0x6dbc_27e8, 0x6d01_2fea, 0x6d02_37ec, 0x6d03_3fee];
/// `ldp` of the same.
const RESTORE_REGISTERS: [u32; 4] = [0x6d41_2fea, 0x6d42_37ec, 0x6d43_3fee, 0x6cc4_27e8];

/// Returns a function of the standard convention, unless the workspace is too small.
pub(super) fn emit(body: &LoopBody) -> Option<Vec<u8>> {
    const ADD: u32 = 0x9100_0000;
    const ADD_TIMES_4096: u32 = 0x9140_0000;
    const COMPARE: u32 = 0xeb00_001f;
    const BRANCH_IF_LOWER: u32 = 0x5400_0003;
    const RETURN: u32 = 0xd65f_03c0;

    let mut code = Code(SAVE_REGISTERS.into());
    for stretch in 1..=((body.planes - 1) * size_of::<Plane>() + body.rows * size_of::<Row>()) / REACH {
        code.0.push(ADD_TIMES_4096 | ((stretch * REACH / 4096) as u32) << 10 | ROWS << 5 | base_of(stretch));
    }
    allocate(body, &mut code)?;
    code.0.push(ADD | ((body.rows * size_of::<Row>()) as u32) << 10 | ROWS << 5 | ROWS);
    code.0.push(COMPARE | END << 16 | ROWS << 5);
    // A branch has 19 bits, and counts instructions from itself.
    let back_to_start = SAVE_REGISTERS.len().wrapping_sub(code.0.len()) as u32 & 0x7_ffff;
    code.0.push(BRANCH_IF_LOWER | back_to_start << 5);
    code.0.extend(RESTORE_REGISTERS);
    code.0.push(RETURN);
    Some(code.0.into_iter().flat_map(u32::to_le_bytes).collect())
}

fn base_of(stretch: usize) -> u32 {
    if stretch == 0 { ROWS } else { FIRST_BASE + stretch as u32 - 1 }
}

struct Code(Vec<u32>);

impl Code {
    fn access(&mut self, opcode: u32, register: Register, Address { base, offset }: Address) {
        let base = if base == Base::Rows { base_of(offset / REACH) } else { WORKSPACE };
        self.0.push(opcode | ((offset % REACH / self.vector_bytes()) as u32) << 10 | base << 5 | register as u32);
    }
}

impl Emitter for Code {
    const READS_MEMORY: bool = false;

    fn registers(&self) -> usize {
        32
    }

    fn vector_bytes(&self) -> usize {
        16
    }

    fn load(&mut self, target: Register, address: Address) {
        self.access(0x3dc0_0000, target, address);
    }

    fn store(&mut self, address: Address, source: Register) {
        self.access(0x3d80_0000, source, address);
    }

    fn copy(&mut self, target: Register, source: Register) {
        self.compute(Operation::Binary(OR), target, &[Operand::Register(source); 2]);
    }

    fn compute(&mut self, operation: Operation, target: Register, sources: &[Operand]) {
        let source = |index: usize| match sources[index] {
            Operand::Register(register) => register as u32,
            Operand::Memory(_) => unreachable!("no gate reads memory"),
        };
        let (opcode, first, second) = match operation {
            Operation::Binary(AND) => (0x4e20_1c00, source(0), source(1)),
            Operation::Binary(OR) => (0x4ea0_1c00, source(0), source(1)),
            Operation::Binary(XOR) => (0x6e20_1c00, source(0), source(1)),
            // These three are `bic`, `ushr` by one bit, and `ext` by eight bytes.
            Operation::Binary(_) => (0x4e60_1c00, source(0), source(1)),
            Operation::NextBit => (0x6f7f_0400, source(0), 0),
            Operation::AlignWords(1) => (0x6e00_4000, source(1), source(0)),
            _ => unreachable!("not traced for vectors of two words"),
        };
        self.0.push(opcode | second << 16 | first << 5 | target as u32);
    }
}
