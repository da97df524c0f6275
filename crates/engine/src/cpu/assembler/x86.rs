//! The bytes of the few AVX2 (VEX) and AVX-512 (EVEX) instructions that a kernel needs.

use lifescope_core::rule::{AND, OR, XOR};

use super::registers::{Emitter, Operand, Register, allocate};
use crate::cpu::trace::{Address, Base, LoopBody, Operation};

/// The vector registers to use: AVX2 has 256-bit `ymm`, and AVX-512 has 512-bit `zmm`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Width {
    Ymm,
    Zmm,
}

impl Width {
    pub fn bytes(self) -> usize {
        if self == Self::Zmm { 64 } else { 32 }
    }
}

/// An opcode is a map (1 is `0F`, 3 is `0F 3A`) and a byte. All take the `66` prefix.
type Opcode = (u8, u8);

const MOVE_IN: Opcode = (1, 0x6f);
const MOVE_OUT: Opcode = (1, 0x7f);

/// Returns a function of the System V convention, unless the workspace is too small.
pub(super) fn emit(width: Width, body: &LoopBody) -> Option<Vec<u8>> {
    let mut code = Code { width, bytes: Vec::new() };
    allocate(body, &mut code)?;
    Some(code.close_loop(body.rows))
}

struct Code {
    width: Width,
    bytes: Vec<u8>,
}

impl Emitter for Code {
    const READS_MEMORY: bool = true;

    fn registers(&self) -> usize {
        if self.width == Width::Zmm { 32 } else { 16 }
    }

    fn vector_bytes(&self) -> usize {
        self.width.bytes()
    }

    fn load(&mut self, target: Register, address: Address) {
        self.encode(MOVE_IN, target, 0, Operand::Memory(address));
    }

    fn store(&mut self, address: Address, source: Register) {
        self.encode(MOVE_OUT, source, 0, Operand::Memory(address));
    }

    fn copy(&mut self, target: Register, source: Register) {
        self.encode(MOVE_IN, target, 0, Operand::Register(source));
    }

    fn compute(&mut self, operation: Operation, target: Register, sources: &[Operand]) {
        let target = Operand::Register(target);
        let (opcode, [reg, extra, last], immediate) = match operation {
            Operation::Binary(AND) => ((1, 0xdb), [target, sources[0], sources[1]], None),
            Operation::Binary(OR) => ((1, 0xeb), [target, sources[0], sources[1]], None),
            Operation::Binary(XOR) => ((1, 0xef), [target, sources[0], sources[1]], None),
            Operation::Binary(_) => ((1, 0xdf), [target, sources[1], sources[0]], None),
            Operation::Ternary(table) => ((3, 0x25), [target, sources[1], sources[2]], Some(table)),
            // Here the first field extends the opcode.
            Operation::NextBit => ((1, 0x73), [Operand::Register(2), target, sources[0]], Some(1)),
            Operation::AlignWords(words) => ((3, 0x03), [target, sources[0], sources[1]], Some(words)),
            Operation::InnerHalves => ((3, 0x46), [target, sources[0], sources[1]], Some(0x21)),
            Operation::AlignWithinHalves => ((3, 0x0f), [target, sources[0], sources[1]], Some(8)),
        };
        let [Operand::Register(reg), Operand::Register(extra)] = [reg, extra] else {
            unreachable!("these are registers")
        };
        self.encode(opcode, reg, extra, last);
        self.bytes.extend(immediate);
    }
}

impl Code {
    /// Makes everything so far the body of a loop over the rows, and ends the function.
    fn close_loop(mut self, rows_per_turn: usize) -> Vec<u8> {
        const ADD_TO_RDI: [u8; 3] = [0x48, 0x81, 0xc7];
        const COMPARE_RDI_WITH_RSI: [u8; 3] = [0x48, 0x39, 0xf7];
        const JUMP_IF_BELOW: [u8; 2] = [0x0f, 0x82];
        const VZEROUPPER: [u8; 3] = [0xc5, 0xf8, 0x77];
        const RETURN: u8 = 0xc3;

        let bytes_per_turn = 64 * rows_per_turn as u32;
        self.bytes.extend(ADD_TO_RDI);
        self.bytes.extend(bytes_per_turn.to_le_bytes());
        self.bytes.extend(COMPARE_RDI_WITH_RSI);
        self.bytes.extend(JUMP_IF_BELOW);
        // A jump counts from the end of its own four-byte distance.
        let back_to_start = -(self.bytes.len() as i32 + 4);
        self.bytes.extend(back_to_start.to_le_bytes());
        self.bytes.extend(VZEROUPPER);
        self.bytes.push(RETURN);
        self.bytes
    }

    /// `reg` and `last` go in the ModRM byte; `extra` is the prefix's `vvvv`.
    fn encode(&mut self, (map, opcode): Opcode, reg: Register, extra: Register, last: Operand) {
        let (mode, rm) = match last {
            Operand::Register(register) => (0b11, register),
            // The pointers arrive in rdi and rdx.
            Operand::Memory(address) => (0b10, if address.base == Base::Rows { 7 } else { 2 }),
        };
        // The prefixes hold the upper bits of register numbers inverted.
        let inverted = |register: Register, bit: u32| (!register >> bit & 1) as u8;
        let upper = inverted(reg, 3) << 7 | inverted(rm, 4) << 6 | inverted(rm, 3) << 5;
        let vvvv = (!extra as u8 & 0xf) << 3 | 0b101;
        match self.width {
            Width::Ymm => self.bytes.extend([0xc4, upper | map, vvvv]),
            Width::Zmm => {
                self.bytes.extend([
                    0x62,
                    upper | inverted(reg, 4) << 4 | map,
                    0x80 | vvvv,
                    0x40 | inverted(extra, 4) << 3,
                ]);
            }
        }
        let mod_rm = mode << 6 | (reg as u8 & 7) << 3 | rm as u8 & 7;
        self.bytes.extend([opcode, mod_rm]);
        if let Operand::Memory(address) = last {
            self.bytes.extend((address.offset as u32).to_le_bytes());
        }
    }
}
