//! Keeps the variant that `lifescope bench --tune` found best, for each adapter and driver.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use lifescope_core::error::{Error, Result};
use lifescope_core::files::write_atomically;
use serde::{Deserialize, Serialize};
use wgpu::AdapterInfo;

use super::Variant;

/// This is raised when the format or the kernel changes, since older measurements then say nothing.
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct StoredTuning {
    version: u32,
    variants: BTreeMap<String, Variant>,
}

pub struct TuningFile {
    path: PathBuf,
}

impl TuningFile {
    /// The one in the user's cache folder.
    pub fn find() -> Result<Self> {
        let cache =
            dirs::cache_dir().ok_or_else(|| Error::file(None, "there is no cache folder to keep the result in"))?;
        Ok(Self::at(cache.join("lifescope").join("tuning.json")))
    }

    pub fn at(path: PathBuf) -> Self {
        Self { path }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The stored variant, unless there is none or it could not have come from a measurement.
    pub(crate) fn variant_for(&self, info: &AdapterInfo) -> Option<Variant> {
        let variant = self.read().remove(&key(info))?;
        let is_sound = Variant::DEPTHS.contains(&variant.depth)
            && (1..=1 << 24).contains(&variant.threads)
            && [16, 32, 64, 128].contains(&variant.workgroup_size)
            && variant.software == Variant::default_for(info).software;
        is_sound.then_some(variant)
    }

    pub fn store(&self, info: &AdapterInfo, variant: Variant) -> Result<()> {
        let mut contents = StoredTuning { version: VERSION, variants: self.read() };
        contents.variants.insert(key(info), variant);
        if let Some(folder) = self.path.parent() {
            std::fs::create_dir_all(folder).map_err(|error| Error::cannot_write(&self.path, &error))?;
        }
        write_atomically(&self.path, |file| {
            Ok(serde_json::to_writer_pretty(file, &contents).map_err(std::io::Error::from)?)
        })
    }

    /// A file that is missing, damaged or of another version leaves every adapter on its defaults.
    fn read(&self) -> BTreeMap<String, Variant> {
        let bytes = std::fs::read(&self.path).unwrap_or_default();
        match serde_json::from_slice(&bytes) {
            Ok(StoredTuning { version: VERSION, variants }) => variants,
            _ => BTreeMap::new(),
        }
    }
}

fn key(info: &AdapterInfo) -> String {
    format!("{} / {:?} / {} {}", info.name, info.backend, info.driver, info.driver_info)
}
