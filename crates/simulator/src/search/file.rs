//! The result of a search as it is stored in JSON. Scripts depend on its keys.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::time::Duration;

use lifescope_core::error::{Error, Result, invalid};
use lifescope_core::text::decoded;
use serde::{Deserialize, Serialize};

use super::{Find, Haul, Lifespan, SearchOutcome, SearchSpec};
use crate::census::{is_rare, name_of};

const VERSION: u32 = 1;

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
}

#[derive(Serialize, Deserialize)]
struct Object {
    apgcode: String,
    name: Option<String>,
    count: u64,
    seed: String,
    rare: bool,
}

#[derive(Serialize, Deserialize)]
struct Unsettled {
    soups: u64,
    seed: Option<String>,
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
        let total = haul.total();
        let object = |(apgcode, find): (&str, Find)| Object {
            apgcode: apgcode.into(),
            name: name_of(apgcode, &spec.rule).map(String::from),
            count: find.count,
            seed: seed(find.first_soup),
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
            }),
            objects: haul.objects().into_iter().map(object).collect(),
            unsettled: Unsettled {
                soups: haul.unsettled.map_or(0, |find| find.count),
                seed: haul.unsettled.map(|find| seed(find.first_soup)),
            },
            longest_lived: haul
                .longest_lived()
                .iter()
                .map(|life| LongLived { seed: seed(life.soup), lifespan: life.generations })
                .collect(),
        }
    }

    fn into_haul(self) -> Result<Haul> {
        if self.version != VERSION {
            return Err(invalid!("it has version {}, and this program reads version {VERSION}", self.version));
        }
        let number_of = |seed: &str| {
            let number = seed.strip_prefix(&self.root).and_then(|number| number.parse().ok());
            number.ok_or_else(|| invalid!("the seed '{}' is not its root and a number", seed.escape_debug()))
        };
        let spec = SearchSpec { root: self.root.clone(), symmetry: self.symmetry.parse()?, rule: self.rule.parse()? };
        let mut haul = Haul::new(spec);
        for SoupRange { first, soups } in self.ranges {
            haul.add_range(first..first.checked_add(soups).ok_or_else(|| invalid!("its soups go past 2^64 - 1"))?)?;
        }
        for object in self.objects {
            haul.add_find(&object.apgcode, Find { count: object.count, first_soup: number_of(&object.seed)? });
        }
        if let Some(seed) = self.unsettled.seed {
            haul.unsettled = Some(Find { count: self.unsettled.soups, first_soup: number_of(&seed)? });
        }
        for LongLived { seed, lifespan } in self.longest_lived {
            haul.add_lifespan(Lifespan { soup: number_of(&seed)?, generations: lifespan });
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

    /// Reads a file of such JSON.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let name = path.display();
        let file = File::open(path).map_err(|error| Error::cannot_read(path, &error))?;
        // PowerShell saves what a program prints as UTF-16.
        let text = BufReader::new(decoded(file));
        let parsed = serde_json::from_reader(text).map_err(|error| invalid!("{error}")).and_then(HaulFile::into_haul);
        parsed.map_err(|cause| invalid!("{name} is not the result of `search --json`: {cause}"))
    }
}
