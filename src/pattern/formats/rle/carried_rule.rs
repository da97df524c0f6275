//! The rule file that may follow the cells, as Golly 5 reads it.

use std::io;

use crate::pattern::CarriedRule;
use crate::pattern::lines::Lines;

/// The rule is needed before the cells are placed, so this many bytes of them are held in memory to find it.
const MAX_LOOK_AHEAD: u64 = 1 << 26;

/// `lines` is at the header.
pub(super) fn find_carried_rule(lines: &mut Lines) -> io::Result<Option<CarriedRule>> {
    let next_line = lines.number + 1;
    lines.look_ahead(MAX_LOOK_AHEAD, |ahead| {
        // A rule that is cut off at the limit might still compile, and be wrong.
        if ahead.len() as u64 + 1 >= MAX_LOOK_AHEAD {
            return None;
        }
        let begins_a_line = |&start: &usize| {
            ahead[..start].iter().rfind(|byte| !b" \t".contains(byte)).is_some_and(|byte| b"\r\n".contains(byte))
        };
        let start = memchr::memmem::find_iter(ahead, "@RULE").find(begins_a_line)?;
        let endings = |ending: u8| memchr::memchr_iter(ending, &ahead[..start]).count() as u64;
        let text = String::from_utf8_lossy(&ahead[start..]);
        // In a post, the code block ends the rule too.
        let end = ["[/code]", "\n```"].iter().filter_map(|tag| text.find(tag)).min().unwrap_or(text.len());
        Some(CarriedRule { text: text[..end].to_owned(), first_line: next_line + endings(b'\n').max(endings(b'\r')) })
    })
}
