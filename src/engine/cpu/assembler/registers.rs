//! Gives each value a register. When none is free, the value needed latest goes to memory.

use super::WORKSPACE_ROWS;
use super::encoding::{Emitter, Operand, Register};
use crate::engine::cpu::row::Row;
use crate::engine::cpu::trace::{Address, Base, LoopBody, Operation, Step, Value};
use crate::rule::{AND, OR, XOR};

/// Emits the turn, or gives up if the spilled values overflow the workspace.
pub(super) fn allocate(turn: &LoopBody, emitter: &mut Emitter) -> Option<()> {
    let mut uses = vec![Vec::new(); turn.steps.len()];
    for (index, step) in turn.steps.iter().enumerate() {
        step.operands().iter().for_each(|&value| uses[value].push(index));
    }
    let offsets = (turn.held_rows * size_of::<Row>()..WORKSPACE_ROWS * size_of::<Row>()).step_by(emitter.width.bytes());
    let mut allocator = Allocator {
        uses,
        now: 0,
        registers: vec![None; emitter.width.registers()],
        homes: vec![None; turn.steps.len()],
        spills: offsets.map(|offset| (Address { base: Base::Workspace, offset }, None)).collect(),
        emitter,
    };
    for (now, step) in turn.steps.iter().enumerate() {
        allocator.now = now;
        match step {
            Step::Load(address) => allocator.homes[now] = Some(*address),
            Step::Compute(operation, operands) => allocator.compute(*operation, operands.clone())?,
            Step::Store(address, value) => allocator.store(*address, *value)?,
            Step::Nothing => {}
        }
    }
    Some(())
}

struct Allocator<'a> {
    /// The steps that read each value, in order.
    uses: Vec<Vec<usize>>,
    now: usize,
    /// What each register holds.
    registers: Vec<Option<Value>>,
    /// Where in memory each value can be found.
    homes: Vec<Option<Address>>,
    /// The places for spilled values, and what each was last given.
    spills: Vec<(Address, Option<Value>)>,
    emitter: &'a mut Emitter,
}

impl Allocator<'_> {
    fn compute(&mut self, mut operation: Operation, mut operands: Vec<Value>) -> Option<()> {
        // The last operand of most gates can be read straight from memory, which saves a load.
        let may_swap = matches!(operation, Operation::Ternary(_) | Operation::Binary(AND | OR | XOR));
        let in_memory = operands.iter().position(|&value| may_swap && self.is_best_left_in_memory(value, &operands));
        let in_memory = in_memory.and_then(|index| {
            let last = operands.len() - 1;
            swap_operands(&mut operation, &mut operands, index, last);
            self.homes[operands.pop()?]
        });
        // A ternary gate overwrites its first operand, so that should be one no longer needed.
        let dying = operands.iter().copied().find(|&value| self.next_use(value, self.now + 1).is_none());
        if let (Operation::Ternary(_), Some(index)) =
            (operation, operands.iter().position(|&value| Some(value) == dying))
        {
            swap_operands(&mut operation, &mut operands, 0, index);
        }
        let sources = operands.iter().map(|&value| self.fetch(value)).collect::<Option<Vec<_>>>()?;
        let target = match dying {
            Some(value) => self.fetch(value)?,
            None => self.vacate()?,
        };
        if matches!(operation, Operation::Ternary(_)) && target != sources[0] {
            self.emitter.copy(target, sources[0]);
        }
        let sources = sources.into_iter().map(Operand::Register).chain(in_memory.map(Operand::Memory));
        self.emitter.compute(operation, target, &Vec::from_iter(sources));
        self.registers[target] = Some(self.now);
        Some(())
    }

    /// Whether loading it would only push out a value that is needed sooner.
    fn is_best_left_in_memory(&self, value: Value, operands: &[Value]) -> bool {
        let needed_at = |value: Option<Value>| self.next_use(value?, self.now + 1);
        let latest = self.registers.iter().map(|&held| needed_at(held).unwrap_or(usize::MAX)).max();
        let is_once = operands.iter().filter(|&&operand| operand == value).count() == 1;
        is_once
            && !self.registers.contains(&Some(value))
            && needed_at(Some(value)).is_none_or(|next| Some(next) > latest)
    }

    fn store(&mut self, address: Address, value: Value) -> Option<()> {
        // The kernel works in place, so what it overwrites may still be wanted.
        if let Some(old) = self.homes.iter().position(|&home| home == Some(address)) {
            if self.next_use(old, self.now).is_some() {
                self.fetch(old)?;
            }
            self.homes[old] = None;
        }
        let register = self.fetch(value)?;
        self.emitter.store(address, register);
        Some(())
    }

    fn fetch(&mut self, value: Value) -> Option<Register> {
        if let Some(register) = self.registers.iter().position(|&held| held == Some(value)) {
            return Some(register);
        }
        let register = self.vacate()?;
        self.emitter.load(register, self.homes[value].expect("a live value is in a register or in memory"));
        self.registers[register] = Some(value);
        Some(register)
    }

    fn vacate(&mut self) -> Option<Register> {
        let needed_at = |value: Option<Value>| self.next_use(value?, self.now);
        let register =
            (0..self.registers.len()).max_by_key(|&at| needed_at(self.registers[at]).unwrap_or(usize::MAX))?;
        let held = self.registers[register];
        if let Some(value) = held.filter(|&value| needed_at(held).is_some() && self.homes[value].is_none()) {
            let free = self.spills.iter().position(|&(_, spilled)| needed_at(spilled).is_none())?;
            let (home, spilled) = &mut self.spills[free];
            (*spilled, self.homes[value]) = (Some(value), Some(*home));
            self.emitter.store(*home, register);
        }
        Some(register)
    }

    fn next_use(&self, value: Value, from: usize) -> Option<usize> {
        self.uses[value].iter().copied().find(|&step| step >= from)
    }
}

/// Has two inputs of a gate change places, and keeps its function.
fn swap_operands(operation: &mut Operation, operands: &mut [Value], a: usize, b: usize) {
    operands.swap(a, b);
    if let Operation::Ternary(table) = operation {
        let both = 4 >> a | 4 >> b;
        let source_row = |row: u8| if (row >> (2 - a) ^ row >> (2 - b)) & 1 == 1 { row ^ both } else { row };
        *table = (0..8).fold(0, |swapped, row| swapped | (*table >> source_row(row) & 1) << row);
    }
}
