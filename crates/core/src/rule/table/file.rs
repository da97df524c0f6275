//! Splits a rule file into its sections, and makes a rule of them.

use super::{Fault, Legend, Lookup, RuleLine, TableRule, compiling, nodes, transitions};
use crate::error::{Error, Result};
use crate::rule::Rule;

/// Golly's limit for a rule's name is higher, but no file's name can be.
const MAX_NAME_BYTES: usize = 250;

pub struct RuleFile<'a> {
    /// Messages call the file this.
    origin: &'a str,
    name: Option<&'a str>,
    /// Each section has its heading, such as `@TABLE`, and its lines that are not blank.
    sections: Vec<(&'a str, Vec<RuleLine<'a>>)>,
}

impl<'a> RuleFile<'a> {
    /// `text` begins on the line with the number `first_line`. Its lines may end in any way.
    pub fn parse(origin: &'a str, text: &'a str, first_line: u64) -> Self {
        let mut file = Self { origin, name: None, sections: vec![("", Vec::new())] };
        let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
        for (number, line) in (first_line..).zip(lines) {
            let text = line.split('#').next().unwrap_or_default().trim();
            if text.starts_with('@') {
                let (heading, name) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
                if heading == "@RULE" && file.name.is_some() {
                    break;
                } else if heading == "@RULE" {
                    file.name = name.split_whitespace().next();
                }
                file.sections.push((heading, Vec::new()));
            } else if let Some((_, lines)) = file.sections.last_mut().filter(|_| !text.is_empty()) {
                lines.push(RuleLine { number, text });
            }
        }
        file
    }

    /// Reads a `.table` or a `.tree` file, which is one section without its `heading`.
    pub fn parse_section(origin: &'a str, text: &'a str, heading: &'a str) -> Self {
        let mut file = Self::parse(origin, text, 1);
        file.sections[0].0 = heading;
        file
    }

    pub fn name(&self) -> Option<&'a str> {
        self.name
    }

    #[must_use]
    pub fn named(self, name: &'a str) -> Self {
        Self { name: Some(name), ..self }
    }

    /// Some files give only colours and icons to a rule that is built in.
    pub fn has_behaviour(&self) -> bool {
        self.behaviour().is_some()
    }

    pub fn has_colours(&self) -> bool {
        !self.section("@COLORS").is_empty()
    }

    pub fn take_colours_from(&mut self, other: &Self) {
        self.sections.insert(0, ("@COLORS", other.section("@COLORS").to_vec()));
    }

    /// Returns the name of a rule's file, without its extension. As in Golly, a slash becomes an underscore.
    pub fn file_stem(name: &str) -> String {
        name.replace(['/', '\\'], "_")
    }

    /// Tells whether a name can stand in a pattern's header, and gives a file that lies in no other folder.
    pub fn is_valid_name(name: &str) -> bool {
        let is_allowed =
            |letter: char| !letter.is_control() && !letter.is_whitespace() && !r#":*?"<>|#"#.contains(letter);
        (1..=MAX_NAME_BYTES).contains(&name.len()) && !name.starts_with('.') && name.chars().all(is_allowed)
    }

    pub fn compile(&self) -> Result<Rule> {
        self.compile_table().map(Rule::from).map_err(|fault| self.located(fault))
    }

    pub(super) fn compile_table(&self) -> std::result::Result<TableRule, Fault> {
        let name = self.name.ok_or_else(|| "it must begin with @RULE and the rule's name".to_owned())?;
        if !Self::is_valid_name(name) {
            return Err("a rule's name must be fit for a file, without spaces or a colon".to_owned().into());
        }
        let (heading, lines) = self.behaviour().ok_or_else(|| "it has neither a @TABLE nor a @TREE".to_owned())?;
        let (lookup, is_hexagonal) = compile_section(heading, lines)?;

        // The remarks under the name often say whose rule it is.
        let mut definition = format!("@RULE {name}\n");
        definition.extend(self.section("@RULE").iter().flat_map(|line| [line.text, "\n"]));
        for heading in [heading, "@COLORS", "@NAMES"].into_iter().filter(|heading| !self.section(heading).is_empty()) {
            definition.extend([heading, "\n"]);
            definition.extend(self.section(heading).iter().flat_map(|line| [line.text, "\n"]));
        }
        let legend = Legend::parse(self.section("@COLORS"), self.section("@NAMES"), lookup.states());
        Ok(TableRule {
            name: name.to_owned(),
            lookup,
            is_hexagonal,
            legend,
            definition: Some(definition),
            plain: None,
            bookkeeping: None,
        })
    }

    pub(super) fn behaviour(&self) -> Option<&(&'a str, Vec<RuleLine<'a>>)> {
        self.sections.iter().find(|(heading, _)| ["@TABLE", "@TREE"].contains(heading))
    }

    fn section(&self, wanted: &str) -> &[RuleLine<'a>] {
        self.sections.iter().find(|(heading, _)| *heading == wanted).map_or(&[], |(_, lines)| lines)
    }

    fn located(&self, Fault { line, cause }: Fault) -> Error {
        Error::invalid_in(self.origin, line, cause)
    }
}

/// Also returns whether the cells are hexagons.
fn compile_section(heading: &str, lines: &[RuleLine]) -> std::result::Result<(Lookup, bool), Fault> {
    if heading == "@TREE" {
        return Ok((nodes::compile(lines)?, false));
    }
    let table = transitions::parse(lines)?;
    Ok((compiling::compile(&table)?, table.neighbourhood.name == "hexagonal"))
}
