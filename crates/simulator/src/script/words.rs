//! Splits the scripts in a text into words, and reads the values among them.

use std::ops::{Range, RangeInclusive};

pub(super) const OPENING: &str = "[[";
pub(super) const CLOSING: &str = "]]";

/// No more of a label or a caption is shown.
const MAX_TEXT_LENGTH: usize = 1000;

/// The words that lie within brackets. A text in quotes is one word.
pub(super) struct Words<'a> {
    text: &'a str,
    places: Vec<Range<usize>>,
    next: usize,
}

impl<'a> Words<'a> {
    pub fn of(text: &'a str) -> Self {
        let mut places = Vec::new();
        let mut is_within = false;
        let mut end = 0;
        while let Some(gap) = text[end..].find(|letter: char| !letter.is_whitespace()) {
            let start = end + gap;
            let rest = &text[start..];
            let quoted = if is_within { length_of_quoted(rest) } else { None };
            end = start + quoted.or_else(|| rest.find(char::is_whitespace)).unwrap_or(rest.len());
            match &text[start..end] {
                OPENING => is_within = true,
                CLOSING => is_within = false,
                _ if is_within => places.push(start..end),
                _ => {}
            }
        }
        Self { text, places, next: 0 }
    }

    pub fn peek(&self) -> Option<&'a str> {
        self.places.get(self.next).map(|place| &self.text[place.clone()])
    }

    /// Takes the next word if `read` makes something of it.
    pub fn take_if<T>(&mut self, read: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let value = read(self.peek()?)?;
        self.next += 1;
        Some(value)
    }

    pub fn take(&mut self) -> Option<&'a str> {
        self.take_if(Some)
    }

    pub fn skip(&mut self, word: &str) -> bool {
        self.take_if(|next| (next == word).then_some(())).is_some()
    }

    /// Takes a number, which may be a fraction such as `-1/4`.
    pub fn number(&mut self, range: RangeInclusive<f64>) -> Option<f64> {
        self.take_if(|word| {
            let (above, below) = word.split_once('/').unwrap_or((word, "1"));
            Some(above.parse::<f64>().ok()? / below.parse::<f64>().ok()?).filter(|number| range.contains(number))
        })
    }

    pub fn whole(&mut self, range: RangeInclusive<u64>) -> Option<u64> {
        self.take_if(|word| word.parse().ok().filter(|number| range.contains(number)))
    }

    pub fn text(&mut self) -> Option<String> {
        self.take_if(unquoted)
    }

    /// Returns where in the text the last word taken lies.
    pub fn last_place(&self) -> Range<usize> {
        self.places[self.next - 1].clone()
    }
}

/// A quote that is never closed takes the rest of the text.
fn length_of_quoted(text: &str) -> Option<usize> {
    let mut letters = text.strip_prefix('"')?.char_indices();
    while let Some((index, letter)) = letters.next() {
        match letter {
            '\\' => _ = letters.next(),
            '"' => return Some(index + 2),
            _ => {}
        }
    }
    Some(text.len())
}

pub(super) fn unquoted(word: &str) -> Option<String> {
    let mut letters = word.strip_prefix('"')?.strip_suffix('"')?.chars();
    let next = || match letters.next()? {
        '\\' => letters.next().map(|escaped| if escaped == 'n' { '\n' } else { escaped }),
        // A text may go on in the next comment.
        letter if letter.is_control() => Some(' '),
        letter => Some(letter),
    };
    Some(std::iter::from_fn(next).take(MAX_TEXT_LENGTH).collect())
}

pub(super) fn quoted(text: &str) -> String {
    format!(
        "\"{}\"",
        text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n").replace(char::is_control, " ")
    )
}
