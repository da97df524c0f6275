//! The common names of Life's objects, and which are rare.

use std::sync::LazyLock;

use lifescope_core::rule::Rule;
use rustc_hash::FxHashMap;

/// The objects before this one in the list each make up more than one in 100,000.
const FIRST_RARE: &str = "xs9_178ko";

/// In other rules, a kind is rare if fewer than one in this many objects are of it.
const RARE_AMONG: u64 = 1000;

/// Each code has its place in the list, and its name.
static NAMES: LazyLock<FxHashMap<&str, (usize, &str)>> = LazyLock::new(|| {
    let lines = include_str!("names.txt").lines().filter(|line| !line.starts_with('#'));
    let entries = lines.map(|line| line.split_once(' ').expect("a line has a code and a name"));
    entries.enumerate().map(|(rank, (apgcode, name))| (apgcode, (rank, name))).collect()
});

/// Only Life's objects have names.
pub fn name_of(apgcode: &str, rule: &Rule) -> Option<&'static str> {
    NAMES.get(apgcode).filter(|_| is_life(rule)).map(|&(_, name)| name)
}

/// Tells whether a kind is worth a look, of which there are `count` among `total` objects.
pub fn is_rare(apgcode: &str, rule: &Rule, count: u64, total: u64) -> bool {
    if !is_life(rule) {
        return count.saturating_mul(RARE_AMONG) < total;
    }
    NAMES.get(apgcode).is_none_or(|&(rank, _)| rank >= NAMES[FIRST_RARE].0)
}

/// Returns a number that is the larger the more seldom soups make a kind. Under other rules than Life, all are alike.
pub fn rarity_of(apgcode: &str, rule: &Rule) -> usize {
    NAMES.get(apgcode).filter(|_| is_life(rule)).map_or(usize::MAX, |&(rank, _)| rank)
}

fn is_life(rule: &Rule) -> bool {
    *rule == Rule::LIFE || rule.plain() == Some(Rule::LIFE)
}

#[cfg(test)]
pub(super) fn all_codes() -> impl Iterator<Item = &'static str> {
    NAMES.keys().copied()
}
