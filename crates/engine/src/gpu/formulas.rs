//! A shortest formula in WGSL's operators for each gate of three inputs.
//!
//! A driver fuses operators into its own instructions greedily. The fewer there are, the likelier
//! it is to find the one instruction that does the whole gate.

use std::sync::LazyLock;

/// The truth tables of a gate's three inputs.
const INPUTS: [u8; 3] = [0xf0, 0xcc, 0xaa];

/// The outermost step of a formula. Its operands are given by their truth tables.
#[derive(Clone, Copy)]
enum Formula {
    Zero,
    Input(usize),
    Not(u8),
    Binary(u8, char, u8),
}

/// The number of operators, and then how many of them are binary, which settles a tie.
type Length = (u32, u32);

/// The gate with this truth table, applied to the expressions `inputs`.
pub(super) fn spell(table: u8, inputs: &[String; 3]) -> String {
    static FORMULAS: LazyLock<Vec<Formula>> = LazyLock::new(shortest_formulas);
    let operand = |table: u8| match FORMULAS[usize::from(table)] {
        Formula::Zero | Formula::Input(_) | Formula::Not(_) => spell(table, inputs),
        Formula::Binary(..) => format!("({})", spell(table, inputs)),
    };
    match FORMULAS[usize::from(table)] {
        Formula::Zero => "Row()".into(),
        Formula::Input(index) => inputs[index].clone(),
        Formula::Not(inner) => format!("~{}", operand(inner)),
        Formula::Binary(left, operator, right) => format!("{} {operator} {}", operand(left), operand(right)),
    }
}

/// Finds the formulas in order of length, each from two that were found before.
fn shortest_formulas() -> Vec<Formula> {
    let mut best: [Option<(Length, Formula)>; 256] = [None; 256];
    best[0] = Some(((0, 0), Formula::Zero));
    for (index, table) in INPUTS.into_iter().enumerate() {
        best[usize::from(table)] = Some(((0, 0), Formula::Input(index)));
    }
    let mut settled: Vec<(u8, Length)> = Vec::new();
    while settled.len() < best.len() {
        let open = (0..=u8::MAX).filter(|table| settled.iter().all(|(known, _)| known != table));
        let lengths = open.filter_map(|table| Some((table, best[usize::from(table)]?.0)));
        let (table, length) = lengths.min_by_key(|&(_, length)| length).expect("every gate has a formula");
        let mut offer = |result: u8, length: Length, formula: Formula| {
            if best[usize::from(result)].is_none_or(|(known, _)| length < known) {
                best[usize::from(result)] = Some((length, formula));
            }
        };
        offer(!table, (length.0 + 1, length.1), Formula::Not(table));
        for &(other, other_length) in &settled {
            let joined = (length.0 + other_length.0 + 1, length.1 + other_length.1 + 1);
            for (operator, result) in [('&', table & other), ('|', table | other), ('^', table ^ other)] {
                offer(result, joined, Formula::Binary(table, operator, other));
            }
        }
        settled.push((table, length));
    }
    best.into_iter().flatten().map(|(_, formula)| formula).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The truth table of the formula at the front of `text`.
    fn evaluate(text: &mut &str) -> u8 {
        fn operand(text: &mut &str) -> u8 {
            let (first, rest) = text.split_at(if text.starts_with("Row()") { 5 } else { 1 });
            *text = rest;
            match first {
                "Row()" => 0,
                "~" => !operand(text),
                "(" => {
                    let inner = evaluate(text);
                    *text = &text[1..];
                    inner
                }
                name => INPUTS["abc".find(name).unwrap()],
            }
        }
        let left = operand(text);
        let Some(rest) = text.strip_prefix(' ') else { return left };
        *text = &rest[2..];
        match &rest[..1] {
            "&" => left & operand(text),
            "|" => left | operand(text),
            _ => left ^ operand(text),
        }
    }

    #[test]
    fn every_formula_is_its_gate_and_is_short() {
        let formula = |table| spell(table, &["a", "b", "c"].map(String::from));
        let operators = |table| formula(table).matches(['&', '|', '^', '~']).count();
        for table in 0..=u8::MAX {
            assert_eq!(evaluate(&mut formula(table).as_str()), table, "{}", formula(table));
            assert!(operators(table) <= 5, "{}", formula(table));
        }
        // Parity, a multiplexer and the majority.
        assert_eq!([0x96, 0xca, 0xe8].map(operators), [2, 3, 4]);
    }
}
