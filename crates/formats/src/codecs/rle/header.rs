//! The comments and the `x = 3, y = 3, rule = B3/S23` line before the cells.

use lifescope_core::warning::WarningKind;

use super::body::{body_from, is_plainly_cells};
use crate::codecs::carried_rule::find_rule_ahead;
use crate::codecs::{Body, placement};
use crate::fault::{Parsed, malformed};
use crate::lines::{Lines, excerpt};
use crate::{Header, RuleLibrary, parse_rule_and_grid};

/// A rule has at most this many words, as in `B2 / S345 / 4`.
const MAX_WORDS_IN_RULE: usize = 8;
/// Any of these may stand between the fields of a header.
const SEPARATORS: [char; 3] = [' ', ',', ';'];

pub fn is_header(text: &str) -> bool {
    field(text, "x").is_some()
}

/// Returns where in `text` a header or cells begin.
pub fn start_in(text: &str, after_prose: bool) -> Option<usize> {
    let has_both_sizes = |x: &str| field(x.trim_start_matches(|letter: char| letter.is_ascii_digit()), "y").is_some();
    let starts_with_header = field(text, "x").is_some_and(|x| !after_prose || has_both_sizes(x));
    if starts_with_header || is_plainly_cells(text.as_bytes(), after_prose) {
        return Some(0);
    }
    // After words on its own line, a header is known by its rule, which must not be passed over.
    let names_rule = |&start: &usize| field(read_sizes(&text[start..], &mut [0; 2]), "rule").is_some();
    text.match_indices(['x', 'X']).map(|(start, _)| start).find(names_rule)
}

/// Reads the comments and the pattern's first line.
pub fn read_header(lines: &mut Lines, header: &mut Header) -> Parsed<Body> {
    let mut has_ordinary_comment = false;
    while lines.advance_in_preamble()? && lines.is_comment {
        let line = lines.text();
        match line.strip_prefix("#CXRLE") {
            // Golly heeds the extension only ahead of all other comments.
            Some(_) if has_ordinary_comment => {
                header
                    .metadata
                    .warn(WarningKind::LineIgnored, "As in Golly, #CXRLE counts only ahead of all other comments.");
                header.metadata.leave_out("a #CXRLE line that does not count");
            }
            Some(fields) => placement::read_fields(fields, header)?,
            None => {
                read_comment(line.get(1..).unwrap_or_default(), header);
                has_ordinary_comment = true;
            }
        }
    }
    let line = lines.text();
    let cells = if is_header(&line) { read_sizes_and_rule(&line, header)? } else { &line };
    let body = body_from(cells, header.size[1]);
    let name = header.rule_and_suffix().0;
    if RuleLibrary::may_need_a_file(name) && !header.carried_rules.iter().any(|rule| rule.defines(name)) {
        let found = find_rule_ahead(lines, name)?;
        header.carried_rules.extend(found);
    }
    Ok(body)
}

fn strip_prefix_in_any_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// Returns what follows `name =` at the start of `text`.
fn field<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let text = text.trim_start_matches(SEPARATORS);
    let after_name = strip_prefix_in_any_case(text, name)?;
    let value = after_name.trim_start().strip_prefix('=')?;
    Some(value.trim_start())
}

fn read_comment(comment: &str, header: &mut Header) {
    let metadata = &mut header.metadata;
    let (tag, text) = match comment.split_at_checked(1) {
        Some((tag, text)) if text.is_empty() || text.starts_with(' ') => (tag, text.strip_prefix(' ').unwrap_or(text)),
        Some(("C", text)) => ("C", text),
        _ => ("C", comment.trim_start()),
    };
    match tag {
        "N" if metadata.name.is_none() && !text.is_empty() => metadata.name = Some(text.trim().to_owned()),
        "O" if metadata.author.is_none() && !text.is_empty() => metadata.author = Some(text.trim().to_owned()),
        "r" => header.rule = Some(text.trim().to_owned()),
        // These give positions for other programs, and Golly ignores them.
        "R" | "P" if text.split_whitespace().all(|word| word.parse::<i64>().is_ok()) => {
            metadata.leave_out("a position for another program")
        }
        _ => metadata.comments.push(text.to_owned()),
    }
}

/// Reads the width and the height, and returns what follows them. XLife adds an offset, which Golly ignores.
fn read_sizes<'a>(mut line: &'a str, sizes: &mut [u64; 2]) -> &'a str {
    for (name, size) in ["x", "y", "h", "v"].into_iter().zip(sizes.iter_mut().chain(&mut [0; 2])) {
        if let Some(value) = field(line, name) {
            let digits = value.find(|letter: char| !letter.is_ascii_digit() && letter != '-').unwrap_or(value.len());
            // The sizes only help to centre the pattern, so nonsense there does no harm.
            *size = value[..digits].parse().unwrap_or(0);
            line = &value[digits..];
        }
    }
    line
}

/// Returns any cells on the same line, as a paste that lost its line breaks has them.
fn read_sizes_and_rule<'a>(line: &'a str, header: &mut Header) -> Parsed<&'a str> {
    let line = read_sizes(line, &mut header.size);
    let Some(rest) = field(line, "rule") else {
        let cells = line.trim_start_matches(SEPARATORS);
        if cells.is_empty() || is_plainly_cells(cells.as_bytes(), false) {
            return Ok(cells);
        }
        return Err(malformed!("expected 'rule = ...' in the header, found '{}'", excerpt(cells.as_bytes())));
    };
    let (rule, cells) = rest.split_at(length_of_rule(rest));
    let rule = rule.trim_end_matches(SEPARATORS);
    if rule.is_empty() {
        return Err(malformed!("the header's rule is empty"));
    }
    header.rule = Some(rule.to_owned());
    Ok(cells)
}

/// If cells follow the rule on its line, it is as many words as make a rule, or else one.
fn length_of_rule(text: &str) -> usize {
    let mut later_words = text.split(' ').skip(1);
    let has_cells = text.contains(['$', '!']) || later_words.any(|word| is_plainly_cells(word.as_bytes(), true));
    if !has_cells {
        return text.len();
    }
    let ends = Vec::from_iter(text.match_indices(' ').map(|(end, _)| end).take(MAX_WORDS_IN_RULE));
    let ends_a_rule = |end: usize| parse_rule_and_grid(text[..end].trim_end_matches(SEPARATORS)).is_ok();
    let longest_rule = ends.iter().rfind(|&&end| ends_a_rule(end));
    longest_rule.or(ends.first()).copied().unwrap_or(text.len())
}
