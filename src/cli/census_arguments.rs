//! The grammar of `census` and `search`. Scripts depend on these names.

use std::path::PathBuf;

use clap::Args;
use lifescope_core::grid::SoupSymmetry;
use lifescope_core::rule::Rule;
use lifescope_core::text::parse_whole;
use lifescope_simulator::EngineChoice;

use super::choices::{ENGINES, one_of};
use super::hardware::Resources;
use super::source_arguments::SourceArguments;
use super::values::{find_rule, parse_count};

#[derive(Args)]
#[command(mut_group("content", |group| group.required(true)))]
pub(super) struct CensusArguments {
    #[command(flatten)]
    pub source: SourceArguments,
    /// Generations to step first, such as 1000, 1e12 or 2^40 [default: 0]
    #[arg(short, long, value_name = "N", value_parser = parse_whole::<u64>, allow_negative_numbers = true)]
    pub generations: Option<u64>,
    /// First step to where the pattern has settled, looking no further than -g
    #[arg(long)]
    pub until_stable: bool,
    /// Print the result as one JSON object
    #[arg(long)]
    pub json: bool,
    /// Write the objects to this file; - is standard output
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
    /// The engine that steps
    #[arg(long, value_parser = one_of(ENGINES), default_value = "auto")]
    pub engine: EngineChoice,
    #[command(flatten)]
    pub resources: Resources,
}

#[derive(Args)]
pub(super) struct SearchArguments {
    /// A soup's seed is this text followed by the soup's number
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub root: String,
    /// How many soups, such as 1e6 [default: until it is stopped]
    #[arg(long, value_name = "N", value_parser = parse_count::<u64>, allow_negative_numbers = true)]
    pub soups: Option<u64>,
    /// The number of the first soup
    #[arg(long, value_name = "K", default_value = "0", value_parser = parse_whole::<u64>, allow_negative_numbers = true)]
    pub first: u64,
    /// One of Catagolue's, such as C1, C2_4, D2_+1, D8_1 or 8x32
    #[arg(long, default_value = "C1")]
    pub symmetry: SoupSymmetry,
    /// A rule with two states on the 3x3 square
    #[arg(long, default_value = "B3/S23", value_parser = find_rule)]
    pub rule: Rule,
    /// The engine that steps; auto takes a hardware GPU for a long search, and else the CPU
    #[arg(long, value_parser = one_of(ENGINES), default_value = "auto")]
    pub engine: EngineChoice,
    /// Keep the result in this file as the search goes, and go on from what the file holds
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Print the result as one JSON object, which `merge` reads
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub resources: Resources,
}
