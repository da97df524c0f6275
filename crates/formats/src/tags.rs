//! The tags that forums, web pages and Markdown put around code.

const TAGS: [[&str; 2]; 5] =
    [["[code]", "[/code]"], ["<code>", "</code>"], ["<pre>", "</pre>"], ["```", "```"], ["`", "`"]];

/// Follows the blocks of code in a text, from tag to tag.
#[derive(Clone, Copy, Default)]
pub(super) struct CodeBlock {
    /// While a block is open, this is the tag that will close it.
    closing_tag: Option<&'static str>,
}

impl CodeBlock {
    /// Returns the text before the next tag in `line`, and what follows that tag if there is one.
    pub fn split_at_tag<'a>(&mut self, line: &'a str, is_comment: bool) -> (&'a str, Option<&'a str>) {
        for start in line.match_indices(['[', '<', '`']).map(|(start, _)| start) {
            let rest = &line.as_bytes()[start..];
            let begins_with =
                |tag: &str| rest.get(..tag.len()).is_some_and(|text| text.eq_ignore_ascii_case(tag.as_bytes()));
            let closing = self.closing_tag.filter(|tag| begins_with(tag));
            // A comment may speak of any tag but the one that closes its own block.
            let other = TAGS.as_flattened().iter().copied().find(|tag| !is_comment && begins_with(tag));
            if let Some(tag) = closing.or(other) {
                let opened = TAGS.iter().find(|[opening, _]| closing.is_none() && *opening == tag);
                self.closing_tag = opened.map(|[_, closing]| *closing);
                return (&line[..start], Some(&line[start + tag.len()..]));
            }
        }
        (line, None)
    }

    /// This must be called at the start of each line, since a single back-tick does not reach beyond its own.
    pub fn begin_line(&mut self) {
        if self.closing_tag == Some("`") {
            self.closing_tag = None;
        }
    }

    /// Finds where a block of any kind ends in a line of a rule, whose remarks may use single back-ticks.
    pub fn end_of_any_in(line: &str, is_comment: bool) -> Option<usize> {
        let lower_case = line.to_ascii_lowercase();
        let tags = TAGS
            .iter()
            .map(|[_, closing]| *closing)
            .filter(|tag| if is_comment { tag.contains('/') } else { tag.len() > 1 });
        tags.filter_map(|tag| lower_case.find(tag)).min()
    }

    /// Finds where a closing tag begins in a line of a pattern. It is quick, as such a line may be a megabyte long.
    pub fn end_in(&self, line: &[u8], is_comment: bool) -> Option<usize> {
        if is_comment {
            let tag = self.closing_tag?.as_bytes();
            return line.windows(tag.len()).position(|part| part.eq_ignore_ascii_case(tag));
        }
        memchr::memchr2_iter(b'`', b'/', line).find_map(|index| match line[..=index] {
            [.., b'[' | b'<', b'/'] => Some(index - 1),
            [.., b'/'] => None,
            _ => Some(index),
        })
    }
}
