//! The options that say where cells come from, which several commands share.

use std::path::PathBuf;

use clap::{ArgGroup, Args};
use lifescope_core::error::{Result, invalid};
use lifescope_core::grid::{Edges, Seed, SoupSymmetry, Topology};
use lifescope_core::text::{parse_share, parse_whole};
use lifescope_formats::{Halftone, Preset, ReadOptions, RuleLibrary, is_code_or_address};
use lifescope_simulator::link::Link;
use lifescope_simulator::source::{Source, SourceKind};

use super::choices::{EDGES, one_of};
use super::values::{parse_folder, parse_rule_name, parse_size};

#[derive(Args, Clone)]
#[command(group = ArgGroup::new("content").args(["file", "preset", "soup", "search_seed"]))]
pub(super) struct SourceArguments {
    /// A pattern file, a link, an apgcode, or - for standard input
    file: Option<PathBuf>,
    /// A built-in pattern, such as glider or acorn
    #[arg(long, value_name = "NAME", value_parser = Preset::find)]
    preset: Option<&'static Preset>,
    /// Random cells, such as 0.5 or 50%
    #[arg(long, value_name = "DENSITY", value_parser = parse_share, allow_negative_numbers = true)]
    soup: Option<f64>,
    /// Which soup [default: 0]
    #[arg(long, value_name = "N", requires = "soup", conflicts_with_all = ["file", "preset", "search_seed"], value_parser = parse_whole::<u64>)]
    seed: Option<u64>,
    /// The soup that a search makes from this seed, as on Catagolue
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    search_seed: Option<String>,
    /// The symmetry of that soup, such as D2_+1 [default: C1]
    #[arg(long, requires = "search_seed", conflicts_with_all = ["file", "preset", "soup"])]
    symmetry: Option<SoupSymmetry>,
    /// The grid, or with open edges the soup's extent [default for a soup: 1024x1024]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<[u64; 2]>,
    /// What lies beyond the grid [default: the file's; else wrap for a soup or with --size; else open]
    #[arg(long, value_parser = one_of(EDGES))]
    edges: Option<Edges>,
    /// Such as B36/S23, B2-a/S12, 345/2/4, HighLife, R5,C0,M1,S34..58,B34..45,NM or a rule file's name [default: the file's, else Life]
    #[arg(long, value_parser = parse_rule_name)]
    rule: Option<(String, Option<Topology>)>,
    /// In a picture, pixels darker than this are alive [default: 0.5, or of two colours the one that is not the background]
    #[arg(long, value_name = "BRIGHTNESS", requires = "file", value_parser = parse_share)]
    threshold: Option<f64>,
    /// Dither a picture, so that its greys become densities
    #[arg(long, requires = "file", conflicts_with = "threshold")]
    dither: bool,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Args, Clone)]
pub(super) struct Reading {
    /// A folder of rule files; may be repeated [also searched: the pattern's folder, your own and Golly's]
    #[arg(long, value_name = "DIR", value_parser = parse_folder)]
    rules: Vec<PathBuf>,

    /// Which pattern to take from several: its number, or in a zip file also its name
    #[arg(long, value_name = "N|NAME", requires = "file")]
    entry: Option<String>,
}

impl From<Reading> for ReadOptions {
    fn from(Reading { rules, entry }: Reading) -> Self {
        let rules = RuleLibrary { folders: rules, ..RuleLibrary::default() };
        Self { rules, entry, ..Self::default() }
    }
}

impl SourceArguments {
    pub fn is_given(&self) -> bool {
        self.file.is_some() || self.preset.is_some() || self.soup.is_some() || self.search_seed.is_some()
    }

    /// There is none unless a link is given in place of a file.
    pub fn link(&self) -> Option<Result<Link>> {
        self.file.as_ref().filter(|path| !path.exists()).and_then(|path| Link::find(path.to_str()?))
    }

    /// Fails if a link is faulty, or the rule is not to be found.
    pub fn into_source(self) -> Result<Source> {
        let linked = self.link().transpose()?.map(|link| link.source);
        let symmetry = self.symmetry.unwrap_or(SoupSymmetry::NONE);
        let content = match (self.file, self.preset, self.soup) {
            (Some(path), ..) => content_at(path),
            (_, Some(preset), _) => SourceKind::Preset(preset),
            (.., Some(density)) => SourceKind::Soup { density, seed: self.seed.unwrap_or(0) },
            _ => self.search_seed.map_or(SourceKind::Empty, |text| SourceKind::Seed(Seed { text, symmetry })),
        };
        let (rule, suffix) = self.rule.unzip();
        // The rule may name a grid, which the other options override.
        let grid = suffix.flatten().filter(|&topology| topology != Topology::OPEN);
        let size = self.size.or(grid.and_then(|grid| grid.size()));
        let edges = self.edges.or(grid.map(|grid| grid.edges()));
        let halftone =
            if self.dither { Halftone::Dither } else { self.threshold.map(Halftone::Threshold).unwrap_or_default() };
        let reading = ReadOptions { halftone, ..self.reading.into() };
        let mut source = match linked {
            None => Source { content, size, edges, grid, reading, ..Source::default() },
            Some(linked) => Source {
                size: size.or(linked.size),
                edges: edges.or(linked.edges),
                grid: grid.or(linked.grid),
                reading,
                ..linked
            },
        };
        if let Some(name) = rule {
            let found = source.find_rule(&name).map_err(|cause| invalid!("invalid value for '--rule': {cause}"))?;
            source.rule = Some(found);
        }
        Ok(source)
    }
}

pub(super) fn content_at(path: PathBuf) -> SourceKind {
    match path.to_str() {
        Some("-") => SourceKind::Stdin,
        Some(text) if !path.exists() && is_code_or_address(text) => {
            SourceKind::Bytes { name: text.into(), bytes: text.as_bytes().into() }
        }
        _ => SourceKind::File(path),
    }
}
