//! Gives each value a register. When none is free, the value needed latest goes to memory.

use lifescope_core::rule::{AND, OR, XOR};

use super::WORKSPACE_ROWS;
use crate::cpu::row::Row;
use crate::cpu::trace::{Address, Base, LoopBody, Operation, Step, Value};

pub(super) type Register = usize;

#[derive(Clone, Copy)]
pub(super) enum Operand {
    Register(Register),
    #[cfg_attr(target_arch = "aarch64", expect(dead_code, reason = "its gates read no memory"))]
    Memory(Address),
}

/// Writes the instructions of one processor.
pub(super) trait Emitter {
    /// Whether the last source of a gate may be in memory.
    const READS_MEMORY: bool;

    fn registers(&self) -> usize;

    fn vector_bytes(&self) -> usize;

    fn load(&mut self, target: Register, address: Address);

    fn store(&mut self, address: Address, source: Register);

    fn copy(&mut self, target: Register, source: Register);

    fn compute(&mut self, operation: Operation, target: Register, sources: &[Operand]);
}

/// Emits the loop's body, or gives up if the spilled values overflow the workspace.
pub(super) fn allocate(body: &LoopBody, emitter: &mut impl Emitter) -> Option<()> {
    let mut uses = vec![Vec::new(); body.steps.len()];
    for (index, step) in body.steps.iter().enumerate() {
        for &value in step.operands() {
            uses[value].push(index);
        }
    }
    let spill_area = body.held_rows * size_of::<Row>()..WORKSPACE_ROWS * size_of::<Row>();
    let spill_offsets = spill_area.step_by(emitter.vector_bytes());
    let mut allocator = Allocator {
        uses,
        now: 0,
        registers: vec![None; emitter.registers()],
        homes: vec![None; body.steps.len()],
        spills: spill_offsets.map(|offset| (Address { base: Base::Workspace, offset }, None)).collect(),
        emitter,
    };
    for (now, step) in body.steps.iter().enumerate() {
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

struct Allocator<'a, E> {
    /// For each value, this lists the steps that read it, in order.
    uses: Vec<Vec<usize>>,
    /// This is the index of the step being emitted.
    now: usize,
    /// For each register, this is the value that it holds.
    registers: Vec<Option<Value>>,
    /// For each value, this is where in memory it can be found.
    homes: Vec<Option<Address>>,
    /// Each place for a spilled value is listed with the value that it was last given.
    spills: Vec<(Address, Option<Value>)>,
    emitter: &'a mut E,
}

impl<E: Emitter> Allocator<'_, E> {
    fn compute(&mut self, mut operation: Operation, mut operands: Vec<Value>) -> Option<()> {
        let in_memory = self.take_memory_operand(&mut operation, &mut operands);
        // A ternary gate overwrites its first operand, so that should be one no longer needed.
        let dying = operands.iter().copied().find(|&value| self.next_use(value, self.now + 1).is_none());
        if matches!(operation, Operation::Ternary(_))
            && let Some(index) = operands.iter().position(|&value| Some(value) == dying)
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

    /// The last operand of most gates can be read straight from memory, which saves a load. If an
    /// operand suits, this makes it the last, takes it off the list and returns its address.
    fn take_memory_operand(&self, operation: &mut Operation, operands: &mut Vec<Value>) -> Option<Address> {
        let may_swap = matches!(operation, Operation::Ternary(_) | Operation::Binary(AND | OR | XOR));
        if !may_swap || !E::READS_MEMORY {
            return None;
        }
        let index = operands.iter().position(|&value| self.is_best_left_in_memory(value, operands))?;
        let last = operands.len() - 1;
        swap_operands(operation, operands, index, last);
        let value = operands.pop()?;
        self.homes[value]
    }

    /// Returns whether loading `value` would only push out a value that is needed sooner.
    fn is_best_left_in_memory(&self, value: Value, operands: &[Value]) -> bool {
        let needed_at = |value: Option<Value>| self.next_use(value?, self.now + 1);
        let latest = self.registers.iter().map(|&held| needed_at(held).unwrap_or(usize::MAX)).max();
        let is_once = operands.iter().filter(|&&operand| operand == value).count() == 1;
        let is_loaded = self.registers.contains(&Some(value));
        is_once && !is_loaded && needed_at(Some(value)).is_none_or(|next| Some(next) > latest)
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

    /// Frees the register whose value is needed latest, and spills that value if it has no other copy.
    fn vacate(&mut self) -> Option<Register> {
        let needed_at = |value: Option<Value>| self.next_use(value?, self.now);
        let register =
            (0..self.registers.len()).max_by_key(|&at| needed_at(self.registers[at]).unwrap_or(usize::MAX))?;
        let held = self.registers[register];
        if let Some(value) = held
            && needed_at(held).is_some()
            && self.homes[value].is_none()
        {
            let free = self.spills.iter().position(|&(_, spilled)| needed_at(spilled).is_none())?;
            let (home, spilled) = &mut self.spills[free];
            *spilled = Some(value);
            self.homes[value] = Some(*home);
            self.emitter.store(*home, register);
        }
        Some(register)
    }

    fn next_use(&self, value: Value, from: usize) -> Option<usize> {
        self.uses[value].iter().copied().find(|&step| step >= from)
    }
}

/// Swaps two inputs of a gate, and rewrites its truth table so that it computes the same.
fn swap_operands(operation: &mut Operation, operands: &mut [Value], a: usize, b: usize) {
    operands.swap(a, b);
    if let Operation::Ternary(table) = operation {
        let both = 4 >> a | 4 >> b;
        let mut swapped = 0;
        for row in 0..8u8 {
            let inputs_differ = (row >> (2 - a) ^ row >> (2 - b)) & 1 == 1;
            let source_row = if inputs_differ { row ^ both } else { row };
            swapped |= (*table >> source_row & 1) << row;
        }
        *table = swapped;
    }
}
