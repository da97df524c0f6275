//! Keeps the result of a running search in a file, from which the search can go on after any kind of stop.

use std::path::{Path, PathBuf};
use std::time::Duration;

use lifescope_core::error::{Error, Result, invalid};
use lifescope_core::files::Destination;
use lifescope_core::platform::fs::metadata;

use super::{Haul, HaulFile, SearchOutcome, SearchSpec};

/// The time between two saves begins at this and doubles, so that a short search loses little too.
const FIRST_INTERVAL: Duration = Duration::from_millis(250);

/// Writes the result of a search to a file as it goes. The file always holds a whole result.
pub struct HaulSaver {
    path: PathBuf,
    /// This is by the haul's own time.
    next_save: Duration,
    interval: Duration,
}

impl HaulSaver {
    /// The file is written at least this often.
    pub const LONGEST_INTERVAL: Duration = Duration::from_secs(10);

    /// Also returns the haul to go on from, which is empty if there is no such file yet. Fails if the file is
    /// read-only, or holds anything but a result of this search.
    pub fn open(path: impl Into<PathBuf>, spec: &SearchSpec) -> Result<(Self, Haul)> {
        let path = path.into();
        let name = path.display();
        let destination = Destination::of(&path).map_err(|error| Error::cannot_write(&path, &error))?;
        if !matches!(destination, Destination::File(_)) {
            return Err(invalid!("{name} is no ordinary file, so a search could not go on from it"));
        }
        let haul = stored_at(&path, spec)?;
        Ok((Self { path, next_save: haul.time, interval: FIRST_INTERVAL }, haul))
    }

    /// Writes the file if it is time to. With an `outcome`, the file also names the hardware.
    pub fn save_if_due(&mut self, haul: &Haul, outcome: Option<&SearchOutcome>) -> Result<()> {
        if haul.time < self.next_save {
            return Ok(());
        }
        self.next_save = haul.time.saturating_add(self.interval);
        self.interval = (2 * self.interval).min(Self::LONGEST_INTERVAL);
        self.save(haul, outcome)
    }

    /// Writes the file now, unless something else has changed it.
    pub fn save(&self, haul: &Haul, outcome: Option<&SearchOutcome>) -> Result<()> {
        haul.check_may_replace(&self.path)?;
        HaulFile::new(haul, outcome).save(&self.path)
    }
}

#[doc(hidden)]
impl Haul {
    /// Fails if the file holds anything that this lacks, as when another search has written to it.
    pub fn check_may_replace(&self, path: &Path) -> Result<()> {
        let stored = stored_at(path, &self.spec)?;
        if stored.ranges().iter().all(|soups| self.missing(soups.clone()).is_empty()) {
            return Ok(());
        }
        Err(invalid!("{} was left alone, since another search has written other soups to it", path.display()))
    }
}

/// A file that is missing or empty holds no soups.
fn stored_at(path: &Path, spec: &SearchSpec) -> Result<Haul> {
    let is_new = metadata(path).map_or(true, |metadata| metadata.len() == 0);
    let haul = if is_new { Haul::new(spec.clone()) } else { Haul::open(path)? };
    haul.check_is_of(spec).map_err(|cause| invalid!("cannot go on with {}: {cause}", path.display()))?;
    Ok(haul)
}
