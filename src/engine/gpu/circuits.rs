//! Writes a rule's circuits as WGSL functions: the only code that is generated.

use std::fmt::Write;

use crate::rule::{AND, AND_NOT, AND_OR, Circuit, OR, OR3, Program, XOR};

/// `is_alive`, `fate` and `aged`, as `step.wgsl` describes them.
pub(super) fn functions(program: &Program) -> String {
    let elements = |array: &str, count: usize| Vec::from_iter((0..count).map(|index| format!("{array}[{index}]")));
    let (planes, count) = (elements("states", program.planes), program.inputs.count());
    let fates = Vec::from_iter(program.fates.iter().map(|fate| body(fate, &elements("inputs", count), "Row")));
    let fate = match &fates[..] {
        [even, odd] => format!("    if odd {{\n{odd}    }}\n{even}"),
        _ => fates.concat(),
    };
    let is_alive = body(&program.is_alive, &planes, "Row");
    let aged = body(&program.ageing, &[planes, vec!["lives".into()]].concat(), "States");
    format!(
        "fn is_alive(states: States) -> Row {{\n{is_alive}}}\n\n\
         fn fate(odd: bool, inputs: Inputs) -> Row {{\n{fate}}}\n\n\
         fn aged(states: States, lives: Row) -> States {{\n{aged}}}\n"
    )
}

/// Statements that return the circuit's outputs as the type `returned`.
fn body(circuit: &Circuit, inputs: &[String], returned: &str) -> String {
    let (mut code, mut gates) = (String::new(), 0);
    let outputs = circuit.apply(inputs, |table, inputs| {
        gates += 1;
        _ = writeln!(code, "    let gate_{gates} = {};", expression(table, &inputs));
        format!("gate_{gates}")
    });
    format!("{code}    return {returned}({});\n", outputs.join(", "))
}

/// A gate in WGSL's operators. Cards that have every three-input gate fuse it into one again.
fn expression(table: u8, [a, b, c]: &[String; 3]) -> String {
    let of_two = |table: u8| {
        let forms = [
            (0, "Row()".to_owned()),
            (0xf0, a.clone()),
            (0xcc, b.clone()),
            (AND, format!("({a} & {b})")),
            (OR, format!("({a} | {b})")),
            (XOR, format!("({a} ^ {b})")),
            (AND_NOT, format!("({a} & ~{b})")),
            (0x0c, format!("({b} & ~{a})")),
        ];
        let (inverted, table) = if table & 1 == 1 { ("~", !table) } else { ("", table) };
        let (_, form) = forms.into_iter().find(|&(known, _)| known == table).expect("these are all even tables");
        format!("{inverted}{form}")
    };
    // The gate with c dead, and what c being alive changes.
    let (base, change) = (3 * (table & 0x55), 3 * ((table ^ table >> 1) & 0x55));
    match change {
        _ if table == AND_OR => format!("({a} & {b}) | {c}"),
        _ if table == OR3 => format!("{a} | {b} | {c}"),
        0 => of_two(base),
        0xff => format!("{} ^ {c}", of_two(base)),
        _ => format!("{} ^ ({} & {c})", of_two(base), of_two(change)),
    }
}
