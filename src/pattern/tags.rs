//! The tags that forums and web pages put around code.

use std::ops::Range;

const FENCE: &str = "```";
const TAGS: [[&str; 2]; 4] = [["[code]", "[/code]"], ["<code>", "</code>"], ["<pre>", "</pre>"], [FENCE, FENCE]];

/// Follows the blocks of code in a text, line by line.
#[derive(Clone, Copy, Default)]
pub(super) struct CodeBlock {
    /// Of the block that the last line is in.
    closing_tag: Option<&'static str>,
    is_closed: bool,
}

impl CodeBlock {
    /// The part of the next line that lies between any tags. It starts at 0 unless a block opens.
    pub fn follow(&mut self, line: &[u8], is_comment: bool) -> Range<usize> {
        let open = self.closing_tag.filter(|_| !self.is_closed);
        // Of <pre><code>, the inner one counts.
        let openings = TAGS.into_iter().filter_map(|[tag, closing]| Some((find(line, tag)? + tag.len(), closing)));
        let opening = openings.max().filter(|_| !is_comment && open != Some(FENCE));
        let start = opening.map_or(0, |(start, _)| start);
        self.closing_tag = opening.map(|(_, closing)| closing).or(open);
        let length = self.closing_tag.and_then(|tag| find(&line[start..], tag));
        self.is_closed = length.is_some();
        start..length.map_or(line.len(), |length| start + length)
    }

    /// Where a closing tag begins in a pattern's line. A comment may speak of any but its own block's.
    pub fn end_in(&self, line: &[u8], is_comment: bool) -> Option<usize> {
        if is_comment {
            return find(line, self.closing_tag?);
        }
        memchr::memchr2_iter(b'`', b'/', line).find_map(|index| match line[..=index] {
            [.., b'[' | b'<', b'/'] => Some(index - 1),
            [.., b'/'] => None,
            _ => Some(index),
        })
    }
}

fn find(line: &[u8], tag: &str) -> Option<usize> {
    line.windows(tag.len()).position(|part| part.eq_ignore_ascii_case(tag.as_bytes()))
}
