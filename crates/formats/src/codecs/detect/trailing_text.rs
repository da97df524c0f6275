//! Deals with what follows a pattern's cells: notes, rules, and further patterns.

use lifescope_core::warning::WarningKind;

use super::start::{NoPattern, find_next_pattern};
use crate::Metadata;
use crate::fault::Parsed;
use crate::lines::Lines;

/// Keeps the notes as comments, as Golly does. `next_entry` is the number by which a further pattern can be chosen.
pub fn read_what_follows(lines: &mut Lines, metadata: &mut Metadata, next_entry: Option<usize>) -> Parsed<()> {
    let is_in_a_post = lines.end_pattern();
    let passed = match find_next_pattern(lines)? {
        Ok(next) => {
            let advice = next_entry.map(|entry| format!(", and is entry {entry}")).unwrap_or_default();
            let message = format!("Only one pattern is opened. Another begins on line {}{advice}.", next.line);
            metadata.warn(WarningKind::SeveralPatterns, message);
            metadata.leave_out("another pattern");
            next.passed
        }
        Err(NoPattern { passed, rule_count, .. }) => {
            metadata.warnings.extend(passed.warning());
            if rule_count > usize::from(metadata.rule_text.is_some()) {
                metadata.leave_out("a rule that is not in use");
            }
            passed
        }
    };
    if passed.has_more_than_notes || (is_in_a_post && !passed.notes.is_empty()) {
        metadata.leave_out("text around the pattern");
    }
    if !is_in_a_post {
        metadata.comments.extend(passed.notes);
    }
    Ok(())
}
