//! Decodes what the assembler emits with an independent decoder, and carries it out by hand. So the
//! AVX-512 code is checked on any processor, and so is every address that the code touches.

use std::array::from_fn;

use iced_x86::{Code, Decoder, DecoderOptions, Instruction, Mnemonic, OpKind, Register};
use lifescope_core::rule::{Basis, Effort, SquareRule, compile};
use lifescope_testing::{RULE_FAMILIES, random_rule, square_rule};

use super::x86::Width;
use super::*;
use crate::cpu::plane::{SCRATCH_ROWS, TURN};
use crate::cpu::row::Row;

type Vector = [u64; 8];

const ROWS: usize = 3 * TURN.rows;

/// Words that the code may not read are `None`, and so are registers that it has not written.
struct Machine {
    words_per_vector: usize,
    registers: [Option<Vector>; 32],
    planes: Vec<Option<u64>>,
    workspace: Vec<Option<u64>>,
    /// The word of `planes` that `rdi` points at.
    turn: usize,
}

impl Machine {
    fn memory(&mut self, instruction: &Instruction) -> &mut [Option<u64>] {
        let offset = instruction.memory_displacement64() as usize;
        assert!(instruction.memory_index() == Register::None && !instruction.is_broadcast());
        assert!(offset.is_multiple_of(8 * self.words_per_vector), "an aligned move would fault");
        let words = match instruction.memory_base() {
            Register::RDX => &mut self.workspace[offset / 8..],
            Register::RDI => {
                assert!(offset / 64 % SCRATCH_ROWS < TURN.rows, "this lies outside the turn's rows");
                &mut self.planes[self.turn + offset / 8..]
            }
            other => panic!("{other:?} is no argument"),
        };
        &mut words[..self.words_per_vector]
    }

    fn register(&mut self, register: Register) -> &mut Option<Vector> {
        let first = if self.words_per_vector == 8 { Register::ZMM0 } else { Register::YMM0 };
        &mut self.registers[..4 * self.words_per_vector][register as usize - first as usize]
    }

    fn read(&mut self, instruction: &Instruction, operand: u32) -> Vector {
        if instruction.op_kind(operand) == OpKind::Register {
            return self.register(instruction.op_register(operand)).expect("the register has been written");
        }
        let words = self.memory(instruction);
        from_fn(|word| words.get(word).map_or(0, |word| word.expect("the memory has been written")))
    }

    fn execute(&mut self, instruction: &Instruction) {
        use Mnemonic::*;
        assert!(instruction.op_mask() == Register::None);
        let first = self.read(instruction, 1);
        let has_second = instruction.op_count() > 2 && instruction.op_kind(2) != OpKind::Immediate8;
        let second = if has_second { self.read(instruction, 2) } else { [0; 8] };
        let immediate = usize::from(instruction.immediate8());
        let result: Vector = match instruction.mnemonic() {
            Vmovdqa | Vmovdqa64 => first,
            Vpand | Vpandq => from_fn(|word| first[word] & second[word]),
            Vpor | Vporq => from_fn(|word| first[word] | second[word]),
            Vpxor | Vpxorq => from_fn(|word| first[word] ^ second[word]),
            Vpandn | Vpandnq => from_fn(|word| !first[word] & second[word]),
            Vpsrlq => first.map(|word| word >> immediate),
            Valignq => from_fn(|word| [second, first].as_flattened()[word + immediate]),
            Vperm2i128 if immediate == 0x21 => [first[2], first[3], second[0], second[1], 0, 0, 0, 0],
            Vpalignr if immediate == 8 => [second[1], first[0], second[3], first[2], 0, 0, 0, 0],
            Vpternlogq => {
                let target = self.read(instruction, 0);
                let matching = |word: u64, bit: usize| if bit & 1 == 1 { word } else { !word };
                let cases = |word: usize| {
                    let ones = (0..8).filter(|case| immediate >> case & 1 == 1);
                    ones.map(|case| {
                        matching(target[word], case >> 2)
                            & matching(first[word], case >> 1)
                            & matching(second[word], case)
                    })
                    .fold(0, |all, cells| all | cells)
                };
                from_fn(cases)
            }
            other => panic!("{other:?} is not expected"),
        };
        if instruction.op_kind(0) == OpKind::Register {
            *self.register(instruction.op_register(0)) = Some(result);
        } else {
            self.memory(instruction).iter_mut().zip(result).for_each(|(word, result)| *word = Some(result));
        }
    }
}

/// The instructions of one turn, after checking the loop around them.
fn loop_body(bytes: &[u8]) -> Vec<Instruction> {
    let mut body = Vec::from_iter(Decoder::new(64, bytes, DecoderOptions::NONE));
    let [add, compare, jump, clear, leave] = body.split_off(body.len() - 5).try_into().unwrap();
    assert_eq!(
        (add.code(), add.op0_register(), add.immediate(1)),
        (Code::Add_rm64_imm32, Register::RDI, 64 * TURN.rows as u64)
    );
    assert_eq!(
        (compare.mnemonic(), compare.op0_register(), compare.op1_register()),
        (Mnemonic::Cmp, Register::RDI, Register::RSI)
    );
    assert_eq!((jump.mnemonic(), jump.near_branch_target()), (Mnemonic::Jb, 0));
    assert_eq!((clear.mnemonic(), leave.code()), (Mnemonic::Vzeroupper, Code::Retnq));
    body
}

fn run(assembly: &Assembly, width: Width, states: &[[u8; 512]]) -> Vec<[u8; 512]> {
    let mut machine = Machine {
        words_per_vector: width.bytes() / 8,
        registers: [None; 32],
        planes: vec![None; 8 * SCRATCH_ROWS * assembly.planes],
        workspace: (0..8 * WORKSPACE_ROWS).map(|word| (word < 8 * assembly.held_rows).then_some(0)).collect(),
        turn: 0,
    };
    for (plane, words) in machine.planes.chunks_mut(8 * SCRATCH_ROWS).enumerate() {
        for (row, words) in states.iter().zip(words.chunks_mut(8)) {
            let plain =
                from_fn(|word| (0..64).fold(0, |bits, bit| bits | u64::from(row[64 * word + bit] >> plane & 1) << bit));
            words.copy_from_slice(&Row::from_plain(plain).0.map(Some));
        }
    }
    let body = loop_body(assembly.bytes());
    for first_row in (0..ROWS).step_by(TURN.rows) {
        machine.turn = 8 * first_row;
        body.iter().for_each(|instruction| machine.execute(instruction));
    }
    let bit = |plane: usize, x: usize, y: usize| {
        (machine.planes[8 * (plane * SCRATCH_ROWS + y) + x % 8].unwrap() >> (x / 8) & 1) as u8
    };
    (0..ROWS).map(|y| from_fn(|x| (0..assembly.planes).map(|plane| bit(plane, x, y) << plane).sum())).collect()
}

/// The kernel drifts: the new cell (x, y) is the fate of the old cell (x + 1, y - 1).
fn expected(rule: &SquareRule, generation: u64, states: &[[u8; 512]], x: usize, y: usize) -> u8 {
    let state = |column: usize, row: usize| (y + row).checked_sub(2).map_or(0, |y| states[y][x + column]);
    let square = (0..9).map(|cell| usize::from(state(cell % 3, cell / 3) == 1) << cell).sum();
    rule.next_state(state(1, 1), square, generation)
}

fn assemble_for(width: Width, program: &Program) -> Vec<Assembly> {
    let emit = |body: &LoopBody| x86::emit(width, body);
    if width == Width::Zmm { assemble_with::<1>(program, TURN, emit) } else { assemble_with::<2>(program, TURN, emit) }
        .unwrap()
}

#[test]
fn the_machine_code_of_both_widths_stays_in_bounds_and_steps_as_the_rule_says() {
    for seed in 0..RULE_FAMILIES {
        let rule = square_rule(&random_rule(seed));
        let mut random = fastrand::Rng::with_seed(seed);
        let mut state = |_| if random.bool() { random.u8(..2) } else { random.u16(..rule.states()) as u8 };
        let states = Vec::from_iter((0..ROWS).map(|_| from_fn(&mut state)));
        for (width, basis) in [(Width::Ymm, Basis::TwoInput), (Width::Zmm, Basis::ThreeInput)] {
            for effort in [Effort::Quick, Effort::Thorough] {
                for (generation, assembly) in (0..).zip(assemble_for(width, &compile(&(&rule).into(), basis, effort))) {
                    for (y, row) in run(&assembly, width, &states).iter().enumerate() {
                        let wrong = (0..510).find(|&x| row[x] != expected(&rule, generation, &states, x, y));
                        assert_eq!(wrong, None, "{rule}, {width:?}, {effort:?}, row {y}");
                    }
                }
            }
        }
    }
}
