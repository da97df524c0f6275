//! How to make a function of three wires from the gates of a basis.

use std::sync::LazyLock;

use super::goal::{Demand, evaluate};
use super::{AND, AND_NOT, Basis, Gate, OR, XOR};

/// Enough for a multiplexer.
const MAX_GATES: usize = 3;
/// The tables of the three inputs themselves.
const INPUTS: [u64; 3] = [0xf0, 0xcc, 0xaa];

/// Gates over the wires 0, 1 and 2, of which the last gives `table`.
#[derive(Clone)]
pub(super) struct Recipe {
    table: u8,
    pub gates: Vec<Gate>,
}

/// The shortest recipe that meets `demand` in fewer than `limit` gates.
pub(super) fn shortest(basis: Basis, demand: Demand, limit: usize) -> Option<&'static Recipe> {
    static ONE_GATE: LazyLock<Vec<Recipe>> = LazyLock::new(|| {
        (0..=u8::MAX).map(|table| Recipe { table, gates: vec![Gate { table, inputs: [0, 1, 2] }] }).collect()
    });
    static TWO_INPUT: LazyLock<Vec<Recipe>> = LazyLock::new(two_input_recipes);
    let recipes = if basis == Basis::ThreeInput { &ONE_GATE[demand.table.into()..] } else { &TWO_INPUT[..] };
    recipes
        .iter()
        .take_while(|recipe| recipe.gates.len() < limit)
        .find(|recipe| recipe.table & !demand.free == demand.table)
}

/// One for each table that can be had, shortest first.
fn two_input_recipes() -> Vec<Recipe> {
    let (mut recipes, mut chains) = (Vec::<Recipe>::new(), vec![(Vec::from(INPUTS), Vec::new())]);
    for _ in 0..MAX_GATES {
        for (truths, gates) in std::mem::take(&mut chains) {
            let inputs = (0..truths.len()).flat_map(|a| (0..truths.len()).map(move |b| [a, b, b]));
            for gate in inputs.flat_map(|inputs| [AND, OR, XOR, AND_NOT].map(|table| Gate { table, inputs })) {
                let table = evaluate(gate, &truths);
                if !truths.contains(&table) && (gate.table == AND_NOT || gate.inputs[0] < gate.inputs[1]) {
                    let gates = [&gates[..], &[gate]].concat();
                    if recipes.iter().all(|known| u64::from(known.table) != table) {
                        recipes.push(Recipe { table: table as u8, gates: gates.clone() });
                    }
                    chains.push(([&truths[..], &[table]].concat(), gates));
                }
            }
        }
    }
    recipes
}
