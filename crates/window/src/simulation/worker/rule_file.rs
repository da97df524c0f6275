//! Reads the rule's file again when it changes, for someone who is editing it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use lifescope_core::error::{Result, invalid};
use lifescope_core::grid::Rect;
use lifescope_core::platform::fs;
use lifescope_core::rule::Rule;
use lifescope_formats::{RuleLibrary, read_rules_in};
use web_time::{Instant, SystemTime};

use super::Worker;
use crate::simulation::Reply;
use crate::simulation::backup::Backup;
use crate::storage::RuleCopy;

const INTERVAL: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub(super) struct WatchedFile {
    path: PathBuf,
    rule_name: String,
    /// A file that the user has opened has this copy among their own rules, which is to stay the same as it.
    installed: Option<RuleCopy>,
    /// The file had this time and this length when it was last looked at.
    version: Option<(SystemTime, u64)>,
    pub next_look: Instant,
}

fn version_of(path: &Path) -> Option<(SystemTime, u64)> {
    let file = fs::metadata(path).ok()?;
    Some((file.modified().ok()?, file.len()))
}

impl Worker {
    /// A file comes before the rule in use, which may be an older version of it.
    pub(super) fn find_rule(&mut self, name: &str) -> Result<()> {
        if let Some(file) =
            self.rule_file.as_ref().filter(|file| file.rule_name == name.trim() && file.version.is_some())
        {
            return self.take_rule_again(read_rule(file)?);
        }
        let rules = self.simulator.read_options().rules;
        let known = rules.known.clone().filter(|_| rules.file_of(name.trim()).is_none());
        self.set_rule(RuleLibrary { known, ..rules }.find(name)?)
    }

    /// To be called when the rule may have changed.
    pub(super) fn watch_the_rules_file(&mut self) {
        let rule = self.simulator.rule();
        let name = rule.to_string();
        self.rule_file.take_if(|file| file.rule_name != name);
        if self.rule_file.is_none()
            && rule.definition().is_some()
            && let Some(path) = self.simulator.read_options().rules.file_of(&name)
        {
            self.watch(path, None);
        }
    }

    /// In a browser, no file changes behind the page's back.
    pub(super) fn watch(&mut self, path: PathBuf, installed: Option<RuleCopy>) {
        self.take_lines_from(&path);
        if !cfg!(target_family = "wasm") {
            let rule_name = self.simulator.rule().to_string();
            self.rule_file = Some(WatchedFile {
                version: version_of(&path),
                path,
                rule_name,
                installed,
                next_look: Instant::now() + INTERVAL,
            });
        }
    }

    pub(super) fn read_rule_again_if_changed(&mut self) -> Result<()> {
        let Some(file) = self.rule_file.as_mut().filter(|file| file.next_look <= Instant::now()) else { return Ok(()) };
        file.next_look = Instant::now() + INTERVAL;
        let version = version_of(&file.path);
        // An editor may take the file away for a moment as it saves.
        if std::mem::replace(&mut file.version, version) == version || version.is_none() {
            return Ok(());
        }
        let name = fs::name_for_user(&file.path);
        let (rule, text) = read_rule(file)?;
        self.finish_stepping()?;
        self.keep_safe(Backup::flush_drawing);
        if self.would_lose_cells_under(&rule)? {
            return Err(invalid!(
                "{name} now lacks states that some cells are in, so the rule is as before. To lose them, enter its name under Rule"
            ));
        }
        self.take_rule_again((rule, text))
    }

    fn would_lose_cells_under(&mut self, rule: &Rule) -> Result<bool> {
        let Some(new_states) = self.simulator.rule().states_under(rule) else { return Ok(false) };
        let cells = self.simulator.selection(Rect::EVERYTHING)?;
        Ok(cells.with_states(&new_states)?.population() < cells.population())
    }

    fn take_rule_again(&mut self, (rule, text): (Rule, String)) -> Result<()> {
        let Some(file) = self.rule_file.clone() else { return Ok(()) };
        self.set_rule(rule)?;
        self.outbox.send(Reply::Notice(format!("Read {} again.", fs::name_for_user(&file.path))));
        self.take_lines_from(&file.path);
        let copy = file.installed.filter(RuleCopy::is_untouched);
        let installed = copy.map(|copy| RuleCopy::write(copy.path, text)).transpose()?;
        self.rule_file = Some(WatchedFile { installed, ..file });
        Ok(())
    }

    /// A cell that is pointed at names its line as this file counts them.
    fn take_lines_from(&mut self, path: &Path) {
        self.reporter.set_rule_text(fs::read(path).ok().map(|bytes| String::from_utf8_lossy(&bytes).into()));
    }
}

/// Returns the rule with its text.
fn read_rule(WatchedFile { path, rule_name, .. }: &WatchedFile) -> Result<(Rule, String)> {
    let found = read_rules_in(path)?.into_iter().find(|(rule, _)| rule.to_string() == *rule_name);
    found.ok_or_else(|| invalid!("{} no longer has the rule {rule_name}", path.display()))
}
