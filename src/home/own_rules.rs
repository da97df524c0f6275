//! Installs rule files in the user's own folder, where every pattern finds them.

use std::path::{Path, PathBuf};

use super::{Home, first_free, make_folder_for};
use crate::atomic_file::write_atomically;
use crate::error::{Result, invalid};
use crate::pattern::{RuleLibrary, read_rule_file};
use crate::platform::files;
use crate::rule::Rule;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct InstalledRule {
    pub rule: Rule,
    pub path: PathBuf,
    /// Another rule had the same name, and has been moved here.
    pub set_aside: Option<PathBuf>,
}

impl Home {
    /// A file that does not compile is not installed.
    pub(super) fn install_rule(&self, file: &Path) -> Result<InstalledRule> {
        let (rule, text) = read_rule_file(file)?;
        if !RuleLibrary::may_need_a_file(&rule.to_string()) {
            return Err(invalid!(
                "{}: {rule} already means a rule that needs no file, so give it another name",
                file.display()
            ));
        }
        let path = self.rules.join(format!("{rule}.rule"));
        make_folder_for(&path)?;
        let other_rule = files::read(&path).ok().filter(|old| old != text.as_bytes());
        let set_aside = other_rule.map(|old| keep_beside(&path, &old)).transpose()?;
        write_atomically(&path, |out| Ok(out.write_all(text.as_bytes())?))?;
        Ok(InstalledRule { rule, path, set_aside })
    }
}

fn keep_beside(path: &Path, old_text: &[u8]) -> Result<PathBuf> {
    let aside = first_free(|number| path.with_extension(format!("rule.old-{number}")));
    write_atomically(&aside, |out| Ok(out.write_all(old_text)?))?;
    Ok(aside)
}
