//! Soups that show off an engine, a family of rules or a grid. Only the window offers them.

use lifescope_core::grid::Edges;
use lifescope_core::presentation::Speed::{Accelerating, PerSecond, Unlimited};
use lifescope_core::presentation::{Presentation, Speed};

#[derive(Debug, PartialEq)]
pub struct SoupPreset {
    pub name: &'static str,
    /// This is the name of a named rule.
    pub rule: &'static str,
    pub density: f64,
    pub side: u64,
    pub edges: Edges,
    speed: Speed,
    pub remark: &'static str,
}

impl SoupPreset {
    pub fn presentation(&self) -> Presentation {
        Presentation { speed: Some(self.speed), room: Some(0), ..Presentation::default() }
    }
}

pub static SOUP_PRESETS: &[SoupPreset] = &[
    SoupPreset {
        name: "A billion cells",
        rule: "Life",
        density: 0.5,
        side: 32768,
        edges: Edges::Wrap,
        speed: Unlimited,
        remark: "John Conway's Life on a torus of 32,768 cells a side, as fast as your GPU or CPU can go. It takes 300 MB.",
    },
    SoupPreset {
        name: "To the end of time",
        rule: "Life",
        density: 0.5,
        side: 1024,
        edges: Edges::Open,
        speed: Accelerating,
        remark: "Once this soup has burnt out, Bill Gosper's HashLife takes over and sends its gliders off for ever.",
    },
    SoupPreset {
        name: "Klein bottle",
        rule: "Life",
        density: 0.37,
        side: 160,
        edges: Edges::KleinBottle,
        speed: PerSecond(30),
        remark: "What leaves at the left or the right comes back upside down.",
    },
    SoupPreset {
        name: "Day & Night",
        rule: "Day & Night",
        density: 0.5,
        side: 2048,
        edges: Edges::Wrap,
        speed: PerSecond(300),
        remark: "Under Nathan Thompson's rule, continents of live and dead cells shift their shores.",
    },
    SoupPreset {
        name: "Star Wars",
        rule: "Star Wars",
        density: 0.3,
        side: 256,
        edges: Edges::Wrap,
        speed: PerSecond(30),
        remark: "Mirek Wójtowicz's Generations rule, in which cells fade before they die.",
    },
    SoupPreset {
        name: "Bosco's bugs",
        rule: "Bosco",
        density: 0.5,
        side: 512,
        edges: Edges::Wrap,
        speed: PerSecond(30),
        remark: "Kellie Evans's Larger than Life, in which each cell counts a square of 121.",
    },
];
