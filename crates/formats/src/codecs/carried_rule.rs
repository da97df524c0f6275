//! A rule file within a pattern's text: after the cells as Golly 5 reads it, or anywhere in a post.

use crate::CarriedRule;
use crate::fault::{Parsed, malformed};
use crate::lines::Lines;
use crate::rule_text::MAX_RULE_FILE;
use crate::tags::CodeBlock;

const HEADING: &str = "@RULE";

pub(super) fn begins_a_rule(text: &str) -> bool {
    text.split_whitespace().next() == Some(HEADING)
}

/// Reads the rule that the current line begins with `heading`. It ends with its code block, or where another rule or
/// a pattern begins. That line is then the next to be read.
pub(super) fn read_rule(lines: &mut Lines, heading: &str) -> Parsed<CarriedRule> {
    let mut rule = CarriedRule { text: format!("{heading}\n"), first_line: lines.number };
    // The remarks above the table may well show a pattern.
    let mut has_behaviour = false;
    while lines.advance()? {
        let line = lines.text();
        has_behaviour |= line.starts_with("@TABLE") || line.starts_with("@TREE");
        if let Some(end) = CodeBlock::end_of_any_in(&line, lines.is_comment) {
            rule.text.extend([&line[..end], "\n"]);
            lines.put_back(lines.number, line[end..].into());
            break;
        } else if begins_a_rule(&line) {
            lines.repeat();
            break;
        } else if has_behaviour && lines.is_header() {
            give_back_comments(&mut rule.text, line, lines);
            break;
        } else if rule.text.len() as u64 > MAX_RULE_FILE {
            return Err(malformed!("its rule passes the limit of {} MiB", MAX_RULE_FILE >> 20));
        }
        rule.text.extend([&line, "\n"]);
    }
    rule.text.truncate(rule.text.trim_end().len());
    rule.text.push('\n');
    Ok(rule)
}

/// The comments directly above a pattern's `header` belong to that pattern.
fn give_back_comments(rule: &mut String, header: String, lines: &mut Lines) {
    let comments =
        Vec::from_iter(rule.split_inclusive('\n').rev().take_while(|line| line.starts_with('#')).map(str::len));
    let text = rule.split_off(rule.len() - comments.iter().sum::<usize>()) + &header;
    lines.put_back(lines.number - comments.len() as u64, text.into());
}

/// Looks through all that follows for the rule called `name`, which is needed before the cells are placed.
pub(super) fn find_rule_ahead(lines: &mut Lines, name: &str) -> Parsed<Option<CarriedRule>> {
    lines.look_ahead(|lines| {
        while lines.advance()? {
            if lines.continued || lines.is_comment || memchr::memchr(b'@', lines.trimmed()).is_none() {
                continue;
            }
            let line = lines.text();
            let heading = CodeBlock::default().split_at_tag(&line, false).1.unwrap_or(&line).trim();
            if begins_a_rule(heading) {
                let rule = read_rule(lines, heading)?;
                if rule.defines(name) {
                    return Ok(Some(rule));
                }
            }
        }
        Ok(None)
    })
}
