//! The rule tables that need no file.

mod arrows;
mod bookkeeping;
mod hutton;
pub mod investigator;
mod von_neumann;

use std::sync::LazyLock;

pub use bookkeeping::Bookkeeping;
use von_neumann::Variant;

use super::{RuleFile, TableRule};
use crate::platform::threads::without_turns;
use crate::rule::Rule;
use crate::text::names;

const WIREWORLD: &str = include_str!("WireWorld.rule");
const LANGTONS_ANT: &str = include_str!("Langtons-Ant.rule");

/// Each is compiled when it is first asked for.
static BUILT_IN: [(&str, LazyLock<Rule>); 5] = [
    ("WireWorld", LazyLock::new(|| from_file(WIREWORLD))),
    ("Langtons-Ant", LazyLock::new(|| from_file(LANGTONS_ANT))),
    ("JvN29", LazyLock::new(|| von_neumann::rule("JvN29", Variant::Original))),
    ("Nobili32", LazyLock::new(|| von_neumann::rule("Nobili32", Variant::Nobili))),
    ("Hutton32", LazyLock::new(|| von_neumann::rule("Hutton32", Variant::Hutton))),
];

/// Old patterns have these names in their headers.
const FORMER_NAMES: [(&str, &str); 2] = [("JvN-32", "Nobili32"), ("modJvN-32", "Hutton32")];

pub(in crate::rule) fn find_built_in(name: &str) -> Option<Rule> {
    let (_, rule) = names::find(name, &BUILT_IN, |(name, _)| name, &FORMER_NAMES)?;
    Some(without_turns(|| Rule::clone(rule)))
}

/// Returns the rule file of a built-in rule, if it is made of one.
pub(super) fn text_of(name: &str) -> Option<&'static str> {
    [WIREWORLD, LANGTONS_ANT].into_iter().find(|text| RuleFile::parse("", text, 1).name() == Some(name))
}

fn from_file(text: &str) -> Rule {
    let rule = RuleFile::parse("a built-in rule", text, 1).compile_table().expect("built-in rules are tested");
    TableRule { definition: None, ..rule }.into()
}
