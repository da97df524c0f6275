//! Writes a kernel as a WebAssembly module, which imports the page's memory and exports one function.

use std::array::from_fn;

use lifescope_core::rule::{AND, OR, XOR};
use wasm_encoder::{
    BlockType, CodeSection, ExportKind, ExportSection, Function, FunctionSection, ImportSection, InstructionSink,
    MemArg, MemoryType, Module, TypeSection, ValType,
};

use crate::cpu::row::Row;
use crate::cpu::trace::{Address, Base, LoopBody, Operation, Step, Value};

// The arguments are the first locals, and the values follow.
const ROWS: u32 = 0;
const END: u32 = 1;
const WORKSPACE: u32 = 2;
const FIRST_VALUE: u32 = 3;

/// The module imports `page.memory`, and exports `step`.
pub(super) fn emit(body: &LoopBody) -> Vec<u8> {
    let mut types = TypeSection::new();
    types.ty().function([ValType::I32; 3], []);
    let memory = MemoryType { minimum: 0, maximum: None, memory64: false, shared: false, page_size_log2: None };
    let mut module = Module::new();
    module
        .section(&types)
        .section(ImportSection::new().import("page", "memory", memory))
        .section(FunctionSection::new().function(0))
        .section(ExportSection::new().export("step", ExportKind::Func, 0))
        .section(CodeSection::new().function(&function_of(body)));
    module.finish()
}

fn function_of(body: &LoopBody) -> Function {
    let mut function = Function::new([(body.steps.len() as u32, ValType::V128)]);
    let mut code = function.instructions();
    code.loop_(BlockType::Empty);
    for (value, step) in body.steps.iter().enumerate() {
        match step {
            Step::Load(address) => {
                code.local_get(base_of(address)).v128_load(place_of(address)).local_set(local(value))
            }
            Step::Compute(operation, operands) => compute(&mut code, *operation, operands).local_set(local(value)),
            Step::Store(address, value) => {
                code.local_get(base_of(address)).local_get(local(*value)).v128_store(place_of(address))
            }
            Step::Nothing => continue,
        };
    }
    code.local_get(ROWS).i32_const((body.rows * size_of::<Row>()) as i32).i32_add().local_tee(ROWS);
    code.local_get(END).i32_lt_u().br_if(0).end().end();
    function
}

/// Leaves the result on the stack.
fn compute<'a, 'b>(
    code: &'a mut InstructionSink<'b>,
    operation: Operation,
    operands: &[Value],
) -> &'a mut InstructionSink<'b> {
    for &operand in operands {
        code.local_get(local(operand));
    }
    match operation {
        Operation::Binary(AND) => code.v128_and(),
        Operation::Binary(OR) => code.v128_or(),
        Operation::Binary(XOR) => code.v128_xor(),
        Operation::Binary(_) => code.v128_andnot(),
        Operation::NextBit => code.i32_const(1).i64x2_shr_u(),
        // This takes the upper word of the second operand, and then the lower word of the first.
        Operation::AlignWords(1) => code.i8x16_shuffle(from_fn(|byte| (24 + byte as u8) % 32)),
        _ => unreachable!("not traced for vectors of two words"),
    }
}

fn local(value: Value) -> u32 {
    FIRST_VALUE + value as u32
}

fn base_of(address: &Address) -> u32 {
    if address.base == Base::Rows { ROWS } else { WORKSPACE }
}

fn place_of(address: &Address) -> MemArg {
    MemArg { offset: address.offset as u64, align: 4, target: Default::default(), ordering: None }
}
