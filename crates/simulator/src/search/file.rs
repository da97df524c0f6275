//! The result of a search as it is stored in JSON. Scripts depend on its keys.

use std::io::BufReader;
use std::path::Path;
use std::time::Duration;

use lifescope_core::error::{Error, Result, invalid};
use lifescope_core::files::write_atomically;
use lifescope_core::platform::fs::File;
use lifescope_core::text::decoded;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Find, Haul, Lifespan, SearchOutcome, SearchSpec};
use crate::census::{Motion, Stepper, canonical_code, is_rare, name_of};

/// Version 1 has only the first seed of each object, and nothing of how it moves.
const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
pub struct HaulFile {
    version: u32,
    root: String,
    symmetry: String,
    rule: String,
    soups: u64,
    ranges: Vec<SoupRange>,
    seconds: f64,
    soups_per_second: f64,
    #[serde(flatten)]
    hardware: Option<Hardware>,
    objects: Vec<Object>,
    unsettled: Unsettled,
    longest_lived: Vec<LongLived>,
}

#[derive(Serialize, Deserialize)]
struct SoupRange {
    first: u64,
    soups: u64,
}

#[derive(Serialize, Deserialize)]
struct Hardware {
    engine: String,
    adapter: Option<String>,
    /// The threads could count this many soups a second, if the engine kept up with them.
    host_soups_per_second: f64,
    #[serde(skip_deserializing)]
    gpu: Option<Value>,
}

#[derive(Serialize, Deserialize)]
struct Object {
    apgcode: String,
    name: Option<String>,
    count: u64,
    seed: String,
    rare: bool,
    #[serde(default)]
    seeds: Vec<String>,
    #[serde(flatten, skip_deserializing)]
    motion: Motion,
}

#[derive(Serialize, Deserialize)]
struct Unsettled {
    soups: u64,
    seed: Option<String>,
    #[serde(default)]
    seeds: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct LongLived {
    seed: String,
    lifespan: u64,
}

impl HaulFile {
    /// There is an outcome unless the haul has been merged.
    pub fn new(haul: &Haul, outcome: Option<&SearchOutcome>) -> Self {
        let spec = &haul.spec;
        let seed = |soup: u64| spec.seed(soup).text;
        let seeds = |find: &Find| Vec::from_iter(find.soups().iter().map(|&soup| seed(soup)));
        let total = haul.total();
        let stepper = Stepper::new(&spec.rule).ok();
        let object = |(apgcode, find): (&str, &Find)| Object {
            apgcode: apgcode.into(),
            name: name_of(apgcode, &spec.rule).map(String::from),
            count: find.count,
            seed: seed(find.first_soup()),
            seeds: seeds(find),
            motion: stepper.as_ref().map(|stepper| Motion::of(apgcode, stepper)).unwrap_or_default(),
            rare: is_rare(apgcode, &spec.rule, find.count, total),
        };
        Self {
            version: VERSION,
            root: spec.root.clone(),
            symmetry: spec.symmetry.to_string(),
            rule: spec.rule.to_string(),
            soups: haul.soups(),
            ranges: haul
                .ranges()
                .iter()
                .map(|range| SoupRange { first: range.start, soups: range.end - range.start })
                .collect(),
            seconds: haul.time.as_secs_f64(),
            soups_per_second: haul.soups_per_second(),
            hardware: outcome.map(|outcome| Hardware {
                engine: outcome.engine.into(),
                adapter: (outcome.engine == "gpu").then(|| outcome.hardware.clone()),
                host_soups_per_second: outcome.host_soups_per_second(),
                gpu: outcome.gpu.map(|gpu| gpu.to_json()),
            }),
            objects: haul.objects().into_iter().map(object).collect(),
            unsettled: Unsettled {
                soups: haul.unsettled().map_or(0, |find| find.count),
                seed: haul.unsettled().map(|find| seed(find.first_soup())),
                seeds: haul.unsettled().map(seeds).unwrap_or_default(),
            },
            longest_lived: haul
                .longest_lived()
                .iter()
                .map(|life| LongLived { seed: seed(life.soup), lifespan: life.generations })
                .collect(),
        }
    }

    pub(super) fn save(&self, path: &Path) -> Result<()> {
        write_atomically(path, |file| Ok(writeln!(file, "{}", serde_json::to_string(self).expect("it is an object"))?))
    }

    fn into_haul(self) -> Result<Haul> {
        if !(1..=VERSION).contains(&self.version) {
            return Err(invalid!("it has version {}, and this program reads up to version {VERSION}", self.version));
        }
        let number_of = |seed: &str| {
            let number = seed.strip_prefix(&self.root).and_then(|number| number.parse().ok());
            number.ok_or_else(|| invalid!("the seed '{}' is not its root and a number", seed.escape_debug()))
        };
        let numbers_of = |first: &String, seeds: &[String]| -> Result<Vec<u64>> {
            [first].into_iter().chain(seeds).map(|seed| number_of(seed)).collect()
        };
        let spec = SearchSpec { root: self.root.clone(), symmetry: self.symmetry.parse()?, rule: self.rule.parse()? };
        let mut haul = Haul::new(spec);
        for SoupRange { first, soups } in self.ranges {
            haul.add_range(first..first.checked_add(soups).ok_or_else(|| invalid!("its soups go past 2^64 - 1"))?)?;
        }
        // Version 1 has a code for each third of a turn that an object of hexagons lay in.
        let has_old_codes = self.version == 1 && haul.spec.rule.is_hexagonal();
        let stepper = has_old_codes.then(|| Stepper::new(&haul.spec.rule)).transpose()?;
        for object in self.objects {
            let apgcode = stepper.as_ref().and_then(|stepper| canonical_code(&object.apgcode, stepper));
            haul.tally.add_objects(
                &apgcode.unwrap_or(object.apgcode),
                object.count,
                &numbers_of(&object.seed, &object.seeds)?,
            );
        }
        if let Some(seed) = self.unsettled.seed {
            haul.tally.unsettled.add(self.unsettled.soups, &numbers_of(&seed, &self.unsettled.seeds)?);
        }
        for LongLived { seed, lifespan } in self.longest_lived {
            haul.tally.add_lifespan(Lifespan { soup: number_of(&seed)?, generations: lifespan });
        }
        haul.time = Duration::try_from_secs_f64(self.seconds).map_err(|error| invalid!("{error}"))?;
        Ok(haul)
    }
}

impl Haul {
    /// The result as the JSON that `lifescope search --json` prints, and that `lifescope merge` reads.
    pub fn to_json(&self) -> String {
        serde_json::to_string(&HaulFile::new(self, None)).expect("the result is an object")
    }

    /// Reads that JSON.
    pub fn from_json(text: &str) -> Result<Self> {
        let parsed = serde_json::from_str(text).map_err(|error| invalid!("{error}")).and_then(HaulFile::into_haul);
        parsed.map_err(|cause| invalid!("the text is not the result of a search: {cause}"))
    }

    /// Writes that JSON to a file, completely or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        HaulFile::new(self, None).save(path.as_ref())
    }

    /// Reads a file of such JSON.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let name = path.display();
        let file = File::open(path).map_err(|error| Error::cannot_read(path, &error))?;
        // PowerShell saves what a program prints as UTF-16.
        let text = BufReader::new(decoded(file));
        let parsed = serde_json::from_reader(text).map_err(|error| invalid!("{error}")).and_then(HaulFile::into_haul);
        parsed.map_err(|cause| invalid!("{name} is not the result of a search: {cause}"))
    }
}
