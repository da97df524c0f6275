//! Every operation, with its keys. They are Golly's where Golly has one and it was free.

use egui::{Key, Modifiers};
use lifescope_core::grid::{Symmetry, Turn};
use lifescope_window::state::{
    Action, AtlasAction, Choosing, Comparing, Counting, DocumentAction, Editing, Experiment, Experimenting,
    IDENTIFY_LIMITS, Navigation, Playing, Posting, Purpose, State,
};
use lifescope_window::storage::{Settings, Tool};
use lucide_icons::Icon;

use super::Binding::{Clipboard, Text};
use super::{Binding, Operation};

pub const GROUPS: [(&str, &[Operation]); 8] = [
    ("Running", &[RUN, STEP, STEP_100, BACK, RESET, FASTER, SLOWER, CANCEL]),
    ("Drawing", &[BRUSH, SPRAY, LINE, RECTANGLE, SELECT, PAN, WORDS, UNDO, REDO, CLEAR, RANDOM_SOUP]),
    ("Selecting", &[SELECT_ALL, CUT, COPY, ERASE, INVERT, FILL_SELECTION, SHRINK, STEP_WITHIN, STEP_OUTSIDE, KEEP]),
    ("Pasting", &[PASTE, TURN_RIGHT, TURN_LEFT, MIRROR, FLIP, NEXT_PHASE, NEXT_MODE, COLLISIONS, STAMP, LET_GO]),
    (
        "Looking",
        &[
            ZOOM_IN,
            ZOOM_OUT,
            FIT,
            KEEP_FITTED,
            ACTIVITY,
            NEXT_ACTIVITY,
            COUNTS,
            GRAPH,
            LINES,
            GLOW,
            HIDE_PANELS,
            FULL_SCREEN,
        ],
    ),
    ("Finding out", &[IDENTIFY, SETTLE, CENSUS, SEARCH, SWEEP, COMPARE, COPY_COMPARISON, ATLAS, HISTORY]),
    ("Tabs and posts", &[NEW_TAB, CLOSE_TAB, NEXT_TAB, LAST_TAB, SIDE_BY_SIDE, COPY_POST, OPEN_CLIPBOARD, PLAY_SCRIPT]),
    (
        "Files and more",
        &[OPEN, SAVE, SAVE_AS, COPY_LINK, COPY_EMBED_CODE, FILM, PICTURE, EXPORT_CURVE, RESTORE, TRON, PALETTE, HELP],
    ),
];

pub const RUN: Operation = Operation::new("Run or pause", Icon::Play, |_| Action::ToggleRun).keys(&[plain(Key::Enter)]);
pub const STEP: Operation =
    Operation::new(
        "Step",
        Icon::StepForward,
        |state| if state.document.running { Action::ToggleRun } else { Action::Step },
    )
    .keys(&[plain(Key::Space)])
    .help("One generation, or pause a run");
pub const STEP_100: Operation =
    Operation::new("Step 100", Icon::ChevronsRight, |_| Action::BigStep).keys(&[plain(Key::Tab)]);
pub const BACK: Operation = Operation::new("Back", Icon::StepBack, |_| Action::StepBack)
    .keys(&[plain(Key::Backspace)])
    .help("One generation backwards")
    .only_if(|state| state.document.status.generation > state.document.status.span.first);
pub const RESET: Operation = Operation::new("Reset", Icon::SkipBack, |_| Action::Reset)
    .keys(&[ctrl(Key::R)])
    .help("Back to the last edit, and from there to the start");
pub const FASTER: Operation = Operation::new("Faster", Icon::Plus, |_| Action::Faster).keys(&[Text("+"), Text("=")]);
pub const SLOWER: Operation = Operation::new("Slower", Icon::Minus, |_| Action::Slower).keys(&[Text("-"), Text("_")]);
pub const CANCEL: Operation = Operation::new("Cancel", Icon::X, |_| Action::Cancel)
    .keys(&[plain(Key::Escape)])
    .help("Stop a task, or let go of the paste or the selection");

pub const BRUSH: Operation = Operation::new("Brush", Icon::Pencil, |_| Action::SetTool(Tool::Brush))
    .keys(&[Text("b")])
    .help("Click to toggle, drag to paint, and right-drag to erase")
    .lit_if(|state| uses(state, Tool::Brush));
pub const SPRAY: Operation = Operation::new("Spray", Icon::SprayCan, |_| Action::SetTool(Tool::Spray))
    .keys(&[Text("s")])
    .help("Scatters cells, or with the right button gaps")
    .lit_if(|state| uses(state, Tool::Spray));
pub const LINE: Operation = Operation::new("Line", Icon::Slash, |_| Action::SetTool(Tool::Line))
    .keys(&[Text("l")])
    .help("Drag from end to end; the right button erases")
    .lit_if(|state| uses(state, Tool::Line));
pub const RECTANGLE: Operation = Operation::new("Rectangle", Icon::Square, |_| Action::SetTool(Tool::Rectangle))
    .keys(&[Text("o")])
    .help("Drag from corner to corner; the right button erases")
    .lit_if(|state| uses(state, Tool::Rectangle));
pub const SELECT: Operation = Operation::new("Select", Icon::SquareDashed, |_| Action::SetTool(Tool::Select))
    .keys(&[Text("m")])
    .help("Drag to select, and drag the selection to move it")
    .lit_if(|state| uses(state, Tool::Select));
pub const PAN: Operation = Operation::new("Pan", Icon::Hand, |_| Action::SetTool(Tool::Pan))
    .keys(&[Text("h")])
    .help("Drag the view, as the middle button always does")
    .lit_if(|state| uses(state, Tool::Pan));
pub const UNDO: Operation = Operation::new("Undo", Icon::Undo2, |_| Action::Undo)
    .keys(&[ctrl(Key::Z)])
    .only_if(|state| state.document.status.span.can_undo);
pub const REDO: Operation = Operation::new("Redo", Icon::Redo2, |_| Action::Redo)
    .keys(&[ctrl(Key::Y), ctrl_shift(Key::Z)])
    .only_if(|state| state.document.status.span.can_redo);
pub const CLEAR: Operation = Operation::new("Clear", Icon::Trash2, |_| Action::Clear)
    .keys(&[ctrl(Key::Delete)])
    .help("Kill every cell, for a new pattern");
pub const RANDOM_SOUP: Operation =
    Operation::new("New random soup", Icon::Dices, |_| Action::FillWithSeed(fastrand::u64(..1_000_000)))
        .help("Fill the grid at the density that is set under Grid");

pub const SELECT_ALL: Operation =
    Operation::new("Select everything", Icon::Scan, |_| Action::Edit(Editing::SelectAll)).keys(&[ctrl(Key::A)]);
pub const CUT: Operation = Operation::new("Cut", Icon::Scissors, |_| Action::Edit(Editing::Cut))
    .keys(&[Clipboard("Ctrl+X")])
    .only_if(has_selection);
pub const COPY: Operation = Operation::new("Copy", Icon::Copy, |_| Action::Edit(Editing::Copy))
    .keys(&[Clipboard("Ctrl+C")])
    .help("The selection, or else everything, as RLE");
pub const ERASE: Operation = Operation::new("Erase", Icon::Eraser, |_| Action::Edit(Editing::Clear))
    .keys(&[plain(Key::Delete)])
    .help("Kill the selected cells")
    .only_if(has_selection);
pub const INVERT: Operation = Operation::new("Invert", Icon::Contrast, |_| Action::Edit(Editing::Invert))
    .help("Swap live and dead in the selection")
    .only_if(has_selection);
pub const FILL_SELECTION: Operation = Operation::new("Fill the selection at random", Icon::Dices, |_| {
    Action::Edit(Editing::Fill(Symmetry::None, fastrand::u64(..)))
})
.only_if(has_selection);
pub const SHRINK: Operation = Operation::new("Shrink to fit", Icon::Shrink, |_| Action::Edit(Editing::Shrink))
    .keys(&[Text("k")])
    .help("Shrink the selection to its live cells")
    .only_if(has_selection);
pub const STEP_WITHIN: Operation =
    Operation::new("Step the selection", Icon::SquareArrowRight, |_| Action::Edit(Editing::StepWithin))
        .keys(&[ctrl(Key::Space)])
        .help("Only the selected cells go one generation on")
        .only_if(has_selection);
pub const STEP_OUTSIDE: Operation =
    Operation::new("Step outside the selection", Icon::SquareArrowOutUpRight, |_| Action::Edit(Editing::StepOutside))
        .keys(&[Binding::Key(Modifiers::SHIFT, Key::Space)])
        .help("All but the selected cells go one generation on")
        .only_if(has_selection);
pub const KEEP: Operation = Operation::new("Keep as a preset", Icon::Library, |_| Action::Edit(Editing::Keep))
    .help("The selection, or else everything");

pub const PASTE: Operation = Operation::new("Paste", Icon::ClipboardPaste, |_| Action::Edit(Editing::ReadClipboard))
    .keys(&[Clipboard("Ctrl+V")]);
pub const TURN_RIGHT: Operation =
    Operation::new("Turn right", Icon::RotateCw, |_| Action::Edit(Editing::Turn(Turn::Clockwise)))
        .keys(&[Text("r"), Text(">")])
        .help("Rotate clockwise")
        .only_if(holds_something);
pub const TURN_LEFT: Operation =
    Operation::new("Turn left", Icon::RotateCcw, |_| Action::Edit(Editing::Turn(Turn::Anticlockwise)))
        .keys(&[Text("<")])
        .help("Rotate anticlockwise")
        .only_if(holds_something);
pub const MIRROR: Operation =
    Operation::new("Mirror", Icon::FlipVertical2, |_| Action::Edit(Editing::Turn(Turn::LeftRight)))
        .keys(&[Text("x")])
        .help("Reflect left to right")
        .only_if(holds_something);
pub const FLIP: Operation =
    Operation::new("Flip", Icon::FlipHorizontal2, |_| Action::Edit(Editing::Turn(Turn::UpDown)))
        .keys(&[Text("y")])
        .help("Reflect upside down")
        .only_if(holds_something);
pub const NEXT_PHASE: Operation = Operation::new("Next phase", Icon::Orbit, |_| Action::Edit(Editing::NextPhase))
    .keys(&[Text(".")])
    .help("Step the paste by itself")
    .only_if(has_ghost);
pub const NEXT_MODE: Operation = Operation::new("Next paste mode", Icon::Blend, |_| Action::Edit(Editing::NextMode))
    .keys(&[Text("v")])
    .help("Or, copy, xor and and")
    .only_if(has_ghost);
pub const STAMP: Operation = Operation::new("Stamp", Icon::Stamp, |_| Action::Edit(Editing::Stamp))
    .keys(&[Text("d")])
    .help("Put the paste down where it is, as a click does")
    .only_if(has_ghost);
pub const LET_GO: Operation = Operation::new("Done", Icon::Check, |_| Action::Edit(Editing::Deselect))
    .help("Let go of the paste or the selection, as Esc does")
    .only_if(holds_something);

pub const ZOOM_IN: Operation =
    Operation::new("Zoom in", Icon::ZoomIn, |_| Action::Navigate(Navigation::Zoom(2.0, None))).keys(&[Text("]")]);
pub const ZOOM_OUT: Operation =
    Operation::new("Zoom out", Icon::ZoomOut, |_| Action::Navigate(Navigation::Zoom(0.5, None))).keys(&[Text("[")]);
pub const FIT: Operation = Operation::new("Fit", Icon::Fullscreen, |_| Action::Navigate(Navigation::FlyToFit))
    .keys(&[Text("f")])
    .help("Show the whole pattern");
pub const KEEP_FITTED: Operation = Operation::new("Keep it fitted", Icon::Crosshair, |state| {
    Action::Navigate(Navigation::KeepFitted(!state.document.viewport.keep_fitted))
})
.keys(&[Text("t")])
.help("Follow the pattern as it moves and grows")
.lit_if(|state| state.document.viewport.keep_fitted);
pub const ACTIVITY: Operation =
    Operation::new("Activity view", Icon::Flame, |state| Action::ShowActivity(!state.show_activity))
        .keys(&[Text("a")])
        .help("Dim what has settled")
        .lit_if(|state| state.show_activity);
pub const NEXT_ACTIVITY: Operation = Operation::new("Fly to activity", Icon::Compass, |_| Action::FindActivity)
    .keys(&[Text("n")])
    .help("Fly to the next active region");
pub const COUNTS: Operation =
    Operation::new("Neighbour counts", Icon::Hash, |state| Action::ShowCounts(!state.show_counts))
        .keys(&[Text("c")])
        .lit_if(|state| state.show_counts);
pub const GRAPH: Operation = Operation::new("Population graph", Icon::ChartLine, |state| {
    adjusted(state, |settings| settings.show_graph ^= true)
})
.keys(&[Text("g")])
.lit_if(|state| state.settings.show_graph);
pub const LINES: Operation =
    Operation::new("Grid lines", Icon::Grid3x3, |state| adjusted(state, |settings| settings.show_lines ^= true))
        .lit_if(|state| state.appearance().lines);
pub const GLOW: Operation =
    Operation::new("Glow", Icon::Sparkles, |state| adjusted(state, |settings| settings.glow ^= true))
        .help("Let activity glow when zoomed out")
        .lit_if(|state| state.settings.glow);
pub const HIDE_PANELS: Operation =
    Operation::new("Hide or show the panels", Icon::PanelLeftClose, |state| Action::HidePanels(!state.hides_panels))
        .keys(&[Text("p")]);
pub const FULL_SCREEN: Operation =
    Operation::new("Full screen", Icon::Maximize2, |_| Action::ToggleFullScreen).keys(&[plain(Key::F11)]);

pub const IDENTIFY: Operation = Operation::new("Identify", Icon::Microscope, |_| Action::Identify(IDENTIFY_LIMITS[0]))
    .keys(&[Text("i")])
    .help("What the selection or the pattern does if left alone");
pub const SETTLE: Operation = Operation::new("Run until it settles", Icon::FastForward, |_| Action::Settle);
pub const CENSUS: Operation =
    Operation::new("Take census", Icon::ListOrdered, |_| Action::Count(Counting::TakeCensus)).help("Count the objects");
pub const SEARCH: Operation = Operation::new("Start a soup search", Icon::Telescope, |_| {
    Action::Experiment(Experimenting::Start(Experiment::Search))
});
pub const SWEEP: Operation = Operation::new("Start a sweep of densities", Icon::ChartLine, |_| {
    Action::Experiment(Experimenting::Start(Experiment::Sweep))
});
pub const COMPARE: Operation =
    Operation::new("Compare the engines", Icon::Gauge, |_| Action::Compare(Comparing::Start)).help("GPU against CPU");
pub const COPY_COMPARISON: Operation = Operation::new("Copy the comparison", Icon::Copy, |state| {
    Action::CopyText(state.comparison.report.as_ref().map(ToString::to_string).unwrap_or_default())
})
.only_if(|state| state.comparison.report.is_some());
pub const ATLAS: Operation = Operation::new("Rule atlas", Icon::LayoutGrid, |state| {
    Action::Atlas(if state.atlas.is_some() { AtlasAction::Close } else { AtlasAction::Open })
})
.keys(&[Text("w")])
.help("A wall of soups under the rules next to this one")
.lit_if(|state| state.atlas.is_some());

pub const WORDS: Operation = Operation::new("Words", Icon::Type, |_| Action::ShowWords(true))
    .keys(&[Text("e")])
    .help("Stamp text as cells, or put a label on the plane");
pub const COLLISIONS: Operation = Operation::new("Find collisions", Icon::Zap, |state| {
    Action::Edit(Editing::FindCollisions(!state.document.finds_collisions))
})
.keys(&[Text("j")])
.help("What the paste would make in every lane and phase nearby")
.only_if(has_ghost);
pub const HISTORY: Operation = Operation::new("To LifeHistory and back", Icon::Footprints, |_| Action::ToggleHistory)
    .keys(&[Text("u")])
    .help("The rule's History shows where cells have been, and has marks")
    .lit_if(|state| state.document.setup.rule.plain().is_some());

/// A browser keeps the first key of each of these for its own tabs.
const TAB_KEYS: [[Binding; 2]; 4] = [
    [ctrl(Key::N), alt(Key::N)],
    [ctrl(Key::W), alt(Key::W)],
    [Binding::Key(Modifiers::CTRL, Key::Tab), alt(Key::PageDown)],
    [Binding::Key(Modifiers::CTRL.plus(Modifiers::SHIFT), Key::Tab), alt(Key::PageUp)],
];

const fn tab_keys(index: usize) -> &'static [Binding] {
    let all: &[[Binding; 2]] = &TAB_KEYS;
    all[index].split_at(cfg!(target_family = "wasm") as usize).1
}

pub const NEW_TAB: Operation = Operation::new("New tab", Icon::FilePlus, |_| Action::Documents(DocumentAction::New))
    .keys(tab_keys(0))
    .help("An empty plane, with its own undo, view, rule and speed");
pub const CLOSE_TAB: Operation =
    Operation::new("Close the tab", Icon::X, |state| Action::Documents(DocumentAction::Close(state.document.id)))
        .keys(tab_keys(1));
pub const NEXT_TAB: Operation =
    Operation::new("Next tab", Icon::ArrowRight, |_| Action::Documents(DocumentAction::Cycle { backwards: false }))
        .keys(tab_keys(2));
pub const LAST_TAB: Operation =
    Operation::new("Previous tab", Icon::ArrowLeft, |_| Action::Documents(DocumentAction::Cycle { backwards: true }))
        .keys(tab_keys(3));
pub const SIDE_BY_SIDE: Operation = Operation::new("Side by side", Icon::Columns2, |state| {
    Action::Documents(DocumentAction::PutBeside(state.last_shown().filter(|_| state.document_beside().is_none())))
})
.help("The tab that was shown last stands beside this one, and steps with it")
.only_if(|state| state.last_shown().is_some())
.lit_if(|state| state.document_beside().is_some());
pub const COPY_POST: Operation =
    Operation::new("Copy as post", Icon::MessageSquareShare, |_| Action::Post(Posting::Copy))
        .keys(&[ctrl_shift(Key::C)])
        .help("RLE for a forum, with the comments, and the view and the labels as a LifeViewer script");
pub const OPEN_CLIPBOARD: Operation =
    Operation::new("Open the clipboard", Icon::ClipboardList, |_| Action::Post(Posting::OpenClipboard))
        .keys(&[ctrl_shift(Key::O)])
        .help("Open a copied post as a pattern, with its comments and its script");
pub const PLAY_SCRIPT: Operation =
    Operation::new("Play the script", Icon::ListVideo, |_| Action::Post(Posting::PlayScript))
        .help("From the first generation")
        .only_if(|state| state.document.playback.script.is_some());

pub const OPEN: Operation =
    Operation::new("Open", Icon::FolderOpen, |_| Action::Choose(Choosing::Begin(Purpose::Open))).keys(&[ctrl(Key::O)]);
pub const SAVE: Operation = Operation::new("Save", Icon::Save, |_| Action::Save).keys(&[ctrl(Key::S)]);
pub const SAVE_AS: Operation =
    Operation::new("Save as", Icon::Save, |_| Action::Choose(Choosing::Begin(Purpose::Save)))
        .keys(&[ctrl_shift(Key::S)]);
pub const COPY_LINK: Operation = Operation::new("Copy link", Icon::Link, |_| Action::CopyLink)
    .help("An address that opens this pattern in a browser, with its view, speed and colours");
pub const COPY_EMBED_CODE: Operation =
    Operation::new("Copy embed code", Icon::CodeXml, |_| Action::Post(Posting::CopyEmbedCode))
        .help("HTML that shows this pattern in another page, as it is shown here");
pub const FILM: Operation =
    Operation::new("Record a film", Icon::Clapperboard, |_| Action::Choose(Choosing::Begin(Purpose::Film)));
pub const PICTURE: Operation =
    Operation::new("Take a picture", Icon::Camera, |_| Action::Choose(Choosing::Begin(Purpose::Picture)));
pub const EXPORT_CURVE: Operation =
    Operation::new("Export the population as CSV", Icon::Download, |_| Action::Choose(Choosing::Begin(Purpose::Curve)));
pub const RESTORE: Operation = Operation::new("Restore unsaved work", Icon::ArchiveRestore, |_| Action::Recover(true))
    .only_if(|state| !state.orphans.is_empty());
pub const TRON: Operation =
    Operation::new("Play Tron", Icon::Gamepad2, |_| Action::Play(Playing::Begin { seed: fastrand::u64(..) }))
        .help("Light cycles on the grid. The pattern is left as it is.");
pub const PALETTE: Operation = Operation::new("Find anything", Icon::Search, |_| Action::ShowCommandSearch(true))
    .keys(&[ctrl(Key::K), Text("/")])
    .help("Actions, presets and rules, by typing");
pub const HELP: Operation =
    Operation::new("Keys and mouse", Icon::Keyboard, |state| Action::ShowHelp(!state.show_help)).keys(&[Text("?")]);

const fn plain(key: Key) -> Binding {
    Binding::Key(Modifiers::NONE, key)
}

const fn ctrl(key: Key) -> Binding {
    Binding::Key(Modifiers::COMMAND, key)
}

const fn alt(key: Key) -> Binding {
    Binding::Key(Modifiers::ALT, key)
}

const fn ctrl_shift(key: Key) -> Binding {
    Binding::Key(Modifiers::COMMAND.plus(Modifiers::SHIFT), key)
}

/// Returns the action that makes this change to the settings.
pub fn adjusted(state: &State, change: impl FnOnce(&mut Settings)) -> Action {
    let mut settings = state.shown_settings();
    change(&mut settings);
    Action::Adjust(settings)
}

fn uses(state: &State, tool: Tool) -> bool {
    state.settings.tool == tool && !has_ghost(state)
}

fn has_ghost(state: &State) -> bool {
    state.document.painting.ghost.is_some()
}

fn has_selection(state: &State) -> bool {
    state.document.painting.selection.is_some()
}

pub fn holds_something(state: &State) -> bool {
    has_ghost(state) || has_selection(state)
}
