//! The command line's grammar. Scripts depend on these names.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, value_parser};
use lifescope_core::colour::{Colour, Palette};
use lifescope_core::grid::Point;
use lifescope_core::presentation::Colouring;
use lifescope_core::rule::Rule;
use lifescope_core::text::parse_whole;
use lifescope_simulator::export::Film;
use lifescope_simulator::{EngineChoice, Vendor};
use lifescope_window::tron::{Arena, Lineup, Skill};

use super::census_arguments::{CensusArguments, SearchArguments};
use super::choices::{ARENAS, COLOURINGS, ENGINES, SKILLS, VENDORS, one_of};
use super::hardware::{Hardware, Resources};
use super::identify::IdentifyArguments;
use super::source_arguments::{Reading, SourceArguments};
use super::sweep::SweepArguments;
use super::values::{find_rule, parse_count, parse_pixels, parse_size, parse_view};

/// A fast Game of Life simulator. With no command, opens the window.
#[derive(Parser)]
#[command(name = "lifescope", version, args_conflicts_with_subcommands = true)]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub window: WindowArguments,
}

#[derive(Args)]
pub(super) struct WindowArguments {
    #[command(flatten)]
    pub source: SourceArguments,
    #[command(flatten)]
    pub colours: Colours,
    /// The engine to start on
    #[arg(long, value_parser = one_of(ENGINES), default_value = "auto")]
    pub engine: EngineChoice,
    #[command(flatten)]
    pub resources: Resources,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Step a pattern without a window
    Run(RunArguments),
    /// Draw a pattern as a PNG, or film it as a GIF or MP4
    Render(RenderArguments),
    /// Separate a pattern into objects, and count each kind
    Census(CensusArguments),
    /// Tell what a pattern does: its period, speed, heat, volatility, code and range of rules
    Identify(IdentifyArguments),
    /// Run many small soups, and count the objects that they make
    Search(SearchArguments),
    /// Add up the results of searches
    Merge {
        /// Files written by `search --json`
        #[arg(required = true)]
        files: Vec<PathBuf>,
        /// Print the result as one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Run soups of many densities until they settle
    Sweep(SweepArguments),
    /// Play light cycles on the grid
    Tron(TronArguments),
    /// Tell a pattern file's format, name, rule, bounds and population
    Info {
        /// A pattern file, or - for standard input
        file: PathBuf,
        #[command(flatten)]
        reading: Reading,
        /// Print it as one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Compare the speed of the engines
    Bench(BenchArguments),
    /// Check the GPU engine against the CPU and the reference
    Selftest {
        /// The graphics adapter, by its number in `lifescope adapters` or a part of its name
        #[arg(long, value_name = "NAME")]
        adapter: Option<String>,
        /// Print the result as one JSON object
        #[arg(long)]
        json: bool,
    },
    /// List the graphics adapters
    Adapters,
    /// Print the WGSL step kernel that a discrete card gets
    Shader {
        /// The rule to compile
        #[arg(long, default_value = "B3/S23", value_parser = find_rule)]
        rule: Rule,
        /// The maker of the card
        #[arg(long, value_parser = one_of(VENDORS), default_value = "amd")]
        vendor: Vendor,
        /// Print the kernels of a soup search instead
        #[arg(long)]
        search: bool,
    },
}

#[derive(Args)]
#[command(mut_group("content", |group| group.required(true)))]
pub(super) struct RunArguments {
    #[command(flatten)]
    pub source: SourceArguments,
    /// How many further generations, such as 1000, 1e12 or 2^40; 0 just converts
    #[arg(short, long, value_name = "N", value_parser = parse_whole::<u64>, allow_negative_numbers = true)]
    #[arg(required_unless_present = "until_stable")]
    pub generations: Option<u64>,
    /// Stop where the pattern has died, settled, or begun to repeat or to grow evenly, looking no further than -g
    #[arg(long)]
    pub until_stable: bool,
    /// Write the population to this file as the run goes; - is standard output
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
    /// Generations from one line of the CSV to the next
    #[arg(long, value_name = "N", requires = "csv", default_value = "1", value_parser = parse_count::<u64>)]
    pub every: u64,
    /// The engine that steps
    #[arg(long, value_parser = one_of(ENGINES), default_value = "auto")]
    pub engine: EngineChoice,
    /// Write the result here: .rle, .cells, .lif or .mc, each also with .gz, or .lifescope; - is standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Allow a format that does not keep the rule or the grid
    #[arg(long, requires = "output")]
    pub lossy: bool,
    /// Print the result as one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub resources: Resources,
}

#[derive(Args)]
#[command(mut_group("content", |group| group.required(true)))]
pub(super) struct RenderArguments {
    #[command(flatten)]
    pub source: SourceArguments,
    /// Generations to step before the first frame
    #[arg(short, long, value_name = "N", default_value = "0", value_parser = parse_whole::<u64>, allow_negative_numbers = true)]
    pub generations: u64,
    /// A .png, .gif or .mp4 file; MP4 needs ffmpeg; - is a PNG on standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// The size of a frame [default: 1024x1024]
    #[arg(long, value_name = "WxH", value_parser = parse_pixels)]
    pub pixels: Option<[u64; 2]>,
    /// How many frames [default: 1 for PNG, else 100]
    #[arg(long, value_name = "N", value_parser = parse_count::<u32>)]
    pub frames: Option<u32>,
    /// Generations from one frame to the next [default: 1]
    #[arg(long, value_name = "N", value_parser = parse_count::<u64>)]
    pub step: Option<u64>,
    /// Frames a second
    #[arg(long, value_name = "N", default_value_t = Film::DEFAULT_FRAMES_PER_SECOND, value_parser = parse_count::<u16>)]
    pub fps: u16,
    /// The cell in the middle, and the width in cells [default: everything]
    #[arg(long, value_name = "X,Y,WIDTH", value_parser = parse_view, allow_hyphen_values = true)]
    pub view: Option<(Point, u64)>,
    /// Zoom and pan smoothly from --view to this
    #[arg(long, value_name = "X,Y,WIDTH", value_parser = parse_view, allow_hyphen_values = true, requires = "view")]
    pub view_end: Option<(Point, u64)>,
    /// Move along with the pattern; without --view, also zoom to keep all of it in view
    #[arg(long)]
    pub follow: bool,
    /// Play the film from its last frame to its first
    #[arg(long)]
    pub backwards: bool,
    /// Do not obey a LifeViewer script in the comments, which otherwise gives the defaults
    #[arg(long)]
    pub no_script: bool,
    /// Do not let activity glow when a pixel is several cells
    #[arg(long)]
    pub no_glow: bool,
    /// Lagoon, Ember, Phosphor, Orchid, Blueprint or Paper [default: Lagoon]
    #[arg(long, value_name = "NAME", value_parser = Palette::theme)]
    pub theme: Option<Palette>,
    #[command(flatten)]
    pub colours: Colours,
    /// What a cell's colour tells [default: flat]
    #[arg(long, value_parser = one_of(COLOURINGS), value_name = "MODE")]
    pub color_mode: Option<Colouring>,
    /// The engine that steps
    #[arg(long, value_parser = one_of(ENGINES), default_value = "auto")]
    pub engine: EngineChoice,
    #[command(flatten)]
    pub resources: Resources,
}

#[derive(Args)]
pub(super) struct TronArguments {
    /// Where to play [default: devour if there is a source, else as last played]
    #[arg(long, value_parser = one_of(ARENAS))]
    pub arena: Option<Arena>,
    /// 1 on the arrow keys, or 2 with WASD
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=i64::from(Lineup::MAX_PLAYERS)))]
    pub players: Option<u8>,
    /// How many bots, up to 5
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(..=i64::from(Lineup::MAX_BOTS)))]
    pub bots: Option<u8>,
    /// How well the bots play
    #[arg(long, value_parser = one_of(SKILLS))]
    pub skill: Option<Skill>,
    /// The same seed and keys give the same round [default: random]
    #[arg(long, value_name = "N", value_parser = parse_whole::<u64>)]
    pub game_seed: Option<u64>,
    #[command(flatten)]
    pub window: WindowArguments,
}

#[derive(Args)]
pub(super) struct Colours {
    /// The colour of live cells
    #[arg(long, value_name = "#RRGGBB")]
    pub live_color: Option<Colour>,
    /// The colour of the background
    #[arg(long, value_name = "#RRGGBB")]
    pub dead_color: Option<Colour>,
}

#[derive(Args)]
pub(super) struct BenchArguments {
    /// A grid to time; may be repeated [default: 256² to 16384², and on a card up to 65536²]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    pub size: Vec<[u64; 2]>,
    /// The rule to time
    #[arg(long, default_value = "B3/S23", value_parser = find_rule)]
    pub rule: Rule,
    /// Print the results as one JSON object
    #[arg(long)]
    pub json: bool,
    /// Print the results as a Markdown table
    #[arg(long, conflicts_with = "json")]
    pub markdown: bool,
    /// Find the fastest kernel for the adapter, and use it from now on
    #[arg(long, conflicts_with_all = ["size", "rule", "json", "markdown", "vendor"])]
    pub tune: bool,
    #[command(flatten)]
    pub hardware: Hardware,
}
