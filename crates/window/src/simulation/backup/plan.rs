//! Decides what the recovery files must hold. It goes only by the timeline, so no command needs a case of its own.
//!
//! Stepping can be done again, so a file stays good for as long as stepping it leads to the screen. There are two:
//!
//! - The **drawing** has the last edit, in the earliest generation that has been shown since. Running may destroy it.
//! - The **screen** has the present cells, if the drawing does not lead to them, or after a long run.

use lifescope_simulator::{Moment, Simulator};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Slot {
    Drawing,
    Screen,
}

/// What one file has in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Held {
    pub moment: Moment,
    /// If this is not set, the file only saves the time of a long run.
    pub is_work: bool,
}

/// What each slot's file has, if there is one.
pub(super) type Holdings = [Option<Held>; 2];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LongRun {
    /// The present is worth keeping for the time that it took.
    IsDue,
    StaysKept,
    /// The pattern is one of several that are open, so some file is to lead to it.
    IsNeeded,
    IsDropped,
}

/// Returns what the files are to hold. At most one of them gets new contents, which are the present cells.
pub(super) fn wanted([drawing, screen]: Holdings, simulator: &Simulator, long_run: LongRun) -> Holdings {
    let now = simulator.moment();
    let last = simulator.last_moment();
    let has_drawing = simulator.has_unsaved_drawing();

    let drawing = drawing.filter(|held| has_drawing && held.moment.has_same_edits(last));
    let is_good = |held: Held| held.moment == now || held.moment.generation < now.generation;
    if has_drawing && now.has_same_edits(last) && !drawing.is_some_and(is_good) {
        return [Some(Held { moment: now, is_work: true }), None];
    }

    let is_work = simulator.is_unsaved() && !drawing.is_some_and(|held| held.moment.leads_to(now));
    let is_wanted = |held: &Held| {
        held.is_work == is_work && (is_work || matches!(long_run, LongRun::StaysKept | LongRun::IsNeeded))
    };
    let screen = screen.filter(|held| held.moment.leads_to(now) && is_wanted(held));
    let is_needed = is_work || (long_run == LongRun::IsNeeded && drawing.is_none());
    let is_outdated = long_run == LongRun::IsDue || (is_needed && screen.is_none());
    [drawing, if is_outdated { Some(Held { moment: now, is_work }) } else { screen }]
}

/// Returns the slot whose file must be written to get from `held` to `wanted`.
pub(super) fn slot_to_write(held: Holdings, wanted: Holdings) -> Option<Slot> {
    let is_new = |&slot: &Slot| wanted[slot as usize].is_some() && wanted[slot as usize] != held[slot as usize];
    [Slot::Drawing, Slot::Screen].into_iter().find(is_new)
}
