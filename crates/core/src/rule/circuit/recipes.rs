//! How to make a function of three wires from the gates of a basis.

use std::sync::LazyLock;

use super::goal::{Demand, evaluate};
use super::{AND, AND_NOT, Basis, Gate, OR, XOR};

/// Three gates are enough for a multiplexer.
const MAX_GATES: usize = 3;
/// These are the truth tables of the three inputs themselves.
const INPUTS: [u64; 3] = [0xf0, 0xcc, 0xaa];

/// A recipe lists gates over the wires 0, 1 and 2, of which the last gives `table`.
#[derive(Clone)]
pub(super) struct Recipe {
    table: u8,
    pub gates: Vec<Gate>,
}

/// Finds the shortest recipe that meets `demand` in fewer than `limit` gates.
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

/// A chain is a recipe in the making, with the truth table of each of its wires.
#[derive(Clone)]
struct Chain {
    truths: Vec<u64>,
    gates: Vec<Gate>,
}

/// Finds a recipe for each table that can be had, shortest first.
fn two_input_recipes() -> Vec<Recipe> {
    let mut recipes = Vec::<Recipe>::new();
    let mut chains = vec![Chain { truths: Vec::from(INPUTS), gates: Vec::new() }];
    for _ in 0..MAX_GATES {
        let shorter_chains = std::mem::take(&mut chains);
        for chain in shorter_chains {
            for gate in two_input_gates(chain.truths.len()) {
                let table = evaluate(gate, &chain.truths);
                if chain.truths.contains(&table) {
                    continue;
                }
                let mut longer = chain.clone();
                longer.truths.push(table);
                longer.gates.push(gate);
                let is_new = recipes.iter().all(|known| u64::from(known.table) != table);
                if is_new {
                    recipes.push(Recipe { table: table as u8, gates: longer.gates.clone() });
                }
                chains.push(longer);
            }
        }
    }
    recipes
}

/// Lists the two-input gates on this many wires. Only for [`AND_NOT`] does the order of the inputs matter.
fn two_input_gates(wires: usize) -> Vec<Gate> {
    let mut gates = Vec::new();
    for a in 0..wires {
        for b in 0..wires {
            for table in [AND, OR, XOR, AND_NOT] {
                if table == AND_NOT || a < b {
                    gates.push(Gate { table, inputs: [a, b, b] });
                }
            }
        }
    }
    gates
}
