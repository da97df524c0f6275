//! What the window and the simulation thread say to each other.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use lifescope_core::grid::{Frame, Picture, Point, Rect, Symmetry, Topology, Turn};
use lifescope_core::presentation::{Colouring, Presentation, Speed};
use lifescope_core::rule::Rule;
use lifescope_core::warning::Warning;
use lifescope_formats::{Halftone, Metadata};
use lifescope_graphics::render::Pictures;
use lifescope_simulator::census::KindCount;
use lifescope_simulator::edit::{Edit, Preview, Sketch, Stamp, Stencil};
use lifescope_simulator::export::Film;
use lifescope_simulator::link::Link;
use lifescope_simulator::measure::{AtlasTile, CellForecast, Collisions, Identification, Pointed, Verdict};
use lifescope_simulator::script::PostView;
use lifescope_simulator::source::{Source, SourceKind};
use lifescope_simulator::{Census, EngineChoice, EngineKind, Moment, Notes, Sample, Simulator, Span};

use super::{Copied, PickedUp};
use crate::storage::NewPreset;

/// The pictures that the window wants.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct View {
    /// Nothing is wanted while another tab is in front.
    pub is_hidden: bool,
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
    /// The collision finder is open for this paste.
    pub collisions: Option<Stamp>,
    /// The atlas of this rule is open.
    pub atlas: Option<Rule>,
}

/// How a run goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    pub speed: Speed,
    /// It goes this many generations at a time.
    pub step: u64,
    /// It pauses in this generation, and says that it has arrived.
    pub end: Option<u64>,
    /// It goes on with a run that a script has interrupted, and is undone together with that.
    pub resumes: bool,
}

impl From<Speed> for Run {
    fn from(speed: Speed) -> Self {
        Self { speed, step: 1, end: None, resumes: false }
    }
}

/// What can be done to the selected cells. The simulation knows best where they are, since undo may be under way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SelectionEdit {
    /// A run of nudges is undone as one.
    Nudge(Point),
    Drag(Point),
    Turn(Turn),
    Clear,
    /// Clears cells that may be pasted again, so what the pattern says of itself stays.
    Cut,
    Invert,
    Fill {
        symmetry: Symmetry,
        density: f64,
        seed: u64,
    },
    Shrink,
    StepWithin,
    StepOutside,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// Replaces the universe. The presentation comes back in the reply.
    Load(Box<Source>, Presentation),
    OpenOwnPreset(PathBuf),
    /// Replaces the cells, and keeps the rule. Along an endless axis, a soup is `soup_size`.
    Refill {
        content: SourceKind,
        topology: Topology,
        soup_size: [u64; 2],
        runs: bool,
    },
    /// Loads the same picture again, with its greys treated otherwise.
    Redraw(Halftone),
    /// Loads a recovery file that an earlier window left behind.
    Recover(PathBuf),
    OpenLink(Box<Link>),
    /// Goes back to the last edit, or from there to the start.
    Reset,
    Undo,
    /// Undoes everything since the last load, and that too.
    UndoLoad,
    Redo,
    Reshape(Topology),
    SwitchEngine(EngineChoice),
    SetRule(Rule),
    /// Sets the rule of this name, for which it may have to find a file.
    FindRule(String),
    /// The present rule has come from this file, which is to be read again when it changes. Its copy changes with it.
    WatchRule(PathBuf, crate::storage::RuleCopy),
    SetGeneration(u64),
    SetNotes(Notes),
    /// The zoom is in points a cell.
    AddLabel {
        cell: Point,
        zoom: f64,
        text: String,
    },
    RemoveLabel(usize),
    Edit(Edit),
    /// Makes an edit that is undone together with the one before.
    Extend(Edit),
    /// Puts down any selection that floats, and selects an area. Each selection has the next number.
    Select(Option<Rect>, u64),
    EditSelection(SelectionEdit),
    /// Asks for the next phase of a paste.
    StepStencil(Arc<Stencil>),
    /// Without a run, it pauses.
    Run(Option<Run>),
    Step(u64),
    StepBack,
    GoTo(u64),
    /// Pauses, and tells in which generation.
    Halt,
    /// Goes to this generation because the pattern beside it has gone on.
    KeepUp(u64),
    Look(View),
    FindActivity,
    /// Identifies the selection, or else the whole universe, within this many generations.
    Identify(u64),
    /// Steps to where the universe begins to repeat.
    Settle,
    SettleAndCount,
    /// Counts the objects, at the end of any jump that is under way.
    TakeCensus,
    /// Asks for a picture of all the cells, for a game with this seed.
    Survey {
        seed: u64,
    },
    /// Copies the selection, or else everything. With a view, it is copied as a post.
    Copy(Option<Box<PostView>>),
    /// Makes a post of the same cells, to embed in a page.
    Embed(Box<PostView>),
    /// Reads a pattern to stamp.
    PickUp(SourceKind),
    /// Makes a pattern of words to stamp, in which a line is this many cells high.
    PickUpWords(String, i64),
    /// Makes a preset of the selection, or else of everything, with this name.
    Keep(String),
    MakeLink(Presentation),
    Save(PathBuf),
    SaveCurve(PathBuf),
    Record(Box<Film>, PathBuf),
    /// From now on, the pattern is offered after a crash even if it has no unsaved work.
    KeepForRecovery,
    /// Writes the recovery files now, since the program may be ended without warning.
    Flush,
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
    /// Its name within that file, if that is a zip file.
    pub entry: Option<String>,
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
            entry: simulator.source().and_then(|source| source.reading.entry.clone()),
            engine: simulator.engine_kind(),
            is_automatic: simulator.is_automatic(),
            hardware: simulator.hardware(),
        }
    }

    /// Returns the name of the file that the pattern was last saved to or opened from.
    pub fn file_name(&self) -> Option<String> {
        // An entry may also be a number.
        let entry = self.entry.as_deref().map(Path::new).filter(|entry| entry.extension().is_some());
        let file = self.path.as_deref().or(entry).or(self.opened_file.as_deref())?;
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
            entry: None,
            engine: EngineKind::Gpu,
            is_automatic: true,
            hardware: String::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Status {
    /// A search that runs ahead of the universe is at no moment of it.
    pub moment: Option<Moment>,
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
    pub moment: Moment,
    pub rule: Rule,
    /// The commonest comes first.
    pub kinds: Vec<KindCount>,
    pub first_unsettled: Option<Point>,
    /// These sentences tell of the cells that are in no object.
    pub remarks: Vec<String>,
}

/// What a pattern, or the selected part of it, was found to do from one moment on.
#[derive(Debug, PartialEq)]
pub struct Identified {
    pub moment: Moment,
    pub is_of_selection: bool,
    pub found: Identification,
}

/// What a paste would come to, as far as that could be worked out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Future {
    pub sketch: Option<Sketch>,
    pub name: Option<String>,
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
    /// The notes have changed as the window has typed them.
    Notes(Box<Metadata>),
    /// Another pattern has been loaded, which is to be shown like this.
    Loaded(Presentation),
    NotLoaded(lifescope_core::error::Error),
    /// Other cells have been loaded into the same grid, and the view stays.
    Refilled {
        runs: bool,
    },
    /// Asks for the view to be fitted to the setup and status just sent.
    Fit,
    /// Asks for the view to be fitted, unless some of the cells are in view.
    Reveal,
    Status(Status),
    Curve(Vec<Sample>),
    /// These all show one generation, after this many edits.
    Canvas {
        generation: u64,
        pictures: Pictures,
        cell_forecasts: Vec<CellForecast>,
        edits: u64,
    },
    Glow(Option<Arc<Picture>>),
    Minimap(Arc<Picture>),
    Future(Future),
    Collisions(Stamp, Result<Arc<Collisions>, String>),
    Atlas(Vec<AtlasTile>),
    /// The selection with this number has become this area.
    Selected(Option<Rect>, u64),
    /// A run has come to its end.
    Arrived(u64),
    Halted(u64),
    Notice(String),
    /// `corner` is where the new stencil lies in the old one.
    StencilStepped {
        old: Arc<Stencil>,
        new: Arc<Stencil>,
        corner: Point,
    },
    Task(Option<Task>),
    Activity(Option<Rect>),
    /// The verdict, or else the generation up to which nothing was found.
    Settled(Result<Verdict, u64>, Moment),
    Identified(Arc<Identified>),
    Counted(Arc<ObjectCensus>),
    Pointed(Option<Pointed>),
    /// There is no pattern if no cell lives.
    Surveyed {
        pattern: Option<Arc<Picture>>,
        seed: u64,
    },
    Copied(Copied),
    PostToEmbed(String),
    PickedUp(PickedUp),
    Kept(NewPreset),
    Archive(Box<ArchiveChoice>),
    /// What was to be opened has rules and no pattern.
    FoundRules(PathBuf),
    /// A file has been opened, and this is its absolute path.
    Opened(PathBuf),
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
