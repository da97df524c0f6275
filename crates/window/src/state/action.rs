//! Everything that can happen to the state, and everything that it can ask for in return.

use std::path::PathBuf;
use std::sync::Arc;

use lifescope_core::error::Result;
use lifescope_core::grid::{Point, Rect, Symmetry, Turn};
use lifescope_core::rule::{Neighbours, Rule};
use lifescope_formats::{Halftone, SoupPreset};
use lifescope_graphics::render::Pixel;
use lifescope_simulator::EngineChoice;
use lifescope_simulator::bench::Report;
use lifescope_simulator::edit::Stamp;
use lifescope_simulator::link::Link;
use lifescope_simulator::measure::SweepRow;
use lifescope_simulator::search::Haul;
use lifescope_simulator::source::SourceKind;

use super::{DocumentId, Experiment, FileQuestion, Forms, Job, Purpose};
use crate::simulation::{Command, Reply};
use crate::sound::Sound;
use crate::storage::{FileReply, FileRequest, Section, Settings, Tool};
use crate::tron::{Direction, Lineup};

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    ToggleRun,
    Step,
    BigStep,
    StepBack,
    /// Goes to this generation of the timeline.
    Scrub(u64),
    Undo,
    Redo,
    /// Picks the speed at this place among those on offer.
    SetSpeed(usize),
    Faster,
    Slower,
    Reset,
    Clear,
    /// Makes a soup with the density and the seed in the forms.
    Fill,
    FillWithSeed(u64),
    ApplyGrid,
    Load(SourceKind),
    OpenOwnPreset(PathBuf),
    LoadSoup(&'static SoupPreset),
    Open(PathBuf),
    /// Opens this pattern of the zip file that is on offer, or none.
    OpenEntry(Option<String>),
    /// Opens a link, or tells why it could not be read.
    OpenLink(Box<Result<Link>>),
    /// The browser has gone back from a link to an address without one.
    LeaveLink,
    CopyLink,
    CopyText(String),
    Post(Posting),
    /// Opens what an embedded page shows in a tab of its own.
    OpenWholePage,
    /// Saves the pattern where it was last saved, or else asks where.
    Save,
    Choose(Choosing),
    SetHalftone(Halftone),
    FileRequest(FileRequest),
    /// Restores the unsaved work on offer if true, and discards it if false.
    Recover(bool),
    RecoverAll,
    PutOffRecovery,
    SetRule(Rule),
    /// Uses the rule with this text, and its grid if it names one.
    ApplyRule(String),
    /// Fills the grid with a soup of this density, and runs it.
    RunSoup(f64),
    ToggleRule {
        alive: bool,
        neighbours: Neighbours,
    },
    /// Goes from a plain rule to its History, or back.
    ToggleHistory,
    SetEngine(EngineChoice),
    GoToGeneration,
    GoToPosition,
    FindActivity,
    /// Looks this many generations ahead.
    Identify(u64),
    Settle,
    Cancel,
    /// Closes the window, but at the first attempt only if no edits would be lost.
    Close,
    /// Ends the program at once. Whatever is unsaved is kept for recovery on the way.
    Quit,
    /// Writes out whatever is waiting, since the program may be ended without warning.
    Flush,
    Documents(DocumentAction),
    /// Applies an action to a pattern, whether or not it is in front.
    InDocument(DocumentId, Box<Action>),
    /// This many seconds have passed.
    Tick(f64),
    /// A point has this many pixels.
    SetScale(f64),
    Pointer(Pointer),
    Navigate(Navigation),
    Edit(Editing),
    SetTool(Tool),
    Adjust(Settings),
    ShowActivity(bool),
    ShowCounts(bool),
    ShowHelp(bool),
    ShowCommandSearch(bool),
    ShowWords(bool),
    HidePanels(bool),
    ToggleFullScreen,
    OpenPanel(Section),
    ClosePanel,
    Browse(Browsing),
    Atlas(AtlasAction),
    EditForms(Box<Forms>),
    DismissNotice,
    Compare(Comparing),
    Count(Counting),
    Kinds(KindList, KindAction),
    Experiment(Experimenting),
    Play(Playing),
    Reply(Reply),
    FileReply(FileReply),
}

/// What can be done with the tabs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DocumentAction {
    New,
    Show(DocumentId),
    /// Shows the next tab, or the one before.
    Cycle {
        backwards: bool,
    },
    Close(DocumentId),
    /// Puts this one beside the tab in front, or else goes back to one.
    PutBeside(Option<DocumentId>),
}

/// What can be done with a pattern's notes and its script.
#[derive(Clone, Debug, PartialEq)]
pub enum Posting {
    Copy,
    CopyEmbedCode,
    /// Asks for the clipboard's text, and opens it as a pattern.
    OpenClipboard,
    /// Goes back to the start, and obeys the script again.
    PlayScript,
    /// Takes the words in the forms as a label, which follows the pointer.
    HoldLabel,
    RemoveLabel(usize),
    /// Gives the present generation the number in the forms.
    SetGeneration,
}

/// What can be done with the selection, the ghost and the clipboard.
#[derive(Clone, Debug, PartialEq)]
pub enum Editing {
    SelectAll,
    /// Drops the ghost, or else the selection.
    Deselect,
    /// Copies the selection, or everything if there is none.
    Copy,
    Cut,
    Clear,
    Invert,
    /// Fills the selection with a soup of this seed and the density in the forms.
    Fill(Symmetry, u64),
    /// Turns the ghost, or else the selection.
    Turn(Turn),
    /// Moves the ghost, or else the selection, by this many cells.
    Nudge(Point),
    /// Stamps the ghost where it is.
    Stamp,
    /// Steps the ghost by itself.
    NextPhase,
    NextMode,
    /// Opens or closes the collision finder.
    FindCollisions(bool),
    TakeCollision(Stamp),
    /// Picks up the words in the forms as cells.
    PickUpWords,
    /// Shrinks the selection to its live cells.
    Shrink,
    StepWithin,
    StepOutside,
    /// Asks for the clipboard's text, which comes back as a paste.
    ReadClipboard,
    Paste(String),
    PickUp(SourceKind),
    /// Keeps the selection, or else everything, as a preset with the name in the forms.
    Keep,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Choosing {
    Begin(Purpose),
    /// Enters a folder or uses a file. The path is relative to the folder shown.
    Pick(PathBuf),
    Replace,
    Close,
    /// The host's dialog has closed, with a file unless it was cancelled.
    Answered(Option<PathBuf>),
    /// The host's dialog could not be shown.
    NoDialog,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Browsing {
    /// Lists this folder, or else the one where browsing begins.
    Enter(Option<PathBuf>),
    /// This file has come into view.
    SumUp(PathBuf),
}

/// What can be done in the rule atlas.
#[derive(Clone, Debug, PartialEq)]
pub enum AtlasAction {
    Open,
    Visit(Rule),
    Back,
    Close,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    Left,
    Right,
    Middle,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pointer {
    Pressed(Button, Pixel),
    Moved(Pixel),
    Released(Button),
    /// The drag was the beginning of a pinch, so what it has painted is taken back.
    Withdrawn,
    /// The pointer has left the canvas, with no button held.
    Left,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Navigation {
    Resize(Pixel),
    Pan(Pixel),
    /// Glides to this multiple of the zoom, around a point or the middle.
    Zoom(f64, Option<Pixel>),
    /// Zooms at once, for a gesture that is smooth already.
    Pinch(f64, Option<Pixel>),
    Fit,
    FlyToFit,
    KeepFitted(bool),
    CentreOn(Point),
    FlyTo(Rect),
    /// This many seconds have passed.
    Tick(f64),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Comparing {
    Start,
    Cancel,
    Progress(f64),
    Results(Box<Report>),
    /// The comparison is over, and gives a reason if it failed.
    Ended(Option<String>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Counting {
    TakeCensus,
    /// Runs until the pattern settles, and takes the census there.
    SettleFirst,
    /// Flies to an object with this code, or to the next one.
    Visit(String),
}

/// A list of kinds of object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KindList {
    Census,
    Search,
}

/// What can be done with such a list. A kind is named by its apgcode.
#[derive(Clone, Debug, PartialEq)]
pub enum KindAction {
    /// Sorts the list, or reverses it if it is sorted by this already.
    SortBy(SortKey),
    Filter(KindFilter),
    CopyCode(String),
    CopyRle(String),
    OpenAlone(String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum KindFilter {
    #[default]
    All,
    StillLifes,
    Oscillators,
    Spaceships,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SortKey {
    #[default]
    Count,
    /// Life's objects go by how seldom soups make them, and any others by their count.
    Rarity,
    Name,
    Cells,
}

/// What can happen to a search or a sweep, which run in the background.
#[derive(Clone, Debug, PartialEq)]
pub enum Experimenting {
    /// Starts it as the forms say.
    Start(Experiment),
    /// Goes on with the last search, until it has as many soups as the forms say.
    ContinueSearch,
    Stop(Experiment),
    Progress(Experiment, f64),
    Hauled(Arc<Haul>),
    Swept(SweepRow),
    /// It is over, and gives a reason if it failed.
    Ended(Experiment, Option<String>),
    /// Opens the soup with this number in the last search.
    OpenFind(u64),
    /// Opens the seed in the forms.
    OpenSeed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Playing {
    Begin {
        seed: u64,
    },
    Leave,
    /// Begins another match.
    Choose(Lineup),
    Steer {
        player: usize,
        direction: Direction,
    },
    /// Pauses, resumes, or begins the next round.
    Proceed,
    Pause,
    Restart,
    ToggleMute,
    /// This many seconds have passed.
    Tick(f64),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    /// A pattern gets its thread with its first command.
    Simulate(DocumentId, Command),
    CancelTask(DocumentId),
    EndSimulation(DocumentId),
    Sound(Sound),
    /// Lets go of the audio device.
    Silence,
    FileRequest(FileRequest),
    AskForFile(FileQuestion),
    ReadClipboard,
    WriteClipboard(String),
    /// Puts a link in the browser's address bar.
    ShowAddress(String),
    /// Takes the link out of the address bar if true, and puts it back if false.
    HideAddress(bool),
    OpenWholePage,
    StartComparison(Rule),
    CancelComparison,
    StartExperiment(Job),
    StopExperiment(Experiment),
    ToggleFullScreen,
    Quit,
}
