//! What is kept in the user's folders: settings, their own presets and rules, and work to recover.

mod browsing;
mod collection;
mod file_worker;
mod kind_table;
mod own_presets;
mod own_rules;
mod recovery;
mod settings;
mod settings_file;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};

pub use browsing::{Entry, Found, has_an_extension};
pub use collection::{FileSummary, Listing};
pub use file_worker::{FileReply, FileRequest, FileWorker};
pub use kind_table::KindTable;
use lifescope_core::error::{Error, Result};
use lifescope_core::files::write_atomically;
use lifescope_core::grid::CellData;
use lifescope_core::platform::fs;
use lifescope_core::platform::machine::instance_number;
use lifescope_core::sorting::sort_by_key;
use lifescope_formats::{Header, Target, own_rule_folder};
pub use own_presets::{NewPreset, OwnPreset};
pub use own_rules::{InstalledRule, RuleCopy};
pub use recovery::{Orphan, Recovery};
pub use settings::{Section, Settings, StateColour, Tool};
use web_time::SystemTime;

const SNAPSHOT_EXTENSION: &str = "lifescope";

#[derive(Clone, Debug)]
pub struct Storage {
    config: PathBuf,
    data: PathBuf,
    rules: PathBuf,
}

impl Storage {
    /// Finds the platform's folders. They are made when first written to.
    pub fn find() -> Result<Self> {
        let no_home = || Error::file(None, "there is no home folder to keep settings in");
        let config = fs::config_dir().ok_or_else(no_home)?;
        let data = fs::data_dir().ok_or_else(no_home)?;
        let rules = own_rule_folder().ok_or_else(no_home)?;
        Ok(Self { config: config.join("lifescope"), data: data.join("lifescope"), rules })
    }

    /// Keeps everything in one folder.
    pub fn within(folder: &Path) -> Self {
        Self { config: folder.join("config"), data: folder.join("data"), rules: folder.join("rules") }
    }

    fn place_for_a_search(&self) -> Result<PathBuf> {
        let path = first_free(|number| self.data.join(format!("searches/search-{number}.json")));
        make_folder_for(&path).map(|()| path)
    }
}

fn make_folder_for(path: &Path) -> Result<()> {
    let Some(folder) = path.parent() else { return Ok(()) };
    fs::create_dir_all(folder).map_err(|cause| Error::cannot_write(path, &cause))
}

/// Makes a snapshot's name that no other has, in any process. Later ones sort after earlier ones.
fn fresh_snapshot_in(folder: &Path) -> PathBuf {
    static COUNT: AtomicU32 = AtomicU32::new(0);
    let millis = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
    let count = COUNT.fetch_add(1, Ordering::Relaxed);
    folder.join(format!("{millis:014}-{}-{count:04}.{SNAPSHOT_EXTENSION}", instance_number()))
}

/// Lists the snapshots in `folder`, oldest first. A folder that cannot be read has none.
fn snapshots_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths = fs::paths_in(folder);
    paths.retain(|path| path.extension().is_some_and(|extension| extension == SNAPSHOT_EXTENSION));
    sort_by_key(&mut paths, PathBuf::clone);
    paths
}

/// Returns the first of the names with the numbers 1, 2, 3 and so on that no file has.
fn first_free(name_with: impl Fn(u32) -> PathBuf) -> PathBuf {
    (1..).map(name_with).find(|name| fs::metadata(name).is_err()).expect("the numbers do not end")
}

fn write_snapshot(path: &Path, header: &Header, parts: impl IntoIterator<Item = CellData>) -> Result<()> {
    make_folder_for(path)?;
    let target = Target::for_path(path)?;
    write_atomically(path, |file| target.write_contents(file, header, parts.into_iter().collect()))
}
