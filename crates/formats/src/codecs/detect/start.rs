//! Finds where a pattern begins, and in which format, among the words of a post.
//!
//! The rule: text is cut into stretches at line ends and code tags, and the pattern begins at the
//! first stretch that is a header or cells. The comments above it belong to it, and the rest is prose.
//! Rows and coordinates could be prose themselves, so after prose they need a second row or a comment
//! that announces them.

use lifescope_core::warning::{Warning, WarningKind};

use super::classify::{Stretch, classify, is_comment, is_header, looks_like_cells};
use crate::codecs::carried_rule::{begins_a_rule, read_rule};
use crate::codecs::{Format, plaintext, rle};
use crate::fault::{Fault, Parsed, malformed};
use crate::lines::{Lines, excerpt, starts_with_in_any_case, unquoted};
use crate::tags::CodeBlock;
use crate::{CarriedRule, Metadata};

/// Rows that have shown no spaces in this many bytes are not looked at further before reading them.
const ENOUGH_ROWS: usize = 1 << 20;
/// Only this many comments and the last are searched for a mark of the Life formats, which keeps the search linear.
const MAX_SEARCHED_COMMENTS: usize = 100;

pub(crate) struct Beginning {
    pub format: Format,
    /// The header or the cells begin on the line with this number.
    pub line: u64,
    /// This has what is known of the pattern from the text before it.
    pub metadata: Metadata,
    pub rules: Vec<CarriedRule>,
    pub passed: Passed,
}

/// The search ends with this if the text runs out.
pub(crate) struct NoPattern {
    pub passed: Passed,
    pub rule_count: usize,
    fault: Fault,
}

/// What the search has passed over.
#[derive(Default)]
pub(crate) struct Passed {
    /// These are the lines before the first code tag, apart from rules and the comments of a pattern.
    pub notes: Vec<String>,
    pub has_more_than_notes: bool,
    /// This is the number of the first line that looks like cells.
    cells_line: Option<u64>,
}

impl Passed {
    pub fn warning(&self) -> Option<Warning> {
        let line = self.cells_line?;
        Some(
            WarningKind::LineIgnored
                .saying(format!("Line {line} looks like cells, but stands apart from the pattern and is left out.")),
        )
    }
}

/// Passes over prose, and leaves `lines` to begin with the pattern's comments.
pub(crate) fn find_pattern(lines: &mut Lines) -> Parsed<Beginning> {
    Finder::default().run(lines)?.map_err(|none| none.fault)
}

/// Does the same in what follows a pattern.
pub(crate) fn find_next_pattern(lines: &mut Lines) -> Parsed<Result<Beginning, NoPattern>> {
    match (Finder { has_prose: true, ..Finder::default() }).run(lines) {
        // What cannot be searched is no fault of the pattern before it.
        Err(fault @ Fault::Malformed(_)) => Ok(Err(NoPattern {
            passed: Passed { has_more_than_notes: true, ..Passed::default() },
            rule_count: 0,
            fault,
        })),
        other => other,
    }
}

/// The search ends with this in the stretch that settles the format.
struct Found {
    format: Format,
    /// Reading goes on from this byte of the stretch.
    resume_at: usize,
}

#[derive(Default)]
struct Finder {
    block: CodeBlock,
    has_prose: bool,
    /// If no pattern is found, the message quotes this number and start of the first line of prose.
    first_prose: Option<(u64, String)>,
    /// These comments have come since the last tag.
    comments: Vec<String>,
    /// This is true while no prose has come since the last comment.
    follows_comments: bool,
    /// This is true if the latest prose ends with a colon.
    follows_label: bool,
    /// The latest rows are kept as they are indented, each with a line feed.
    rows: String,
    first_row_line: u64,
    live_rows: usize,
    /// Once the rows are known to be the pattern, more are gathered to see what spaces mean in them.
    rows_are_pattern: bool,
    /// A row on this line was taken for prose, and only blank lines have come since.
    doubtful_line: Option<u64>,
    /// The latest prose looked like cells, and was on this line.
    damaged_line: Option<(u64, String)>,
    rows_have_dots: bool,
    has_passed_a_tag: bool,
    rules: Vec<CarriedRule>,
    passed: Passed,
}

impl Finder {
    fn run(mut self, lines: &mut Lines) -> Parsed<Result<Beginning, NoPattern>> {
        while lines.advance_in_preamble()? {
            if lines.continued {
                self.passed.has_more_than_notes = true;
                continue;
            }
            let line = lines.untrimmed_text();
            refuse_lookalikes(unquoted(&line))?;
            self.block.begin_line();
            let mut text = line.as_str();
            loop {
                let block_of_stretch = self.block;
                let (stretch, after_tag) = self.block.split_at_tag(text, is_comment(unquoted(text)));
                if begins_a_rule(unquoted(stretch)) && after_tag.is_none() && self.live_rows < 2 {
                    self.pass_rule(read_rule(lines, unquoted(stretch))?);
                    break;
                }
                if let Some(found) = self.look_at(stretch, lines.number, after_tag.is_some()) {
                    let rest = &text[found.resume_at..];
                    return self.begin(lines, found.format, rest, block_of_stretch).map(Ok);
                }
                self.take_note(unquoted(stretch));
                let Some(after_tag) = after_tag else { break };
                self.pass_tag();
                text = after_tag;
            }
        }
        self.finish_at_end_of_text(lines)
    }

    fn take_note(&mut self, text: &str) {
        if self.has_passed_a_tag {
            self.passed.has_more_than_notes |= !text.is_empty();
        } else if !text.is_empty() {
            self.passed.notes.push(text.into());
        }
    }

    fn pass_rule(&mut self, rule: CarriedRule) {
        self.rules.push(rule);
        self.drop_rows();
        self.has_prose = true;
    }

    /// Forgets what came before a tag, since that is no part of a pattern after it.
    fn pass_tag(&mut self) {
        self.comments.clear();
        self.drop_rows();
        self.doubtful_line = None;
        self.has_passed_a_tag = true;
    }

    /// When the text runs out, the pattern is the rows gathered, or an empty one that comments announce.
    fn finish_at_end_of_text(mut self, lines: &mut Lines) -> Parsed<Result<Beginning, NoPattern>> {
        let has_rows = self.rows_are_pattern && (self.live_rows > 0 || !self.has_prose);
        if has_rows || (self.is_announced() && !self.has_prose) {
            let block = self.block;
            let format = self.format_of_rows();
            return self.begin(lines, format, "", block).map(Ok);
        }
        if let Some(rle) = self.split_rle_from_comments() {
            let block = self.block;
            return self.begin(lines, Format::Rle, &rle, block).map(Ok);
        }
        self.drop_rows();
        self.passed.cells_line = self.passed.cells_line.or(self.doubtful_line.filter(|_| self.follows_label));
        let fault = match self.first_prose {
            _ if !self.rules.is_empty() => {
                lines.number = 0;
                malformed!("this is a rule file, not a pattern: name its rule, or open it in the window to install it")
            }
            Some((number, prose)) => {
                lines.number = number;
                malformed!("expected a pattern, found '{prose}'")
            }
            None => malformed!("there is no pattern in it"),
        };
        for note in &mut self.passed.notes {
            *note = note.strip_prefix("#C ").unwrap_or(note).into();
        }
        Ok(Err(NoPattern { passed: self.passed, rule_count: self.rules.len(), fault }))
    }

    /// RLE that has lost its line breaks reads as one comment. This parts its comments again, and returns the rest.
    fn split_rle_from_comments(&mut self) -> Option<String> {
        let start = rle::start_in(self.comments.last()?, true).filter(|_| !self.has_prose)?;
        let mut comments = self.comments.pop()?;
        let rle = comments.split_off(start);
        self.comments.extend(comments.replace(" #", "\n#").lines().map(String::from));
        Some(rle)
    }

    /// Takes the next stretch into account, and returns `None` if the search goes on.
    fn look_at(&mut self, stretch: &str, line: u64, ends_at_tag: bool) -> Option<Found> {
        let text = unquoted(stretch);
        let kind = classify(text, self.has_prose);
        if let Stretch::Row = kind {
            self.weigh_row(text);
        }
        // Dots alone are an ellipsis, if anything but rows follows them.
        if self.live_rows == 0 && (ends_at_tag || matches!(kind, Stretch::Prose | Stretch::Start(..))) {
            self.rows_are_pattern = false;
        }
        if self.rows_are_pattern {
            return match kind {
                Stretch::Row | Stretch::Blank | Stretch::Comment => self.gather(stretch, line, ends_at_tag),
                _ => Some(Found { format: self.format_of_rows(), resume_at: 0 }),
            };
        }
        match kind {
            Stretch::Row => self.add_row(stretch, line),
            Stretch::Blank => self.drop_rows(),
            Stretch::Comment => self.add_comment(text),
            Stretch::Coordinates if self.expects_cells() => {
                return Some(Found { format: Format::Life106, resume_at: 0 });
            }
            Stretch::Start(format, start) => {
                self.drop_rows();
                let indentation = stretch.trim_end().len() - text.len();
                return Some(Found { format, resume_at: indentation + start });
            }
            Stretch::Coordinates => self.pass_prose(text, line, true),
            Stretch::Prose => self.pass_prose(text, line, looks_like_cells(text)),
        }
        None
    }

    /// Decides whether, with this row, the rows are the pattern and not prose.
    fn weigh_row(&mut self, row: &str) {
        if plaintext::has_live_cells(row) {
            self.live_rows += 1;
        }
        if self.expects_cells() || self.live_rows >= 2 {
            self.rows_are_pattern = true;
        }
    }

    /// Adds to rows that are known to be the pattern, until it is clear what spaces mean in them.
    fn gather(&mut self, stretch: &str, line: u64, ends_at_tag: bool) -> Option<Found> {
        self.rows_have_dots |= unquoted(stretch).contains('.');
        let is_long = stretch.len() + self.rows.len() >= ENOUGH_ROWS;
        let is_settled = (self.rows_have_dots && self.live_rows > 0) || (is_long && !self.rows.contains(' '));
        self.add_row(stretch, line);
        if !is_settled && !ends_at_tag {
            return None;
        }
        // Reading goes on directly after this row, so its line feed is taken back.
        self.rows.pop();
        Some(Found { format: self.format_of_rows(), resume_at: stretch.len() })
    }

    fn add_comment(&mut self, comment: &str) {
        self.drop_rows();
        self.comments.push(comment.into());
        let may_be_markdown_heading = comment.trim_start_matches('#').starts_with(' ');
        if may_be_markdown_heading {
            self.has_prose = true;
        }
        self.follows_comments = true;
    }

    fn pass_prose(&mut self, prose: &str, line: u64, may_be_cells: bool) {
        self.drop_rows();
        if may_be_cells {
            self.passed.cells_line.get_or_insert(line);
            self.damaged_line = Some((line, excerpt(prose.as_bytes())));
        }
        if self.first_prose.is_none() {
            self.first_prose = Some((line, excerpt(prose.as_bytes())));
        }
        self.has_prose = true;
        self.follows_comments = false;
        self.follows_label = prose.ends_with(':');
        self.doubtful_line = None;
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
        if self.rows.lines().any(|row| looks_like_cells(unquoted(row))) {
            self.passed.cells_line.get_or_insert(self.first_row_line);
        }
        self.rows.clear();
        self.live_rows = 0;
        self.rows_are_pattern = false;
        self.rows_have_dots = false;
    }

    /// Tells whether a single row or pair of coordinates here is enough to begin a pattern.
    fn expects_cells(&self) -> bool {
        !self.has_prose || self.is_announced()
    }

    /// Tells whether the comments directly above are those of a format that has rows or coordinates.
    fn is_announced(&self) -> bool {
        let Some(last) = self.comments.last() else { return false };
        self.follows_comments && (last.starts_with('!') || self.life_version().is_some())
    }

    fn life_version(&self) -> Option<Format> {
        let mut comments = self.comments.iter().take(MAX_SEARCHED_COMMENTS).chain(self.comments.last());
        let marker = comments.find(|comment| marks_life_format(comment))?;
        Some(if marker.ends_with("1.06") { Format::Life106 } else { Format::Life105 })
    }

    fn format_of_rows(&self) -> Format {
        self.life_version().unwrap_or(Format::Plaintext)
    }

    /// Sets `lines` to read the comments, any rows gathered, and `rest`, which is what is left of the current line.
    fn begin(mut self, lines: &mut Lines, format: Format, rest: &str, block: CodeBlock) -> Parsed<Beginning> {
        let line = if self.rows.is_empty() { lines.number } else { self.first_row_line };
        let begins_with_cells = !self.rows.is_empty() || !is_header(unquoted(rest));
        if let Some((damaged, text)) =
            self.damaged_line.as_ref().filter(|(damaged, _)| begins_with_cells && damaged + 1 == line)
        {
            lines.number = *damaged;
            return Err(malformed!("'{text}' is damaged, or is not the kind of cells that follow it"));
        }
        self.passed.cells_line = self.passed.cells_line.or(self.doubtful_line);
        let mut metadata = Metadata { warnings: Vec::from_iter(self.passed.warning()), ..Metadata::default() };
        let comments = self.comments_for(format);
        let has_words_before = self.first_prose.is_some() || self.has_passed_a_tag || self.passed.cells_line.is_some();
        if has_words_before || comments.len() < self.comments.len() {
            metadata.leave_out("text around the pattern");
        }
        let first_line = line.saturating_sub(comments.len() as u64);
        let mut text = String::new();
        for comment in comments {
            text.extend([comment, "\n"]);
        }
        match plaintext::with_dots_for_spaces(&self.rows) {
            Some(dotted) => {
                metadata
                    .warn(WarningKind::SpacesAsCells, "The rows have no dots, so their spaces are read as dead cells.");
                text += &dotted;
            }
            None => text += &self.rows,
        }
        text += rest;
        lines.begin_pattern(first_line, text, block);
        self.passed.notes.retain(|note| !is_comment(note) && !plaintext::is_row(note));
        Ok(Beginning { format, line, metadata, rules: self.rules, passed: self.passed })
    }

    /// Returns those of the comments above that belong to a pattern in `format`.
    fn comments_for(&self, format: Format) -> Vec<&str> {
        let takes_comments = match format {
            Format::Macrocell | Format::MCell | Format::Apgcode | Format::SoupAddress => false,
            Format::Picture | Format::Snapshot => false,
            // RLE files often have stray lines, so their comments count even with prose in between.
            Format::Rle => true,
            Format::Plaintext | Format::Life105 | Format::Life106 => self.follows_comments,
        };
        if !takes_comments {
            return Vec::new();
        }
        let marker = if format == Format::Plaintext { '!' } else { '#' };
        self.comments.iter().map(String::as_str).filter(|comment| comment.starts_with(marker)).collect()
    }
}

fn marks_life_format(comment: &str) -> bool {
    let first_word = comment.split(' ').next().unwrap_or_default();
    first_word.eq_ignore_ascii_case("#life") || first_word.eq_ignore_ascii_case("#p")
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
