//! What the window and the simulation thread say to each other.

use std::path::PathBuf;
use std::sync::Arc;

use lifescope_core::grid::{Frame, Picture, Point, Rect, Topology};
use lifescope_core::presentation::{Colouring, Presentation, Speed};
use lifescope_core::rule::Rule;
use lifescope_core::warning::Warning;
use lifescope_formats::{Halftone, Metadata};
use lifescope_graphics::render::Pictures;
use lifescope_simulator::census::KindCount;
use lifescope_simulator::edit::{Edit, Preview, Sketch, Stencil};
use lifescope_simulator::export::Film;
use lifescope_simulator::link::Link;
use lifescope_simulator::measure::{AtlasTile, CellForecast, Label, Verdict};
use lifescope_simulator::source::{Source, SourceKind};
use lifescope_simulator::{Census, EngineChoice, EngineKind, Sample, Simulator, Span};

use super::{Copied, PickedUp};
use crate::storage::NewPreset;

/// The pictures that the window wants.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct View {
    pub canvas: Option<Frame>,
    pub activity: bool,
    pub glow: bool,
    pub colouring: Colouring,
    /// The cells whose neighbours to count.
    pub forecast: Option<Rect>,
    /// The object at this cell is to be named.
    pub pointed: Option<Point>,
    pub minimap: Option<Frame>,
    pub graph: bool,
    pub preview: Option<Preview>,
    /// The atlas of this rule is open.
    pub atlas: Option<Rule>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// Replaces the universe. `fit` comes back in the reply.
    Load {
        source: Box<Source>,
        fit: bool,
    },
    /// Replaces the cells only. Along an endless axis, a soup is `soup_size`.
    Refill {
        content: SourceKind,
        soup_size: [u64; 2],
        fit: bool,
    },
    /// Loads the same picture again, with its greys treated otherwise.
    Redraw(Halftone),
    /// Loads a recovery file that an earlier window left behind.
    Recover(PathBuf),
    OpenLink(Box<Link>),
    /// Goes back to the last edit, or from there to the start.
    Reset,
    Undo,
    Redo,
    Reshape(Topology),
    SwitchEngine(EngineChoice),
    SetRule(Rule),
    /// Sets the rule of this name, for which it may have to find a file.
    FindRule(String),
    Edit(Edit),
    /// Makes an edit that is undone together with the one before.
    Extend(Edit),
    /// Moves a selection's cells over the others, so that its corner is at `to`.
    Nudge {
        area: Rect,
        to: Point,
    },
    StepSelection(Rect),
    ShrinkSelection(Rect),
    /// Asks for the next phase of a paste.
    StepStencil(Arc<Stencil>),
    /// Runs at this speed, or pauses if there is none.
    Run(Option<Speed>),
    Step(u64),
    StepBack,
    GoTo(u64),
    Look(View),
    FindActivity,
    /// Identifies a selection, or else the whole universe.
    Identify(Option<Rect>),
    /// Steps to where the universe begins to repeat.
    Settle,
    /// Counts the objects, at the end of any jump that is under way.
    TakeCensus,
    /// Asks for a picture of all the cells, for a game with this seed.
    Survey {
        seed: u64,
    },
    Copy(Rect),
    /// Reads a pattern to stamp.
    PickUp(SourceKind),
    /// Makes a preset.
    Keep {
        area: Rect,
        name: String,
    },
    MakeLink(Presentation),
    Save(PathBuf),
    SaveCurve(PathBuf),
    Record(Box<Film>, PathBuf),
    /// The window's device has failed, so the engine's may have too.
    CheckDevice,
    /// Calls off any task but writing a file, and keeps unsaved edits for recovery.
    Close,
}

/// What does not change from one generation to the next.
#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    pub topology: Topology,
    pub rule: Rule,
    pub metadata: Metadata,
    /// The file that the pattern was last saved to.
    pub path: Option<PathBuf>,
    /// The file that it was opened from.
    pub opened_file: Option<PathBuf>,
    pub engine: EngineKind,
    /// Whether the engine may change by itself.
    pub is_automatic: bool,
    pub hardware: String,
}

impl Setup {
    pub(super) fn of(simulator: &Simulator) -> Self {
        Self {
            topology: simulator.topology(),
            rule: simulator.rule().clone(),
            metadata: simulator.metadata().clone(),
            path: simulator.saved_file().map(PathBuf::from),
            opened_file: simulator.opened_file().map(PathBuf::from),
            engine: simulator.engine_kind(),
            is_automatic: simulator.is_automatic(),
            hardware: simulator.hardware(),
        }
    }

    /// Returns the name of the file that the pattern was last saved to or opened from.
    pub fn file_name(&self) -> Option<String> {
        let file = self.path.as_ref().or(self.opened_file.as_ref())?;
        Some(file.file_name()?.to_string_lossy().into_owned())
    }
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            topology: Topology::OPEN,
            rule: Rule::LIFE,
            metadata: Metadata::default(),
            path: None,
            opened_file: None,
            engine: EngineKind::Gpu,
            is_automatic: true,
            hardware: String::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Status {
    pub generation: u64,
    pub census: Census,
    pub generations_per_second: f64,
    pub updates_per_second: f64,
    pub span: Span,
}

/// A zip file that has not been opened, since it has several patterns.
#[derive(Clone, Debug, PartialEq)]
pub struct ArchiveChoice {
    pub source: Source,
    pub patterns: Vec<String>,
}

/// The objects of one generation.
#[derive(Debug, PartialEq)]
pub struct ObjectCensus {
    pub generation: u64,
    pub rule: Rule,
    /// The commonest comes first.
    pub kinds: Vec<KindCount>,
    pub first_unsettled: Option<Point>,
    /// These sentences tell of the cells that are in no object.
    pub remarks: Vec<String>,
}

/// Work that takes a while, and can be cancelled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Task {
    pub label: &'static str,
    pub share: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reply {
    Setup(Box<Setup>),
    /// Asks for the view to be fitted to the setup and status just sent.
    Fit,
    /// Asks for the view to be fitted, unless some of the cells are in view.
    Reveal,
    Status(Status),
    Curve(Vec<Sample>),
    /// These all show one generation, after this many edits.
    Canvas {
        pictures: Pictures,
        cell_forecasts: Vec<CellForecast>,
        edits: u64,
    },
    Glow(Option<Arc<Picture>>),
    Minimap(Arc<Picture>),
    /// This is what the paste would come to, unless that could not be worked out.
    Future(Option<Sketch>),
    Atlas(Vec<AtlasTile>),
    Selected(Rect),
    /// The selection is now this.
    SelectionStepped(Rect),
    /// `corner` is where the new stencil lies in the old one.
    StencilStepped {
        old: Arc<Stencil>,
        new: Arc<Stencil>,
        corner: Point,
    },
    Task(Option<Task>),
    Activity(Option<Rect>),
    /// The verdict, or else the generation up to which nothing was found.
    Identified(Result<Verdict, u64>),
    Counted(Arc<ObjectCensus>),
    Pointed(Option<Label>),
    /// There is no pattern if no cell lives.
    Surveyed {
        pattern: Option<Arc<Picture>>,
        seed: u64,
    },
    Copied(Copied),
    PickedUp(PickedUp),
    Kept(NewPreset),
    Archive(Box<ArchiveChoice>),
    /// What was to be opened has rules and no pattern.
    FoundRules(PathBuf),
    /// A file has been opened, and this is its absolute path.
    Opened(PathBuf),
    /// The link's pattern has been loaded, and is yet to be shown as the link says.
    LinkOpened(Box<Link>),
    /// This is the fragment of a link to the pattern.
    LinkMade(String),
    Exported(PathBuf),
    Saved {
        path: PathBuf,
        warnings: Vec<Warning>,
    },
    /// The window may close, unless this tells why that would lose edits.
    SafeToClose(Result<(), String>),
    /// Something went wrong, and `stopped` tells whether that ended the run.
    Failed {
        message: String,
        stopped: bool,
    },
}
