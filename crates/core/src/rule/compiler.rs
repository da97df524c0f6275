//! Gives a rule's circuits at once, and better ones when a search in the background has found them.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::circuit::{Basis, Effort};
use super::{CircuitRule, Program};
use crate::platform::threads::{JoinHandle, try_spawn};

/// This many results are kept, since every new universe asks again.
const KEPT_PROGRAMS: usize = 32;

struct KeptProgram {
    rule: CircuitRule,
    effort: Effort,
    program: Program,
}

/// Locks the list of kept programs, in which the latest is first.
fn kept() -> MutexGuard<'static, Vec<KeptProgram>> {
    static KEPT: Mutex<Vec<KeptProgram>> = Mutex::new(Vec::new());
    KEPT.lock().unwrap_or_else(PoisonError::into_inner)
}

fn find_kept(rule: &CircuitRule, basis: Basis, effort: Effort) -> Option<Program> {
    let kept = kept();
    let found = kept.iter().find(|kept| kept.rule == *rule && kept.program.basis == basis && kept.effort == effort);
    found.map(|kept| kept.program.clone())
}

/// Finds the rule's circuits. The search is repeatable, and a thorough one may take seconds.
pub fn compile(rule: &CircuitRule, basis: Basis, effort: Effort) -> Program {
    if let Some(program) = find_kept(rule, basis, effort) {
        return program;
    }
    let program = Program::search(rule, basis, effort);
    let mut kept = kept();
    kept.truncate(KEPT_PROGRAMS - 1);
    kept.insert(0, KeptProgram { rule: rule.clone(), effort, program: program.clone() });
    program
}

/// The best program that an engine has for its rule so far.
pub struct BestProgram {
    pub program: Program,
    rule: CircuitRule,
    search: Improvement,
}

enum Improvement {
    NotStarted,
    Running(JoinHandle<Program>),
    Over,
}

impl BestProgram {
    pub fn new(rule: &CircuitRule, basis: Basis, effort: Effort) -> Self {
        if let Some(program) = find_kept(rule, basis, Effort::Thorough) {
            return Self { program, rule: rule.clone(), search: Improvement::Over };
        }
        let program = compile(rule, basis, effort);
        let search = if effort == Effort::Thorough { Improvement::Over } else { Improvement::NotStarted };
        Self { program, rule: rule.clone(), search }
    }

    /// Starts the thorough search, or looks how it is getting on. Returns whether the program has changed.
    pub fn improve(&mut self) -> bool {
        let search = std::mem::replace(&mut self.search, Improvement::Over);
        match search {
            Improvement::NotStarted => {
                let rule = self.rule.clone();
                let basis = self.program.basis;
                if let Some(thread) = try_spawn(move || compile(&rule, basis, Effort::Thorough)) {
                    self.search = Improvement::Running(thread);
                }
            }
            Improvement::Running(thread) if !thread.is_finished() => self.search = Improvement::Running(thread),
            Improvement::Running(thread) => {
                if let Ok(found) = thread.join()
                    && found.size() < self.program.size()
                {
                    self.program = found;
                    return true;
                }
            }
            Improvement::Over => {}
        }
        false
    }
}
