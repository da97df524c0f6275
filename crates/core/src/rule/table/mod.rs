//! Rule tables: rules under which any state may follow from any states in the 3×3 square.

mod builder;
mod built_in;
mod compiling;
mod file;
mod inputs;
mod legend;
mod lines;
mod lookup;
mod masks;
mod matching;
mod nodes;
#[cfg(test)]
mod tests;
mod transitions;

pub use built_in::Bookkeeping;
pub(super) use built_in::{find_built_in, investigator};
pub use file::RuleFile;
use legend::Legend;
pub use lines::TableLines;
pub use lookup::{DecisionTree, Lookup, LookupMethod};
pub use masks::TransitionMasks;

use super::SquareRule;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TableRule {
    pub name: String,
    pub lookup: Lookup,
    pub is_hexagonal: bool,
    pub legend: Legend,
    /// This text of a rule file defines it on another machine. A built-in rule needs none.
    pub definition: Option<String>,
    /// A History or Super rule adds its bookkeeping to this plain rule, which the odd states follow.
    pub plain: Option<SquareRule>,
    pub bookkeeping: Option<Bookkeeping>,
}

/// A line of a rule file, without its comment.
#[derive(Clone, Copy)]
struct RuleLine<'a> {
    number: u64,
    text: &'a str,
}

impl RuleLine<'_> {
    fn fault(&self, cause: impl Into<String>) -> Fault {
        Fault { line: Some(self.number), cause: cause.into() }
    }
}

/// What is wrong with a rule file.
#[derive(Debug)]
struct Fault {
    line: Option<u64>,
    cause: String,
}

impl From<String> for Fault {
    fn from(cause: String) -> Self {
        Self { line: None, cause }
    }
}
