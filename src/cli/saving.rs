//! Writes the result of a run, and keeps it some other way if that fails.

use std::path::{Path, PathBuf};

use lifescope_core::error::{Error, Result};
use lifescope_core::files::Destination;
use lifescope_core::warning::WarningKind;
use lifescope_simulator::Simulator;

use super::output::warn_of;
use super::progress::with_lasting_progress;

/// What has come of saving.
pub(super) struct Saved {
    pub outcome: Result<()>,
    /// Whether Ctrl+C was pressed meanwhile.
    pub was_interrupted: bool,
}

pub(super) fn save_result(simulator: &mut Simulator, path: &Path) -> Saved {
    let (outcome, was_interrupted) = with_lasting_progress("Saving", || simulator.save(path));
    warn_of(simulator.take_notices());
    if !matches!(outcome, Ok(()) | Err(Error::Cancelled | Error::OutputClosed)) {
        save_snapshot_instead(simulator, path);
    }
    Saved { outcome, was_interrupted }
}

/// A snapshot holds any universe, and takes no memory to write. The disk that failed may be full, so others are tried too.
fn save_snapshot_instead(simulator: &mut Simulator, wanted: &Path) {
    let is_file = matches!(Destination::of(wanted), Ok(Destination::File(_)));
    let name = wanted.file_name().filter(|_| is_file).map_or("result".into(), |name| name.to_string_lossy());
    let folders =
        [wanted.parent().filter(|_| is_file).unwrap_or(Path::new("")).into(), PathBuf::new(), std::env::temp_dir()];
    for path in folders.iter().map(|folder| free_name(folder, &name)) {
        match with_lasting_progress("Saving a snapshot", || simulator.save(&path)).0 {
            Ok(()) => {
                let message =
                    format!("The result could not be written as asked, and is in {} instead.", path.display());
                return warn_of([WarningKind::SavedElsewhere.saying(message)]);
            }
            Err(Error::Cancelled) => return,
            Err(_) => {}
        }
    }
}

fn free_name(folder: &Path, name: &str) -> PathBuf {
    let numbered = (2..).map(|number: u64| format!("{name}.{number}.lifescope"));
    let mut paths = [format!("{name}.lifescope")].into_iter().chain(numbered).map(|name| folder.join(name));
    paths.find(|path| path.symlink_metadata().is_err()).expect("the numbers do not end")
}
