//! Gives each value a register. When none is free, the value needed latest goes to memory.

use super::encoding::{Address, Base, Emitter, Operation, Register};
use super::trace::{Step, Value};
use super::{HELD_ROWS, WORKSPACE_ROWS};

/// Emits `steps`, or gives up if the spilled values overflow the workspace.
pub(super) fn allocate(steps: &[Step], emitter: &mut Emitter) -> Option<()> {
    let registers = vec![None; emitter.width.registers()];
    let mut allocator = Allocator { steps, now: 0, registers, homes: vec![None; steps.len()], emitter };
    for (now, step) in steps.iter().enumerate() {
        allocator.now = now;
        match step {
            Step::Input(address) => allocator.homes[now] = Some(*address),
            Step::Compute(operation, operands) => allocator.compute(*operation, operands)?,
            Step::Store(address, value) => {
                let register = allocator.fetch(*value)?;
                allocator.emitter.store(*address, register);
            }
        }
    }
    Some(())
}

struct Allocator<'a> {
    steps: &'a [Step],
    now: usize,
    /// What each register holds.
    registers: Vec<Option<Value>>,
    /// Where in memory each value can be found.
    homes: Vec<Option<Address>>,
    emitter: &'a mut Emitter,
}

impl Allocator<'_> {
    fn compute(&mut self, mut operation: Operation, operands: &[Value]) -> Option<()> {
        let mut sources = operands.iter().map(|&value| self.fetch(value)).collect::<Option<Vec<_>>>()?;
        let dying = operands.iter().position(|&value| self.next_use(value, self.now + 1).is_none());
        let target = match dying {
            Some(index) => sources[index],
            None => self.vacate()?,
        };
        // A ternary gate overwrites its first operand, so that should be the one no longer needed.
        if let Operation::Ternary(table) = &mut operation {
            match dying {
                Some(index) => {
                    sources.swap(0, index);
                    *table = with_first_input_swapped(*table, index);
                }
                None => self.emitter.copy(target, sources[0]),
            }
        }
        self.emitter.compute(operation, target, &sources);
        self.registers[target] = Some(self.now);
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
        let needed_at = |register: Register| self.next_use(self.registers[register]?, self.now);
        let register = (0..self.registers.len()).max_by_key(|&register| needed_at(register).unwrap_or(usize::MAX))?;
        let still_needed = needed_at(register).is_some();
        if let Some(value) = self.registers[register].filter(|&value| still_needed && self.homes[value].is_none()) {
            let home = self.free_home()?;
            self.emitter.store(home, register);
            self.homes[value] = Some(home);
        }
        Some(register)
    }

    fn free_home(&self) -> Option<Address> {
        let is_free = |&address: &Address| {
            (0..self.now).all(|value| self.homes[value] != Some(address) || self.next_use(value, self.now).is_none())
        };
        let offsets = (64 * HELD_ROWS..64 * WORKSPACE_ROWS).step_by(self.emitter.width.bytes());
        offsets.map(|offset| Address { base: Base::Workspace, offset }).find(is_free)
    }

    fn next_use(&self, value: Value, from: usize) -> Option<usize> {
        (from..self.steps.len()).find(|&step| self.steps[step].operands().contains(&value))
    }
}

/// The truth table of the same gate after its first input has changed places with input `other`.
fn with_first_input_swapped(table: u8, other: usize) -> u8 {
    let both = 4 | 4 >> other;
    let source_row = |row: u8| if (row >> 2 ^ row >> (2 - other)) & 1 == 1 { row ^ both } else { row };
    (0..8).fold(0, |swapped, row| swapped | (table >> source_row(row) & 1) << row)
}
