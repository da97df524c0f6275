//! Where rule files and Golly's patterns are kept on this machine, without anyone naming the folder.

use std::cmp::Reverse;
use std::env;
use std::path::{Path, PathBuf};

use lifescope_core::platform::fs;
use lifescope_core::sorting::sort_by_key;

/// Linux distributions and Flatpak put Golly's rules here.
const SYSTEM_FOLDERS: [&str; 3] = [
    "/usr/share/golly/Rules",
    "/usr/local/share/golly/Rules",
    "/var/lib/flatpak/app/io.sourceforge.golly/current/active/files/share/golly/Rules",
];

/// Returns the folder in which the user's own rule files are installed.
pub fn own_rule_folder() -> Option<PathBuf> {
    Some(data_folder()?.join("rules"))
}

/// The folder in which Lifescope keeps the user's data. It may not exist yet.
pub fn data_folder() -> Option<PathBuf> {
    Some(fs::data_dir()?.join("lifescope"))
}

/// Returns the folder in which Golly keeps the rules that its user has added.
pub(super) fn gollys_user_folder() -> Option<PathBuf> {
    let folder =
        if cfg!(target_os = "linux") { dirs::home_dir()?.join(".golly") } else { dirs::data_dir()?.join("Golly") };
    Some(folder.join("Rules"))
}

/// Lists the folders of the rules that came with Golly.
pub(super) fn gollys_rule_folders() -> Vec<PathBuf> {
    let mut folders = Vec::new();
    if cfg!(target_os = "linux") {
        folders.extend(SYSTEM_FOLDERS.map(PathBuf::from));
    }
    folders.extend(unpacked_gollys().into_iter().map(|folder| folder.join("Rules")).filter(|folder| folder.is_dir()));
    folders
}

/// Lists the folders in which an installed Golly keeps its `Rules`, `Patterns` and `Scripts`.
pub fn golly_folders() -> Vec<PathBuf> {
    gollys_rule_folders()
        .into_iter()
        .filter(|rules| rules.is_dir())
        .filter_map(|rules| Some(rules.parent()?.into()))
        .collect()
}

/// Finds the collection of patterns that came with an installed Golly, which lies beside its rules.
pub fn gollys_patterns() -> Option<PathBuf> {
    golly_folders().into_iter().map(|golly| golly.join("Patterns")).find(|patterns| patterns.is_dir())
}

/// Golly's own downloads are folders that hold the program and its rules, and are unpacked anywhere.
fn unpacked_gollys() -> Vec<PathBuf> {
    let on_path = env::var_os("PATH").map_or_else(Vec::new, |path| env::split_paths(&path).collect());
    let has_golly = |folder: &PathBuf| {
        folder.is_absolute() && folder.join("bgolly").with_extension(env::consts::EXE_EXTENSION).is_file()
    };
    let mut found = Vec::from_iter(on_path.into_iter().filter(has_golly));
    let applications = cfg!(target_os = "macos").then(|| PathBuf::from("/Applications"));
    for parent in [applications, env::var_os("ProgramFiles").map(PathBuf::from), dirs::home_dir()].into_iter().flatten()
    {
        found.extend(gollys_within(&parent));
    }
    found
}

/// The names end in the version, so the newest comes first.
fn gollys_within(parent: &Path) -> Vec<PathBuf> {
    let is_golly =
        |path: &PathBuf| path.file_name().unwrap_or_default().to_string_lossy().to_lowercase().starts_with("golly");
    let mut folders = Vec::from_iter(fs::paths_in(parent).into_iter().filter(is_golly));
    sort_by_key(&mut folders, |folder| Reverse(folder.clone()));
    folders
}
