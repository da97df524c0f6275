//! Installs rule files in the user's own folder, where every pattern finds them.

use std::path::{Path, PathBuf};

use lifescope_core::error::{Result, invalid};
use lifescope_core::files::write_atomically;
use lifescope_core::platform::fs;
use lifescope_core::rule::{Rule, RuleFile};
use lifescope_formats::{RuleLibrary, read_rules_in};

use super::{Storage, first_free, make_folder_for};

#[derive(Clone, Debug, PartialEq)]
pub struct InstalledRule {
    pub rule: Rule,
    pub copy: RuleCopy,
    /// It has come from this file.
    pub original: PathBuf,
    /// Another rule had the same name, and has been moved here.
    pub set_aside: Option<PathBuf>,
}

/// A file among the user's own rules, and what was written to it.
#[derive(Clone, Debug, PartialEq)]
pub struct RuleCopy {
    pub path: PathBuf,
    text: String,
}

impl RuleCopy {
    /// The user may have edited it since, or installed another rule of its name.
    pub(crate) fn is_untouched(&self) -> bool {
        fs::read(&self.path).is_ok_and(|stored| stored == self.text.as_bytes())
    }

    pub(crate) fn write(path: PathBuf, text: String) -> Result<Self> {
        write_atomically(&path, |out| Ok(out.write_all(text.as_bytes())?))?;
        Ok(Self { path, text })
    }
}

impl Storage {
    /// Installs a rule file, or those in a zip file. If one does not compile, none is installed.
    pub(super) fn install_rules(&self, file: &Path) -> Result<Vec<InstalledRule>> {
        read_rules_in(file)?.into_iter().map(|(rule, text)| self.install_rule(rule, &text, file)).collect()
    }

    fn install_rule(&self, rule: Rule, text: &str, file: &Path) -> Result<InstalledRule> {
        // An installed table called Life would slow down every pattern that names it.
        if !RuleLibrary::may_need_a_file(&rule.to_string()) || rule.to_string().parse() == Ok(Rule::LIFE) {
            return Err(invalid!(
                "{}: {rule} already means a rule that needs no file, so give it another name",
                file.display()
            ));
        }
        let path = self.rules.join(format!("{}.rule", RuleFile::file_stem(&rule.to_string())));
        make_folder_for(&path)?;
        let other_rule = fs::read(&path).ok().filter(|old| old != text.as_bytes());
        let set_aside = other_rule.map(|old| keep_beside(&path, &old)).transpose()?;
        Ok(InstalledRule { rule, copy: RuleCopy::write(path, text.into())?, original: file.into(), set_aside })
    }
}

fn keep_beside(path: &Path, old_text: &[u8]) -> Result<PathBuf> {
    let aside = first_free(|number| path.with_extension(format!("rule.old-{number}")));
    write_atomically(&aside, |out| Ok(out.write_all(old_text)?))?;
    Ok(aside)
}
