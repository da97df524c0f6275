//! Opens a History or Super pattern under its plain rule, for those who have not asked for its other states.

use super::Header;
use crate::rule::{Bookkeeping, Rule};

/// If the rule is one such as LifeHistory, makes it the plain one, says so, and returns its number of states.
pub(super) fn drop_bookkeeping(header: &mut Header) -> Option<u32> {
    let (written, suffix) = header.rule_and_suffix();
    let (rule, bookkeeping) = Bookkeeping::split(written)?;
    let rule = Rule::from(rule);
    let name = rule.named().map_or_else(|| rule.to_string(), |named| named.name.into());
    let written = written.trim();
    let notice =
        format!("This {written} pattern is opened as {name}: odd states are alive, and marks and walls are dropped.");
    header.rule = Some(format!("{rule}:{suffix}"));
    header.about.notices.push(notice);
    Some(bookkeeping.states().into())
}
