//! Where a script's view is at each time, and how fast it runs. The window and a film both go by this.

use lifescope_core::grid::{Point, Rect};
use lifescope_graphics::render::{Camera, eased};

use super::Script;

const USUAL_STEPS_PER_SECOND: u64 = 60;
/// A fitted view leaves this many cells around the pattern.
const MARGIN: i64 = 4;

/// How far a script has got.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ScriptTime {
    /// This counts from the pattern's first generation.
    pub generation: u64,
    /// It has paused for this many seconds in that generation.
    pub waited: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pace {
    /// This is in generations a second.
    pub rate: u64,
    /// Only every so many generations are shown.
    pub step: u64,
}

/// The view that is reached by a generation or by the end of a pause, and what holds on the way there.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Waypoint {
    pub generation: u64,
    pub pause: f64,
    /// Without a zoom, the pattern's first generation fits.
    zoom: Option<f64>,
    /// The view is this far from the middle of the first generation.
    offset: Option<[f64; 2]>,
    /// The view is fitted to the present cells.
    pub fits: bool,
    pub is_linear: bool,
    pub steps_per_second: Option<u64>,
    pub step: Option<u64>,
    pub caption: String,
}

impl Waypoint {
    /// A waypoint keeps whatever it does not change, but for the caption.
    pub fn followed_in(&self, generation: u64, pause: f64) -> Self {
        Self { generation, pause, caption: String::new(), ..*self }
    }

    pub fn set_zoom(&mut self, zoom: f64) {
        self.zoom = Some(zoom);
    }

    pub fn set_offset(&mut self, axis: usize, cells: f64) {
        self.offset.get_or_insert_default()[axis] = cells;
    }

    pub fn pace(&self) -> Option<Pace> {
        let step = self.step.unwrap_or(1);
        let rate = self.steps_per_second.unwrap_or(USUAL_STEPS_PER_SECOND) * step;
        self.step.or(self.steps_per_second).map(|_| Pace { rate, step })
    }
}

impl Script {
    pub fn has_waypoints(&self) -> bool {
        self.waypoints.len() > 1
    }

    /// Tells whether it says where to look, other than just at the whole pattern.
    pub fn steers(&self) -> bool {
        let has_a_view = |waypoint: &Waypoint| waypoint.zoom.is_some() || waypoint.offset.is_some() || waypoint.fits;
        !self.presentation.follows && (self.track != [0.0; 2] || self.waypoints.iter().any(has_a_view))
    }

    /// Tells whether it says anything of how a run goes in time.
    pub fn has_timing(&self) -> bool {
        self.end().is_some() || self.presentation.speed.is_some()
    }

    /// Returns the view on a canvas like that of `camera`, where a point has `scale` pixels. The cells are now in `bounds`.
    pub fn camera_at(&self, time: ScriptTime, camera: Camera, scale: f64, bounds: Option<Rect>) -> Camera {
        let view_of = |waypoint: &Waypoint| {
            let mut view = camera;
            let fitted = bounds.filter(|_| waypoint.fits);
            view.fit(fitted.unwrap_or(self.area).grown(MARGIN));
            if fitted.is_none() {
                view = view.with_zoom(waypoint.zoom.map_or(view.zoom(), |zoom| zoom * scale));
                let offset = waypoint.offset.unwrap_or_default();
                let travelled = self.track.map(|velocity| velocity * time.generation as f64);
                view.centre_at(middle_of(self.area), [offset[0] + travelled[0], offset[1] + travelled[1]]);
            }
            view
        };
        let Some((index, share)) = self.leg_at(time) else { return view_of(self.last_waypoint()) };
        let [from, to] = [index - 1, index].map(|index| &self.waypoints[index]);
        view_of(from).toward(&view_of(to), if to.is_linear { share } else { eased(share) })
    }

    /// There is none if the script leaves the speed to the viewer.
    pub fn pace_at(&self, time: ScriptTime) -> Option<Pace> {
        let waypoint = self.leg_at(time).map_or(self.last_waypoint(), |(index, _)| &self.waypoints[index]);
        waypoint.pace().or(self.has_waypoints().then_some(Pace { rate: USUAL_STEPS_PER_SECOND, step: 1 }))
    }

    pub fn is_pausing(&self, time: ScriptTime) -> bool {
        self.leg_at(time).is_some_and(|(index, _)| self.waypoints[index].pause > 0.0)
    }

    /// Returns the next generation in which the script has something to do.
    pub fn next_halt(&self, generation: u64) -> Option<u64> {
        let halts = self.waypoints.iter().map(|waypoint| waypoint.generation).chain(self.stop).chain(self.restart);
        halts.filter(|&halt| halt > generation).min()
    }

    /// Lists the time of each frame of a film that begins in `generation`. It never ends.
    pub fn times(&self, generation: u64, frames_per_second: u16) -> impl Iterator<Item = ScriptTime> {
        let frames_per_second = u64::from(frames_per_second);
        // This is in generations times the frames of a second, so that it stays exact.
        let mut owed = 0;
        std::iter::successors(Some(ScriptTime { generation, waited: 0.0 }), move |&time| {
            if self.is_pausing(time) {
                return Some(ScriptTime { waited: time.waited + 1.0 / frames_per_second as f64, ..time });
            }
            let Pace { rate, step } = self.pace_at(time).unwrap_or(Pace { rate: frames_per_second, step: 1 });
            owed += rate;
            let due = owed / frames_per_second / step * step;
            owed -= due * frames_per_second;
            let generation =
                time.generation.saturating_add(due).min(self.next_halt(time.generation).unwrap_or(u64::MAX));
            Some(if due == 0 { time } else { ScriptTime { generation, waited: 0.0 } })
        })
    }

    /// Counts the frames, up to `most`, until the script stops, starts again or has passed its waypoints. It may never.
    pub fn count_frames(&self, generation: u64, frames_per_second: u16, most: u32) -> Option<u32> {
        let end = self.end().filter(|&end| end >= generation)?;
        let is_before_the_end = |&time: &ScriptTime| time.generation < end || self.is_pausing(time);
        let count =
            self.times(generation, frames_per_second).take(most as usize).take_while(is_before_the_end).count() as u32;
        // A film loops too, so the generation in which the script starts again is its first frame.
        Some((count + u32::from(self.restart != Some(end))).clamp(1, most))
    }

    pub(super) fn caption_at(&self, time: ScriptTime) -> Option<&str> {
        let index = self.leg_at(time).map(|(index, _)| index).or((!self.has_waypoints()).then_some(0))?;
        Some(self.waypoints[index].caption.as_str()).filter(|caption| !caption.is_empty())
    }

    fn end(&self) -> Option<u64> {
        let last_waypoint = self.has_waypoints().then(|| self.last_waypoint().generation);
        self.stop.into_iter().chain(self.restart).min().or(last_waypoint)
    }

    fn last_waypoint(&self) -> &Waypoint {
        &self.waypoints[self.waypoints.len() - 1]
    }

    /// Returns the waypoint that comes next, and the share of the way there that is done.
    fn leg_at(&self, ScriptTime { generation, mut waited }: ScriptTime) -> Option<(usize, f64)> {
        for (index, [from, to]) in (1..).zip(self.waypoints.array_windows()) {
            if generation < to.generation {
                return Some((index, (generation - from.generation) as f64 / (to.generation - from.generation) as f64));
            } else if generation == to.generation && waited < to.pause {
                return Some((index, waited / to.pause));
            } else if generation == to.generation {
                waited -= to.pause;
            }
        }
        None
    }
}

/// LifeViewer takes the corner of this cell for the middle.
pub(super) fn middle_of(area: Rect) -> Point {
    Point::new(area.left + area.width() / 2, area.top + area.height() / 2)
}
