//! Everything that can happen to the state, and everything that it can ask for in return.

use std::path::PathBuf;

use super::{Forms, Tab};
use crate::bench::Report;
use crate::engine::EngineKind;
use crate::grid::{Pixel, Point, Rect};
use crate::palette::Palette;
use crate::pattern::Preset;
use crate::rule::{NamedRule, Rule};
use crate::simulation::{Command, Reply};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    ToggleRun,
    Step,
    BigStep,
    /// An index into [`SPEEDS`](super::SPEEDS).
    SetSpeed(usize),
    Faster,
    Slower,
    Reset,
    Clear,
    /// With the density and the seed in the forms.
    Fill,
    FillWithSeed(u64),
    ApplyGrid,
    LoadPreset(&'static Preset),
    Open(PathBuf),
    Save(PathBuf),
    SetRule(Rule),
    /// The rule in the forms, and its grid if it names one.
    ApplyRule,
    /// A soup of the density that suits the rule.
    ShowOffRule(&'static NamedRule),
    ToggleRule {
        alive: bool,
        neighbours: u32,
    },
    SetEngine(EngineKind),
    GoToGeneration,
    GoToPosition,
    FindActivity,
    Cancel,

    Pointer(Pointer),
    Navigate(Navigation),
    SetBrush(i64),
    SetPalette(Palette),
    ShowLines(bool),
    ShowActivity(bool),
    ShowTab(Tab),
    ShowHelp(bool),
    EditForms(Forms),
    DismissNotice,
    Compare(Comparing),
    Reply(Reply),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Button {
    Left,
    Right,
    Middle,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Pointer {
    Pressed(Button, Pixel),
    Moved(Pixel),
    Released(Button),
    /// Off the canvas, with no button held on it.
    Left,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Navigation {
    Resize(Pixel),
    Pan(Pixel),
    /// Glides to this multiple of the zoom, around a point or the middle.
    Zoom(f64, Option<Pixel>),
    /// The same at once, for a gesture that is smooth already.
    Pinch(f64, Option<Pixel>),
    Fit,
    KeepFitted(bool),
    CentreOn(Point),
    FlyTo(Rect),
    /// This many seconds have passed.
    Tick(f64),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Comparing {
    Start,
    Cancel,
    Progress(f64),
    Results(Report),
    /// With the reason, if it failed.
    Ended(Option<String>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Effect {
    Simulate(Command),
    CancelTask,
    StartComparison(Rule),
    CancelComparison,
}
