//! Writes a rule's circuits as WGSL functions: the only code that is generated.

use std::fmt::Write;

use lifescope_core::rule::{Basis, BestProgram, Circuit, CircuitRule, Effort, Program, SquareRule};
use lifescope_shaders::Wgsl;

use super::formulas::spell;

/// The most states that the pipeline carries. `many_states.wgsl` fits the rest into these.
pub(super) const PIPELINE_STATES: u16 = 8;

/// The circuits of a rule on the 3×3 square, which may have fewer states than the rule.
pub(super) struct Circuits {
    pub best: BestProgram,
    /// Whether cells are born and survive as in Life.
    has_lifes_fate: bool,
}

impl Circuits {
    pub fn new(mut rule: CircuitRule, basis: Basis, effort: Effort) -> Self {
        rule.square = rule.square.with_at_most(PIPELINE_STATES);
        let has_lifes_fate = rule.square.with_at_most(2) == SquareRule::LIFE;
        Self { best: BestProgram::new(&rule, basis, effort), has_lifes_fate }
    }

    pub fn program(&self) -> &Program {
        &self.best.program
    }

    /// Loads a shader with these `choices`, and with the rule's circuits and its choice of `step/history`.
    pub fn load(&self, name: &str, choices: &[&str]) -> Wgsl {
        let with = |history: &str| Wgsl::load(name, &[choices, &[history]].concat()).with(&self.functions());
        match &self.program().walls {
            Some(walls) => with("step/history").set("NEIGHBOURS", format!("{}u", walls.square)),
            None => with("step/no_history"),
        }
    }

    /// The functions `is_alive`, `fate` and `aged`, as `step.wgsl` describes them, and `is_wall` if the rule has walls.
    fn functions(&self) -> String {
        let program = self.program();
        let mut inputs = elements("states", program.planes);
        let is_alive = body(&program.is_alive, &inputs, "Row");
        let is_wall = program.walls.as_ref().map(|walls| body(&walls.is_wall, &inputs, "Row"));
        let is_wall =
            is_wall.map(|body| format!("fn is_wall(states: States) -> Row {{\n{body}}}\n\n")).unwrap_or_default();
        inputs.push("lives".into());
        inputs.extend(program.walls.as_ref().map(|_| "near_walls".into()));
        let aged = body(&program.ageing, &inputs, "States");
        let fate = self.fate();
        format!(
            "fn is_alive(states: States) -> Row {{\n{is_alive}}}\n\n\
             {is_wall}{fate}\n\
             fn aged(states: States, lives: Row, near_walls: Row) -> States {{\n{aged}}}\n"
        )
    }

    /// The function `fate` alone, which is all that a rule with two states needs.
    pub fn fate(&self) -> String {
        if self.has_lifes_fate && self.program().basis == Basis::ThreeInput {
            return Wgsl::file("step/life_nvidia").into();
        }
        let inputs = elements("inputs", self.program().inputs.count());
        let bodies = Vec::from_iter(self.program().next_state_circuits.iter().map(|fate| body(fate, &inputs, "Row")));
        let statements = match &bodies[..] {
            [even, odd] => format!("    if odd {{\n{odd}    }}\n{even}"),
            _ => bodies.concat(),
        };
        format!("fn fate(odd: bool, inputs: Inputs) -> Row {{\n{statements}}}\n")
    }
}

fn elements(array: &str, count: usize) -> Vec<String> {
    (0..count).map(|index| format!("{array}[{index}]")).collect()
}

/// Statements that return the circuit's outputs as the type `returned`.
fn body(circuit: &Circuit, inputs: &[String], returned: &str) -> String {
    let mut code = String::new();
    let mut gates = 0;
    let outputs = circuit.apply(inputs, |table, inputs| {
        gates += 1;
        _ = writeln!(code, "    let gate_{gates} = {};", spell(table, &inputs));
        format!("gate_{gates}")
    });
    format!("{code}    return {returned}({});\n", outputs.join(", "))
}
