//! Reads the text of a rule file.

use std::io::{self, Read};
use std::path::Path;

use lifescope_core::error::{Error, Result};
use lifescope_core::platform::fs::File;
use lifescope_core::rule::{Rule, RuleFile};

use super::input::whole_text;

/// A rule file is at most this many bytes long.
pub(super) const MAX_RULE_FILE: u64 = 1 << 25;
/// A rule is looked for with these extensions, in order. The older two are one section without its heading.
pub(super) const EXTENSIONS: [(&str, Option<&str>); 3] =
    [("rule", None), ("table", Some("@TABLE")), ("tree", Some("@TREE"))];

/// A rule file that has been read.
pub(super) struct RuleText {
    /// Messages call it this.
    origin: String,
    text: String,
}

impl RuleText {
    pub fn at(path: &Path) -> Result<Self> {
        Self::read(path.display().to_string(), File::open(path))
    }

    pub fn read(origin: String, input: io::Result<impl Read>) -> Result<Self> {
        match input.and_then(|input| whole_text(input, MAX_RULE_FILE)) {
            Ok(text) => Ok(Self { origin, text }),
            Err(cause) => Err(Error::cannot_read(origin, &cause)),
        }
    }

    /// Returns the rule of the file at `path`, and the text of a `.rule` file that gives it. Without a `@RULE` line it
    /// has the file's name.
    pub fn compile(&self, path: &Path) -> Result<(Rule, String)> {
        let file = self.parse(entry_for(path).and_then(|(_, heading)| heading));
        if file.name().is_some() {
            return Ok((file.compile()?, self.text.clone()));
        }
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let rule = file.named(&name).compile()?;
        let definition = rule.definition().unwrap_or_default().to_owned();
        Ok((rule, definition))
    }

    /// Tells whether it gives a rule colours or icons, and no behaviour.
    pub fn is_only_for_looks(&self) -> bool {
        let file = self.parse(None);
        file.name().is_some() && !file.has_behaviour()
    }

    pub fn parse<'a>(&'a self, heading: Option<&'a str>) -> RuleFile<'a> {
        match heading {
            Some(heading) => RuleFile::parse_section(&self.origin, &self.text, heading),
            None => RuleFile::parse(&self.origin, &self.text, 1),
        }
    }
}

/// Tells by its extension whether a file is a rule file.
pub fn is_rule_file(path: &Path) -> bool {
    entry_for(path).is_some()
}

fn entry_for(path: &Path) -> Option<(&'static str, Option<&'static str>)> {
    EXTENSIONS
        .into_iter()
        .find(|(known, _)| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(known)))
}
