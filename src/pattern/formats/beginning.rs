//! Finds where a pattern begins, and in which format, among the words of a post.
//!
//! The rule: text is cut into stretches at line ends and code tags, and the pattern begins at the
//! first stretch that is a header or cells. The comments above it belong to it, and the rest is prose.
//! Rows and coordinates could be prose themselves, so after prose they need a second row or a comment
//! that announces them.

use super::{Format, apgcode, life, plaintext, rle};
use crate::pattern::fault::{Fault, Parsed, malformed};
use crate::pattern::lines::{Lines, excerpt, unquoted};
use crate::pattern::tags::CodeBlock;

/// Rows that have shown no spaces in this many bytes are not looked at further before reading them.
const ENOUGH_ROWS: usize = 1 << 20;

pub(super) struct Beginning {
    pub format: Format,
    /// The number of the line on which the header or the cells begin.
    pub line: u64,
    pub notices: Vec<String>,
}

/// Passes over prose, and leaves `lines` to begin with the pattern's comments.
pub(super) fn find_pattern(lines: &mut Lines) -> Parsed<Beginning> {
    Finder::default().run(lines)
}

/// The same for what follows a pattern. Returns the line on which another begins.
pub(in crate::pattern) fn find_another_pattern(lines: &mut Lines) -> Parsed<Option<u64>> {
    lines.end_pattern();
    match (Finder { has_prose: true, ..Finder::default() }).run(lines) {
        Ok(beginning) => Ok(Some(beginning.line)),
        Err(Fault::Malformed(_)) => Ok(None),
        Err(other) => Err(other),
    }
}

/// Whether `text` can only be the start of a pattern, and so not a part of the one before.
pub(super) fn is_header(text: &str) -> bool {
    matches!(classify(text, true), Stretch::Start(format, start) if format != Format::Rle || rle::is_header(&text[start..]))
}

enum Stretch {
    Blank,
    Comment,
    /// A row of a picture in dots and letters.
    Row,
    Coordinates,
    /// What only a pattern in this format begins with, from this byte on.
    Start(Format, usize),
    Prose,
}

fn classify(text: &str, after_prose: bool) -> Stretch {
    let begins_with = |prefix: &str| starts_with_in_any_case(text, prefix);
    if text.is_empty() {
        Stretch::Blank
    } else if begins_with("#mcell") {
        Stretch::Start(Format::MCell, 0)
    } else if begins_with("[m2") {
        Stretch::Start(Format::Macrocell, 0)
    } else if is_comment(text) {
        Stretch::Comment
    } else if plaintext::is_row(text) {
        Stretch::Row
    } else if life::coordinates(text.as_bytes()).is_some() {
        Stretch::Coordinates
    } else if let Some(start) = rle::start_in(text, after_prose) {
        Stretch::Start(Format::Rle, start)
    } else if let Some(start) = apgcode::start_in(text, after_prose) {
        Stretch::Start(Format::Apgcode, start)
    } else {
        Stretch::Prose
    }
}

/// Markdown begins a picture with `![`.
fn is_comment(text: &str) -> bool {
    text.starts_with(['#', '!']) && !(text.starts_with("![") && text.contains("]("))
}

fn starts_with_in_any_case(text: &str, prefix: &str) -> bool {
    text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}

#[derive(Default)]
struct Finder {
    block: CodeBlock,
    has_prose: bool,
    /// The number and the start of the first line of prose.
    first_prose: Option<(u64, String)>,
    /// The comments since the last tag.
    comments: Vec<String>,
    /// Whether no prose has come since the last comment.
    follows_comments: bool,
    /// The latest rows, as they are indented, each with a line feed.
    rows: String,
    first_row_line: u64,
    live_rows: usize,
    /// Whether those rows are known to be the pattern. More are gathered to see what spaces mean in them.
    rows_are_pattern: bool,
    /// The line of a row that was taken for prose, if only blank lines have come since.
    doubtful_line: Option<u64>,
}

impl Finder {
    fn run(mut self, lines: &mut Lines) -> Parsed<Beginning> {
        while lines.advance_in_preamble()? {
            if lines.continued {
                continue;
            }
            let line = lines.untrimmed_text();
            refuse_lookalikes(unquoted(&line))?;
            self.block.begin_line();
            let mut rest = Some(line.as_str());
            while let Some(text) = rest {
                let block = self.block;
                let stretch;
                (stretch, rest) = self.block.split_at_tag(text, is_comment(unquoted(text)));
                if let Some((format, start)) = self.look_at(stretch, lines.number, rest.is_some()) {
                    return Ok(self.begin(lines, format, Some(&text[start..]), block));
                }
                if rest.is_some() {
                    self.comments.clear();
                    self.drop_rows();
                    self.doubtful_line = None;
                }
            }
        }
        if self.rows_are_pattern || (self.is_announced() && !self.has_prose) {
            let block = self.block;
            let format = self.format_of_rows();
            return Ok(self.begin(lines, format, None, block));
        }
        let Some((number, prose)) = self.first_prose else { return Err(malformed!("there is no pattern in it")) };
        lines.number = number;
        Err(malformed!("expected a pattern, found '{prose}'"))
    }

    /// If the search is over, returns the format and the byte of `stretch` from which to read on.
    fn look_at(&mut self, stretch: &str, line: u64, ends_at_tag: bool) -> Option<(Format, usize)> {
        let text = unquoted(stretch);
        let kind = classify(text, self.has_prose);
        if let Stretch::Row = kind {
            self.live_rows += usize::from(plaintext::has_live_cells(text));
            self.rows_are_pattern |= !self.has_prose || self.is_announced() || self.live_rows >= 2;
        }
        if self.rows_are_pattern {
            let is_settled =
                text.contains('.') || stretch.len() + self.rows.len() >= ENOUGH_ROWS && !self.rows.contains(' ');
            let is_over = !matches!(kind, Stretch::Row | Stretch::Blank | Stretch::Comment);
            if is_settled || is_over || ends_at_tag {
                // The last row is gathered with the others, and reading goes on after it.
                let gathered = if is_over { "" } else { stretch };
                if !is_over {
                    self.add_row(stretch, line);
                    self.rows.pop();
                }
                return Some((self.format_of_rows(), gathered.len()));
            }
            self.add_row(stretch, line);
            return None;
        }
        match kind {
            Stretch::Row => self.add_row(stretch, line),
            Stretch::Blank => self.drop_rows(),
            Stretch::Comment => {
                self.drop_rows();
                self.comments.push(text.into());
                // A Markdown heading looks like a comment.
                self.has_prose |= text.trim_start_matches('#').starts_with(' ');
                self.follows_comments = true;
            }
            Stretch::Coordinates if !self.has_prose || self.is_announced() => return Some((Format::Life106, 0)),
            Stretch::Start(format, start) => {
                self.drop_rows();
                return Some((format, stretch.trim_end().len() - text.len() + start));
            }
            Stretch::Coordinates | Stretch::Prose => {
                self.drop_rows();
                self.first_prose.get_or_insert((line, excerpt(text.as_bytes())));
                self.has_prose = true;
                self.follows_comments = false;
                self.doubtful_line = None;
            }
        }
        None
    }

    fn add_row(&mut self, row: &str, line: u64) {
        if self.rows.is_empty() {
            self.first_row_line = line;
        }
        self.rows.extend([row, "\n"]);
    }

    fn drop_rows(&mut self) {
        if self.live_rows > 0 {
            self.doubtful_line = Some(self.first_row_line);
        }
        self.rows.clear();
        self.live_rows = 0;
    }

    /// Whether the comments directly above are those of a format that has rows or coordinates.
    fn is_announced(&self) -> bool {
        self.follows_comments
            && self.comments.last().is_some_and(|last| last.starts_with('!') || self.life_version().is_some())
    }

    fn life_version(&self) -> Option<Format> {
        // Only the first few are looked at, which keeps the search linear.
        let mut comments = self.comments.iter().take(100).chain(self.comments.last());
        let marker = comments.find(|comment| {
            ["#life", "#p"]
                .iter()
                .any(|tag| comment.split(' ').next().is_some_and(|word| word.eq_ignore_ascii_case(tag)))
        })?;
        Some(if marker.ends_with("1.06") { Format::Life106 } else { Format::Life105 })
    }

    fn format_of_rows(&self) -> Format {
        self.life_version().unwrap_or(Format::Plaintext)
    }

    /// Sets `lines` to read the comments, any rows gathered, and `rest`, which is what is left of the current line.
    fn begin(self, lines: &mut Lines, format: Format, rest: Option<&str>, block: CodeBlock) -> Beginning {
        let line = if self.rows.is_empty() { lines.number } else { self.first_row_line };
        let mut notices = Vec::new();
        if let Some(line) = self.doubtful_line {
            notices.push(format!("Line {line} looks like cells, but stands apart from the pattern and is left out."));
        }
        let mut text = String::new();
        let mut first_line = line;
        let marker = if format == Format::Plaintext { '!' } else { '#' };
        let takes_comments = !matches!(format, Format::Macrocell | Format::MCell | Format::Apgcode);
        // Under a heading or before prose, only RLE takes them, whose files often have stray lines.
        for comment in
            self.comments.iter().filter(|_| takes_comments && (self.follows_comments || format == Format::Rle))
        {
            if comment.starts_with(marker) {
                text.extend([comment, "\n"]);
                first_line = first_line.saturating_sub(1);
            }
        }
        match plaintext::with_dots_for_spaces(&self.rows) {
            Some(dotted) => {
                notices.push("The rows have no dots, so their spaces are read as dead cells.".into());
                text += &dotted;
            }
            None => text += &self.rows,
        }
        lines.begin_pattern(first_line, text + rest.unwrap_or_default(), block);
        Beginning { format, line, notices }
    }
}

fn refuse_lookalikes(line: &str) -> Parsed<()> {
    if starts_with_in_any_case(line, "<!doctype") || starts_with_in_any_case(line, "<html") {
        Err(malformed!("this is a web page, not a pattern; save the link's target instead"))
    } else if (line.ends_with("= golly()") && !is_comment(line)) || line.starts_with("import golly") {
        Err(malformed!("this is a script for Golly, not a pattern"))
    } else {
        Ok(())
    }
}
