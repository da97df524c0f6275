//! The user's own presets: a snapshot each, with the name inside, so that any name will do.

use std::path::{Path, PathBuf};

use lifescope_core::error::{Error, Result};
use lifescope_core::grid::{CellData, Topology};
use lifescope_core::platform::fs;
use lifescope_core::rule::Rule;
use lifescope_formats::{Header, Metadata, Reader};
use lifescope_simulator::edit::{Sketch, Stencil};

use super::{Storage, fresh_snapshot_in, make_folder_for, snapshots_in, write_snapshot};

#[derive(Clone, Debug, PartialEq)]
pub struct OwnPreset {
    pub path: PathBuf,
    pub name: String,
    pub rule: Rule,
    pub thumbnail: Sketch,
}

#[derive(Clone, Debug, PartialEq)]
pub struct NewPreset {
    pub name: String,
    pub rule: Rule,
    pub topology: Topology,
    pub generation: u64,
    pub cells: CellData,
}

impl Storage {
    /// Lists the presets, oldest first. One that cannot be read is an error in its place.
    pub(super) fn presets(&self) -> Vec<Result<OwnPreset>> {
        let describe = |path: PathBuf| {
            let NewPreset { name, rule, cells, .. } = read(&path)?;
            Ok(OwnPreset {
                path,
                name,
                rule,
                thumbnail: Stencil::around(&cells)?.map(|stencil| stencil.sketch.clone()).unwrap_or_default(),
            })
        };
        snapshots_in(&self.presets_folder()).into_iter().map(describe).collect()
    }

    pub(super) fn add_preset(&self, preset: NewPreset) -> Result<()> {
        write(&fresh_snapshot_in(&self.presets_folder()), preset)
    }

    pub(super) fn rename_preset(&self, path: &Path, name: String) -> Result<()> {
        write(path, NewPreset { name, ..read(path)? })
    }

    /// Moves a preset to a folder from which it can still be opened, and returns where it now is.
    pub(super) fn delete_preset(&self, path: &Path) -> Result<PathBuf> {
        let name = path.file_name().unwrap_or_default();
        let new_path = fs::bin_of(&self.presets_folder()).join(name);
        make_folder_for(&new_path)?;
        fs::rename(path, &new_path).map_err(|cause| Error::cannot_write(&new_path, &cause))?;
        Ok(new_path)
    }

    fn presets_folder(&self) -> PathBuf {
        self.data.join("presets")
    }
}

fn read(path: &Path) -> Result<NewPreset> {
    let reader = Reader::open(path)?;
    let name = reader.header.metadata.name.clone().unwrap_or_else(|| "Unnamed".into());
    let rule = reader.rule()?;
    let topology = reader.topology()?;
    let generation = reader.header.generation;
    let (cells, _) = reader.read_all()?;
    Ok(NewPreset { name, rule, topology, generation, cells })
}

fn write(path: &Path, NewPreset { name, rule, topology, generation, cells }: NewPreset) -> Result<()> {
    let metadata = Metadata { name: Some(name), ..Metadata::default() };
    let header = Header::new(metadata, &rule, topology, generation, None);
    write_snapshot(path, &header, [cells])
}
