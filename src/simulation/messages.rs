//! What the window and the simulation thread say to each other.

use std::path::PathBuf;
use std::sync::Arc;

use crate::engine::{Census, EngineKind, Ink};
use crate::grid::{Brush, Frame, Picture, Point, Rect, Topology};
use crate::pattern::About;
use crate::rule::Rule;
use crate::source::{Content, Source};

/// Generations a second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Speed {
    PerSecond(u32),
    Unlimited,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edit {
    Stroke {
        brush: Brush,
        from: Point,
        to: Point,
        ink: Ink,
    },
    /// Gives the brush's cells the opposite of the state at its centre.
    Toggle {
        brush: Brush,
        at: Point,
    },
}

/// The pictures that the window wants.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct View {
    pub canvas: Option<Frame>,
    pub activity: bool,
    pub minimap: Option<Frame>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Command {
    /// Replaces the universe. `fit` comes back in the reply.
    Load {
        source: Source,
        fit: bool,
    },
    /// Replaces the cells only. On the open plane, a soup is `soup_size`.
    Refill {
        content: Content,
        soup_size: [u64; 2],
        fit: bool,
    },
    /// Goes back to what was last loaded, with the edits made before it first ran.
    Reset,
    Reshape(Topology),
    SwitchEngine(EngineKind),
    SetRule(Rule),
    Edit(Edit),
    /// `None` pauses.
    Run(Option<Speed>),
    Step(u64),
    GoTo(u64),
    Look(View),
    FindActivity,
    Save(PathBuf),
}

/// What does not change from one generation to the next.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Setup {
    pub topology: Topology,
    pub rule: Rule,
    pub about: About,
    pub engine: EngineKind,
    pub hardware: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Status {
    pub generation: u64,
    pub census: Census,
    pub generations_per_second: f64,
    pub updates_per_second: f64,
}

/// Work that takes a while, and can be cancelled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Task {
    pub label: &'static str,
    pub share: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Reply {
    Setup(Setup),
    /// Asks for the view to be fitted to the setup and status just sent.
    Fit,
    Status(Status),
    /// Both of one generation, after this many edits.
    Canvas {
        cells: Option<Arc<Picture>>,
        activity: Option<Arc<Picture>>,
        edits: u64,
    },
    Minimap(Arc<Picture>),
    Task(Option<Task>),
    Activity(Option<Rect>),
    Saved {
        path: PathBuf,
        warning: Option<String>,
    },
    /// `stopped` if it ended the run.
    Failed {
        message: String,
        stopped: bool,
    },
}
