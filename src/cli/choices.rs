//! The options that take one of a few words. Scripts depend on these words.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use lifescope_core::grid::Edges;
use lifescope_core::presentation::Colouring;
use lifescope_simulator::{EngineChoice, Vendor};
use lifescope_window::tron::{Arena, Skill};

/// The word, what it stands for, and its line in the help.
type Choice<T> = (&'static str, T, Option<&'static str>);

pub(super) const ENGINES: &[Choice<EngineChoice>] = &[
    (
        "auto",
        EngineChoice::Auto,
        Some("Whichever is fastest as the pattern evolves: HashLife, the CPU, or a hardware GPU"),
    ),
    ("gpu", EngineChoice::Gpu, Some("The compute shader, even on a software adapter")),
    ("cpu", EngineChoice::Cpu, Some("The bit-sliced engine")),
    ("reference", EngineChoice::Reference, Some("The plain, slow stepper that the others are tested against")),
    (
        "hashlife",
        EngineChoice::HashLife,
        Some("For patterns that repeat themselves in space or time, on the open plane"),
    ),
];

pub(super) const EDGES: &[Choice<Edges>] = &[
    ("wrap", Edges::Wrap, None),
    ("dead", Edges::Dead, None),
    ("open", Edges::Open, None),
    ("klein-bottle", Edges::KleinBottle, None),
    ("cross-surface", Edges::CrossSurface, None),
    ("sphere", Edges::Sphere, None),
];

pub(super) const VENDORS: &[Choice<Vendor>] =
    &[("nvidia", Vendor::Nvidia, None), ("amd", Vendor::Amd, None), ("other", Vendor::Other, None)];

pub(super) const COLOURINGS: &[Choice<Colouring>] = &[
    ("flat", Colouring::Flat, Some("Live cells all alike")),
    ("age", Colouring::Age, Some("By how long a cell has lived")),
    ("trails", Colouring::Trails, Some("With a fading glow where cells have been")),
    ("changes", Colouring::Changes, Some("With births and deaths marked")),
];

pub(super) const ARENAS: &[Choice<Arena>] = &[
    ("classic", Arena::Classic, Some("Empty; the last rider alive wins")),
    ("devour", Arena::Devour, Some("The pattern or picture is eaten")),
    ("living", Arena::Living, Some("Life runs under the riders")),
];

pub(super) const SKILLS: &[Choice<Skill>] = &[
    ("easy", Skill::Easy, Some("Wanders, and turns away from walls")),
    ("hard", Skill::Hard, Some("Fights for space")),
];

pub(super) fn one_of<T: Copy + Send + Sync>(choices: &'static [Choice<T>]) -> impl TypedValueParser<Value = T> {
    let words = choices.iter().map(|&(word, _, help)| match help {
        Some(help) => PossibleValue::new(word).help(help),
        None => PossibleValue::new(word),
    });
    PossibleValuesParser::new(words).map(|given| {
        let (_, value, _) =
            choices.iter().find(|(word, ..)| *word == given).expect("clap lets only these words through");
        *value
    })
}
